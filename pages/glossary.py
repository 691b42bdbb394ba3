"""Every metric and concept: its names, formula, range, and when it helps or misleads."""

from cutline.ui.streamlit.learn import show_glossary

show_glossary()
