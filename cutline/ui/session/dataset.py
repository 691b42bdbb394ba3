"""A visitor's files on their way to predictions, kept so that a choice can change without a new upload."""

import secrets
from dataclasses import dataclass, field, replace
from itertools import chain

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.options import Options
from cutline.analysis.rows.selection import Rows
from cutline.analysis.settings import CELLS, COST_COLUMNS, Settings
from cutline.intake.build import build_from
from cutline.intake.propose import Proposal
from cutline.intake.read import File, read_files
from cutline.text.messages import CutlineError, QuestionError
from metrics_core.caching import cached_property

# Sorted scores, steps and segments come to about this many times the size of the values.
_GROWTH = 6

# Settings that some data cannot take, in groups that stand or fall together. Each may build on those before it.
_DEMANDING = (
    (*COST_COLUMNS, *(f"cost_{cell}" for cell in CELLS)),
    *(
        (name,)
        for name in ("recalibrate", "by_stakes", "cost_review", "cost_matrix", "group", "cross", "time", "require")
    ),
)


@dataclass(frozen=True, eq=False)
class Intake:
    files: tuple[File, ...]
    truth: File | None = None
    options: Options = field(default_factory=Options)
    """What the user set; the rest is guessed."""

    @property
    def name(self) -> str:
        return ", ".join(each.name for each in self.files)

    @property
    def size(self) -> int:
        """A joined or stacked table is a second copy."""
        files = (*self.files, *filter(None, [self.truth]))
        return sum(each.size for each in files) * min(len(files), 2)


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
    goal_is_saved: bool = False
    identity: str = field(default_factory=lambda: secrets.token_hex(8))

    @cached_property
    def size(self) -> int:
        """An estimate in bytes, with room for what the pages will compute."""
        data = self.rows.data
        arrays = [data.truth, data.weight, *(each for model in data.models for each in (model.score, model.predicted))]
        own = self.intake.size + _GROWTH * sum(each.nbytes for each in arrays if each is not None)
        return 0 if self.is_shared else own


@dataclass(frozen=True, eq=False)
class Pending:
    """Files that need an answer. The previous data stays loaded meanwhile."""

    intake: Intake
    error: CutlineError
    proposal: Proposal | None
    """None if there is no table yet."""


def attempt(intake: Intake) -> Dataset | Pending:
    """Applies whatever of the options fits."""
    proposal = None
    try:
        table = read_files(intake.files, intake.truth, intake.options.reading)
        options, unfit = intake.options.fitted_to(table)
        proposal = Proposal(table, options.roles_to_guess_from)
        rows = Rows(build_from(proposal, options.settings.group))
        settings, unknown = Evaluation(rows, options.settings).without_unknown_names()
        Evaluation(rows, settings).parts  # noqa: B018  # a split may need an answer too
        settings, refusals = _without_unsound(rows, settings)
        return Dataset(intake, proposal, rows, replace(options, settings=settings), (*unfit, *unknown), refusals)
    except CutlineError as error:
        error.__context__ = None  # it would keep the failed attempt's arrays alive
        return Pending(intake, error.with_traceback(None), proposal)


def _without_unsound(rows: Rows, wanted: Settings) -> tuple[Settings, tuple[CutlineError, ...]]:
    changed, refusals = wanted.changed, []
    settings = Settings(**{name: changed[name] for name in changed.keys() - chain(*_DEMANDING)})
    for names in (each for each in _DEMANDING if changed.keys() & each):
        more = replace(settings, **{name: changed[name] for name in names if name in changed})
        try:
            Evaluation(rows, more).require_sound()
            settings = more
        except QuestionError:
            raise
        except CutlineError as error:
            refusals.append(CutlineError(error.code, **error.values))
    return Evaluation(rows, settings).without_unknown_names()[0], tuple(refusals)
