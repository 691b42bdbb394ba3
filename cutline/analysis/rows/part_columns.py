"""The spare columns that say how rows belong together: a split, folds, or an id on several rows."""

from collections.abc import Collection
from typing import Literal

import numpy as np

from cutline.intake import limits, vocabulary
from cutline.intake.column import Column
from cutline.intake.labels import label_key, polarity
from cutline.intake.predictions import Predictions
from cutline.text.messages import Note, note
from metrics_core.inputs import are_counts

Purpose = Literal["train", "validation", "test"]

_PURPOSES: dict[Purpose, frozenset[str]] = {
    "train": vocabulary.TRAIN,
    "validation": vocabulary.VALIDATION,
    "test": vocabulary.TEST,
}
_MOST_SIDES = 8
_LARGE_WEIGHT = 10


def _named_purpose(text: str, filler: frozenset[str]) -> Purpose | None:
    word = "".join(each for each in vocabulary.words(text) if each not in filler and not each.isdigit())
    return next((purpose for purpose, words in _PURPOSES.items() if word in words), None)


def purpose(column: Column, value: str) -> Purpose | None:
    """By the value's own word, or for a yes/no column such as `is_test` by its name."""
    flagged = _named_purpose(column.name, vocabulary.PART_FILLER) if "is" in column.words else None
    if flagged in ("train", "test") and (sign := polarity(label_key(value))):
        return "train" if (flagged == "train") == (sign > 0) else "test"
    return _named_purpose(value, vocabulary.PART_FILLER)


def _spare(data: Predictions) -> list[Column]:
    return [each for each in data.table.columns.values() if data.is_spare(each.name)]


def splits(data: Predictions) -> list[str]:
    def is_split(column: Column) -> bool:
        if (column.is_typed_number and "is" not in column.words) or not column.has_labels:
            return False
        found = [purpose(column, name) for name in list(column.labels.names.values())[: _MOST_SIDES + 1]]
        known = set(found) - {None}
        if len(found) > _MOST_SIDES or (
            None in found and not (len(known) > 1 and ("train" in known or column.words & vocabulary.SPLIT))
        ):
            return False
        # One value alone splits nothing, but rows that are all training rows must be called so.
        return len(found) > 1 or (known == {"train"} and bool(column.words & vocabulary.SPLIT))

    return [each.name for each in _spare(data) if is_split(each)]


def fold(data: Predictions) -> str | None:
    named = [
        each
        for each in _spare(data)
        if each.words & vocabulary.FOLD and each.words <= vocabulary.FOLD | vocabulary.PART_FILLER
    ]
    return next((each.name for each in named if each.is_discrete and len(each.labels.keys) <= limits.PARTS), None)


def doubts(data: Predictions, taken: Collection[str | None]) -> list[Note]:
    """Signs that the rows are less alike, or less independent, than they are taken to be."""
    spare = [each for each in _spare(data) if each.name not in taken]
    unclear = [each for each in spare if each.words & vocabulary.SPLIT and each.words <= vocabulary.SPLIT_NAME]
    notes = [
        note("split_unclear", column=each.name)
        for each in unclear
        if each.is_discrete and 1 < len(each.labels.keys) <= _MOST_SIDES
    ]
    *_, cluster = taken
    repeated = (each for each in spare if _is_repeated_id(each, data, cluster))
    if column := next(repeated, None):
        notes.append(note("repeated_ids", column=column.name))
    if data.roles.weight and _look_like_amounts(data.table.columns[data.roles.weight], data):
        notes.append(note("weights_as_counts", column=data.roles.weight))
    return notes


def _is_repeated_id(column: Column, data: Predictions, cluster: str | None) -> bool:
    is_an_id = column.words & vocabulary.IDENTIFIER or (column.words and column.words <= vocabulary.SUBJECT)
    if not is_an_id or column.words & vocabulary.NO_SUBJECT or column.sample.is_continuous:
        return False
    ids = column.ids if data.positions is None else column.ids.iloc[data.positions]
    if not 1 < ids.nunique() < ids.count():
        return False
    # An id that lies within the clusters is allowed for already.
    return not cluster or bool((data.table.columns[cluster].ids.groupby(ids).nunique() > 1).any())


def _look_like_amounts(column: Column, data: Predictions) -> bool:
    weight = data.weight
    if weight is None or column.words & vocabulary.COUNT or not are_counts(weight):
        return False
    is_large = weight.mean() >= _LARGE_WEIGHT and len(np.unique(weight[:1000])) >= _LARGE_WEIGHT
    return bool(column.words & vocabulary.AMOUNT or is_large)
