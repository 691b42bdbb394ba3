"""Binary predictions: what each score or decision means."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.intake import limits, terms
from cutline.intake.build.checked import CheckedColumns
from cutline.intake.build.positive import class_of_high_scores, positive_class
from cutline.intake.column import Column
from cutline.intake.fit import fit
from cutline.intake.labels import is_whole, polarity, usual_positive
from cutline.intake.predictions import Model, Predictions, ScoreSource, column_source
from cutline.intake.propose.class_columns import ClassColumns, distributions, named_classes, names_a_class, sum_to_one
from cutline.intake.propose.confidence import is_confidence_in
from cutline.text import Phrase
from cutline.text.messages import CutlineError, QuestionError
from metrics_core.inputs import Bools


def build_binary(checked: CheckedColumns) -> Predictions:
    [truth], roles = checked.truths, checked.roles
    graded = tuple(each.name for each in checked.columns(roles.predicted) if each.is_numeric and not each.is_discrete)
    predicted = tuple(name for name in roles.predicted if name not in graded)
    checked.roles = roles = replace(roles, score=roles.score + graded, predicted=predicted)
    scores, decisions = checked.columns(roles.score), checked.columns(predicted)
    named = named_classes(scores, truth.labels.keys)
    used = {key for each in decisions for key in each.labels.keys} | {key for each in named for key in each.by_class}
    classes = all_classes = truth.labels.classes(used)
    if len(classes) > 2:  # a remark in the truth column, on a row with no prediction, is not a third class
        present = np.unique(truth.labels.indices_in(classes)[~(scores + decisions)[0].is_missing()])
        classes = [classes[index] for index in present if index >= 0]
    positive = positive_class(checked, classes, named)
    is_positive = checked.flags(truth, positive, all_classes)

    names = {key: each.labels.names[key] for each in (*decisions, truth) for key in each.labels.keys}
    classes, label = [positive, *(key for key in classes if key != positive)], names.get(positive) or roles.positive
    checked.roles = replace(roles, positive=label or positive)
    if scores:
        models = _scored_models(checked, classes, named, scores, decisions)
    else:
        models = [_decisions_model(each, decided(checked, each, truth, classes)) for each in decisions]
    negative = [names[classes[1]]] if len(classes) == 2 else []
    return checked.finish("binary", is_positive, models, [label or positive, *negative])


def _decisions_model(column: Column, flagged: Bools) -> Model:
    source = replace(column_source(column.name), term=_says_positive(column, flagged))
    return Model(column.name, predicted=flagged, sources=(source,))


def _says_positive(column: Column, flagged: Bools) -> terms.Term:
    return terms.is_among(column.name, column.cells[flagged].unique().tolist())


def decided(checked: CheckedColumns, column: Column, truth: Column, classes: Sequence[str]) -> Bools:
    """Which rows were predicted as `classes[0]`, the positive class."""
    own = column.labels.classes(classes)
    if not own:
        raise CutlineError("empty_column", column=column.name)
    if len({*own, *classes}) <= 2 or (len(classes) > 2 and not set(own).isdisjoint(classes)):
        return checked.flags(column, classes[0], own)
    # Yes and no in other words than the truth's. Where no convention links them, yes must go with the positives.
    yes, usual = usual_positive(own), usual_positive(classes)
    said, actual = column.labels.indices_in([yes or ""]) == 0, truth.labels.indices_in(classes[:1]) == 0
    is_linked = usual is not None or (said & actual).mean() > said.mean() * actual.mean()
    if yes is None or not is_linked or not set(own).isdisjoint(classes):
        names = column.labels.names_outside(classes)
        raise CutlineError("labels_differ", column=column.name, labels=names, truth=truth.name)
    positive = yes if usual in (None, classes[0]) else next(key for key in own if key != yes)
    checked.remark("labels_mapped", column=column.name, label=column.labels.names[positive])
    return checked.flags(column, positive, own)


def _scored_models(
    checked: CheckedColumns,
    classes: list[str],
    named: list[ClassColumns],
    scores: list[Column],
    decisions: list[Column],
) -> list[Model]:
    """One model per score column, but one for each set of columns that has a column per class."""
    models: dict[Column, Model | None] = {}
    for group in named:
        if (
            len(group.by_class) > 1
            and classes[0] in group.by_class
            and (model := _of_group(checked, group, classes[0]))
        ):
            models |= dict.fromkeys(group.columns) | {group.by_class[classes[0]]: model}
    for run in distributions([each for each in scores if each not in models]):
        column = _by_position(checked, run, classes, decisions)
        models |= dict.fromkeys(run) | {column: Model(column.name, checked.numbers(column))}
    if (count := len(scores) - sum(each is None for each in models.values())) > limits.MODELS:
        raise CutlineError("too_many_models", count=count, limit=limits.MODELS)
    models |= {each: _single_model(checked, each, classes, decisions) for each in scores if each not in models}
    # A confidence among other scores has no one meaning to record, and is found again.
    if all(each.code != "confidence_score" for each in checked.notes):
        checked.roles = replace(checked.roles, score_is=checked.roles.score_is or "positive")
    return [model for each in scores if (model := models[each])]


def _of_group(checked: CheckedColumns, group: ClassColumns, positive: str) -> Model | None:
    own = group.by_class[positive]
    if len(group.by_class) == 2 and not sum_to_one(group.columns):
        [other] = [each for each in group.columns if each is not own]
        if {"logit", "logits"} & own.words:  # a network's two logits rank the rows by their difference
            checked.remark("logit_difference", column=own.name, other=other.name)
            words = Phrase("phrase.logit_difference", {"column": own.name, "other": other.name})
            source = ScoreSource(words, terms.column(own.name).by("-", terms.column(other.name)))
            return Model(own.name, checked.numbers(own, True) - checked.numbers(other, True), sources=(source,))
        if not names_a_class(group, positive) or fit(own, other).correlation > 0.2:
            return None
        checked.remark("sum_not_one", model=own.name)
    return Model(own.name, checked.numbers(own))


def _by_position(checked: CheckedColumns, run: list[Column], classes: list[str], decisions: list[Column]) -> Column:
    """The positive class's column when the names do not say: the decisions, a word or a convention shows it."""
    found = None
    if len(run) == 2 and decisions and set(decisions[0].labels.classes(classes)) == set(classes):
        found = next((each for each in run if class_of_high_scores(each, decisions[0], classes) == classes[0]), None)
    elif len(run) == 2 == len(classes):
        last = max(classes, key=lambda key: (int(key), "") if is_whole(key) else (0, key))
        usual, leanings = usual_positive(classes), [_leaning(run[0], run[1]), _leaning(run[1], run[0])]
        if usual is not None and leanings[0] != leanings[1]:
            found = run[(leanings[1] > leanings[0]) == (usual == classes[0])]
        elif usual in (None, last):
            found = run[last == classes[0]]
    elif len(run) == 2 and classes == ["1"]:
        found = run[_leaning(run[1], run[0]) >= _leaning(run[0], run[1])]
    if found is None:
        raise QuestionError("which_class_column", "score", [each.name for each in run], label=checked.roles.positive)
    checked.remark("matched_by_position", pairs=(f"{found.name} → {checked.roles.positive}",))
    return found


