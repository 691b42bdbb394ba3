"""ROC, P-R and cost curves, for one model or several."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from cutline.text import Translator
from cutline.views.figures.theme import (
    ACCENT,
    MUTED,
    UNIT_RANGE,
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
from metrics_core.bootstrap import Band
from metrics_core.cost_curve import CostCurve
from metrics_core.points import Points

Axes = tuple[dict[str, Any], dict[str, Any]]
_QUARTERS = {"tickvals": [0, 0.25, 0.5, 0.75, 1], "ticktext": ["0", "0.25", "0.5", "0.75", "1"]}


def roc_axes(t: Translator) -> Axes:
    return axis(t("axis.fpr"), UNIT_RANGE, **_QUARTERS), axis(t("axis.tpr"), UNIT_RANGE, **_QUARTERS)


def precision_recall_axes(t: Translator) -> Axes:
    x = axis(t("metric.recall.name"), UNIT_RANGE, **_QUARTERS)
    y = axis(t("metric.precision.name"), UNIT_RANGE, **_QUARTERS)
    return x, y


def cost_axes(t: Translator, top: float = 1) -> Axes:
    x = axis(t("metric.probability_cost.name"), (0, 1), **_QUARTERS)
    y = axis(t("metric.normalized_cost.name"), (0, top))
    return x, y


def chance_line() -> Trace:
    return guide([0, 1], [0, 1])


def faint_roc(points: Points) -> Trace:
    style = {"color": translucent(ACCENT, 0.3), "width": 1}
    return line(points.fpr, points.tpr, hoverinfo="skip", meta={"isAid": True}) | {"line": style}


def roc_figure(
    curves: Mapping[str, Points],
    t: Translator,
    bands: Sequence[Band] = (),
    faint: Sequence[Points] = (),
    details: Sequence[str] = (),
) -> Figure:
    """`details` follow the curves' names in the legend. The `faint` curves lie behind, unnamed."""
    lines = [
        line(points.fpr, points.tpr, name, **series_style(index)) for index, (name, points) in enumerate(curves.items())
    ]
    for trace, name, detail in zip(lines, curves, details, strict=False):
        trace["name"] += f": {literal(detail)}"
        trace["meta"] = {"series": literal(f"{name}: {detail}")}
    return figure([*_bands(bands, curves), chance_line(), *map(faint_roc, faint), *lines], *roc_axes(t), square=True)


def precision_recall_figure(curves: Mapping[str, Points], t: Translator, chance: float | None = None) -> Figure:
    lines = [
        line(*_steps(points), name, shape="vh", **series_style(index))
        for index, (name, points) in enumerate(curves.items())
    ]
    guides = [] if chance is None else [guide([0, 1], [chance, chance])]
    return figure([*guides, *lines], *precision_recall_axes(t), square=True)


def _steps(points: Points) -> tuple[np.ndarray, np.ndarray]:
    """Recall and precision for a step line. Each precision holds from the recall before it, and the first from 0."""
    has_hits = points.tp > 0
    recall = points.tpr[has_hits]
    precision = points.precision[has_hits]
    return np.append(0, recall), np.append(precision[:1], precision)


def cost_figure(curves: Mapping[str, CostCurve], now: float, t: Translator, bands: Sequence[Band] = ()) -> Figure:
    """Cost curves (Drummond and Holte, 2006). `now` is the probability cost of the user's costs, or NaN."""
    heights = [curve.normalized_cost.max() for curve in curves.values()] + [band.high.max() for band in bands]
    highest = float(max(heights))
    top = min(0.55, 1.3 * highest) if highest else 0.55
    lines = [
        line(curve.probability_cost, curve.normalized_cost, name, **series_style(index))
        for index, (name, curve) in enumerate(curves.items())
    ]
    guides = [guide([0, 0.5, 1], [0, 0.5, 0])]
    if not np.isnan(now):
        guides.append(guide([now, now], [0, top], t("chart.your_costs"), "dash"))
    return figure([*_bands(bands, curves), *guides, *lines], *cost_axes(t, top))


