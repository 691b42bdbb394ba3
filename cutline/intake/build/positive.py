"""Which of two classes is the positive one."""

import numpy as np

from cutline.intake.build.checked import CheckedColumns
from cutline.intake.column import Column
from cutline.intake.labels import label_key, polarity, usual_positive
from cutline.intake.propose.class_columns import ClassColumns, distributions, names_a_class
from cutline.intake.propose.confidence import separates
from cutline.text.messages import CutlineError, QuestionError


def positive_class(checked: CheckedColumns, classes: list[str], named: list[ClassColumns]) -> str:
    [truth], given = checked.truths, checked.roles.positive
    names = [truth.labels.names[key] for key in classes]
    if not classes:
        raise CutlineError("empty_column", column=truth.name)
    if given is not None:
        key = label_key(given)
        if not key or (key not in classes and len(classes) > 1):
            raise QuestionError("unknown_positive", "positive", names, label=given, column=truth.name)
        if len(classes) > 2:
            checked.remark("against_the_rest", label=truth.labels.names[key], count=len(classes))
        return key
    if len(classes) > 2:
        rarest = min(classes, key=truth.labels.counts.__getitem__)
        cell = truth.cell(int(np.argmax(truth.labels.indices_in([rarest]) == 0)))
        raise QuestionError("more_than_two_classes", "positive", names, column=truth.name, count=len(classes), **cell)
    found = _one_of_two(checked, classes, named) if len(classes) == 2 else _beside(checked, classes[0])
    if found is None:
        code = "which_positive" if len(classes) == 2 else "one_class_which"
        raise QuestionError(code, "positive", names, column=truth.name)
    return found


def _beside(checked: CheckedColumns, only: str) -> str | None:
    """When the truth holds one class only."""
    others = [key for each in checked.columns(checked.roles.predicted) for key in each.labels.classes() if key != only]
    return usual_positive([only, *others[:1]]) or ("1" if only in ("0", "-1") else only if polarity(only) > 0 else None)


def _one_of_two(checked: CheckedColumns, classes: list[str], named: list[ClassColumns]) -> str | None:
    [truth], usual = checked.truths, usual_positive(classes)
    scores, decisions = checked.columns(checked.roles.score), checked.columns(checked.roles.predicted)
    lone = {key for each in named if len(each.by_class) == 1 for key in each.by_class if names_a_class(each, key)}
    if len(lone) == 1 and len(named) == len(scores):
        [own] = lone
        if usual not in (None, own):
            checked.remark("positive_from_name", label=truth.labels.names[own])
        return own
    if usual is not None:
        return usual
    decisions = [each for each in decisions if each.share_labelled(classes)]
    key = next((next(iter(each.by_class)) for each in named if set(each.by_class) == set(classes)), None)
    if key is None and len(scores) == 1 and decisions:
        key = class_of_high_scores(scores[0], decisions[0], classes)
    if key is None and (decisions or distributions(scores)):
        key = min(reversed(classes), key=truth.labels.counts.__getitem__)
    if key is not None:
        checked.remark("positive_guessed", label=truth.labels.names[key])
    return key


def class_of_high_scores(score: Column, decisions: Column, classes: list[str]) -> str | None:
    codes = decisions.labels.indices_in(classes)
    known = (codes >= 0) & ~np.isnan(score.numbers)
    return next(
        (key for index, key in enumerate(classes) if separates(score.numbers[known], codes[known] == index)), None
    )
