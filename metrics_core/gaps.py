"""Whether groups of rows fare differently: one against the rest, and all against each other."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import permutations
from statistics import NormalDist
from typing import Literal

from metrics_core.clusters import critical_value_of_share
from metrics_core.distributions import clopper_pearson_lower
from metrics_core.inputs import Floats
from metrics_core.intervals import Z_95, Estimate, Interval, score_interval

Verdict = Literal["good", "poor", "unproven"]
RISK = 0.05


def one_sided_z(risk: float) -> float:
    """The one-sided normal critical value: the z that is exceeded with probability `risk`."""
    return NormalDist().inv_cdf(1 - risk)


@dataclass(frozen=True)
class Share:
    value: float
    rows: float
    """The effective sample size: as many independent rows as would say the same; 0 if that is not known."""

    @classmethod
    def of(
        cls, hits: Floats, sizes: Floats, is_clustered: bool, counted: bool = True, heavy_weight: float = 0.0
    ) -> "Share":
        """From each cluster's counts, or from one pair of totals. A sampled row of `heavy_weight` could be missing."""
        rows = float(sizes.sum())
        z = critical_value_of_share(hits, sizes) if is_clustered else Z_95
        value = float(hits.sum()) / rows if rows else math.nan
        if not counted or math.isnan(z):
            return cls(value, 0.0)
        effective_rows = rows * (Z_95 / z) ** 2
        if heavy_weight and rows:
            # One such row on the rarer side, in the variance of the share that it would make.
            rarer = min(value, 1 - value) + heavy_weight / (rows + heavy_weight)
            spread = min(rarer, 0.5) * (1 - min(rarer, 0.5))
            effective_rows = 1 / (1 / effective_rows + (heavy_weight / (rows + heavy_weight)) ** 2 / spread)
        return cls(value, effective_rows)

    def bounds(self, z: float) -> tuple[float, float]:
        """The ends of Wilson's interval at this critical value."""
        interval = score_interval(self.value * self.rows, self.rows, z).within(0.0, 1.0)
        return interval.low, interval.high


def could_be_poor(gap: float, tolerance: float) -> bool:
    """A smaller gap is never called poor, however sure it is."""
    return gap >= tolerance / 2


def judge_rate(group: Share, rest: Share, tolerance: float, tests: int) -> Verdict:
    """Whether a group's error rate is above the rest's: "poor" if it is, "good" if by less than `tolerance`.

    The two rates' bounds are combined by Newcombe's method (Statistics in Medicine 17, 1998). "poor" has Bonferroni's
    correction for `tests` rates. "good" needs none, since all must pass (an intersection-union test).
    """
    if not (group.rows and rest.rows):
        return "unproven"
    gap = group.value - rest.value
    risk = RISK / tests
    if could_be_poor(gap, tolerance):
        floor = clopper_pearson_lower(group.value * group.rows, group.rows, risk)
        if gap > math.hypot(group.value - floor, rest.bounds(one_sided_z(risk))[1] - rest.value):
            return "poor"
    z = one_sided_z(RISK)
    margin = math.hypot(group.bounds(z)[1] - group.value, rest.value - rest.bounds(z)[0])
    return "good" if gap + margin < tolerance else "unproven"


def judge_mean(gap: float, error: float, tolerance: float, tests: int) -> Verdict:
    """As `judge_rate`, for a gap in a mean with its standard error."""
    if could_be_poor(gap, tolerance) and gap > one_sided_z(RISK / tests) * error:
        return "poor"
    return "good" if gap + one_sided_z(RISK) * error < tolerance or gap == error == 0 else "unproven"


def largest_gap(shares: Sequence[Share]) -> Estimate:
    """The largest share minus the smallest. The interval holds for all pairs at once."""
    return _largest(shares, lambda value: value)


def smallest_ratio(shares: Sequence[Share]) -> Estimate:
    """The smallest share over the largest, with an interval from the largest gap between their logarithms."""
    log_gap = _largest(shares, lambda value: math.log(max(value, 1e-9)))
    if math.isnan(log_gap.value):
        return log_gap
    values = [share.value for share in shares if not math.isnan(share.value)]
    if max(values) == 0:
        return Estimate.undefined("nothing_flagged")
    ratio = min(values) / max(values)
    if math.isnan(log_gap.interval.low):
        return Estimate(ratio, log_gap.interval)
    low = math.exp(-log_gap.interval.high) if min(values) else 0.0
    return Estimate(ratio, Interval(low, math.exp(-log_gap.interval.low)))


def _largest(shares: Sequence[Share], scale: Callable[[float], float]) -> Estimate:
    """The range of the scaled shares. Its interval is from Newcombe's for each pair, with Bonferroni's correction."""
    shares = [share for share in shares if not math.isnan(share.value)]
    if len(shares) < 2:
        return Estimate.undefined("too_few_groups")
    values = [scale(share.value) for share in shares]
    if not all(share.rows for share in shares):
        return Estimate(max(values) - min(values), Interval.undefined("too_few_rows"))
    z = one_sided_z(RISK / (len(shares) * (len(shares) - 1)))
    estimates = []
    for value, share in zip(values, shares, strict=True):
        low, high = share.bounds(z)
        estimates.append(Estimate(value, Interval(scale(low), scale(high))))
    lows = []
    highs = []
    for first, second in permutations(estimates, 2):
        gap = first.value - second.value
        lows.append(gap - math.hypot(first.value - first.interval.low, second.interval.high - second.value))
        highs.append(gap + math.hypot(first.interval.high - first.value, second.value - second.interval.low))
    return Estimate(max(values) - min(values), Interval(max(max(lows), 0.0), max(highs)))
