"""Two models' decisions on the same rows. No comparison mixes a model at its best with another at its rule in use."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from cutline.analysis.cache import cached
from cutline.analysis.rows.selection import Rows
from cutline.analysis.tasks.result import AnyResult, Basis
from metrics_core.gaps import RISK, one_sided_z
from metrics_core.intervals import Z_95, Estimate

# The normal interval is too narrow when the models differ on fewer rows.
_FEWEST_DIFFERING = 10


@dataclass(frozen=True)
class Pair:
    """Differences are a minus b."""

    a: str
    b: str
    figures: dict[str, float]
    expected: Estimate
    """The difference in cost per row on rows that chose neither rule."""
    cheaper: str | None
    """None if chance, and the number of models, could explain the difference."""


@dataclass(frozen=True, eq=False)
class Contest:
    """Which of two models is cheaper on rows that did not choose their rules."""

    winner: AnyResult
    loser: AnyResult
    saving: Estimate
    """Per row."""
    is_sure: bool

    @property
    def basis(self) -> Basis:
        return self.winner.basis

    @classmethod
    def of(cls, first: AnyResult, second: AnyResult, models: int) -> "Contest":
        """`models` is how many the two were picked from."""
        pair = _pair(first.rows, first.at_its_best.essential, second.at_its_best.essential, models)
        difference = pair.expected
        if difference.value > 0 and second.least_cost < math.inf:
            return cls(second, first, difference, pair.cheaper == second.model.name)
        saving = Estimate(-difference.value, difference.interval.scaled(-1))
        return cls(first, second, saving, pair.cheaper == first.model.name)


def pairs_in_use(results: Sequence[AnyResult]) -> list[Pair]:
    """Every two models, each at its rule in use."""
    if len(results) < 2:
        return []
    return _all_pairs(results[0].rows, tuple(result.essential for result in results))


@cached(keep=2)
def _all_pairs(rows: Rows, results: tuple[AnyResult, ...]) -> list[Pair]:
    return [_compare(rows, first, second, len(results)) for first, second in combinations(results, 2)]


@cached(keep=3)
def _pair(rows: Rows, first: AnyResult, second: AnyResult, models: int) -> Pair:
    return _compare(rows, first, second, models)


def _compare(rows: Rows, first: AnyResult, second: AnyResult, models: int) -> Pair:
    sample = first.measured.sample
    differences = first.measured.row_costs - second.measured.row_costs
    mean = sample.mean(differences)
    interval = sample.normal_interval(differences)
    figures = {
        "cost_difference": mean,
        "cost_difference_ci_low": interval.low,
        "cost_difference_ci_high": interval.high,
    }
    optimism = first.optimism - second.optimism
    expected = Estimate(mean + optimism, interval.stretched(optimism))

    # Bonferroni's adjustment for all the pairs.
    widening = one_sided_z(RISK / (models * (models - 1))) / Z_95
    low = expected.value + widening * (expected.interval.low - expected.value)
    high = expected.value + widening * (expected.interval.high - expected.value)
    differing = rows.observations_among(np.asarray(differences != 0))
    cheaper = None
    if differing >= _FEWEST_DIFFERING and high < 0:
        cheaper = first.model.name
    elif differing >= _FEWEST_DIFFERING and low > 0:
        cheaper = second.model.name
    return Pair(first.model.name, second.model.name, figures | first.against(second), expected, cheaper)
