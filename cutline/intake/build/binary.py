"""Binary predictions: what each score or decision means."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.intake import limits, terms
from cutline.intake.build.checked import CheckedColumns
from cutline.intake.build.file_threshold import with_file_thresholds
from cutline.intake.build.positive import class_of_high_scores, positive_class
from cutline.intake.column import Column
from cutline.intake.fit import fit
from cutline.intake.labels import is_whole, polarity, usual_positive
from cutline.intake.predictions import Model, Predictions, Roles, ScoreSource, column_source
from cutline.intake.propose.class_columns import (
    ClassColumns,
    distributions,
    named_classes,
    names_a_class,
    predicted_classes,
    sum_to_one,
)
from cutline.intake.propose.confidence import is_confidence_in
from cutline.text import Phrase
from cutline.text.messages import CutlineError, QuestionError
from metrics_core.inputs import Bools, Floats


def build_binary(checked: CheckedColumns) -> Predictions:
    [truth] = checked.truths
    checked.roles = _with_graded_predictions_as_scores(checked)
    scores = checked.columns(checked.roles.score)
    decisions = checked.columns(checked.roles.predicted)
    groups = named_classes([column for column in scores if column.name not in checked.whole_models], truth.labels.keys)
    all_classes = truth.labels.classes(predicted_classes(decisions, groups))
    classes = all_classes
    if len(classes) > 2:  # a remark in the truth column, on a row with no prediction, is not a third class
        has_prediction = ~(scores + decisions)[0].is_missing()
        present = np.unique(truth.labels.indices_in(classes)[has_prediction])
        classes = [classes[index] for index in present if index >= 0]
    positive = positive_class(checked, classes, groups)
    is_positive = checked.flags(truth, positive, all_classes)

    classes = [positive, *(key for key in classes if key != positive)]
    names = {key: column.labels.names[key] for column in (*decisions, truth) for key in column.labels.keys}
    positive_name = names.get(positive) or checked.roles.positive or positive
    checked.roles = replace(checked.roles, positive=positive_name)
    lone = [column for column in decisions if column.name in checked.whole_models or not scores]
    models = [_decisions_model(column, decided(checked, column, truth, classes)) for column in lone]
    if scores:
        of_scores = [column for column in decisions if column not in lone]
        scored = _scored_models(checked, classes, groups, scores, of_scores)
        models += with_file_thresholds(checked, scored, of_scores, classes)
    class_names = [positive_name]
    if len(classes) == 2:
        class_names.append(names[classes[1]])
    return checked.finish("binary", is_positive, models, class_names)


def _with_graded_predictions_as_scores(checked: CheckedColumns) -> Roles:
    roles = checked.roles
    predictions = checked.columns(roles.predicted)
    graded = tuple(column.name for column in predictions if column.is_numeric and not column.is_discrete)
    predicted = tuple(name for name in roles.predicted if name not in graded)
    return replace(roles, score=roles.score + graded, predicted=predicted)


def _decisions_model(column: Column, flagged: Bools) -> Model:
    source = replace(column_source(column.name), term=terms.is_among(column, flagged))
    return Model(column.name, predicted=flagged, sources=(source,))


def decided(checked: CheckedColumns, column: Column, truth: Column, classes: Sequence[str]) -> Bools:
    """Which rows were predicted as `classes[0]`, the positive class."""
    labels = column.labels.classes(classes)
    if not labels:
        raise CutlineError("empty_column", column=column.name)
    shares_labels = not set(labels).isdisjoint(classes)
    if len({*labels, *classes}) <= 2 or (len(classes) > 2 and shares_labels):
        return checked.flags(column, classes[0], labels)

    # Yes and no in other words than the truth's. Where no convention links them, yes must go with the positives.
    yes = usual_positive(labels)
    usual = usual_positive(classes)
    if yes is None or shares_labels or (usual is None and not _go_together(column, yes, truth, classes[0])):
        names = column.labels.names_outside(classes)
        raise CutlineError("labels_differ", column=column.name, labels=names, truth=truth.name)
    positive = yes if usual in (None, classes[0]) else next(key for key in labels if key != yes)
    checked.remark("labels_mapped", column=column.name, label=column.labels.names[positive])
    return checked.flags(column, positive, labels)


def _go_together(decisions: Column, label: str, truth: Column, true_class: str) -> bool:
    """Whether rows have both the label and the true class more often than they would by chance."""
    has_label = decisions.labels.indices_in([label]) == 0
    has_class = truth.labels.indices_in([true_class]) == 0
    return bool((has_label & has_class).mean() > has_label.mean() * has_class.mean())


def _scored_models(
    checked: CheckedColumns,
    classes: list[str],
    groups: list[ClassColumns],
    scores: list[Column],
    decisions: list[Column],
) -> list[Model]:
    """One model per score column, but one for each set of columns that has a column per class."""
    positive = classes[0]
    models: dict[Column, Model] = {}
    in_sets: set[Column] = set()
    for group in groups:
        if len(group.by_class) > 1 and positive in group.by_class:
            model = _group_model(checked, group, positive)
            if model is not None:
                models[group.by_class[positive]] = model
                in_sets.update(group.columns)
    unplaced = [column for column in scores if column not in in_sets and column.name not in checked.whole_models]
    for run in distributions(unplaced):
        column = _positive_column(checked, run, classes, _of_same_model(checked, run[0], decisions))
        models[column] = Model(column.name, checked.numbers(column))
        in_sets.update(run)
    singles = [column for column in scores if column not in in_sets]
    limits.require_models(len(models) + len(singles))
    for column in singles:
        models[column] = _single_model(checked, column, classes, _of_same_model(checked, column, decisions))
    # A confidence among other scores has no one meaning to record, and is found again.
    if all(note.code != "confidence_score" for note in checked.notes):
        checked.roles = replace(checked.roles, score_is=checked.roles.score_is or "positive")
    return [models[column] for column in scores if column in models]


def _of_same_model(checked: CheckedColumns, score: Column, decisions: list[Column]) -> list[Column]:
    """Where models were set side by side, another's decisions say nothing about a score."""
    model = checked.table.in_file(score.name).model
    return [column for column in decisions if checked.table.in_file(column.name).model == model]


