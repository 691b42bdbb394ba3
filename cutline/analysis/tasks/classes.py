"""What multiclass and multilabel results share: each class or label against the rest, and the averages over them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.kinds import Threshold
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.settings import CELLS
from cutline.text import Phrase
from cutline.text.messages import Note, note
from metrics_core import Confusion, Interval, Undefined, wilson
from metrics_core.averages import Averages
from metrics_core.clusters import reach_of_share, totals
from metrics_core.inputs import Bools, are_counts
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
        return {"name": self.name, "threshold": self.threshold and self.threshold.value, **cells, **self.metrics(beta)}


def weakest_first(classes: Sequence[ClassAssessment], limit: int) -> Sequence[ClassAssessment]:
    """All of them in their own order, or the `limit` with the lowest F1."""
    if len(classes) <= limit:
        return classes
    return sorted(classes, key=lambda each: each.counts.f1 if each.counts.positives else 2)[:limit]


def averaged(averages: Averages) -> dict[str, float]:
    return {f"{rate}_{kind}": getattr(averages, kind)(rate) for rate in AVERAGED for kind in AVERAGES}


def share_interval(share: float, rows: Rows, right: Callable[[], Bools]) -> Interval:
    """For the share of rows that are right. Which those are matters only with clusters."""
    if not rows.memo.get("counted", lambda: are_counts(rows.weight)):
        return Interval.undefined("fractional_weights")
    z = Z_95
    if (clusters := rows.clusters) is not None:
        weight = np.ones(len(rows)) if rows.weight is None else rows.weight
        z = reach_of_share(totals(clusters, weight * right()), totals(clusters, weight))
    return wilson(round(share * rows.cases), rows.cases, z)


def class_notes(classes: Sequence[ClassAssessment]) -> list[Note]:
    undefined = {rate: [each for each in classes if np.isnan(getattr(each.counts, rate))] for rate in AVERAGED}
    undefined["auc"] = [each for each in classes if each.points is not None and np.isnan(each.auc)]
    return [
        note("left_out_of_average", metric=Phrase(f"metric.{rate}.name"), labels=tuple(each.name for each in found))
        for rate, found in undefined.items()
        if found
    ]
