"""What every table needs, whatever its format: distinct names, one value a cell, and only rows of data."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cutline.intake import limits
from cutline.intake.column import named
from cutline.intake.pandas_versions import TEXT
from cutline.intake.read.stray_rows import stray_rows
from cutline.intake.table import Table
from cutline.text.messages import CutlineError

_VECTOR = r"\[\s*[-+.\deE]+([,\s]+[-+.\deE]+)*\s*\]"
_ROWS_NAMED = 5
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b"))


def numbered(frame: pd.DataFrame) -> Table:
    """The frame as a table whose rows are numbered from 1."""
    limits.require_shape(*frame.shape)
    return Table(frame.set_axis(pd.RangeIndex(1, len(frame) + 1)))


def tidy(table: Table, has_stray_rows: bool = True) -> Table:
    """The table with distinct column names and one value a cell, without empty rows and rows that are not data."""
    columns: dict[str, pd.Series[Any]] = {}
    for name, (heading, cells) in zip(distinct_names(table.frame.columns), table.frame.items(), strict=True):
        if str(heading).strip() or cells.notna().any():
            columns.update(_one_value_a_cell(name, cells))
    limits.require_shape(len(table.frame), len(columns))
    frame = pd.DataFrame(columns, copy=False)
    if frame.shape[1] and frame.iloc[:, 0].isna().any():
        frame = frame.dropna(how="all")
    dropped = stray_rows(frame, table) if has_stray_rows and not frame.empty else {}
    if dropped:
        frame = frame.drop(index=list(dropped))
    if frame.empty:
        raise CutlineError("no_rows")
    notes = (*table.notes, *list(dropped.values())[:_ROWS_NAMED])
    return replace(table, frame=frame, notes=notes, rows_dropped=table.rows_dropped + len(dropped))


def distinct_names(headings: Iterable[Any]) -> list[str]:
    """A name for each heading: "column_3" for an empty one, and "score (2)" for a repeated one."""
    names: dict[str, None] = {}
    for position, heading in enumerate(headings, 1):
        text = " ".join(map(str, heading)) if isinstance(heading, tuple) else str(heading)
        base = _valid(text).translate(_INVISIBLE).strip()
        if not base:
            base = f"column_{position}"
        name = base
        copies = 1
        while name in names:
            copies += 1
            name = f"{base} ({copies})"
        names[name] = None
    return list(names)


def _valid(text: str) -> str:
    """The text with "?" for half of a surrogate pair, which JSON can hold and nothing can show."""
    return text.encode(errors="replace").decode()


def _one_value_a_cell(name: str, cells: "pd.Series[Any]") -> Iterator[tuple[str, "pd.Series[Any]"]]:
    """Spread a vector such as [0.8, 0.2] over columns, and make any other object text."""
    if cells.dtype.kind in "iufbMm":
        yield name, cells
    elif not _holds_vectors(cells):
        yield name, _as_texts(cells)
    # Feature vectors can be thousands wide, and are never evaluated.
    elif named(name) not in ("context", "derived"):
        parts = _spread(cells)
        for index in parts.columns:
            yield (f"{name}[{index}]" if parts.shape[1] > 1 else name), parts[index]


def _holds_vectors(cells: "pd.Series[Any]") -> bool:
    head = _as_texts(cells.head(50)).dropna().astype(TEXT).str.strip()
    vectors = head[head.str.fullmatch(_VECTOR)]
    # A list of whole numbers that is longer than the table is a whole column, not one row's vector.
    is_column = (vectors.str.count(r"\d+") > max(len(cells), 3)) & ~vectors.str.contains(r"\.\d*[1-9]")
    return bool(len(vectors) > 0.8 * len(head) and not is_column.any())


def _spread(cells: "pd.Series[Any]") -> pd.DataFrame:
    """A column for each position in the cells' vectors."""
    with suppress(ValueError):  # vectors that differ in length go by way of text
        if cells.dtype == object and not isinstance(cells.iloc[0], str):
            matrix = np.array(cells.tolist())
            if matrix.ndim == 2 and matrix.dtype.kind in "iuf":
                return pd.DataFrame(matrix, index=cells.index)
    inner = _as_texts(cells).astype(TEXT).str.strip("[] \n").str.replace(r"[,\s]+", ",", regex=True)
    limits.require_shape(len(cells), int(inner.str.count(",").max()) + 1)
    return inner.str.split(",", expand=True).astype(TEXT)


def _as_texts(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    return cells.map(_as_text, na_action="ignore").astype(TEXT) if cells.dtype == object else cells


def _as_text(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, list | tuple | np.ndarray):
        return f"[{_valid(','.join(map(str, value)))}]"
    # A real number must not be taken for grouped digits among text such as "0,5".
    if isinstance(value, float) and re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", str(value)):
        return f"{value}0"
    return _valid(str(value))
