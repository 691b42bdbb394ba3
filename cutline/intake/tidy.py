"""What every table needs, whatever its format: distinct names, one value a cell, and only rows of data."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cutline.intake import limits, vocabulary
from cutline.intake.column import Column, role_by_name
from cutline.intake.table import Table
from cutline.messages import CutlineError, Note, note

_VECTOR = re.compile(r"\[\s*[-+.\deE]+([,\s]+[-+.\deE]+)*\s*\]")
_FOOTER_ROWS = 5
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b"))


def tidy(table: Table) -> Table:
    names = _distinct_names(table.frame.columns)
    columns: dict[str, pd.Series[Any]] = {}
    for position, name in enumerate(names):
        cells = table.frame.iloc[:, position]
        if str(table.frame.columns[position]).strip() or cells.notna().any():
            columns.update(_one_value_a_cell(name, cells))
    limits.require_shape(len(table.frame), len(columns))
    frame = pd.DataFrame(columns, copy=False)
    if frame.shape[1] and frame.iloc[:, 0].isna().any():
        frame = frame.dropna(how="all")
    if frame.empty:
        raise CutlineError("no_rows")
    dropped = {**_repeated_headers(frame), **_footers(frame, table)}
    if dropped:
        frame = frame.drop(index=list(dropped))
    if frame.empty:
        raise CutlineError("no_rows")
    notes = (*table.notes, *list(dropped.values())[:_FOOTER_ROWS])
    return replace(table, frame=frame, notes=notes, rows_dropped=len(dropped))


def _distinct_names(headings: "pd.Index[Any]") -> list[str]:
    names: dict[str, None] = {}
    for position, heading in enumerate(headings, 1):
        base = name = _valid(str(heading)).translate(_INVISIBLE).strip() or f"column_{position}"
        copies = 1
        while name in names:
            copies += 1
            name = f"{base} ({copies})"
        names[name] = None
    return list(names)


def _valid(text: str) -> str:
    """JSON can hold half of a surrogate pair, which nothing can show."""
    return text.encode(errors="replace").decode()


def _one_value_a_cell(name: str, cells: "pd.Series[Any]") -> Iterator[tuple[str, "pd.Series[Any]"]]:
    """Spread a vector such as [0.8, 0.2] over columns, and make any other object text."""
    if cells.dtype.kind in "iufbMm":
        yield name, cells
        return
    if cells.dtype == object:
        cells = cells.map(_as_text, na_action="ignore").astype("str")
    head = cells.head(50).dropna().astype(str).str.strip()
    # Feature vectors can be thousands wide, and are never evaluated.
    if len(head) and role_by_name(name) != "ignored" and head.str.fullmatch(_VECTOR).mean() > 0.8:
        inner = cells.astype(str).str.strip("[] \n").str.replace(r"[,\s]+", ",", regex=True)
        limits.require_shape(len(cells), int(inner.str.count(",").max()) + 1)
        parts = inner.str.split(",", expand=True)
        for index in parts.columns:
            yield (f"{name}[{index}]" if parts.shape[1] > 1 else name), parts[index].astype("str")
    else:
        yield name, cells


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple | np.ndarray):
        return f"[{_valid(','.join(map(str, value)))}]"
    # A real number must not be taken for grouped digits among text such as "0,5".
    return (
        f"{value}0"
        if isinstance(value, float) and re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", str(value))
        else _valid(str(value))
    )


def _repeated_headers(frame: pd.DataFrame) -> dict[int, Note]:
    """Files that were glued together keep their headers."""
    named = [name for name in frame.columns if not name.startswith("column_")]
    if len(named) < 2 or any(frame[name].dtype != "str" for name in named):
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
