"""Sets of score columns that are one model: a column for each class."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cutline.intake import vocabulary
from cutline.intake.column import Column
from cutline.intake.labels import in_natural_order, is_whole, label_key
from metrics_core.multiclass import are_distributions

_EDGE = " _.-:=()[]"
_PROBABILITY_WORDS = frozenset({"p", "prob", "proba", "probability", "class", "概率"})
# Where a name can be cut: beside punctuation, a number or a non-ASCII character, and inside camelCase.
_BOUNDARY = re.compile(
    r"(?<=[\W_])|(?=[\W_])|(?<=\D)(?=\d)|(?<=\d)(?=\D)|(?<=[a-z])(?=[A-Z])|(?<=[^\x00-\x7f])|(?=[^\x00-\x7f])"
)


@dataclass(frozen=True)
class ClassColumns:
    name: str
    """What the columns' names share."""
    by_class: dict[str, Column]

    @property
    def columns(self) -> list[Column]:
        return list(self.by_class.values())


def _loose(key: str) -> str:
    """The key with spaces between its words, since tools write "high risk" as `high_risk` or `high.risk`."""
    return re.sub(r"(?<=\w)[ _.-]+(?=\w)", " ", key.replace("_", " "))


def _splits(name: str) -> Iterator[tuple[str, str]]:
    """Ways to read a name as a pattern and a class, such as ("p_*", "cat"), the longest class first."""
    name = name[:200]
    cuts = sorted({0, len(name), *(match.start() for match in _BOUNDARY.finditer(name))})
    for cut in cuts:
        yield name[:cut] + "*", name[cut:]
        yield name[:cut] + "*", name[cut:].rstrip(")]")
    for cut in reversed(cuts):
        yield "*" + name[cut:], name[:cut]


def named_classes(columns: Sequence[Column], keys: Sequence[str]) -> list[ClassColumns]:
    """Group the columns that are named for a class by the rest of their names. A group may lack classes."""
    known = {_loose(key): key for key in keys}
    groups: dict[str, dict[str, Column]] = {}
    for column in columns:
        for pattern, part in _splits(column.name):
            key = known.get(_loose(label_key(part)))
            if key is not None:
                groups.setdefault(pattern, {}).setdefault(key, column)
                break
    return [
        ClassColumns(pattern.strip(_EDGE + "*"), _with_absent_classes(pattern, by_class, columns))
        for pattern, by_class in groups.items()
    ]


def _with_absent_classes(pattern: str, by_class: dict[str, Column], columns: Sequence[Column]) -> dict[str, Column]:
    """Add the columns of classes that have no rows, if the probabilities only sum to 1 with them."""
    before, _, after = pattern.partition("*")
    if not (before or after) and len(by_class) < 2:
        return by_class
    key_by_name = {column.name: key for key, column in by_class.items()}
    alike = [column for column in columns if column.name.startswith(before) and column.name.endswith(after)]
    alike = [column for column in alike if column.name in key_by_name or column.is_probability]
    if len(alike) == len(by_class) or not sum_to_one(alike):
        return by_class
    completed = {}
    for column in alike:
        key = key_by_name.get(column.name) or label_key(_class_name(column, pattern)) or column.name
        completed[key] = column
    return completed


def _class_name(column: Column, pattern: str) -> str:
    """The part of the column's name that stands for the pattern's `*`."""
    before, _, after = pattern.partition("*")
    return column.name.removeprefix(before).removesuffix(after).strip(" _()[]")


def predicted_classes(decisions: Sequence[Column], groups: Sequence[ClassColumns]) -> set[str]:
    """The classes that some row is predicted as, or that have a score column."""
    decided = {key for column in decisions for key in column.labels.keys}
    return decided | {key for group in groups for key in group.by_class}


def sum_to_one(columns: Sequence[Column]) -> bool:
    if len(columns) < 2 or not all(column.is_probability for column in columns):
        return False
    if abs(sum(column.sample.numbers[0] for column in columns) - 1) > 0.1:  # the first row mostly settles it
        return False
    rows = np.column_stack([column.sample.numbers for column in columns])
    rows = rows[~np.isnan(rows).any(axis=1)]
    return bool(len(rows)) and are_distributions(rows)


def distributions(columns: Sequence[Column]) -> list[list[Column]]:
    """Runs of neighbouring columns that sum to 1 in every row, whatever their names."""
    runs: list[list[Column]] = []
    start = 0
    while start < len(columns):
        total = 0.0
        end = start
        # A run's means sum to 1, which finds its end without trying every length.
        while end < len(columns) and columns[end].is_probability and total + columns[end].rough_mean < 1.01:
            total += columns[end].rough_mean
            end += 1
        run = list(columns[start:end])
        if total > 0.9 and any(column.is_continuous for column in run) and sum_to_one(run):
            runs.append(run)
            start = end
        else:
            start += 1
    return runs


def are_numbered(columns: Sequence[Column]) -> bool:
    """Whether the names differ only in a number that may count classes: `logit_0`, but not `model_1`."""
    patterns = {re.sub(r"\d+", "*", column.name) for column in columns}
    return len(columns) > 1 and len(patterns) == 1 and columns[0].words.isdisjoint(vocabulary.MODEL)


def names_a_class(group: ClassColumns, key: str) -> bool:
    """Whether a lone column says whose probability it is, as `p_cat` does. `score_2` only numbers a model."""
    if not is_whole(key) and len(key) != 1:
        return True
    return not _PROBABILITY_WORDS.isdisjoint(vocabulary.words(group.name))


def by_position(columns: Sequence[Column], keys: Sequence[str]) -> ClassColumns | None:
    """Match columns to classes in sorted order, or to class numbers from 0 or 1."""
    orders = [in_natural_order(keys)]
    if all(map(is_whole, keys)):
        orders += [[str(number) for number in range(first, first + len(columns))] for first in (0, 1)]
    for order in orders:
        if len(order) == len(columns) and set(keys) <= set(order):
            return ClassColumns(_shared_name(columns), dict(zip(order, columns, strict=True)))
    return None


def _shared_name(columns: Sequence[Column]) -> str:
    """The model or the word that all the names start with, or ""."""
    models = {column.name.rpartition(": ")[0] for column in columns}
    if len(models) == 1 and "" not in models:
        return models.pop()
    first = vocabulary.WORD.match(columns[0].name)
    return first[0] if first and all(column.name.startswith(first[0]) for column in columns) else ""
