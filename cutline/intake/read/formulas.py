"""Formulas without a saved value. A script that writes a workbook calculates none, and Calamine shows none."""

import io
import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import IO
from xml.etree import ElementTree

from cutline.intake import limits

_FORMULA_CELL = re.compile(
    rb"""<(?:\w{1,9}:)?c\s(?P<attributes>[^<>]{0,199})>\s*
    <(?:\w{1,9}:)?f\b[^<>]{0,199}(?:/>|>[^<]*</[\w:]+>)\s*
    (?:<(?:\w{1,9}:)?(?P<kind>v|is)>(?P<value>[^<]*))?""",
    re.VERBOSE,
)
_ADDRESS = re.compile(rb"""\br=["']([A-Z]{1,3})(\d{1,9})""")
_HOLDS_TEXT = re.compile(rb"""\bt=["'](str|inlineStr)""")
_SCAN_BYTES = 4 * limits.MEGABYTE


def uncalculated_cells(data: bytes, sheet: str) -> dict[str, list[int]]:
    """By column letters, the row numbers of the formulas on a sheet of an .xlsx file that have no saved value."""
    empty: dict[str, list[int]] = defaultdict(list)
    zeros: dict[str, list[int]] = defaultdict(list)
    has_results = False
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        book_path = next(name for name in archive.namelist() if name.endswith("workbook.xml"))
        book = ElementTree.fromstring(archive.read(book_path))
        with archive.open(_sheet_path(archive, book_path, book, sheet)) as stream:
            for cell in _formula_cells(stream):
                address = _ADDRESS.search(cell["attributes"])
                is_empty_text = cell["kind"] and _HOLDS_TEXT.search(cell["attributes"])
                if address and cell["value"] == b"0":
                    zeros[address[1].decode()].append(int(address[2]))
                elif address and not cell["value"] and not is_empty_text:
                    empty[address[1].decode()].append(int(address[2]))
                else:
                    has_results = True
    # XlsxWriter saves 0 for every formula, and asks for all to be calculated on opening.
    awaits_calculation = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
    if awaits_calculation and not has_results and not empty:
        return zeros
    return empty


def _sheet_path(archive: zipfile.ZipFile, book_path: str, book: ElementTree.Element, sheet: str) -> str:
    folder, name = posixpath.split(book_path)
    links = ElementTree.fromstring(archive.read(posixpath.join(folder, "_rels", f"{name}.rels")))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    entries = {entry.attrib["name"]: entry.attrib for entry in book.iterfind("{*}sheets/{*}sheet")}
    [link_id] = [value for key, value in entries[sheet].items() if key.endswith("}id")]
    return posixpath.normpath(posixpath.join(folder, targets[link_id])).lstrip("/")


def _formula_cells(stream: IO[bytes]) -> Iterator[re.Match[bytes]]:
    rest = b""
    while more := stream.read(_SCAN_BYTES):
        # A row may span two reads.
        rows, _, rest = (rest[-_SCAN_BYTES:] + more).rpartition(b"row>")
        if b"f>" in rows or b"f t=" in rows:
            yield from _FORMULA_CELL.finditer(rows)
