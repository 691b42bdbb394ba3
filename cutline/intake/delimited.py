"""CSV, TSV and other delimited text."""

import csv
import io
import re
import warnings
from collections import Counter
from dataclasses import replace
from itertools import islice
from typing import Any

import pandas as pd

from cutline.intake import limits, vocabulary
from cutline.intake.layout import HEAD_ROWS, Layout, find_layout
from cutline.intake.numbers import DecimalMark, parse_numbers
from cutline.intake.table import Table
from cutline.messages import CutlineError

# Where two fit equally well the earlier wins: a semicolon file may hold a decimal comma on every line.
_SEPARATORS = ("\t", ";", "|", ",", " ")
_HEAD_BYTES = 4 * limits.MEGABYTE
# Leading zeros and very long integers are ids, and would not survive as numbers.
_PLAIN_NUMBER = re.compile(r"[+-]?(?!0\d|\d{16,}$)(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?|[+-]?[iI]nf")
_MISSING_NUMBERS = ["", "?", "NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "None"]


def read_delimited(data: bytes, encoding: str, decimal: DecimalMark | None) -> Table:
    lines = _first_lines(data, encoding)
    separator = max(_SEPARATORS, key=lambda each: _fit(lines, each))
    head = _split(lines, separator)
    layout = find_layout(head)
    body = [row for row in head[layout.first_row :] if any(cell.strip() for cell in row)]
    if not body:
        raise CutlineError("no_rows")
    if separator == " " and layout.header and layout.header[0] == "#" and len(layout.header) > len(body[0]):
        layout = replace(layout, header=layout.header[1:])  # NumPy writes the header as a comment
    width = max(map(len, [*head[layout.first_row :], layout.header or []]))
    limits.require_shape(max(data.count(end) if end in data else 0 for end in (b"\n", b"\r")) - layout.first_row, width)

    decimal = decimal or _decimal_mark(body)
    numeric = {index for index in range(width) if _holds_numbers([row[index] for row in body if index < len(row)])}
    options: dict[str, Any] = {
        "sep": r"\s+" if separator == " " else separator,
        "decimal": "," if decimal == "," and separator != "," else ".",
        "encoding": encoding,
        "names": range(width),
        "skiprows": layout.first_row,
    }
    if decimal == "," == separator:
        numeric = set()  # the quoted decimal commas make 1.234 a thousand, which the parser cannot know
    frame = _parse(data, options, numeric)
    # A stray word far down leaves a column part numbers and part text: read it again as it was typed.
    if mixed := [index for index in numeric if frame[index].dtype == object]:
        frame[mixed] = _parse(data, options | {"usecols": mixed}, set())[mixed]
    frame.index = pd.RangeIndex(layout.first_row + 1, layout.first_row + 1 + len(frame))
    frame.columns = pd.Index(_names(frame, layout, body))
    return Table(frame, notes=layout.notes, decimal=decimal, has_header=layout.header is not None)


def _first_lines(data: bytes, encoding: str) -> list[str]:
    # The cut may fall inside a character; the full parse still reports a real encoding fault.
    text = io.StringIO(data[:_HEAD_BYTES].decode(encoding, errors="ignore"), newline="")
    lines = list(islice(text, HEAD_ROWS + 1))
    is_whole = len(data) <= _HEAD_BYTES and len(lines) <= HEAD_ROWS
    return lines if is_whole or len(lines) == 1 else lines[:-1]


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


def _decimal_mark(body: list[list[str]]) -> DecimalMark | None:
    return parse_numbers([cell for row in body for cell in row]).mark


def _holds_numbers(cells: list[str]) -> bool:
    values = [cell.strip() for cell in cells if cell.strip().lower() not in vocabulary.MISSING | {"na"}]
    return bool(values) and all(map(_PLAIN_NUMBER.fullmatch, values))


def _parse(data: bytes, options: dict[str, Any], numeric: set[int]) -> pd.DataFrame:
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            warnings.simplefilter("error", pd.errors.ParserWarning)  # it means that cells were dropped
            frame: pd.DataFrame = pd.read_csv(
                io.BytesIO(data),
                header=None,
                index_col=False,
                skipinitialspace=True,
                skip_blank_lines=False,  # so that row numbers in messages are the file's
                dtype={index: "str" for index in options["names"] if index not in numeric},
                keep_default_na=False,  # the default list swallows classes named "None" and "NA"
                na_values={index: _MISSING_NUMBERS if index in numeric else [""] for index in options["names"]},
                **options,
            )
    except (pd.errors.ParserError, pd.errors.ParserWarning, pd.errors.EmptyDataError, IndexError) as error:
        if found := re.search(r"Expected (\d+) fields in line (\d+)", str(error)):
            raise CutlineError("ragged_row", row=found[2], columns=int(found[1])) from None
        raise CutlineError("open_quote" if "EOF inside string" in str(error) else "not_a_table") from None
    return frame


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
