"""The sorted scores of one class. Every count at a threshold is a binary search in them."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from metrics_core.inputs import Bools, Floats, Ints

Scores = NDArray[np.floating[Any]]
First = TypeVar("First")
Second = TypeVar("Second")

# Below this many values, starting a thread costs more than it saves.
_PARALLEL_FROM = 50_000


def both(first: Callable[[], First], second: Callable[[], Second], size: int) -> tuple[First, Second]:
    """Run two NumPy jobs, side by side when they are large: sorting and searching release the GIL."""
    if size < _PARALLEL_FROM:
        return first(), second()
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(second)
        return first(), other.result()


@dataclass(frozen=True, eq=False)
class Ranked:
    scores: Scores
    """Ascending."""
    weights: Floats | None = None
    tail: Floats | None = None
    """`tail[i]` is the weight of `scores[i:]`."""

    @classmethod
    def of(cls, scores: Scores, rows: Bools, weights: Floats | None) -> "Ranked":
        chosen = np.compress(rows, scores)
        if weights is None:
            chosen.sort()
            return cls(chosen)
        order = chosen.argsort()
        sorted_weights = np.compress(rows, weights)[order]
        return cls(chosen[order], sorted_weights, np.append(sorted_weights[::-1].cumsum()[::-1], 0.0))

    @property
    def total(self) -> float:
        return float(len(self.scores) if self.tail is None else self.tail[0])

    def weight_from(self, index: Ints) -> Floats:
        return np.subtract(len(self.scores), index, dtype=np.float64) if self.tail is None else self.tail[index]

    def search(self, values: Scores, side: Literal["left", "right"] = "left") -> Ints:
        return np.searchsorted(self.scores, values, side)

    def at_least(self, thresholds: Scores) -> Floats:
        return self.weight_from(self.search(thresholds))

    def above(self, thresholds: Scores) -> Floats:
        return self.weight_from(self.search(thresholds, "right"))

    def run_starts(self) -> Ints:
        """Where each distinct score first stands."""
        is_new = np.ones(len(self.scores), dtype=bool)
        np.not_equal(self.scores[1:], self.scores[:-1], out=is_new[1:])
        return np.flatnonzero(is_new)

    def quantiles(self, shares: Floats) -> Scores:
        """Scores that stand these shares of the weight from the bottom."""
        if not len(self.scores):
            return self.scores
        if self.tail is None:
            index = (shares * len(self.scores)).astype(np.intp)
        else:
            index = len(self.scores) - np.searchsorted(self.tail[::-1], (1 - shares) * self.total)
        return self.scores[np.clip(index, 0, len(self.scores) - 1)]

    def sum_of(self, values: Scores) -> float:
        """The weighted sum of one value per sorted row."""
        return float(np.sum(values if self.weights is None else values * self.weights, dtype=np.float64))
