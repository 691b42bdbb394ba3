"""A candidate's metric minus the baseline's, on the same rows and each at its own rule."""

import math
from dataclasses import replace

import numpy as np

from cutline.analysis.checks.jackknife import paired_jackknife_interval
from cutline.analysis.metrics import GAPS, METRICS
from cutline.analysis.objective import Objective
from cutline.analysis.tasks.binary.outcomes import follows_from_counts
from cutline.analysis.tasks.result import AnyResult
from metrics_core import Confusion, Interval
from metrics_core.paired import matrix_difference, mean_difference, with_more_differing_rows

_SHARES_OF_RIGHT_ROWS = ("accuracy", "subset_accuracy")


def paired_interval(key: str, candidate: AnyResult, baseline: AnyResult) -> Interval | None:
    """Of the measured difference. None where the rows cannot be paired for this metric, or are too few."""
    if key in GAPS:
        return None
    sample = candidate.rows.sample
    is_binary = candidate.task == "binary"
    if is_binary and key == "auc":
        return _auc_interval(candidate, baseline)
    if is_binary and _is_of_the_matrix(key, candidate.objective):
        return _counts_interval(key, candidate, baseline)
    if key == "cost_per_row":
        costs = candidate.measured.row_costs
        baseline_costs = baseline.measured.row_costs
        dearest = float(np.ptp([costs, baseline_costs])) if candidate.is_classification else 0.0
        return mean_difference(costs - baseline_costs, dearest, candidate.measured.sample)
    if key in _SHARES_OF_RIGHT_ROWS and not is_binary:
        return mean_difference(candidate.right_rows.astype(float) - baseline.right_rows, 1.0, sample)
    if key == "mae":
        return mean_difference(np.abs(candidate.measured.errors) - np.abs(baseline.measured.errors), 0.0, sample)
    return _jackknife_interval(key, candidate, baseline)


def _is_of_the_matrix(key: str, objective: Objective) -> bool:
    if key == "cost_per_row":
        return objective.is_plain
    return follows_from_counts(key) and objective.review is None


def _auc_interval(candidate: AnyResult, baseline: AnyResult) -> Interval | None:
    first = candidate.measured.ranking
    second = baseline.measured.ranking
    if not (first.has_scores and second.has_scores and first.has_both_classes):
        return None
    interval: Interval = first.placements().against(second.placements()).interval
    if math.isnan(interval.low) and np.array_equal(first.values, second.values):
        return Interval(0.0, 0.0)
    return interval


def _counts_interval(key: str, candidate: AnyResult, baseline: AnyResult) -> Interval:
    measured = candidate.measured

    def figure(counts: Confusion) -> float:
        return float(replace(measured.outcomes, counts=counts).figure(key))

    truth = measured.ranking.truth
    return matrix_difference(figure, truth, measured.flagged, baseline.measured.flagged, candidate.rows.sample)


def _jackknife_interval(key: str, candidate: AnyResult, baseline: AnyResult) -> Interval | None:
    interval = paired_jackknife_interval(key, candidate, baseline)
    is_of_scores = METRICS[key].group in ("ranking", "probability", "regression")
    if interval is None or is_of_scores:
        return interval
    # One more row of the rarest class moves an average over the classes by this much.
    step = 1 / (candidate.rarest_class * max(len(candidate.rows.data.classes), 1))
    centre = (interval.low + interval.high) / 2
    return with_more_differing_rows(centre, interval.high - centre, np.array([step, step]), candidate.rows.sample)
