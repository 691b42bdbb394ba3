"""Whether the scores can be read as probabilities."""

from typing import get_args

import streamlit as st

from cutline.analysis.calibration import usual_binning
from cutline.ui import state
from cutline.ui.navigation import does_not_fit
from cutline.ui.panels import show
from cutline.views.calibration import calibration_view
from metrics_core.calibration import Binning

t, workspace = state.translator(), state.workspace()
study, settings = workspace.dataset.study, workspace.settings
if not study.has_questions:
    does_not_fit("calibration", "needs_classes")
problem = study.problem(settings)
if not problem.has_probabilities:
    does_not_fit("calibration", "needs_probabilities")

results = st.container()
binning = st.segmented_control(
    t("app.binning"),
    get_args(Binning),
    default=usual_binning(problem),
    required=True,
    format_func=lambda each: t(f"app.binning_{each}"),
)
with results:
    show(calibration_view(problem, settings, binning, t), "calibration")
