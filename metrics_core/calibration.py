"""Whether scores can be read as probabilities."""

import math
from dataclasses import dataclass
from itertools import pairwise
from statistics import NormalDist
from typing import Literal

import numpy as np

from metrics_core.clusters import ClusteredRows, reach, reach_of_share
from metrics_core.distributions import binomial_tail
from metrics_core.gaps import Verdict
from metrics_core.inputs import Floats, InputError
from metrics_core.intervals import Z_95, Interval, wilson
from metrics_core.ranked import Ranked
from metrics_core.sweep import Sweep
from metrics_core.undefined import Undefined

Binning = Literal["width", "count"]

# A gap that matters in any one bin, however few of the rows it holds.
_FAR_OFF = 0.1


@dataclass(frozen=True)
class ProbabilityLosses:
    brier: float
    log_loss: float
    """In nats and unclipped."""
    certain_and_wrong: float
    """Rows that gave their true class a probability of 0. One makes the log loss infinite."""


@dataclass(frozen=True)
class ReliabilityBin:
    low: float
    high: float
    rows: float
    positives: float
    mean_score: float
    interval: Interval
    widening: float = 1.0
    """How much wider the interval is because rows share clusters."""

    @property
    def observed(self) -> float:
        return self.positives / self.rows

    def is_off(self, margin: float, risk: float) -> bool:
        """Whether the exact binomial test shows a gap beyond this margin."""
        rows, hits = self.rows / self.widening**2, self.positives / self.widening**2
        above = binomial_tail(hits, rows, min(self.mean_score + margin, 1))
        return min(above, binomial_tail(rows - hits, rows, min(1 - self.mean_score + margin, 1))) < risk


@dataclass(frozen=True)
class Reliability:
    bins: tuple[ReliabilityBin, ...]
    widening: float = 1.0
    """As a bin's, for the mean gap over all of them."""

    @property
    def mean_score(self) -> float:
        return sum(each.rows * each.mean_score for each in self.bins) / self._rows

    @property
    def observed(self) -> float:
        return sum(each.positives for each in self.bins) / self._rows

    @property
    def calibration_error(self) -> float:
        """The mean gap between predicted and observed shares, by rows."""
        return sum(each.rows * abs(each.observed - each.mean_score) for each in self.bins) / self._rows

    @property
    def tolerance(self) -> float:
        """The mean gap that matters: 5 points, or a third of the rarer class if that is less."""
        return min(0.05, min(self.observed, 1 - self.observed) / 3 or 1 / self._rows)

    @property
    def largest_plausible_error(self) -> float:
        """A one-sided 95% bound of the mean gap. Noise only adds to the measured one, except along one direction."""
        spreads = [
            max(each.mean_score * (1 - each.mean_score), each.observed * (1 - each.observed)) for each in self.bins
        ]
        variance = 1 + sum(each.rows * spread for each, spread in zip(self.bins, spreads, strict=True))
        return self.calibration_error + NormalDist().inv_cdf(0.95) * self.widening * math.sqrt(variance) / self._rows

    @property
    def verdict(self) -> Verdict:
        """Good only if a fault that matters is ruled out, and poor only if chance is."""
        if any(isinstance(each.interval.low, Undefined) for each in self.bins) or np.isnan(self.widening):
            return "unproven"
        risk = 0.005 / len(self.bins)
        is_far_off = any(each.is_off(_FAR_OFF, risk) for each in self.bins)
        is_off = self._beyond_chance or any(each.is_off(0, risk) for each in self.bins)
        if is_far_off or (is_off and self.calibration_error > self.tolerance):
            return "poor"
        return "good" if self.largest_plausible_error < self.tolerance else "unproven"

    @property
    def _beyond_chance(self) -> bool:
        """Many small gaps together: all one way, or too large in sum."""
        spreads = np.array([1 + each.rows * each.mean_score * (1 - each.mean_score) for each in self.bins]) ** 0.5
        spreads *= np.maximum([each.widening for each in self.bins], self.widening)
        overall, gaps = (
            float(np.hypot.reduce(spreads)),
            [each.positives - each.rows * each.mean_score for each in self.bins],
        )
        return bool(abs(sum(gaps)) > 2.8 * overall or np.abs(gaps).sum() > 0.8 * spreads.sum() + 1.7 * overall)

    @property
    def is_poor(self) -> bool:
        return self.verdict == "poor"

    @property
    def _rows(self) -> float:
        return sum(each.rows for each in self.bins)


