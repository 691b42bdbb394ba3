"""How far one period's scores lie from another's, and whether chance explains it."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from metrics_core.caching import cached_property
from metrics_core.clusters import totals
from metrics_core.distributions import beta_cdf
from metrics_core.gaps import RISK, one_sided_z
from metrics_core.inputs import Floats, Ints
from metrics_core.regression import quantiles
from metrics_core.sampling import effective_size
from metrics_core.undefined import Undefined


def decile_edges(scores: Floats, weights: Floats | None) -> Floats:
    """The edges of bins at the scores' deciles. A score at which deciles coincide gets a bin of its own.

    >>> decile_edges(np.array([0.0] * 19 + [0.8]), None).tolist()
    [0.0, 5e-324]
    """
    largest = np.finfo(float).max / 4  # so that interpolation stays finite
    deciles = quantiles(np.clip(scores.astype(float), -largest, largest), np.arange(1, 10) / 10, weights)
    edges, repeats = np.unique(deciles, return_counts=True)
    return np.union1d(edges, np.nextafter(edges[repeats > 1], np.inf))


@dataclass(frozen=True, eq=False)
class _BinnedRows:
    """Rows in clusters. They are read only for a period whose scores seem to have moved."""

    bins: NDArray[np.uint8]
    weights: Floats | None
    clusters: Ints
    bin_count: int

    @cached_property
    def cluster_count(self) -> int:
        return int(np.count_nonzero(totals(self.clusters, self.weights)))

    @cached_property
    def covariance(self) -> Floats:
        """Of the bins' shares, from the clusters' totals."""
        cells = (int(self.clusters.max()) + 1) * self.bin_count
        table = np.bincount(self.clusters * self.bin_count + self.bins, self.weights, cells).reshape(-1, self.bin_count)
        cases = table.sum()
        residuals = (table - np.outer(table.sum(axis=1), table.sum(axis=0) / cases)) / cases
        return np.asarray(residuals.T @ residuals * self.cluster_count / max(self.cluster_count - 1, 1))


@dataclass(frozen=True, eq=False)
class Histogram:
    """One period's scores in bins."""

    counts: Floats
    observations: float
    """The number of cases; with sampling weights, their effective number."""
    rows: _BinnedRows | None = None
    """None for independent rows."""

    @classmethod
    def of(
        cls,
        scores: Floats,
        edges: Floats,
        weights: Floats | None = None,
        clusters: Ints | None = None,
        is_sampled: bool = False,
    ) -> "Histogram":
        """A score on an edge goes to the upper bin. Clusters are numbered from 0, and sampled rows need them."""
        size = len(edges) + 1
        bins = np.searchsorted(edges, scores, "right")
        counts = np.bincount(bins, weights, size).astype(float)
        cases = float(counts.sum())
        if clusters is None or not cases:
            return cls(counts, cases)
        rows = _BinnedRows(bins.astype(np.uint8), weights, clusters, size)
        return cls(counts, effective_size(np.asarray(weights)) if is_sampled else cases, rows)


def stability_index(first: Floats, later: Floats) -> float:
    """The population stability index of two periods' counts. A bin that is empty in one counts as half a row."""
    if not (first.any() and later.any()):
        return Undefined("no_rows")
    before = np.where(first > 0, first, 0.5) / first.sum()
    after = np.where(later > 0, later, 0.5) / later.sum()
    is_used = first + later > 0
    return float(((after - before) * np.log(after / before))[is_used].sum())


def stability_critical_value(first: float, later: float, tests: int) -> float:
    """The critical value of the stability index for periods of these sizes, with Bonferroni's correction.

    With no change, the index is (1 / first + 1 / later) times a chi-square with 9 degrees of freedom (Yurdakul, 2018).
    Its quantile is Wilson and Hilferty's approximation.
    """
    chi_square = 9 * (1 - 2 / 81 + one_sided_z(RISK / tests) * math.sqrt(2 / 81)) ** 3
    return chi_square * (1 / first + 1 / later)


def differ_beyond_chance(first: Histogram, later: Histogram, tests: int) -> bool:
    """Whether two periods' scores differ, as one of `tests` comparisons. Clusters can only make that harder to show."""
    index = stability_index(first.counts, later.counts)
    if math.isnan(index) or index <= stability_critical_value(first.observations, later.observations, tests):
        return False
    if first.rows is None or later.rows is None:
        return True
    clusters = min(first.rows.cluster_count, later.rows.cluster_count)
    if clusters < 2:
        return False
    covariance = first.rows.covariance + later.rows.covariance
    return _rao_scott_p(first.counts, later.counts, covariance, clusters - 1) < RISK / tests


def _rao_scott_p(first: Floats, later: Floats, covariance: Floats, freedom: int) -> float:
    """The p-value of Pearson's test of equal shares, with Rao and Scott's second-order correction (JASA 76, 1981).

    It is read from an F distribution, because the covariance of the shares' differences is an estimate.
    """
    is_used = first + later > 0
    scale = np.sqrt((first + later)[is_used] / (first.sum() + later.sum()))
    gaps = (later / later.sum() - first / first.sum())[is_used] / scale
    scaled = covariance[np.ix_(is_used, is_used)] / np.outer(scale, scale)
    expected = float(np.trace(scaled))
    if expected < 1e-20:
        # Each period's clusters are all alike, so the evidence is only that they sort themselves by period.
        return 0.5 ** (freedom + 1)
    dimensions = expected**2 / float((scaled**2).sum())
    ratio = float(gaps @ gaps) / expected
    return beta_cdf(freedom / (freedom + dimensions * ratio), freedom / 2, dimensions / 2)
