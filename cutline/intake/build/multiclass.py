"""Multiclass predictions: predicted labels, a score per class, or both."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.intake import limits, vocabulary
from cutline.intake.build.checked import CheckedColumns, side_by_side
from cutline.intake.column import Column
from cutline.intake.labels import in_natural_order, is_whole
from cutline.intake.predictions import Model, Predictions, column_source
from cutline.intake.propose.class_columns import ClassColumns, by_position, distributions, named_classes
from cutline.text.messages import CutlineError


def build_multiclass(checked: CheckedColumns) -> Predictions:
    [truth] = checked.truths
    scores, decisions = checked.columns(checked.roles.score), checked.columns(checked.roles.predicted)
    for column in (truth, *decisions):
        if column.is_continuous:
            raise CutlineError("not_classes", column=column.name)
    named = named_classes(scores, truth.labels.keys)
    used = {key for each in decisions for key in each.labels.keys} | {key for each in named for key in each.by_class}
    true_classes = truth.labels.classes(used)
    seen = {*true_classes, *(key for each in decisions for key in each.labels.classes(true_classes))}
    for column in decisions:
        _compare_labels(checked, truth, true_classes, column)

    groups = _score_groups(checked, scores, named, seen, decisions)
    classes = list(groups[0].by_class) if groups else in_natural_order(seen)
    if len(classes) > limits.CLASSES:
        raise CutlineError("too_many_classes", column=truth.name, limit=limits.CLASSES)
    names = {key: name for column in (*decisions, truth) for key, name in column.labels.names.items()}
    for key in vocabulary.MAYBE_MISSING.intersection(classes):
        checked.remark("missing_word_is_class", label=names.get(key, key))

    tables = [_scored_model(checked, each, classes) for each in groups]
    labels_only = [Model(each.name, predicted=checked.classes(each, classes)) for each in decisions]
    models = tables + labels_only
    if len(tables) == len(labels_only):
        models = [
            replace(table, name=label.name, predicted=label.predicted)
            for table, label in zip(tables, _aligned(tables, labels_only), strict=True)
        ]
    return checked.finish(
        "multiclass", checked.classes(truth, classes), models, [names.get(key, key) for key in classes]
    )


def _compare_labels(checked: CheckedColumns, truth: Column, true_classes: list[str], decisions: Column) -> None:
    """A class on each side that the other lacks is often one class, written in two ways."""
    own = decisions.labels.classes(true_classes)
    labels = decisions.labels.names_outside(true_classes)
    if decisions.share_labelled(true_classes) == 0:
        raise CutlineError("labels_differ", column=decisions.name, labels=labels, truth=truth.name)
    if labels and (never := tuple(truth.labels.names[key] for key in true_classes if key not in own)):
        checked.remark("labels_partly_differ", column=decisions.name, labels=labels, never=never)


def _scored_model(checked: CheckedColumns, group: ClassColumns, classes: list[str]) -> Model:
    columns = [group.by_class[key] for key in classes]
    return Model(
        group.name or f"{group.columns[0].name} … {group.columns[-1].name}",
        side_by_side([checked.numbers(each) for each in columns]),
        sources=tuple(column_source(each.name) for each in columns),
    )


def _aligned(tables: list[Model], decisions: list[Model]) -> list[Model]:
    """For each table of scores, the decisions that follow it most closely."""
    if len(tables) < 2:
        return decisions
    remaining, aligned = list(decisions), []
    for table in tables:
        largest = np.argmax(np.asarray(table.score), axis=1)
        agreement = [np.count_nonzero(each.predicted == largest) for each in remaining]
        aligned.append(remaining.pop(int(np.argmax(agreement))))
    return aligned


def _score_groups(
    checked: CheckedColumns,
    scores: list[Column],
    named: list[ClassColumns],
    seen: set[str],
    decisions: Sequence[Column],
) -> list[ClassColumns]:
    """Columns are matched to classes by name, and by position only where no name says anything."""
    if not scores:
        return []
    complete = [each for each in named if seen <= each.by_class.keys()]
    if complete:
        return [each for each in complete if each.by_class.keys() == complete[0].by_class.keys()]
    if all(is_whole(key) for each in named for key in each.by_class):
        placed = [by_position(run, sorted(seen)) for run in distributions(scores) or [scores]]
        groups = [each for each in placed if each is not None and _agrees(each, decisions)]
        if len(groups) == len(placed) and len({tuple(each.by_class) for each in groups}) == 1:
            checked.remark(
                "matched_by_position", pairs=tuple(f"{each.name} → {key}" for key, each in groups[0].by_class.items())
            )
            return groups
    matched = {key for each in named for key in each.by_class}
    names = checked.truths[0].labels.names
    lacking = tuple(names.get(key, key) for key in in_natural_order(seen - matched or seen))
    if not decisions:
        raise CutlineError("scores_unmatched", labels=lacking, columns=checked.roles.score)
    checked.remark("scores_unmatched", labels=lacking, columns=checked.roles.score)
    return []


def _agrees(group: ClassColumns, decisions: Sequence[Column]) -> bool:
    """Whether the largest score is mostly the predicted class, where there is one to check against."""
    largest = np.column_stack([each.sample.numbers for each in group.columns]).argmax(axis=1)
    agreement = [np.mean(each.sample.labels.indices_in(list(group.by_class)) == largest) for each in decisions]
    return not decisions or max(agreement) > 0.8
