"""Rules as plain data, and how one is chosen."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from cutline.analysis.objective import Objective
from cutline.analysis.promises import promises_of, shortage_words, why_no_promise
from cutline.analysis.ranking import Ranking
from cutline.text import Phrase
from cutline.text.numbers import NO_THRESHOLD, percent
from metrics_core import Confusion, Constraints, InfeasibleError
from metrics_core.choice import Tally
from metrics_core.hull import upper_hull
from metrics_core.inputs import Bools
from metrics_core.points import Points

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
    """In the file's units, with enough digits that typing it back flags the same rows."""
    origin: Origin
    objective: Objective | None = None
    """What it was fitted for, if it was. Promises stand here as plain limits that are as strict."""
    conflict: Phrase | None = None
    """Set when the limits cannot hold together; `value` is then the nearest to meeting them."""
    unpromised: Phrase | None = None
    """Set when the limits cannot be promised; `value` then merely meets them on the choosing rows."""
    tied: str = ""
    """Another threshold that is just as good on the choosing rows."""


def threshold_for(ranking: Ranking, objective: Objective, given: float | None) -> Threshold:
    if not ranking.has_scores:
        return Threshold(1.0, "1", "decisions")
    if given is not None:
        return Threshold(value := ranking.in_file_units(given), ranking.written(value), "given")
    if objective.goal is not None:
        return choose(ranking, objective)
    if ranking.score_range[0] >= 0 and ranking.score_range[1] <= 1:
        return Threshold(ranking.in_file_units(0.5), "0.5", "default")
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
    values = {"model": ranking.name, "threshold": as_words(shown), "limits": describe(limits, clash or ())}
    conflict = Phrase("error.infeasible", values | {"reached": _reached(limits, point.at_prevalence(prevalence))})
    if clash:
        return Threshold(point.threshold, shown, "chosen", objective, conflict)
    equal = ranking.curve.lowest_as_good(point, objective.goal or "cost", objective.costs, prevalence, limits)
    [tied] = ranking.shown_thresholds(np.array([equal.threshold])) if equal.flagged > point.flagged else [""]
    return Threshold(point.threshold, shown, "chosen", objective, tied=tied)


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


def allowed(ranking: Ranking, objective: Objective, points: Points) -> Bools:
    """Which of the ranking's points meet the limits; or can promise them, if that is asked for and any can."""
    if (
        objective.confidence
        and not why_no_promise(ranking)
        and len((promises := promises_of(ranking, objective)).candidates)
    ):
        return promises.allowed(points)
    return Tally.of(points.at_prevalence(ranking.usable(objective.prevalence))).meets(objective.limits)


def candidates(ranking: Ranking, objective: Objective) -> Points:
    """The hull of the allowed points, which holds the cheapest for any costs."""

    def find() -> Points:
        is_promised = objective.confidence and not why_no_promise(ranking)
        points = promises_of(ranking, objective).candidates if is_promised else None
        points = points or ranking.curve.corners.take(allowed(ranking, objective, ranking.curve.corners))
        return points.take(upper_hull(points.fp, points.tp)) if len(points) else points

    key = "candidates", objective.limits, objective.confidence, objective.prevalence
    return ranking.memo.get(key, find) if objective.limits.active else ranking.curve.hull


def as_words(shown: str) -> str | Phrase:
    return Phrase("phrase.flagging_nothing") if shown == NO_THRESHOLD else shown


def describe(limits: Constraints, names: tuple[str, ...]) -> tuple[Phrase, ...]:
    return tuple(Phrase(f"constraint.{name}", {"limit": percent(limits.active[name])}) for name in names)


def _reached(limits: Constraints, counts: Confusion) -> tuple[Phrase, ...]:
    rates = {name: getattr(counts, LIMITED_RATES[name]) for name in limits.active}
    return tuple(Phrase(f"reached.{name}", {"value": percent(rate)}) for name, rate in rates.items())
