"""The multilabel task: a binary task for each label, unless predicted columns give the decisions."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from cutline.analysis.checks.segments import Segments, class_segments
from cutline.analysis.memo import Memo
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.formula import Formula, threshold_term, unused
from cutline.analysis.rules.kinds import Threshold
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.tasks.binary.result import RESAMPLES, THRESHOLD_OPTIONS, BinaryResult
from cutline.analysis.tasks.classes import ClassAssessment, averaged, class_notes, share_interval
from cutline.analysis.tasks.result import ModelResult, NewData
from cutline.intake.predictions import Model
from cutline.intake.terms import constant
from cutline.text import Phrase
from cutline.text.messages import Note, note
from metrics_core import Interval, Undefined, label_matrices
from metrics_core.averages import Averages, mean_of_defined
from metrics_core.caching import cached_property
from metrics_core.inputs import Bools
from metrics_core.multilabel import Bits, LabelMatrices, right_decisions, subset_accuracy_of

LabelThresholds = tuple[Threshold | None, ...]
"""None for a label that its predicted column decides."""

_FEWEST_RESAMPLES = 40


@dataclass(frozen=True, eq=False)
class MultilabelAssessment:
    rule: LabelThresholds
    rows: Rows
    model: Model

    @property
    def _rankings(self) -> list[Ranking]:
        return [Ranking.of(self.rows, self.model, index) for index in range(len(self.rows.data.classes))]

    @cached_property
    def matrices(self) -> LabelMatrices:
        return self.rows.memo.get(("multilabel", tuple(each and each.value for each in self.rule)), self._count)

    def _count(self) -> LabelMatrices:
        rows = self.rows
        if not all(self.rule):
            return label_matrices(rows.truth, self.decided, rows.weight)
        pairs = [(ranking, each.value) for ranking, each in zip(self._rankings, self.rule, strict=True) if each]
        all_right = subset_accuracy_of([_right_at(*pair) for pair in pairs], len(rows), rows.weight)
        return LabelMatrices(Averages(tuple(ranking.curve.at(value) for ranking, value in pairs)), all_right)

    @cached_property
    def classes(self) -> list[ClassAssessment]:
        counts = self.matrices.averages.per_class
        return list(map(ClassAssessment.of, self._rankings, counts, self.rule))

    @cached_property
    def metrics(self) -> dict[str, float]:
        return _metrics(self.matrices) | {"auc_macro": mean_of_defined([each.auc for each in self.classes])}

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        return {"subset_accuracy": share_interval(self.matrices.subset_accuracy, self.rows, lambda: self.right)}

    @property
    def decided(self) -> Bools:
        scores, predicted = np.asarray(self.model.score), np.asarray(self.model.predicted)
        columns = [scores[:, at] >= each.value if each else predicted[:, at] for at, each in enumerate(self.rule)]
        return self.rows.take(np.stack(columns).T)

    @property
    def right(self) -> Bools:
        return np.asarray((self.decided == self.rows.truth).all(axis=1))


def _metrics(matrices: LabelMatrices) -> dict[str, float]:
    shares = {"subset_accuracy": matrices.subset_accuracy, "hamming_loss": matrices.hamming_loss}
    return shares | averaged(matrices.averages)


def _right_at(ranking: Ranking, threshold: float) -> Bits:
    """The last is kept, so that moving one label's threshold does not read the other labels' rows."""
    last = ranking.memo.get("right", partial(Memo, 1))
    return last.get(threshold, lambda: right_decisions(ranking.truth, np.asarray(ranking.values), threshold))


@dataclass(frozen=True, eq=False)
class MultilabelResult(ModelResult[LabelThresholds, MultilabelAssessment]):
    page = "multilabel"
    has_classes = True
    noun = "label"
    key_metrics = ("subset_accuracy", "f1_micro", "f1_macro", "auc_macro")
    options = THRESHOLD_OPTIONS

    @cached_property
    def labels(self) -> list[BinaryResult]:
        """The labels that a threshold decides. A predicted column decides the others, and any without a setting."""
        every = [
            BinaryResult(self.parts, self.model, self.settings, index) for index in range(len(self.rows.data.classes))
        ]
        if self.model.predicted is None or self.model.score is None:
            return every if self.model.predicted is None else []
        return [
            each for each in every if self.settings.choose or self.settings.threshold_for(each.ranking.name) is not None
        ]

    def choose(self, rows: Rows) -> LabelThresholds:
        chosen = {each.class_index: each.choose(rows) for each in self.labels}
        return tuple(chosen.get(index) for index in range(len(self.rows.data.classes)))

    def segments_of(self, column: str, groups: list[Rows]) -> Segments:
        return class_segments(column, self.measured, [self.assess(self.rule, rows) for rows in groups])

    @property
    def rarest_class(self) -> float:
        return min(each.counts.positives or np.inf for each in self.measured.classes)

    @property
    def formula(self) -> Formula | None:
        taken, yes, no = self.rows.data.table.columns, constant(1), constant(0)
        outputs = {
            unused(f"decision_{each.ranking.positive}", taken): threshold_term(each.ranking, each.rule, yes, no)
            for each in self.labels
        }
        return Formula(outputs) if outputs else None

    def assess(self, rule: LabelThresholds, rows: Rows) -> MultilabelAssessment:
        return MultilabelAssessment(rule, rows, self.model)

    @property
    def fitted(self) -> dict[str, float]:
        return {name: value for each in self.labels for name, value in each.fitted.items()}

    def cross_fitted(self) -> NewData:
        by_label = zip(*(each.matrices.averages.per_class for each in self.folds), strict=True)
        share = sum(each.matrices.subset_accuracy * each.rows.cases for each in self.folds) / self.rows.cases

        def all_right() -> Bools:
            right = np.zeros(self.rows.data.rows, dtype=bool)
            for each in self.folds:
                right[each.rows.index] = each.right
            return self.rows.take(right)

        matrices = LabelMatrices(Averages(tuple(Averages(each).pooled for each in by_label)), share)
        interval = share_interval(share, self.rows, all_right).spanning(self.measured.intervals["subset_accuracy"])
        return NewData("folds", _metrics(matrices), {"subset_accuracy": interval})

    def out_of_bag(self) -> NewData | None:
        """Each label is resampled on its own, which cannot tell how often all are right together."""
        resamples = max(RESAMPLES // len(self.labels), _FEWEST_RESAMPLES)
        found = [each.bootstrap(resamples) for each in self.labels]
        estimates = [bootstrap.out_of_bag if bootstrap else None for bootstrap in found]
        by_label = {each.class_index: estimate for each, estimate in zip(self.labels, estimates, strict=True)}
        counts = tuple(
            by_label.get(index) or own for index, own in enumerate(self.measured.matrices.averages.per_class)
        )
        metrics = _metrics(LabelMatrices(Averages(counts), Undefined("not_estimated")))
        return NewData("bootstrap", metrics, {}) if any(estimates) else None

    @property
    def conflicts(self) -> dict[str, tuple[float, Phrase]]:
        return {name: conflict for each in self.labels for name, conflict in each.conflicts.items()}

    @property
    def notes(self) -> list[Note]:
        notes = class_notes(self.measured.classes)
        if self.model.score is not None and not all(self.rule):
            notes.append(note("decisions_from_columns"))
        notes += [found for each in self.labels for found in each.measured.notes if found.code == "constraints_unmet"]
        notes += [found for each in self.labels for found in each.rule_notes]
        by_youden = tuple(each.ranking.positive for each in self.labels if each.rule.origin == "youden")
        return notes + [note("youden_labels", labels=by_youden)] * bool(by_youden)

    def details(self) -> dict[str, Any]:
        return {"classes": [each.details(self.settings.beta) for each in self.measured.classes], "matrix": None}
