"""Whether scores can be read as probabilities."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import NormalDist
from typing import Literal

import numpy as np

from metrics_core.clusters import ClusteredRows, reach_of_share
from metrics_core.inputs import Floats, InputError
from metrics_core.intervals import Z_95, Interval, wilson
from metrics_core.ranked import Ranked
from metrics_core.sweep import Sweep
from metrics_core.undefined import Undefined

Binning = Literal["width", "count"]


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


@dataclass(frozen=True)
class Reliability:
    bins: tuple[ReliabilityBin, ...]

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
    def is_poor(self) -> bool:
        """Whether some bin is off by more than chance, and the mean gap is over a tenth of the rarer class."""
        z = NormalDist().inv_cdf(1 - 0.005 / len(self.bins))
        beyond_chance = any(
            isinstance(each.interval.low, Undefined)
            or (
                each.mean_score not in wilson(each.positives, each.rows, z * each.widening)
                # Wilson's interval is too narrow for one or two events where almost none are expected.
                and abs(each.positives - each.mean_score * each.rows) > 2
            )
            for each in self.bins
        )
        return beyond_chance and self.calibration_error > 0.1 * min(self.observed, 1 - self.observed)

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
    return Reliability(tuple(found))


def _bin_sums(ranked: Ranked, edges: Floats) -> tuple[Floats, Floats]:
    cuts = ranked.search(edges.astype(ranked.scores.dtype))
    weighted = ranked.scores if ranked.weights is None else ranked.scores * ranked.weights
    sums = [weighted[start:end].sum(dtype=np.float64) for start, end in pairwise(cuts)]
    from_edge = ranked.weight_from(cuts)
    return from_edge[:-1] - from_edge[1:], np.array(sums)
