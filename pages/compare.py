"""Which model, how sure that is, and who wins when."""

import streamlit as st

from cutline.analysis.comparison import USUAL_MAX_FPR
from cutline.text import numbers
from cutline.ui import state
from cutline.ui.panels import show
from cutline.ui.widgets import setting_number
from cutline.views.compare import compare_view

t, workspace = state.translator(), state.workspace()
comparison = workspace.comparison

if len(comparison.scored) == 1:
    st.info(t("app.one_model"))
results = st.container()
with st.container(horizontal=True, vertical_alignment="bottom"):
    for cell in ("fn", "fp"):
        setting_number(f"cost_{cell}", t(f"cost.{cell}"), optional=False, width=200)
    setting_number(
        "max_fpr", t("app.max_fpr"), percent=True, placeholder=numbers.amount(100 * USUAL_MAX_FPR), width=270
    )
    with_bands = st.toggle(t("app.bands"), key="bands")
with results, st.spinner(t("app.working")):
    blocks = compare_view(comparison, with_bands, t)
with results:
    show(blocks, "comparison")
