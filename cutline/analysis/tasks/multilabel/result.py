"""The multilabel task: a binary task for each label."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from cutline.analysis.cache import cached_property
from cutline.analysis.checks.segments import Segments
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.advice import Advice, Reason
from cutline.analysis.rules.classes import LabelRules
from cutline.analysis.tasks.binary.result import RESAMPLES, BinaryResult
from cutline.analysis.tasks.classes import class_notes, class_segments, rarest, share_interval
from cutline.analysis.tasks.multilabel.assessment import MultilabelAssessment, decision_metrics
from cutline.analysis.tasks.result import ModelResult, NewData
from cutline.text import Phrase
from cutline.text.messages import Note, note
from metrics_core import Undefined
from metrics_core.averages import Averages
from metrics_core.inputs import Bools
from metrics_core.multilabel import LabelMatrices

_FEWEST_RESAMPLES = 40
_MOST_URGENT_FIRST: tuple[Reason, ...] = (
    "breaks_limit",
    "fails_requirement",
    "worse",
    "none_in_use",
    "default_will_do",
    "cannot_tell",
    "no_other",
    "no_goal",
    "sound",
)


@dataclass(frozen=True)
class MultilabelResult(ModelResult[LabelRules, MultilabelAssessment]):
    task = "multilabel"
    page = "multilabel"
    has_classes = True
    noun = "label"
    key_metrics = ("subset_accuracy", "f1_micro", "f1_macro", "auc_macro")

    @cached_property
    def every_label(self) -> list[BinaryResult]:
        indices = range(len(self.rows.data.classes))
        return [BinaryResult(self.parts, self.model, self.settings, index) for index in indices]

    @cached_property
    def labels(self) -> list[BinaryResult]:
        """Those that a threshold decides, and not a predicted column."""
        return [label for label in self.every_label if not label.is_as_predicted]

    def choose(self, rows: Rows) -> LabelRules:
        if rows is self.parts.choosing:
            return LabelRules(tuple(label.rule for label in self.every_label))
        return LabelRules(tuple(label.rule if label.is_advised else label.choose(rows) for label in self.every_label))

    def advise(self) -> Advice[LabelRules]:
        """Each label gets its own advice. The reason is that of the label which calls for the most."""
        by_label = [label.advice for label in self.every_label]
        reason = min((advice.reason for advice in by_label), key=_MOST_URGENT_FIRST.index)
        return Advice(
            reason,
            LabelRules(tuple(advice.rule for advice in by_label)),
            LabelRules(tuple(advice.current for advice in by_label)),
            unmet=tuple(dict.fromkeys(name for advice in by_label for name in advice.unmet)),
            conflict=tuple(text for advice in by_label for text in advice.conflict),
            on_baseline=tuple(text for advice in by_label for text in advice.on_baseline),
        )

    def for_class(self, name: str, key: str) -> BinaryResult:
        return self.every_label[self.rows.data.classes.index(name)]

    def assess(self, rule: LabelRules, rows: Rows) -> MultilabelAssessment:
        return MultilabelAssessment(rule, rows, self.model, self.objective)

    def segments_of(self, column: str, groups: list[Rows]) -> Segments:
        by_group = [self.assess(self.rule, rows) for rows in groups]
        return class_segments(column, "subset_accuracy", self.measured, by_group)

    @cached_property
    def least_cost(self) -> float:
        return self.rows.sample.mean(self.measured.row_costs)

    @property
    def right_rows(self) -> Bools:
        return self.measured.right

    def against(self, other: Self) -> dict[str, float]:
        return self.paired_decisions(other)

    @property
    def rarest_class(self) -> float:
        return rarest(self.measured.classes, self.rows)

    @property
    def fitted(self) -> dict[str, float]:
        return {name: value for label in self.labels for name, value in label.fitted.items()}

    @property
    def conflicts(self) -> dict[str, tuple[float, Phrase]]:
        return {name: conflict for label in self.labels for name, conflict in label.conflicts.items()}

    def cross_fitted(self) -> NewData:
        by_label = zip(*(fold.matrices.averages.per_class for fold in self.folds), strict=True)
        pooled = Averages(tuple(Averages(by_fold).pooled for by_fold in by_label))
        share = sum(fold.matrices.subset_accuracy * fold.rows.cases for fold in self.folds) / self.rows.cases
        interval = share_interval(share, self.rows, self._cross_fitted_right)
        intervals = {"subset_accuracy": interval.spanning(self.measured.intervals["subset_accuracy"])}
        return NewData("folds", decision_metrics(LabelMatrices(pooled, share)), intervals)

    def _cross_fitted_right(self) -> Bools:
        right = np.zeros(self.rows.data.rows, dtype=bool)
        for fold in self.folds:
            right[fold.rows.index] = fold.right
        return self.rows.take(right)

    def out_of_bag(self) -> NewData | None:
        """Each label is resampled on its own, which cannot tell how often all are right together."""
        resamples = max(RESAMPLES // len(self.labels), _FEWEST_RESAMPLES)
        counts = list(self.measured.matrices.averages.per_class)
        is_estimated = False
        for index, label in enumerate(self.every_label):
            bootstrap = label.bootstrap(resamples)
            if bootstrap and bootstrap.out_of_bag:
                counts[index] = bootstrap.out_of_bag
                is_estimated = True
        if not is_estimated:
            return None
        matrices = LabelMatrices(Averages(tuple(counts)), Undefined("not_estimated"))
        return NewData("bootstrap", decision_metrics(matrices), {})

    def less_optimism(self) -> NewData:
        counts = tuple(label.estimate.counts if label.estimate else label.measured.point for label in self.every_label)
        return NewData("bootstrap", decision_metrics(LabelMatrices(Averages(counts), Undefined("not_estimated"))), {})

    @property
    def notes(self) -> list[Note]:
        notes = class_notes(self.measured.classes)
        if self.model.score is not None and len(self.labels) < len(self.every_label):
            notes.append(note("decisions_from_columns"))
        for label in self.labels:
            notes += [unmet for unmet in label.measured.notes if unmet.code == "constraints_unmet"]
        for label in self.labels:
            notes += label.rule_notes
        by_youden = tuple(label.ranking.positive for label in self.labels if label.rule.origin == "youden")
        if by_youden:
            notes.append(note("youden_labels", labels=by_youden))
        return notes

    def details(self) -> dict[str, Any]:
        return {"classes": [label.details(self.settings.beta) for label in self.measured.classes], "matrix": None}
