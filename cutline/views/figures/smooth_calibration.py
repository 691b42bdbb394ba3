"""Smooth calibration curves with their bands, above the spread of the scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cutline.analysis.checks.smooth_calibration import SmoothCalibration
from cutline.text import Translator
from cutline.views.figures.theme import Figure, Trace, axis, figure, guide, line, literal, series_style, translucent
from metrics_core.inputs import Floats

# More bands than this hide each other, and only the first model keeps its own.
MOST_BANDS = 3


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    curve: SmoothCalibration
    shares: Floats
    """Of the rows, in bins of equal width along the axis."""


def smooth_calibration_figure(series: Sequence[Series], top: float, t: Translator) -> Figure:
    """Both axes run from 0 to `top`. A model's dashes mark its curve, its band's edges and its histogram."""
    bands = []
    curves = []
    histograms = []
    for index, model in enumerate(series):
        style = series_style(index)
        if model.curve.has_band and (index == 0 or len(series) <= MOST_BANDS):
            bands += _band(model, style, t)
        curves.append(line(model.curve.predicted, model.curve.observed, model.name, **style))
        histograms.append(_histogram(model, top, style, t))
    span = (-0.02 * top, 1.02 * top)
    tallest = max(float(model.shares.max()) for model in series)
    spread_axis = axis(t("smooth.spread"), (0, 1.1 * tallest), domain=[0, 0.16], showticklabels=False, ticks="")
    chart = figure(
        [*bands, guide([0, top], [0, top], t("chart.calibrated")), *curves, *histograms],
        axis(t("smooth.predicted"), span, anchor="y2"),
        axis(t("axis.observed"), span, domain=[0.2, 1]),
        yaxis2=spread_axis,
    )
    chart["layout"]["legend"]["traceorder"] = "normal"  # filled traces would reverse it
    chart["layout"]["meta"]["square"] = True
    return chart


def _band(model: Series, style: dict[str, str], t: Translator) -> list[Trace]:
    curve = model.curve
    low = _thin(curve.predicted, curve.low, t("smooth.low", model=model.name), style, 0.7)
    high = _thin(curve.predicted, curve.high, t("smooth.high", model=model.name), style, 0.7)
    return [low, high | {"fill": "tonexty", "fillcolor": translucent(style["color"], 0.14)}]


def _histogram(model: Series, top: float, style: dict[str, str], t: Translator) -> Trace:
    centres = (np.arange(len(model.shares)) + 0.5) * top / len(model.shares)
    outline = _thin(centres, model.shares, t("smooth.shares", model=model.name), style, 1.1)
    outline["line"]["shape"] = "hvh"
    return outline | {"yaxis": "y2", "fill": "tozeroy", "fillcolor": translucent(style["color"], 0.14)}


def _thin(x: Floats, y: Floats, name: str, style: dict[str, str], width: float) -> Trace:
    """A line that has its name in a download, and none in the legend."""
    return line(x, y, hoverinfo="skip") | {"name": literal(name), "line": {**style, "width": width}}
