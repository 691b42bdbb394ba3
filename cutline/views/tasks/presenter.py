"""What every task says about its results, whichever medium shows it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar, cast

from cutline.analysis.evaluation import AnyResult, Evaluation
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text import Translator
from cutline.text.messages import Note, distinct
from cutline.views.blocks import Block, Chart, Paragraph, Table
from cutline.views.cells import reason, span
from cutline.views.checks.pairs import contest_sentence
from metrics_core import Interval

Result = TypeVar("Result", bound=AnyResult)


@dataclass(frozen=True)
class Presenter(ABC, Generic[Result]):
    """An evaluation's leading model, at its rule in use, as blocks. Each task is a subclass."""

    evaluation: Evaluation
    t: Translator

    @property
    def result(self) -> Result:
        return cast(Result, self.evaluation.leading)

    @abstractmethod
    def answer(self) -> list[Block]:
        """One plain sentence first, then the few figures that say most."""

    @abstractmethod
    def brief_answer(self) -> list[Paragraph]:
        """For a terminal: only what the table of metrics beside it does not say."""

    @abstractmethod
    def how_sure(self) -> list[Block]: ...

    @abstractmethod
    def cautions(self) -> list[Block]:
        """What to keep in mind, besides the `warnings`."""

    @abstractmethod
    def details(self, with_rows: bool) -> dict[str, list[Block]]:
        """The evidence, by the title of each section. Without `with_rows`, it shows no single row of the file."""

    def tables(self, result: Result) -> list[Table]:
        """The task's own tables for any one of the models."""
        return []

    def extra_charts(self) -> Iterator[Chart]:
        """Those that can be asked for by name, besides the ones in the `details`."""
        yield from ()

    @property
    def explorable(self) -> BinaryResult | None:
        """The result whose threshold the explorer can move, if the task has just one."""
        return None

    def against_other_models(self) -> list[Paragraph]:
        """The model against the cheapest other, as a warning if that one is clearly better. Empty with one model."""
        contest = self.evaluation.contest(self.result)
        if contest is None:
            return []
        is_beaten = contest.winner.model is not self.result.model and (contest.is_sure or self.result.conflicts)
        return [Paragraph(contest_sentence(contest, self.t), "warning" if is_beaten else "body")]

    def warnings(self) -> list[Note]:
        """Those about the file, the settings and this model."""
        return [note for note in distinct([*self.evaluation.general_notes, *self.result.notes]) if note.is_warning]

    def _expected_range(self, key: str, write: Callable[[float], str]) -> list[Block]:
        """What to expect of one metric on new cases."""
        t = self.t
        expected = self.result.new_data or self.result.measured
        interval = expected.intervals.get(key, Interval.undefined("not_estimated"))
        limits = span(interval, write, t)
        if not limits:
            return [Paragraph(t("decide.no_certainty", reason=reason(interval.low, t)))]
        return [Paragraph(t(f"report.sure_{key}", range=limits))]
