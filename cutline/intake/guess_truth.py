"""Which column is the truth."""

from collections.abc import Sequence

import numpy as np

from cutline.intake import vocabulary
from cutline.intake.class_columns import are_numbered, distributions, named_classes
from cutline.intake.column import Column
from cutline.messages import CutlineError, Note, QuestionError, note

OUTPUT_ROLES = ("predicted", "score", "model")

_TRUTH_ROLES = ("truth", "label", "outcome")
_ENOUGH_TO_RELATE = 30


def guess_truth(free: Sequence[Column], given_outputs: Sequence[Column]) -> tuple[list[Column], list[Note]]:
    """`free` holds the columns without a role. Several columns mean multilabel data."""
    probabilities = [column for run in distributions(free) for column in run]
    outputs = list(given_outputs) or [each for each in free if each.role in OUTPUT_ROLES or each in probabilities]
    candidates = [each for each in free if each.role != "ignored" and each not in probabilities]
    if len(labels := _paired_labels(candidates, outputs)) > 1:
        unused = tuple(each.name for each in candidates if each.role == "truth" and each not in labels)
        return labels, [note("labels_unused", columns=unused)] if unused else []

    if named := _by_name(candidates, outputs):
        return [_only(named, candidates, outputs)], []

    # `price` beside `predicted_price`.
    subjects = {each.words - vocabulary.PREDICTED - {"y"} for each in outputs if each.words & vocabulary.PREDICTED}
    if len(found := [each for each in candidates if each.words and each.words in subjects]) == 1:
        return found, []

    return _by_values(free, candidates, outputs)


def _by_name(candidates: Sequence[Column], outputs: Sequence[Column]) -> list[Column]:
    """The columns whose names say "truth" most clearly, among those that the outputs could predict."""
    named = [each for each in candidates if each.role in _TRUTH_ROLES]
    fitting = [each for each in named if (each.role == "truth" and each.is_plainly_named) or _fits(each, outputs)]
    fitting = fitting or [each for each in named if each.role == "truth"]
    if not fitting:
        return []
    role = min((each.role for each in fitting), key=_TRUTH_ROLES.index)
    best = [each for each in fitting if each.role == role]
    if plain := [each for each in best if each.is_plainly_named]:
        return [each for each in plain if not vocabulary.stem(each.name)] or plain
    # `has_gold_card` may be a feature, so a plain `label` or `churn` stays in the running.
    return best + [each for each in fitting if each.is_plainly_named]


def _by_values(
    free: Sequence[Column], candidates: Sequence[Column], outputs: Sequence[Column]
) -> tuple[list[Column], list[Note]]:
    """No name settles it, so take a column only if it is the one that the outputs predict."""
    unnamed = [each for each in candidates if each not in outputs]
    decisions = [each for each in outputs if each.role == "predicted" and each.is_two_valued]
    fitting = [each for each in unnamed if _fits(each, outputs) and (not decisions or _is_decided(each, decisions))]
    related = [each for each in fitting if any(_is_related(each, output) for output in outputs)]
    if not outputs:
        related = fitting = [each for each in unnamed if each.is_two_valued] or unnamed
    elif len(unnamed) == 1 and (len(unnamed[0].cells) < _ENOUGH_TO_RELATE or _has_a_class_each(unnamed[0], outputs)):
        related = fitting
    if len(related) == 1 and not _is_a_decision(related[0], outputs):
        return related, [note("truth_guessed", column=related[0].name)]
    if fitting:
        raise QuestionError("which_truth", "truth", [each.name for each in related or fitting])
    # The outputs do not fit this one either, but building on it tells the user why.
    if labels := [each for each in unnamed if each.role == "label"]:
        return [_only(labels, candidates, ())], []
    raise CutlineError("no_truth", columns=tuple(each.name for each in free))


def _paired_labels(candidates: Sequence[Column], outputs: Sequence[Column]) -> list[Column]:
    """Yes/no columns that each have a prediction of the same subject."""
    subjects = {vocabulary.fold(vocabulary.stem(each.name)) for each in outputs} - {""}
    if len(subjects) < 2:
        return []
    paired = {
        subject: each
        for each in candidates
        if each not in outputs
        and (subject := vocabulary.fold(vocabulary.stem(each.name))) in subjects
        and each.is_two_valued
    }
    return list(paired.values())


