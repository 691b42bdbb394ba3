"""Rows that come in clusters, such as one patient's visits, say less than as many independent rows.

An interval for independent rows is widened by the root of the design effect: the variance that the clusters' totals
show, over the variance that independent rows would have. Student's t allows for that being an estimate.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from metrics_core.confusion import Confusion
from metrics_core.distributions import student_95
from metrics_core.inputs import Bools, Floats, Ints
from metrics_core.ranked import Scores
from metrics_core.undefined import Undefined

# Resampling this many random unions of clusters is as sound as resampling the clusters, and its cost has a bound.
_MOST_BLOCKS = 400


def totals(clusters: Ints, values: Floats | None) -> Floats:
    """Each cluster's sum of the values, or its number of rows."""
    return np.bincount(clusters, values).astype(np.float64, copy=False)


def reach(sums: Floats, squares: float, sizes: Floats) -> float:
    """How many of the independent rows' standard errors a 95% interval must reach.

    Each row moves an estimate by its residual. `sums` are each cluster's sum of them, `squares` is the sum of all
    their squares, and `sizes` are the clusters' numbers of rows.
    """
    clusters = int(np.count_nonzero(sizes))
    if clusters < 2:
        return Undefined("too_few_clusters")
    # With no variation to go by, a cluster's rows are taken to be all alike.
    effect = float(sums @ sums) / squares * clusters / (clusters - 1) if squares else typical_size(sizes)
    return student_95(clusters - 1) * float(np.sqrt(max(effect, 1.0)))


def typical_size(sizes: Floats) -> float:
    """The size of the average row's cluster: the design effect if a cluster's rows were all alike."""
    return float(sizes @ sizes / sizes.sum()) if sizes.any() else 1.0


def reach_of_share(hits: Floats, sizes: Floats) -> float:
    share = hits.sum() / (sizes.sum() or 1)
    return reach(hits - share * sizes, float(sizes.sum() * share * (1 - share)), sizes)


def reach_of(figure: Callable[[Confusion], float], cells: Floats) -> float:
    """For any smooth figure of a confusion matrix. `cells` holds each cluster's tp, fp, fn and tn."""
    counts = cells.sum(axis=0)
    step, own = 1e-6 * counts.sum(), figure(Confusion(*counts))
    slopes = np.nan_to_num([figure(Confusion(*moved)) - own for moved in counts + step * np.eye(4)])
    slopes[np.abs(slopes) < 1e-13 * abs(own)] = 0
    return reach(cells @ slopes, float(counts @ slopes**2), cells.sum(axis=1))


@dataclass(frozen=True, eq=False)
class ClusteredRows:
    truth: Bools
    scores: Scores
    weights: Floats | None
    clusters: Ints
    """Each row's cluster, from 0 to `count - 1`."""
    count: int

    def cells(self, threshold: float) -> Floats:
        """Each cluster's tp, fp, fn and tn."""
        cell = 2 * ~(self.scores >= threshold) + ~self.truth
        return np.bincount(4 * self.clusters + cell, self.weights, 4 * self.count).reshape(-1, 4).astype(float)

    def gap_sizes(self, thresholds: Scores, in_blocks: bool = False) -> Floats:
        """For each cluster, the positives and the negatives that each falling threshold flags beyond the last."""
        units, count, gaps = self.clusters, self.count, len(thresholds)
        if in_blocks and count > _MOST_BLOCKS:
            units, count = (np.random.default_rng(0).permutation(count) % _MOST_BLOCKS)[units], _MOST_BLOCKS
        gap = np.minimum(gaps - np.searchsorted(thresholds[::-1], self.scores, "right"), gaps - 1)
        sizes = np.bincount((2 * units + ~self.truth) * gaps + gap, self.weights, 2 * count * gaps)
        found = sizes.reshape(count, 2, gaps).astype(float)
        return found[found.any(axis=(1, 2))]
