"""A table as it was read, before anything is known about its columns."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from cutline.intake import vocabulary
from cutline.intake.column import Column
from cutline.intake.numbers import DecimalMark
from cutline.text.messages import CutlineError, Note
from metrics_core.caching import cached_property


@dataclass(frozen=True)
class Source:
    """The file that a table came from."""

    name: str = ""
    sha256: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    encoding: str | None = None
    """None where the text itself shows it."""
    shows_encoding: bool = False
    """Whether it is Unicode beyond ASCII, which another encoding would garble."""


@dataclass(frozen=True)
class FileColumn:
    """Where a column stands in the user's file."""

    name: str
    model: str | None = None
    """Whose rows it holds, if several models were set side by side."""
    model_column: str | None = None
    """The column that names that model, unless the model has a file of its own."""


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    """Indexed by row number in the file, as a spreadsheet would show it."""
    sources: tuple[Source, ...] = (Source(),)
    notes: tuple[Note, ...] = ()
    decimal: DecimalMark | None = None
    given_decimal: DecimalMark | None = None
    has_header: bool = True
    rows_dropped: int = 0
    truth_source: Source | None = None
    """The second file of a join, which gave `truth_columns`."""
    truth_columns: tuple[str, ...] = ()
    join_on: tuple[str, ...] = ()
    is_joined_by_order: bool = False
    unmatched: pd.DataFrame | None = None
    """The predictions that the second file has no truth for."""
    file_column: str | None = None
    """With a file for each model, the column that names each row's file."""
    float32_in_files: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """With a file for each model, the columns that each holds as float32. Another file's may have widened them."""
    renamed: Mapping[str, FileColumn] = field(default_factory=dict)
    """The columns that got their name from a join, or from setting models side by side."""

    @property
    def name(self) -> str:
        return ", ".join(source.name for source in self.sources)

    @property
    def encoding(self) -> str | None:
        """The encoding that was guessed or given, if all the files can be read in it."""
        sources = [*self.sources, self.truth_source] if self.truth_source else self.sources
        encodings = {source.encoding for source in sources if source.encoding or source.shows_encoding}
        return encodings.pop() if len(encodings) == 1 else None

    @property
    def encoding_notes(self) -> tuple[Note, ...]:
        """Word that names and labels may be garbled."""
        return tuple(note for note in self.notes if note.code in ("encoding_guessed", "encoding_doubtful"))

    @cached_property
    def size(self) -> int:
        return int(self.frame.memory_usage(deep=True).sum())

    @cached_property
    def columns(self) -> dict[str, Column]:
        return {str(name): Column(str(name), cells, self.decimal) for name, cells in self.frame.items()}

    def in_file(self, name: str) -> FileColumn:
        return self.renamed.get(name, FileColumn(name))

    def has(self, name: str) -> bool:
        return name in self.columns or bool(self._columns_like(name))

    def column(self, name: str) -> Column:
        """The column of exactly this name, or else the only one that has it regardless of case and spaces."""
        if name in self.columns:
            return self.columns[name]
        alike = self._columns_like(name)
        if len(alike) != 1:
            raise CutlineError("unknown_column", column=name, columns=tuple(self.columns))
        return alike[0]

    def _columns_like(self, name: str) -> list[Column]:
        folded = vocabulary.fold(name)
        return [column for column in self.columns.values() if vocabulary.fold(column.name) == folded]
