"""Charts with one mark per segment, class or label."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, get_args

import numpy as np

from cutline.text import Translator, numbers
from cutline.views.figures.theme import (
    SERIES,
    SYMBOLS,
    UNIT_RANGE,
    Figure,
    Trace,
    axis,
    dots,
    error_bars,
    figure,
    guide,
    literal,
    named_axis,
    translucent,
    values,
)
from metrics_core.inputs import Bools, Floats, Ints
from metrics_core.intervals import Estimate

MatrixScale = Literal["counts", "rows", "columns"]
MATRIX_SCALES: tuple[MatrixScale, ...] = get_args(MatrixScale)
MOST_IN_MATRIX = 150
_NUMBERS_UP_TO = 14
_NAMES_UP_TO = 40
_PERIOD_TICKS = 6


def segment_figure(
    names: Sequence[str], estimates: Sequence[Estimate], small: Sequence[bool], whole: tuple[float, str], title: str
) -> Figure:
    """Each segment's estimate and interval, beside a line at the value and name in `whole`. Small ones are hollow."""
    centres = [estimate.value for estimate in estimates]
    symbols = ["circle-open" if is_small else "circle" for is_small in small]
    points = dots(centres, range(len(names)), symbol=symbols, size=10)
    points["error_x"] = _interval_bars(estimates)
    points["hoverinfo"] = "x"
    rows = (len(names) - 0.4, -0.6)
    whole_value, whole_name = whole
    traces = [guide([whole_value] * 2, rows, whole_name, "dash"), points]
    return figure(traces, axis(title), named_axis(names, range=rows, showgrid=True, ticks=""))


def _interval_bars(estimates: Sequence[Estimate]) -> dict[str, Any]:
    return error_bars(
        [estimate.value for estimate in estimates],
        [estimate.interval.low for estimate in estimates],
        [estimate.interval.high for estimate in estimates],
    )


def period_figure(
    names: Sequence[str], estimates: Sequence[Estimate], title: str, mark: tuple[float, str] | None = None
) -> Figure:
    """Each period's estimate and interval, with a level line at the value and name in `mark`."""
    traces = []
    if mark:
        mark_value, mark_name = mark
        traces.append(guide([-0.5, len(names)], [mark_value] * 2, mark_name, "dash"))
    points = dots(range(len(names)), [estimate.value for estimate in estimates], size=7)
    points |= {
        "mode": "lines+markers",
        "line": {"color": SERIES[0], "width": 1.5},
        "error_y": _interval_bars(estimates),
        "text": list(names),
        "hoverinfo": "text+y",
    }
    traces.append(points)
    step = math.ceil(len(names) / _PERIOD_TICKS)
    x = named_axis(
        names, range=(-0.5, len(names) - 0.5), tickvals=list(range(0, len(names), step)), ticktext=list(names[::step])
    )
    return figure(traces, x, axis(title))


def rates_figure(names: Sequence[str], rates: Mapping[str, Sequence[float]]) -> Figure:
    """A row for each name, with a dot for each rate."""
    traces = []
    for index, (rate_name, rate_values) in enumerate(rates.items()):
        points = dots(rate_values, range(len(names)), rate_name, color=SERIES[index], symbol=SYMBOLS[index], size=11)
        traces.append(points | {"hoverinfo": "x+name"})
    y = named_axis(names, range=(len(names) - 0.4, -0.6), showgrid=True, ticks="")
    return figure(traces, axis("", UNIT_RANGE), y)


def matrix_figure(
    counts: Floats,
    names: Sequence[str],
    scale: MatrixScale,
    t: Translator,
    as_text: Callable[[float], str] = numbers.count,
) -> Figure:
    """The confusion matrix. The diagonal and the errors each get a colour scale, so that rare errors show."""
    kept = _most_confused(counts)
    shown = _scaled(counts, scale)[np.ix_(kept, kept)]
    has_rows = counts[np.ix_(kept, kept)] > 0
    names = [names[index] for index in kept]
    write = as_text if scale == "counts" else numbers.percent

    def hover_text(row: int, column: int) -> str:
        value = write(shown[row, column])
        return literal(t("chart.matrix_cell", actual=names[row][:40], predicted=names[column][:40], value=value))

    is_diagonal = np.eye(len(names), dtype=bool)
    layers = [
        _heatmap(shown, has_rows & is_diagonal, "#2b83c6", hover_text),
        _heatmap(shown, has_rows & ~is_diagonal, "#d55e00", hover_text),
    ]
    if len(names) <= _NUMBERS_UP_TO:
        rows, columns = np.nonzero(has_rows)
        labels = [write(value) for value in shown[rows, columns]]
        layers.append(dots(columns, rows) | {"mode": "text", "text": labels, "hoverinfo": "skip"})
    edge = len(names) - 0.5
    x = _matrix_axis(names, t("axis.predicted"), [-0.5, edge])
    y = _matrix_axis(names, t("axis.actual"), [edge, -0.5])
    return figure(layers, x, y, square=True)


def _most_confused(counts: Floats) -> Ints:
    """The indices of the classes with the most errors, as many as can be drawn, in their own order."""
    errors = counts.sum(axis=0) + counts.sum(axis=1) - 2 * np.diag(counts)
    return np.sort(np.argsort(-errors, kind="stable")[:MOST_IN_MATRIX])


def _scaled(counts: Floats, scale: MatrixScale) -> Floats:
    """The counts, or their shares of each row or column."""
    if scale == "counts":
        return counts
    totals: Floats = counts.sum(axis=1 if scale == "rows" else 0, keepdims=True)
    with np.errstate(invalid="ignore"):
        return counts / totals


def _heatmap(shown: Floats, is_drawn: Bools, color: str, hover_text: Callable[[int, int], str]) -> Trace:
    """Some cells of the matrix in shades of one colour. They are paler where numbers are written on them."""
    rows, columns = np.nonzero(is_drawn)
    texts = np.full(shown.shape, "", dtype=object)
    texts[rows, columns] = [
        hover_text(row, column) for row, column in zip(rows.tolist(), columns.tolist(), strict=True)
    ]
    largest = float(np.max(shown[rows, columns], initial=0))
    has_numbers = len(shown) <= _NUMBERS_UP_TO
    gap = 2 if len(shown) <= _NAMES_UP_TO else 0
    return {
        "type": "heatmap",
        "z": [values(row, 12) for row in np.where(is_drawn, shown, np.nan)],
        "text": texts.tolist(),
        "zmin": 0,
        "zmax": largest if largest > 0 else 1,
        "colorscale": [
            [0, translucent(color, 0.1 if has_numbers else 0.3)],
            [1, translucent(color, 0.62 if has_numbers else 1)],
        ],
        "showscale": False,
        "hoverongaps": False,
        "hovertemplate": "%{text}<extra></extra>",
        "xgap": gap,
        "ygap": gap,
    }


def _matrix_axis(names: Sequence[str], title: str, span: list[float]) -> dict[str, Any]:
    """With many classes, only some are named, and the axis can be zoomed."""
    layout = named_axis(names, title, fixedrange=len(names) <= _NUMBERS_UP_TO, mirror=True, range=span)
    step = math.ceil(len(names) / _NAMES_UP_TO)
    layout["tickvals"] = layout["tickvals"][::step]
    layout["ticktext"] = layout["ticktext"][::step]
    return layout
