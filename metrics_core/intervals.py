"""95% intervals."""

import math
from dataclasses import dataclass
from statistics import NormalDist

from metrics_core.undefined import Reason, Undefined

Z_95 = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Interval:
    low: float
    high: float

    @classmethod
    def undefined(cls, reason: Reason) -> "Interval":
        return cls(Undefined(reason), Undefined(reason))

    @classmethod
    def normal(
        cls, estimate: float, variance: float, least: float = -math.inf, most: float = math.inf, z: float = Z_95
    ) -> "Interval":
        """The normal interval around an estimate, cut to its possible range."""
        if isinstance(variance, Undefined):
            return cls(variance, variance)
        margin = z * math.sqrt(variance)
        return cls(estimate - margin, estimate + margin).within(least, most)

    def scaled(self, factor: float, offset: float = 0.0) -> "Interval":
        """The interval of `offset + factor * value`."""
        if isinstance(self.low, Undefined):
            return self
        return Interval(*sorted((offset + factor * self.low, offset + factor * self.high)))

    def spanning(self, other: "Interval") -> "Interval":
        """The least interval that holds both. An undefined `other` changes nothing."""
        return Interval(min(self.low, other.low), max(self.high, other.high))

    def stretched(self, shift: float) -> "Interval":
        """The least interval that holds this one both where it is and moved by `shift`."""
        return self.spanning(self.scaled(1, shift))

    def within(self, least: float, most: float = math.inf) -> "Interval":
        """Cut to the values that are possible."""
        return self if isinstance(self.low, Undefined) else Interval(max(self.low, least), min(self.high, most))

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: Interval

    @classmethod
    def undefined(cls, reason: Reason) -> "Estimate":
        return cls(Undefined(reason), Interval.undefined(reason))


def wilson(successes: float, trials: float, z: float = Z_95) -> Interval:
    """Wilson's score interval for a proportion.

    >>> round(wilson(8, 10).low, 4), round(wilson(8, 10).high, 4)
    (0.4902, 0.9433)
    """
    if successes % 1 or trials % 1:
        return Interval.undefined("fractional_weights")
    return weighted_wilson(successes, trials, z)


def weighted_wilson(successes: float, trials: float, z: float) -> Interval:
    """For weighted counts, with a `z` that holds their design effect. That is Wilson's on the effective size."""
    if not trials:
        return Interval.undefined("no_rows")
    if isinstance(z, Undefined):
        return Interval(z, z)
    return score_interval(successes, trials, z)


def score_interval(successes: float, trials: float, z: float) -> Interval:
    """Wilson's formula alone, which also takes the fractional rows that clusters are worth."""
    centre = (successes + z * z / 2) / (trials + z * z)
    margin = z * math.sqrt(successes * max(trials - successes, 0) / trials + z * z / 4) / (trials + z * z)
    return Interval(centre - margin if successes else 0.0, centre + margin if successes < trials else 1.0)


def combine(*terms: tuple[float, float, Interval]) -> Interval:
    """The interval of a sum of independent (factor, estimate, interval) terms, by Zou and Donner's MOVER."""
    total = 0.0
    below = 0.0
    above = 0.0
    for factor, estimate, interval in terms:
        if isinstance(interval.low, Undefined):
            return interval
        down, up = sorted((factor * (interval.low - estimate), factor * (interval.high - estimate)))
        total += factor * estimate
        below += down * down
        above += up * up
    return Interval(total - math.sqrt(below), total + math.sqrt(above))
