"""A class rule on some rows."""

from dataclasses import dataclass, replace

import numpy as np

from cutline.analysis.cache import cached, cached_property
from cutline.analysis.metrics import measure
from cutline.analysis.rows.selection import Rows, one_per_model, two_per_model
from cutline.analysis.rules.classes import ClassCosts, ClassRule
from cutline.analysis.scores.ranking import CHART_POINTS, Ranking
from cutline.analysis.tasks.classes import NO_SCORES, ClassAssessment, share_interval
from cutline.intake.predictions import Model
from cutline.text.messages import Note, note
from metrics_core import Confusion, Interval, Undefined, class_matrix, hand_till_auc, multiclass_log_loss, sweep
from metrics_core.averages import mean_of_defined
from metrics_core.inputs import Bools, Floats, Ints
from metrics_core.means import Sample
from metrics_core.multiclass import ClassMatrix
from metrics_core.points import Points

_MOST_MISTAKES = 10


@dataclass(frozen=True)
class Mistake:
    actual: str
    predicted: str
    rows: float
    share_of_class: float
    cost: float | None
    """Of all those rows, for each row of the data."""


@dataclass(frozen=True, eq=False)
class ClassScores:
    """What a model's scores say of some rows, whatever the rule."""

    rows: Rows
    model: Model

    @cached_property
    def classes(self) -> list[ClassAssessment]:
        """Without their counts. A class stays sorted only while it is looked at, so these rankings are not kept."""
        indices = range(len(self.rows.data.classes))
        return [ClassAssessment.of(Ranking(self.rows, self.model, index), Confusion(0, 0, 0, 0)) for index in indices]

    @cached_property
    def hand_till_auc(self) -> float:
        if self.model.score is None:
            return NO_SCORES
        return hand_till_auc(self.rows.truth, self.rows.take(self.model.score), self.rows.weight)

    @cached_property
    def log_loss(self) -> float:
        if self.model.score is None:
            return NO_SCORES
        return multiclass_log_loss(self.rows.truth, self.rows.take(self.model.score), self.rows.weight)

    @cached_property
    def notes(self) -> list[Note]:
        name = self.model.name
        if self.model.score is None or np.isfinite(self.log_loss):
            return []
        scores = self.rows.take(self.model.score)
        if not isinstance(self.log_loss, Undefined):
            certain = scores[np.arange(len(scores)), self.rows.truth] == 0
            return [note("certain_and_wrong", model=name, count=int(certain.sum()))]
        if scores.min() >= 0 and scores.max() <= 1:
            return [note("sum_not_one", model=name)]
        return [note("not_probabilities", model=name, low=float(scores.min()), high=float(scores.max()))]


@cached(keep=one_per_model)
def class_scores(rows: Rows, model: Model) -> ClassScores:
    return ClassScores(rows, model)


@dataclass(frozen=True, eq=False)
class MulticlassAssessment:
    rows: Rows
    rule: ClassRule
    costs: Floats | None
    """True classes down, decided ones across."""

    @property
    def model(self) -> Model:
        return self.rule.model

    @property
    def scores(self) -> ClassScores:
        return class_scores(self.rows, self.model)

    @property
    def decided(self) -> Ints:
        return self.rule.decide(self.rows)

    @cached_property
    def matrix(self) -> ClassMatrix:
        return class_matrix(self.rows.truth, self.decided, len(self.rows.data.classes), self.rows.weight)

    @cached_property
    def classes(self) -> list[ClassAssessment]:
        pairs = zip(self.scores.classes, self.matrix.averages.per_class, strict=True)
        return [replace(ranked, counts=counts) for ranked, counts in pairs]

    @property
    def mean_auc(self) -> float:
        return mean_of_defined([one.auc for one in self.classes])

    @property
    def cost_per_row(self) -> float:
        return Undefined("not_requested") if self.costs is None else float(self.cost_shares.sum())

    @cached_property
    def metrics(self) -> dict[str, float]:
        return (
            measure("class_matrix", self.matrix) | measure("averages", self.matrix.averages) | measure("classes", self)
        )

    @property
    def cost_shares(self) -> Floats:
        """What each cell adds to the cost per row."""
        return np.asarray(self.matrix.counts * self._prices / self.rows.cases)

    @property
    def _prices(self) -> Floats:
        """Without costs, each mistake counts as one."""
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
        return sweep(self.right, self._confidence, self.rows.weight).points(CHART_POINTS)

    @cached_property
    def _confidence(self) -> Floats:
        scores = self.rows.take(np.asarray(self.model.score))
        return np.asarray(scores[np.arange(len(self.rows)), self.decided])

    def accuracy_interval_from(self, confidence: float) -> Interval:
        """Among the rows that are decided with this confidence or more."""
        positions = np.flatnonzero(self._confidence >= confidence)
        rows = self.rows.select(positions, self.rows.name)
        right = self.right[positions]
        return share_interval(rows.sample.count(right) / rows.cases, rows, lambda: right)

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        intervals = {"accuracy": share_interval(self.matrix.accuracy, self.rows, lambda: self.right)}
        if self.costs is not None:
            stakes = np.ptp(self.costs, axis=1)[self.rows.truth]
            interval = self.sample.skewed_interval(self.row_costs, stakes)
            intervals["cost_per_row"] = interval.within(float(self.costs.min()))
        return intervals

    @property
    def commonest_share(self) -> float:
        """The accuracy of always guessing the commonest class."""
        return max(counts.prevalence for counts in self.matrix.averages.per_class)

    @property
    def mistakes(self) -> list[Mistake]:
        """The commonest, or with costs the dearest."""
        names = self.rows.data.classes
        counts = self.matrix.counts
        costs = self.cost_shares
        mistakes = []
        for actual, predicted in ClassMatrix(np.maximum(costs, 0)).most_confused(_MOST_MISTAKES):
            rows = counts[actual, predicted]
            cost = None if self.costs is None else costs[actual, predicted]
            mistakes.append(Mistake(names[actual], names[predicted], rows, rows / counts[actual].sum(), cost))
        return mistakes


@cached(keep=two_per_model)
def assess_classes(rows: Rows, rule: ClassRule, costs: ClassCosts | None) -> MulticlassAssessment:
    return MulticlassAssessment(rows, rule, costs.matrix if costs else None)
