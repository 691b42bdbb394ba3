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
    """The size of a saving or a loss, for a sentence that says which of the two it is."""
    if per_row.value < 0:
        per_row = Estimate(-per_row.value, per_row.interval.scaled(-1))
    return signed_total_words(per_row, result, t)


def signed_total_words(per_row: Estimate, result: AnyResult, t: Translator) -> dict[str, str]:
    """An amount per row as the `amount` and the `range` of the total for one period's cases."""
    volume = result.objective.volume
    write = partial(money, settings=result.settings)
    interval = per_row.interval.scaled(volume)
    return {"amount": about(per_row.value * volume, interval, write, t), "range": bracketed_span(interval, write, t)}


def bracketed_span(interval: Interval, write: Callable[[float], str], t: Translator) -> str:
    """The range, to follow a figure. Empty when the interval is withheld."""
    limits = rough_span(interval, write, t)
    return t("phrase.with_interval", range=limits) if limits else ""
