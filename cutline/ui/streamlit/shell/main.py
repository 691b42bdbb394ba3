"""The script that Streamlit runs for every page."""

from cutline.ui.http.server import load_app

load_app()

from cutline.ui.streamlit import frame  # noqa: E402

frame.run()
