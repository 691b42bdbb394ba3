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
_LINE = re.compile(rb"[^\r\n]*\Z")


@dataclass(frozen=True)
class Dialect:
    separator: str
    decimal: str
    first_row: int
    width: int
    has_space_before_quotes: bool


def count_byte(data: bytes, byte: bytes, end: int | None = None) -> int:
    """As `bytes.count`, at several times its speed."""
    values, step = np.frombuffer(data, np.uint8)[:end], limits.MEGABYTE // 4
    return sum(int(np.count_nonzero(values[at : at + step] == ord(byte))) for at in range(0, len(values), step))


def parse_rows(data: bytes, dialect: Dialect, numeric: set[int], fractions: set[int]) -> pd.DataFrame:
    """Blank lines are kept, so that row numbers in messages are the file's. Columns that are not `numeric` are text."""
    last_quote = data.rfind(b'"') + 1
    quotes = count_byte(data, b'"', last_quote)
    if dialect.separator != " " and not dialect.has_space_before_quotes and quotes % 2 == 0:
        # Arrow is much faster where no value can span lines, and often only the header is quoted.
        has_quotes = bool(quotes) and not (dialect.first_row and _LINE.match(data, 0, last_quote))
        # Told each type, Arrow needs half the memory. Whole numbers may have a fraction far down.
        for whole in dict.fromkeys((frozenset(numeric - fractions), frozenset())):
            with suppress(pa.ArrowInvalid):
                return _regular(data, dialect, numeric, fractions, whole, has_quotes)
    frame = _uneven(data, dialect, numeric)
    # A stray word far down leaves a column part numbers and part text: read it again as it was typed.
    if mixed := [index for index in numeric if frame[index].dtype == object]:
        frame[mixed] = _uneven(data, dialect, numeric - set(mixed))[mixed]
    return frame


def _regular(
    data: bytes, dialect: Dialect, numeric: set[int], fractions: set[int], whole: frozenset[int], has_quotes: bool
) -> pd.DataFrame:
    text = [index for index in range(dialect.width) if index not in numeric]
    types = dict.fromkeys(map(str, fractions), pa.float64()) | dict.fromkeys(map(str, text), pa.string())
    types |= dict.fromkeys(map(str, whole), pa.int64())
    block = max(2 * limits.MEGABYTE, 8_192 * dialect.width)
    names = list(map(str, range(dialect.width)))
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(block_size=block, column_names=names, skip_rows=dialect.first_row),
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


def _uneven(data: bytes, dialect: Dialect, numeric: set[int]) -> pd.DataFrame:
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
        if found := re.search(r"Expected (\d+) fields in line (\d+)", str(error)):
            raise CutlineError("ragged_row", row=found[2], columns=int(found[1])) from None
        raise CutlineError("open_quote" if "EOF inside string" in str(error) else "not_a_table") from None
