"""How a threshold, or a band of two, is chosen on some rows."""

from dataclasses import replace

import numpy as np

from cutline.analysis.objective import Objective
from cutline.analysis.rules.kinds import Threshold
from cutline.analysis.rules.limits import conflict_words, describe, reachable
from cutline.analysis.rules.priced_choice import cheapest_ends, with_given_ends
from cutline.analysis.rules.promises import promises_of, shortage_words, why_no_promise
from cutline.analysis.scores import pricing
from cutline.analysis.scores.ranking import Ranking
from cutline.text import Phrase, numbers
from metrics_core import Constraints, InfeasibleError
from metrics_core.choice import Tally
from metrics_core.hull import upper_hull
from metrics_core.inputs import Bools
from metrics_core.ledger import Prices
from metrics_core.points import Points


def threshold_for(ranking: Ranking, objective: Objective, given: float | None, given_low: float | None) -> Threshold:
    if not ranking.has_scores:
        return Threshold(1.0, "1", "decisions")
    high, low = (None if each is None else ranking.in_file_units(each) for each in (given, given_low))
    if objective.review is not None and (high is None or low is None):
        return choose(ranking, replace(objective, goal="cost", review=replace(objective.review, high=high, low=low)))
    if high is not None:
        found = Threshold(high, ranking.written(high), "given")
        if objective.review is None or low is None:
            return found
        if ranking.curve.at(low).flagged < ranking.curve.at(high).flagged:
            low, found = high, replace(found, conflict=Phrase("error.band_reversed", {"model": ranking.name}))
        return replace(found, low=low, shown_low=ranking.written(low))
    if objective.goal is not None:
        return choose(ranking, objective)
    if ranking.score_range[0] >= 0 and ranking.score_range[1] <= 1:
        return Threshold(ranking.in_file_units(0.5), "0.5", "default")
    youden = replace(objective, goal="youden", prevalence=None, limits=Constraints(), confidence=None)
    return replace(choose(ranking, youden), origin="youden")


def choose(ranking: Ranking, objective: Objective) -> Threshold:
    """The best rule within the limits, or the nearest to them."""
    search = _plain_choice if objective.confidence is None else _promised_choice
    search = search if objective.is_plain else _priced_choice if objective.review is None else _band_choice
    return ranking.memo.get(("best", objective), lambda: search(ranking, objective))


def _plain_choice(ranking: Ranking, objective: Objective) -> Threshold:
    arguments = objective.goal or "cost", objective.costs, ranking.usable(objective.prevalence), objective.limits
    try:
        point = ranking.curve.best(*arguments)
    except InfeasibleError as error:
        shown = _shown(ranking, error.nearest.threshold)
        conflict = conflict_words(ranking, objective, error, shown)
        return Threshold(error.nearest.threshold, shown, "chosen", objective, conflict)
    equal = ranking.curve.lowest_as_good(point, *arguments)
    tied = _shown(ranking, equal.threshold) if equal.flagged > point.flagged else ""
    return Threshold(point.threshold, _shown(ranking, point.threshold), "chosen", objective, tied=tied)


def _promised_choice(ranking: Ranking, objective: Objective) -> Threshold:
    plain = choose(ranking, replace(objective, confidence=None))
    if plain.conflict or (why := why_no_promise(ranking)):
        return plain if plain.conflict else replace(plain, unpromised=why)
    promises = promises_of(ranking, objective)
    if (point := promises.best(objective.goal or "cost", objective.costs)) is None:
        return replace(plain, unpromised=shortage_words(ranking, promises, describe(objective)))
    strict = replace(objective, limits=promises.as_limits(), confidence=None)
    return Threshold(point.threshold, _shown(ranking, point.threshold), "chosen", strict)


