"""A visitor's files on their way to predictions, kept so that a choice can change without a new upload."""

import secrets
from dataclasses import dataclass, field, replace

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.rows import Rows
from cutline.intake.build import build_from
from cutline.intake.propose import Proposal
from cutline.intake.read import File, read_files
from cutline.messages import CutlineError
from cutline.options import Options
from metrics_core.caching import cached_property

# Sorted scores, steps and segments come to about this many times the size of the values.
_GROWTH = 6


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
        proposal = Proposal(table, options.roles)
        rows = Rows(build_from(proposal, options.settings.group))
        settings, unknown = Evaluation(rows, options.settings).without_unknown_names()
        Evaluation(rows, settings).parts  # noqa: B018  # a split may need an answer too
        return Dataset(intake, proposal, rows, replace(options, settings=settings), (*unfit, *unknown))
    except CutlineError as error:
        error.__context__ = None  # it would keep the failed attempt's arrays alive
        return Pending(intake, error.with_traceback(None), proposal)
