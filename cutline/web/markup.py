"""Blocks as HTML. Autoescaping here is what keeps users' text as text on every page and in the report."""

import math
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from cutline.text import Translator
from cutline.views.blocks import Block, Cell, as_cell
from cutline.views.figures.paper import paper_words
from cutline.views.sheets import sheets_of

_LONGEST_WORD = 24


def _slider_position(text: str) -> float:
    """Where a value stands on a slider that runs over powers of ten. Zero stands at the far left."""
    return round(math.log10(max(float(text), 1e-9)), 2)


def _has_long_word(cell: Cell) -> bool:
    return any(len(word) > _LONGEST_WORD for word in f"{cell.text} {cell.detail}".split(" "))


_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"as_cell": as_cell, "kind": lambda block: type(block).__name__}
_TEMPLATES.filters |= {"has_long_word": _has_long_word, "paper_words": paper_words, "sheets": sheets_of}
_TEMPLATES.filters["log10"] = _slider_position
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False, "allow_nan": False}


def render(template: str, t: Translator, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.html.j2").render(t=t, **values)


def render_blocks(blocks: Sequence[Block], t: Translator) -> str:
    return render("page", t, blocks=blocks)
