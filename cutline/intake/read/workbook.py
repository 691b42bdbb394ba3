"""Excel workbooks: .xlsx, .xlsm and .xls."""

import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from typing import IO, Any
from xml.etree.ElementTree import ParseError

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from cutline.intake import limits
from cutline.intake.column import OUTPUTS, TRUTHS, named
from cutline.intake.read.formulas import uncalculated_cells
from cutline.intake.read.layout import HEAD_ROWS, Layout, find_layout
from cutline.intake.table import Source, Table
from cutline.text.messages import CutlineError, Note, QuestionError, note

_FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^<>]{0,99}?\s)??r=["']([A-Za-z]{1,9})(\d{1,12})[^<>]*(?<!/)>""")
_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ParseError,
    EOFError,
    KeyError,
    OSError,
    RuntimeError,
    ValueError,
)
_SUMMARY_ROWS = 6
_SCAN_BYTES = 4 * limits.MEGABYTE


def read_workbook(data: bytes, sheet: str | None) -> Table:
    """The table on the named sheet, or on the only one that plausibly holds predictions."""
    is_xlsx = data.startswith(b"PK")
    try:
        if is_xlsx:
            _require_bounded(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {entry.name: entry.visible for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet}
        shown = [name for name, visible in sheets.items() if visible == SheetVisibleEnum.Visible]
        chosen = _only_plausible_sheet(book, shown) if sheet is None else sheet
        if chosen not in sheets:
            raise QuestionError("unknown_sheet", "sheet", list(sheets), sheet=chosen)
        rows = _unmerged(book.get_sheet_by_name(chosen))
        uncalculated = uncalculated_cells(data, chosen) if is_xlsx else {}
    except PasswordError:
        raise CutlineError("password") from None
    except CutlineError:
        raise
    except _DAMAGE:
        raise CutlineError("bad_workbook") from None

    _clear(rows, uncalculated)
    layout = find_layout(_as_text(rows[:HEAD_ROWS]))
    notes = (*layout.notes, *_formula_notes(uncalculated, layout, len(rows)))
    numbered_rows = enumerate(rows[layout.first_row :], start=layout.first_row + 1)
    body = {number: row for number, row in numbered_rows if row.count("") < len(row)}
    frame = pd.DataFrame(list(body.values()), index=list(body), dtype=object)
    if frame.empty:
        raise CutlineError("no_rows")
    frame = frame.mask(frame == "").infer_objects()
    frame.columns = pd.Index(layout.header or [""] * frame.shape[1])
    if sheet is None and len(sheets) > 1:
        notes = (note("sheet_chosen", sheet=chosen, count=len(sheets)), *notes)
    source = Source(sheet=chosen, sheets=tuple(sheets))
    return Table(frame, (source,), notes, has_header=layout.header is not None)


def _clear(rows: list[list[Any]], cells: dict[str, list[int]]) -> None:
    """Empty these cells, which are given as row numbers by column letters."""
    for letters, numbers in cells.items():
        position = _column_number(letters.encode()) - 1
        for number in numbers:
            if 0 < number <= len(rows) and position < len(rows[0]):
                rows[number - 1][position] = ""


def _formula_notes(uncalculated: dict[str, list[int]], layout: Layout, row_count: int) -> list[Note]:
    """A note on formulas without values among the data. It is an error if they fill a column that may be needed."""
    header = layout.header or []
    cells = []
    for letters, numbers in uncalculated.items():
        addresses = [f"{letters}{number}" for number in numbers if number > layout.first_row]
        cells += addresses
        if len(addresses) <= (row_count - layout.first_row) / 2:
            continue
        position = _column_number(letters.encode()) - 1
        is_named_for_role = position < len(header) and _names_role(header[position])
        if is_named_for_role or sum(map(_names_role, header)) < 2:
            raise CutlineError("formulas_not_calculated", cell=addresses[0])
    if not cells:
        return []
    return [Note("formulas_not_calculated", {"count": len(cells), "cell": cells[0]}, is_urgent=True)]


def _names_role(heading: str) -> bool:
    return named(heading) in (*TRUTHS, *OUTPUTS)


def _as_text(rows: Sequence[Sequence[object]]) -> list[list[str]]:
    return [[str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in row] for row in rows]


def _unmerged(sheet: CalamineSheet) -> list[list[Any]]:
    """The sheet's rows, with a cell that is merged down repeated in each. Titles, merged across, stay one cell."""
    rows = sheet.to_python(skip_empty_area=False)
    width = len(rows[0]) if rows else 0
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        if left < width:
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return rows


def _only_plausible_sheet(book: CalamineWorkbook, names: list[str]) -> str:
    """The one sheet that holds a table, or the one whose header names predictions if no other is longer."""
    if len(names) == 1:
        return names[0]
    heads = {name: _as_text(book.get_sheet_by_name(name).to_python(nrows=HEAD_ROWS)) for name in names}
    longest = max(map(len, heads.values()), default=0)
    summary_rows = max(1, min(_SUMMARY_ROWS, longest / 5))
    tables = [name for name, head in heads.items() if len(head) > summary_rows and len(head[0]) > 1]
    with_predictions = [name for name in tables if _names_predictions(heads[name])]
    prediction_rows = max((len(heads[name]) for name in with_predictions), default=0)
    plausible = [name for name in tables if name in with_predictions or len(heads[name]) > prediction_rows]
    if not plausible:
        raise CutlineError("no_rows")
    if len(plausible) > 1:
        raise QuestionError("which_sheet", "sheet", plausible)
    return plausible[0]


def _names_predictions(head: list[list[str]]) -> bool:
    """Whether two or more headings name a truth or a model's output."""
    header = find_layout(head).header or []
    return sum(map(_names_role, header)) > 1


def _require_bounded(data: bytes) -> None:
    """Refuse a workbook that is too large. A sheet is held as a full rectangle, so one far cell can take gigabytes."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        limits.require_bytes(sum(member.file_size for member in members), "unpacked_too_large")
        # The same check cannot be made on .xlsb or .ods.
        if not any(member.filename.endswith("workbook.xml") for member in members):
            raise CutlineError("not_xlsx")
        for member in members:
            if member.filename.endswith(".xml"):
                with archive.open(member) as stream:
                    _require_small_sheet(stream)


def _require_small_sheet(stream: IO[bytes]) -> None:
    rows = 0
    columns = 0
    chunk = b""
    while more := stream.read(_SCAN_BYTES):
        chunk = chunk[-256:] + more  # a tag may span two reads
        cells = _FILLED_CELL.findall(chunk)
        if cells:
            rows = max(rows, *map(int, {digits for _, digits in cells}))
            columns = max(columns, *map(_column_number, {letters.upper() for letters, _ in cells}))
            limits.require_shape(rows, columns, limits.SHEET_CELLS)


def _column_number(letters: bytes) -> int:
    """1 for A, and 27 for AA."""
    number = 0
    for letter in letters:
        number = 26 * number + (letter - ord("A") + 1)
    return number