def probability_losses(curve: Sweep) -> ProbabilityLosses:
    """The Brier score and the log loss."""
    if not curve.are_probabilities:
        reason = Undefined("not_probabilities")
        return ProbabilityLosses(reason, reason, reason)
    positives, negatives = curve.positives, curve.negatives
    rows = positives.total + negatives.total
    high, low = positives.scores.astype(np.float64, copy=False), negatives.scores.astype(np.float64, copy=False)
    brier = positives.sum_of(np.square(1 - high)) + negatives.sum_of(np.square(low))
    with np.errstate(divide="ignore"):
        log_likelihood = positives.sum_of(np.log(high)) + negatives.sum_of(np.log1p(-low))
    certain = positives.total - positives.above(np.zeros(1))[0] + negatives.at_least(np.ones(1))[0]
    return ProbabilityLosses(brier / rows, abs(log_likelihood) / rows, float(certain))


def reliability(
    curve: Sweep, bins: int = 10, binning: Binning = "width", clusters: ClusteredRows | None = None
) -> Reliability:
    """Observed against predicted shares, in bins of equal width or of about equal count. Empty bins are dropped."""
    if not curve.are_probabilities:
        raise InputError("not_probabilities", "a reliability diagram needs scores from 0 to 1")
    shares = np.arange(1, bins) / bins
    if binning == "count":
        points = curve.points(100 * bins)
        flagged = points.flagged_share
        shares = np.unique(points.thresholds[np.searchsorted(flagged, shares)]).astype(np.float64)
    edges = np.concatenate([[0.0], shares, [np.inf]])
    (positives, positive_sums), (negatives, negative_sums) = (
        _bin_sums(each, edges) for each in (curve.positives, curve.negatives)
    )
    found, by_cluster = [], clusters.gap_sizes(edges[-2::-1])[:, :, ::-1] if clusters else None
    for index in np.flatnonzero(positives + negatives):
        rows, hits = float(positives[index] + negatives[index]), float(positives[index])
        mean_score = float(positive_sums[index] + negative_sums[index]) / rows
        z = Z_95 if by_cluster is None else reach_of_share(by_cluster[:, 0, index], by_cluster[:, :, index].sum(axis=1))
        interval = wilson(hits, rows, z) if curve.counted else Interval.undefined("fractional_weights")
        low, high = float(edges[index]), min(float(edges[index + 1]), 1)
        found.append(ReliabilityBin(low, high, rows, hits, mean_score, interval, z / Z_95))
    if by_cluster is None:
        return Reliability(tuple(found))
    sizes, shares = by_cluster.sum(axis=1), positives / np.maximum(positives + negatives, 1e-300)
    squares = float((positives + negatives) @ (shares * (1 - shares)))
    return Reliability(
        tuple(found), reach(by_cluster[:, 0].sum(axis=1) - sizes @ shares, squares, sizes.sum(axis=1)) / Z_95
    )


def _bin_sums(ranked: Ranked, edges: Floats) -> tuple[Floats, Floats]:
    cuts = ranked.search(edges.astype(ranked.scores.dtype))
    weighted = ranked.scores if ranked.weights is None else ranked.scores * ranked.weights
    sums = [weighted[start:end].sum(dtype=np.float64) for start, end in pairwise(cuts)]
    from_edge = ranked.weight_from(cuts)
    return from_edge[:-1] - from_edge[1:], np.array(sums)
