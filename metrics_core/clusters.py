"""Rows that come in clusters, such as one patient's visits, say less than as many independent rows.

An interval for independent rows is widened by the root of the design effect: the variance that the clusters' totals
show, over the variance that independent rows would have. Student's t allows for that being an estimate.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from metrics_core.confusion import Confusion
from metrics_core.distributions import t_critical_95
from metrics_core.inputs import Bools, Floats, Ints
from metrics_core.ranked import Scores
from metrics_core.undefined import Undefined

# Resampling this many random unions of clusters is as sound as resampling the clusters, and its cost has a bound.
_MOST_BLOCKS = 400


def totals(clusters: Ints, values: Floats | None) -> Floats:
    """Each cluster's sum of the values, or its number of rows."""
    return np.bincount(clusters, values).astype(np.float64, copy=False)


def critical_value(sums: Floats, squares: float, sizes: Floats) -> float:
    """The critical value of a 95% interval, in independent rows' standard errors: t x sqrt(design effect).

    The design effect (Kish, Survey Sampling, 1965) is the cluster-robust variance over the independent one, and at
    least 1. `sums` are each cluster's sum of the rows' residuals, `squares` is the sum of all squared residuals, and
    `sizes` are the clusters' numbers of rows.
    """
    clusters = int(np.count_nonzero(sizes))
    if clusters < 2:
        return Undefined("too_few_clusters")
    return _widened(float(sums @ sums), squares, clusters, typical_size(sizes))


def _widened(squared_sums: float, squares: float, clusters: int, cluster_size: float) -> float:
    # With no variation to go by, a cluster's rows are taken to be all alike.
    design_effect = squared_sums / squares * clusters / (clusters - 1) if squares else cluster_size
    return t_critical_95(clusters - 1) * float(np.sqrt(max(design_effect, 1.0)))


def typical_size(sizes: Floats) -> float:
    """The size of the average row's cluster: the design effect if a cluster's rows were all alike."""
    return float(sizes @ sizes / sizes.sum()) if sizes.any() else 1.0


def critical_value_of_share(hits: Floats, sizes: Floats) -> float:
    """The critical value for a proportion, from each cluster's successes and rows."""
    rows = sizes.sum()
    share = hits.sum() / rows if rows else 0.0
    return critical_value(hits - share * sizes, float(rows * share * (1 - share)), sizes)


@dataclass(frozen=True, eq=False)
class ClusterCells:
    """What the variance of any figure of a confusion matrix needs of the clusters. They are read only once."""

    counts: Floats
    """The totals of tp, fp, fn and tn."""
    products: Floats
    """For each two cells, the sum over the clusters of the product of their counts."""
    by_pattern: Ints
    """How many clusters have rows in just those cells whose bits are set in the index."""

    @classmethod
    def of(cls, cells: Floats) -> "ClusterCells":
        """`cells` holds each cluster's tp, fp, fn and tn."""
        patterns = np.packbits(cells > 0, axis=1, bitorder="little").ravel()
        return cls(np.ones(len(cells)) @ cells, cells.T @ cells, np.bincount(patterns, minlength=16))

    def critical_value_of_share(self, hits: list[int], among: list[int]) -> float:
        """For some cells' share of others."""
        rows = self.counts[among].sum()
        share = self.counts[hits].sum() / rows if rows else 0.0
        residuals = np.zeros(4)
        residuals[among] = -share
        residuals[hits] += 1
        return self._critical_value(residuals, among)

    def critical_value_of(self, figure: Callable[[Confusion], float]) -> float:
        """For a smooth function of a confusion matrix, by the delta method."""
        value = figure(Confusion(*self.counts))
        step = 1e-6 * self.counts.sum()
        # The gradient by finite differences. Its scale cancels in the design effect.
        slopes = np.nan_to_num([figure(Confusion(*moved)) - value for moved in self.counts + step * np.eye(4)])
        slopes[np.abs(slopes) < 1e-13 * abs(value)] = 0
        return self._critical_value(slopes, [0, 1, 2, 3])

    def _critical_value(self, residuals: Floats, among: list[int]) -> float:
        """`residuals` are those of one row in each cell."""
        has_rows = np.arange(16) & sum(1 << cell for cell in among) > 0
        clusters = int(self.by_pattern[has_rows].sum())
        if clusters < 2:
            return Undefined("too_few_clusters")
        size = float(self.products[among][:, among].sum() / self.counts[among].sum())
        return _widened(float(residuals @ self.products @ residuals), float(self.counts @ residuals**2), clusters, size)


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
        """The rows that each descending threshold flags beyond the one before, by cluster, class and threshold.

        Positives come first, and empty clusters are dropped. `in_blocks` merges many clusters into random blocks.
        """
        units = self.clusters
        n_units = self.count
        if in_blocks and self.count > _MOST_BLOCKS:
            block_of_cluster = np.random.default_rng(0).permutation(self.count) % _MOST_BLOCKS
            units = block_of_cluster[self.clusters]
            n_units = _MOST_BLOCKS
        n_gaps = len(thresholds)
        gap = np.minimum(n_gaps - np.searchsorted(thresholds[::-1], self.scores, "right"), n_gaps - 1)
        counts = np.bincount((2 * units + ~self.truth) * n_gaps + gap, self.weights, 2 * n_units * n_gaps)
        sizes = counts.reshape(n_units, 2, n_gaps).astype(float)
        return sizes[sizes.any(axis=(1, 2))]
