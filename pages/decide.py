"""Which threshold, given the costs, the prevalence and the capacity."""

import streamlit as st

from cutline.ui import state
from cutline.ui.decide_form import decide_form, use_recommended
from cutline.ui.downloads import threshold_downloads
from cutline.ui.panels import show
from cutline.views.decide import decide_view, recommendation, rival_hint

t, workspace = state.translator(), state.workspace()
current, comparison, best = workspace.question, workspace.comparison, workspace.recommendation

answer, inputs = st.columns([2.3, 1], gap="large")
with answer:
    show([*recommendation(best, t), *rival_hint(best, comparison, t)], "answer")
    if current.ranking.has_scores:
        is_same = current.measured.point.flagged == best.measured.point.flagged
        in_use = is_same and current.policy.origin in ("chosen", "given")
        st.button(
            t("app.threshold_in_use" if in_use else "app.use_threshold"),
            type="primary",
            disabled=in_use,
            on_click=use_recommended,
        )
    show(decide_view(best, current, t), "evidence")
    if current.ranking.has_scores:
        with st.container(horizontal=True):
            threshold_downloads(t)
with inputs, st.container(border=True, gap="xsmall"):
    decide_form(current.ranking.prevalence, t)
