"""The multiclass task."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.analysis.classes import NO_SCORES, ClassAssessment, averaged, class_notes, share_interval
from cutline.analysis.policy import AsPredicted
from cutline.analysis.ranking import Ranking
from cutline.analysis.result import ModelResult
from cutline.analysis.rows import Rows
from cutline.intake.predictions import Model
from cutline.messages import Note, note
from metrics_core import Interval, Undefined, class_matrix, hand_till_auc, multiclass_log_loss
from metrics_core.averages import mean_of_defined
from metrics_core.caching import cached_property
from metrics_core.inputs import Ints
from metrics_core.multiclass import ClassMatrix

_PAIRS = 10


@dataclass(frozen=True)
class Mistake:
    actual: str
    predicted: str
    rows: float
    share_of_class: float


@dataclass(frozen=True, eq=False)
class MulticlassAssessment:
    rows: Rows
    model: Model

    @property
    def decided(self) -> Ints:
        rows, model = self.rows, self.model
        return rows.take(model.score).argmax(axis=1) if model.predicted is None else rows.take(model.predicted)

    @cached_property
    def matrix(self) -> ClassMatrix:
        return class_matrix(self.rows.truth, self.decided, len(self.rows.data.classes), self.rows.weight)

    @cached_property
    def classes(self) -> list[ClassAssessment]:
        # A class stays sorted only while it is looked at, so these rankings are not kept.
        counts = self.matrix.averages.per_class
        return [ClassAssessment.of(Ranking(self.rows, self.model, index), each) for index, each in enumerate(counts)]

    @cached_property
    def metrics(self) -> dict[str, float]:
        matrix, rows, has_scores = self.matrix, self.rows, self.model.score is not None
        of_scores = {"auc_hand_till": hand_till_auc, "log_loss": multiclass_log_loss}
        return {
            **{name: getattr(matrix, name) for name in ("accuracy", "balanced_accuracy", "mcc", "kappa")},
            **averaged(matrix.averages),
            "f1_of_macro_means": matrix.averages.f1_of_macro_means,
            "auc_ovr_macro": mean_of_defined([each.auc for each in self.classes]),
            **{
                key: measure(rows.truth, rows.take(self.model.score), rows.weight) if has_scores else NO_SCORES
                for key, measure in of_scores.items()
            },
        }

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        return {"accuracy": share_interval(self.matrix.accuracy, self.rows, lambda: self.decided == self.rows.truth)}

    @property
    def commonest_share(self) -> float:
        """The accuracy of always guessing the commonest class."""
        return max(each.prevalence for each in self.matrix.averages.per_class)

    @property
    def mistakes(self) -> list[Mistake]:
        names, counts = self.rows.data.classes, self.matrix.counts
        return [
            Mistake(names[row], names[column], counts[row, column], counts[row, column] / counts[row].sum())
            for row, column in self.matrix.most_confused(_PAIRS)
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
class MulticlassResult(ModelResult[AsPredicted, MulticlassAssessment]):
    page = "multiclass"
    has_classes = True
    noun = "class"
    key_metrics = ("accuracy", "f1_macro", "auc_hand_till", "log_loss")
    options = frozenset({"beta"})

    def choose(self, rows: Rows) -> AsPredicted:
        return AsPredicted()

    def assess(self, policy: AsPredicted, rows: Rows) -> MulticlassAssessment:
        return rows.memo.get(("multiclass", self.model.name), lambda: MulticlassAssessment(rows, self.model))

    @property
    def notes(self) -> list[Note]:
        settings = self.settings
        operating = settings.threshold, settings.choose, settings.prevalence, *self.objective.limits.active
        is_set = bool(settings.thresholds) or any(each is not None for each in operating)
        notes = class_notes(self.measured.classes, settings.group) + self.measured.score_notes
        return notes + [note("thresholds_unused")] * is_set

    def details(self) -> dict[str, Any]:
        measured = self.measured
        return {
            "classes": [each.details(self.settings.beta) for each in measured.classes],
            "matrix": measured.matrix.counts,
            "mistakes": measured.mistakes,
            "commonest_share": measured.commonest_share,
        }
