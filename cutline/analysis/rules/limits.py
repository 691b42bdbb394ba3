"""Limits in the units that they were typed in, and by how much conflicting ones would have to give."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from cutline.analysis.objective import Objective
from cutline.analysis.rules.kinds import as_words
from cutline.analysis.scores.ranking import Ranking
from cutline.text import Phrase, numbers
from metrics_core import InfeasibleError
from metrics_core.choice import Tally

LIMITED_RATES = {
    "min_recall": "recall",
    "min_precision": "precision",
    "min_specificity": "specificity",
    "max_flagged": "flagged_share",
}
# These depend on both ends of a review band, so no band can be held to them.
LIMITS_OF_BOTH_ENDS = ("min_precision", "max_flagged")


def describe(objective: Objective, names: Iterable[str] | None = None) -> tuple[Phrase, ...]:
    active = objective.limits.active
    return tuple(_limit(objective, name, active[name]) for name in (active if names is None else names))


def _is_in_cases(objective: Objective, name: str) -> bool:
    return name == "max_flagged" and objective.flagged_cases is not None


def _limit(objective: Objective, name: str, share: float) -> Phrase:
    if _is_in_cases(objective, name):
        cases = {"limit": numbers.typeable(share * objective.volume), "volume": objective.volume}
        return Phrase("constraint.max_flagged_count", cases)
    return Phrase(f"constraint.{name}", {"limit": f"{numbers.typeable(100 * share)}%"})


def reachable(share: float, limit: float, is_most: bool, unit: float = 100) -> float:
    """A share, rounded to the side where it is still met, and with enough digits to differ from the limit."""
    fewest_decimals = 1 if unit == 100 else 0
    for decimals in range(fewest_decimals, 12):
        scale = unit * 10**decimals
        steps = math.ceil(share * scale - 1e-9) if is_most else math.floor(share * scale + 1e-9)
        if abs(steps / scale - share) <= abs(share - limit) / 2 or share == limit:
            return float(steps / scale)
    return share


def conflict_words(ranking: Ranking, objective: Objective, error: InfeasibleError) -> Phrase:
    """Which limits conflict, and to what each would have to be eased for the others to hold."""
    tally = Tally.of(ranking.curve.corners.at_prevalence(ranking.usable(objective.prevalence)))
    ways = []
    for name in error.conflict:
        meets_others = tally.meets(replace(objective.limits, **{name: None}))
        if not meets_others.any():
            continue
        limit = objective.limits.active[name]
        is_most = name == "max_flagged"
        gap = float(np.min(tally.shortfall(name, limit)[meets_others]))
        eased = limit + gap if is_most else limit - gap
        unit = objective.volume if _is_in_cases(objective, name) else 100
        ways.append(_limit(objective, name, reachable(eased, limit, is_most, unit)))
    [nearest] = ranking.shown_thresholds(np.array([error.nearest.threshold]))
    values = {
        "model": ranking.name,
        "threshold": as_words(nearest),
        "limits": describe(objective, error.conflict),
        "ways": tuple(ways),
    }
    return Phrase("error.infeasible" if ways else "error.infeasible_far", values)
