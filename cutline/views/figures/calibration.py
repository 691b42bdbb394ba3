"""The reliability diagram."""

from collections.abc import Sequence
from itertools import pairwise

from cutline.text import Translator, numbers
from cutline.views.figures.theme import (
    ACCENT,
    MUTED,
    OUTCOME_COLORS,
    SECOND,
    Figure,
    Trace,
    axis,
    dots,
    error_bars,
    figure,
    guide,
    line,
    translucent,
    values,
)
from metrics_core.calibration import ReliabilityBin


def reliability_figure(bins: Sequence[ReliabilityBin], threshold: float, t: Translator) -> Figure:
    """The observed rate against the mean score of each bin, above bars for the bins' sizes."""
    predicted = [group.mean_score for group in bins]
    observed = [group.observed for group in bins]
    lows = [group.interval.low for group in bins]
    highs = [group.interval.high for group in bins]
    sizes = [group.rows for group in bins]
    top = min(1.0, 1.1 * max(*predicted, *observed, *highs))
    if top == 0:
        top = 1.0
    points = dots(predicted, observed, t("chart.observed")) | {
        "mode": "lines+markers",
        "line": {"color": ACCENT, "width": 1.2},
        "error_y": error_bars(observed, lows, highs),
    }
    counts = {
        "type": "bar",
        "x": values(predicted),
        "y": values(sizes),
        "text": [numbers.count(size) for size in sizes],
        "textposition": "outside",
        "constraintext": "none",
        "cliponaxis": False,
        "width": top / 40,
        "yaxis": "y2",
        "marker": {"color": translucent(MUTED, 0.6)},
        "showlegend": False,
        "hoverinfo": "y",
    }
    if any(right - left < top / 16 for left, right in pairwise(predicted)):
        counts["textposition"] = "none"  # crowded bins are counted in the table
    span = (-0.04 * top, 1.04 * top)
    rows_axis = axis(t("column.rows"), (0, 1.35 * max(sizes)), domain=[0, 0.17], showticklabels=False, ticks="")
    traces = [
        guide([0, top], [0, top], t("chart.calibrated")),
        *_threshold_line(threshold, top, t),
        points,
        counts,
    ]
    return figure(
        traces,
        axis(t("axis.predicted_probability"), span, anchor="y2"),
        axis(t("axis.observed"), span, domain=[0.22, 1]),
        yaxis2=rows_axis,
    )


def earlier_bins(bins: Sequence[ReliabilityBin], t: Translator) -> Trace:
    """The bins from before recalibration, to add to a reliability diagram."""
    points = dots(
        [group.mean_score for group in bins],
        [group.observed for group in bins],
        t("calibration.before"),
        color=SECOND,
        symbol="diamond-open",
    )
    return points | {"mode": "lines+markers", "line": {"color": SECOND, "width": 1, "dash": "dot"}}


def _threshold_line(threshold: float, top: float, t: Translator) -> list[Trace]:
    """A vertical line at the threshold, or nothing if it lies outside 0 to `top`."""
    if not 0 <= threshold <= top:
        return []
    color = OUTCOME_COLORS["fn"]
    return [line([threshold] * 2, [0, top], t("chart.in_force"), color=color, dash="dash", hoverinfo="skip")]
