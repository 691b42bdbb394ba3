"""A table as plain text in rows and columns, for a paper or a spreadsheet."""

import re
from collections.abc import Sequence
from typing import TypedDict

from cutline.text import Translator
from cutline.views.blocks import Cell, Field, Table, as_cell
from cutline.views.cells import cell_line

_NUMBER = r"[+\-−]?(?:∞|\d[\d,.]*(?:e[+-]?\d+)?)%?"


class Sheet(TypedDict):
    header: list[str]
    rows: list[list[str]]
    is_text: list[bool]
    """For each column. The others hold numbers."""


def sheets_of(table: Table, t: Translator) -> list[Sheet]:
    """The table with each interval in its value's cell and, if it has any, apart. A form has no sheet."""
    if any(isinstance(cell, Field) for row in table.rows for cell in row):
        return []
    joined = sheet(table, t)
    split = sheet(table, t, split_intervals=True)
    return [joined] if split == joined else [joined, split]


def sheet(table: Table, t: Translator, *, split_intervals: bool = False) -> Sheet:
    """With `split_intervals`, a column that holds intervals is followed by their lower and their upper limits."""
    range_pattern = _range_pattern(t)
    columns: list[Sequence[str]] = []
    is_text = []
    for index, heading in enumerate(table.header):
        name = cell_line(as_cell(heading), t)
        cells = [as_cell(row[index]) for row in table.rows]
        intervals = [range_pattern.fullmatch(cell.detail) for cell in cells]
        if not any(intervals):
            columns.append([name, *(cell_line(cell, t) for cell in cells)])
            is_text.append(index in table.text_columns)
        elif split_intervals:
            names = (name, t("table.low", name=name), t("table.high", name=name))
            triples = [_in_three(cell, interval, t) for cell, interval in zip(cells, intervals, strict=True)]
            columns += zip(names, *triples, strict=True)
            is_text += [False] * 3
        else:
            columns.append(
                [name, *(_in_one(cell, interval, t) for cell, interval in zip(cells, intervals, strict=True))]
            )
            is_text.append(False)
    header, *rows = (list(row) for row in zip(*columns, strict=True))
    return Sheet(header=header, rows=rows, is_text=is_text)


def _range_pattern(t: Translator) -> re.Pattern[str]:
    """Matches what `cells.span` writes, with a group for each limit."""
    wording = re.escape(t("format.range", low="0", high="0"))
    return re.compile(wording.replace("0", f"({_NUMBER})"))


def _in_three(cell: Cell, interval: re.Match[str] | None, t: Translator) -> tuple[str, ...]:
    """The value and its limits, each as a spreadsheet reads a number."""
    if interval is None:
        return cell_line(cell, t), "", ""
    return tuple(number.replace("−", "-") for number in (cell.text, *interval.groups()))


def _in_one(cell: Cell, interval: re.Match[str] | None, t: Translator) -> str:
    """With a true minus and no plus, since a spreadsheet takes "-0.1 (-0.2 to 0)" for a formula."""
    if interval is None:
        return cell_line(cell, t)
    value, low, high = (number.removeprefix("+").replace("-", "−") for number in (cell.text, *interval.groups()))
    return cell_line(Cell(value, t("format.range", low=low, high=high)), t)
