"""Which thresholds can meet the requirements, by their counts alone; and the price of looking through them."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from cutline.analysis.metrics import GAPS, METRICS
from cutline.analysis.objective import Objective
from cutline.analysis.rules.conditions import Condition
from cutline.analysis.tasks.binary.outcomes import Outcomes, follows_from_counts
from metrics_core import Confusion
from metrics_core.inputs import Bools
from metrics_core.intervals import Z_95
from metrics_core.points import Points
from metrics_core.steady import search_critical_value

# These move one way with the threshold, so that a search among thresholds is a single test.
_MONOTONE = frozenset(
    {"recall", "fnr", "specificity", "fpr", "flagged_share", "tp", "fp", "fn", "tn", "amount_recall", "threshold"}
)
# These are sums over all rows. Their noise is much the same at every threshold, which makes few tests of them.
_OVER_ALL_ROWS = frozenset(
    {"f1", "f_beta", "accuracy", "error_rate", "balanced_accuracy", "youden", "cost_per_row", "normalized_cost"}
)
_LOG_RANGE_OVER_ALL_ROWS = 2.0
_UNMOVED = frozenset({"prevalence", "probability_cost"})
_FEWEST_ROWS = 16
_SEARCH_RISK = 0.04
# Wald's interval can be this much wider than the one that judges, in standard errors.
_SCREENING_SLACK = 0.7


def is_movable(condition: Condition) -> bool:
    """Whether the threshold has any say in it."""
    key = condition.metric
    if key in GAPS or key == "net_benefit":
        return True
    if key not in METRICS or key in _UNMOVED:
        return False
    return bool(METRICS[key].computed.keys() & {"threshold", "counts", "required_rates", "amounts"})


def critical_values(conditions: Sequence[Condition], points: Points, is_searched: Bools) -> dict[Condition, float]:
    """How many standard errors each must clear, when the threshold is sought among these points."""
    total = points.positives + points.negatives
    flagged = (points.tp + points.fp)[is_searched]
    log_range = 0.0
    if len(flagged):
        for rows in (flagged, total - flagged):
            rows = np.maximum(rows, _FEWEST_ROWS)
            log_range = max(log_range, math.log(rows.max() / rows.min()))
    values = {}
    for condition in conditions:
        if condition.metric in _MONOTONE:
            values[condition] = Z_95
        elif condition.metric in _OVER_ALL_ROWS:
            values[condition] = search_critical_value(min(log_range, _LOG_RANGE_OVER_ALL_ROWS), _SEARCH_RISK)
        else:
            values[condition] = search_critical_value(log_range, _SEARCH_RISK)
    return values


def is_monotone(condition: Condition) -> bool:
    return condition.metric in _MONOTONE


def may_meet(condition: Condition, counts: Confusion, objective: Objective, z: float) -> bool:
    """False if these counts surely do not clear the limit by `z` standard errors. It is much quicker than judging."""
    figure = _function_of_counts(condition.metric, objective)
    if figure is None:
        return True
    value = figure(counts)
    if math.isnan(value):
        return z == 0
    if condition.is_broken_by(value):
        return False
    return z == 0 or not condition.margin(value) < (z - _SCREENING_SLACK) * _standard_error(figure, counts)


def _function_of_counts(key: str, objective: Objective) -> Callable[[Confusion], float] | None:
    if not follows_from_counts(key) or (METRICS[key].group == "cost" and not objective.is_plain):
        return None
    return lambda counts: Outcomes(counts, objective, counted=True).figure(key)


def _standard_error(figure: Callable[[Confusion], float], counts: Confusion) -> float:
    """By the delta method, for independent rows."""
    cells = [counts.tp, counts.fp, counts.fn, counts.tn]
    value = figure(counts)
    step = 1e-6 * counts.total
    slopes = []
    for index in range(len(cells)):
        moved = cells.copy()
        moved[index] += step
        slopes.append((figure(Confusion(*moved)) - value) / step)
    mean_slope = sum(slope * cell for slope, cell in zip(slopes, cells, strict=True)) / counts.total
    return math.sqrt(sum(cell * (slope - mean_slope) ** 2 for slope, cell in zip(slopes, cells, strict=True)))
