"""Whether groups of rows fare differently: one against the rest, all against each other, and one period's scores."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import permutations
from statistics import NormalDist
from typing import Literal

import numpy as np

from metrics_core.clusters import reach_of_share
from metrics_core.distributions import binomial_floor
from metrics_core.inputs import Floats
from metrics_core.intervals import Z_95, Estimate, Interval, score_interval
from metrics_core.regression import quantiles
from metrics_core.undefined import Undefined

Verdict = Literal["good", "poor", "unproven"]
RISK = 0.05


def z_for(risk: float) -> float:
    """One-sided."""
    return NormalDist().inv_cdf(1 - risk)


@dataclass(frozen=True)
class Share:
    value: float
    rows: float
    """As many independent rows as would say the same; 0 if that is not known."""

    @classmethod
    def of(cls, hits: Floats, sizes: Floats, is_clustered: bool, counted: bool = True) -> "Share":
        """From each cluster's counts, or from one pair of totals."""
        rows, z = float(sizes.sum()), reach_of_share(hits, sizes) if is_clustered else Z_95
        known = counted and not math.isnan(z)
        return cls(float(hits.sum()) / rows if rows else math.nan, rows * (Z_95 / z) ** 2 if known else 0.0)

    def bounds(self, z: float) -> tuple[float, float]:
        found = score_interval(self.value * self.rows, self.rows, z).within(0.0, 1.0)
        return found.low, found.high


def judge_rate(own: Share, rest: Share, tolerance: float, tests: int) -> Verdict:
    """For a rate of errors. A gap of `tolerance` is a fault that matters, and `tests` such rates are judged together.

    Calling one poor must beat the chance of all the tests. Calling all good needs each to pass, which costs nothing.
    """
    if not (own.rows and rest.rows):
        return "unproven"
    gap, risk = own.value - rest.value, RISK / tests
    if gap >= tolerance / 2:
        floor = binomial_floor(own.value * own.rows, own.rows, risk)
        if gap > math.hypot(own.value - floor, rest.bounds(z_for(risk))[1] - rest.value):
            return "poor"
    z = z_for(RISK)
    reach = math.hypot(own.bounds(z)[1] - own.value, rest.value - rest.bounds(z)[0])
    return "good" if gap + reach < tolerance else "unproven"


def judge_mean(gap: float, error: float, tolerance: float, tests: int) -> Verdict:
    """The same for a gap in a mean, with its standard error."""
    if gap >= tolerance / 2 and gap > z_for(RISK / tests) * error:
        return "poor"
    return "good" if gap + z_for(RISK) * error < tolerance or gap == error == 0 else "unproven"


def largest_gap(shares: Sequence[Share]) -> Estimate:
    """The largest share minus the smallest. The interval holds for all pairs at once."""
    return _largest(shares, lambda value: value)


def smallest_ratio(shares: Sequence[Share]) -> Estimate:
    """The smallest share over the largest."""
    values = [each.value for each in shares if not math.isnan(each.value)]
    logs = _largest(shares, lambda value: math.log(max(value, 1e-9)))
    if math.isnan(logs.value) or not max(values):
        return logs if math.isnan(logs.value) else Estimate.undefined("nothing_flagged")
    low, high = logs.interval.low, logs.interval.high
    interval = logs.interval if math.isnan(low) else Interval(math.exp(-high) * bool(min(values)), math.exp(-low))
    return Estimate(min(values) / max(values), interval)


def _largest(shares: Sequence[Share], scale: Callable[[float], float]) -> Estimate:
    shares = [each for each in shares if not math.isnan(each.value)]
    if len(shares) < 2:
        return Estimate.undefined("too_few_groups")
    values = [scale(each.value) for each in shares]
    if not all(each.rows for each in shares):
        return Estimate(max(values) - min(values), Interval.undefined("too_few_rows"))
    z = z_for(RISK / (len(shares) * (len(shares) - 1)))
    ends = [(value, *map(scale, each.bounds(z))) for value, each in zip(values, shares, strict=True)]
    pairs = list(permutations(ends, 2))
    low = max(a[0] - b[0] - math.hypot(a[0] - a[1], b[2] - b[0]) for a, b in pairs)
    high = max(a[0] - b[0] + math.hypot(a[2] - a[0], b[0] - b[1]) for a, b in pairs)
    return Estimate(max(values) - min(values), Interval(max(low, 0.0), high))


def decile_edges(scores: Floats, weights: Floats | None) -> Floats:
    largest = np.finfo(float).max / 4
    return quantiles(np.clip(scores, -largest, largest), np.arange(1, 10) / 10, weights)


def decile_counts(scores: Floats, edges: Floats, weights: Floats | None) -> Floats:
    """A score on an edge goes to the upper bin."""
    return np.bincount(np.searchsorted(edges, scores, "right"), weights, len(edges) + 1).astype(float)


def stability_index(first: Floats, later: Floats) -> float:
    """The population stability index of two periods' counts. An empty bin counts as half a row."""
    if not (first.any() and later.any()):
        return Undefined("no_rows")
    before, after = (np.where(each > 0, each, 0.5) / each.sum() for each in (first, later))
    return float(((after - before) * np.log(after / before)).sum())


def stability_by_chance(first: float, later: float, tests: int) -> float:
    """What periods of these sizes seldom exceed if nothing has changed: a chi-square with 9 degrees of freedom."""
    return 9 * (1 - 2 / 81 + z_for(RISK / tests) * math.sqrt(2 / 81)) ** 3 * (1 / first + 1 / later)
