"""Rows that are not data: repeated headers, totals and remarks."""

from typing import Any

import numpy as np
import pandas as pd

from cutline.intake import vocabulary
from cutline.intake.column import Column
from cutline.intake.pandas_versions import TEXT
from cutline.intake.table import Table
from cutline.text.messages import Note, note

_FOOTER_ROWS = 5


def stray_rows(frame: pd.DataFrame, table: Table) -> dict[int, Note]:
    """A note for each, by row number."""
    return _repeated_headers(frame) | _footers(frame, table) | _subtotals(frame, table)


def _repeated_headers(frame: pd.DataFrame) -> dict[int, Note]:
    """Files that were glued together keep their headers."""
    named = [name for name in frame.columns if not name.startswith("column_")]
    if len(named) < 2 or any(frame[name].dtype != TEXT for name in named):
        return {}
    rows = frame
    for name in named:
        rows = rows[rows[name].str.strip() == name]
    return {row: note("repeated_header", row=str(row)) for row in rows.index}


def _footers(frame: pd.DataFrame, table: Table) -> dict[int, Note]:
    """Totals and remarks below the data."""
    found: dict[int, Note] = {}
    for end in range(len(frame), max(len(frame) - _FOOTER_ROWS, 2), -1):
        rows = frame.iloc[:end]
        cells = {name: value for name, value in rows.iloc[-1].items() if pd.notna(value)}
        remarks = [
            (str(name), value)
            for name, value in cells.items()
            if isinstance(value, str)
            and (
                vocabulary.TOTALS.match(vocabulary.fold(value))
                or (len(cells) == 1 and not any(map(str.isdigit, value[:1])))
            )
            and (frame[name] == value).sum() == 1
            and not any((frame[other].head(1000) == value).any() for other in frame.columns if other != name)
        ]
        row = int(rows.index[-1])
        if remarks:
            found[row] = note("footer_row", row=str(row), column=remarks[0][0], value=remarks[0][1].strip()[:60])
        elif summed := _summed_column(rows, table):
            found[row] = note("sum_row", row=str(row), column=summed)
        else:
            break
    return found


def _subtotals(frame: pd.DataFrame, table: Table) -> dict[int, Note]:
    """Totals above or among the data. "Total" may be a class, so the numbers must add up too."""
    for name in frame.columns[:2]:
        if frame[name].dtype != TEXT:
            continue
        marked = frame[name].str.contains(vocabulary.SUBTOTAL, case=False).to_numpy(bool)
        at = np.flatnonzero(marked)
        for other in frame.columns if 0 < len(at) < len(frame) / 3 else ():
            values = Column(other, frame[other], table.decimal).numbers
            with np.errstate(all="ignore"):
                running = np.nancumsum(np.where(marked, 0, values))
                adds_up = np.isclose(values[at], np.diff(running[at], prepend=0), rtol=1e-4, atol=0)
                adds_up |= np.isclose(values[at], running[-1], rtol=1e-4, atol=0)
            if adds_up.all() and (values[at] > 1).any():
                cells = frame[name].iloc[at]
                return {
                    row: note("footer_row", row=str(row), column=name, value=text[:60])
                    for row, text in zip(cells.index, cells, strict=True)
                }
    return {}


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
    return summed[0] if len(summed) > 1 or (summed and frame.iloc[-1].isna().any()) else None


def _is_sum(total: float, cells: "pd.Series[Any]", table: Table) -> bool:
    start = np.nan_to_num(Column("", cells.head(1000), table.decimal).numbers)
    with np.errstate(all="ignore"):
        # The first rows mostly settle it, which spares parsing a long column.
        if np.count_nonzero(start) < 3 or (start.min() >= 0 and start.sum() > 1.01 * total):
            return False
        return bool(np.isclose(np.nansum(Column("", cells, table.decimal).numbers), total, rtol=1e-4, atol=0))
