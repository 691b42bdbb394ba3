"""Which of two classes is the positive one."""

import numpy as np

from cutline.intake.build.checked import CheckedColumns
from cutline.intake.column import Column
from cutline.intake.labels import label_key, polarity, usual_positive
from cutline.intake.propose.class_columns import ClassColumns, distributions, names_a_class
from cutline.intake.propose.confidence import separates
from cutline.text.messages import CutlineError, QuestionError


def positive_class(checked: CheckedColumns, classes: list[str], named: list[ClassColumns]) -> str:
    """The key of the class that was given, or that the data points to. Raises a question otherwise."""
    [truth] = checked.truths
    given = checked.roles.positive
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
    if len(classes) == 2:
        positive = _positive_of_two(checked, classes, named)
        question = "which_positive"
    else:
        positive = _positive_of_one(checked, classes[0])
        question = "one_class_which"
    if positive is None:
        raise QuestionError(question, "positive", names, column=truth.name)
    return positive


def _positive_of_one(checked: CheckedColumns, only: str) -> str | None:
    """The positive class when the truth holds one class only, which may be the negative one."""
    decisions = checked.columns(checked.roles.predicted)
    others = [key for column in decisions for key in column.labels.classes() if key != only]
    usual = usual_positive([only, *others[:1]])
    if usual:
        return usual
    if only in ("0", "-1"):
        return "1"
    return only if polarity(only) > 0 else None


def _positive_of_two(checked: CheckedColumns, classes: list[str], named: list[ClassColumns]) -> str | None:
    """The class that the scores are named for, or else the usual one, or else a guess."""
    [truth] = checked.truths
    usual = usual_positive(classes)
    scores = checked.columns(checked.roles.score)
    lone_columns = [group for group in named if len(group.by_class) == 1]
    scored_classes = {key for group in lone_columns for key in group.by_class if names_a_class(group, key)}
    if len(scored_classes) == 1 and len(named) == len(scores):
        [scored] = scored_classes
        if usual not in (None, scored):
            checked.remark("positive_from_name", label=truth.labels.names[scored])
        return scored
    if usual is not None:
        return usual
    guess = _guessed_positive(checked, classes, named)
    if guess is not None:
        checked.remark("positive_guessed", label=truth.labels.names[guess])
    return guess


def _guessed_positive(checked: CheckedColumns, classes: list[str], named: list[ClassColumns]) -> str | None:
    """The class of the first score column, or of the high scores, or the rarer one where either would do."""
    for group in named:
        if set(group.by_class) == set(classes):
            return next(iter(group.by_class))
    scores = checked.columns(checked.roles.score)
    decisions = [column for column in checked.columns(checked.roles.predicted) if column.share_labelled(classes)]
    if len(scores) == 1 and decisions:
        key = class_of_high_scores(scores[0], decisions[0], classes)
        if key is not None:
            return key
    if decisions or distributions(scores):
        return min(reversed(classes), key=checked.truths[0].labels.counts.__getitem__)
    return None


def class_of_high_scores(score: Column, decisions: Column, classes: list[str]) -> str | None:
    """The class that is predicted for exactly the rows above some threshold, if there is one."""
    codes = decisions.labels.indices_in(classes)
    known = (codes >= 0) & ~np.isnan(score.numbers)
    for index, key in enumerate(classes):
        if separates(score.numbers[known], codes[known] == index):
            return key
    return None
