"""Totals in sentences, with no more digits than their intervals support."""

from collections.abc import Callable
from functools import partial

from cutline.analysis.evaluation import AnyResult
from cutline.text import Translator, numbers
from cutline.views.cells import money, span
from metrics_core import Interval
from metrics_core.intervals import Estimate


def rounded(value: float, interval: Interval) -> float:
    return numbers.supported(value, (interval.high - interval.low) / 2)


def about(value: float, interval: Interval, write: Callable[[float], str], t: Translator) -> str:
    return t("phrase.about", amount=write(rounded(value, interval)))


def rough_span(interval: Interval, write: Callable[[float], str], t: Translator) -> str:
    return span(Interval(*numbers.outward(interval.low, interval.high)), write, t)


def total_words(per_row: Estimate, result: AnyResult, t: Translator) -> dict[str, str]:
    """The size of a cost or a saving for one period's cases, and its range, with the sign turned if it is below 0."""
    volume = result.objective.volume
    factor = -volume if per_row.value < 0 else volume
    write = partial(money, settings=result.settings)
    interval = per_row.interval.scaled(factor)
    return {"amount": about(per_row.value * factor, interval, write, t), "range": bracketed_span(interval, write, t)}


def bracketed_span(interval: Interval, write: Callable[[float], str], t: Translator) -> str:
    """The range, to follow a figure. Empty when the interval is withheld."""
    limits = rough_span(interval, write, t)
    return t("phrase.with_interval", range=limits) if limits else ""
