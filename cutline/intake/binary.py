"""Binary predictions: which class is positive, and what each score means."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.intake import vocabulary
from cutline.intake.class_columns import ClassColumns, distributions, named_classes, sum_to_one
from cutline.intake.column import Column
from cutline.intake.confidence import as_positive_score, is_confidence, separates
from cutline.intake.draft import Draft
from cutline.intake.guess_outputs import decision_columns, spare_labels
from cutline.intake.labels import is_whole, label_key, polarity, usual_positive
from cutline.intake.predictions import Model, Predictions
from cutline.messages import CutlineError, QuestionError
from cutline.text import Phrase
from metrics_core.inputs import Bools


def build_binary(draft: Draft) -> Predictions:
    [truth] = draft.columns(draft.roles.truth)
    scores, decisions = draft.columns(draft.roles.score), draft.columns(draft.roles.predicted)
    if graded := [each for each in decisions if each.is_numeric and not each.is_discrete]:
        scores, decisions = scores + graded, [each for each in decisions if each not in graded]
    named = named_classes(scores, truth.labels.keys)
    used = {key for each in decisions for key in each.labels.keys} | {key for each in named for key in each.by_class}
    classes = _classes_with_predictions(truth, truth.labels.classes(used), scores + decisions)
    positive = _positive(draft, truth, classes, named, scores, decisions)
    is_positive = draft.flags(truth, positive, truth.labels.classes(used))

    names = {**{key: each.labels.names[key] for each in decisions for key in each.labels.keys}, **truth.labels.names}
    positive_name = names.get(positive) or draft.roles.positive or positive
    negatives = [key for key in classes if key != positive]
    draft.roles = replace(draft.roles, score=_names(scores), predicted=_names(decisions), positive=positive_name)
    if scores:
        models = _scored_models(draft, truth, [positive, *negatives], named, scores, decisions)
    else:
        models = [Model(each.name, predicted=decided(draft, each, [positive, *negatives])) for each in decisions]
    negative_name = [names[negatives[0]]] if len(negatives) == 1 else []
    return draft.finish("binary", is_positive, models, [positive_name, *negative_name])


def _names(columns: Sequence[Column]) -> tuple[str, ...]:
    return tuple(each.name for each in columns)


def _classes_with_predictions(truth: Column, classes: list[str], outputs: Sequence[Column]) -> list[str]:
    """A remark in the truth column, on a row with no prediction, is not a third class."""
    if len(classes) <= 2:
        return classes
    present = np.unique(truth.labels.indices_in(classes)[~outputs[0].is_missing()])
    return [classes[index] for index in present if index >= 0]


def _positive(
    draft: Draft,
    truth: Column,
    classes: list[str],
    named: list[ClassColumns],
    scores: list[Column],
    decisions: list[Column],
) -> str:
    names = [truth.labels.names[key] for key in classes]
    if not classes:
        raise CutlineError("empty_column", column=truth.name)
    if draft.roles.positive is not None:
        key = label_key(draft.roles.positive)
        if not key or (key not in classes and len(classes) > 1):
            raise QuestionError("unknown_positive", "positive", names, label=draft.roles.positive, column=truth.name)
        if len(classes) > 2:
            draft.remark("against_the_rest", label=truth.labels.names[key], count=len(classes))
        return key
    if len(classes) > 2:
        rarest = min(classes, key=truth.labels.counts.__getitem__)
        cell = truth.cell(int(np.argmax(truth.labels.indices_in([rarest]) == 0)))
        raise QuestionError("more_than_two_classes", "positive", names, column=truth.name, count=len(classes), **cell)

    if len(classes) == 1:
        predicted = [key for each in decisions for key in each.labels.classes() if key != classes[0]]
        implied = "1" if classes[0] in ("0", "-1") else classes[0] if polarity(classes[0]) > 0 else None
        found = usual_positive([classes[0], *predicted[:1]]) or implied
        if found is None:
            raise QuestionError("one_class_which", "positive", names, column=truth.name)
        return found
    return _one_of_two(draft, truth, classes, named, scores, decisions)


def _one_of_two(
    draft: Draft,
    truth: Column,
    classes: list[str],
    named: list[ClassColumns],
    scores: list[Column],
    decisions: list[Column],
) -> str:
    # A lone `p_cat` says whose probability it is; `model_1` and `score_2` only number the models.
    lone = {key for each in named if len(each.by_class) == 1 for key in each.by_class if _names_a_class(each, key)}
    if len(lone) == 1 and len(named) == len(scores):
        [own] = lone
        if usual_positive(classes) not in (None, own):
            draft.remark("positive_from_name", label=truth.labels.names[own])
        return own
    if (usual := usual_positive(classes)) is not None:
        return usual
    key = next((next(iter(each.by_class)) for each in named if set(each.by_class) == set(classes)), None)
    if key is None and len(scores) == 1 and decisions:
        key = _class_of_high_scores(scores[0], decisions[0], classes)
    if key is None and (decisions or distributions(scores)):
        key = min(reversed(classes), key=truth.labels.counts.__getitem__)
    if key is None:
        raise QuestionError(
            "which_positive", "positive", [truth.labels.names[each] for each in classes], column=truth.name
        )
    draft.remark("positive_guessed", label=truth.labels.names[key])
    return key


def _names_a_class(group: ClassColumns, key: str) -> bool:
    words = set(vocabulary.words(group.name))
    if is_whole(key) or len(key) == 1:
        return bool(words & {"p", "prob", "proba", "probability", "class", "概率"})
    return True


def _class_of_high_scores(score: Column, decisions: Column, classes: list[str]) -> str | None:
    codes = decisions.labels.indices_in(classes)
    known = (codes >= 0) & ~np.isnan(score.numbers)
    return next(
        (key for index, key in enumerate(classes) if separates(score.numbers[known], codes[known] == index)), None
    )


def decided(draft: Draft, column: Column, classes: Sequence[str]) -> Bools:
    """Which rows were predicted as `classes[0]`, the positive class."""
    own = column.labels.classes(classes)
    if not own:
        raise CutlineError("empty_column", column=column.name)
    if len({*own, *classes}) <= 2 or (len(classes) > 2 and not set(own).isdisjoint(classes)):
        return draft.flags(column, classes[0], own)
    # 0/1 decisions against a truth of no/yes.
    own_positive, usual = usual_positive(own), usual_positive(classes)
    if own_positive is None or usual is None or not set(own).isdisjoint(classes):
        names = column.labels.names_outside(classes)
        raise CutlineError("labels_differ", column=column.name, labels=names, truth=draft.roles.truth[0])
    positive = own_positive if usual == classes[0] else next(key for key in own if key != own_positive)
    draft.remark("labels_mapped", column=column.name, label=column.labels.names[positive])
    return draft.flags(column, positive, own)


def _scored_models(
    draft: Draft,
    truth: Column,
    classes: list[str],
    named: list[ClassColumns],
    scores: list[Column],
    decisions: list[Column],
) -> list[Model]:
    """One model per score column, but one for each set of columns that has a column per class."""
    positive = classes[0]
    models: dict[str, Model] = {}
    taken: list[Column] = []
    for group in named:
        if (
            len(group.by_class) > 1
            and positive in group.by_class
            and (model := _group_model(draft, group, positive)) is not None
        ):
            models[model.name] = model
            taken += group.columns
    for run in distributions([each for each in scores if each not in taken]):
        column = _by_position(draft, run, classes, decisions)
        models[column.name] = Model(column.name, draft.numbers(column))
        taken += run
    singles = [each for each in scores if each not in taken]
    for column in singles:
        models[column.name] = _single_model(draft, truth, column, classes, decisions)
    # A confidence among other scores has no one meaning to record, and is found again.
    if all(each.code != "confidence_score" for each in draft.notes):
        draft.roles = replace(draft.roles, score_is=draft.roles.score_is or "positive")
    return [models[each.name] for each in scores if each.name in models]


def _group_model(draft: Draft, group: ClassColumns, positive: str) -> Model | None:
    own = group.by_class[positive]
    if sum_to_one(group.columns) or len(group.by_class) > 2:
        return Model(own.name, draft.numbers(own))
    if not {"logit", "logits"} & own.words:
        return None
    # A network's two logits rank the rows by their difference.
    [other] = [each for each in group.columns if each is not own]
    draft.remark("logit_difference", column=own.name, other=other.name)
    source = Phrase("phrase.logit_difference", {"column": own.name, "other": other.name})
    return Model(own.name, draft.numbers(own, finite=True) - draft.numbers(other, finite=True), sources=(source,))


def _by_position(draft: Draft, run: list[Column], classes: list[str], decisions: list[Column]) -> Column:
    """The positive class's column when the names do not say: the decisions, a word or a convention shows it."""
    found = None
    if len(run) == 2 and decisions and set(decisions[0].labels.classes(classes)) == set(classes):
        found = next((each for each in run if _class_of_high_scores(each, decisions[0], classes) == classes[0]), None)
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
        raise QuestionError("which_class_column", "score", _names(run), label=draft.roles.positive)
    draft.remark("matched_by_position", pairs=(f"{found.name} → {draft.roles.positive}",))
    return found


