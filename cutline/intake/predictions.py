"""What the rest of Cutline works on: validated arrays, the roles they came from, and what was noticed."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

from numpy.typing import NDArray

from cutline.intake.table import Table
from cutline.messages import Note
from cutline.text import Phrase
from metrics_core.inputs import Floats, Ints

Task = Literal["binary", "multiclass", "multilabel", "regression"]
TASKS: tuple[Task, ...] = get_args(Task)
ScoreMeaning = Literal["positive", "confidence"]
SCORE_MEANINGS: tuple[ScoreMeaning, ...] = get_args(ScoreMeaning)


@dataclass(frozen=True, kw_only=True)
class Roles:
    """What each column is. Whatever is left empty is guessed."""

    task: Task | None = None
    truth: tuple[str, ...] = ()
    score: tuple[str, ...] = ()
    predicted: tuple[str, ...] = ()
    weight: str | None = None
    """An empty name means no weights, even in a table of counts."""
    positive: str | None = None
    score_is: ScoreMeaning | None = None


@dataclass(frozen=True, eq=False)
class Model:
    """One model's output. With several classes or labels, `score` has a column for each."""

    name: str
    score: Floats | None = None
    predicted: NDArray[Any] | None = None
    sources: tuple[Phrase, ...] = ()
    """What a threshold applies to in the file, for each class or label. Empty if that is the column `name`."""

    def source(self, index: int) -> Phrase:
        return self.sources[index] if self.sources else column_source(self.name)


def column_source(name: str) -> Phrase:
    return Phrase("format.quoted", {"name": name})


@dataclass(frozen=True, eq=False)
class Predictions:
    """`truth` and each model's `predicted` hold booleans (binary), class indices (multiclass), a column of
    booleans per label (multilabel) or numbers (regression)."""

    table: Table
    roles: Roles
    task: Task
    truth: NDArray[Any]
    models: tuple[Model, ...]
    weight: Floats | None
    positions: Ints | None
    """Where the rows stand in the table; None if all are used."""
    classes: tuple[str, ...]
    """The classes or labels. For binary data: the positive class, then the negative one if it has a name."""
    notes: tuple[Note, ...]

    @property
    def rows(self) -> int:
        return len(self.truth)

    @property
    def rows_left_out(self) -> int:
        return len(self.table.frame) - self.rows + self.table.rows_dropped

    def model(self, name: str | None) -> Model:
        """The first, if there is none of this name."""
        return next((each for each in self.models if each.name == name), self.models[0])

    def is_spare(self, column: str) -> bool:
        """Whether the column is neither truth, prediction nor weight."""
        return column not in (*self.roles.truth, *self.roles.score, *self.roles.predicted, self.roles.weight)

    def used(self, values: NDArray[Any]) -> NDArray[Any]:
        """One value per row of the table, cut to the rows in use."""
        return values if self.positions is None else values[self.positions]
