"""The rows of delimited text. Arrow reads a regular file on every core; only pandas reads uneven rows."""

import io
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from cutline.intake import limits
from cutline.intake.pandas_versions import EXACT_FLOATS, TEXT
from cutline.text.messages import CutlineError

MISSING_NUMBERS = ["", "?", "NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "None"]
_SINGLE_LINE = re.compile(rb"[^\r\n]*\Z")


@dataclass(frozen=True)
class Dialect:
    separator: str
    decimal: str
    first_row: int
    first_line: int
    """The lines above the data. They are more than the rows where a heading holds a line break."""
    width: int
    has_space_before_quotes: bool


def count_byte(data: bytes, byte: bytes, end: int | None = None) -> int:
    """How often `byte` occurs before `end`: as `bytes.count`, at several times its speed."""
    values = np.frombuffer(data, np.uint8)[:end]
    step = limits.MEGABYTE // 4
    blocks = (values[start : start + step] for start in range(0, len(values), step))
    return sum(int(np.count_nonzero(block == ord(byte))) for block in blocks)


def parse_rows(data: bytes, dialect: Dialect, numeric: set[int], fractions: set[int]) -> pd.DataFrame:
    """The rows below the header. Blank lines are kept, so that row numbers in messages are the file's.

    `numeric` holds the positions of the columns of numbers, and `fractions` those of them that are known not to be
    whole. All other columns are text.
    """
    quotes_end = data.rfind(b'"') + 1
    quotes = count_byte(data, b'"', quotes_end)
    if dialect.separator != " " and not dialect.has_space_before_quotes and quotes % 2 == 0:
        # Arrow is much faster where no value can span lines, and often only the header is quoted.
        is_only_header_quoted = dialect.first_row > 0 and _SINGLE_LINE.match(data, 0, quotes_end) is not None
        has_quotes = quotes > 0 and not is_only_header_quoted
        # Told each type, Arrow needs half the memory.
        integers = numeric - fractions
        with suppress(pa.ArrowInvalid):
            return _parse_with_arrow(data, dialect, numeric, fractions, integers, has_quotes)
        if integers:  # they may have a fraction far down
            with suppress(pa.ArrowInvalid):
                return _parse_with_arrow(data, dialect, numeric, fractions, set(), has_quotes)
    frame = _parse_with_pandas(data, dialect, numeric)
    # A stray word far down leaves a column part numbers and part text: read it again as it was typed.
    mixed = [index for index in numeric if frame[index].dtype == object]
    if mixed:
        frame[mixed] = _parse_with_pandas(data, dialect, numeric - set(mixed))[mixed]
    return frame


def _parse_with_arrow(
    data: bytes, dialect: Dialect, numeric: set[int], fractions: set[int], integers: set[int], has_quotes: bool
) -> pd.DataFrame:
    """The rows of a regular file. Raises `ArrowInvalid` if rows differ in length or a cell is not of its type."""
    text = [index for index in range(dialect.width) if index not in numeric]
    types = {str(index): pa.string() for index in text}
    types |= {str(index): pa.float64() for index in fractions}
    types |= {str(index): pa.int64() for index in integers}
    block = max(2 * limits.MEGABYTE, 8_192 * dialect.width)
    names = list(map(str, range(dialect.width)))
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(block_size=block, column_names=names, skip_rows=dialect.first_line),
        pyarrow.csv.ParseOptions(delimiter=dialect.separator, newlines_in_values=has_quotes, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(column_types=types, null_values=MISSING_NUMBERS, decimal_point=dialect.decimal),
    )
    if any(table.schema.field(index).type not in (pa.int64(), pa.float64()) for index in numeric):
        raise pa.ArrowInvalid
    frame: pd.DataFrame = table.to_pandas(split_blocks=True, self_destruct=True, types_mapper={pa.string(): TEXT}.get)
    frame.columns = pd.RangeIndex(dialect.width)
    pa.default_memory_pool().release_unused()
    for index in text:
        frame[index] = frame[index].str.lstrip(" ").replace("", None)
    return frame


def _parse_with_pandas(data: bytes, dialect: Dialect, numeric: set[int]) -> pd.DataFrame:
    """The rows of any file, with short rows filled up with missing values."""
    names = range(dialect.width)
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            warnings.simplefilter("error", pd.errors.ParserWarning)  # it means that cells were dropped
            return pd.read_csv(  # type: ignore[return-value]
                io.BytesIO(data),
                sep=r"\s+" if dialect.separator == " " else dialect.separator,
                decimal=dialect.decimal,
                names=list(names),
                skiprows=dialect.first_row,
                index_col=False,
                skipinitialspace=True,
                skip_blank_lines=False,
                dtype={index: TEXT for index in names if index not in numeric},
                keep_default_na=False,  # the default list swallows classes named "None" and "NA"
                na_values={index: MISSING_NUMBERS if index in numeric else [""] for index in names},  # type: ignore[misc]
                **EXACT_FLOATS,
            )
    except (pd.errors.ParserError, pd.errors.ParserWarning, pd.errors.EmptyDataError, IndexError) as error:
        ragged = re.search(r"Expected (?P<columns>\d+) fields in line (?P<row>\d+)", str(error))
        if ragged:
            raise CutlineError("ragged_row", row=ragged["row"], columns=int(ragged["columns"])) from None
        raise CutlineError("open_quote" if "EOF inside string" in str(error) else "not_a_table") from None
