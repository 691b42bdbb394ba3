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
    """The header and the first row of data, told apart from titles above the header and units below it."""
    width = max(map(len, head), default=0)
    limits.require_shape(0, width)
    rows = [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in head]
    filled = [index for index, row in enumerate(rows) if any(row)]
    if not filled:
        raise CutlineError("empty_file")
    kinds = _CellKinds(rows, filled)
    wide = _wide_rows(rows, filled)
    candidates = _header_candidates(kinds, wide)
    if not candidates:
        return Layout(None, wide[0], _skipped_rows_notes(filled, wide[0]))

    # Among equals, the one nearest to the numbers; in a table of words, any later one may be data.
    if kinds.is_numeric.any():
        candidates.reverse()
    best = max(candidates, key=lambda index: _header_merit(rows[index]))
    names = [cell.strip() for cell in head[best]]
    header_top = best
    header_bottom = best
    for upper in (best - 1, best):
        if upper not in filled or upper + 1 not in candidates:
            continue
        combined = _two_row_header(rows[upper], rows[upper + 1])
        if combined:
            names = combined
            header_top = upper
            header_bottom = upper + 1
            break

    notes = list(_skipped_rows_notes(filled, header_top))
    if names == _column_numbers(width):
        notes.append(note("numbered_header"))
    first_row = header_bottom + 1
    below = next((index for index in filled if index > header_bottom), None)
    if below is not None and below != filled[-1] and kinds.is_units(below):
        notes.append(note("units_row", row=str(below + 1)))
        first_row = below + 1
    return Layout(names, first_row, tuple(notes))


