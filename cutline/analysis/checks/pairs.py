"""Two models' decisions on the same rows."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.analysis.tasks.result import ModelResult
from metrics_core.gaps import RISK, z_for
from metrics_core.intervals import Z_95, Estimate

# The normal interval is too narrow when the models differ on fewer rows.
_FEWEST_DIFFERING = 10


@dataclass(frozen=True)
class Pair:
    """Differences are a minus b, each model at its own rule."""

    a: str
    b: str
    figures: dict[str, float]
    expected: Estimate
    """The difference in cost per row on rows that chose neither rule."""
    cheaper: str | None
    """None if chance, and the number of models, could explain the difference."""


@dataclass(frozen=True, eq=False)
class Contest:
    """Which of two models is cheaper, each at its best, on rows that did not choose."""

    winner: ModelResult[Any, Any]
    loser: ModelResult[Any, Any]
    saving: Estimate
    """Per row."""
    is_sure: bool

    @classmethod
    def of(cls, first: ModelResult[Any, Any], second: ModelResult[Any, Any], models: int) -> "Contest":
        found = pair_of(first.at_its_best, second.at_its_best, models)
        sign = 1 if found.expected.value > 0 and second.least_cost < math.inf else -1
        saving = Estimate(sign * found.expected.value, found.expected.interval.scaled(sign))
        winner, loser = (second, first) if sign > 0 else (first, second)
        return cls(winner, loser, saving, found.cheaper == winner.model.name)


def pair_of(first: ModelResult[Any, Any], second: ModelResult[Any, Any], models: int) -> Pair:
    return first.rows.memo.get(("pair", first.key, second.key, models), lambda: _compare(first, second, models))


def _compare(first: ModelResult[Any, Any], second: ModelResult[Any, Any], models: int) -> Pair:
    sample, differences = first.measured.sample, first.measured.row_costs - second.measured.row_costs
    own, interval = sample.mean(differences), sample.normal_interval(differences)
    figures = {"cost_difference": own, "cost_difference_ci_low": interval.low, "cost_difference_ci_high": interval.high}
    optimism = first.optimism - second.optimism
    expected = Estimate(own + optimism, interval.spanning(interval.scaled(1, optimism)))
    widening = z_for(RISK / (models * (models - 1))) / Z_95
    ends = [
        expected.value + widening * (end - expected.value) for end in (expected.interval.low, expected.interval.high)
    ]
    is_sure = first.rows.sample.count(np.asarray(differences != 0)) >= _FEWEST_DIFFERING and ends[0] * ends[1] > 0
    cheaper = (first if expected.value < 0 else second).model.name if is_sure else None
    return Pair(first.model.name, second.model.name, figures | first.against(second), expected, cheaper)
