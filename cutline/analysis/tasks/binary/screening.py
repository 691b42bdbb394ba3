"""Which thresholds can meet the requirements, by their counts alone; and the price of looking through them."""

import math
from collections.abc import Callable

import numpy as np

from cutline.analysis.metrics import GAPS, METRICS
from cutline.analysis.objective import Objective
from cutline.analysis.rules.conditions import Condition
from cutline.analysis.tasks.binary.outcomes import Outcomes, follows_from_counts
from metrics_core import Confusion
from metrics_core.inputs import Floats
from metrics_core.intervals import Z_95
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
_SEARCH_RISK = 0.025
# Wald's interval can be this much wider than the one that judges, in standard errors.
_SCREENING_SLACK = 0.7


def is_movable(key: str) -> bool:
    """Whether the threshold has any say in this metric."""
    if key in GAPS or key == "net_benefit":
        return True
    if key not in METRICS or key in _UNMOVED:
        return False
    return bool(METRICS[key].computed.keys() & {"threshold", "counts", "required_rates", "amounts"})


def log_range_of(flagged: Floats, total: float) -> float:
    """How many tests it takes to look through thresholds that flag these numbers of rows."""
    if not len(flagged):
        return 0.0
    sides = (np.maximum(rows, _FEWEST_ROWS) for rows in (flagged, total - flagged))
    return max(math.log(rows.max() / rows.min()) for rows in sides)


def critical_value(key: str, log_range: float) -> float:
    """How many standard errors a metric's interval must reach, at a threshold that was sought over this range."""
    if key in _MONOTONE:
        return Z_95
    if key in _OVER_ALL_ROWS:
        log_range = min(log_range, _LOG_RANGE_OVER_ALL_ROWS)
    return search_critical_value(log_range, _SEARCH_RISK)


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
