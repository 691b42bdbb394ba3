"""Turn bytes into a table. Their content decides the format; the file's name only words the message."""

import codecs
import gzip
import io
import zlib
from dataclasses import replace
from pathlib import PurePath

from cutline.intake import limits
from cutline.intake.numbers import DecimalMark
from cutline.intake.read.delimited import read_delimited
from cutline.intake.read.structured import is_json, read_json, read_parquet
from cutline.intake.read.workbook import read_workbook
from cutline.intake.table import Source, Table
from cutline.text import Language
from cutline.text.messages import CutlineError, Note, note

_UTF8 = ("ascii", "utf-8", "utf-8-sig")
_UNICODE = (*_UTF8, "utf-16", "utf-16-le", "utf-16-be")
# A few Chinese labels in GBK are taken for Windows-1252 or Big5 wherever those are among the candidates.
_OLDER_ENCODINGS: dict[Language, tuple[str, ...]] = {"en": ("gb18030", "cp1252"), "zh": ("gb18030",)}
_SNIFFED_BYTES = 16 * limits.MEGABYTE
_GZIP_SIGNATURE = b"\x1f\x8b"
# The byte after "PAR1" opens Parquet's first record, and tells it from a heading of that name.
_SIGNATURES = {b"PAR1\x15": "Parquet", b"PK\x03\x04": "Excel", b"\xd0\xcf\x11\xe0": "Excel"}
_EXTENSIONS = {".parquet": "Parquet", ".xlsx": "Excel", ".xlsm": "Excel", ".xls": "Excel"}
_TEXT_EXTENSIONS = (".csv", ".tsv", ".txt", ".json", ".jsonl")


def read_bytes(
    data: bytes, name: str, sheet: str | None, decimal: DecimalMark | None, encoding: str | None, language: Language
) -> Table:
    """The table in a file of any supported format, with a note if the file's extension names another format."""
    limits.require_bytes(len(data), "file_too_large")
    if data.startswith(_GZIP_SIGNATURE):
        data = _unpacked(data)
    if not data or data.isspace():
        raise CutlineError("empty_file")
    extension = PurePath(name.lower().removesuffix(".gz")).suffix
    kind = next((kind for signature, kind in _SIGNATURES.items() if data.startswith(signature)), None)
    if kind is None:
        if extension in _EXTENSIONS:
            raise CutlineError("misnamed", extension=extension, kind=_EXTENSIONS[extension])
        return _read_text(data, decimal, encoding, language)
    table = read_parquet(data) if kind == "Parquet" else read_workbook(data, sheet)
    if extension in _TEXT_EXTENSIONS or _EXTENSIONS.get(extension, kind) != kind:
        return replace(table, notes=(note("misnamed", extension=extension, kind=kind), *table.notes))
    return table


def _read_text(data: bytes, decimal: DecimalMark | None, given_encoding: str | None, language: Language) -> Table:
    """The table in JSON or delimited text, with a note if its encoding had to be guessed."""
    detected = _detected_encoding(data, language)
    encoding = given_encoding or detected
    if encoding is None:
        raise CutlineError("binary_file")
    try:
        codec = codecs.lookup(encoding).name
        if codec not in _UTF8:
            data = data.decode(codec).encode()
        data = data.removeprefix(codecs.BOM_UTF8)
        start = data[:1024].decode(errors="ignore").lstrip()
        if start.startswith(("%PDF", "<!", "<html", "<?xml")):
            raise CutlineError("not_a_table")
        table = read_json(data) if is_json(start) else read_delimited(data, decimal)
    except UnicodeError:
        raise CutlineError("bad_encoding", encoding=encoding) from None
    except LookupError:
        raise CutlineError("unknown_encoding", encoding=encoding) from None
    if not given_encoding and codec in _UNICODE:
        return replace(table, sources=(Source(shows_encoding=codec != "ascii"),))
    notes = table.notes
    if not given_encoding:
        notes = (note("encoding_guessed", encoding=codec), *notes)
    elif detected in ("utf-8", "utf-8-sig") and codec not in _UTF8:
        # A settings file brings the encoding of an earlier file.
        notes = (Note("encoding_doubtful", {"encoding": codec}, is_urgent=True), *notes)
    return replace(table, sources=(Source(encoding=codec),), notes=notes)


def _detected_encoding(data: bytes, language: Language) -> str | None:
    """Unicode, or one of the older encodings that speakers of this language meet. None for data that is no text."""
    import chardet  # slow to start, and only text needs it

    older = _OLDER_ENCODINGS[language]
    detection = chardet.detect(
        data, include_encodings=[*_UNICODE, *older], no_match_encoding=older[-1], max_bytes=_SNIFFED_BYTES
    )
    encoding = detection["encoding"]
    return encoding.lower() if encoding else None


def _unpacked(data: bytes) -> bytes:
    """The content of a gzip file."""
    size = 0
    lines = 0
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            # A first pass keeps nothing, so an oversized file is refused in constant memory.
            while chunk := stream.read(limits.MEGABYTE):
                size += len(chunk)
                lines += max(chunk.count(b"\n"), chunk.count(b"\r"))
                limits.require_bytes(size, "unpacked_too_large")
                limits.require_shape(lines - 1, 1)
        return gzip.decompress(data)
    except (OSError, EOFError, zlib.error):
        raise CutlineError("bad_gzip") from None
