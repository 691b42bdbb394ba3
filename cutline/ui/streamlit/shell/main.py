"""The script that Streamlit runs for every page."""

from cutline.ui.streamlit import frame

frame.run()
