"""The cost of numeric errors when too high and too low have different prices, and the shift that lowers it most."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from metrics_core.inputs import Floats
from metrics_core.ranked import Ranked


def error_costs(errors: Floats, over: float, under: float) -> Floats:
    """An error is the prediction minus the truth."""
    return np.where(errors > 0, over * errors, -under * errors)


@dataclass(frozen=True, eq=False)
class Shortfalls:
    """The truth minus the prediction, sorted once. A shift is added to every prediction.

    >>> found = Shortfalls.of(np.array([-1.0, 0, 2, 5]))
    >>> found.best_shift(over=1, under=2), found.cost([0, 2], 1, 2).tolist()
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
        terms = (ranked.scores - centre) * (1 if ranked.weights is None else ranked.weights)
        return cls(ranked, centre, np.append(terms[::-1].cumsum()[::-1], 0.0))

    def cost(self, shifts: ArrayLike, over: float, under: float) -> Floats:
        """Per row."""
        at = np.asarray(shifts, dtype=float)
        index, total = self.ranked.search(at), self.ranked.total
        return shifted_cost(
            at - self.centre, self.ranked.weight_from(index), self.sums[index], total, self.sums[0], over, under
        )

    def best_shift(self, over: float, under: float) -> float:
        """A quantile. Among equally cheap shifts, the one nearest to 0."""
        ranked, rows = self.ranked, len(self.ranked.scores)
        ends = np.arange(1.0, rows + 1) if ranked.tail is None else ranked.total - ranked.tail[1:]
        wanted, slack = ranked.total * under / (over + under), 1e-12 * ranked.total
        low, high = (
            ranked.scores[min(int(np.searchsorted(ends, wanted + each)), rows - 1)] for each in (-slack, slack)
        )
        return float(np.clip(0.0, low if under else -np.inf, high if over else np.inf))


def shifted_cost(
    shifts: Floats, above: Floats, sums: Floats, total: Floats | float, whole: Floats | float, over: float, under: float
) -> Floats:
    """From the number and the sum of the shortfalls at or above each shift, and of all of them."""
    short, spare = sums - shifts * above, shifts * (total - above) - (whole - sums)
    return (under * np.maximum(short, 0) + over * np.maximum(spare, 0)) / total
