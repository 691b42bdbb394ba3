"""Turn a file into a table. Its content decides the format; its name only words the message."""

import gzip
import hashlib
import io
import zlib
from dataclasses import replace
from pathlib import Path, PurePath

import chardet
import pandas as pd

from cutline.intake import limits
from cutline.intake.delimited import read_delimited
from cutline.intake.numbers import DecimalMark
from cutline.intake.structured import is_json, numbered, read_json, read_parquet
from cutline.intake.table import Source, Table
from cutline.intake.tidy import tidy
from cutline.intake.workbook import read_workbook
from cutline.messages import CutlineError, note

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]
_SIGNATURES = {b"PAR1": "Parquet", b"PK\x03\x04": "Excel", b"\xd0\xcf\x11\xe0": "Excel"}
_EXTENSIONS = {".parquet": "Parquet", ".xlsx": "Excel", ".xlsm": "Excel", ".xls": "Excel"}
_TEXT_EXTENSIONS = (".csv", ".tsv", ".txt", ".json", ".jsonl")


def read_path(path: Path, sheet: str | None = None, decimal: DecimalMark | None = None) -> Table:
    return read_bytes(read_file(path), path.name, sheet, decimal)


def read_file(path: Path) -> bytes:
    try:
        limits.require_bytes(path.stat().st_size, limits.FILE_BYTES, "file_too_large")
        return path.read_bytes()
    except OSError as error:
        raise CutlineError("cannot_open", file=str(path), reason=error.strerror) from None


def read_bytes(data: bytes, name: str, sheet: str | None = None, decimal: DecimalMark | None = None) -> Table:
    limits.require_bytes(len(data), limits.FILE_BYTES, "file_too_large")
    try:
        table = _read(_unpacked(data), name, sheet, decimal)
        source = replace(table.source, name=name, sha256=hashlib.sha256(data).hexdigest(), decimal=decimal)
        return tidy(replace(table, source=source, decimal=decimal or table.decimal))
    except MemoryError:
        raise CutlineError("out_of_memory") from None


def read_frame(frame: pd.DataFrame, name: str, decimal: DecimalMark | None = None) -> Table:
    """A DataFrame, whose index is kept as columns if it has names."""
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    return tidy(replace(numbered(frame), source=Source(name, decimal=decimal), decimal=decimal))


def _read(data: bytes, name: str, sheet: str | None, decimal: DecimalMark | None) -> Table:
    if not data or data.isspace():
        raise CutlineError("empty_file")
    extension = PurePath(name.lower().removesuffix(".gz")).suffix
    kind = next((kind for signature, kind in _SIGNATURES.items() if data.startswith(signature)), None)
    if kind is None:
        if extension in _EXTENSIONS:
            raise CutlineError("misnamed", extension=extension, kind=_EXTENSIONS[extension])
        return _read_text(data, decimal)
    table = read_parquet(data) if kind == "Parquet" else read_workbook(data, sheet)
    if extension in _TEXT_EXTENSIONS or _EXTENSIONS.get(extension, kind) != kind:
        return replace(table, notes=(note("misnamed", extension=extension, kind=kind), *table.notes))
    return table


def _read_text(data: bytes, decimal: DecimalMark | None) -> Table:
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=16 * limits.MEGABYTE)["encoding"]
    if encoding is None:
        raise CutlineError("binary_file")
    start = data[:1024].decode(encoding, errors="ignore").lstrip()
    if start.startswith(("%PDF", "<!", "<html", "<?xml")):
        raise CutlineError("not_a_table")
    try:
        return read_json(data, encoding) if is_json(start) else read_delimited(data, encoding, decimal)
    except UnicodeError:
        raise CutlineError("bad_encoding", encoding=encoding) from None


def _unpacked(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            # Seeking unpacks without keeping anything, so an oversized file is refused in constant memory.
            limits.require_bytes(stream.seek(limits.UNPACKED_BYTES + 1), limits.UNPACKED_BYTES, "unpacked_too_large")
        return gzip.decompress(data)
    except (OSError, EOFError, zlib.error):
        raise CutlineError("bad_gzip") from None
