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
_SPLIT_FROM = 80_000
_PIVOT_SAMPLE = 4_000
_BLOCK = 65_536


def both(first: Callable[[], First], second: Callable[[], Second], size: int) -> tuple[First, Second]:
    """Run two NumPy jobs, side by side when they are large: sorting and searching release the GIL."""
    if size < _PARALLEL_FROM:
        return first(), second()
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(second)
        return first(), other.result()


def in_blocks(work: Callable[[slice], First], size: int, block: int) -> list[First]:
    """The results for `size` values, a block at a time and in order. Many are shared between two cores."""
    if size <= block:
        return [work(slice(0, size))] if size else []
    blocks = [slice(start, min(start + block, size)) for start in range(0, size, block)]
    half = len(blocks) // 2
    early, late = both(lambda: list(map(work, blocks[:half])), lambda: list(map(work, blocks[half:])), size)
    return early + late


@dataclass(frozen=True, eq=False)
class Ranked:
    scores: Scores
    """Ascending."""
    weights: Floats | None = None
    tail: Floats | None = None
    """`tail[i]` is the weight of `scores[i:]`."""

    @classmethod
    def of(cls, scores: Scores, rows: Bools, weights: Floats | None) -> "Ranked":
        """Sort the scores of the chosen rows, with their weights."""
        size = int(np.count_nonzero(rows))
        ordered = np.empty(size, scores.dtype)
        ordered_weights = np.empty(0 if weights is None else size)

        # With "clip", `take` writes straight into `out`; the default mode goes through a copy.
        def sort_into(target: slice, part: Bools) -> None:
            positions = np.flatnonzero(part)
            chosen = scores.take(positions, out=ordered[target], mode="clip")
            if weights is None:
                chosen.sort()
            else:
                weights[positions].take(_sort_with_order(chosen), out=ordered_weights[target], mode="clip")

        if size < _SPLIT_FROM:
            sort_into(slice(None), rows)
        else:
            # The halves either side of a pivot sort side by side and need no merging.
            lower = rows & (scores < _rough_median(scores, rows))
            cut = int(np.count_nonzero(lower))
            both(lambda: sort_into(slice(cut), lower), lambda: sort_into(slice(cut, None), rows ^ lower), size)
        if weights is None:
            return cls(ordered)
        tail = np.zeros(size + 1)
        ordered_weights[::-1].cumsum(out=tail[:-1][::-1])
        return cls(ordered, ordered_weights, tail)

    @property
    def total(self) -> float:
        return float(len(self.scores) if self.tail is None else self.tail[0])

    def weight_from(self, index: Ints) -> Floats:
        """The weight of the sorted rows from each index on."""
        return np.subtract(len(self.scores), index, dtype=np.float64) if self.tail is None else self.tail[index]

    def search(self, values: Scores, side: Literal["left", "right"] = "left") -> Ints:
        return np.searchsorted(self.scores, values, side)

    def at_least(self, thresholds: Scores) -> Floats:
        return self.weight_from(self.search(thresholds))

    def above(self, thresholds: Scores) -> Floats:
        return self.weight_from(self.search(thresholds, "right"))

    def bounds(self, ascending: Scores) -> tuple[Ints, Ints]:
        """Left and right insertion points. The second search runs only if there are ties."""
        first = np.searchsorted(self.scores, ascending[0])
        last = np.searchsorted(self.scores, ascending[-1], "right")
        window = self.scores[first:last]
        left = np.searchsorted(window, ascending)
        has_ties = len(window) > 0 and (window.take(left, mode="clip") == ascending).any()
        right = np.searchsorted(window, ascending, "right") if has_ties else left
        return left + first, right + first

    def without(self, part: "Ranked") -> "Ranked":
        """The rows that are not in `part`, which holds some of them. Nothing is sorted."""
        starts = self.run_starts()
        scores = self.scores[starts]
        ends = np.append(starts, len(self.scores))[1:]
        runs = np.searchsorted(scores, part.scores)
        is_left = np.bincount(runs, minlength=len(scores)) < ends - starts
        weights = self.weight_from(starts) - self.weight_from(ends) - np.bincount(runs, part.weights, len(scores))
        weights = np.maximum(weights[is_left], 0.0)
        return Ranked(scores[is_left], weights, np.append(weights[::-1].cumsum()[::-1], 0.0))

    def run_starts(self) -> Ints:
        """The index of the first row with each distinct score."""
        is_new = np.ones(len(self.scores), dtype=bool)
        np.not_equal(self.scores[1:], self.scores[:-1], out=is_new[1:])
        return np.flatnonzero(is_new)

    def quantiles(self, shares: Floats) -> Scores:
        """The weighted quantiles at these shares, without interpolation."""
        if not len(self.scores):
            return self.scores
        if self.tail is None:
            index = (shares * len(self.scores)).astype(np.intp)
        else:
            index = len(self.scores) - np.searchsorted(self.tail[::-1], (1 - shares) * self.total)
        return self.scores[np.clip(index, 0, len(self.scores) - 1)]

    def sum_over_scores(self, term: Callable[[Floats], Floats]) -> float:
        """The weighted sum of a function of each score. A block's intermediate values stay in the processor's cache."""

        def block_sum(block: slice) -> float:
            with np.errstate(divide="ignore"):  # the logarithm of 0 is rightly infinite
                values = term(self.scores[block].astype(np.float64, copy=False))
            return float((values if self.weights is None else values * self.weights[block]).sum())

        return sum(in_blocks(block_sum, len(self.scores), _BLOCK), 0.0)


def _sort_with_order(values: Scores) -> Ints:
    """Sort in place, and return where each value stood.

    A plain sort is several times as fast as `argsort`, so each value carries its position in its last bits.
    """
    low_bits = (1 << len(values).bit_length()) - 1
    keys = values.astype(np.float64).view(np.int64)
    if len(keys) and keys.min() < 0:  # negative floats run backwards as integers
        keys ^= (keys >> 63) & np.iinfo(np.int64).max
    keys &= ~low_bits
    keys |= np.arange(len(keys))
    keys.sort()
    order = keys & low_bits
    values[:] = values.take(order, mode="clip")
    if (values[1:] < values[:-1]).any():  # some differ only in those bits
        alike = np.flatnonzero((keys[1:] ^ keys[:-1]).view(np.uint64) <= low_bits)
        at = np.union1d(alike, alike + 1)
        fixed = at[values[at].argsort()]
        values[at] = values[fixed]
        order[at] = order[fixed]
    return order


def _rough_median(scores: Scores, rows: Bools) -> np.floating[Any]:
    """The middle of a sample of the rows' scores. A poor pivot costs time, never exactness."""
    # An odd stride does not fall into step with classes that alternate.
    stride = int(np.count_nonzero(rows)) // _PIVOT_SAMPLE | 1
    sample = np.sort(scores[::stride][rows[::stride]])
    pivot: np.floating[Any] = sample[len(sample) // 2] if len(sample) else scores[0]
    return pivot
