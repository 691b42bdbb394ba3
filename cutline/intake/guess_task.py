"""Which task the truth and the outputs belong to."""

import numpy as np

from cutline.intake.class_columns import are_numbered, distributions, named_classes, sum_to_one
from cutline.intake.column import Column
from cutline.intake.guess_outputs import Outputs
from cutline.intake.labels import is_whole
from cutline.intake.predictions import Task
from cutline.messages import Note, QuestionError, note


def guess_task(truth: Column, outputs: Outputs, positive: str | None) -> tuple[Task, list[Note]]:
    scores, predicted = outputs.scores, outputs.predicted
    if not truth.is_discrete:
        _require_no_stray_fraction(truth)
        return ("regression" if truth.is_numeric else "multiclass"), []
    decisions = [each for each in predicted if each.is_discrete]
    used = {key for each in decisions for key in each.labels.keys}
    classes = truth.labels.classes(used)
    groups = [each for each in named_classes(scores, truth.labels.keys) if sum_to_one(each.columns) or len(classes) > 2]
    widest = max(map(len, [each.columns for each in groups] + distributions(scores)), default=0)
    if widest > 2 or (2 < len(classes) <= len(scores) and are_numbered(scores)):
        return "multiclass", []
    if len(classes) <= 2:
        return _task_for_two_classes(truth, classes, outputs), []
    if not truth.is_numeric:
        return ("multiclass" if decisions else "binary"), []
    if len(decisions) == len(predicted) and decisions:
        _require_same_numbering(truth, decisions[0])
        return _task_for_whole_numbers(truth, decisions[0])
    # A probability against a truth with a stray third value is not a regression.
    return ("binary" if all(each.is_probability for each in scores + predicted) or positive else "regression"), []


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
    actual, own = (sorted(int(key) for key in each.labels.keys if is_whole(key)) for each in (truth, predicted))
    if actual and own and {actual[0], own[0]} == {0, 1} and [each - own[0] + actual[0] for each in own] == actual:
        values = {"column": predicted.name, "own": own[0], "truth": truth.name, "actual": actual[0]}
        raise QuestionError("numbered_apart", "task", ("multiclass", "regression"), **values)


def _task_for_two_classes(truth: Column, classes: list[str], outputs: Outputs) -> Task:
    if outputs.scores:
        return "binary"
    first = outputs.predicted[0]
    if first.is_discrete and first.share_labelled(frozenset(classes)) > 0.5:
        return "multiclass" if len(first.labels.classes(classes)) > 2 else "binary"
    are_amounts = truth.is_numeric and not set(classes) <= {"-1", "0", "1", "2"}
    return "regression" if are_amounts and first.is_numeric and not first.is_probability else "binary"


def _task_for_whole_numbers(truth: Column, predicted: Column) -> tuple[Task, list[Note]]:
    """Class numbers are few, or often hit exactly; amounts are neither."""
    keys = truth.labels.classes()
    hits = np.mean(truth.sample.numbers == predicted.sample.numbers)
    named_as_classes = bool((truth.words | predicted.words) & {"label", "labels", "class", "类别", "标签"})
    are_classes = predicted.share_labelled(frozenset(keys)) >= 0.7 and (
        len(keys) <= 20 or hits >= 0.3 or named_as_classes
    )
    return ("multiclass", [note("read_as_classes", column=truth.name)]) if are_classes else ("regression", [])
