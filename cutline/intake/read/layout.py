"""Find the header among the first rows of a sheet or a text file."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cutline.intake import limits, vocabulary
from cutline.intake.numbers import parse_numbers
from cutline.text.messages import CutlineError, Note, note

HEAD_ROWS = 200

_DEEPEST_HEADER = 40
_UNIT = re.compile(r"[(\[（].*[)\]）]|[^\w]*|units?|单位|kg|g|mg|m|cm|mm|km|ms|sec|usd|eur|元")
_NO_VALUE = vocabulary.MISSING | vocabulary.MAYBE_MISSING


@dataclass(frozen=True)
class Layout:
    header: list[str] | None
    first_row: int
    """How many rows stand above the data."""
    notes: tuple[Note, ...]


def find_layout(head: Sequence[Sequence[str]]) -> Layout:
    """Tell the header from titles above it, units below it, and data when there is none."""
    width = max(map(len, head), default=0)
    limits.require_shape(0, width)
    rows = [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in head]
    filled = [index for index, row in enumerate(rows) if any(row)]
    if not filled:
        raise CutlineError("empty_file")
    kinds = _CellKinds(rows, filled)
    usual_fill = np.median([sum(map(bool, rows[index])) for index in filled[len(filled) // 2 :]])
    wide = [index for index in filled if sum(map(bool, rows[index])) >= max(min(2, usual_fill), usual_fill / 3)]

    candidates: list[int] = []
    data_rows = 0
    for index in wide[:_DEEPEST_HEADER]:
        if kinds.could_be_header(index):
            # Metadata such as "Rows,500" can pass for data, but only a header with telling names may follow it.
            if not data_rows or (
                data_rows < 10
                and _role_words(rows[index])
                and not any(_role_words(rows[each]) > 1 for each in candidates)
            ):
                candidates.append(index)
        else:
            data_rows += 1
    if not candidates:
        return Layout(None, wide[0], _skipped(filled, wide[0]))

    # Among equals, the one nearest to the numbers; in a table of words, any later one may be data.
    header = max(candidates[:: -1 if kinds.is_numeric.any() else 1], key=lambda index: _header_merit(rows[index]))
    names, top = [cell.strip() for cell in head[header]], header
    for upper in (each for each in (header - 1, header) if each + 1 in candidates and each in filled):
        if combined := _two_rows(rows[upper], rows[upper + 1]):
            names, top, header = combined, upper, upper + 1
            break
    notes, first_row = (
        _skipped(filled, top) + (note("numbered_header"),) * (names == _index_headers(width)[1]),
        header + 1,
    )
    below = next((index for index in filled if index > header), None)
    if below is not None and below != filled[-1] and kinds.is_units(below):
        notes, first_row = (*notes, note("units_row", row=str(below + 1))), below + 1
    return Layout(names, first_row, notes)


def _two_rows(upper: list[str], lower: list[str]) -> list[str] | None:
    """A header whose repeated names are told apart by groups above them, each written once or over every column."""
    groups = pd.Series(upper).replace("", None).ffill().fillna("")
    combined = [f"{group} {name}".strip() for group, name in zip(groups, lower, strict=True)]
    repeats = [sum(map(bool, row)) - len({*row} - {""}) for row in (lower, combined)]
    return combined if repeats[0] > repeats[1] == 0 and not all(map(_UNIT.fullmatch, lower)) else None


def _skipped(filled: list[int], start: int) -> tuple[Note, ...]:
    above = sum(index < start for index in filled)
    return (note("rows_above_header", count=above, row=str(start + 1)),) if above else ()


def _role_words(row: Sequence[str]) -> int:
    named = vocabulary.ROLE_WORDS | vocabulary.OUTCOME
    names = (cell for cell in set(row) if len(cell) < 40 and not cell.endswith(":") and not cell[:1].isdigit())
    return sum(not named.isdisjoint(vocabulary.words(cell)) for cell in names)


def _header_merit(row: Sequence[str]) -> tuple[bool, int, int]:
    names = {cell for cell in row if not _UNIT.fullmatch(cell.lower())}
    return not row[0].startswith("#") or _role_words(row) > 1, len(names), _role_words(row)


class _CellKinds:
    """Which cells look like the data in their column."""

    def __init__(self, rows: list[list[str]], filled: list[int]) -> None:
        self.rows = rows
        cells = np.array(rows, dtype=object)
        self.numbers = parse_numbers(cells.ravel().tolist()).values.reshape(cells.shape)
        self.is_value = np.array([[cell.lower() not in _NO_VALUE for cell in row] for row in rows])
        body = filled[len(filled) // 2 :]
        self.is_numeric = (~np.isnan(self.numbers[body])).sum(axis=0) > 0.5 * self.is_value[body].sum(axis=0)
        self.is_fractional = np.asarray((np.floor(self.numbers[body]) < self.numbers[body]).any(axis=0))
        self.uses = Counter(vocabulary.fold(cell) for row in {*map(tuple, rows)} for cell in {*row})
        self.row_uses = Counter(map(tuple, rows))

    def could_be_header(self, index: int) -> bool:
        row, numbers = self.rows[index], self.numbers[index]
        if not self.is_numeric.any():
            recurs = all(self.uses[vocabulary.fold(cell)] > 1 for cell in row if cell)
            return not recurs and (self.row_uses[tuple(row)] == 1 or _role_words(row) > 1)
        named = numbers[self.is_numeric & ~np.isnan(numbers)]
        if not len(named):
            return bool((self.is_value[index] & self.is_numeric).any())
        # Probability columns are often named for their classes: label,0,1,2.
        has_words = (np.isnan(numbers) & self.is_value[index] & self.is_numeric).any() or _role_words(row) > 0
        in_sequence = len(named) > 1 and bool((np.floor(named) == named).all() and (named[:-1] < named[1:]).all())
        unlike_data = bool(self.is_fractional[self.is_numeric & ~np.isnan(numbers)].all())
        bare_indices = index == 0 and self.is_fractional[1:].any() and row in _index_headers(len(row))
        return bool(
            bare_indices or (in_sequence and has_words and unlike_data and self.uses[vocabulary.fold(row[0])] < 2)
        )

    def is_units(self, index: int) -> bool:
        if self.is_numeric.any():
            return bool(
                np.isnan(self.numbers[index, self.is_numeric]).all() and self.is_value[index, self.is_numeric].all()
            )
        return (
            all(_UNIT.fullmatch(cell) for cell in self.rows[index])
            and self.row_uses[tuple(self.rows[index])] == 1
            and any(cell[:1] in "([（" for cell in self.rows[index] if cell)
        )


def _index_headers(width: int) -> list[list[str]]:
    """What pandas writes for a frame without column names, with and without its index."""
    indices = [str(index) for index in range(width)]
    return [["", *indices[:-1]], indices]
