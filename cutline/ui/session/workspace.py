"""One data set as one visitor has set it up."""

import secrets
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from cutline.analysis.checks.comparison import Comparison
from cutline.analysis.evaluation import Evaluation
from cutline.analysis.options import Options
from cutline.analysis.settings import Settings
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text.messages import Note
from cutline.ui.session.dataset import Dataset, Intake, Pending

Choice = TypeVar("Choice", bound=str)


@dataclass(eq=False)
class Workspace:
    owner: str
    dataset: Dataset
    options: Options
    selected: dict[str, str] = field(default_factory=dict)
    """What the pages' own controls show. It changes no answer, and is not saved."""
    pending: Pending | None = None
    waiting_options: Options | None = None
    """The last settings file, for the next upload."""
    goal_is_saved: bool = False
    remarks: tuple[Note, ...] = ()
    """What became of the settings when this data was loaded."""
    id: str = field(default_factory=lambda: secrets.token_urlsafe(9))
    version: int = 0
    """Counts the changes, so that a page can tell a drawing from before its last one."""
    last_used: float = 0.0
    lock: threading.Lock = field(default_factory=threading.Lock)
    _last: Evaluation | None = None

    @property
    def settings(self) -> Settings:
        return self.options.settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        self.options = replace(self.options, settings=settings)

    def selection(self, name: str, choices: Iterable[Choice], default: Choice) -> Choice:
        return next((each for each in choices if each == self.selected.get(name)), default)

    @property
    def intake(self) -> Intake:
        """The files that the Data page is about, with the settings as they are now."""
        return self.pending.intake if self.pending else replace(self.dataset.intake, options=self.options)

    @property
    def intake_columns(self) -> list[str]:
        proposal = (self.pending or self.dataset).proposal
        return list(proposal.table.columns) if proposal else []

    @property
    def join_on(self) -> tuple[str, ...]:
        proposal = (self.pending or self.dataset).proposal
        return (proposal.table.join_on if proposal else ()) or self.intake.options.reading.join_on

    @property
    def evaluation(self) -> Evaluation:
        """The same one until something changes, so that the bar and the page compute nothing twice."""
        last, now = self._last, Evaluation(self.dataset.rows, self.settings, self.goal_is_saved)
        is_same = (
            last and last.rows is now.rows and last.settings is now.settings and last.goal_is_saved == now.goal_is_saved
        )
        self._last = found = last if last and is_same else now
        return found

    @property
    def binary(self) -> BinaryResult:
        return self.evaluation.one_vs_rest(self.options.screen.focus)[0]

    @property
    def comparison(self) -> Comparison:
        return self.evaluation.one_vs_rest(self.options.screen.focus)[1]

    @property
    def recommendation(self) -> BinaryResult:
        """The best threshold by the goal, whatever threshold is set now."""
        goal = "cost" if self.binary.objective.review else self.settings.choose or self.options.screen.goal
        return replace(self.binary, settings=self.settings.choosing(goal))

    @property
    def size(self) -> int:
        return self.dataset.size + (self.pending.intake.size if self.pending else 0)
