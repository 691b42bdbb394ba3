"""The launcher: `streamlit run app.py`."""

import streamlit as st

from cutline.ui import server

app = st.App(server.SCRIPT, routes=server.routes(), middleware=server.MIDDLEWARE, lifespan=server.lifespan)