def cost_by_share_figure(
    points: Points, costs: np.ndarray, marked: tuple[float, float], capacity: float | None, y_title: str, t: Translator
) -> Figure:
    """Total cost against the share flagged, near the `marked` share and cost."""
    flagged = points.flagged_share
    cheapest_share = float(flagged[costs.argmin()])
    reach = max(4 * marked[0], 3 * cheapest_share, 2 * points.prevalence)
    if not 0 < reach < 1:
        reach = 1.0
    shown = slice(int(np.searchsorted(flagged, reach)) + 1)
    nothing = guide([0, reach], [costs[0], costs[0]], t("chart.flag_nothing"))
    traces = [nothing, line(flagged[shown], costs[shown]), rings([marked], t("chart.this_threshold"))]
    if capacity is not None and capacity <= reach:
        traces.insert(1, guide([capacity, capacity], [0, costs[shown].max()], t("chart.capacity"), "dash"))
    x = axis(t("metric.flagged_share.name"), (-0.02 * reach, 1.02 * reach), tickformat=".2~%")
    return figure(traces, x, axis(y_title, rangemode="tozero", tickformat=",~r"))


def cost_by_threshold_figure(
    thresholds: np.ndarray, costs: np.ndarray, marked: Sequence[tuple[float, float]], is_log: bool, t: Translator
) -> Figure:
    """A threshold's cost holds until just before the next score."""
    x = axis(t("metric.threshold.name"), type="log" if is_log else "linear")
    traces = [line(thresholds, costs, shape="hv"), rings(marked, t("chart.in_force"))]
    return figure(traces, x, axis(t("metric.cost_per_row.name"), rangemode="tozero"))


def scores_figure(edges: np.ndarray, shares: Mapping[str, np.ndarray], is_log: bool, t: Translator) -> Figure:
    """A histogram of the scores for each class, as step lines."""
    traces = [
        line(edges, np.append(heights, heights[-1]), name, shape="hv", **series_style(index))
        for index, (name, heights) in enumerate(shares.items())
    ]
    x = axis(t("role.score"), type="log" if is_log else "linear")
    return figure(traces, x, axis(t("classes.share_of_class"), rangemode="tozero", tickformat=".0%"))


def gain_figure(points: Points, marked: tuple[float, float], t: Translator) -> Figure:
    flagged = points.flagged_share
    perfect = guide([0, points.prevalence, 1], [0, 1, 1], t("chart.perfect"), "dash")
    traces = [
        guide([0, 1], [0, 1], t("chart.chance")),
        perfect,
        line(flagged, points.tpr),
        rings([marked], t("chart.this_threshold")),
    ]
    x = axis(t("metric.flagged_share.name"), UNIT_RANGE, tickformat=".0%")
    y = axis(t("axis.caught"), UNIT_RANGE, tickformat=".0%")
    return figure(traces, x, y)


def lift_figure(points: Points, t: Translator) -> Figure:
    flagged = points.flagged_share[1:]
    with np.errstate(all="ignore"):
        traces = [guide([0, 1], [1, 1], t("chart.chance")), line(flagged, points.tpr[1:] / flagged)]
    return figure(
        traces,
        axis(t("metric.flagged_share.name"), UNIT_RANGE, tickformat=".0%"),
        axis(t("metric.lift.name"), rangemode="tozero"),
    )


def rings(points: Sequence[tuple[float, float]], name: str) -> Trace:
    marker = {"symbol": "circle-open-dot", "size": 14, "color": "#d55e00", "line": {"width": 2.5}}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": values([x for x, _ in points]),
        "y": values([y for _, y in points]),
        "marker": marker,
        "name": literal(name),
        "showlegend": True,
        "cliponaxis": False,
    }


def _bands(bands: Sequence[Band], names: Iterable[str]) -> list[Trace]:
    """Each confidence band as a filled outline, in its curve's colour."""
    traces = []
    for index, (band, name) in enumerate(zip(bands, names, strict=False)):
        x = np.append(band.x, band.x[::-1])
        y = np.append(band.high, band.low[::-1])
        style = {"fillcolor": translucent(series_style(index)["color"], 0.16), "line": {"width": 0, "color": MUTED}}
        traces.append(line(x, y, fill="toself", hoverinfo="skip", meta={"series": literal(name)}) | style)
    return traces
