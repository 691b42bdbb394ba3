"""Each label at its own threshold, and the averages over them."""

import streamlit as st

from cutline.ui import state
from cutline.ui.class_widgets import focus_and_beta
from cutline.ui.panels import show
from cutline.views.cells import notices
from cutline.views.classes import multilabel_answer, multilabel_details

t, workspace = state.translator(), state.workspace()
result = workspace.evaluation.in_focus

with st.spinner(t("app.working")):
    notes = [*(each for each in result.rows.data.notes if each.is_warning), *result.notes]
show([*multilabel_answer(result, t), *notices(notes, t)], "answer")
with st.container(horizontal=True, vertical_alignment="bottom"):
    focus_and_beta(t, workspace.question.policy.shown if result.labels else None)
show(multilabel_details(result, t), "details")
