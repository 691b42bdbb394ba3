"""Each label's rule on some rows."""

from dataclasses import dataclass

import numpy as np

from cutline.analysis.cache import cached, cached_property
from cutline.analysis.metrics import measure
from cutline.analysis.objective import Objective
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.classes import LabelRules
from cutline.analysis.rules.threshold import AsPredicted
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.tasks.binary.assessment import BinaryAssessment
from cutline.analysis.tasks.classes import ClassAssessment, share_interval
from cutline.intake.predictions import Model
from metrics_core import Interval, label_matrices
from metrics_core.averages import Averages, mean_of_defined
from metrics_core.inputs import Bools, Floats
from metrics_core.means import Sample
from metrics_core.multilabel import Bits, LabelMatrices, right_decisions, subset_accuracy_of


@dataclass(frozen=True, eq=False)
class MultilabelAssessment:
    rule: LabelRules
    rows: Rows
    model: Model
    objective: Objective

    @cached_property
    def matrices(self) -> LabelMatrices:
        return _matrices(self.rows, LabelRules(tuple(rule.as_given for rule in self.rule.labels)))

    @cached_property
    def classes(self) -> list[ClassAssessment]:
        classes = []
        for index, (rule, counts) in enumerate(zip(self.rule.labels, self.matrices.averages.per_class, strict=True)):
            threshold = None if isinstance(rule, AsPredicted) else rule
            classes.append(ClassAssessment.of(Ranking.of(self.rows, self.model, index), counts, threshold))
        return classes

    @property
    def mean_auc(self) -> float:
        return mean_of_defined([label.auc for label in self.classes])

    @cached_property
    def metrics(self) -> dict[str, float]:
        return decision_metrics(self.matrices) | measure("labels", self)

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        return {"subset_accuracy": share_interval(self.matrices.subset_accuracy, self.rows, lambda: self.right)}

    @property
    def decided(self) -> Bools:
        return self.rule.decide(self.rows)

    @property
    def sample(self) -> Sample:
        return self.rows.sample

    @property
    def row_costs(self) -> Floats:
        """Summed over the labels."""
        costs = np.zeros(len(self.rows))
        for index, rule in enumerate(self.rule.labels):
            costs += BinaryAssessment(rule, Ranking.of(self.rows, self.model, index), self.objective).row_costs
        return costs

    @property
    def right(self) -> Bools:
        return np.asarray((self.decided == self.rows.truth).all(axis=1))


def decision_metrics(matrices: LabelMatrices) -> dict[str, float]:
    return measure("label_matrices", matrices) | measure("averages", matrices.averages)


@cached(keep=8)
def _matrices(rows: Rows, rules: LabelRules) -> LabelMatrices:
    if len(rules.thresholds) < len(rules.labels):
        return label_matrices(rows.truth, rules.decide(rows), rows.weight)
    counts = []
    right = []
    for rule in rules.labels:
        ranking = rule.ranking.on(rows)
        counts.append(ranking.curve.at(rule.value))
        right.append(_right_at(ranking, rule.value))
    return LabelMatrices(Averages(tuple(counts)), subset_accuracy_of(right, len(rows), rows.weight))


@cached()
def _right_at(ranking: Ranking, threshold: float) -> Bits:
    """Kept, so that moving one label's threshold does not read the other labels' rows."""
    return right_decisions(ranking.truth, np.asarray(ranking.values), threshold)
