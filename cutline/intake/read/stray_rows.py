"""Rows that are not data: repeated headers, totals and remarks."""

import re
from typing import Any

import numpy as np
import pandas as pd

from cutline.intake import vocabulary
from cutline.intake.column import Column
from cutline.intake.pandas_versions import TEXT
from cutline.intake.read.layout import ROWS_PER_CLASS
from cutline.intake.table import Table
from cutline.text.messages import Note, note
from metrics_core.inputs import Bools, Floats

_FOOTER_ROWS = 5
_SAMPLE_ROWS = 1000
_FEWEST_SUMMED = 5
_PHRASE = r"[\s:：，。]"


def stray_rows(frame: pd.DataFrame, table: Table) -> dict[int, Note]:
    """A note for each row that is not data, by row number."""
    return _repeated_headers(frame) | _footers(frame, table) | _subtotals(frame, table)


def _repeated_headers(frame: pd.DataFrame) -> dict[int, Note]:
    """Rows that repeat the header, as in files that were concatenated."""
    named = [name for name in frame.columns if not name.startswith("column_")]
    if len(named) < 2 or any(frame[name].dtype != TEXT for name in named):
        return {}
    rows = frame
    for name in named:
        rows = rows[rows[name].str.strip() == name]
    return {row: note("repeated_header", row=str(row)) for row in rows.index}


def _footers(frame: pd.DataFrame, table: Table) -> dict[int, Note]:
    """Totals and remarks below the data."""
    notes: dict[int, Note] = {}
    if frame.shape[1] < 2:
        return notes
    for end in range(len(frame), max(len(frame) - _FOOTER_ROWS, 2), -1):
        rows = frame.iloc[:end]
        row = int(rows.index[-1])
        cells = rows.iloc[-1].dropna()
        column = next((str(name) for name in cells.index if _marks_footer(str(name), rows, table)), None)
        if column is not None:
            notes[row] = note("footer_row", row=str(row), column=column, value=cells[column].strip()[:60])
            continue
        summed_column = _summed_column(rows, table)
        if summed_column:
            notes[row] = note("sum_row", row=str(row), column=summed_column)
        elif len(cells) > 1:
            break
    return notes


def _marks_footer(name: str, rows: pd.DataFrame, table: Table) -> bool:
    """Whether the last row's cell in this column says "Total" or stands alone, and cannot be an id or a class."""
    last = rows.iloc[-1]
    text = last[name]
    if not isinstance(text, str):
        return False
    says_total = _says_total(text)
    is_lone_text = last.count() == 1 and not text[:1].isdigit()
    if not (says_total or is_lone_text) or not _occurs_once(text, name, rows):
        return False
    # Other footers may stand just above this one.
    above = rows.iloc[: max(len(rows) - _FOOTER_ROWS, 2)].head(_SAMPLE_ROWS)
    cells = above[name].dropna().astype(TEXT)
    holds_classes = cells.nunique() <= len(cells) / ROWS_PER_CLASS
    if _is_unlike(text, cells) or (is_lone_text and holds_classes):
        return True
    has_new_gap = bool((last.isna() & above.notna().all()).any())
    return says_total and (has_new_gap or _summarises(name, rows, table))


def _says_total(text: object) -> bool:
    return isinstance(text, str) and vocabulary.TOTALS.match(vocabulary.fold(text)) is not None


def _is_unlike(text: str, cells: "pd.Series[str]") -> bool:
    """Whether it is mere punctuation, a word among numbers or numbered ids, or a phrase among single words."""
    if cells.empty or not re.search(r"\w", text) or Column("", cells).is_numeric:
        return True
    if cells.str.contains(r"\d").all() and not re.search(r"\d", text):
        return True
    return bool(re.search(_PHRASE, text.strip())) and not cells.str.strip().str.contains(_PHRASE).any()


