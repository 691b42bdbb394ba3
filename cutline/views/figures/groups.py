"""Charts with one mark per segment, class or label."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, get_args

import numpy as np

from cutline.text import Translator, numbers
from cutline.views.figures.theme import (
    SERIES,
    SYMBOLS,
    UNIT_RANGE,
    Figure,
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
from metrics_core.inputs import Floats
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
    centres = [each.value for each in estimates]
    points = dots(centres, range(len(names)), symbol=["circle-open" if each else "circle" for each in small], size=10)
    points["error_x"] = error_bars(
        centres, [each.interval.low for each in estimates], [each.interval.high for each in estimates]
    )
    rows = (len(names) - 0.4, -0.6)
    traces = [guide([whole[0]] * 2, rows, whole[1], "dash"), points | {"hoverinfo": "x"}]
    return figure(traces, axis(title), named_axis(names, range=rows, showgrid=True, ticks=""))


def period_figure(
    names: Sequence[str], estimates: Sequence[Estimate], title: str, mark: tuple[float, str] | None = None
) -> Figure:
    centres, step = [each.value for each in estimates], -(-len(names) // _PERIOD_TICKS)
    points = dots(range(len(names)), centres, size=7) | {
        "mode": "lines+markers",
        "line": {"color": SERIES[0], "width": 1.5},
    }
    points["error_y"] = error_bars(
        centres, [each.interval.low for each in estimates], [each.interval.high for each in estimates]
    )
    x = named_axis(
        names, range=(-0.5, len(names) - 0.5), tickvals=list(range(0, len(names), step)), ticktext=list(names[::step])
    )
    guides = [guide([-0.5, len(names)], [mark[0]] * 2, mark[1], "dash")] if mark else []
    return figure([*guides, points | {"text": list(names), "hoverinfo": "text+y"}], x, axis(title))


def rates_figure(names: Sequence[str], rates: Mapping[str, Sequence[float]]) -> Figure:
    traces = [
        dots(each, range(len(names)), name, color=SERIES[index], symbol=SYMBOLS[index], size=11)
        | {"hoverinfo": "x+name"}
        for index, (name, each) in enumerate(rates.items())
    ]
    return figure(
        traces, axis("", UNIT_RANGE), named_axis(names, range=(len(names) - 0.4, -0.6), showgrid=True, ticks="")
    )


def matrix_figure(
    counts: Floats,
    names: Sequence[str],
    scale: MatrixScale,
    t: Translator,
    as_text: Callable[[float], str] = numbers.count,
) -> Figure:
    """Right calls and errors each get their own colour scale, so that errors show beside a heavy diagonal."""
    errors = counts.sum(axis=0) + counts.sum(axis=1) - 2 * np.diag(counts)
    kept = np.sort(np.argsort(-errors, kind="stable")[:MOST_IN_MATRIX])
    with np.errstate(invalid="ignore"):
        shown = counts if scale == "counts" else counts / counts.sum(axis=int(scale == "rows"), keepdims=True)
    counts, shown, names = counts[np.ix_(kept, kept)], shown[np.ix_(kept, kept)], [names[index] for index in kept]
    is_diagonal = np.eye(len(names), dtype=bool)
    write = as_text if scale == "counts" else numbers.percent
    layers = []
    for cells, color in ((is_diagonal, "#2b83c6"), (~is_diagonal, "#d55e00")):
        down, across = np.nonzero(cells & (counts > 0))
        layer = np.where(cells & (counts > 0), shown, np.nan)
        texts = np.full(counts.shape, "", dtype=object)
        texts[down, across] = [
            literal(
                t(
                    "chart.matrix_cell",
                    actual=names[row][:40],
                    predicted=names[column][:40],
                    value=write(shown[row, column]),
                )
            )
            for row, column in zip(down.tolist(), across.tolist(), strict=True)
        ]
        layers.append(
            {
                "type": "heatmap",
                "z": [values(row, 4) for row in layer],
                "text": texts.tolist(),
                "zmin": 0,
                "zmax": float(np.max(shown[down, across], initial=0)) or 1,
                "colorscale": [
                    [0, translucent(color, 0.1 if len(names) <= _NUMBERS_UP_TO else 0.3)],
                    [1, translucent(color, 0.62 if len(names) <= _NUMBERS_UP_TO else 1)],
                ],
                "showscale": False,
                "hoverongaps": False,
                "hovertemplate": "%{text}<extra></extra>",
                **dict.fromkeys(("xgap", "ygap"), 2 if len(names) <= _NAMES_UP_TO else 0),
            }
        )
    if len(names) <= _NUMBERS_UP_TO:
        down, across = np.nonzero(counts)
        labels = [write(each) for each in shown[down, across]]
        layers.append(dots(across, down) | {"mode": "text", "text": labels, "hoverinfo": "skip"})
    step = -(-len(names) // _NAMES_UP_TO)
    x, y = (
        named_axis(names, t(key), fixedrange=len(names) <= _NUMBERS_UP_TO, mirror=True)
        for key in ("axis.predicted", "axis.actual")
    )
    for each in (x, y):
        each["tickvals"], each["ticktext"] = each["tickvals"][::step], each["ticktext"][::step]
    edge = len(names) - 0.5
    return figure(layers, x | {"range": [-0.5, edge]}, y | {"range": [edge, -0.5]}, square=True)
