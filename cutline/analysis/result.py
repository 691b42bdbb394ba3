"""What every task answers: it chooses a policy on some rows, and assesses it on any."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from cutline.analysis.objective import Objective
from cutline.analysis.rows import Rows
from cutline.analysis.segments import Segments
from cutline.analysis.settings import Settings
from cutline.intake.predictions import Model
from cutline.messages import Note
from cutline.text import Phrase
from metrics_core import Interval
from metrics_core.caching import cached_property


class Assessment(Protocol):
    """The results of a policy on rows, each computed when it is first asked for."""

    @property
    def metrics(self) -> dict[str, float]: ...

    @property
    def intervals(self) -> dict[str, Interval]: ...


Policy = TypeVar("Policy")
Assessed = TypeVar("Assessed", bound=Assessment)


@dataclass(frozen=True, eq=False)
class ModelResult(ABC, Generic[Policy, Assessed]):
    """One model under the settings. Each task is a subclass."""

    rows: Rows
    model: Model
    settings: Settings

    page: ClassVar[str]
    """Where the app shows it."""
    has_questions: ClassVar[bool] = True
    """Whether the data can be read as yes/no questions."""
    has_classes: ClassVar[bool] = False
    """Whether each class or label is such a question of its own."""

    @abstractmethod
    def choose(self, rows: Rows) -> Policy: ...

    @abstractmethod
    def assess(self, policy: Policy, rows: Rows) -> Assessed: ...

    @abstractmethod
    def details(self) -> dict[str, Any]:
        """What the JSON holds for this task alone."""

    @property
    @abstractmethod
    def notes(self) -> list[Note]: ...

    @cached_property
    def objective(self) -> Objective:
        return self.settings.objective(self.rows.cases)

    @cached_property
    def policy(self) -> Policy:
        return self.choose(self.rows)

    @cached_property
    def measured(self) -> Assessed:
        return self.assess(self.policy, self.rows)

    @property
    def conflicts(self) -> dict[str, tuple[float, Phrase]]:
        """For each threshold that its limits rule out: the nearest one, and why."""
        return {}

    @property
    def segments(self) -> Segments | None:
        return None
