"""The thresholds that the explorer can reach, with their exact counts and amounts."""

from dataclasses import replace
from typing import Any

import numpy as np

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
    ranking, objective = result.on_choosing_rows.ranking, result.objective
    if objective.is_plain:
        return candidates(ranking, objective)
    best = result.cheapest.rule.ends if result.cheapest else []
    points = _with(live_points(ranking), np.append(candidates(ranking, objective).thresholds, best), ranking)
    return points if objective.review else points.take(allowed(ranking, objective, points))


def _with(points: Points, thresholds: Floats, ranking: Ranking) -> Points:
    extra = np.setdiff1d(thresholds, points.thresholds)
    return points.merged(ranking.curve.points_at(extra[~np.isnan(extra)][::-1]))


def points_and_state(result: BinaryResult, ranking: Ranking, choice: Points) -> dict[str, Any]:
    """The thresholds in force, and those that the choosing rows could pick, get points of their own."""
    rule, known, axis = result.rule, live_points(ranking), score_axis(ranking)
    wanted = np.append(choice.thresholds, rule.ends)
    points = _with(known, wanted, ranking)

    def written() -> dict[float, str]:
        return dict(zip(known.thresholds.tolist(), ranking.shown_thresholds(known.thresholds), strict=True))

    shown = ranking.memo.get("shown", written) | dict(
        zip(wanted.tolist(), result.shown_thresholds(wanted), strict=True)
    )
    *at, high, low = (len(points) - 1 - np.searchsorted(points.thresholds[::-1], wanted)).clip(0).tolist()

    def place(index: int, value: float, text: str) -> dict[str, Any]:
        return {"index": index, "threshold": text, "x": float(axis.position(value))}

    return {
        "points": {
            **_sums(result, ranking, points),
            **_allowed(result, points.thresholds.astype(float)),
            "shown": [shown.get(each, numbers.NO_THRESHOLD) for each in points.thresholds.tolist()],
            "exact": [repr(each) for each in points.thresholds.tolist()],
            "x": values(axis.position(points.thresholds)),
            "choice": {"index": at, **_sums(result, result.on_choosing_rows.ranking, choice)},
            "complete": ranking.curve.has_at_most(LIVE_POINTS),
        },
        "state": {
            **place(high, rule.value, rule.shown),
            "low": None if rule.low is None else place(low, rule.low, rule.shown_low),
            "costs": {cell: getattr(result.objective.prices, cell) for cell in ("fn", "fp", "tp", "tn")},
            "review": result.objective.review
            and {"cost": result.objective.prices.review, "capacity": result.objective.review.capacity},
            "prevalence": ranking.usable(result.objective.prevalence),
        },
    }


def _sums(result: BinaryResult, ranking: Ranking, points: Points) -> dict[str, Any]:
    amounts = ledger_at(ranking, result.objective, points).amounts
    sizes = {"positives": points.positives, "negatives": points.negatives}
    by_cell = {cell: each.tolist() for cell, each in amounts.items()}
    return {"tp": points.tp.tolist(), "fp": points.fp.tolist(), "amounts": by_cell, **sizes}


def _allowed(result: BinaryResult, thresholds: Floats) -> dict[str, list[int]]:
    """Which meet the limits, or can promise them, on the choosing rows. A band's ends each answer for one limit."""
    ranking, limits = result.on_choosing_rows.ranking, result.objective.limits
    ends = {"allowed": limits}
    if result.objective.review:
        ends = {
            "allowed": Constraints(min_specificity=limits.min_specificity),
            "allowedLow": Constraints(min_recall=limits.min_recall),
        }
    points, found = ranking.curve.points_at(thresholds), {}
    for end, own in ends.items():
        objective = replace(
            result.objective, limits=own, confidence=result.objective.confidence if own.active else None
        )
        found[end] = allowed(ranking, objective, points).astype(int).tolist()
    return found
