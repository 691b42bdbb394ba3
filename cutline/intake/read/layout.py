"""Find the header among the first rows of a sheet or a text file. The first row that could be one usually is."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cutline.intake import limits, vocabulary
from cutline.intake.column import TRUTHS, named
from cutline.intake.numbers import parse_numbers
from cutline.text.messages import CutlineError, Note, note
from metrics_core.inputs import Bools

HEAD_ROWS = 200
# Text that repeats this often is taken for classes.
ROWS_PER_CLASS = 5

_DEEPEST_HEADER = 40
_UNIT = re.compile(
    r"[(\[（].*[)\]）]|[^\w]*|units?|单位|kg|g|mg|m|cm|mm|km|ms|sec|usd|eur|元|str(ing)?|int(eger)?|float"
)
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
    kinds = _CellKinds(rows, filled, [len(row) for row in head])
    wide = _wide_rows(rows, filled)
    candidates = _header_candidates(kinds, wide)
    if not candidates:
        return Layout(None, wide[0], _skipped_rows_notes(filled, wide[0]))

    best = candidates[0]
    for candidate in candidates[1:]:
        if _is_better_header(kinds, candidate, best):
            best = candidate
    names = [cell.strip() for cell in head[best]]
    header_top = best
    header_bottom = best
    for upper in (best - 1, best):
        if upper not in filled or upper + 1 not in candidates:
            continue
        combined = _two_row_header(kinds, upper)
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
    # An index has no heading, so beside one a header may hold a single name.
    return [index for index in filled if _filled_cells(rows[index]) >= fewest_cells or _is_one_name(rows[index])]


def _is_one_name(row: list[str]) -> bool:
    return len(row) == 2 and bool(row[1])


def _header_candidates(kinds: "_CellKinds", wide: list[int]) -> list[int]:
    """The indices of the rows that may be the header."""
    candidates: list[int] = []
    data_rows = 0
    for index in wide[:_DEEPEST_HEADER]:
        if not kinds.could_be_header(index):
            data_rows += 1
        elif data_rows == 0:
            candidates.append(index)
        elif data_rows < 10 and _role_name_count(kinds.rows[index]) > 0 and not kinds.recurs_below(index):
            # Metadata such as "Rows,500" can pass for data, but only a header that names a role may follow it.
            has_clear_header = any(_role_name_count(kinds.rows[earlier]) > 1 for earlier in candidates)
            if not has_clear_header:
                candidates.append(index)
    return candidates


def _is_better_header(kinds: "_CellKinds", lower: int, upper: int) -> bool:
    """Whether the row `lower` is the header, and `upper` a title. It takes evidence that a row of data cannot give."""
    names = kinds.rows[lower]
    title = kinds.rows[upper]
    more_columns = _columns_headed(names, kinds.has_data) - _columns_headed(title, kinds.has_data)
    if more_columns < 0 or kinds.recurs_below(lower) or all(map(_is_unit, names)):
        return False
    if title[0].startswith("# ") and _role_name_count(title) <= 1:
        return True
    if title[0].endswith((":", "：")) and not names[0].endswith((":", "：")):
        return True
    has_numbers = bool(kinds.is_numeric.any())
    more_roles = _bare_role_name_count(names) - _bare_role_name_count(title)
    if upper + 1 not in kinds.filled and more_roles >= 0:  # an empty line sets the title apart
        return True
    if not has_numbers and _is_title_over_classes(kinds, upper, lower):
        return True
    if more_columns > 0:
        return has_numbers or more_roles > 0
    if more_roles > 0:
        return has_numbers or (_bare_role_name_count(names) > 1 and not kinds.recurs_below(lower, start=upper))
    # Two rows of words over measurements: the nearer one names them.
    has_only_measurements = kinds.is_numeric[kinds.has_data].all() and kinds.is_fractional.any()
    has_as_many_roles = _role_name_count(names) >= _role_name_count(title)
    return bool(has_only_measurements and has_as_many_roles and not _has_repeats(names))


def _is_title_over_classes(kinds: "_CellKinds", upper: int, lower: int) -> bool:
    """Whether `lower` names two columns of classes, and names a prediction or has fewer cells than `upper`.

    As a case, it would need a class in each that no other case has.
    """
    names = [kinds.rows[lower][position] for position in kinds.class_columns(lower + 1)]
    if len(names) < 2 or not all(names) or _has_repeats(names):
        return False
    if any(named(cell) in TRUTHS for cell in kinds.rows[upper]):
        return False
    is_wider = _filled_cells(kinds.rows[upper]) > max(kinds.lengths[lower:])
    return is_wider or any(named(name) == "predicted" for name in names)


def _columns_headed(row: Sequence[str], has_data: Bools) -> int:
    """How many columns with data have a name in the row, or stand before its first name, as an index does."""
    is_headed = np.array([bool(cell) for cell in row])
    is_headed[: is_headed.argmax()] = True
    return int((is_headed & has_data).sum())


def _is_unit(cell: str) -> bool:
    return _UNIT.fullmatch(cell.lower()) is not None


def _two_row_header(kinds: "_CellKinds", upper: int) -> list[str] | None:
    """The names of this row and the next combined, if groups in this one tell repeated names in the next apart.

    A group may be written once or over each of its columns.
    """
    lower = kinds.rows[upper + 1]
    if kinds.recurs_below(upper + 1) or not (kinds.is_fractional.any() or _bare_role_name_count(lower)):
        return None
    groups = pd.Series(kinds.rows[upper]).replace("", None).ffill().fillna("")[kinds.is_used]
    names = pd.Series(lower)[kinds.is_used]
    combined = (groups + " " + names).str.strip().reindex(range(len(lower)), fill_value="").tolist()
    if _has_repeats(list(groups)) and _has_repeats(lower) and not _has_repeats(combined):
        return None if all(map(_is_unit, lower)) else combined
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


def _bare_role_name_count(row: Sequence[str]) -> int:
    """The same for cells of known words only, such as "y_true". A sentence may hold "true" by chance."""
    names = [cell for cell in row if vocabulary.KNOWN.issuperset(vocabulary.words(cell))]
    return _role_name_count(names) + len(vocabulary.SHORT_SCORE.intersection(names))


class _CellKinds:
    """Which cells look like the data in their column."""

    def __init__(self, rows: list[list[str]], filled: list[int], lengths: list[int]) -> None:
        self.rows = rows
        self.lengths = lengths  # before the short rows were filled up
        self.filled = filled
        # For each cell.
        cells = np.array(rows, dtype=object)
        self.numbers = parse_numbers(cells.ravel().tolist()).values.reshape(cells.shape)
        self.is_value = np.array([[cell.lower() not in _NO_VALUE for cell in row] for row in rows])
        # For each column.
        self.is_used = (cells != "").any(axis=0)
        body = _lower_half(filled[1:] or filled)
        self.has_data = (cells[body] != "").any(axis=0)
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
            heads_an_index = index == 0 and not row[0] and self.is_value[self.filled[1:], 0].all()
            return bool(heads_an_index or self.is_value[index, self.is_numeric].any())
        if index == self.filled[0] and self._names_a_column_of_numbers(index):
            return True
        return self._is_pandas_default_header(index) or self._names_classes_by_number(index)

    def recurs_below(self, index: int, start: int | None = None) -> bool:
        """Whether a cell of the row stands again in its column, as a class does, below it or below the row `start`.

        A repeated header does not count.
        """
        row = self.rows[index]
        others = (other for other in self.rows[1 + (index if start is None else start) :] if other != row)
        return any(cell and cell == again for other in others for cell, again in zip(row, other, strict=True))

    def class_columns(self, start: int) -> list[int]:
        """The positions of the columns that hold a few values many times each, from the row `start` down."""
        positions = []
        for position, cells in enumerate(zip(*self.rows[start:], strict=True)):
            values = [cell for cell in cells if cell]
            if 0 < len(set(values)) <= len(values) / ROWS_PER_CLASS:
                positions.append(position)
        return positions

    def is_units(self, index: int) -> bool:
        """Whether the row gives the columns' units, such as "(kg)"."""
        row = self.rows[index]
        if self.recurs_below(index):
            return False
        has_brackets = any(cell.startswith(("(", "[", "（")) for cell in row)
        if not self.is_numeric.any():
            return has_brackets and self._is_unique(row) and all(map(_is_unit, row))
        has_only_words = np.isnan(self.numbers[index]) & self.is_value[index]
        # A class or an id beside the words makes it a case with a stray word.
        has_case = not all(
            _is_unit(cell) for cell, is_numeric in zip(row, self.is_numeric, strict=True) if not is_numeric
        )
        names_roles_again = _bare_role_name_count(row) > 1
        has_measurements = has_brackets or self.is_fractional.any() or all(map(_is_unit, row))
        return bool(has_only_words[self.is_numeric].all() and has_measurements and (names_roles_again or not has_case))

    def _names_a_column_of_numbers(self, index: int) -> bool:
        """Whether it has the only word of a column of numbers, as actual,2023,2024 does."""
        is_word = np.isnan(self.numbers) & self.is_value
        is_named = self.is_numeric & is_word[index] & (is_word.sum(axis=0) == 1)
        return bool(is_named.any())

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
