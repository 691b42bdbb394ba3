"""What moves on a lesson's chart. `web/static/live_chart.js` paints these over a Plotly backdrop."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

INK = "ink"
"""The page's text colour."""

Dash = Literal["dot", "dash"]
Symbol = Literal["circle", "ring", "square", "diamond"]


@dataclass(frozen=True)
class Mark:
    """In the axes' own units. Hashable, so that a mark which many frames share is sent once."""

    kind: Literal["line", "area", "dots", "text"]
    x: tuple[float, ...]
    y: tuple[float, ...]
    color: str = INK
    opacity: float | None = None
    size: float | None = None
    dash: Dash | None = None
    symbol: Symbol | None = None
    text: str | None = None
    anchor: tuple[int, int] | None = None


def stroke(
    x: ArrayLike, y: ArrayLike, color: str = INK, size: float = 3, dash: Dash | None = None, opacity: float = 1
) -> Mark:
    return Mark("line", _rounded(x), _rounded(y), color, opacity, size, dash)


def area(x: ArrayLike, y: ArrayLike, color: str, opacity: float) -> Mark:
    return Mark("area", _rounded(x), _rounded(y), color, opacity)


def box(left: float, right: float, bottom: float, top: float, color: str, opacity: float) -> Mark:
    return area([left, right, right, left], [bottom, bottom, top, top], color, opacity)


def spots(x: ArrayLike, y: ArrayLike, color: str = INK, size: float = 10, symbol: Symbol = "circle") -> Mark:
    return Mark("dots", _rounded(x), _rounded(y), color, size=size, symbol=symbol)


def ring(x: float, y: float) -> Mark:
    return spots(x, y, size=20, symbol="ring")


def label(x: float, y: float, text: str, across: int = 0, up: int = 0) -> Mark:
    """`across` and `up` are -1, 0 or 1: the way that the text leans from its point."""
    return Mark("text", _rounded(x), _rounded(y), text=text, anchor=(across, up))


def _rounded(numbers: ArrayLike) -> tuple[float, ...]:
    return tuple(np.asarray(numbers, dtype=float).ravel().round(4).tolist())
