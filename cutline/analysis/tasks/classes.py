"""What multiclass and multilabel results share: each class or label against the rest, and the share of right rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from cutline.analysis.checks.segments import (
    SMALL_SEGMENT,
    Segment,
    Segments,
    estimates_of,
    leaves_no_room,
    rare_error_gap,
    rate_finding,
)
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.threshold import Threshold
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.settings import CELLS
from cutline.text import Phrase
from cutline.text.messages import Note, note
from metrics_core import Confusion, Interval, Undefined, wilson
from metrics_core.clusters import critical_value_of_share, totals
from metrics_core.gaps import Share
from metrics_core.inputs import Bools, Floats
from metrics_core.intervals import Z_95
from metrics_core.points import Points

AVERAGED = ("precision", "recall", "f1")
AVERAGES = ("micro", "macro", "weighted")
NO_SCORES = Undefined("no_scores")


@dataclass(frozen=True, eq=False)
class ClassAssessment:
    """One class or label against the rest."""

    name: str
    counts: Confusion
    auc: float = NO_SCORES
    average_precision: float = NO_SCORES
    points: Points | None = None
    threshold: Threshold | None = None
    """Set when a threshold on the scores made the decisions."""

    @classmethod
    def of(cls, ranking: Ranking, counts: Confusion, threshold: Threshold | None = None) -> "ClassAssessment":
        if not ranking.has_scores:
            return cls(ranking.positive, counts)
        curve = ranking.curve
        return cls(ranking.positive, counts, curve.auc, curve.average_precision, ranking.chart_points, threshold)

    def metrics(self, beta: float) -> dict[str, float]:
        rates = {name: getattr(self.counts, name) for name in AVERAGED}
        areas = {"auc": self.auc, "average_precision": self.average_precision}
        return {"support": self.counts.positives, **rates, "f_beta": self.counts.f_beta(beta), **areas}

    def details(self, beta: float) -> dict[str, Any]:
        cells = {cell: getattr(self.counts, cell) for cell in CELLS}
        threshold = self.threshold.candidate_ends[0] if self.threshold else None
        return {"name": self.name, "threshold": threshold, **cells, **self.metrics(beta)}


def weakest_first(classes: Sequence[ClassAssessment], limit: int) -> Sequence[ClassAssessment]:
    """All of them in their own order, or the `limit` with the lowest F1. A class without rows comes last."""
    if len(classes) <= limit:
        return classes
    return sorted(classes, key=lambda one: one.counts.f1 if one.counts.positives else np.inf)[:limit]


def observed_by_class(classes: Sequence[ClassAssessment], rows: Rows) -> list[float]:
    """How many cases of each class or label were really seen."""
    if not rows.is_sampled:
        return [one.counts.positives for one in classes]
    truth = rows.truth
    return list((truth.sum(axis=0) if truth.ndim == 2 else np.bincount(truth, minlength=len(classes))).tolist())


def rarest(classes: Sequence[ClassAssessment], rows: Rows) -> float:
    """That number for the rarest class that has any."""
    return min(filter(None, observed_by_class(classes, rows)), default=np.inf)


def class_notes(classes: Sequence[ClassAssessment]) -> list[Note]:
    undefined = {rate: [one.name for one in classes if np.isnan(getattr(one.counts, rate))] for rate in AVERAGED}
    undefined["auc"] = [one.name for one in classes if one.points is not None and np.isnan(one.auc)]
    return [
        note("left_out_of_average", metric=Phrase(f"metric.{rate}.name"), labels=tuple(names))
        for rate, names in undefined.items()
        if names
    ]


def share_interval(share: float, rows: Rows, right: Callable[[], Bools]) -> Interval:
    """For the share of rows that are right. Which those are matters only with clusters."""
    if not rows.are_counted:
        return Interval.undefined("fractional_weights")
    clusters = rows.clusters
    if clusters is None:
        return wilson(round(share * rows.cases), rows.cases)
    weight = np.ones(len(rows)) if rows.weight is None else rows.weight
    hits = totals(clusters, weight * right())
    sizes = totals(clusters, weight)
    if not rows.is_sampled:
        return wilson(round(share * rows.cases), rows.cases, critical_value_of_share(hits, sizes))
    rate = Share.of(hits, sizes, is_clustered=True, heavy_weight=rows.heavy_weight())
    return Interval(*rate.bounds(Z_95)) if rate.rows else Interval.undefined("too_few_rows")


class Decided(Protocol):
    @property
    def rows(self) -> Rows: ...

    @property
    def right(self) -> Bools: ...

    @property
    def metrics(self) -> dict[str, float]: ...

    @property
    def intervals(self) -> dict[str, Interval]: ...


def class_segments(column: str, key: str, whole: Decided, groups: Sequence[Decided]) -> Segments:
    """By the share of rows that are right, which `key` names."""
    clusters = whole.rows.clusters
    is_clustered = clusters is not None
    cluster_count = 1 if clusters is None else int(clusters.max()) + 1
    all_errors, all_sizes = _errors_by_cluster(whole, cluster_count)
    segments = []
    for group in groups:
        errors, sizes = _errors_by_cluster(group, cluster_count)
        error_rate = Share.of(errors, sizes, is_clustered, whole.rows.are_counted, group.rows.heavy_weight())
        of_the_rest = Share.of(all_errors - errors, all_sizes - sizes, is_clustered, whole.rows.are_counted)
        cases = group.rows.cases
        findings = {key: rate_finding(error_rate, of_the_rest, rare_error_gap(of_the_rest.value), len(groups), cases)}
        estimates = estimates_of(group.metrics, group.intervals)
        segments.append(Segment(group.rows.name, cases, estimates, group.rows.observations < SMALL_SEGMENT, findings))
    overall = {name: whole.metrics[name] for name in whole.intervals}
    return Segments(column, segments, overall, failure="too_seldom_right" if leaves_no_room(1 - overall[key]) else None)


def _errors_by_cluster(assessment: Decided, cluster_count: int) -> tuple[Floats, Floats]:
    """Each cluster's wrong cases, and all its cases. Independent rows count as one cluster."""
    rows = assessment.rows
    clusters = np.zeros(len(rows), np.intp) if rows.clusters is None else rows.clusters
    weight = np.ones(len(rows)) if rows.weight is None else rows.weight
    errors = np.bincount(clusters, weight * ~assessment.right, cluster_count)
    return errors.astype(float), np.bincount(clusters, weight, cluster_count).astype(float)
