"""Rules as plain data, and how one is chosen."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from cutline.analysis.objective import Objective
from cutline.analysis.promises import promises_of, shortage_words, why_no_promise
from cutline.analysis.ranking import Ranking
from cutline.text import Phrase
from cutline.text.numbers import exact, percent
from metrics_core import Confusion, Constraints, InfeasibleError

Origin = Literal["given", "chosen", "default", "youden", "decisions"]

LIMITED_RATES = {
    "min_recall": "recall",
    "min_precision": "precision",
    "min_specificity": "specificity",
    "max_flagged": "flagged_share",
}


@dataclass(frozen=True)
class AsPredicted:
    """Take the model at its word."""


@dataclass(frozen=True)
class Threshold:
    """Flag the rows that score at least `value`."""

    value: float
    shown: str
    """With enough digits that typing it back flags the same rows."""
    origin: Origin
    objective: Objective | None = None
    """What it was fitted for, if it was. Promises stand here as plain limits that are as strict."""
    conflict: Phrase | None = None
    """Set when the limits cannot hold together; `value` is then the nearest to meeting them."""
    unpromised: Phrase | None = None
    """Set when the limits cannot be promised; `value` then merely meets them on the choosing rows."""


def threshold_for(ranking: Ranking, objective: Objective, given: float | None) -> Threshold:
    if not ranking.has_scores:
        return Threshold(1.0, "1", "decisions")
    if given is not None:
        return Threshold(given, exact(given), "given")
    if objective.goal is not None:
        return choose(ranking, objective)
    if ranking.curve.are_probabilities:
        return Threshold(0.5, "0.5", "default")
    youden = replace(objective, goal="youden", prevalence=None, limits=Constraints(), confidence=None)
    return replace(choose(ranking, youden), origin="youden")


def choose(ranking: Ranking, objective: Objective) -> Threshold:
    """The best threshold within the limits, or the nearest to them."""
    search = _plain_choice if objective.confidence is None else _promised_choice
    return ranking.memo.get(("best", objective), lambda: search(ranking, objective))


def _plain_choice(ranking: Ranking, objective: Objective) -> Threshold:
    prevalence, limits, clash = ranking.usable(objective.prevalence), objective.limits, None
    try:
        point = ranking.curve.best(objective.goal or "cost", objective.costs, prevalence, limits)
    except InfeasibleError as error:
        point, clash = error.nearest, error.conflict
    [shown] = ranking.shown_thresholds(np.array([point.threshold]))
    values = {"model": ranking.name, "threshold": shown, "limits": describe(limits, clash or ())}
    conflict = Phrase("error.infeasible", values | {"reached": _reached(limits, point.at_prevalence(prevalence))})
    return Threshold(point.threshold, shown, "chosen", objective, conflict if clash else None)


def _promised_choice(ranking: Ranking, objective: Objective) -> Threshold:
    plain = choose(ranking, replace(objective, confidence=None))
    if plain.conflict or (why := why_no_promise(ranking)):
        return plain if plain.conflict else replace(plain, unpromised=why)
    promises = promises_of(ranking, objective)
    if (point := promises.best(objective.goal or "cost", objective.costs)) is None:
        limits = describe(objective.limits, tuple(objective.limits.active))
        return replace(plain, unpromised=shortage_words(ranking, promises, limits))
    [shown] = ranking.shown_thresholds(np.array([point.threshold]))
    return Threshold(point.threshold, shown, "chosen", replace(objective, limits=promises.as_limits(), confidence=None))


def describe(limits: Constraints, names: tuple[str, ...]) -> tuple[Phrase, ...]:
    return tuple(Phrase(f"constraint.{name}", {"limit": percent(limits.active[name])}) for name in names)


def _reached(limits: Constraints, counts: Confusion) -> tuple[Phrase, ...]:
    rates = {name: getattr(counts, LIMITED_RATES[name]) for name in limits.active}
    return tuple(Phrase(f"reached.{name}", {"value": percent(rate)}) for name, rate in rates.items())