def _priced_choice(ranking: Ranking, objective: Objective) -> Threshold:
    """Whether the limits can be met or promised does not depend on the costs."""
    found = choose(ranking, objective.plain)
    found = replace(found, objective=replace(objective, limits=(found.objective or objective).limits, confidence=None))
    if found.conflict or objective.goal not in (None, "cost"):
        return found
    points, ledger = pricing.candidates(ranking, objective)
    per_row = ledger.per_row(ranking.usable(objective.prevalence))
    ends = cheapest_ends(per_row, points.thresholds, objective, allowed(ranking, objective, points))
    value = points[ends[0]].threshold if ends else found.value
    return replace(found, value=value, shown=_shown(ranking, value), tied="")


def _band_choice(ranking: Ranking, objective: Objective) -> Threshold:
    """Recall depends on the low end alone and specificity on the high end, so each is promised on its own."""
    review, prevalence = objective.review, ranking.usable(objective.prevalence)
    assert review is not None
    alone = {
        name: choose(ranking, replace(objective.plain, limits=Constraints(**{name: limit})))
        for name, limit in objective.limits.active.items()
    }
    strict = {
        name: (each.objective or objective).limits.active[name] for name, each in alone.items() if not each.conflict
    }
    fitted = replace(objective, limits=Constraints(**strict), confidence=None)
    points, ledger = pricing.candidates(ranking, objective)
    if (merged := with_given_ends(ranking, objective, points)) is not points:
        points, ledger = merged, pricing.ledger_at(ranking, objective, merged)
    per_row, conflict = ledger.per_row(prevalence), next(filter(None, (each.conflict for each in alone.values())), None)
    if (ends := cheapest_ends(per_row, points.thresholds, fitted)) is None:
        fewest = replace(fitted, prices=Prices(fn=0, fp=0, review=1), review=replace(review, capacity=None))
        ends = cheapest_ends(per_row, points.thresholds, fewest)
        values: dict[str, object] = {"model": ranking.name, "limits": describe(objective)}
        if ends is None:
            conflict = Phrase("error.band_end_breaks_limits", values)
            ends = cheapest_ends(per_row, points.thresholds, replace(fitted, limits=Constraints())) or (0, 0)
        else:
            needed = reachable(per_row.flagged[ends[1]] - per_row.flagged[ends[0]], review.capacity or 0, True)
            shares = {
                "capacity": numbers.typeable(100 * (review.capacity or 0)),
                "needed": numbers.typeable(100 * needed),
            }
            conflict = Phrase("error.band_over_capacity", values | shares)
    high, low = (points[each].threshold for each in ends)
    unpromised = next(filter(None, (each.unpromised for each in alone.values())), None)
    return Threshold(high, _shown(ranking, high), "chosen", fitted, conflict, unpromised, "", low, _shown(ranking, low))


def _shown(ranking: Ranking, threshold: float) -> str:
    return ranking.shown_thresholds(np.array([threshold]))[0]


def _can_promise(ranking: Ranking, objective: Objective) -> bool:
    return bool(objective.confidence and not why_no_promise(ranking) and promises_of(ranking, objective).candidates)


def allowed(ranking: Ranking, objective: Objective, points: Points) -> Bools:
    """Which of the ranking's points meet the limits; or can promise them, if that is asked for and any can."""
    if _can_promise(ranking, objective):
        return promises_of(ranking, objective).allowed(points)
    return Tally.of(points.at_prevalence(ranking.usable(objective.prevalence))).meets(objective.limits)


def candidates(ranking: Ranking, objective: Objective) -> Points:
    """The hull of the allowed points, which holds the cheapest whatever the two kinds of error cost."""

    def find() -> Points:
        corners = ranking.curve.corners
        is_promised = _can_promise(ranking, objective)
        points = (
            promises_of(ranking, objective).candidates
            if is_promised
            else corners.take(allowed(ranking, objective, corners))
        )
        if not len(points):
            return points
        sums = pricing.ledger_at(ranking, objective, points).amounts
        return points.take(upper_hull(sums.get("fp", points.fp), -sums["fn"] if "fn" in sums else points.tp))

    key = "candidates", objective.limits, objective.confidence, objective.prevalence, objective.columns
    return ranking.memo.get(key, find) if objective.limits.active or objective.columns else ranking.curve.hull
