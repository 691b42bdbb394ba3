"""CSV, TSV and other delimited text."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import islice, zip_longest

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cutline.intake import limits, vocabulary
from cutline.intake.numbers import DecimalMark, parse_numbers
from cutline.intake.read.layout import HEAD_ROWS, Layout, find_layout
from cutline.intake.read.parsers import MISSING_NUMBERS, Dialect, count_byte, parse_rows
from cutline.intake.table import Table
from cutline.text.messages import CutlineError

# Where two fit equally well the earlier wins: a semicolon file may hold a decimal comma on every line.
_MARKS = ("\t", ";", "|", ",")
_SEPARATORS = (*_MARKS, " ")
_MARK = re.compile(r"\t|[;|,](?! )")  # before a space, it is prose
_NUMBER_WITH_COMMA = re.compile(r"[-+$€£¥]?[\d. ]*,\d+(\.\d+)?([eE][+-]?\d+)? ?[%€]?")
_HEAD_BYTES = 4 * limits.MEGABYTE
# Leading zeros and very long integers are ids, and would not survive as numbers.
_PLAIN_NUMBER = re.compile(r"[+-]?(?!0\d|\d{16,}$)(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?|[+-]?[iI]nf")
_GROUPED = re.compile(r"-?(0|[1-9]\d{0,2}(\.\d{3})*)")
_LINE_BREAK = re.compile(r"\r\n?|\n")
_HEAD_CELLS = 20_000
_FEWEST_HEAD_LINES = 12
_NO_NUMBER = {*MISSING_NUMBERS, *vocabulary.MISSING}


def read_delimited(data: bytes, decimal: DecimalMark | None) -> Table:
    """The table in UTF-8 `data`. Its first lines decide the separator, the header and the columns' types."""
    lines = _first_lines(data)
    separator = _separator(lines)
    head = _split(lines, separator)
    layout = find_layout(head)
    body = _without_blank_rows(head[layout.first_row :])
    if not body:
        raise CutlineError("no_rows")
    if separator == " " and layout.header and layout.header[0] == "#" and len(layout.header) > len(body[0]):
        layout = replace(layout, header=layout.header[1:])  # NumPy writes the header as a comment
    width = max(map(len, [*head[layout.first_row :], layout.header or []]))
    line_ends = max(count_byte(data, end) if end in data else 0 for end in (b"\n", b"\r"))
    limits.require_shape(line_ends - layout.first_row, width)

    if decimal is None:
        decimal = parse_numbers([cell for row in body for cell in row]).mark
    numeric = _plain_number_columns(body, data, separator, decimal)
    mark = "," if decimal == "," and separator != "," else "."
    fractions = {index for index in numeric if any(mark in row[index] for row in body if index < len(row))}
    has_space_before_quotes = any(' "' in line for line in lines)
    line_breaks = sum(len(_LINE_BREAK.findall(cell)) for row in head[: layout.first_row] for cell in row)
    dialect = Dialect(separator, mark, layout.first_row, layout.first_row + line_breaks, width, has_space_before_quotes)
    frame = parse_rows(data, dialect, numeric, fractions)
    frame.index = pd.RangeIndex(layout.first_row + 1, layout.first_row + 1 + len(frame))
    frame.columns = pd.Index(_column_names(frame, layout, body))
    return Table(frame, notes=layout.notes, decimal=decimal, has_header=layout.header is not None)


