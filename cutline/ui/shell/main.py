"""The script that Streamlit runs for every page."""

from cutline.ui import frame

frame.run()
