"""The K x K matrix, and each class against the rest."""

import streamlit as st

from cutline.figures.groups import MATRIX_SCALES
from cutline.ui import state
from cutline.ui.class_widgets import focus_and_beta
from cutline.ui.panels import show
from cutline.views.cells import notices
from cutline.views.classes import multiclass_answer, multiclass_details

t, workspace = state.translator(), state.workspace()
result = workspace.evaluation.in_focus

with st.spinner(t("app.working")):
    notes = [*(each for each in result.rows.data.notes if each.is_warning), *result.notes]
show([*multiclass_answer(result, t), *notices(notes, t)], "answer")
with st.container(horizontal=True, vertical_alignment="bottom"):
    scale = st.segmented_control(
        t("app.matrix_scale"),
        MATRIX_SCALES,
        default="counts",
        required=True,
        format_func=lambda each: t(f"app.scale_{each}"),
    )
    focus_and_beta(t)
show(multiclass_details(result, t, scale), "details")
