"""How scores are laid along an axis: linear, or logarithmic when both classes crowd near zero."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from cutline.analysis.cache import cached
from cutline.analysis.scores.ranking import LIVE_POINTS, Ranking
from metrics_core.inputs import Floats
from metrics_core.points import Points

_DECADES = 9
_FARTHEST = 1e300


@dataclass(frozen=True)
class ScoreAxis:
    low: float
    high: float
    is_log: bool = False

    def position(self, scores: ArrayLike) -> Floats:
        """From 0 to 1. Scores beyond the ends, and "flag nothing", lie on them."""
        clipped = np.clip(np.nan_to_num(np.asarray(scores, dtype=float), nan=self.high), self.low, self.high)
        if self.is_log:
            return np.asarray(np.log(clipped / self.low) / np.log(self.high / self.low))
        return np.asarray((clipped - self.low) / (self.high - self.low))

    def spread(self, count: int) -> Floats:
        """Scores at equal distances along the axis."""
        if self.is_log:
            return np.asarray(np.geomspace(self.low, self.high, count))
        return np.linspace(self.low, self.high, count)


@dataclass(frozen=True, eq=False)
class Histogram:
    """Each class's share of its own rows in bins of equal width along the axis."""

    positives: Floats
    negatives: Floats


@cached()
def score_axis(ranking: Ranking) -> ScoreAxis:
    curve = ranking.curve
    scores = ranking.chart_points.thresholds[1:].astype(float)
    scores = scores[np.abs(scores) < _FARTHEST]
    if not len(scores):
        return ScoreAxis(0.0, 1.0)
    low = float(scores.min())
    high = float(scores.max())
    medians = [ranked.quantiles(np.array([0.5])) for ranked in (curve.positives, curve.negatives)]
    higher_median = float(np.concatenate(medians).max())
    if low >= 0 and 0 < higher_median < 0.06 * high:
        floor = float(np.quantile(scores[scores > 0], 0.005))
        return ScoreAxis(max(floor, high / 10**_DECADES) / 1.2, high * 1.2, is_log=True)
    if curve.are_probabilities and high - low > 0.5:
        return ScoreAxis(0.0, 1.0)
    margin = 0.03 * (high - low)
    if not margin:
        margin = abs(high) / 2 if high else 0.5
    return ScoreAxis(low - margin, high + margin)


def histogram(ranking: Ranking) -> Histogram:
    bins = int(np.clip(round(2 * np.sqrt(ranking.rows.cases) / 10) * 10, 30, 50))
    edges = score_axis(ranking).spread(bins + 1)
    inner = ranking.curve.points_at(edges[1:-1])
    return Histogram(_bin_shares(inner.positives, inner.tp), _bin_shares(inner.negatives, inner.fp))


def _bin_shares(total: float, above_edges: Floats) -> Floats:
    return np.asarray(np.diff([total, *above_edges, 0]) / -(total or 1))


@cached()
def live_points(ranking: Ranking) -> Points:
    """The points that a slider can reach. A thinned set also gets round thresholds, which people type."""
    curve = ranking.curve
    points = curve.points(LIVE_POINTS)
    if curve.has_at_most(LIVE_POINTS):
        return points
    round_ones = np.array([float(f"{score:.2g}") for score in score_axis(ranking).spread(151)])
    if curve.are_probabilities:
        round_ones = np.append(round_ones, np.arange(1, 100) / 100)
    lowest, highest = curve.score_range
    round_ones = round_ones[(round_ones > lowest) & (round_ones < highest)]
    falling = np.union1d(points.thresholds[1:], round_ones)[::-1]
    return curve.points_at(np.append(points.thresholds[:1], falling))
