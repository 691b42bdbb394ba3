"""One data set as one visitor has set it up."""

import secrets
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from cutline.analysis.cache import cached
from cutline.analysis.checks.comparison import Comparison
from cutline.analysis.evaluation import Evaluation
from cutline.analysis.options import Options, Screen
from cutline.analysis.rows.selection import Rows
from cutline.analysis.settings import Settings
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.intake.propose import Proposal
from cutline.text.messages import Note, note
from cutline.ui.session.carrying import Handover
from cutline.ui.session.dataset import Dataset, Intake, Pending

Choice = TypeVar("Choice", bound=str)

# The selection that holds the text of a settings file for the next upload.
NEXT_SETTINGS = "next_settings"


@dataclass(frozen=True)
class Receipt:
    """What became of the settings when the data was loaded. Only the Data page tells of it, and no result reads it."""

    carried: Handover | None = None
    notes: tuple[Note, ...] = ()


@dataclass(eq=False)
class Workspace:
    """Every result is a function of `dataset`, `options` and `selected`."""

    owner: str
    dataset: Dataset
    options: Options
    selected: dict[str, str] = field(default_factory=dict)
    """What the pages' own controls show. It changes no answer, and no settings file holds it."""
    pending: Pending | None = None
    handover: Handover | None = None
    """What the pending files will be offered once they can be read."""
    receipt: Receipt = field(default_factory=Receipt)
    id: str = field(default_factory=lambda: secrets.token_urlsafe(9))
    version: int = 0
    """Counts the changes, so that a page can tell a drawing from before its last one."""
    changed_at: float = field(default_factory=time.time)
    pushed_out: tuple[str, ...] = ()
    """The names of the visitor's other data that the server dropped to make room for this."""
    last_used: float = 0.0
    lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def settings(self) -> Settings:
        return self.options.settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        self.options = replace(self.options, settings=settings)

    def selection(self, name: str, choices: Iterable[Choice], default: Choice) -> Choice:
        """What is selected in this control, if it is still one of the choices."""
        return next((choice for choice in choices if choice == self.selected.get(name)), default)

    def discard_pending(self) -> None:
        self.pending = None
        self.handover = None

    @property
    def remarks(self) -> tuple[Note, ...]:
        """What was taken over from the upload before, what was not applied, and what had to make room."""
        carried = self.receipt.carried
        kept = carried.note_for(self.settings) if carried else None
        remarks = [kept] if kept else []
        remarks += self.receipt.notes
        remarks += [note("pushed_out", file=name) for name in self.pushed_out]
        return tuple(remarks)

    @property
    def intake(self) -> Intake:
        """The files that the Data page is about, with the settings as they are now."""
        return self.pending.intake if self.pending else replace(self.dataset.intake, options=self.options)

    @property
    def proposal(self) -> Proposal | None:
        """How those files are understood; None while they are no table yet."""
        return self.pending.proposal if self.pending else self.dataset.proposal

    @property
    def join_on(self) -> tuple[str, ...]:
        if self.proposal and self.proposal.table.join_on:
            return self.proposal.table.join_on
        return self.intake.options.reading.join_on

    @property
    def evaluation(self) -> Evaluation:
        return self._evaluate(self.dataset.rows, self.settings)

    def evaluation_with(self, settings: Settings) -> Evaluation:
        """The same data under other settings."""
        return self._evaluate(self.dataset.rows, settings)

    @cached(keep=2)
    def _evaluate(self, rows: Rows, settings: Settings) -> Evaluation:
        return Evaluation(rows, settings)

    @property
    def binary(self) -> BinaryResult:
        """The leading model under the rule in use, on the binary truth or on the class or label in focus."""
        result, _ = self.evaluation.one_vs_rest(self.options.screen.focus)
        return result

    @property
    def comparison(self) -> Comparison:
        _, comparison = self.evaluation.one_vs_rest(self.options.screen.focus)
        return comparison

    def with_screen_goal(self, settings: Settings) -> Settings:
        """With the goal that a settings file names for Decide alone. The default is no goal, and overrules no rule."""
        result = self.binary
        goal = self.options.screen.goal
        if goal == Screen().goal or result.objective.goal or result.objective.review or result.is_advised:
            return settings
        if self.evaluation.task.has_classes:
            return replace(settings, goals={**settings.goals, result.ranking.name: goal})
        return replace(settings, choose=goal)

    @property
    def recommendation(self) -> BinaryResult:
        """The same model, class or label under the rule that the advice names."""
        return replace(self.binary, settings=self.with_screen_goal(self.binary.settings)).recommended

    @property
    def can_choose_again(self) -> bool:
        """Whether the settings hold a goal or a recalibration, which other data could fit anew."""
        return replace(self.evaluation.keeping_thresholds(), model=self.settings.model) != self.settings

    @property
    def settings_to_save(self) -> Settings:
        """With the rules as they stand, unless the visitor wants them chosen again."""
        if self.can_choose_again and self.selected.get("saving") == "again":
            return self.settings
        return self.evaluation.keeping_thresholds()

    @property
    def size(self) -> int:
        waiting = self.pending.intake.size if self.pending else 0
        return self.dataset.size + waiting
