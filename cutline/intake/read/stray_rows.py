"""Rows that are not data: repeated headers, totals and remarks."""

from typing import Any

import numpy as np
import pandas as pd

from cutline.intake import vocabulary
from cutline.intake.column import Column
from cutline.intake.pandas_versions import TEXT
from cutline.intake.table import Table
from cutline.text.messages import Note, note
from metrics_core.inputs import Bools, Floats

_FOOTER_ROWS = 5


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
    for end in range(len(frame), max(len(frame) - _FOOTER_ROWS, 2), -1):
        rows = frame.iloc[:end]
        row = int(rows.index[-1])
        remark = _remark(rows.iloc[-1], frame)
        if remark is not None:
            column, text = remark
            notes[row] = note("footer_row", row=str(row), column=column, value=text.strip()[:60])
            continue
        summed_column = _summed_column(rows, table)
        if not summed_column:
            break
        notes[row] = note("sum_row", row=str(row), column=summed_column)
    return notes


def _remark(row: "pd.Series[Any]", frame: pd.DataFrame) -> tuple[str, str] | None:
    """The column and text of the row's first cell that says "Total" or stands alone, and occurs nowhere else."""
    cells = {str(name): value for name, value in row.items() if pd.notna(value)}
    for name, value in cells.items():
        if not isinstance(value, str):
            continue
        says_total = vocabulary.TOTALS.match(vocabulary.fold(value)) is not None
        is_lone_text = len(cells) == 1 and not value[:1].isdigit()
        if (says_total or is_lone_text) and _occurs_once(value, name, frame):
            return name, value
    return None


def _occurs_once(text: str, name: str, frame: pd.DataFrame) -> bool:
    """Whether it stands once in the column `name`, and not in the first rows of any other, as a class would."""
    if (frame[name] == text).sum() != 1:
        return False
    return not any((frame[other].head(1000) == text).any() for other in frame.columns if other != name)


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
    return bool((is_subtotal | is_grand_total).all() and (totals > 1).any())


def _summed_column(frame: pd.DataFrame, table: Table) -> str | None:
    """A column whose last value is the sum of the others, if that holds for every number in the last row."""
    summed = []
    for name in frame.columns:
        last = Column(name, frame[name].tail(1), table.decimal).numbers[0]
        if np.isnan(last):
            continue
        if not _is_sum(last, frame[name].iloc[:-1], table):
            return None
        summed.append(name)
    # A single sum may be chance, unless the row also has an empty cell.
    if len(summed) > 1 or (summed and frame.iloc[-1].isna().any()):
        return summed[0]
    return None


def _is_sum(total: float, cells: "pd.Series[Any]", table: Table) -> bool:
    start = np.nan_to_num(Column("", cells.head(1000), table.decimal).numbers)
    with np.errstate(all="ignore"):
        # The first rows mostly settle it, which spares parsing a long column.
        if np.count_nonzero(start) < 3 or (start.min() >= 0 and start.sum() > 1.01 * total):
            return False
        return bool(np.isclose(np.nansum(Column("", cells, table.decimal).numbers), total, rtol=1e-4, atol=0))
