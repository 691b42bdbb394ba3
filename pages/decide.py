"""Which threshold, given the costs, the prevalence and the capacity."""

import streamlit as st

from cutline.analysis.binary import binary_result
from cutline.analysis.decision import recommend
from cutline.ui import state
from cutline.ui.decide_form import decide_form, use_recommended
from cutline.ui.downloads import threshold_downloads
from cutline.ui.navigation import does_not_fit
from cutline.ui.panels import show
from cutline.views.decide import decide_view, recommendation, rival_hint

t, workspace = state.translator(), state.workspace()
study, settings = workspace.dataset.study, workspace.settings
if not study.has_questions:
    does_not_fit("decide", "needs_classes")
problem = study.problem(settings)
if problem.curve.missing_class is not None:
    does_not_fit("decide", "needs_both_classes")

current, decision = binary_result(problem, settings), recommend(problem, settings)
answer, inputs = st.columns([2.3, 1], gap="large")
with answer:
    show([*recommendation(decision, t), *rival_hint(decision, study.problems(settings), t)], "answer")
    if problem.has_scores:
        in_use = current.origin in ("chosen", "given") and current.point.flagged == decision.result.point.flagged
        st.button(
            t("app.threshold_in_use" if in_use else "app.use_threshold"),
            type="primary",
            disabled=in_use,
            on_click=use_recommended,
        )
    show(decide_view(decision, current, t), "evidence")
    if problem.has_scores:
        with st.container(horizontal=True):
            threshold_downloads(t)
with inputs, st.container(border=True, gap="xsmall"):
    decide_form(current.point.prevalence, t)
