"""Which columns are the models' outputs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from cutline.intake import limits, vocabulary
from cutline.intake.class_columns import distributions, named_classes, sum_to_one
from cutline.intake.column import Column, role_by_name
from cutline.intake.confidence import explains_decisions
from cutline.intake.guess_truth import OUTPUT_ROLES
from cutline.intake.labels import usual_positive
from cutline.intake.predictions import Task
from cutline.messages import CutlineError, Note, QuestionError, note
from metrics_core import sweep


@dataclass(frozen=True)
class Outputs:
    scores: list[Column]
    predicted: list[Column]
    notes: list[Note] = field(default_factory=list)


def guess_outputs(truth: Column, free: Sequence[Column], task: Task | None, has_header: bool) -> Outputs:
    usable = [each for each in free if each.role != "ignored" and not (each.words & vocabulary.CONTEXT) - truth.words]
    if task == "regression" or not truth.is_discrete:
        return _numeric_predictions(truth, usable)
    decisions = decision_columns(truth, usable)
    if class_scores := _class_scores(truth, [each for each in free if each not in decisions]):
        return Outputs(class_scores, decisions)
    numeric = [each for each in usable if each.is_numeric and each not in decisions]
    named = [each for each in numeric if each.role in OUTPUT_ROLES]
    is_binary = truth.is_two_valued or task == "binary"
    if not (decisions or (is_binary and named)) and (spare := spare_labels(truth, usable)):
        return Outputs([], spare[:1], [note("prediction_guessed", column=spare[0].name), *_passed_over(named)])
    if not is_binary:
        if decisions:
            return Outputs([], decisions, _passed_over(named))
        _require_no_other_spelling(truth, usable)
        if truth.is_numeric and not any(each.role == "score" and each.is_probability for each in numeric):
            return _numeric_predictions(truth, usable)
    if named:
        scores = _best_named(named, decisions)
        if truth.is_two_valued and not decisions:
            _require_no_better_probability(truth, scores, numeric)
        return Outputs(scores, decisions, _passed_over([each for each in named if each not in scores]))
    return _by_values(truth, [each for each in usable if each.role == "unknown"], decisions, has_header)


def _require_no_other_spelling(truth: Column, usable: Sequence[Column]) -> None:
    """Class numbers against class names are decisions that cannot be matched, not scores."""
    for column in usable:
        is_decision = column.role == "predicted" and column.is_discrete and not (column.is_numeric and truth.is_numeric)
        if is_decision and 2 < len(column.labels.classes()) <= len(truth.labels.classes()):
            labels = tuple(name for key, name in column.labels.names.items() if key not in truth.labels.keys)
            raise CutlineError("labels_differ", column=column.name, labels=labels, truth=truth.name)


def _require_no_better_probability(truth: Column, scores: Sequence[Column], numeric: Sequence[Column]) -> None:
    """`credit_score` has the name of a score, but `pd` beside it may have the values of one."""
    if not scores or any(each.is_probability for each in scores):
        return
    classes = truth.sample.labels.indices_in(truth.labels.classes())

    def strength(column: Column) -> float:
        rows = (classes >= 0) & ~np.isnan(column.sample.numbers)
        return abs(sweep(classes[rows] == 1, column.sample.numbers[rows]).auc - 0.5) if rows.any() else 0.0

    best = max(map(strength, scores))
    unnamed = [each for each in numeric if each.role == "unknown" and each.is_continuous and each.is_probability]
    if rivals := [each for each in unnamed if strength(each) > best]:
        raise QuestionError("which_score", "score", [each.name for each in (*scores, *rivals)])


def _passed_over(columns: Sequence[Column]) -> list[Note]:
    return [note("other_scores", columns=tuple(each.name for each in columns))] if columns else []


def spare_labels(truth: Column, free: Sequence[Column]) -> list[Column]:
    """PyCaret 2 calls its decisions `Label`. A copy of the truth under that name is not one."""
    keys = truth.labels.keys
    return [
        each
        for each in free
        if each.words == {"label"}
        and each.share_labelled(frozenset(keys)) > 0.5
        and ((each.labels.indices_in(keys) != truth.labels.codes) & ~each.is_missing() & ~truth.is_missing()).any()
    ]


def decision_columns(truth: Column, free: Sequence[Column]) -> list[Column]:
    """Columns named as predictions that hold the truth's labels, or another pair of yes/no labels."""
    keys = frozenset(truth.labels.keys)
    return [
        each
        for each in free
        if (each.role in ("predicted", "model") or (each.role == "score" and not each.is_numeric))
        and each.is_discrete
        and (
            each.share_labelled(keys) > 0.5
            or (truth.is_two_valued and each.is_two_valued and usual_positive(each.labels.classes()) is not None)
        )
        # Whole-number scores, such as votes, share labels with a 0/1 truth too.
        and not (truth.is_two_valued and each.is_numeric and len(each.labels.classes()) > 4)
    ]


