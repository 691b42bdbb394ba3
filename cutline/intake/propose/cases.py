"""Which rows are the same case, in a table with a row for each case and model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

import numpy as np
import pandas as pd

from cutline.intake import vocabulary
from cutline.intake.column import OUTPUTS, Column
from cutline.intake.labels import Labels, label_name
from cutline.intake.table import Table
from cutline.text.messages import CutlineError, QuestionError
from metrics_core.caching import cached_property
from metrics_core.inputs import Ints

_MOST_KEYS = 8


@dataclass(frozen=True)
class Cases:
    numbers: Ints
    """Each row's case."""
    is_sure: bool = False
    """Whether the key is surely meant for this."""
    is_doubtful: bool = False
    """Whether only the order of the truths matches the rows, and they are sorted by class."""


class ModelNames(Column):
    """A column whose cells name models as they are written. As classes, "null" would be missing, and "A" equal "a"."""

    @cached_property
    def labels(self) -> Labels:
        codes, distinct = pd.factorize(self.ids)
        names = tuple(map(str, distinct))
        counts = np.bincount(codes[codes >= 0], minlength=len(names)).tolist()
        return Labels(
            codes.astype(np.int32), names, {name: name for name in names}, dict(zip(names, counts, strict=True))
        )


def require_cases(table: Table, models: Column, free: Sequence[Column], truth: Column) -> Cases:
    """As `find_cases`, but a question where no key will do."""
    cases = find_cases(table, models, free, truth)
    if cases is None:
        names = [column.name for column in free if column.named not in OUTPUTS]
        if table.file_column:
            raise QuestionError("which_case_in_files", "join_on", names)
        raise QuestionError("which_case", "join_on", names, column=models.name)
    return cases


def find_cases(table: Table, models: Column, free: Sequence[Column], truth: Column) -> Cases | None:
    """By a key that stands once for each model, mostly for all of them, and has one truth."""
    model_count = len(models.labels.keys)
    truths = truth.labels.codes.astype(np.intp) if truth.is_discrete else _group_numbers([truth])
    has_truth = truths >= 0
    for cases in _candidates(table, models, free, truths):
        numbers = cases.numbers
        count = int(numbers.max()) + 1
        is_shared = count * model_count <= 1.5 * len(numbers) or (cases.is_sure and count < len(numbers))
        if numbers.min() < 0 or not is_shared or pd.Index(numbers * model_count + models.labels.codes).has_duplicates:
            continue
        truth_of_case = np.zeros(count, dtype=np.intp)
        truth_of_case[numbers[has_truth]] = truths[has_truth]
        differs = has_truth & (truth_of_case[numbers] != truths)
        if not differs.any():
            return cases
        if cases.is_sure:
            position = int(differs.argmax())
            file = str(models.cells.iloc[position])
            cell = truth.cell(position)
            value = label_name(cell["value"])
            raise CutlineError("truths_differ", file=file, column=truth.name, row=cell["row"], value=value)
    return None


def _candidates(table: Table, models: Column, free: Sequence[Column], truths: Ints) -> Iterator[Cases]:
    """Ways to number the rows by case, the likeliest first."""
    if table.file_column and table.is_joined_by_order:
        yield Cases(_places(models), is_sure=True)
    if table.file_column and table.join_on:
        yield Cases(_group_numbers([table.column(table.join_on[0])]), is_sure=True)
    ids_first = sorted(free, key=lambda column: not _is_an_id(column))
    usable = list(
        islice((column for column in ids_first if column.name != models.name and _can_be_key(column)), _MOST_KEYS)
    )
    for size in (1, 2, 3):
        for key in combinations(usable, size):
            yield Cases(_group_numbers(key), is_sure=bool(table.file_column) and all(map(_is_an_id, key)))
    if truths.min() >= 0 and truths.max() > 0 and models.labels.are_balanced:
        # Without an id, the same truths in the same order show that the rows are the same cases.
        first = truths[models.labels.codes == 0]
        class_count = len(np.unique(first))
        is_sorted = np.count_nonzero(np.diff(first)) < class_count < len(first) / 2
        yield Cases(_places(models), is_doubtful=bool(is_sorted))


def _is_an_id(column: Column) -> bool:
    return bool(column.words & vocabulary.IDENTIFIER)


def _can_be_key(column: Column) -> bool:
    """A rank, like a row number, says where a row stands and not which case it is."""
    if column.is_continuous or column.is_row_number or column.named == "derived":
        return False
    return not column.cells.hasnans


def _places(models: Column) -> Ints:
    """Each row's place among those of its model."""
    codes = pd.Series(models.labels.codes)
    return np.asarray(codes.groupby(codes).cumcount(), np.intp)


def _group_numbers(columns: Sequence[Column]) -> Ints:
    """For each row, a number for its combination of values, or -1 if one is missing."""
    frame = pd.DataFrame({index: column.ids.reset_index(drop=True) for index, column in enumerate(columns)})
    return np.asarray(frame.groupby(list(frame), sort=False).ngroup().fillna(-1), np.intp)
