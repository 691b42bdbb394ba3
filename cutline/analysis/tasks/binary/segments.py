"""A threshold within each group of rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.analysis.checks.calibration import calibration_estimate
from cutline.analysis.checks.segments import (
    SEGMENT_CALIBRATION,
    SMALL_CLASS,
    SMALL_SEGMENT,
    Failure,
    Finding,
    Segment,
    Segments,
    leaves_no_room,
    rare_error_gap,
    rate_finding,
    standard_error,
)
from cutline.analysis.tasks.binary.assessment import BinaryAssessment
from metrics_core import Confusion
from metrics_core.gaps import Share, judge_mean, largest_gap, smallest_ratio
from metrics_core.inputs import Floats
from metrics_core.intervals import Estimate

# The gaps to the other rows that matter.
MISS_GAP = 0.1
AUC_GAP = 0.05
_TESTS_PER_GROUP = 3


def binary_segments(column: str, whole: BinaryAssessment, groups: Sequence[BinaryAssessment]) -> Segments:
    overall = {"recall": whole.point.recall, "fpr": whole.point.fpr, "auc": whole.ranking.curve.auc}
    by_group = [_rates(_cells(group), whole, group.outcomes.heavy_weights) for group in groups]
    gaps = {
        "flagged_share_ratio": smallest_ratio([rates["flagged"] for rates in by_group]),
        "recall_gap": largest_gap([rates["fnr"] for rates in by_group]),
        "fpr_gap": largest_gap([rates["fpr"] for rates in by_group]),
    }
    tests = _TESTS_PER_GROUP * len(groups)
    segments = [_segment(group, rates, whole, tests) for group, rates in zip(groups, by_group, strict=True)]
    return Segments(column, segments, overall, gaps, _failure(whole.point))


def _failure(point: Confusion) -> Failure | None:
    if point.recall < MISS_GAP:
        return "catches_too_little"
    return "flags_too_much" if leaves_no_room(point.fpr) else None


def _reweighted(point: Confusion, whole: BinaryAssessment) -> tuple[float, float]:
    """A group's positives and negatives. Under a deployment prevalence, each is its share of all cases in use."""
    if whole.prevalence is None:
        return point.positives, point.negatives
    positives = point.positives * whole.prevalence / whole.point.positives
    negatives = point.negatives * (1 - whole.prevalence) / whole.point.negatives
    return positives, negatives


def _at_stake(point: Confusion, whole: BinaryAssessment) -> tuple[float, float]:
    """The cost of missing all of a group's positives, and of flagging all its negatives. Amounts count as equal."""
    positives, negatives = _reweighted(point, whole)
    if whole.objective.columns:
        return positives, negatives
    prices = whole.objective.prices
    return positives * (prices.fn - prices.tp), negatives * (prices.fp - prices.tn)


def _cells(assessment: BinaryAssessment) -> Floats:
    """Each cluster's tp, fp, fn and tn; without clusters, one row of totals."""
    if assessment.outcomes.by_cluster is not None:
        return assessment.outcomes.by_cluster
    point = assessment.point
    return np.array([[point.tp, point.fp, point.fn, point.tn]])


def _rates(cells: Floats, whole: BinaryAssessment, heavy_weights: tuple[float, float]) -> dict[str, Share]:
    heavy_miss, heavy_alarm = heavy_weights
    tp, fp, fn, tn = cells.T
    is_clustered = whole.rows.all_clusters is not None
    counted = whole.ranking.curve.counted
    return {
        "fnr": Share.of(fn, tp + fn, is_clustered, counted, heavy_miss),
        "fpr": Share.of(fp, fp + tn, is_clustered, counted, heavy_alarm),
        "flagged": Share.of(tp + fp, tp + fp + fn + tn, is_clustered, counted),
    }


def _segment(group: BinaryAssessment, rates: dict[str, Share], whole: BinaryAssessment, tests: int) -> Segment:
    point = group.point
    as_counted = _at_prevalence(group, None)
    deployed = _at_prevalence(group, _deployed_prevalence(point, whole))
    values = {
        "prevalence": point.prevalence,
        "auc": group.ranking.auc,
        "flagged_share": point.flagged_share,
        "recall": point.recall,
        "fpr": point.fpr,
    }
    estimates = {key: Estimate(value, as_counted.intervals[key]) for key, value in values.items()}
    estimates["cost_per_row"] = Estimate(deployed.cost_per_row, deployed.intervals["cost_per_row"])
    if whole.ranking.has_probabilities:
        estimates |= {key: calibration_estimate(group.ranking, key) for key in SEGMENT_CALIBRATION}

    rest = _rates(np.maximum(_cells(whole) - _cells(group), 0), whole, whole.outcomes.heavy_weights)
    in_misses, in_false_alarms = _at_stake(point, whole)
    findings = {
        "recall": rate_finding(rates["fnr"], rest["fnr"], MISS_GAP, tests, in_misses),
        "fpr": rate_finding(rates["fpr"], rest["fpr"], rare_error_gap(rest["fpr"].value), tests, in_false_alarms),
    }
    # The decisions settle whether all is well, but a poor ranking is a fault too.
    auc_gap = whole.ranking.auc - group.ranking.auc
    auc_error = standard_error(as_counted.intervals["auc"])
    rarer_class = min(group.ranking.observed)
    if rarer_class >= SMALL_SEGMENT and judge_mean(auc_gap, auc_error, AUC_GAP, tests) == "poor":
        findings["auc"] = Finding("poor", auc_gap / AUC_GAP / 2)
    is_small = group.rows.observations < SMALL_SEGMENT or rarer_class < SMALL_CLASS
    return Segment(group.rows.name, point.total, estimates, is_small, findings)


def _at_prevalence(group: BinaryAssessment, prevalence: float | None) -> BinaryAssessment:
    return replace(group, objective=replace(group.objective, prevalence=prevalence))


def _deployed_prevalence(point: Confusion, whole: BinaryAssessment) -> float | None:
    """The segment's prevalence once each class is reweighted as it is in the whole file."""
    if whole.prevalence is None or not (point.positives and point.negatives):
        return None
    positives, negatives = _reweighted(point, whole)
    share = positives / (positives + negatives)
    return share if 0 < share < 1 else whole.prevalence  # it can round to either end