def _group_model(checked: CheckedColumns, group: ClassColumns, positive: str) -> Model | None:
    """The model of columns that are named for the classes, or None if they are two separate models after all."""
    column = group.by_class[positive]
    if len(group.by_class) == 2 and not sum_to_one(group.columns):
        [other] = [member for member in group.columns if member is not column]
        if {"logit", "logits"} & column.words:
            return _logit_difference_model(checked, column, other)
        if not names_a_class(group, positive) or fit(column, other).correlation > 0.2:
            return None
        checked.remark("sum_not_one", model=column.name)
    return Model(column.name, checked.numbers(column))


def _logit_difference_model(checked: CheckedColumns, positive: Column, negative: Column) -> Model:
    """A network's two logits rank the rows by their difference."""
    checked.remark("logit_difference", column=positive.name, other=negative.name)
    words = Phrase("phrase.logit_difference", {"column": positive.name, "other": negative.name})
    source = ScoreSource(words, terms.column(positive.name).by("-", terms.column(negative.name)))
    difference = checked.numbers(positive, finite=True) - checked.numbers(negative, finite=True)
    return Model(positive.name, difference, sources=(source,))


def _positive_column(checked: CheckedColumns, run: list[Column], classes: list[str], decisions: list[Column]) -> Column:
    """The positive class's column among probabilities that are not named for their classes."""
    column = _positive_of_pair(run, classes, decisions) if len(run) == 2 else None
    if column is None:
        names = [candidate.name for candidate in run]
        raise QuestionError("which_class_column", "score", names, label=checked.roles.positive)
    checked.remark("matched_by_position", pairs=(f"{column.name} → {checked.roles.positive}",))
    return column


def _positive_of_pair(pair: list[Column], classes: list[str], decisions: list[Column]) -> Column | None:
    """The one that the decisions, a word in the names or the classes' sorted order points to, if any does."""
    positive = classes[0]
    if decisions and set(decisions[0].labels.classes(classes)) == set(classes):
        return next(
            (column for column in pair if class_of_high_scores(column, decisions[0], classes) == positive), None
        )
    first, second = pair
    lead_of_second = _leaning(second, first) - _leaning(first, second)
    if classes == ["1"]:
        return second if lead_of_second >= 0 else first
    if len(classes) != 2:
        return None
    usual = usual_positive(classes)
    if usual is not None and lead_of_second != 0:
        class_of_second = usual if lead_of_second > 0 else next(key for key in classes if key != usual)
    else:
        class_of_second = max(classes, key=lambda key: (int(key), "") if is_whole(key) else (0, key))
        if usual not in (None, class_of_second):
            return None
    return second if class_of_second == positive else first


def _leaning(column: Column, other: Column) -> int:
    """Above 0 if the words that tell two names apart mean "positive", as in `prob_fraud` beside `prob_legit`."""
    return sum(polarity(word) for word in column.words - other.words if len(word) > 1 and not word.isdigit())


def _single_model(checked: CheckedColumns, column: Column, classes: list[str], decisions: list[Column]) -> Model:
    scores = checked.numbers(column)
    meaning = checked.roles.score_is
    if column.name in checked.roles.lower_is_positive:
        return Model(column.name, 0.0 - scores, sign=-1)
    if meaning != "positive":
        for predicted in decisions:
            if (meaning == "confidence" and len(decisions) == 1) or is_confidence_in(column, predicted):
                return _confidence_model(checked, column, scores, predicted, classes)
    if meaning == "confidence":
        raise CutlineError("confidence_needs_label", column=column.name)
    if meaning is None and column.is_score_like and len(scores) >= 20 and not (scores < 0.5).any():
        checked.remark("looks_like_confidence", column=column.name)
    return Model(column.name, scores)


def _confidence_model(
    checked: CheckedColumns, column: Column, confidence: Floats, predicted: Column, classes: list[str]
) -> Model:
    """The confidence in the `predicted` class, converted to the probability of the positive one."""
    if not column.is_probability:
        raise CutlineError("confidence_range", column=column.name)
    flagged = decided(checked, predicted, checked.truths[0], classes)
    checked.remark("confidence_score", column=column.name, predicted=predicted.name, label=checked.roles.positive)
    if len(checked.roles.score) == 1:
        checked.roles = replace(checked.roles, predicted=(predicted.name,), score_is="confidence")
    # Rounding makes 1 - 0.93 the 0.07 that a file would hold.
    scores = np.where(flagged, confidence, np.round(1 - confidence, 15))
    term = terms.column(column.name)
    complement = terms.rounded(terms.constant(1.0).by("-", term), 15)
    words = Phrase("phrase.converted_confidence", {"column": column.name, "predicted": predicted.name})
    source = ScoreSource(words, terms.case([(terms.is_among(predicted, flagged), term)], complement))
    return Model(column.name, scores, sources=(source,))