def _filled_cells(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _lower_half(indices: list[int]) -> list[int]:
    """The rows that are taken to be data, before the header is known."""
    return indices[len(indices) // 2 :]


def _wide_rows(rows: list[list[str]], filled: list[int]) -> list[int]:
    """The indices of the rows with too many filled cells to be a title."""
    usual_cells = np.median([_filled_cells(rows[index]) for index in _lower_half(filled)])
    fewest_cells = max(min(2, usual_cells), usual_cells / 3)
    return [index for index in filled if _filled_cells(rows[index]) >= fewest_cells]


def _header_candidates(kinds: "_CellKinds", wide: list[int]) -> list[int]:
    """The indices of the rows that may be the header."""
    candidates: list[int] = []
    data_rows = 0
    for index in wide[:_DEEPEST_HEADER]:
        if not kinds.could_be_header(index):
            data_rows += 1
        elif data_rows == 0:
            candidates.append(index)
        elif data_rows < 10 and _role_name_count(kinds.rows[index]) > 0:
            # Metadata such as "Rows,500" can pass for data, but only a header that names a role may follow it.
            has_clear_header = any(_role_name_count(kinds.rows[earlier]) > 1 for earlier in candidates)
            if not has_clear_header:
                candidates.append(index)
    return candidates


def _two_row_header(upper: list[str], lower: list[str]) -> list[str] | None:
    """The names of both rows combined, if groups in the upper row tell repeated names in the lower one apart.

    A group may be written once or over each of its columns.
    """
    groups = pd.Series(upper).replace("", None).ffill().fillna("")
    combined = [f"{group} {name}".strip() for group, name in zip(groups, lower, strict=True)]
    if _has_repeats(lower) and not _has_repeats(combined) and not all(map(_UNIT.fullmatch, lower)):
        return combined
    return None


def _has_repeats(row: list[str]) -> bool:
    names = [cell for cell in row if cell]
    return len(set(names)) < len(names)


def _skipped_rows_notes(filled: list[int], start: int) -> tuple[Note, ...]:
    """A note if any filled row stands above the row `start`."""
    above = sum(index < start for index in filled)
    if not above:
        return ()
    return (note("rows_above_header", count=above, row=str(start + 1)),)


def _role_name_count(row: Sequence[str]) -> int:
    """How many different cells name a role, as "label" and "score" do."""
    role_words = vocabulary.ROLE_WORDS | vocabulary.OUTCOME
    names = (cell for cell in set(row) if len(cell) < 40 and not cell.endswith(":") and not cell[:1].isdigit())
    return sum(not role_words.isdisjoint(vocabulary.words(name)) for name in names)


def _header_merit(row: Sequence[str]) -> tuple[bool, int, int]:
    """A sort key: the best header is no comment, then has the most different names, then names the most roles."""
    names = {cell for cell in row if not _UNIT.fullmatch(cell.lower())}
    role_names = _role_name_count(row)
    is_comment = row[0].startswith("#") and role_names <= 1
    return not is_comment, len(names), role_names


class _CellKinds:
    """Which cells look like the data in their column."""

    def __init__(self, rows: list[list[str]], filled: list[int]) -> None:
        self.rows = rows
        # For each cell.
        cells = np.array(rows, dtype=object)
        self.numbers = parse_numbers(cells.ravel().tolist()).values.reshape(cells.shape)
        self.is_value = np.array([[cell.lower() not in _NO_VALUE for cell in row] for row in rows])
        # For each column.
        body = _lower_half(filled)
        body_numbers = self.numbers[body]
        self.is_numeric = (~np.isnan(body_numbers)).sum(axis=0) > 0.5 * self.is_value[body].sum(axis=0)
        self.is_fractional = np.asarray((np.floor(body_numbers) < body_numbers).any(axis=0))
        # How often each row occurs, and in how many different rows each text does.
        self.row_counts = Counter(map(tuple, rows))
        self.text_counts = Counter(vocabulary.fold(cell) for row in self.row_counts for cell in set(row))

    def could_be_header(self, index: int) -> bool:
        row = self.rows[index]
        if not self.is_numeric.any():
            every_cell_recurs = all(self._recurs(cell) for cell in row if cell)
            return not every_cell_recurs and (self._is_unique(row) or _role_name_count(row) > 1)
        if np.isnan(self.numbers[index, self.is_numeric]).all():
            return bool(self.is_value[index, self.is_numeric].any())
        return self._is_pandas_default_header(index) or self._names_classes_by_number(index)

    def is_units(self, index: int) -> bool:
        """Whether the row gives the columns' units, such as "(kg)"."""
        if self.is_numeric.any():
            has_no_numbers = np.isnan(self.numbers[index, self.is_numeric]).all()
            return bool(has_no_numbers and self.is_value[index, self.is_numeric].all())
        row = self.rows[index]
        has_brackets = any(cell.startswith(("(", "[", "（")) for cell in row)
        return has_brackets and self._is_unique(row) and all(map(_UNIT.fullmatch, row))

    def _is_pandas_default_header(self, index: int) -> bool:
        """Whether it is what pandas writes for a frame without column names, with or without its index."""
        if index != 0 or not self.is_fractional[1:].any():
            return False
        row = self.rows[index]
        numbers = _column_numbers(len(row))
        return row in (numbers, ["", *numbers[:-1]])

    def _names_classes_by_number(self, index: int) -> bool:
        """Whether it heads columns of probabilities with their classes, as label,0,1,2 does."""
        row = self.rows[index]
        is_number = ~np.isnan(self.numbers[index])
        is_numbered = self.is_numeric & is_number
        headings = self.numbers[index, is_numbered]
        counts_up = (
            len(headings) > 1 and (np.floor(headings) == headings).all() and (headings[:-1] < headings[1:]).all()
        )
        if not counts_up or not self.is_fractional[is_numbered].all():
            return False
        has_words = (~is_number & self.is_value[index] & self.is_numeric).any() or _role_name_count(row) > 0
        return bool(has_words) and not self._recurs(row[0])

    def _recurs(self, cell: str) -> bool:
        return self.text_counts[vocabulary.fold(cell)] > 1

    def _is_unique(self, row: list[str]) -> bool:
        return self.row_counts[tuple(row)] == 1


def _column_numbers(width: int) -> list[str]:
    return [str(index) for index in range(width)]
