"""The pieces that a view is made of. Every string in them is plain text; each medium escapes it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from cutline.views.figures.theme import Figure

ParagraphStyle = Literal["lead", "body", "caption", "code", "info", "warning"]
Mark = Literal["solid", "cross", "ring", "slash", "dot"]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    style: ParagraphStyle = "body"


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
    rows: Sequence[Sequence["Cell | Field | str"]]
    text_columns: Sequence[int] = (0,)
    """The others hold numbers, and align right."""


@dataclass(frozen=True)
class Chart:
    title: str
    figure: Figure
    caption: str = ""
    height: int = 340
    name: str = field(kw_only=True, default="")
    """What `Review.figure` knows it by."""


@dataclass(frozen=True)
class Share:
    label: str
    count: int
    mark: Mark
    """A shape as well as a colour, so that it prints in grey."""


@dataclass(frozen=True)
class Crowd:
    """A thousand cases, with a mark for each."""

    title: str
    shares: Sequence[Share]


@dataclass(frozen=True)
class Row:
    """Side by side where there is room."""

    blocks: Sequence["Block"]
    style: str = ""


@dataclass(frozen=True)
class Stack:
    """One column of a row."""

    blocks: Sequence["Block"]
    style: str = ""


@dataclass(frozen=True)
class Line:
    """Small things next to each other."""

    blocks: Sequence["Block"]
    style: str = ""


@dataclass(frozen=True)
class Details:
    """Closed until asked for."""

    title: str
    blocks: Sequence["Block"]
    is_open: bool = False


@dataclass(frozen=True)
class Menu:
    """A setting as it stands, which opens to the controls that change it."""

    name: str
    label: str
    summary: str
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Field:
    """An input. When it changes, the app's `action` gets its name and its value."""

    name: str
    label: str
    value: str
    kind: Literal["text", "number", "long", "select", "radio", "check", "slider"] = "text"
    options: Mapping[str, str] = field(default_factory=dict)
    placeholder: str = ""
    tip: str = ""
    action: str = "set"
    most: int | None = None
    """Characters."""


@dataclass(frozen=True)
class Button:
    label: str
    action: str
    name: str = ""
    value: str = ""
    takes: str = ""
    """The name of the field whose text is the value."""
    then: str = ""
    """The address to go to afterwards."""
    tip: str = ""
    primary: bool = False


@dataclass(frozen=True)
class Link:
    label: str
    address: str
    primary: bool = False


@dataclass(frozen=True)
class Upload:
    name: str
    label: str
    hint: str
    is_multiple: bool = False


Control = Menu | Field | Button | Link | Upload
Block = Heading | Paragraph | Stats | Table | Chart | Crowd | Row | Stack | Line | Details | Control


def as_cell(value: Cell | Field | str) -> Cell:
    if isinstance(value, Cell):
        return value
    if isinstance(value, Field):
        return Cell(value.value)
    return Cell(value)


def paragraphs(text: str, style: ParagraphStyle = "body") -> list[Paragraph]:
    """One paragraph, or none if there is nothing to say."""
    return [Paragraph(text, style)] if text else []


def charts_among(blocks: Iterable[Block]) -> Iterator[Chart]:
    """Every chart, however deep it lies."""
    for block in blocks:
        if isinstance(block, Chart):
            yield block
        elif isinstance(block, Row | Stack | Details):
            yield from charts_among(block.blocks)
