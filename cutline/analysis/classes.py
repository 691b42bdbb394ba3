"""Multiclass and multilabel results."""

from dataclasses import dataclass

import numpy as np

from cutline.analysis.binary import BinaryResult, binary_result
from cutline.analysis.problem import Problem
from cutline.analysis.settings import Settings
from cutline.analysis.study import Study
from cutline.intake.predictions import Model
from cutline.messages import Note, note
from cutline.text import Phrase
from metrics_core import (
    Confusion,
    Interval,
    Undefined,
    class_matrix,
    hand_till_auc,
    label_matrices,
    multiclass_log_loss,
    wilson,
)
from metrics_core.averages import Averages, mean_of_defined
from metrics_core.multiclass import ClassMatrix
from metrics_core.multilabel import LabelMatrices, subset_accuracy_of
from metrics_core.points import Points

_AVERAGED = ("precision", "recall", "f1")
_NO_SCORES = Undefined("no_scores")


@dataclass(frozen=True, eq=False)
class ClassResult:
    """One class or label against the rest."""

    name: str
    counts: Confusion
    auc: float = _NO_SCORES
    average_precision: float = _NO_SCORES
    points: Points | None = None
    thresholded: BinaryResult | None = None
    """Set when a threshold on the scores made the decisions."""

    def metrics(self, beta: float) -> dict[str, float]:
        counts = self.counts
        return {
            "support": counts.positives,
            **{name: getattr(counts, name) for name in _AVERAGED},
            "f_beta": counts.f_beta(beta),
            "auc": self.auc,
            "average_precision": self.average_precision,
        }


@dataclass(frozen=True, eq=False)
class ClassesResult:
    model: str
    metrics: dict[str, float]
    classes: list[ClassResult]
    notes: list[Note]
    matrix: ClassMatrix | None = None

    @property
    def right_interval(self) -> Interval:
        """For the share of rows that are wholly right."""
        counts = [each.counts for each in self.classes]
        if any(value % 1 for each in counts for value in vars(each).values()):
            return Interval.undefined("fractional_weights")
        share = self.metrics["subset_accuracy" if self.matrix is None else "accuracy"]
        return wilson(round(share * counts[0].total), counts[0].total)


def multiclass_result(study: Study, model: Model) -> ClassesResult:
    return study.memo.get(("multiclass", model.name), lambda: _multiclass(study, model))


def _multiclass(study: Study, model: Model) -> ClassesResult:
    data, scores = study.predictions, model.score
    predicted = np.asarray(scores).argmax(axis=1) if model.predicted is None else model.predicted
    matrix = class_matrix(data.truth, predicted, len(data.classes), data.weight)
    classes = [
        ClassResult(name, counts) if scores is None else _ranked(study.build_problem(model, index), counts)
        for index, (name, counts) in enumerate(zip(data.classes, matrix.averages.per_class, strict=True))
    ]
    metrics = {
        **{name: getattr(matrix, name) for name in ("accuracy", "balanced_accuracy", "mcc", "kappa")},
        **_averaged(matrix.averages),
        "f1_of_macro_means": matrix.averages.f1_of_macro_means,
        "auc_ovr_macro": mean_of_defined([each.auc for each in classes]),
        "auc_hand_till": _NO_SCORES if scores is None else hand_till_auc(data.truth, scores, data.weight),
        "log_loss": _NO_SCORES if scores is None else multiclass_log_loss(data.truth, scores, data.weight),
    }
    notes = _left_out(matrix.averages, classes)
    if scores is not None and isinstance(metrics["log_loss"], Undefined):
        notes.append(note("not_probabilities", model=model.name, low=float(scores.min()), high=float(scores.max())))
    if metrics["log_loss"] == np.inf:
        certain = np.asarray(scores)[np.arange(data.rows), data.truth] == 0
        notes.append(note("certain_and_wrong", model=model.name, count=int(certain.sum())))
    return ClassesResult(model.name, metrics, classes, notes, matrix)


def multilabel_result(study: Study, settings: Settings) -> ClassesResult:
    data, [model] = study.predictions, study.predictions.models
    problems = [study.problem_of(model, index) for index in range(len(data.classes))]
    results = [binary_result(each, settings) if model.predicted is None else None for each in problems]
    points = [each.point for each in results if each is not None]
    thresholds = tuple(each.threshold for each in points)

    def count() -> LabelMatrices:
        if model.predicted is not None:
            return label_matrices(data.truth, model.predicted, data.weight)
        right = [each.right_at(threshold) for each, threshold in zip(problems, thresholds, strict=True)]
        all_right = subset_accuracy_of(right, data.rows, data.weight)
        return LabelMatrices(
            Averages(tuple(Confusion(each.tp, each.fp, each.fn, each.tn) for each in points)), all_right
        )

    matrices = study.memo.get(("multilabel", thresholds), count)
    classes = [
        _ranked(problem, counts, result) if problem.has_scores else ClassResult(problem.positive, counts)
        for problem, counts, result in zip(problems, matrices.averages.per_class, results, strict=True)
    ]
    metrics = {
        "subset_accuracy": matrices.subset_accuracy,
        "hamming_loss": matrices.hamming_loss,
        **_averaged(matrices.averages),
        "auc_macro": mean_of_defined([each.auc for each in classes]),
    }
    notes = _left_out(matrices.averages, classes)
    if model.predicted is not None and model.score is not None:
        notes.append(note("decisions_from_columns"))
    notes += [found for each in results if each for found in each.notes if found.code == "constraints_unmet"]
    if by_youden := tuple(each.problem.positive for each in results if each is not None and each.origin == "youden"):
        notes.append(note("youden_labels", labels=by_youden))
    return ClassesResult(model.name, metrics, classes, notes)


def _ranked(problem: Problem, counts: Confusion, result: BinaryResult | None = None) -> ClassResult:
    curve = problem.curve
    return ClassResult(problem.positive, counts, curve.auc, curve.average_precision, problem.chart_points, result)


def _averaged(averages: Averages) -> dict[str, float]:
    kinds = ("micro", "macro", "weighted")
    return {f"{rate}_{kind}": getattr(averages, kind)(rate) for rate in _AVERAGED for kind in kinds}


def _left_out(averages: Averages, classes: list[ClassResult]) -> list[Note]:
    undefined = {rate: tuple(classes[index].name for index in averages.left_out(rate)) for rate in _AVERAGED}
    undefined["auc"] = tuple(each.name for each in classes if each.points is not None and np.isnan(each.auc))
    return [
        note("left_out_of_average", metric=Phrase(f"metric.{rate}.name"), labels=names)
        for rate, names in undefined.items()
        if names
    ]
