"""Whether scores can be read as probabilities."""

import math
from dataclasses import dataclass
from itertools import pairwise
from statistics import NormalDist
from typing import Literal

import numpy as np

from metrics_core.clusters import ClusteredRows, critical_value, critical_value_of_share
from metrics_core.distributions import binomial_tail
from metrics_core.gaps import Verdict
from metrics_core.inputs import Floats, InputError
from metrics_core.intervals import Z_95, Interval, weighted_wilson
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
        """Whether an exact binomial test at level `risk` puts the observed share over `margin` from the mean score."""
        design_effect = self.widening**2
        rows = self.rows / design_effect
        positives = self.positives / design_effect
        p_too_many = binomial_tail(positives, rows, min(self.mean_score + margin, 1))
        p_too_few = binomial_tail(rows - positives, rows, min(1 - self.mean_score + margin, 1))
        return min(p_too_many, p_too_few) < risk


@dataclass(frozen=True)
class Reliability:
    bins: tuple[ReliabilityBin, ...]
    widening: float = 1.0
    """As a bin's, for the mean gap over all of them."""

    @property
    def mean_score(self) -> float:
        return sum(bin_.rows * bin_.mean_score for bin_ in self.bins) / self._rows

    @property
    def observed(self) -> float:
        return sum(bin_.positives for bin_ in self.bins) / self._rows

    @property
    def calibration_error(self) -> float:
        """The expected calibration error (ECE): the bins' mean |observed - predicted|, weighted by rows."""
        return sum(bin_.rows * abs(bin_.observed - bin_.mean_score) for bin_ in self.bins) / self._rows

    @property
    def tolerance(self) -> float:
        """The mean gap that matters: 5 points, or a third of the rarer class if that is less."""
        third_of_rarer_class = min(self.observed, 1 - self.observed) / 3
        if not third_of_rarer_class:
            return min(0.05, 1 / self._rows)
        return min(0.05, third_of_rarer_class)

    @property
    def largest_plausible_error(self) -> float:
        """A one-sided 95% upper bound of the calibration error. Noise biases that upwards, so this is conservative."""
        variances = [
            bin_.rows * max(bin_.mean_score * (1 - bin_.mean_score), bin_.observed * (1 - bin_.observed))
            for bin_ in self.bins
        ]
        margin = NormalDist().inv_cdf(0.95) * self.widening * math.sqrt(1 + sum(variances)) / self._rows
        return self.calibration_error + margin

    @property
    def verdict(self) -> Verdict:
        """Good only if a fault that matters is ruled out, and poor only if chance is."""
        if any(isinstance(bin_.interval.low, Undefined) for bin_ in self.bins) or np.isnan(self.widening):
            return "unproven"
        risk = 0.005 / len(self.bins)
        is_far_off = any(bin_.is_off(_FAR_OFF, risk) for bin_ in self.bins)
        is_off = self._gaps_exceed_chance or any(bin_.is_off(0, risk) for bin_ in self.bins)
        if is_far_off or (is_off and self.calibration_error > self.tolerance):
            return "poor"
        return "good" if self.largest_plausible_error < self.tolerance else "unproven"

    @property
    def _gaps_exceed_chance(self) -> bool:
        """Whether the bins' gaps, in rows, are together more than noise: in their sum, or in the sum of their sizes."""
        gaps = [bin_.positives - bin_.rows * bin_.mean_score for bin_ in self.bins]
        errors = np.array([1 + bin_.rows * bin_.mean_score * (1 - bin_.mean_score) for bin_ in self.bins]) ** 0.5
        errors *= np.maximum([bin_.widening for bin_ in self.bins], self.widening)
        error_of_sum = float(np.hypot.reduce(errors))
        # Both limits are 2.8 standard deviations out. The size of a standard normal has mean 0.8 and deviation 0.6.
        is_one_sided = abs(sum(gaps)) > 2.8 * error_of_sum
        is_scattered = np.abs(gaps).sum() > 0.8 * errors.sum() + 1.7 * error_of_sum
        return bool(is_one_sided or is_scattered)

    @property
    def is_poor(self) -> bool:
        return self.verdict == "poor"

    @property
    def _rows(self) -> float:
        return sum(bin_.rows for bin_ in self.bins)


