"""The thresholds that the explorer can reach, with their exact counts and amounts."""

from dataclasses import replace
from typing import Any

import numpy as np

from cutline.analysis.cache import cached
from cutline.analysis.objective import Objective
from cutline.analysis.rules.choosing import allowed, candidates
from cutline.analysis.scores.axis import live_points, score_axis
from cutline.analysis.scores.pricing import ledger_at
from cutline.analysis.scores.ranking import LIVE_POINTS, Ranking
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text import numbers
from cutline.views.figures.theme import values
from metrics_core import Constraints
from metrics_core.inputs import Floats
from metrics_core.points import Points


def choices(result: BinaryResult) -> Points:
    """The points of the choosing rows among which the browser looks for the cheapest.

    A hull holds it for four constant costs. Otherwise Python's own choice is added to the sliders' points.
    """
    ranking = result.on_choosing_rows.ranking
    objective = result.objective
    hull = candidates(ranking, objective)
    if objective.is_plain:
        return hull
    cheapest = result.cheapest.rule.candidate_ends if result.cheapest else []
    points = _including(live_points(ranking), np.append(hull.thresholds, cheapest), ranking)
    if objective.review:
        return points
    return points.take(allowed(ranking, objective, points))


def _including(points: Points, thresholds: Floats, ranking: Ranking) -> Points:
    """The points, and one for each of the thresholds that they lack."""
    missing = np.setdiff1d(thresholds, points.thresholds)
    descending = missing[~np.isnan(missing)][::-1]
    return points.merged(ranking.curve.points_at(descending))


def points_and_state(result: BinaryResult, ranking: Ranking, choice: Points) -> dict[str, Any]:
    """The thresholds in force, and those that the choosing rows could pick, get points of their own."""
    rule = result.rule
    wanted = np.append(choice.thresholds, rule.candidate_ends)
    points = _including(live_points(ranking), wanted, ranking)
    thresholds = points.thresholds.tolist()
    texts = _live_texts(ranking) | dict(zip(wanted.tolist(), result.shown_thresholds(wanted), strict=True))
    *choice_indices, high_index, low_index = _indices(points, wanted)
    axis = score_axis(ranking)

    def handle(index: int, value: float, text: str) -> dict[str, Any]:
        return {"index": index, "threshold": text, "x": float(axis.position(value))}

    return {
        "points": {
            **_sums(result, ranking, points),
            **_allowed(result, points.thresholds.astype(float)),
            "shown": [texts.get(threshold, numbers.NO_THRESHOLD) for threshold in thresholds],
            "exact": [repr(threshold) for threshold in thresholds],
            "x": values(axis.position(points.thresholds)),
            "choice": {"index": choice_indices, **_sums(result, result.on_choosing_rows.ranking, choice)},
            "complete": ranking.curve.has_at_most(LIVE_POINTS),
        },
        "state": {
            **handle(high_index, rule.value, rule.shown),
            "low": None if rule.low is None else handle(low_index, rule.low, rule.shown_low),
            "costs": {cell: getattr(result.objective.prices, cell) for cell in ("fn", "fp", "tp", "tn")},
            "review": _review_step(result.objective),
            "prevalence": ranking.usable(result.objective.prevalence),
        },
    }


@cached()
def _live_texts(ranking: Ranking) -> dict[float, str]:
    """How each of the sliders' thresholds is written."""
    thresholds = live_points(ranking).thresholds
    return dict(zip(thresholds.tolist(), ranking.shown_thresholds(thresholds), strict=True))


def _indices(points: Points, thresholds: Floats) -> list[int]:
    """Where each threshold stands among the points, which run from the highest down."""
    from_the_lowest = np.searchsorted(points.thresholds[::-1], thresholds)
    return [max(len(points) - 1 - index, 0) for index in from_the_lowest.tolist()]


def _review_step(objective: Objective) -> dict[str, float | None] | None:
    if objective.review is None:
        return None
    return {"cost": objective.prices.review, "capacity": objective.review.capacity}


def _sums(result: BinaryResult, ranking: Ranking, points: Points) -> dict[str, Any]:
    amounts = ledger_at(ranking, result.objective, points).amounts
    return {
        "tp": points.tp.tolist(),
        "fp": points.fp.tolist(),
        "amounts": {cell: sums.tolist() for cell, sums in amounts.items()},
        "positives": points.positives,
        "negatives": points.negatives,
    }


def _allowed(result: BinaryResult, thresholds: Floats) -> dict[str, list[int]]:
    """Which meet the limits, or can promise them, on the choosing rows. A band's ends each answer for one limit."""
    ranking = result.on_choosing_rows.ranking
    points = ranking.curve.points_at(thresholds)
    objective = result.objective

    def within(limits: Constraints) -> list[int]:
        confidence = objective.confidence if limits.active else None
        is_allowed = allowed(ranking, replace(objective, limits=limits, confidence=confidence), points)
        return list(is_allowed.astype(int).tolist())

    if objective.review is None:
        return {"allowed": within(objective.limits)}
    return {
        "allowed": within(Constraints(min_specificity=objective.limits.min_specificity)),
        "allowedLow": within(Constraints(min_recall=objective.limits.min_recall)),
    }
