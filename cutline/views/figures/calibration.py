"""The reliability diagram and the decision curve."""

from collections.abc import Sequence
from itertools import pairwise

from cutline.analysis.checks.calibration import DecisionCurve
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
    predicted, observed = [each.mean_score for each in bins], [each.observed for each in bins]
    highs = [each.interval.high for each in bins]
    top = min(1.0, 1.1 * max(*predicted, *observed, *highs)) or 1.0
    points = dots(predicted, observed, t("chart.observed")) | {
        "mode": "lines+markers",
        "line": {"color": ACCENT, "width": 1.2},
        "error_y": error_bars(observed, [each.interval.low for each in bins], highs),
    }
    counts = {
        "type": "bar",
        "x": values(predicted),
        "y": values([each.rows for each in bins]),
        "text": [numbers.count(each.rows) for each in bins],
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
    rows_axis = axis(
        t("column.rows"), (0, 1.35 * max(each.rows for each in bins)), domain=[0, 0.17], showticklabels=False, ticks=""
    )
    traces = [guide([0, top], [0, top], t("chart.calibrated")), *_in_force(threshold, top, (0, top), t), points, counts]
    return figure(
        traces,
        axis(t("axis.predicted_probability"), span, anchor="y2"),
        axis(t("axis.observed"), span, domain=[0.22, 1]),
        yaxis2=rows_axis,
    )


def earlier_bins(bins: Sequence[ReliabilityBin], t: Translator) -> Trace:
    points = dots(
        [each.mean_score for each in bins],
        [each.observed for each in bins],
        t("calibration.before"),
        color=SECOND,
        symbol="diamond-open",
    )
    return points | {"mode": "lines+markers", "line": {"color": SECOND, "width": 1, "dash": "dot"}}


def _in_force(threshold: float, most: float, span: tuple[float, float], t: Translator) -> list[Trace]:
    mark = line([threshold] * 2, span, t("chart.in_force"), color=OUTCOME_COLORS["fn"], dash="dash", hoverinfo="skip")
    return [mark] if 0 <= threshold <= most else []


def decision_curve_figure(curve: DecisionCurve, threshold: float, t: Translator) -> Figure:
    top = float(curve.flag_all[0]) or 1.0
    traces = [
        guide(curve.thresholds, curve.flag_all, t("chart.flag_all"), "dash"),
        guide(curve.thresholds[[0, -1]], [0, 0], t("chart.flag_nothing")),
        line(curve.thresholds, curve.model, t("chart.the_model")),
        *_in_force(threshold, float(curve.thresholds[-1]), (-0.2 * top, 1.08 * top), t),
    ]
    return figure(
        traces, axis(t("metric.threshold.name")), axis(t("metric.net_benefit.name"), (-0.2 * top, 1.08 * top))
    )