def probability_losses(curve: Sweep) -> ProbabilityLosses:
    """The Brier score and the log loss."""
    if not curve.are_probabilities:
        reason = Undefined("not_probabilities")
        return ProbabilityLosses(reason, reason, reason)
    positives = curve.positives
    negatives = curve.negatives
    rows = positives.total + negatives.total
    brier = positives.sum_over_scores(lambda score: np.square(1 - score)) + negatives.sum_over_scores(np.square)
    log_likelihood = positives.sum_over_scores(np.log) + negatives.sum_over_scores(lambda score: np.log1p(-score))
    certain_and_wrong = positives.total - positives.above(np.zeros(1))[0] + negatives.at_least(np.ones(1))[0]
    return ProbabilityLosses(brier / rows, abs(log_likelihood) / rows, float(certain_and_wrong))


def reliability(
    curve: Sweep, bins: int = 10, binning: Binning = "width", clusters: ClusteredRows | None = None
) -> Reliability:
    """Observed against predicted shares, in bins of equal width or of about equal count. Empty bins are dropped."""
    if not curve.are_probabilities:
        raise InputError("not_probabilities", "a reliability diagram needs scores from 0 to 1")
    edges = _bin_edges(curve, bins, binning)
    positives, positive_score_sums = _bin_sums(curve.positives, edges)
    negatives, negative_score_sums = _bin_sums(curve.negatives, edges)
    # Its axes are cluster, class (positives first) and bin.
    by_cluster = clusters.gap_sizes(edges[-2::-1])[:, :, ::-1] if clusters else None
    filled_bins = []
    for index in np.flatnonzero(positives + negatives):
        rows = float(positives[index] + negatives[index])
        hits = float(positives[index])
        z = Z_95
        if by_cluster is not None:
            z = critical_value_of_share(by_cluster[:, 0, index], by_cluster[:, :, index].sum(axis=1))
        filled_bins.append(
            ReliabilityBin(
                low=float(edges[index]),
                high=min(float(edges[index + 1]), 1),
                rows=rows,
                positives=hits,
                mean_score=float(positive_score_sums[index] + negative_score_sums[index]) / rows,
                interval=weighted_wilson(hits, rows, z) if curve.counted else Interval.undefined("fractional_weights"),
                widening=z / Z_95,
            )
        )
    if by_cluster is None:
        return Reliability(tuple(filled_bins))
    sizes = by_cluster.sum(axis=1)
    observed = positives / np.maximum(positives + negatives, 1e-300)
    residual_sums = by_cluster[:, 0].sum(axis=1) - sizes @ observed
    squares = float((positives + negatives) @ (observed * (1 - observed)))
    return Reliability(tuple(filled_bins), critical_value(residual_sums, squares, sizes.sum(axis=1)) / Z_95)


def _bin_edges(curve: Sweep, bins: int, binning: Binning) -> Floats:
    """Ascending from 0 to infinity, so that a score of 1 falls in the last bin."""
    inner = np.arange(1, bins) / bins
    if binning == "count":
        points = curve.points(100 * bins)
        inner = np.unique(points.thresholds[np.searchsorted(points.flagged_share, inner)]).astype(np.float64)
    return np.concatenate([[0.0], inner, [np.inf]])


def _bin_sums(ranked: Ranked, edges: Floats) -> tuple[Floats, Floats]:
    """Each bin's number of rows, and the sum of their scores."""
    cuts = ranked.search(edges.astype(ranked.scores.dtype))
    weighted = ranked.scores if ranked.weights is None else ranked.scores * ranked.weights
    sums = [weighted[start:end].sum(dtype=np.float64) for start, end in pairwise(cuts)]
    from_edge = ranked.weight_from(cuts)
    return from_edge[:-1] - from_edge[1:], np.array(sums)