def _summarises(name: str, rows: pd.DataFrame, table: Table) -> bool:
    """Whether a number in the last row is the sum of its column, or its mean."""
    footers = [row for row, text in rows[name].tail(_FOOTER_ROWS).items() if _says_total(text)]
    for other in rows.columns:
        last = Column(other, rows[other].tail(1), table.decimal).numbers[0]
        if np.isnan(last):
            continue
        values = Column(other, rows[other].drop(footers), table.decimal).numbers
        values = values[np.isfinite(values)]
        # An id or a class may equal a sum or a mean by chance.
        if len(values) < _FEWEST_SUMMED or (last % 1 == 0 and values.min() <= last <= values.max() + 1):
            continue
        decimals = len(np.format_float_positional(last).partition(".")[2])
        if np.isclose(last, np.round([values.sum(), values.mean()], decimals), rtol=1e-4, atol=0).any():
            return True
    return False


def _occurs_once(text: str, name: str, frame: pd.DataFrame) -> bool:
    """Whether it stands once in the column `name`, and not in the first rows of any other, as a class would."""
    if (frame[name] == text).sum() != 1:
        return False
    return not any((frame[other].head(_SAMPLE_ROWS) == text).any() for other in frame.columns if other != name)


def _subtotals(frame: pd.DataFrame, table: Table) -> dict[int, Note]:
    """Totals above or among the data. "Total" may be a class, so the numbers must add up too."""
    for name in frame.columns[:2]:
        if frame[name].dtype != TEXT:
            continue
        says_total = frame[name].str.contains(vocabulary.SUBTOTAL, case=False).to_numpy(bool)
        if not 0 < np.count_nonzero(says_total) < len(frame) / 3:
            continue
        if any(_adds_up(Column(other, frame[other], table.decimal).numbers, says_total) for other in frame.columns):
            cells = frame[name][says_total]
            return {
                row: note("footer_row", row=str(row), column=name, value=text[:60])
                for row, text in zip(cells.index, cells, strict=True)
            }
    return {}


def _adds_up(values: Floats, is_total: Bools) -> bool:
    """Whether each total is the sum of the rows since the total before it, or of all rows."""
    totals = values[is_total]
    with np.errstate(all="ignore"):
        running_sum = np.nancumsum(np.where(is_total, 0, values))
        is_subtotal = np.isclose(totals, np.diff(running_sum[is_total], prepend=0), rtol=1e-4, atol=0)
        is_grand_total = np.isclose(totals, running_sum[-1], rtol=1e-4, atol=0)
    # In a column of ids or classes, 3 follows 1 and 2 by chance.
    exceeds_rows = totals.max() > np.nanmax(values[~is_total], initial=0) + 1
    return bool((is_subtotal | is_grand_total).all() and exceeds_rows)


def _summed_column(frame: pd.DataFrame, table: Table) -> str | None:
    """A column whose last value is the sum of the others, if that holds for every number in the last row."""
    summed = []
    is_beyond_chance = False
    for name in frame.columns:
        last = Column(name, frame[name].tail(1), table.decimal).numbers[0]
        if np.isnan(last):
            continue
        cells = frame[name].iloc[:-1]
        start = np.nan_to_num(Column("", cells.head(_SAMPLE_ROWS), table.decimal).numbers)
        if not _is_sum(last, start, cells, table):
            return None
        summed.append(name)
        # Labels of -1 and 1 often add up to one of themselves.
        is_unlike_a_row = last % 1 != 0 or abs(last) > abs(start).max()
        if is_unlike_a_row and np.count_nonzero(start) >= _FEWEST_SUMMED:
            is_beyond_chance = True
    # A single sum may be chance, unless the row also has an empty cell.
    if is_beyond_chance and (len(summed) > 1 or frame.iloc[-1].isna().any()):
        return summed[0]
    return None


def _is_sum(total: float, start: Floats, cells: "pd.Series[Any]", table: Table) -> bool:
    with np.errstate(all="ignore"):
        # The first numbers mostly settle it, which spares parsing a long column.
        if np.isinf(total) or (start.min() >= 0 and start.sum() > 1.01 * total):
            return False
        return bool(np.isclose(np.nansum(Column("", cells, table.decimal).numbers), total, rtol=1e-4, atol=0))
