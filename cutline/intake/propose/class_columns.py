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
    """Tools write the class "high risk" as `high_risk` or `high.risk`."""
    return re.sub(r"(?<=\w)[ _.-]+(?=\w)", " ", key.replace("_", " "))


def _splits(name: str) -> Iterator[tuple[str, str]]:
    """Ways to read a name as a class with something before or after it, the longest class first."""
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
            if (key := known.get(_loose(label_key(part)))) is not None:
                groups.setdefault(pattern, {}).setdefault(key, column)
                break
    return [
        ClassColumns(pattern.strip(_EDGE + "*"), _with_absent_classes(pattern, found, columns))
        for pattern, found in groups.items()
    ]


def _with_absent_classes(pattern: str, found: dict[str, Column], columns: Sequence[Column]) -> dict[str, Column]:
    """Add the columns of classes that have no rows, if the probabilities only sum to 1 with them."""
    before, _, after = pattern.partition("*")
    taken = {column.name: key for key, column in found.items()}
    if not (before or after) and len(found) < 2:
        return found
    alike = [each for each in columns if each.name.startswith(before) and each.name.endswith(after)]
    alike = [each for each in alike if each.name in taken or each.is_probability]
    if len(alike) == len(found) or not sum_to_one(alike):
        return found
    return {taken.get(each.name) or label_key(class_name(each, pattern)) or each.name: each for each in alike}


def class_name(column: Column, pattern: str) -> str:
    before, _, after = pattern.partition("*")
    return column.name.removeprefix(before).removesuffix(after).strip(" _()[]")


def sum_to_one(columns: Sequence[Column]) -> bool:
    if len(columns) < 2 or not all(each.is_probability for each in columns):
        return False
    if abs(sum(each.sample.numbers[0] for each in columns) - 1) > 0.1:  # the first row mostly settles it
        return False
    rows = np.column_stack([each.sample.numbers for each in columns])
    rows = rows[~np.isnan(rows).any(axis=1)]
    return bool(len(rows)) and are_distributions(rows)


def distributions(columns: Sequence[Column]) -> list[list[Column]]:
    """Runs of neighbouring columns that sum to 1 in every row, whatever their names."""
    runs: list[list[Column]] = []
    start = 0
    while start < len(columns):
        total, end = 0.0, start
        # A run's means sum to 1, which finds its end without trying every length.
        while end < len(columns) and columns[end].is_probability and total + columns[end].rough_mean < 1.01:
            total, end = total + columns[end].rough_mean, end + 1
        run = list(columns[start:end])
        if total > 0.9 and any(each.is_continuous for each in run) and sum_to_one(run):
            runs.append(run)
            start = end
        else:
            start += 1
    return runs


def are_numbered(columns: Sequence[Column]) -> bool:
    """Whether the names differ only in a number that may count classes: `logit_0`, but not `model_1`."""
    patterns = {re.sub(r"\d+", "*", each.name) for each in columns}
    return len(columns) > 1 and len(patterns) == 1 and columns[0].words.isdisjoint(vocabulary.MODEL)


def names_a_class(group: ClassColumns, key: str) -> bool:
    """A lone `p_cat` says whose probability it is; `model_1` and `score_2` only number the models."""
    is_short = is_whole(key) or len(key) == 1
    return not is_short or not {"p", "prob", "proba", "probability", "class", "概率"}.isdisjoint(
        vocabulary.words(group.name)
    )


def by_position(columns: Sequence[Column], keys: Sequence[str]) -> ClassColumns | None:
    """Match columns to classes in sorted order, or to class numbers from 0 or 1."""
    orders = [in_natural_order(keys)]
    if all(map(is_whole, keys)):
        orders += [[str(number) for number in range(first, first + len(columns))] for first in (0, 1)]
    order = next((each for each in orders if len(each) == len(columns) and set(keys) <= set(each)), None)
    return None if order is None else ClassColumns(_shared_name(columns), dict(zip(order, columns, strict=True)))


def _shared_name(columns: Sequence[Column]) -> str:
    first = vocabulary.WORD.match(columns[0].name)
    return first[0] if first and all(each.name.startswith(first[0]) for each in columns) else ""