def _leaning(column: Column, other: Column) -> int:
    """Above 0 if the words that tell two names apart mean "positive", as in `prob_fraud` beside `prob_legit`."""
    return sum(polarity(word) for word in column.words - other.words if len(word) > 1 and not word.isdigit())


def _single_model(draft: Draft, truth: Column, column: Column, classes: list[str], decisions: list[Column]) -> Model:
    scores, meaning = draft.numbers(column), draft.roles.score_is
    if meaning == "positive":
        return Model(column.name, scores)
    for source in decisions or _unused_decisions(draft, truth):
        # A trial on a draft of its own, so that a column that turns out not to matter leaves out no rows.
        trial = Draft(draft.table, draft.roles, ())
        try:
            flagged = decided(trial, source, classes)
        except CutlineError:
            continue
        if (meaning == "confidence" and len(decisions) <= 1) or is_confidence(column, flagged, ~source.is_missing()):
            if not column.is_probability:
                raise CutlineError("confidence_range", column=column.name)
            draft.remark("confidence_score", column=column.name, predicted=source.name, label=draft.roles.positive)
            if len(draft.roles.score) == 1:
                draft.roles = replace(draft.roles, predicted=(source.name,), score_is="confidence")
            converted = Phrase("phrase.converted_confidence", {"column": column.name, "predicted": source.name})
            return Model(column.name, as_positive_score(scores, decided(draft, source, classes)), sources=(converted,))
    if meaning == "confidence":
        raise CutlineError("confidence_needs_label", column=column.name)
    if column.is_probability and column.is_continuous and len(scores) >= 20 and not (scores < 0.5).any():
        draft.remark("looks_like_confidence", column=column.name)
    return Model(column.name, scores)


def _unused_decisions(draft: Draft, truth: Column) -> list[Column]:
    free = [each for each in draft.table.columns.values() if each is not truth and each.name not in draft.roles.score]
    return decision_columns(truth, free) + spare_labels(truth, free)
