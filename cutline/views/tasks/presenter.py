"""What every task says about its results, whichever medium shows it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar, cast

from cutline.analysis.checks.agreed import agreed_lines
from cutline.analysis.evaluation import AnyResult, Evaluation
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text import Translator
from cutline.text.messages import Note, distinct
from cutline.views.blocks import Block, Chart, Crowd, Heading, Paragraph, Stack, Table, paragraphs
from cutline.views.cells import reason, span
from cutline.views.checks.pairs import contest_sentence, is_beaten
from cutline.views.checks.requirements import agreed_block
from cutline.views.rules.advice import action_sentence
from cutline.views.sampling import assumption
from cutline.views.tasks import signing, worries
from cutline.views.tasks.signing import Gravity, Worry, Worth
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

    @abstractmethod
    def terms(self) -> list[Block]:
        """All that is signed besides the action: the costs and whatever else the figures rest on."""

    @abstractmethod
    def outcomes(self) -> Crowd:
        """What the rule does to 1,000 new cases."""

    @abstractmethod
    def worth(self) -> Worth | None:
        """None if the task has no total to give, and words its worth itself."""

    @abstractmethod
    def own_worries(self) -> list[Worry]:
        """Those that only this task can have."""

    def page_to_sign(self) -> list[Block]:
        """For someone who knows no statistics: whether to sign, what, its worth, and what speaks against it."""
        t = self.t
        worth = self.worth()
        ranked = self._worries(worth)
        blocks = [
            self._verdict(ranked),
            *self.terms(),
            *paragraphs(assumption(self.evaluation, t), "caption"),
            self.outcomes(),
            Heading(t("sign.worth")),
            Paragraph(self.worth_words(worth), "lead"),
            *agreed_block(self.evaluation, t),
            *signing.worry_blocks(ranked, t),
        ]
        return [Stack(blocks, "cl-sign")]

    def further_worries(self) -> list[Block]:
        """Those that the page to sign only counts."""
        further = self._worries(self.worth())[signing.MOST_WORRIES :]
        if not further:
            return []
        return [Heading(self.t("sign.further_worries")), *(worry.paragraph for worry in further)]

    def action(self) -> str:
        return action_sentence(self.result, self.t)

    def worth_words(self, worth: Worth | None) -> str:
        return signing.worth_sentence(worth, self.result, self.t) if worth else ""

    def _verdict(self, ranked: list[Worry]) -> Stack:
        """The gravest of the requirements' verdicts and the worries decides."""
        verdicts = [line.verdict for line in agreed_lines(self.evaluation)]
        gravest = ranked[0].gravity if ranked else Gravity.MINOR
        if "fail" in verdicts:
            gravity = Gravity.STOP
            why = self.t("sign.why_failed", count=verdicts.count("fail"))
        elif "unproven" in verdicts and gravest < Gravity.STOP:
            gravity = Gravity.CARE
            why = self.t("sign.why_unproven", count=verdicts.count("unproven"))
        else:
            gravity = gravest
            why = self.t(f"sign.why_{gravity.name.lower()}")
        return signing.verdict(gravity, why, self.action(), self.t)

    def _worries(self, worth: Worth | None) -> list[Worry]:
        """The gravest first, and among equals in this order."""
        t = self.t
        result = self.result
        unranked = [
            *worries.sampling_worries(self.evaluation, t),
            *worries.limit_worries(result, t),
            *(signing.worth_worries(worth, result, t) if worth else []),
            *worries.group_worries(result.segments, t),
            *worries.advice_worries(result, t),
            *worries.rival_worries(self.evaluation, t),
            *worries.time_worries(self.evaluation, t),
            *worries.note_worries(self.warnings(), self.evaluation, t),
            *self.own_worries(),
            *worries.basis_worries(result, t),
        ]
        return sorted(unranked, key=lambda worry: -worry.gravity)

    def _terms_line(self, *sentences: str) -> list[Block]:
        """The sentences, and the number of cases that totals are for."""
        settings = self.result.settings
        volume = ""
        if settings.volume:
            volume = self.t("sign.volume", count=settings.volume, scope=signing.period_words(self.result, self.t))
        return [*paragraphs(self.t.sentences(*sentences, volume))]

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
        return [Paragraph(contest_sentence(contest, self.t), "warning" if is_beaten(self.result, contest) else "body")]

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
