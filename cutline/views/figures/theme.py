"""One look for every chart. Colours work on light and dark; the browser sets those of text and grid."""

import html
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Figure = dict[str, Any]
Trace = dict[str, Any]

# Blue, vermilion, amber and grey stay apart under the common kinds of colour blindness.
OUTCOME_COLORS = {"tp": "#2b83c6", "fn": "#d55e00", "fp": "#dba10e", "tn": "#8793a1"}
ACCENT = "#12968c"
SECOND = "#9467d0"
MUTED = "#8a919c"
SERIES = (ACCENT, SECOND, "#d55e00", "#2b83c6", "#cc79a7", "#b08900", "#5c9e31", "#8793a1", "#a0613a", "#56b4e9")
DASHES = (
    "solid",
    "dash",
    "dashdot",
    "longdash",
    "2px,2px",
    "longdashdot",
    "9px,3px,2px,3px,2px,3px",
    "5px,2px",
    "20px,4px",
    "2px,2px,2px,8px",
)
SYMBOLS = ("circle", "diamond", "square", "triangle-up")
UNIT_RANGE = (-0.02, 1.02)


def literal(text: str) -> str:
    """Users' text as Plotly must get it to show it as typed: it reads tags, entities, `%{...}` and `$...$`."""
    return html.escape(text, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def short(text: str, length: int = 28) -> str:
    return literal(text if len(text) <= length else text[: length - 1] + "…")


def values(numbers: ArrayLike, digits: int | None = 6) -> list[float | None]:
    """The numbers for JSON, with None for NaN and infinity. `digits` keeps a report small; None keeps every digit."""
    flat = np.asarray(numbers, dtype=float).tolist()
    if digits:
        return [float(f"{number:.{digits}g}") if math.isfinite(number) else None for number in flat]
    return [number if math.isfinite(number) else None for number in flat]


def translucent(color: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(color[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def series_style(index: int) -> dict[str, Any]:
    """Colour and dash together, so that colour is never the only cue."""
    return {"color": SERIES[index % len(SERIES)], "dash": DASHES[index % len(DASHES)]}


def _named(name: str) -> Trace:
    """A name that the legend cuts short stays whole in `meta`, which `charts/chart_data.js` reads for the CSV."""
    trace: Trace = {"name": short(name), "showlegend": bool(name)}
    if trace["name"] != literal(name):
        trace["meta"] = {"series": literal(name)}
    return trace


def line(
    x: ArrayLike,
    y: ArrayLike,
    name: str = "",
    *,
    color: str = ACCENT,
    dash: str = "solid",
    shape: str = "linear",
    **extra: Any,
) -> Trace:
    style = {"color": color, "dash": dash, "width": 2.2, "shape": shape}
    return {"type": "scatter", "mode": "lines", "x": values(x), "y": values(y), "line": style, **_named(name), **extra}


def guide(x: ArrayLike, y: ArrayLike, name: str = "", dash: str = "dot") -> Trace:
    """A line to compare with, such as chance. It is thin, to differ in grey. The CSV holds it only if it is named."""
    style = {"color": MUTED, "dash": dash, "width": 1.1}
    trace = line(x, y, name, hoverinfo="skip") | {"x": values(x, None), "y": values(y, None), "line": style}
    if not name:
        trace["meta"] = {"isAid": True}
    return trace


def dots(x: ArrayLike, y: ArrayLike, name: str = "", **marker: Any) -> Trace:
    style = {"color": ACCENT, "size": 9, **marker}
    places = {"x": values(x, None), "y": values(y, None)}
    return {"type": "scatter", "mode": "markers", **places, "marker": style, **_named(name)}


def error_bars(estimates: Sequence[float], lows: Sequence[float], highs: Sequence[float]) -> dict[str, Any]:
    above = values(np.subtract(highs, estimates))
    below = values(np.subtract(estimates, lows))
    return {"type": "data", "array": above, "arrayminus": below, "color": ACCENT, "thickness": 1.4, "width": 3}


def axis(title: str, span: Sequence[float] | None = None, **extra: Any) -> dict[str, Any]:
    fixed = {} if span is None else {"range": list(span)}
    look = {
        "showgrid": False,
        "zeroline": False,
        "showline": True,
        "ticks": "outside",
        "ticklen": 4,
        "automargin": True,
    }
    return {"title": {"text": literal(title), "standoff": 8}, "fixedrange": True, **look, **fixed, **extra}


def named_axis(names: Sequence[str], title: str = "", **extra: Any) -> dict[str, Any]:
    """Names at 0, 1, 2...: a category axis would read some names as numbers or dates."""
    ticks: dict[str, Any] = {"tickvals": list(range(len(names))), "ticktext": [short(name) for name in names]}
    return axis(title, meta={"names": [literal(name[:200]) for name in names]}, **(ticks | extra))


def figure(
    traces: Sequence[Trace], x: dict[str, Any], y: dict[str, Any], *, square: bool = False, **extra: Any
) -> Figure:
    if square:
        x = x | {"constrain": "domain", "constraintoward": "left"}
        y = y | {"scaleanchor": "x", "constrain": "domain", "constraintoward": "top"}
    legend = {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"}
    layout = {
        **_axes(x, y),
        "legend": legend,
        "margin": {"l": 52, "r": 14, "t": 10, "b": 44},
        "showlegend": True,
        **extra,
    }
    return {"data": list(traces), "layout": layout}


def live_figure(traces: Sequence[Trace], x: dict[str, Any], y: dict[str, Any], *, square: bool = False) -> Figure:
    """A backdrop for marks that the browser moves. Fixed margins and ranges tell it where each value lies."""
    margin = {"l": 54, "r": 12, "t": 8, "b": 42, "autoexpand": False}
    axes = _axes(x | {"automargin": False}, y | {"automargin": False}, square=square)
    return {"data": list(traces), "layout": {**axes, "margin": margin, "showlegend": False}}


def _axes(x: dict[str, Any], y: dict[str, Any], **meta: Any) -> dict[str, Any]:
    """The axes' part of a layout. Their `meta` (full names, for a download) moves up to where Plotly allows it."""
    axes = {"xaxis": dict(x), "yaxis": dict(y)}
    for name, layout in axes.items():
        if "meta" in layout:
            meta[name] = layout.pop("meta")
    return axes | {"meta": meta}
