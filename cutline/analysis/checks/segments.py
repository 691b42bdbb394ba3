"""The same rule within each group of rows, and whether any group does worse than the others."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from cutline.analysis.rows.grouping import OTHERS, GroupName
from cutline.analysis.rows.selection import Rows
from cutline.analysis.tasks.binary.assessment import BinaryAssessment
from cutline.analysis.tasks.regression.assessment import ErrorAssessment
from metrics_core import Confusion, Interval
from metrics_core.clusters import totals
from metrics_core.gaps import Share, Verdict, judge_mean, judge_rate, largest_gap, smallest_ratio
from metrics_core.inputs import Bools, Floats, are_counts
from metrics_core.intervals import Z_95, Estimate

SMALL_SEGMENT = 30
SMALL_CLASS = 10
# The gaps to the other rows that matter.
MISS_GAP = 0.1
AUC_GAP = 0.05
ERROR_GROWTH = 0.25


def rare_error_gap(others: float) -> float:
    """A doubling, but from 1 to 5 points."""
    return min(max(others, 0.01), 0.05)


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    severity: float
    """The gap to the other rows, where 1 is a gap that matters."""


@dataclass(frozen=True)
class Segment:
    name: GroupName
    size: float
    estimates: dict[str, Estimate]
    is_small: bool
    findings: dict[str, Finding]

    @property
    def weak_in(self) -> tuple[str, ...]:
        return tuple(key for key, each in self.findings.items() if each.verdict == "poor")

    @property
    def worst(self) -> str:
        return max(self.findings, key=lambda key: _badness(self.findings[key]))


def _badness(finding: Finding) -> tuple[bool, bool, float]:
    return finding.verdict == "poor", finding.verdict == "unproven", np.nan_to_num(finding.severity, nan=-math.inf)


@dataclass(frozen=True)
class Segments:
    column: str
    groups: list[Segment]
    whole: dict[str, float]
    """The same figures for all rows. The first two are charted."""
    gaps: dict[str, Estimate] = field(default_factory=dict)

    @property
    def verdict(self) -> Verdict:
        """Groups that were pooled for their number could hide a fault."""
        found = {each.verdict for group in self.groups for each in group.findings.values()}
        is_pooled = any(each.name == OTHERS for each in self.groups)
        return "poor" if "poor" in found else "unproven" if "unproven" in found or is_pooled else "good"

    @property
    def worst_first(self) -> list[Segment]:
        return sorted(self.groups, key=lambda each: _badness(each.findings[each.worst]), reverse=True)


def _finding(own: Share, rest: Share, tolerance: float, tests: int) -> Finding:
    return Finding(judge_rate(own, rest, tolerance, tests), (own.value - rest.value) / tolerance)


def _cells(assessment: BinaryAssessment) -> Floats:
    """Each cluster's tp, fp, fn and tn; without clusters, one row of totals."""
    point, by_cluster = assessment.point, assessment.outcomes.by_cluster
    return np.array([[point.tp, point.fp, point.fn, point.tn]]) if by_cluster is None else by_cluster


def _shares(cells: Floats, whole: BinaryAssessment) -> dict[str, Share]:
    tp, fp, fn, tn = cells.T
    parts = {"fnr": (fn, tp + fn), "fpr": (fp, fp + tn), "flagged": (tp + fp, tp + fp + fn + tn)}
    is_clustered = whole.rows.all_clusters is not None
    return {key: Share.of(*each, is_clustered, whole.ranking.curve.counted) for key, each in parts.items()}


def binary_segments(column: str, whole: BinaryAssessment, groups: Sequence[BinaryAssessment]) -> Segments:
    overall = {"recall": whole.point.recall, "fpr": whole.point.fpr, "auc": whole.ranking.curve.auc}
    shares = [_shares(_cells(each), whole) for each in groups]
    gaps = {
        "flagged_share_ratio": smallest_ratio([each["flagged"] for each in shares]),
        "recall_gap": largest_gap([each["fnr"] for each in shares]),
        "fpr_gap": largest_gap([each["fpr"] for each in shares]),
    }
    tests = 3 * len(groups)
    return Segments(
        column, [_binary_segment(*each, whole, tests) for each in zip(groups, shares, strict=True)], overall, gaps
    )


