"""Whether the scores can be read as probabilities."""

from typing import get_args

import streamlit as st

from cutline.ui import state
from cutline.ui.panels import show
from cutline.views.calibration import calibration_view
from metrics_core.calibration import Binning

t, workspace = state.translator(), state.workspace()
result = workspace.question
assert result.calibration is not None

results = st.container()
binning = st.segmented_control(
    t("app.binning"),
    get_args(Binning),
    default=result.calibration.binning,
    required=True,
    format_func=lambda each: t(f"app.binning_{each}"),
)
with results:
    show(calibration_view(result, result.calibration, binning, t), "calibration")
