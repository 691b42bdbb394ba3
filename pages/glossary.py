"""Every metric: its names, formula, range, and when it helps or misleads."""

import streamlit as st

from cutline.ui import state
from cutline.ui.panels import show
from cutline.views.glossary import glossary_view

t = state.translator()
show(glossary_view(st.text_input(t("app.search"), width=360), t), "glossary")
