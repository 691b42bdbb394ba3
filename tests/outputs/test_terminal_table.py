from rich.console import Console

from cutline.outputs import terminal_table
from cutline.text import Translator
from cutline.views.blocks import Cell, Table

TABLE = Table(["Day", "查全率"], [[f"[b]第{day}天", Cell(str(day / 8), "0.1 to 0.9")] for day in range(150)], (0,))


def printed():
    console = Console(width=200, highlight=False)
    with console.capture() as captured:
        terminal_table.print_table(console, "Title", TABLE, Translator("en"))
    return [line.rstrip() for line in captured.get().splitlines()]


def test_a_long_table_looks_like_a_short_one(monkeypatch):
    quickly = printed()
    monkeypatch.setattr(terminal_table, "MOST_DRAWN_BY_RICH", 1000)
    assert quickly == printed()
