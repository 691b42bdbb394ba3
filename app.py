"""The launcher: `streamlit run app.py`."""

import streamlit as st

from cutline.ui.http import server
from cutline.ui.streamlit.config import base_path, upload_limit

routes = server.routes(base_path(), upload_limit())
middleware = server.middleware(st.get_option("server.address"), st.get_option("server.allowedHosts"))
app = st.App(server.SCRIPT, routes=routes, middleware=middleware, lifespan=server.lifespan)
