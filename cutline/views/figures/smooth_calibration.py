"""Smooth calibration curves with their bands, above the spread of the scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cutline.analysis.checks.smooth_calibration import SmoothCalibration
from cutline.text import Translator
from cutline.views.figures.theme import (
    Figure,
    Trace,
    axis,
    figure,
    guide,
    line,
    literal,
    series_style,
    translucent,
    values,
)
from metrics_core.inputs import Floats

# More bands than this hide each other, and only the first model keeps its band and its histogram.
MOST_BANDS = 3


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    curve: SmoothCalibration
    shares: Floats
    """Of the rows, in bins of equal width along the axis."""


def smooth_calibration_figure(series: Sequence[Series], top: float, t: Translator) -> Figure:
    """Both axes run from 0 to `top`. A model's dashes mark its curve, its band's edges and its histogram's base."""
    in_full = series if len(series) <= MOST_BANDS else series[:1]
    strip_height = 1.3 * max(float(model.shares.max()) for model in in_full)
    bands = []
    histograms = []
    baselines = []
    for index, model in enumerate(in_full):
        style = series_style(index)
        if model.curve.has_band:
            bands += _band(model, style, t)
        base = strip_height * (len(in_full) - 1 - index)
        histograms.append(_histogram(model, top, base, style["color"], t))
        ends = {"x0": 0, "x1": top, "y0": base, "y1": base, "yref": "y2"}
        baselines.append({"type": "line", **ends, "line": {**style, "width": 1.6}})
    curves = [
        line(model.curve.predicted, model.curve.observed, model.name, **series_style(index))
        for index, model in enumerate(series)
    ]
    span = (-0.02 * top, 1.02 * top)
    spread_height = 0.07 * (1 + len(in_full))
    spread_span = (-0.25 * strip_height, strip_height * len(in_full))
    chart = figure(
        [*bands, guide([0, top], [0, top], t("chart.calibrated")), *curves, *histograms],
        axis(t("smooth.predicted"), span, anchor="y2"),
        axis(t("axis.observed"), span, domain=[spread_height + 0.03, 1]),
        yaxis2=axis(t("smooth.spread"), spread_span, domain=[0, spread_height], showticklabels=False, ticks=""),
        barmode="overlay",
        shapes=baselines,
    )
    chart["layout"]["legend"]["traceorder"] = "normal"  # filled traces would reverse it
    chart["layout"]["meta"]["square"] = True
    return chart


def _band(model: Series, style: dict[str, str], t: Translator) -> list[Trace]:
    curve = model.curve
    low = _thin(curve.predicted, curve.low, t("smooth.low", model=model.name), style)
    high = _thin(curve.predicted, curve.high, t("smooth.high", model=model.name), style)
    return [low, high | {"fill": "tonexty", "fillcolor": translucent(style["color"], 0.14)}]


def _histogram(model: Series, top: float, base: float, color: str, t: Translator) -> Trace:
    width = top / len(model.shares)
    return {
        "type": "bar",
        "name": literal(t("smooth.shares", model=model.name)),
        "x": values((np.arange(len(model.shares)) + 0.5) * width),
        "y": values(model.shares),
        "base": base,
        "width": 0.85 * width,
        "yaxis": "y2",
        "marker": {"color": translucent(color, 0.45)},
        "showlegend": False,
        "hoverinfo": "skip",
    }


def _thin(x: Floats, y: Floats, name: str, style: dict[str, str]) -> Trace:
    """A line that has its name in a download, and none in the legend."""
    return line(x, y, hoverinfo="skip") | {"name": literal(name), "line": {**style, "width": 0.7}}
