"""The spare columns that say how rows belong together: a split, folds, or an id on several rows."""

from typing import Literal

import numpy as np

from cutline.analysis.cache import cached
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


def _named_purpose(text: str) -> Purpose | None:
    words = [word for word in vocabulary.words(text) if word not in vocabulary.PART_FILLER and not word.isdigit()]
    return next((purpose for purpose, names in _PURPOSES.items() if "".join(words) in names), None)


def purpose(column: Column, value: str) -> Purpose | None:
    """By the value's own word, or for a yes/no column such as `is_test` by its name."""
    marks = _named_purpose(column.name) if "is" in column.words else None
    sign = polarity(label_key(value))
    if marks == "train" and sign:
        return "train" if sign > 0 else "test"
    if marks == "test" and sign:
        return "test" if sign > 0 else "train"
    return _named_purpose(value)


def _spare(data: Predictions) -> list[Column]:
    return [column for column in data.table.columns.values() if data.is_spare(column.name)]


@cached()
def splits(data: Predictions) -> list[str]:
    """The columns whose values are words for train, validation and test."""
    return [column.name for column in _spare(data) if _is_split(column)]


def _is_split(column: Column) -> bool:
    if column.is_typed_number and "is" not in column.words:
        return False
    # The sample spares a pass over a long column of dates or ids.
    if not all(part.has_labels and len(part.labels.names) <= _MOST_SIDES for part in (column.sample, column)):
        return False
    purposes = [purpose(column, name) for name in column.labels.names.values()]
    known = set(purposes) - {None}
    is_named_split = bool(column.words & vocabulary.SPLIT)
    if None in purposes:
        return len(known) > 1 and ("train" in known or is_named_split)
    # One value alone splits nothing, but rows that are all training rows must be called so.
    return len(purposes) > 1 or (known == {"train"} and is_named_split)


@cached()
def fold(data: Predictions) -> str | None:
    for column in _spare(data):
        is_named_fold = column.words & vocabulary.FOLD and column.words <= vocabulary.FOLD | vocabulary.PART_FILLER
        if is_named_fold and column.is_discrete and len(column.labels.keys) <= limits.PARTS:
            return column.name
    return None


@cached(keep=4)
def doubts(data: Predictions, split: str | None, fold: str | None, cluster: str | None) -> list[Note]:
    """Signs that the rows are less alike, or less independent, than they are taken to be."""
    spare = [column for column in _spare(data) if column.name not in (split, fold, cluster)]
    notes = [note("split_unclear", column=column.name) for column in spare if _may_be_split(column)]
    repeated = next((column for column in spare if _is_repeated_id(column, data, cluster)), None)
    if repeated:
        notes.append(note("repeated_ids", column=repeated.name))
    if data.roles.weight and _look_like_amounts(data.table.columns[data.roles.weight], data):
        notes.append(note("weights_as_counts", column=data.roles.weight))
    return notes


def _may_be_split(column: Column) -> bool:
    if not (column.words & vocabulary.SPLIT and column.words <= vocabulary.SPLIT_NAME):
        return False
    return column.is_discrete and 1 < len(column.labels.keys) <= _MOST_SIDES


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
