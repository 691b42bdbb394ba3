"""Multilabel predictions: a truth column per label, paired by name with decisions or scores."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.intake import limits, vocabulary
from cutline.intake.binary import decided
from cutline.intake.column import Column
from cutline.intake.draft import Draft, side_by_side
from cutline.intake.labels import polarity, usual_positive
from cutline.intake.predictions import Model, Predictions, column_source
from cutline.messages import CutlineError


def build_multilabel(draft: Draft) -> Predictions:
    truths = draft.columns(draft.roles.truth)
    if len(truths) > limits.CLASSES:
        raise CutlineError("too_many_classes", column=truths[0].name, limit=limits.CLASSES)
    given_scores, given_decisions = draft.columns(draft.roles.score), draft.columns(draft.roles.predicted)
    if given_scores or given_decisions:
        graded = [each for each in given_decisions if each.is_continuous]
        scores = _paired(draft, truths, given_scores + graded)
        decisions = _paired(draft, truths, [each for each in given_decisions if each not in graded])
    else:
        others = [
            each for each in draft.table.columns.values() if each not in truths and each.name != draft.roles.weight
        ]
        others = [each for each in others if each.role != "truth"]
        scores = _by_name(
            truths, [each for each in others if each.is_numeric and (each.role == "score" or not each.is_two_valued)]
        )
        decisions = _by_name(truths, [each for each in others if each.is_two_valued and each not in scores])
        if not (scores or decisions):
            raise CutlineError("labels_unpaired", columns=draft.roles.truth)
    draft.roles = replace(
        draft.roles, score=tuple(each.name for each in scores), predicted=tuple(each.name for each in decisions)
    )

    classes = [_yes_and_no(each) for each in truths]
    truth = side_by_side([draft.flags(each, keys[0], keys) for each, keys in zip(truths, classes, strict=True)])
    model = Model(
        _model_name(decisions or scores),
        side_by_side([draft.numbers(each) for each in scores]) if scores else None,
        side_by_side([decided(draft, *pair) for pair in zip(decisions, classes, strict=True)]) if decisions else None,
        tuple(column_source(each.name) for each in scores or decisions),
    )
    stems = [vocabulary.stem(each.name) for each in truths]
    names = stems if all(stems) and len(set(stems)) == len(stems) else draft.roles.truth
    return draft.finish("multilabel", truth, [model], names)


def _subject(column: Column) -> str:
    return vocabulary.fold(vocabulary.stem(column.name))


def _by_name(truths: Sequence[Column], outputs: Sequence[Column]) -> list[Column]:
    """An output for every label, or none."""
    subjects: dict[str, list[Column]] = {}
    for column in outputs:
        subjects.setdefault(_subject(column), []).append(column)
    found = [subjects.get(_subject(each), []) for each in truths]
    if not all(found) or len({_subject(each) for each in truths}) < len(truths):
        return []
    if crowded := next((each for each in found if len(each) > 1), None):
        raise CutlineError("labels_crowded", columns=tuple(each.name for each in crowded))
    return [each[0] for each in found]


def _paired(draft: Draft, truths: Sequence[Column], outputs: list[Column]) -> list[Column]:
    if not outputs or (found := _by_name(truths, outputs)):
        return outputs and found
    if len(outputs) != len(truths):
        raise CutlineError("labels_unpaired", columns=draft.roles.truth)
    pairs = tuple(f"{output.name} → {truth.name}" for output, truth in zip(outputs, truths, strict=True))
    draft.remark("matched_by_position", pairs=pairs)
    return outputs


def _yes_and_no(column: Column) -> list[str]:
    """A label's positive value, then its negative one if any row has it."""
    keys = column.labels.classes() if column.is_two_valued else []
    if (positive := usual_positive(keys)) is not None:
        return [positive, *(key for key in keys if key != positive)]
    if len(keys) == 1 and polarity(keys[0]):
        return keys if polarity(keys[0]) > 0 else ["yes" if keys[0] == "no" else "1", *keys]
    raise CutlineError("not_yes_no", column=column.name)


def _model_name(outputs: Sequence[Column]) -> str:
    first = outputs[0].name
    return first.replace(vocabulary.stem(first), "", 1).strip(" _.-") or first
