"""Each label at its own threshold, and the averages over them."""

import streamlit as st

from cutline.analysis.classes import multilabel_result
from cutline.ui import state
from cutline.ui.class_widgets import focus_and_beta
from cutline.ui.navigation import does_not_fit
from cutline.ui.panels import show
from cutline.views.cells import notices
from cutline.views.classes import multilabel_answer, multilabel_details

t, workspace = state.translator(), state.workspace()
study, settings = workspace.dataset.study, workspace.settings
if study.predictions.task != "multilabel":
    does_not_fit("multilabel", "needs_multilabel", "multilabel")

with st.spinner(t("app.working")):
    result = multilabel_result(study, settings)
notes = [*(each for each in study.predictions.notes if each.is_warning), *result.notes]
show([*multilabel_answer(result, t), *notices(notes, t)], "answer")
in_focus = next(each.thresholded for each in result.classes if each.name == study.problem(settings).positive)
with st.container(horizontal=True, vertical_alignment="bottom"):
    focus_and_beta(t, in_focus.shown_threshold if in_focus else None)
show(multilabel_details(result, settings.beta, t), "details")
