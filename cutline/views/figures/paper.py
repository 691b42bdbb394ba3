"""A figure that leaves the app speaks the field's words, where the screen speaks of "your costs" and "rows"."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from cutline.text import Translator
from cutline.views.figures.theme import Figure, literal


def paper_words(figure: Figure, t: Translator) -> dict[str, str]:
    """What each of the app's own phrases among the figure's names and axis titles becomes when it is saved."""
    words = {literal(t(key)): literal(text) for key, text in t.section("paper").items()}
    shown = [holder.get(field, "") for holder, field in _labels(figure)]
    return {text: words[text] for text in shown if text in words}


def in_paper_words(figure: Figure, t: Translator) -> Figure:
    """A copy with its `paper_words`, as `charts/chart.js` saves it."""
    words = paper_words(figure, t)
    reworded = deepcopy(figure)
    for holder, field in _labels(reworded):
        if holder.get(field) in words:
            holder[field] = words[holder[field]]
    return reworded


def _labels(figure: Figure) -> Iterator[tuple[dict[str, Any], str]]:
    """Where each series' name and each axis's title is kept."""
    for trace in figure["data"]:
        yield trace, "name"
    for name, layout in figure["layout"].items():
        if name.startswith(("xaxis", "yaxis")):
            yield layout["title"], "text"