def _first_lines(data: bytes) -> list[str]:
    """The complete lines at the start of the file; fewer of them where they are wide."""
    # The cut may fall inside a character; the full parse still reports a real encoding fault.
    text = io.TextIOWrapper(io.BytesIO(data[:_HEAD_BYTES]), "utf-8", errors="ignore", newline="")
    lines = list(islice(text, HEAD_ROWS + 1))
    most_cells = 1 + max((sum(map(line.count, _MARKS)) for line in lines), default=0)
    is_whole_file = len(data) <= _HEAD_BYTES and len(lines) <= HEAD_ROWS
    if not is_whole_file and len(lines) > 1:
        lines.pop()  # it may be cut short
    return lines[: max(_HEAD_CELLS // most_cells, _FEWEST_HEAD_LINES)]


def _without_blank_rows(rows: list[list[str]]) -> list[list[str]]:
    return [row for row in rows if any(cell.strip() for cell in row)]


def _split(lines: list[str], separator: str) -> list[list[str]]:
    if separator == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    csv.field_size_limit(max(csv.field_size_limit(), _HEAD_BYTES))  # a cell may hold a whole document
    try:
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        raise CutlineError("open_quote") from None


def _separator(lines: list[str]) -> str:
    """Of those that split all lines alike, the one that leaves the most cells whole. Otherwise the best fit."""
    tables = {candidate: _even_rows(lines, candidate) for candidate in _MARKS}
    even = [candidate for candidate, rows in tables.items() if rows]
    if even:
        return max(even, key=lambda candidate: _share_of_whole_cells(tables[candidate]))
    return max(_SEPARATORS, key=lambda candidate: _separator_fit(lines, candidate))


def _even_rows(lines: list[str], separator: str) -> list[list[str]]:
    """The rows, if all have the same number of cells and that is two or more. Otherwise none."""
    try:
        rows = [row for row in _split(lines, separator) if row]
    except CutlineError:
        return []
    if len(rows) > 2:
        rows.pop()  # the lines may end inside a quoted cell
    widths = set(map(len, rows))
    # A separator that only ends each line splits nothing.
    is_split = any(sum(map(bool, row)) > 1 for row in rows)
    return rows if len(widths) == 1 and is_split else []


def _share_of_whole_cells(rows: list[list[str]]) -> float:
    """The share of cells that are a number, or hold no separator."""
    cells = [cell for row in rows for cell in row]
    return sum(not _MARK.search(cell) or bool(_NUMBER_WITH_COMMA.fullmatch(cell)) for cell in cells) / len(cells)


def _separator_fit(lines: list[str], separator: str) -> float:
    """The share of lines that this separator splits into the usual number of cells, if that is two or more."""
    try:
        rows = _without_blank_rows(_split(lines, separator))
    except CutlineError:
        return -1.0
    widths = Counter(len(row) for row in rows if sum(bool(cell.strip()) for cell in row) > 1)
    if not widths:
        return 0.01 if separator == "," else 0.0
    usual_width = widths.most_common(1)[0][0]
    fitting_rows: float = sum(len(row) == usual_width for row in rows)
    if widths[usual_width - 1] > 0:
        fitting_rows += 0.9  # a header may lack the heading of the row names
    share = fitting_rows / len(rows)
    if separator == " ":
        # Spaces stand in titles and after other separators, so they count only when nothing else fits.
        is_one_column = (share < 0.9 or len(rows[0]) == 1) and not _has_number_cells(rows)
        return 0.0 if is_one_column else min(share, 0.3)
    # Commas also stand in numbers and in text, so the others get a small lead.
    return share if separator == "," else share + 0.05


def _has_number_cells(rows: list[list[str]]) -> bool:
    """Whether a row holds a fraction or several numbers, which a label such as "class 1" does not."""
    for row in rows:
        numbers = [cell for cell in row if _PLAIN_NUMBER.fullmatch(cell)]
        if len(numbers) > 1 or any("." in number for number in numbers):
            return True
    return False


def _plain_number_columns(body: list[list[str]], data: bytes, separator: str, decimal: DecimalMark | None) -> set[int]:
    """The columns that the parser can read as numbers without losing anything. The others stay text."""
    if decimal == "," and separator == ",":
        # Quoted decimal commas make 1.234 a thousand, which the parser cannot know.
        return set()
    columns: dict[int, set[str]] = {}
    for index, cells in enumerate(zip_longest(*body, fillvalue="")):
        values = {cell.strip() for cell in cells} - _NO_NUMBER
        if values and all(map(_PLAIN_NUMBER.fullmatch, values)):
            columns[index] = values
    numeric = set(columns)
    varied = {index: values for index, values in columns.items() if len(values) > 2}
    integers = {index for index, values in varied.items() if all(value.lstrip("+-").isdigit() for value in values)}
    # Ids may get their leading zeros far down the file.
    if integers and _has_padded_or_long_integer(data, separator):
        numeric -= integers
    if decimal is None:
        numeric -= {index for index, values in varied.items() if _may_group_thousands(values, separator)}
    return numeric


def _has_padded_or_long_integer(data: bytes, separator: str) -> bool:
    """Whether any cell in the whole file is an integer with leading zeros, or with 16 digits or more."""
    pattern = rf"[{separator}\r\n][ \"]*(0\d+|\d{{16,}})[ \"]*[{separator}\r\n]"
    # The file as an Arrow array of one value, without a copy.
    offsets = pa.array([0, len(data)]).buffers()[1]
    text = pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, pa.py_buffer(data)])
    return bool(pc.match_substring_regex(text, pattern)[0].as_py())


def _may_group_thousands(values: set[str], separator: str) -> bool:
    """1.300 is a thousand and three hundred where semicolons hint at decimal commas, or beside a bare 830."""
    has_bare_integer = any("." not in value for value in values)
    has_trailing_zero = any("." in value and value.endswith("0") for value in values)
    has_hint = separator == ";" or (has_bare_integer and has_trailing_zero)
    return has_hint and all(map(_GROUPED.fullmatch, values))


def _column_names(frame: pd.DataFrame, layout: Layout, body: list[list[str]]) -> list[str]:
    """A heading for each column, empty where there is none. A row with more cells than the header is an error."""
    width = frame.shape[1]
    if layout.header is None:
        usual_width = Counter(map(len, body)).most_common(1)[0][0]
        header = [""] * usual_width
    else:
        header = layout.header
    overflow = frame.iloc[:, len(header) :].notna().any(axis=1)
    if not overflow.any():
        return header + [""] * (width - len(header))
    # R's write.table leaves the row names without a heading.
    if width == len(header) + 1 and overflow.mean() > 0.5 and frame[0].dropna().is_unique and len(frame) > 2:
        return ["", *header]
    raise CutlineError("ragged_row", row=str(overflow.idxmax()), columns=len(header))
