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
    for digits in range(int(unit == 100), 12):
        scale = unit * 10**digits
        rounded = (math.ceil(share * scale - 1e-9) if is_most else math.floor(share * scale + 1e-9)) / scale
        if abs(rounded - share) <= abs(share - limit) / 2 or share == limit:
            return float(rounded)
    return share


def conflict_words(ranking: Ranking, objective: Objective, error: InfeasibleError, shown: str) -> Phrase:
    tally = Tally.of(ranking.curve.corners.at_prevalence(ranking.usable(objective.prevalence)))
    limits, ways = objective.limits, []
    for name in error.conflict:
        others = tally.meets(replace(limits, **{name: None}))
        if others.any():
            limit, is_most = limits.active[name], name == "max_flagged"
            gap = float(np.min(tally.shortfall(name, limit)[others]))
            unit = objective.volume if _is_in_cases(objective, name) else 100
            ways.append(
                _limit(objective, name, reachable(limit + gap if is_most else limit - gap, limit, is_most, unit))
            )
    values = {"model": ranking.name, "threshold": as_words(shown), "limits": describe(objective, error.conflict)}
    return Phrase("error.infeasible" if ways else "error.infeasible_far", values | {"ways": tuple(ways)})
