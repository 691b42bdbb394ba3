"""The exact search for the best threshold, or the best band of two, on some rows."""

from dataclasses import dataclass, field, replace

import numpy as np

from cutline.analysis.cache import cached
from cutline.analysis.objective import Objective, ReviewStep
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
from metrics_core.ledger import Ledger, Prices
from metrics_core.points import Points


@dataclass(frozen=True)
class Optimism:
    """How much better a rule looks on the rows that chose it than it will do on others."""

    recall: float = 0.0
    fpr: float = 0.0
    cost_per_row: float = 0.0


@dataclass(frozen=True)
class Choice:
    """The scores at which a search stopped."""

    high: float
    objective: Objective | None
    """What it searched by. Promises stand here as plain limits that are as strict."""
    low: float | None = None
    """Where review begins, for a band."""
    conflict: Phrase | None = field(default=None, hash=False)
    """Set when the limits cannot hold together. The choice is then the nearest to meeting them."""
    unpromised: Phrase | None = field(default=None, hash=False)
    """Set when the limits cannot be promised. The choice then merely meets them on the choosing rows."""
    tied: float | None = None
    """A lower threshold that is just as good on the choosing rows."""
    optimism: Optimism = field(default_factory=Optimism)
    """Known for a recommended rule."""
    log_range: float = 0.0
    """Of the thresholds that a recommended rule was picked from, in rows flagged."""


@cached(keep=32)
def choose(ranking: Ranking, objective: Objective) -> Choice:
    """The best rule within the limits, or the nearest to them."""
    if objective.review is not None:
        return _band_choice(ranking, objective, objective.review)
    if objective.columns:
        return _priced_choice(ranking, objective)
    if objective.confidence is not None:
        return _promised_choice(ranking, objective)
    return _plain_choice(ranking, objective)


def _plain_choice(ranking: Ranking, objective: Objective) -> Choice:
    arguments = (objective.goal or "cost", objective.costs, ranking.usable(objective.prevalence), objective.limits)
    try:
        point = ranking.curve.best(*arguments)
    except InfeasibleError as error:
        return Choice(error.nearest.threshold, objective, conflict=conflict_words(ranking, objective, error))
    lowest = ranking.curve.lowest_as_good(point, *arguments)
    return Choice(point.threshold, objective, tied=lowest.threshold if lowest.flagged > point.flagged else None)


def _promised_choice(ranking: Ranking, objective: Objective) -> Choice:
    plain = choose(ranking, replace(objective, confidence=None))
    if plain.conflict:
        return plain
    why_not = why_no_promise(ranking)
    if why_not:
        return replace(plain, unpromised=why_not)
    promises = promises_of(ranking, objective)
    point = promises.best(objective.goal or "cost", objective.costs)
    if point is None:
        return replace(plain, unpromised=shortage_words(ranking, promises, describe(objective)))
    return Choice(point.threshold, replace(objective, limits=promises.as_limits(), confidence=None))


def _priced_choice(ranking: Ranking, objective: Objective) -> Choice:
    """Whether the limits can be met or promised does not depend on the costs."""
    choice = choose(ranking, objective.plain)
    limits = (choice.objective or objective).limits
    choice = replace(choice, objective=replace(objective, limits=limits, confidence=None))
    if choice.conflict or objective.goal not in (None, "cost"):
        return choice
    points, ledger = pricing.candidates(ranking, objective)
    per_row = ledger.per_row(ranking.usable(objective.prevalence))
    ends = cheapest_ends(per_row, points.thresholds, objective, allowed(ranking, objective, points))
    return replace(choice, high=points[ends[0]].threshold if ends else choice.high, tied=None)


def _band_choice(ranking: Ranking, objective: Objective, review: ReviewStep) -> Choice:
    """Recall depends on the low end alone and specificity on the high end, so each is promised on its own."""
    strict_limits = {}
    conflict = None
    unpromised = None
    for name, limit in objective.limits.active.items():
        alone = choose(ranking, replace(objective.plain, limits=Constraints(**{name: limit})))
        conflict = conflict or alone.conflict
        unpromised = unpromised or alone.unpromised
        if not alone.conflict:
            strict_limits[name] = (alone.objective or objective).limits.active[name]
    fitted = replace(objective, limits=Constraints(**strict_limits), confidence=None)

    points, ledger = pricing.candidates(ranking, objective)
    with_given = with_given_ends(ranking, review, points)
    if with_given is not points:
        points = with_given
        ledger = pricing.ledger_at(ranking, objective, points)
    per_row = ledger.per_row(ranking.usable(objective.prevalence))
    ends = cheapest_ends(per_row, points.thresholds, fitted)
    if ends is None:
        values: dict[str, object] = {"model": ranking.name, "limits": describe(objective)}
        ends, conflict = _nearest_band(per_row, points, fitted, review, values)
    return Choice(points[ends[0]].threshold, fitted, points[ends[1]].threshold, conflict, unpromised)


def _nearest_band(
    per_row: Ledger, points: Points, objective: Objective, review: ReviewStep, values: dict[str, object]
) -> tuple[tuple[int, int], Phrase]:
    """The band that meets the limits with the fewest reviews, or else ignores them; and why it falls short."""
    fewest_reviews = replace(objective, prices=Prices(fn=0, fp=0, review=1), review=replace(review, capacity=None))
    ends = cheapest_ends(per_row, points.thresholds, fewest_reviews)
    if ends is None:
        ends = cheapest_ends(per_row, points.thresholds, replace(objective, limits=Constraints()))
        return ends or (0, 0), Phrase("error.band_end_breaks_limits", values)
    capacity = review.capacity or 0
    needed = reachable(per_row.flagged[ends[1]] - per_row.flagged[ends[0]], capacity, is_most=True)
    shares = {"capacity": numbers.typeable(100 * capacity), "needed": numbers.typeable(100 * needed)}
    return ends, Phrase("error.band_over_capacity", values | shares)


def _can_promise(ranking: Ranking, objective: Objective) -> bool:
    if objective.confidence is None or why_no_promise(ranking):
        return False
    return len(promises_of(ranking, objective).candidates) > 0


def allowed(ranking: Ranking, objective: Objective, points: Points) -> Bools:
    """Which of the ranking's points meet the limits; or can promise them, if that is asked for and any can."""
    if _can_promise(ranking, objective):
        return promises_of(ranking, objective).allowed(points)
    return Tally.of(points.at_prevalence(ranking.usable(objective.prevalence))).meets(objective.limits)


def candidates(ranking: Ranking, objective: Objective) -> Points:
    """The hull of the allowed points, which holds the cheapest whatever the two kinds of error cost."""
    if not objective.limits.active and not objective.columns:
        return ranking.curve.hull
    return _allowed_hull(ranking, replace(objective, goal=None, prices=Prices()))


@cached(keep=4)
def _allowed_hull(ranking: Ranking, objective: Objective) -> Points:
    if _can_promise(ranking, objective):
        points = promises_of(ranking, objective).candidates
    else:
        corners = ranking.curve.corners
        points = corners.take(allowed(ranking, objective, corners))
    if not len(points):
        return points
    amounts = pricing.ledger_at(ranking, objective, points).amounts
    alarms = amounts.get("fp", points.fp)
    hits = np.negative(amounts["fn"]) if "fn" in amounts else points.tp
    return points.take(upper_hull(alarms, hits))
