"""The multiclass task."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from cutline.analysis.checks.segments import Segments, class_segments
from cutline.analysis.memo import Memo
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.formula import Formula
from cutline.analysis.rules.kinds import ClassRule
from cutline.analysis.scores.ranking import CHART_POINTS, Ranking
from cutline.analysis.settings import Settings
from cutline.analysis.tasks.classes import NO_SCORES, ClassAssessment, averaged, class_notes, share_interval
from cutline.analysis.tasks.result import Baseline, ModelResult
from cutline.intake import terms
from cutline.intake.cost_matrix import costs_by_class
from cutline.intake.predictions import Model
from cutline.text.messages import CutlineError, Note, note
from metrics_core import Interval, Undefined, class_matrix, hand_till_auc, multiclass_log_loss, sweep
from metrics_core.averages import mean_of_defined
from metrics_core.caching import cached_property
from metrics_core.inputs import Bools, Floats, Ints
from metrics_core.means import Sample
from metrics_core.multiclass import ClassMatrix
from metrics_core.points import Points

_PAIRS = 10


@dataclass(frozen=True)
class Mistake:
    actual: str
    predicted: str
    rows: float
    share_of_class: float
    cost: float | None
    """Of all those rows, for each row of the data."""


@dataclass(frozen=True, eq=False)
class MulticlassAssessment:
    rows: Rows
    model: Model
    rule: ClassRule
    costs: Floats | None
    """True classes down, decided ones across."""

    @property
    def decided(self) -> Ints:
        last = self.rows.memo.get(("decided", self.model.name, self.rule), partial(Memo, 1))
        return last.get(self.rule.by_cost and np.asarray(self.costs).tobytes(), self._decide)

    def _decide(self) -> Ints:
        rows, model = self.rows, self.model
        if self.rule.by_cost and self.costs is not None:
            scores = rows.take(model.score)
            # Summed in the order of the written rule, so that near ties fall the same way.
            expected = [
                sum((scores[:, own] * each for own, each in enumerate(costs) if each), np.zeros(len(rows)))
                for costs in self.costs.T
            ]
            return np.asarray(np.argmin(expected, axis=0))
        return rows.take(model.score).argmax(axis=1) if model.predicted is None else rows.take(model.predicted)

    @cached_property
    def matrix(self) -> ClassMatrix:
        return class_matrix(self.rows.truth, self.decided, len(self.rows.data.classes), self.rows.weight)

    @cached_property
    def classes(self) -> list[ClassAssessment]:
        counts = self.matrix.averages.per_class
        # A class stays sorted only while it is looked at, so these rankings are not kept.
        rankings = (Ranking(self.rows, self.model, index) for index in range(len(counts)))
        ranked = self.rows.memo.get(
            ("classes", self.model.name), lambda: list(map(ClassAssessment.of, rankings, counts))
        )
        return [replace(each, counts=own) for each, own in zip(ranked, counts, strict=True)]

    @cached_property
    def metrics(self) -> dict[str, float]:
        matrix, rows, has_scores = self.matrix, self.rows, self.model.score is not None
        of_scores = {"auc_hand_till": hand_till_auc, "log_loss": multiclass_log_loss}

        def measure_scores() -> dict[str, float]:
            return {
                key: measure(rows.truth, rows.take(self.model.score), rows.weight) if has_scores else NO_SCORES
                for key, measure in of_scores.items()
            }

        return {
            **{name: getattr(matrix, name) for name in ("accuracy", "balanced_accuracy", "mcc", "kappa")},
            **averaged(matrix.averages),
            "f1_of_macro_means": matrix.averages.f1_of_macro_means,
            "auc_ovr_macro": mean_of_defined([each.auc for each in self.classes]),
            **rows.memo.get(("of_scores", self.model.name), measure_scores),
            "cost_per_row": Undefined("not_requested") if self.costs is None else float(self.cost_shares.sum()),
        }

    @property
    def cost_shares(self) -> Floats:
        """What each cell adds to the cost per row."""
        return np.asarray(self.matrix.counts * self._prices / self.rows.cases)

    @property
    def _prices(self) -> Floats:
        return 1 - np.eye(len(self.matrix.counts)) if self.costs is None else self.costs

    @property
    def sample(self) -> Sample:
        return self.rows.sample

    @property
    def right(self) -> Bools:
        return np.asarray(self.decided == self.rows.truth)

    @property
    def row_costs(self) -> Floats:
        return np.asarray(self._prices[self.rows.truth, self.decided])

    @cached_property
    def coverage(self) -> Points | None:
        """Rows by the confidence in their decided class: `tp` counts the right ones, and `fp` the wrong."""
        if self.model.score is None:
            return None
        confidence = self.rows.take(self.model.score)[np.arange(len(self.rows)), self.decided]
        return sweep(self.right, confidence, self.rows.weight).points(CHART_POINTS)

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        found = {"accuracy": share_interval(self.matrix.accuracy, self.rows, lambda: self.right)}
        if self.costs is not None:
            stakes = np.ptp(self.costs, axis=1)[self.rows.truth]
            found["cost_per_row"] = self.sample.skewed_interval(self.row_costs, stakes).within(float(self.costs.min()))
        return found

    @property
    def commonest_share(self) -> float:
        """The accuracy of always guessing the commonest class."""
        return max(each.prevalence for each in self.matrix.averages.per_class)

    @property
    def mistakes(self) -> list[Mistake]:
        """The commonest, or with costs the dearest."""
        names, counts, costs = self.rows.data.classes, self.matrix.counts, self.cost_shares
        return [
            Mistake(
                names[cell[0]],
                names[cell[1]],
                counts[cell],
                counts[cell] / counts[cell[0]].sum(),
                None if self.costs is None else costs[cell],
            )
            for cell in ClassMatrix(np.maximum(costs, 0)).most_confused(_PAIRS)
        ]

    @cached_property
    def score_notes(self) -> list[Note]:
        loss, name = self.metrics["log_loss"], self.model.name
        if self.model.score is None or np.isfinite(loss):
            return []
        scores = self.rows.take(self.model.score)
        if isinstance(loss, Undefined) and scores.min() >= 0 and scores.max() <= 1:
            return [note("sum_not_one", model=name)]
        if isinstance(loss, Undefined):
            return [note("not_probabilities", model=name, low=float(scores.min()), high=float(scores.max()))]
        certain = scores[np.arange(len(scores)), self.rows.truth] == 0
        return [note("certain_and_wrong", model=name, count=int(certain.sum()))]


@dataclass(frozen=True, eq=False)
class MulticlassResult(ModelResult[ClassRule, MulticlassAssessment]):
    page = "multiclass"
    has_classes = True
    noun = "class"
    key_metrics = ("accuracy", "f1_macro", "auc_hand_till", "log_loss")
    options = frozenset({"beta", "cost_matrix"})

    @classmethod
    def usable(cls, settings: Settings) -> frozenset[str]:
        return cls.options | ({"choose", "unit", "volume", "period"} if settings.cost_matrix else set())

    @cached_property
    def costs(self) -> Floats | None:
        return costs_by_class(self.settings.cost_matrix, self.rows.data) if self.settings.cost_matrix else None

    @property
    def has_probabilities(self) -> bool:
        return self.model.score is not None and not np.isnan(self.assess(ClassRule(), self.rows).metrics["log_loss"])

    def choose(self, rows: Rows) -> ClassRule:
        by_cost = self.costs is not None and self.settings.choose == "cost"
        if by_cost and not self.has_probabilities:
            raise CutlineError("least_cost_needs_probabilities", model=self.model.name)
        return ClassRule(by_cost)

    def assess(self, rule: ClassRule, rows: Rows) -> MulticlassAssessment:
        last = rows.memo.get(("multiclass", self.model.name, rule), partial(Memo, 1))
        return last.get(
            repr(self.settings.cost_matrix), lambda: MulticlassAssessment(rows, self.model, rule, self.costs)
        )

    @property
    def both_rules(self) -> list[MulticlassAssessment]:
        """The model's own class and, where there can be one, that of the least expected cost."""
        has_second = self.costs is not None and self.has_probabilities
        return [self.assess(ClassRule(by_cost), self.rows) for by_cost in (False, True)[: 1 + has_second]]

    @cached_property
    def without_model(self) -> Baseline | None:
        """Always the one class that is cheapest on the choosing rows."""
        if self.costs is None:
            return None
        choosing, sample = self.parts.choosing, self.rows.sample
        index = int((np.bincount(choosing.truth, choosing.weight, len(self.costs)) @ self.costs).argmin())
        return Baseline.of(
            self.rows.data.classes[index], self.costs[self.rows.truth, index], self.measured.row_costs, sample
        )

    def segments_of(self, column: str, groups: list[Rows]) -> Segments:
        return class_segments(column, self.measured, [self.assess(self.rule, rows) for rows in groups])

    @property
    def least_cost(self) -> float:
        return float(self.measured.cost_shares.sum())

    @property
    def right_rows(self) -> Bools:
        return self.measured.right

    def against(self, other: Self) -> dict[str, float]:
        differences, sample = 1.0 * self.right_rows - other.right_rows, self.rows.sample
        interval = sample.normal_interval(differences)
        ends = {"accuracy_difference_ci_low": interval.low, "accuracy_difference_ci_high": interval.high}
        return {"accuracy_difference": sample.mean(differences), **ends, **self.paired_decisions(other)}

    @property
    def rarest_class(self) -> float:
        return min(each.counts.positives or np.inf for each in self.measured.classes)

    @property
    def formula(self) -> Formula | None:
        if not self.rule.by_cost and self.model.predicted is not None:
            return None
        scores, names = [each.term for each in self.model.sources], self.rows.data.classes
        by_class = scores
        if self.rule.by_cost and self.costs is not None:
            by_class = [
                terms.total([own.by("*", each) for own, each in zip(scores, costs, strict=True) if each])
                for costs in self.costs.T.tolist()
            ]
        term = terms.extreme(dict(zip(names, by_class, strict=True)), is_largest=not self.rule.by_cost)
        return Formula({self.decision_column: term})

    @property
    def notes(self) -> list[Note]:
        settings = self.settings
        goal = None if self.rule.by_cost else settings.choose
        operating = settings.threshold, goal, settings.prevalence, *self.objective.limits.active
        is_set = bool(settings.thresholds) or any(each is not None for each in operating)
        return class_notes(self.measured.classes) + self.measured.score_notes + [note("thresholds_unused")] * is_set

    def details(self) -> dict[str, Any]:
        measured = self.measured
        return {
            "classes": [each.details(self.settings.beta) for each in measured.classes],
            "matrix": measured.matrix.counts,
            "mistakes": measured.mistakes,
            "commonest_share": measured.commonest_share,
            "decided_by": "cost" if self.rule.by_cost else "model",
            "without_model": self.without_model,
        }