def _binary_segment(group: BinaryAssessment, shares: dict[str, Share], whole: BinaryAssessment, tests: int) -> Segment:
    point, rest = group.point, _shares(np.maximum(_cells(whole) - _cells(group), 0), whole)
    own, deployed = (
        replace(group, objective=replace(group.objective, prevalence=each)) for each in (None, _share(point, whole))
    )
    values = {"prevalence": point.prevalence, "auc": group.ranking.auc}
    values |= {key: getattr(point, key) for key in ("flagged_share", "recall", "fpr")}
    estimates = {key: Estimate(value, own.intervals[key]) for key, value in values.items()}
    estimates["cost_per_row"] = Estimate(deployed.cost_per_row, deployed.intervals["cost_per_row"])
    findings = {
        "recall": _finding(shares["fnr"], rest["fnr"], MISS_GAP, tests),
        "fpr": _finding(shares["fpr"], rest["fpr"], rare_error_gap(rest["fpr"].value), tests),
    }
    # The decisions settle whether all is well, but a poor ranking is a fault too.
    gap, fewest = whole.ranking.auc - group.ranking.auc, min(point.positives, point.negatives)
    if fewest >= SMALL_SEGMENT and judge_mean(gap, _error(own.intervals["auc"]), AUC_GAP, tests) == "poor":
        findings["auc"] = Finding("poor", gap / AUC_GAP / 2)
    is_small = point.total < SMALL_SEGMENT or fewest < SMALL_CLASS
    return Segment(group.rows.name, point.total, estimates, is_small, findings)


def _error(interval: Interval) -> float:
    return (interval.high - interval.low) / 2 / Z_95


def _share(point: Confusion, whole: BinaryAssessment) -> float | None:
    """The segment's prevalence once each class is reweighted as it is in the whole file."""
    if whole.prevalence is None or not (point.positives and point.negatives):
        return None
    positives = point.positives * whole.prevalence / whole.point.positives
    share = positives / (positives + point.negatives * (1 - whole.prevalence) / whole.point.negatives)
    return share if 0 < share < 1 else whole.prevalence  # it can round to either end


class Decided(Protocol):
    @property
    def rows(self) -> Rows: ...

    @property
    def right(self) -> Bools: ...

    @property
    def metrics(self) -> dict[str, float]: ...

    @property
    def intervals(self) -> dict[str, Interval]: ...


def _estimates(group: Decided | ErrorAssessment) -> dict[str, Estimate]:
    return {key: Estimate(group.metrics[key], interval) for key, interval in group.intervals.items()}


def class_segments(column: str, whole: Decided, groups: Sequence[Decided]) -> Segments:
    """By the share of rows that are right, which is the first of the intervals."""
    key, clusters, counted = next(iter(whole.intervals)), whole.rows.clusters, are_counts(whole.rows.weight)
    size = 1 if clusters is None else int(clusters.max()) + 1

    def errors(own: Decided) -> Floats:
        rows = own.rows
        units = np.zeros(len(rows), np.intp) if rows.clusters is None else rows.clusters
        weight = np.ones(len(rows)) if rows.weight is None else rows.weight
        return np.array(
            [np.pad(found := totals(units, each), (0, size - len(found))) for each in (weight * ~own.right, weight)]
        )

    everyone, found = errors(whole), []
    for group in groups:
        counts = errors(group)
        own, rest = (Share.of(each[0], each[1], clusters is not None, counted) for each in (counts, everyone - counts))
        findings = {key: _finding(own, rest, rare_error_gap(rest.value), len(groups))}
        found.append(
            Segment(group.rows.name, group.rows.cases, _estimates(group), group.rows.cases < SMALL_SEGMENT, findings)
        )
    return Segments(column, found, {each: whole.metrics[each] for each in whole.intervals})


def error_segments(column: str, whole: ErrorAssessment, groups: Sequence[ErrorAssessment]) -> Segments:
    sizes = np.array([each.rows.cases for each in groups])
    means = np.array([each.metrics["mae"] for each in groups])
    errors = np.array([_error(each.intervals["mae"]) for each in groups])

    def segment(index: int, group: ErrorAssessment) -> Segment:
        others, finding = np.where(np.arange(len(groups)) == index, 0, sizes), Finding("unproven", math.nan)
        if others.any():
            shares = others / others.sum()
            rest = float(shares @ means)
            error = math.hypot(errors[index], *(shares * np.nan_to_num(errors)))
            gap, tolerance = float(means[index]) - rest, ERROR_GROWTH * rest
            verdict = judge_mean(gap, error, tolerance, len(groups))
            # A few rows cannot show how often large errors come.
            enough = min(sizes[index], others.sum()) >= (SMALL_CLASS if verdict == "poor" else SMALL_SEGMENT)
            finding = Finding(verdict if enough else "unproven", gap / (tolerance or 1e-300))
        return Segment(
            group.rows.name, sizes[index], _estimates(group), group.rows.cases < SMALL_SEGMENT, {"mae": finding}
        )

    return Segments(
        column, [segment(*each) for each in enumerate(groups)], {key: whole.metrics[key] for key in ("mae", "mbe")}
    )
