"""The parts of the page to sign: the verdict, what happens to 1,000 cases, what that is worth, and the worries."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import partial

from cutline.analysis.evaluation import AnyResult
from cutline.text import Phrase, Translator, numbers
from cutline.views.amounts import about, rough_span
from cutline.views.blocks import Block, Crowd, Heading, Mark, Paragraph, Share, Stack
from cutline.views.cells import money
from cutline.views.sampling import shown_count
from metrics_core.intervals import Estimate

CROWD_SIZE = 1000
MOST_WORRIES = 3


class Gravity(IntEnum):
    """The gravest finding sets the verdict."""

    MINOR = 0
    CARE = 1
    STOP = 2


@dataclass(frozen=True)
class Worry:
    gravity: Gravity
    text: str

    @property
    def paragraph(self) -> Paragraph:
        return Paragraph(self.text, "info" if self.gravity is Gravity.MINOR else "warning")


@dataclass(frozen=True)
class Worth:
    """What a rule saves on one period's cases, against a rule that needs no model."""

    saving: Estimate
    against: Phrase
    size: str
    """Of the saving or the loss, written as the rest of the report writes it."""

    @classmethod
    def of(cls, per_row: Estimate, against: Phrase, result: AnyResult, t: Translator) -> "Worth":
        volume = result.objective.volume
        saving = Estimate(per_row.value * volume, per_row.interval.scaled(volume))
        return cls(
            saving, against, about(abs(saving.value), saving.interval, partial(money, settings=result.settings), t)
        )


def verdict(gravity: Gravity, why: str, action: str, t: Translator) -> Stack:
    name = gravity.name.lower()
    headline = Paragraph(t.sentences(t(f"sign.verdict_{name}"), why), "lead")
    return Stack([headline, Paragraph(action)], f"cl-ruling cl-ruling-{name}")


def crowd(title: str, outcomes: Sequence[tuple[str, float, Mark]], t: Translator) -> Crowd:
    """Outcomes, each with its label and its size in any unit, as whole cases that sum to 1,000."""
    counts = numbers.apportioned([size for _, size, _ in outcomes], CROWD_SIZE)
    shares = []
    for (label, size, mark), count in zip(outcomes, counts, strict=True):
        is_hidden_by_rounding = size > 0 and count == 0
        shares.append(Share(t("sign.rare", outcome=label) if is_hidden_by_rounding else label, count, mark))
    return Crowd(title, shares)


def period_words(result: AnyResult, t: Translator) -> str:
    settings = result.settings
    if settings.volume:
        return t(f"scope.{settings.period}")
    return t("sign.per_cases", count=shown_count(result.objective.volume, result.rows))


def worth_sentence(worth: Worth, result: AnyResult, t: Translator) -> str:
    saving = worth.saving
    if saving.value == 0:
        return t("sign.saves_nothing", against=worth.against)
    is_loss = saving.value < 0
    interval = saving.interval.scaled(-1) if is_loss else saving.interval
    return t(
        "sign.loses" if is_loss else "sign.saves",
        amount=worth.size,
        scope=period_words(result, t),
        against=worth.against,
        range=likely(rough_span(interval, partial(money, settings=result.settings), t), t),
    )


def likely(limits: str, t: Translator) -> str:
    """A range, to follow a figure. Empty when it is withheld."""
    return t("sign.likely", range=limits) if limits else ""


def worth_worries(worth: Worth, result: AnyResult, t: Translator) -> list[Worry]:
    """A loss bars signing only at the user's own costs, and unless something agreed rules out doing without a model."""
    saving = worth.saving
    if saving.value <= 0:
        is_decisive = result.settings.has_prices and not has_agreement(result) and saving.value < 0
        return [Worry(Gravity.STOP if is_decisive else Gravity.CARE, t("worry.no_gain", against=worth.against))]
    if math.isnan(saving.interval.low):
        return [Worry(Gravity.CARE, t("worry.no_range"))]
    if saving.interval.low <= 0:
        return [Worry(Gravity.CARE, t("worry.unsure_gain"))]
    return []


def has_agreement(result: AnyResult) -> bool:
    return bool(result.settings.require or result.objective.limits.active)


def worry_blocks(worries: Sequence[Worry], t: Translator) -> list[Block]:
    """The first few, and how many more the report holds."""
    if not worries:
        return []
    blocks: list[Block] = [Heading(t("sign.worries"))]
    blocks += [worry.paragraph for worry in worries[:MOST_WORRIES]]
    if len(worries) > MOST_WORRIES:
        blocks.append(Paragraph(t("sign.more_worries", count=len(worries) - MOST_WORRIES), "caption"))
    return blocks
