"""Drag the threshold and the costs, and watch the matrix and the curves follow."""

from cutline.ui.controls.explorer import explorer
from cutline.ui.streamlit.panels import draw

draw(explorer)
