"""What a lesson is made of. It says what to show at any position of its sliders; the browser only swaps frames."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from cutline.figures.theme import Figure
from cutline.learn.cases import WORKED_EXAMPLE, Cases
from cutline.learn.marks import Mark
from cutline.text import Translator, numbers
from cutline.text.glossary import METRICS, metric_name
from cutline.views.blocks import Block
from metrics_core import Confusion

Position = Mapping[str, float]
"""The value of each slider, by name."""


@dataclass(frozen=True)
class Slider:
    name: str
    """Also its parameter in the URL."""
    label: str
    stops: Sequence[float]
    default: float
    write: Callable[[float], str] = numbers.exact
    playable: bool = False


@dataclass(frozen=True)
class Plot:
    title: str
    backdrop: Figure
    caption: str = ""


@dataclass(frozen=True)
class Drag:
    """Where each stop of a slider lies on a plot. The pointer picks the nearest, on the axes that are given."""

    slider: str
    x: Sequence[float] | None = None
    y: Sequence[float] | None = None


@dataclass(frozen=True)
class Formula:
    name: str
    steps: Sequence[str]
    """Equal to each other: symbols, then numbers, then the result."""


@dataclass(frozen=True)
class Matrix:
    title: str
    cells: Mapping[str, str]
    """By outcome: "tp", "fn", "fp" and "tn"."""


@dataclass(frozen=True)
class RankedCase:
    is_positive: bool
    score: str
    state: Literal["passed", "current", "waiting"]


@dataclass(frozen=True)
class Frame:
    marks: Mapping[str, Sequence[Mark]]
    """By plot."""
    sentence: str
    formulas: Sequence[Formula] = ()
    matrix: Matrix | None = None
    ranking: Sequence[RankedCase] = ()
    blocks: Sequence[Block] = ()
    y_range: tuple[float, float] | None = None
    """For a plot whose y axis moves."""


@dataclass(frozen=True)
class Lesson(ABC):
    key: ClassVar[str]
    """Its name in the URL, and its section of `lessons.toml`."""
    has_case_table: ClassVar[bool] = False

    t: Translator
    cases: Cases = WORKED_EXAMPLE
    """The table that a teacher may edit, for the lessons that have one."""

    @abstractmethod
    def sliders(self) -> list[Slider]: ...

    @abstractmethod
    def plots(self) -> dict[str, Plot]: ...

    @abstractmethod
    def frame(self, at: Position) -> Frame: ...

    @abstractmethod
    def quiz_values(self) -> dict[str, object]:
        """The numbers in the question and its answer."""

    def drags(self, at: Position) -> dict[str, Drag]:
        """By plot."""
        return {}

    def say(self, name: str, /, **values: object) -> str:
        return self.t(f"lesson.{self.key}.{name}", **values)

    def worked(self, metric: str, filled_in: str, value: float, symbols: str | None = None) -> Formula:
        """The glossary's formula, unless `symbols` gives another form of it."""
        entry = METRICS[metric]
        return Formula(metric_name(metric, self.t), [symbols or entry.formula, filled_in, entry.write(value)])


def outcome_counts(counts: Confusion) -> dict[str, str]:
    return {outcome: numbers.count(getattr(counts, outcome)) for outcome in ("tp", "fn", "fp", "tn")}
