"""The pieces that a view is made of. Every string in them is plain text; each medium escapes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from cutline.figures.theme import Figure


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    style: Literal["lead", "body", "caption", "formula", "code", "info", "warning"] = "body"


@dataclass(frozen=True)
class Cell:
    text: str
    detail: str = ""
    tip: str = ""
    strong: bool = False


@dataclass(frozen=True)
class Stat:
    label: str
    value: Cell


@dataclass(frozen=True)
class Stats:
    items: Sequence[Stat]


@dataclass(frozen=True)
class Table:
    header: Sequence[Cell | str]
    rows: Sequence[Sequence[Cell | str]]
    text_columns: Sequence[int] = (0,)
    """The others hold numbers, and align right."""


@dataclass(frozen=True)
class Chart:
    title: str
    figure: Figure
    caption: str = ""
    height: int = 340


@dataclass(frozen=True)
class Row:
    """Side by side where there is room."""

    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Stack:
    """One column of a row."""

    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Details:
    """Closed until asked for."""

    title: str
    blocks: Sequence["Block"]


Block = Heading | Paragraph | Stats | Table | Chart | Row | Stack | Details


def as_cell(value: Cell | str) -> Cell:
    return value if isinstance(value, Cell) else Cell(value)
