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
_SEPARATORS = ("\t", ";", "|", ",", " ")
_HEAD_BYTES = 4 * limits.MEGABYTE
# Leading zeros and very long integers are ids, and would not survive as numbers.
_PLAIN_NUMBER = re.compile(r"[+-]?(?!0\d|\d{16,}$)(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?|[+-]?[iI]nf")
_GROUPED = re.compile(r"-?(0|[1-9]\d{0,2}(\.\d{3})*)")
_HEAD_CELLS = 20_000
_NO_NUMBER = {*MISSING_NUMBERS, *vocabulary.MISSING}


def read_delimited(data: bytes, decimal: DecimalMark | None) -> Table:
    """`data` is UTF-8."""
    lines = _first_lines(data)
    separator = max(_SEPARATORS, key=lambda each: _fit(lines, each))
    head = _split(lines, separator)
    layout = find_layout(head)
    body = [row for row in head[layout.first_row :] if any(cell.strip() for cell in row)]
    if not body:
        raise CutlineError("no_rows")
    if separator == " " and layout.header and layout.header[0] == "#" and len(layout.header) > len(body[0]):
        layout = replace(layout, header=layout.header[1:])  # NumPy writes the header as a comment
    width = max(map(len, [*head[layout.first_row :], layout.header or []]))
    line_ends = max(count_byte(data, end) if end in data else 0 for end in (b"\n", b"\r"))
    limits.require_shape(line_ends - layout.first_row, width)

    decimal = decimal or parse_numbers([cell for row in body for cell in row]).mark
    # Quoted decimal commas make 1.234 a thousand, which the parser cannot know.
    numeric = set() if decimal == "," == separator else _plain_numbers(body, data, separator, decimal)
    mark = "," if decimal == "," and separator != "," else "."
    fractions = {index for index in numeric if any(mark in row[index] for row in body if index < len(row))}
    frame = parse_rows(
        data, Dialect(separator, mark, layout.first_row, width, any(' "' in line for line in lines)), numeric, fractions
    )
    frame.index = pd.RangeIndex(layout.first_row + 1, layout.first_row + 1 + len(frame))
    frame.columns = pd.Index(_names(frame, layout, body))
    return Table(frame, notes=layout.notes, decimal=decimal, has_header=layout.header is not None)


def _first_lines(data: bytes) -> list[str]:
    # The cut may fall inside a character; the full parse still reports a real encoding fault.
    text = io.StringIO(data[:_HEAD_BYTES].decode(errors="ignore"), newline="")
    lines = list(islice(text, HEAD_ROWS + 1))
    cells = max(sum(map(line.count, _SEPARATORS[:4])) for line in lines or [""])
    is_whole = len(data) <= _HEAD_BYTES and len(lines) <= HEAD_ROWS
    return (lines if is_whole or len(lines) == 1 else lines[:-1])[: max(_HEAD_CELLS // (cells + 1), 12)]


def _split(lines: list[str], separator: str) -> list[list[str]]:
    if separator == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    csv.field_size_limit(max(csv.field_size_limit(), _HEAD_BYTES))  # a cell may hold a whole document
    try:
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        raise CutlineError("open_quote") from None


def _fit(lines: list[str], separator: str) -> float:
    """The share of lines that this separator splits into the usual number of cells, if that is two or more."""
    try:
        rows = [row for row in _split(lines, separator) if any(cell.strip() for cell in row)]
    except CutlineError:
        return -1.0
    widths = Counter(len(row) for row in rows if sum(bool(cell.strip()) for cell in row) > 1)
    if not widths:
        return 0.01 if separator == "," else 0.0
    usual = widths.most_common(1)[0][0]
    share = (sum(len(row) == usual for row in rows) + 0.9 * (widths[usual - 1] > 0)) / len(rows)
    # Spaces stand in titles and after other separators, so they count only when nothing else fits.
    return min(share, 0.3) if separator == " " else share + (0.05 if separator != "," else 0)


def _plain_numbers(body: list[list[str]], data: bytes, separator: str, decimal: DecimalMark | None) -> set[int]:
    """The columns that the parser can read as numbers without losing anything. The others stay text."""
    cells = ({cell.strip() for cell in column} - _NO_NUMBER for column in zip_longest(*body, fillvalue=""))
    columns = {index: own for index, own in enumerate(cells) if own and all(map(_PLAIN_NUMBER.fullmatch, own))}
    whole = {
        index for index, own in columns.items() if len(own) > 2 and all(each.lstrip("+-").isdigit() for each in own)
    }
    # Ids may get their leading zeros far down the file.
    is_padded = rf"[{separator}\r\n][ \"]*(0\d+|\d{{16,}})[ \"]*[{separator}\r\n]"
    text = pa.Array.from_buffers(
        pa.large_binary(), 1, [None, pa.array([0, len(data)]).buffers()[1], pa.py_buffer(data)]
    )
    doubtful = whole if whole and pc.match_substring_regex(text, is_padded)[0].as_py() else set()
    for index, own in columns.items() if decimal is None else ():
        # 1.300 is a thousand where semicolons hint at decimal commas, or beside a bare 830.
        is_mixed = any("." not in each for each in own) and any("." in each and each[-1] == "0" for each in own)
        if len(own) > 2 and (separator == ";" or is_mixed) and all(map(_GROUPED.fullmatch, own)):
            doubtful.add(index)
    return columns.keys() - doubtful


def _names(frame: pd.DataFrame, layout: Layout, body: list[list[str]]) -> list[str]:
    width = frame.shape[1]
    if layout.header is None:
        usual = Counter(map(len, body)).most_common(1)[0][0]
        header = [""] * usual
    else:
        header = layout.header
    overflow = frame.iloc[:, len(header) :].notna().any(axis=1)
    if not overflow.any():
        return header + [""] * (width - len(header))
    # R's write.table leaves the row names without a heading.
    if width == len(header) + 1 and overflow.mean() > 0.5 and frame[0].dropna().is_unique and len(frame) > 2:
        return ["", *header]
    raise CutlineError("ragged_row", row=str(overflow.idxmax()), columns=len(header))
