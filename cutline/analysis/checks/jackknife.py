"""An interval for a metric that has no formula for one: the grouped jackknife, over random folds of the rows."""

import math

import numpy as np

from cutline.analysis.cache import cached
from cutline.analysis.metrics import METRICS, NOT_NEGATIVE, measure
from cutline.analysis.rows.selection import Rows, two_per_model
from cutline.analysis.tasks.result import AnyResult
from metrics_core import Interval
from metrics_core.blocks import random_folds
from metrics_core.distributions import t_critical_95
from metrics_core.inputs import Floats

_FEWEST_ROWS = 100
_FEWEST_OF_A_CLASS = 20


def jackknife_interval(key: str, result: AnyResult) -> Interval:
    value = result.measured.metrics[key]
    if not result.rows.are_counted:
        return Interval.undefined("fractional_weights")
    if _has_too_few_rows(result):
        return Interval.undefined("too_few_rows")
    if not math.isfinite(value):
        return Interval.undefined("not_estimated")
    replicates = _replicates(key, result)
    if len(replicates) < 2 or not np.isfinite(replicates).all():
        return Interval.undefined("not_estimated")
    freedom = len(replicates) - 1
    standard_error = float(replicates.std()) * math.sqrt(freedom)
    if standard_error <= 1e-12 * abs(value):
        return Interval.undefined("zero_variance")
    margin = t_critical_95(freedom) * standard_error
    interval = Interval(value - margin, value + margin)
    if METRICS[key].bounds == NOT_NEGATIVE and value > 0:
        # A few large errors make such a figure too low more often than too high.
        high = value / (1 - margin / value) if margin < value else math.inf
        interval = interval.spanning(Interval(value, high))
    bias = freedom * (float(replicates.mean()) - value)
    return interval.stretched(-float(np.clip(bias, -margin, margin)))


def paired_jackknife_interval(key: str, first: AnyResult, second: AnyResult) -> Interval | None:
    """Of the first model's metric minus the second's. Both lose the same folds. None if it cannot be had."""
    if not first.rows.are_counted or _has_too_few_rows(first) or key not in first.measured.metrics:
        return None
    value = first.measured.metrics[key] - second.measured.metrics[key]
    if not math.isfinite(value):
        return None
    replicates = _replicates(key, first) - _replicates(key, second)
    if len(replicates) < 2 or not np.isfinite(replicates).all():
        return None
    freedom = len(replicates) - 1
    margin = t_critical_95(freedom) * float(replicates.std()) * math.sqrt(freedom)
    return Interval(value - margin, value + margin)


def _has_too_few_rows(result: AnyResult) -> bool:
    return len(result.rows) < _FEWEST_ROWS or result.rarest_class < _FEWEST_OF_A_CLASS


def _replicates(key: str, result: AnyResult) -> Floats:
    # A ranking's metrics need none of the logistic fits that the probabilities' do.
    sources = METRICS[key].computed.keys() & {"scores", "probabilities"} if result.task == "binary" else set()
    by_fold = _without_each_fold(result.rows, result.essential, min(sources, default=None))
    return np.array([metrics[key] for metrics in by_fold])


@cached(keep=two_per_model)
def _without_each_fold(rows: Rows, result: AnyResult, source: str | None) -> list[dict[str, float]]:
    """The metrics of one source of a binary assessment, or else all."""
    folds = random_folds(len(rows), rows.clusters, 40 if len(rows) < 100_000 else 16)
    replicates = []
    for fold in range(folds.max() + 1):
        rest = rows.without(rows.select(np.flatnonzero(folds == fold), ""))
        if len(rest):
            assessment = result.assess(result.rule, rest)
            replicates.append(assessment.metrics if source is None else measure(source, assessment))
    return replicates
