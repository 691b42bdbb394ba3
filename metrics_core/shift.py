"""The cost of numeric errors when too high and too low have different prices, and the shift that lowers it most."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from metrics_core.inputs import Floats
from metrics_core.ranked import Ranked


def error_costs(errors: Floats, over: float, under: float) -> Floats:
    """The cost of each error, which is the prediction minus the truth: `over` or `under` for each unit."""
    return np.where(errors > 0, over * errors, -under * errors)


@dataclass(frozen=True, eq=False)
class Shortfalls:
    """The truth minus the prediction, sorted once. A shift is added to every prediction.

    >>> shortfalls = Shortfalls.of(np.array([-1.0, 0, 2, 5]))
    >>> shortfalls.best_shift(over=1, under=2), shortfalls.cost([0, 2], 1, 2).tolist()
    (2.0, [3.75, 2.75])
    """

    ranked: Ranked
    centre: float
    sums: Floats
    """`sums[i]` is the weighted sum, less the centre, from the i-th on."""

    @classmethod
    def of(cls, shortfalls: Floats, weights: Floats | None = None) -> "Shortfalls":
        ranked = Ranked.of(shortfalls, np.ones(len(shortfalls), dtype=bool), weights)
        centre = float(ranked.scores[len(shortfalls) // 2])
        terms = ranked.scores - centre
        if ranked.weights is not None:
            terms = terms * ranked.weights
        return cls(ranked, centre, np.append(terms[::-1].cumsum()[::-1], 0.0))

    def cost(self, shifts: ArrayLike, over: float, under: float) -> Floats:
        """The cost per row at each shift."""
        shifts = np.asarray(shifts, dtype=float)
        index = self.ranked.search(shifts)
        above = self.ranked.weight_from(index)
        return shifted_cost(shifts - self.centre, above, self.sums[index], self.ranked.total, self.sums[0], over, under)

    def best_shift(self, over: float, under: float) -> float:
        """The cheapest shift: the under / (over + under) quantile of the shortfalls. Of equals, the nearest to 0."""
        ranked = self.ranked
        rows = len(ranked.scores)
        cumulative = np.arange(1.0, rows + 1) if ranked.tail is None else ranked.total - ranked.tail[1:]

        def shortfall_at(weight: float) -> float:
            return float(ranked.scores[min(int(np.searchsorted(cumulative, weight)), rows - 1)])

        target = ranked.total * under / (over + under)
        rounding = 1e-12 * ranked.total
        low = shortfall_at(target - rounding) if under else -np.inf
        high = shortfall_at(target + rounding) if over else np.inf
        return float(np.clip(0.0, low, high))


def shifted_cost(
    shifts: Floats, above: Floats, sums: Floats, total: Floats | float, whole: Floats | float, over: float, under: float
) -> Floats:
    """The cost per row at each shift.

    `above` and `sums` are the number and the sum of the shortfalls at or above it; `total` and `whole`, of them all.
    """
    too_low = sums - shifts * above
    too_high = shifts * (total - above) - (whole - sums)
    return (under * np.maximum(too_low, 0) + over * np.maximum(too_high, 0)) / total
