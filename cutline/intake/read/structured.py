"""Formats that name their own columns: Parquet, JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from cutline.intake import limits
from cutline.intake.read.tidy import numbered
from cutline.intake.table import Table
from cutline.text.messages import CutlineError

# A code fence or a comment, as around JSON that was copied from a page.
_WRAPPING = re.compile(r"^(```|//).*", re.MULTILINE)
_VISIBLE = re.compile(r"\S")


def read_parquet(data: bytes) -> Table:
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        metadata = file.metadata
        limits.require_shape(metadata.num_rows, metadata.num_columns)
        groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
        if sum(group.total_byte_size for group in groups) > limits.PARQUET_BYTES:
            raise CutlineError("unpacked_too_large", limit=limits.PARQUET_BYTES // limits.MEGABYTE)
        # Damaged column metadata raises an error here, in constant memory. Asked for directly, it ends the process.
        file.scan_contents()
        # Lists hold more values than there are rows.
        values = sum(group.column(index).num_values for group in groups for index in range(group.num_columns))
        if values > limits.CELLS:
            raise CutlineError("too_many_cells", limit=limits.CELLS)
        # Repeated text stays a dictionary, so a small file cannot unpack into a huge one.
        text_columns = [field.name for field in file.schema_arrow if field.type in (pa.string(), pa.large_string())]
        arrow = pq.ParquetFile(pa.BufferReader(data), read_dictionary=text_columns).read().flatten()
        frame = arrow.to_pandas(ignore_metadata=True, integer_object_nulls=True)
    except CutlineError:
        raise
    except (pa.ArrowException, OSError, ValueError):
        raise CutlineError("bad_parquet") from None
    # Spark stores a vector as a struct, whose `values` are all that matter.
    structs = [field for field in file.schema_arrow if pa.types.is_struct(field.type)]
    vectors = [struct.name for struct in structs if f"{struct.name}.values" in frame.columns]
    parts = [f"{vector}.{part}" for vector in vectors for part in ("type", "size", "indices")]
    frame = frame.drop(columns=parts, errors="ignore").rename(columns={f"{name}.values": name for name in vectors})
    return numbered(frame)


def is_json(start: str) -> bool:
    """Whether a text that starts so is JSON. A bracket is not enough: a CSV file may start with [0.8, 0.2]."""
    return re.match(r"""\s*(\{\s*(["'}]|\w+\s*:|$)|\[\s*([{\[\]]|$))""", _WRAPPING.sub("", start)) is not None


def read_json(data: bytes) -> Table:
    limits.require_bytes(len(data), "json_too_large")
    text = _WRAPPING.sub("", data.decode())
    decoder = json.JSONDecoder()
    documents = []
    position = 0
    try:
        # One document is JSON, and several are JSON Lines.
        while start := _VISIBLE.search(text, position):
            document, position = decoder.raw_decode(text, start.start())
            documents.append(document)
    except json.JSONDecodeError as error:
        raise CutlineError("bad_json", row=str(error.lineno)) from None
    except (ValueError, RecursionError):
        raise CutlineError("json_shape") from None
    try:
        return numbered(_frame(documents[0] if len(documents) == 1 else documents))
    except CutlineError:
        raise
    except (ValueError, TypeError, OverflowError, RecursionError):
        raise CutlineError("json_shape") from None


def _frame(document: Any) -> pd.DataFrame:
    """The table in a list of records, in pandas' "split" form, in an object's one list of records, or in columns."""
    if isinstance(document, list):
        if not all(isinstance(record, dict) for record in document):
            raise CutlineError("json_shape")
        columns = {path for record in document for path in _paths(record)}
        limits.require_shape(len(document), len(columns), limits.SHEET_CELLS)
        return pd.json_normalize(document)
    data = document.get("data")
    if "columns" in document and isinstance(data, list) and all(isinstance(row, list | dict) for row in data):
        return pd.DataFrame(data, columns=document["columns"])
    records = [value for value in document.values() if isinstance(value, list) and value and isinstance(value[0], dict)]
    if len(records) == 1:
        return _frame(records[0])
    rows = {key for column in document.values() if isinstance(column, dict) for key in column}
    limits.require_shape(len(rows), len(document), limits.SHEET_CELLS)
    return pd.DataFrame(document)


def _paths(record: dict[str, Any], prefix: str = "") -> Iterator[str]:
    """The names of the columns that a nested record becomes."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _paths(value, f"{prefix}{key}.")
        else:
            yield prefix + key