def _leaning(column: Column, other: Column) -> int:
    """Above 0 if the words that tell two names apart mean "positive", as in `prob_fraud` beside `prob_legit`."""
    return sum(polarity(word) for word in column.words - other.words if len(word) > 1 and not word.isdigit())


def _single_model(checked: CheckedColumns, column: Column, classes: list[str], decisions: list[Column]) -> Model:
    scores, meaning = checked.numbers(column), checked.roles.score_is
    if column.name in checked.roles.lower_is_positive:
        return Model(column.name, 0.0 - scores, sign=-1)
    for source in decisions if meaning != "positive" else ():
        if (meaning == "confidence" and len(decisions) == 1) or is_confidence_in(column, source):
            if not column.is_probability:
                raise CutlineError("confidence_range", column=column.name)
            flagged = decided(checked, source, checked.truths[0], classes)
            checked.remark("confidence_score", column=column.name, predicted=source.name, label=checked.roles.positive)
            if len(checked.roles.score) == 1:
                checked.roles = replace(checked.roles, predicted=(source.name,), score_is="confidence")
            words = Phrase("phrase.converted_confidence", {"column": column.name, "predicted": source.name})
            own = terms.column(column.name)
            rest = terms.rounded(terms.constant(1.0).by("-", own), 15)
            converted = ScoreSource(words, terms.case([(_says_positive(source, flagged), own)], rest))
            # Rounding makes 1 - 0.93 the 0.07 that a file would hold.
            return Model(column.name, np.where(flagged, scores, np.round(1 - scores, 15)), sources=(converted,))
    if meaning == "confidence":
        raise CutlineError("confidence_needs_label", column=column.name)
    if meaning is None and column.is_score_like and len(scores) >= 20 and not (scores < 0.5).any():
        checked.remark("looks_like_confidence", column=column.name)
    return Model(column.name, scores)
