"""Multiclass predictions: predicted labels, a score per class, or both."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.intake import limits, vocabulary
from cutline.intake.build.checked import CheckedColumns, side_by_side
from cutline.intake.build.twins import twin_notes
from cutline.intake.column import Column
from cutline.intake.labels import in_natural_order, is_whole
from cutline.intake.predictions import Model, Predictions, column_source
from cutline.intake.propose.class_columns import (
    ClassColumns,
    by_position,
    distributions,
    named_classes,
    predicted_classes,
)
from cutline.text.messages import CutlineError


def build_multiclass(checked: CheckedColumns) -> Predictions:
    [truth] = checked.truths
    scores = checked.columns(checked.roles.score)
    decisions = checked.columns(checked.roles.predicted)
    for column in (truth, *decisions):
        if column.is_continuous:
            raise CutlineError("not_classes", column=column.name)
    named = named_classes(scores, truth.labels.keys)
    true_classes = truth.labels.classes(predicted_classes(decisions, named))
    seen = {*true_classes, *(key for column in decisions for key in column.labels.classes(true_classes))}
    for column in decisions:
        _compare_labels(checked, truth, true_classes, column)

    groups = _score_groups(checked, scores, named, seen, decisions)
    classes = list(groups[0].by_class) if groups else in_natural_order(seen)
    if len(classes) > limits.CLASSES:
        raise CutlineError("too_many_classes", column=truth.name, limit=limits.CLASSES)
    names = {key: name for column in (*decisions, truth) for key, name in column.labels.names.items()}
    for key in vocabulary.MAYBE_MISSING.intersection(classes):
        checked.remark("missing_word_is_class", label=names.get(key, key))

    checked.notes += twin_notes(truth, decisions, classes)

    scored = [_scored_model(checked, group, classes) for group in groups]
    labels_only = [Model(column.name, predicted=checked.classes(column, classes)) for column in decisions]
    lone = [model for model in labels_only if model.name in checked.whole_models]
    of_scores = [model for model in labels_only if model not in lone]
    if len(scored) == len(of_scores):
        paired = zip(scored, _aligned(scored, of_scores), strict=True)
        models = [replace(model, name=labels.name, predicted=labels.predicted) for model, labels in paired] + lone
    else:
        models = scored + labels_only
    class_names = [names.get(key, key) for key in classes]
    return checked.finish("multiclass", checked.classes(truth, classes), models, class_names)


def _compare_labels(checked: CheckedColumns, truth: Column, true_classes: list[str], decisions: Column) -> None:
    """A class on each side that the other lacks is often one class, written in two ways."""
    never_true = decisions.labels.names_outside(true_classes)
    if decisions.share_labelled(true_classes) == 0:
        raise CutlineError("labels_differ", column=decisions.name, labels=never_true, truth=truth.name)
    predicted = decisions.labels.classes(true_classes)
    never_predicted = tuple(truth.labels.names[key] for key in true_classes if key not in predicted)
    if never_true and never_predicted:
        checked.remark("labels_partly_differ", column=decisions.name, labels=never_true, never=never_predicted)


def _scored_model(checked: CheckedColumns, group: ClassColumns, classes: list[str]) -> Model:
    columns = [group.by_class[key] for key in classes]
    return Model(
        group.name or f"{group.columns[0].name} … {group.columns[-1].name}",
        side_by_side([checked.numbers(column) for column in columns]),
        sources=tuple(column_source(column.name) for column in columns),
    )


def _aligned(scored: list[Model], decisions: list[Model]) -> list[Model]:
    """For each model with scores, the decisions that follow it most closely."""
    if len(scored) < 2:
        return decisions
    remaining = list(decisions)
    aligned = []
    for model in scored:
        largest = np.argmax(np.asarray(model.score), axis=1)
        agreement = [np.count_nonzero(candidate.predicted == largest) for candidate in remaining]
        aligned.append(remaining.pop(int(np.argmax(agreement))))
    return aligned


def _score_groups(
    checked: CheckedColumns,
    scores: list[Column],
    named: list[ClassColumns],
    seen: set[str],
    decisions: Sequence[Column],
) -> list[ClassColumns]:
    """Each model's score columns, matched to classes by name, or by position where no name says anything."""
    if not scores:
        return []
    complete = [group for group in named if seen <= group.by_class.keys()]
    if complete:
        return [group for group in complete if group.by_class.keys() == complete[0].by_class.keys()]
    matched = {key for group in named for key in group.by_class}
    if all(is_whole(key) for key in matched):
        runs = distributions(scores) or [scores]
        placed = [by_position(run, sorted(seen)) for run in runs]
        groups = [group for group in placed if group is not None and _agrees(group, decisions)]
        class_orders = {tuple(group.by_class) for group in groups}
        if len(groups) == len(runs) and len(class_orders) == 1:
            pairs = tuple(f"{column.name} → {key}" for key, column in groups[0].by_class.items())
            checked.remark("matched_by_position", pairs=pairs)
            return groups
    names = checked.truths[0].labels.names
    unmatched = (seen - matched) or seen
    lacking = tuple(names.get(key, key) for key in in_natural_order(unmatched))
    if not decisions:
        raise CutlineError("scores_unmatched", labels=lacking, columns=checked.roles.score)
    checked.remark("scores_unmatched", labels=lacking, columns=checked.roles.score)
    return []


def _agrees(group: ClassColumns, decisions: Sequence[Column]) -> bool:
    """Whether the largest score is mostly the predicted class, where there is one to check against."""
    if not decisions:
        return True
    largest = np.column_stack([column.sample.numbers for column in group.columns]).argmax(axis=1)
    classes = list(group.by_class)
    return any(np.mean(column.sample.labels.indices_in(classes) == largest) > 0.8 for column in decisions)
