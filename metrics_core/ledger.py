"""Costs that differ by row, and a review step. Both are running sums along the order of the scores."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from metrics_core.choice import Tally
from metrics_core.inputs import Bools, Floats, Ints

# Costs this close, relative to the largest, differ only by the rounding of their sums.
_ROUNDING = 1e-13


@dataclass(frozen=True, kw_only=True)
class Prices:
    """What each outcome costs: for each row, or for each unit of the amount where a cell has amounts."""

    fn: float = 1.0
    fp: float = 1.0
    tp: float = 0.0
    tn: float = 0.0
    review: float = 0.0


@dataclass(frozen=True, eq=False)
class Ledger:
    """What lies in each cell at thresholds that fall along the last axis."""

    counts: Tally
    amounts: Mapping[str, Floats] = field(default_factory=dict)
    """The sum of the amounts in each cell that is priced by them."""

    def per_row(self, prevalence: float | None) -> "Ledger":
        """The ledger scaled to one row in all, at this prevalence or else at its own."""
        counts = self.counts
        share = counts.positives / (counts.positives + counts.negatives) if prevalence is None else prevalence
        per_positive = share / np.where(counts.positives == 0, 1.0, counts.positives)
        per_negative = (1 - share) / np.where(counts.negatives == 0, 1.0, counts.negatives)
        factors = {"tp": per_positive, "fn": per_positive, "fp": per_negative, "tn": per_negative}
        amounts = {cell: amount * factors[cell] for cell, amount in self.amounts.items()}
        return Ledger(Tally(counts.tp * per_positive, counts.fp * per_negative, share, 1 - share), amounts)

    @property
    def flagged(self) -> Floats:
        return self.counts.tp + self.counts.fp

    def positives_cost(self, prices: Prices) -> Floats:
        tp = self.counts.tp
        return prices.tp * self.amounts.get("tp", tp) + prices.fn * self.amounts.get("fn", self.counts.positives - tp)

    def negatives_cost(self, prices: Prices) -> Floats:
        fp = self.counts.fp
        return prices.fp * self.amounts.get("fp", fp) + prices.tn * self.amounts.get("tn", self.counts.negatives - fp)

    def cost(self, prices: Prices) -> Floats:
        """The cost at each threshold, with no review."""
        return self.positives_cost(prices) + self.negatives_cost(prices)

    def band_cost(self, prices: Prices, high: int, low: int) -> float:
        """A reviewed row is decided rightly, so positives are caught from `low` and negatives flagged from `high`."""
        reviewed = self.flagged[low] - self.flagged[high]
        return float(self.positives_cost(prices)[low] + self.negatives_cost(prices)[high] + prices.review * reviewed)


def cheapest_threshold(ledger: Ledger, prices: Prices, allowed: Bools | bool = True) -> int | None:
    """The index of the cheapest allowed threshold; the highest among equals, and None if none is allowed."""
    return _first_least(np.where(allowed, ledger.cost(prices), np.inf))


def cheapest_band(
    ledger: Ledger,
    prices: Prices,
    capacity: float | None = None,
    may_be_high: Bools | bool = True,
    may_be_low: Bools | bool = True,
) -> tuple[int, int] | None:
    """The indices of the two ends; the narrowest band among equals, and None if none is allowed.

    A band's cost is one term of its low end plus one of its high end. So each low end takes the least high term
    within the capacity, which is a minimum over a sliding window.

    >>> counts = Tally(np.array([0.0, 2, 3, 3]), np.array([0.0, 0, 1, 4]), 3.0, 4.0)
    >>> cheapest_band(Ledger(counts), Prices(fn=5, fp=5, review=1))
    (1, 2)
    """
    flagged = ledger.flagged
    of_low = np.where(may_be_low, ledger.positives_cost(prices) + prices.review * flagged, np.inf)
    of_high = np.where(may_be_high, ledger.negatives_cost(prices) - prices.review * flagged, np.inf)
    if capacity is None:
        starts = np.zeros(len(flagged), np.intp)
        least = np.minimum.accumulate(of_high)
    else:
        starts = np.searchsorted(flagged, flagged - capacity - _ROUNDING * flagged[-1])
        least = _window_minima(of_high, starts)
    low = _first_least(of_low + least)
    if low is None:
        return None
    width = _first_least(of_high[starts[low] : low + 1][::-1])
    assert width is not None  # the low end's cost is finite, so a high end is allowed
    return low - width, low


def _window_minima(values: Floats, starts: Ints) -> Floats:
    """The least of `values[starts[i] : i + 1]` for each i, by a sparse table: two spans of 2^k cover any window."""
    # The whole part of the base-2 logarithm of each window's length.
    powers = (np.frexp(np.arange(1, len(values) + 1) - starts)[1] - 1).astype(np.int8)
    minima = np.empty(len(values))
    span_minima = values
    for power in range(int(powers.max()) + 1):
        size = 2**power
        ends = np.flatnonzero(powers == power)
        minima[ends] = np.minimum(span_minima[starts[ends]], span_minima[ends - size + 1])
        span_minima = np.minimum(span_minima[:-size], span_minima[size:])
    return minima


def _first_least(costs: Floats) -> int | None:
    """The first index at which the cost is least, up to rounding; None if all are infinite."""
    least = costs.min()
    if least == np.inf:
        return None
    scale = max(abs(least), float(costs.max(where=costs < np.inf, initial=least)))
    return int(np.argmax(costs <= least + _ROUNDING * scale))
