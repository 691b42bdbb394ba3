"""What the rest of Cutline works on: validated arrays, the roles they came from, and what was noticed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from cutline.intake import terms
from cutline.intake.kinds import ScoreMeaning, Task
from cutline.intake.table import Table
from cutline.text import Phrase
from cutline.text.messages import Note
from metrics_core.inputs import Floats, Ints
from metrics_core.logistic import Line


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
    lower_is_positive: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    """Columns that are never guessed to have a role."""
    model_column: str | None = None
    """Names the model, where each case has a row for each. Empty for no such column."""
    target: str | None = None
    """Which to evaluate, where each case has a row for each target. Empty for all together."""
    names: Mapping[str, str] = field(default_factory=dict)
    """What models and classes are called in the results, by their names in the file."""


@dataclass(frozen=True, eq=False)
class ScoreSource:
    """What a threshold applies to in the file."""

    words: Phrase
    term: terms.Term


@dataclass(frozen=True)
class FileThreshold:
    """The threshold on a model's `score` that gives the decisions in a column of the file."""

    column: str
    value: float


@dataclass(frozen=True, eq=False)
class Model:
    """One model's output. With several classes or labels, `score` has a column for each."""

    name: str
    score: Floats | None = None
    predicted: NDArray[Any] | None = None
    sources: tuple[ScoreSource, ...] = ()
    """For each class or label; or one for all."""
    predicted_sources: tuple[ScoreSource, ...] = ()
    """For each label, the column that holds its decisions."""
    sign: int = 1
    """-1 where low values are positive. `score` is then the file's, negated."""
    file_threshold: FileThreshold | None = None
    raw: "Model | None" = None
    """The model that this one is recalibrated from, by `line`."""
    line: Line | None = None
    is_line_given: bool = False
    """Whether the line came with the settings, and was not fitted to these rows."""
    held_out: "Model | None" = None
    """The same probabilities, each from a line that its row did not help to fit."""
    plain: "Model | None" = None
    """The model that this one weighs by the stakes."""

    @property
    def gives_numbers(self) -> bool:
        """Scores or numeric predictions, and not only classes."""
        return self.score is not None or (self.predicted is not None and self.predicted.dtype.kind == "f")

    def source(self, index: int) -> ScoreSource:
        return self.sources[min(index, len(self.sources) - 1)]


def column_source(name: str) -> ScoreSource:
    return ScoreSource(Phrase("format.quoted", {"name": name}), terms.column(name))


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
    outputs: frozenset[str]
    """The table's columns that the models came from. With a file or rows for each model, `roles` has other names."""
    score_columns: tuple[str, ...]
    """Those of `outputs` that hold scores."""
    file_names: tuple[str, ...]
    """What the file calls the models, and then the classes."""

    @property
    def rows(self) -> int:
        return len(self.truth)

    @property
    def rows_left_out(self) -> int:
        return len(self.table.frame) - self.rows + self.table.rows_dropped

    def model(self, name: str | None) -> Model:
        """The first, if there is none of this name."""
        return next((model for model in self.models if model.name == name), self.models[0])

    def column_of(self, model: Model) -> str | None:
        """The score column that a binary model comes from, if it is one alone."""
        if model not in self.models:
            return None
        name = self.file_names[self.models.index(model)]
        if name in self.roles.score:
            return name
        return self.roles.score[0] if len(self.roles.score) == 1 else None

    def is_spare(self, column: str) -> bool:
        """Whether the column is neither truth, prediction nor weight."""
        return column not in self.outputs and column not in (*self.roles.truth, self.roles.weight)

    def used(self, values: NDArray[Any]) -> NDArray[Any]:
        """One value per row of the table, cut to the rows in use."""
        return values if self.positions is None else values[self.positions]
