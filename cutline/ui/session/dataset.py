"""A visitor's files on their way to predictions, kept so that a choice can change without a new upload."""

import secrets
from dataclasses import dataclass, field, replace
from itertools import chain

from cutline.analysis.cache import cached_property
from cutline.analysis.evaluation import Evaluation
from cutline.analysis.options import Options
from cutline.analysis.rows.selection import Rows
from cutline.analysis.settings import CELLS, COST_COLUMNS, Settings
from cutline.intake.build import build_from
from cutline.intake.propose import Proposal
from cutline.intake.read import File, read_files
from cutline.text.messages import CutlineError, Note, QuestionError

# Sorted scores, steps and segments come to about this many times the size of the values.
_GROWTH = 6

# Settings that some data cannot take, in groups that stand or fall together. Each may build on those before it.
_DEMANDING = (
    (*COST_COLUMNS, *(f"cost_{cell}" for cell in CELLS)),
    ("recalibrate",),
    ("by_stakes",),
    ("cost_review",),
    ("cost_matrix",),
    ("group",),
    ("cross",),
    ("time",),
    ("require",),
)


@dataclass(frozen=True, eq=False)
class Intake:
    files: tuple[File, ...]
    truth: File | None = None
    options: Options = field(default_factory=Options)
    """What the user set; the rest is guessed."""

    @property
    def name(self) -> str:
        return ", ".join(file.name for file in self.files)

    @property
    def size(self) -> int:
        """In bytes. A joined or stacked table is a second copy."""
        files = [*self.files, self.truth] if self.truth else self.files
        copies = 2 if len(files) > 1 else 1
        return copies * sum(file.size for file in files)


@dataclass(frozen=True, eq=False)
class Dataset:
    intake: Intake
    proposal: Proposal
    rows: Rows
    options: Options
    """Those of the intake that fit the data."""
    unfit: tuple[str, ...] = ()
    """The names in the others, which the data does not have."""
    refusals: tuple[CutlineError, ...] = ()
    """Why other settings were set aside."""
    is_shared: bool = False
    """A sample, or the file that the server was started on."""
    notes: tuple[Note, ...] = ()
    """What the Data page tells everyone who opens shared data."""
    identity: str = field(default_factory=lambda: secrets.token_hex(8))

    @cached_property
    def size(self) -> int:
        """An estimate in bytes, with room for what the pages will compute. Shared data is charged to nobody."""
        if self.is_shared:
            return 0
        data = self.rows.data
        arrays = [data.truth, data.weight]
        for model in data.models:
            arrays += [model.score, model.predicted]
        return self.intake.size + _GROWTH * sum(array.nbytes for array in arrays if array is not None)

    def with_guesses(self, options: Options) -> Options:
        """These options, with the roles, the ids and the encoding that were guessed here as given ones."""
        data = self.rows.data
        encoding = options.reading.encoding or data.table.encoding
        reading = replace(options.reading, join_on=data.table.join_on, encoding=encoding)
        return replace(options, reading=reading, roles=data.roles)

    def with_settings(self, wanted: Settings) -> "Dataset":
        """The same rows under as many of these settings as fit them."""
        options, lacking = replace(self.options, settings=wanted).fitted_to(self.proposal.table)
        return _fitted(self.intake, self.proposal, self.rows, options, lacking)


@dataclass(frozen=True, eq=False)
class Pending:
    """Files that need an answer. The previous data stays loaded meanwhile."""

    intake: Intake
    error: CutlineError
    proposal: Proposal | None
    """None if there is no table yet."""

    @property
    def can_be_answered(self) -> bool:
        return isinstance(self.error, QuestionError) or self.error.code == "bad_encoding"


def attempt(intake: Intake) -> Dataset | Pending:
    """The data under whatever of the options fits, or else what stands in the way."""
    proposal = None
    try:
        table = read_files(intake.files, intake.truth, intake.options.reading)
        options, lacking = intake.options.fitted_to(table)
        proposal = Proposal(table, options.roles_to_guess_from)
        rows = Rows(build_from(proposal, options.settings.group))
        return _fitted(intake, proposal, rows, options, lacking)
    except CutlineError as error:
        error.__context__ = None  # it would keep the failed attempt's arrays alive
        return Pending(intake, error.with_traceback(None), proposal)


def _fitted(intake: Intake, proposal: Proposal, rows: Rows, options: Options, lacking: tuple[str, ...]) -> Dataset:
    settings, unknown = Evaluation(rows, options.settings).without_unknown_names()
    Evaluation(rows, settings).parts  # noqa: B018  # a split may need an answer too
    settings, refusals = _without_unsound(rows, settings)
    settings, orphaned = Evaluation(rows, settings).without_unknown_names()
    unfit = (*lacking, *unknown, *orphaned)
    return Dataset(intake, proposal, rows, replace(options, settings=settings), unfit, refusals)


def _without_unsound(rows: Rows, wanted: Settings) -> tuple[Settings, tuple[CutlineError, ...]]:
    """The settings that these rows can take, and the reason for each group that they cannot."""
    changed = wanted.changed
    undemanding = changed.keys() - chain(*_DEMANDING)
    settings = Settings(**{name: changed[name] for name in undemanding})
    refusals = []
    for names in _DEMANDING:
        group = {name: changed[name] for name in names if name in changed}
        if not group:
            continue
        candidate = replace(settings, **group)
        try:
            Evaluation(rows, candidate).require_sound()
        except QuestionError:
            raise
        except CutlineError as error:
            refusals.append(CutlineError(error.code, **error.values))  # a copy holds no traceback
        else:
            settings = candidate
    return settings, tuple(refusals)
