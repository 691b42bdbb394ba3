"""A visitor's files on their way to predictions, kept so that a role can change without a new upload."""

import secrets
from dataclasses import dataclass, field, replace

from cutline.analysis.rows import Rows
from cutline.intake.build import build_predictions
from cutline.intake.guess_truth import guess_truth
from cutline.intake.join import join
from cutline.intake.predictions import Roles
from cutline.intake.read import read_bytes
from cutline.intake.table import Table
from cutline.messages import CutlineError, QuestionError
from cutline.options import Options, Reading
from metrics_core.caching import cached_property

# Sorted scores, steps and segments come to about this many times the size of the values.
_GROWTH = 6


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    table: Table | None
    """None until a sheet is picked."""
    sheets: tuple[str, ...] = ()
    workbook: bytes | None = None
    """Kept only while there is another sheet to pick."""

    @classmethod
    def read(cls, name: str, data: bytes, sheet: str | None = None) -> "Upload":
        try:
            table = read_bytes(data, name, sheet)
        except QuestionError as question:
            if question.option != "sheet":
                raise
            return cls(name, None, question.candidates, data)
        return cls(name, table, table.source.sheets, data if len(table.source.sheets) > 1 else None)

    def on_sheet(self, sheet: str | None) -> "Upload":
        is_read = self.table is not None and self.table.source.sheet == sheet
        return (
            self
            if self.workbook is None or is_read or sheet not in self.sheets
            else Upload.read(self.name, self.workbook, sheet)
        )

    @cached_property
    def size(self) -> int:
        return len(self.workbook or b"") + (
            0 if self.table is None else int(self.table.frame.memory_usage(deep=True).sum())
        )


@dataclass(frozen=True, eq=False)
class Intake:
    upload: Upload
    truth_upload: Upload | None = None
    reading: Reading = field(default_factory=Reading)
    roles: Roles = field(default_factory=Roles)
    """What the user set; the rest is guessed."""
    first_options: Options = field(default_factory=Options)
    """From a settings file that was loaded before this data."""

    def with_reading(self, reading: Reading) -> "Intake":
        truth = self.truth_upload and self.truth_upload.on_sheet(reading.truth_sheet)
        return replace(self, upload=self.upload.on_sheet(reading.sheet), truth_upload=truth, reading=reading)

    def table(self) -> Table:
        table = self._table_of(self.upload, "sheet")
        return (
            table
            if self.truth_upload is None
            else join(table, self._table_of(self.truth_upload, "truth_sheet"), self.reading.join_on)
        )

    def _table_of(self, upload: Upload, option: str) -> Table:
        if upload.table is None:
            raise QuestionError("which_sheet", option, upload.sheets)
        if (decimal := self.reading.decimal) is None:
            return upload.table
        return replace(upload.table, decimal=decimal, source=replace(upload.table.source, decimal=decimal))

    @property
    def size(self) -> int:
        return self.upload.size + (2 * self.truth_upload.size + self.upload.size if self.truth_upload else 0)


@dataclass(frozen=True, eq=False)
class Dataset:
    intake: Intake
    rows: Rows
    is_shared: bool = False
    """A sample, or the file that the server was started on."""
    identity: str = field(default_factory=lambda: secrets.token_hex(8))

    @cached_property
    def size(self) -> int:
        """An estimate in bytes, with room for what the pages will compute."""
        data = self.rows.data
        arrays = [data.truth, data.weight, *(each for model in data.models for each in (model.score, model.predicted))]
        return (
            0
            if self.is_shared
            else self.intake.size + _GROWTH * sum(each.nbytes for each in arrays if each is not None)
        )


@dataclass(frozen=True, eq=False)
class Pending:
    """Files that were read but need an answer. The previous data stays loaded meanwhile."""

    intake: Intake
    error: CutlineError
    table: Table | None

    @property
    def roles(self) -> Roles:
        """The user's, with the truth filled in if that much is clear."""
        roles = self.intake.roles
        if roles.truth or self.table is None:
            return roles
        try:
            truths, _ = guess_truth(list(self.table.columns.values()), [])
        except CutlineError:
            return roles
        return replace(roles, truth=tuple(each.name for each in truths))


def attempt(intake: Intake) -> Dataset | Pending:
    table = None
    try:
        table = intake.table()
        return Dataset(intake, Rows(build_predictions(table, intake.roles)))
    except CutlineError as error:
        return Pending(intake, error.with_traceback(None), table)