def _only(found: list[Column], candidates: Sequence[Column], outputs: Sequence[Column]) -> Column:
    """The one named column, unless it may be the model's own decision while another could be the truth."""
    first = found[0]
    rivals = [each for each in found[1:] if not _same_information(first, each)]
    if first.role != "truth" and first.is_two_valued and _is_a_decision(first, outputs):
        keys = frozenset(first.labels.keys)
        rivals += [
            each
            for each in candidates
            if each not in (*found, *outputs) and each.share_labelled(keys) > 0.9 and not _same_information(first, each)
        ]
    elif first.words == {"label"} and not outputs:
        # PyCaret 2 appends its predictions to the data as `Label`.
        keys = frozenset(first.labels.keys if first.is_discrete else ())
        rivals += [
            each
            for each in candidates[: candidates.index(first)]
            if each not in found
            and (first.is_continuous or each.share_labelled(keys) > 0.9)
            and _is_related(each, first)
        ]
    if rivals:
        raise QuestionError("which_truth", "truth", [each.name for each in (first, *rivals)])
    return first


def _same_information(first: Column, second: Column) -> bool:
    """Such as a class's number and its name."""
    if not (first.is_discrete and second.is_discrete):
        return first.cells.equals(second.cells)
    # All rows count, because a sample may hold none of a rare class.
    width = len(second.labels.keys) + 1
    own, other = np.divmod(
        np.flatnonzero(np.bincount((first.labels.codes + 1) * width + second.labels.codes + 1)), width
    )
    return len(own) == len(set(own)) == len(set(other))


def _has_a_class_each(truth: Column, outputs: Sequence[Column]) -> bool:
    return truth.is_discrete and any(2 < len(run) == len(truth.labels.classes()) for run in distributions(outputs))


def _is_decided(truth: Column, decisions: Sequence[Column]) -> bool:
    """Whether some column of decisions uses this column's labels."""
    return truth.is_discrete and any(
        each.share_labelled(frozenset(truth.labels.keys)) > 0.5
        and truth.share_labelled(frozenset(each.labels.keys)) > 0.3
        for each in decisions
    )


def _fits(truth: Column, outputs: Sequence[Column]) -> bool:
    """Whether the outputs could be predictions of this column."""
    if not outputs:
        return truth.is_discrete or truth.is_numeric
    if truth.is_discrete:
        if _is_decided(truth, [each for each in outputs if each.is_discrete and each.role != "score"]):
            return True
        if truth.is_two_valued and any(each.is_numeric for each in outputs):
            return True
        class_scores = outputs if are_numbered(outputs) else [each for each in outputs if each.is_probability]
        if len(class_scores) >= len(truth.labels.classes()):
            return True
        if any(len(group.by_class) > 1 for group in named_classes(outputs, truth.labels.keys)):
            return True
    has_classes = any(each.is_two_valued for each in outputs) or bool(distributions(outputs))
    return truth.is_numeric and not has_classes and any(each.is_numeric and each.role != "score" for each in outputs)


def _as_numbers(column: Column) -> np.ndarray:
    if column.is_numeric or not column.is_discrete:
        return column.sample.numbers
    return np.where(column.sample.labels.codes < 0, np.nan, column.sample.labels.codes)


def _is_related(truth: Column, output: Column) -> bool:
    """Whether the output predicts this column better than chance or the mean would."""
    if truth.is_discrete and output.is_discrete and not truth.is_two_valued:
        keys = truth.labels.keys
        agreement = np.mean(truth.sample.labels.indices_in(keys) == output.sample.labels.indices_in(keys))
        if agreement > max(truth.labels.counts.values()) / len(truth.cells):
            return True
    actual, predicted = _as_numbers(truth), _as_numbers(output)
    both = np.isfinite(actual) & np.isfinite(predicted)
    actual, predicted = actual[both], predicted[both]
    if len(actual) < 3:
        return False
    with np.errstate(all="ignore"):
        if truth.is_two_valued:
            return bool(abs(np.corrcoef(actual, predicted)[0, 1]) * np.sqrt(len(actual)) > 2.5)
        return bool(np.mean((predicted - actual) ** 2) < actual.var())


def _is_a_decision(column: Column, outputs: Sequence[Column]) -> bool:
    """Whether the column follows from an output, so that scoring against it would mean nothing."""
    if any(_same_information(column, each) for each in outputs if each.is_discrete == column.is_discrete):
        return True
    if not column.is_two_valued:
        return False
    second_class = column.sample.labels.codes == 1
    has_decisions = any(each.is_two_valued for each in outputs)
    for output in outputs:
        if output.is_probability and output.is_continuous:
            high = output.sample.numbers >= 0.5
            # A score that is never below 0.5 is the confidence in a decision that must stand somewhere.
            if (high == second_class).all() or (high != second_class).all() or (high.all() and not has_decisions):
                return True
    return False
