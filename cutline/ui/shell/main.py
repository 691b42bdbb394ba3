"""Runs before every page: navigation, the toolbar and any waiting message."""

import streamlit as st

from cutline.ui import navigation, state
from cutline.ui.panels import show
from cutline.ui.toolbar import toolbar
from cutline.views.blocks import Paragraph
from cutline.web import assets

t = state.translator()
logo = assets.text("logo.svg")
st.set_page_config(page_icon=logo, layout="wide")
st.logo(logo, size="large")
sections = {"": navigation.MAIN_PAGES, t("app.other_tasks"): navigation.TASK_PAGES}
page = st.navigation(
    {title: [navigation.page(name) for name in names] for title, names in sections.items()}, position="top"
)
st.set_page_config(page_title=f"{page.title} · Cutline")

for name, value in state.url_parameters(page.url_path not in navigation.WITHOUT_DATA).items():
    if st.query_params.get(name) != value:
        st.query_params[name] = value
toolbar(page.url_path or "explore")
# Always there, so that a message does not move the page's elements and remount them.
with st.container():
    if message := state.take_message():
        show([Paragraph(message.text(t), "warning")], "message_panel")
navigation.require_fit(page.url_path or "explore")
page.run()
