"""Which task the truth and the outputs belong to."""

from collections.abc import Sequence

import numpy as np

from cutline.intake.column import Column
from cutline.intake.fit import FEW_CLASSES
from cutline.intake.labels import is_whole
from cutline.intake.predictions import Task
from cutline.intake.propose.class_columns import are_numbered, distributions, named_classes, sum_to_one
from cutline.intake.propose.outputs import Outputs
from cutline.text.messages import Note, QuestionError, note


def propose_task(truths: Sequence[Column], outputs: Outputs, positive: str | None, notes: list[Note]) -> Task:
    truth, scores, predicted = truths[0], outputs.scores, outputs.predicted
    if len(truths) > 1:
        return "multilabel"
    if not truth.is_discrete:
        _require_no_stray_fraction(truth)
        return "regression" if truth.is_numeric else "multiclass"
    decisions = [each for each in predicted if each.is_discrete]
    classes = truth.labels.classes({key for each in decisions for key in each.labels.keys})
    groups = [each for each in named_classes(scores, truth.labels.keys) if sum_to_one(each.columns) or len(classes) > 2]
    widest = max(map(len, [each.columns for each in groups] + distributions(scores)), default=0)
    if widest > 2 or (2 < len(classes) <= len(scores) and are_numbered(scores)):
        return "multiclass"
    if len(classes) <= 2:
        return _task_for_two_classes(truth, classes, outputs)
    if not truth.is_numeric:
        return "multiclass" if decisions else "binary"
    if decisions and len(decisions) == len(predicted):
        _require_same_numbering(truth, decisions[0])
        are_classes = _are_class_numbers(truth, decisions[0])
        notes += [note("read_as_classes", column=truth.name)] * are_classes
        return "multiclass" if are_classes else "regression"
    # A probability against a truth with a stray third value is not a regression.
    return "binary" if all(each.is_probability for each in scores + predicted) or positive else "regression"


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
    first = (outputs.scores or outputs.predicted)[0]
    if not outputs.scores:
        return "multiclass" if first.is_discrete and len(first.labels.classes(classes)) > 2 else "binary"
    are_amounts = truth.is_numeric and not set(classes) <= {"-1", "0", "1", "2"}
    return "regression" if are_amounts and first.named == "predicted" and not first.is_probability else "binary"


def _are_class_numbers(truth: Column, predicted: Column) -> bool:
    """Class numbers are few, or often hit exactly; amounts are neither."""
    keys, hits = truth.labels.classes(), np.mean(truth.sample.numbers == predicted.sample.numbers)
    is_named = not {"label", "labels", "class", "类别", "标签"}.isdisjoint(truth.words | predicted.words)
    return predicted.share_labelled(keys) >= 0.7 and bool(len(keys) <= FEW_CLASSES or hits >= 0.3 or is_named)
