"""One table on a terminal."""

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from cutline.text import Translator, printable
from cutline.views.blocks import Cell, Field, Table, as_cell
from cutline.views.cells import cell_line

# Rich takes about a millisecond for each row.
MOST_DRAWN_BY_RICH = 100


def print_table(console: Console, title: str, table: Table, t: Translator) -> None:
    if len(table.rows) > MOST_DRAWN_BY_RICH:
        lines = _aligned(table, t)
        if cell_len(lines[1]) <= console.width:
            console.print(Text(printable(title), style="table.title"))
            console.out("\n".join(["", *lines, ""]))
            return
    console.print(_as_rich(title, table, t))


def _aligned(table: Table, t: Translator) -> list[str]:
    """The header, a rule and the rows, laid out as Rich does when nothing has to wrap."""
    rows = [[printable(cell_line(as_cell(cell), t)) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        padded = []
        for index, (text, width) in enumerate(zip(row, widths, strict=True)):
            padding = " " * (width - cell_len(text))
            padded.append(text + padding if index in table.text_columns else padding + text)
        lines.append("  " + "   ".join(padded))
    lines.insert(1, " " + "─" * cell_len(lines[0]))
    return lines


def _as_rich(title: str, table: Table, t: Translator) -> RichTable:
    def text(value: Cell | Field | str) -> Text:
        cell = as_cell(value)
        return Text(printable(cell_line(cell, t)), style="bold" if cell.strong else "")

    rich = RichTable(box=box.SIMPLE_HEAD, title=Text(printable(title)) if title else None, title_justify="left")
    for index, heading in enumerate(table.header):
        rich.add_column(text(heading), justify="left" if index in table.text_columns else "right", overflow="fold")
    for row in table.rows:
        rich.add_row(*map(text, row))
    return rich
