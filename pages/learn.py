"""Nine lessons on thresholds, curves and costs, which need no upload."""

from cutline.ui.learn import show_lesson

show_lesson()
