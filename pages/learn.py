"""Lessons and exercises on thresholds, curves and costs, which need no upload."""

from cutline.ui.streamlit.learn import show_course

show_course()
