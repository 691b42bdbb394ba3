"""Which task the truth and the outputs belong to."""

from collections.abc import Sequence

import numpy as np

from cutline.intake import vocabulary
from cutline.intake.column import Column
from cutline.intake.fit import FEW_CLASSES
from cutline.intake.kinds import Task
from cutline.intake.labels import is_whole
from cutline.intake.propose.class_columns import are_numbered, distributions, named_classes, sum_to_one
from cutline.intake.propose.outputs import Outputs
from cutline.text.messages import Note, QuestionError, note


def propose_task(truths: Sequence[Column], outputs: Outputs, positive: str | None, notes: list[Note]) -> Task:
    truth = truths[0]
    if len(truths) > 1:
        return "multilabel"
    if not truth.is_discrete:
        _require_no_stray_fraction(truth)
        return "regression" if truth.is_numeric else "multiclass"
    decisions = [column for column in outputs.predicted if column.is_discrete]
    classes = truth.labels.classes({key for column in decisions for key in column.labels.keys})
    if _are_scores_of_many_classes(outputs.scores, truth, len(classes)):
        return "multiclass"
    if len(classes) <= 2:
        return _task_for_two_classes(truth, classes, outputs)
    if not truth.is_numeric:
        return "multiclass" if decisions else "binary"
    if decisions and len(decisions) == len(outputs.predicted):
        _require_same_numbering(truth, decisions[0])
        if not _are_class_numbers(truth, decisions[0]):
            return "regression"
        if truth.words.isdisjoint(vocabulary.CLASS):
            notes.append(note("read_as_classes", column=truth.name))
        return "multiclass"
    # A probability against a truth with a stray third value is not a regression.
    if positive or all(column.is_probability for column in outputs.scores + outputs.predicted):
        return "binary"
    return "regression"


def _are_scores_of_many_classes(scores: list[Column], truth: Column, class_count: int) -> bool:
    """Whether the scores hold a set with a column for each of three classes or more."""
    groups = named_classes(scores, truth.labels.keys)
    sets = [group.columns for group in groups if class_count > 2 or sum_to_one(group.columns)]
    sets += distributions(scores)
    if any(len(columns) > 2 for columns in sets):
        return True
    return 2 < class_count <= len(scores) and are_numbered(scores)


def _require_no_stray_fraction(truth: Column) -> None:
    """A row of means below a 0/1 truth must not turn it into amounts."""
    if truth.is_probability:
        values = truth.numbers
        fractions = np.flatnonzero((values > 0) & (values < 1))
        if 0 < len(fractions) <= 0.1 * len(values) and (values == 0).any() and (values == 1).any():
            cell = truth.cell(int(fractions[0]))
            raise QuestionError("stray_fraction", "task", ("regression",), column=truth.name, **cell)


def _require_same_numbering(truth: Column, predicted: Column) -> None:
    """An argmax counts classes from 0, whatever the truth does."""
    true_numbers = _class_numbers(truth)
    predicted_numbers = _class_numbers(predicted)
    if not true_numbers or not predicted_numbers or {true_numbers[0], predicted_numbers[0]} != {0, 1}:
        return
    offset = true_numbers[0] - predicted_numbers[0]
    if [number + offset for number in predicted_numbers] == true_numbers:
        values = {"column": predicted.name, "own": predicted_numbers[0], "truth": truth.name, "actual": true_numbers[0]}
        raise QuestionError("numbered_apart", "task", ("multiclass", "regression"), **values)


def _class_numbers(column: Column) -> list[int]:
    return sorted(int(key) for key in column.labels.keys if is_whole(key))


def _task_for_two_classes(truth: Column, classes: list[str], outputs: Outputs) -> Task:
    if not outputs.scores:
        first = outputs.predicted[0]
        return "multiclass" if first.is_discrete and len(first.labels.classes(classes)) > 2 else "binary"
    first = outputs.scores[0]
    are_amounts = truth.is_numeric and not set(classes) <= {"-1", "0", "1", "2"}
    return "regression" if are_amounts and first.named == "predicted" and not first.is_probability else "binary"


def _are_class_numbers(truth: Column, predicted: Column) -> bool:
    """Class numbers are few, or often hit exactly; amounts are neither."""
    keys = truth.labels.classes()
    hit_rate = np.mean(truth.sample.numbers == predicted.sample.numbers)
    is_named = not vocabulary.CLASS.isdisjoint(truth.words | predicted.words)
    return predicted.share_labelled(keys) >= 0.7 and bool(len(keys) <= FEW_CLASSES or hit_rate >= 0.3 or is_named)