def _class_scores(truth: Column, free: Sequence[Column]) -> list[Column]:
    numeric = [each for each in free if each.is_numeric]
    classes = set(truth.labels.classes())
    named = [
        group
        for group in named_classes(numeric, truth.labels.keys)
        if len(group.by_class) > 1
        and classes <= group.by_class.keys()
        and role_by_name(group.name) not in ("ignored", "truth")
    ]
    probabilities = [
        each for each in named if sum_to_one(each.columns) and not all(c.is_discrete for c in each.columns)
    ]
    if probabilities:
        return [column for group in probabilities for column in group.columns]
    if runs := distributions([each for each in numeric if each.role != "ignored"]):
        return [column for run in runs for column in run]
    raw = [each for each in named if len(classes) > 2 and (not each.name or role_by_name(each.name) in OUTPUT_ROLES)]
    return [column for group in raw for column in group.columns]


def _best_named(named: list[Column], decisions: list[Column]) -> list[Column]:
    """Probabilities before raw scores, and `score` before `credit_score`."""
    graded = [each for each in named if not each.is_two_valued] or named
    probabilities = [each for each in graded if each.is_probability]
    models = [each for each in graded if each.role != "model" and each.words & vocabulary.MODEL]
    found = [each for each in graded if not probabilities or each in probabilities + models]
    sure = [each for each in found if _is_surely_an_output(each, bool(probabilities))]
    if sure or (len(found) == 1 and not decisions):
        return sure or found
    if decisions:
        return [each for each in found if any(explains_decisions(each, decision) for decision in decisions)]
    if probabilities:
        return found
    raise QuestionError("which_score", "score", [each.name for each in found])


def _is_surely_an_output(column: Column, is_probability: bool) -> bool:
    """Features are called scores too, but seldom with that word first, or beside a model's name."""
    words = vocabulary.words(column.name)
    telling = (
        vocabulary.PREDICTED | vocabulary.MODEL | (vocabulary.SCORE - {"score", "scores", "margin", "评分", "得分"})
    )
    if column.role == "model" and not (is_probability or column.is_continuous):
        return False
    return column.is_plainly_named or words[0] in vocabulary.SCORE or not telling.isdisjoint(words)


def _by_values(truth: Column, unnamed: list[Column], decisions: list[Column], has_header: bool) -> Outputs:
    """No name says "score", so take only what the values leave no doubt about."""
    graded = [each for each in unnamed if each.is_numeric and not each.is_two_valued]
    if decisions:
        explaining = [each for each in graded if each.is_probability and explains_decisions(each, decisions[0])]
        return Outputs(explaining if len(explaining) == 1 else [], decisions)
    labelled = [each for each in unnamed if each.share_labelled(frozenset(truth.labels.keys)) > 0.5]
    if len(graded) == 1 and (graded[0].is_probability or not has_header):
        return Outputs(graded, [], [note("prediction_guessed", column=graded[0].name)])
    if len(labelled) == 1 and len(unnamed) == 1:
        return Outputs([], labelled, [note("prediction_guessed", column=labelled[0].name)])
    if graded:
        raise QuestionError("which_score", "score", [each.name for each in graded])
    if labelled:
        raise QuestionError("which_prediction", "predicted", [each.name for each in labelled])
    raise CutlineError("no_prediction", truth=truth.name)


def _numeric_predictions(truth: Column, usable: list[Column]) -> Outputs:
    if not (truth.is_numeric or truth.is_discrete):
        raise CutlineError("too_many_classes", column=truth.name, limit=limits.CLASSES)
    numeric = [each for each in usable if each.is_numeric and each.role != "truth"]
    named = [
        each
        for each in numeric
        if each.role == "predicted"
        or (each.role != "unknown" and each.words & (vocabulary.PREDICTED | vocabulary.MODEL))
    ]
    named = named or [each for each in numeric if each.role == "score" and not vocabulary.stem(each.name)]
    # With several targets in one file, keep the predictions of this one.
    other_subjects = {vocabulary.stem(each.name).lower() for each in usable if each.role == "truth"} - {""}
    named = [each for each in named if vocabulary.stem(each.name).lower() not in other_subjects]
    features = [
        each
        for each in named
        if each.words & vocabulary.LOOSELY_PREDICTED and not (each.is_plainly_named or _same_scale(truth, each))
    ]
    if len(features) < len(named):
        return Outputs([], [each for each in named if each not in features], _passed_over(features))
    likely = [each for each in numeric if each.words == {"label"} and not each.cells.equals(truth.cells)] or numeric
    if len(likely) == 1 and _same_scale(truth, likely[0]):
        return Outputs([], likely, [note("prediction_guessed", column=likely[0].name)])
    if any(len(run) > limits.CLASSES for run in distributions(numeric)):
        raise CutlineError("too_many_classes", column=truth.name, limit=limits.CLASSES)
    if not numeric:
        raise CutlineError("no_prediction", truth=truth.name)
    raise QuestionError("which_prediction", "predicted", [each.name for each in numeric])


def _same_scale(truth: Column, other: Column) -> bool:
    with np.errstate(all="ignore"):
        actual, errors = truth.sample.numbers, other.sample.numbers - truth.sample.numbers
        return bool(np.nansum(errors**2) <= np.nansum((actual - truth.rough_mean) ** 2))
