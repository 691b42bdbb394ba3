"""The launcher: `streamlit run app.py`."""

import streamlit as st

from cutline.ui.http import server

app = st.App(server.SCRIPT, routes=server.routes(), middleware=server.MIDDLEWARE, lifespan=server.lifespan)
