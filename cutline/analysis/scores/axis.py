"""How scores are laid along an axis: linear, or logarithmic when both classes crowd near zero."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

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
        return np.asarray((np.geomspace if self.is_log else np.linspace)(self.low, self.high, count))


@dataclass(frozen=True, eq=False)
class Histogram:
    """Each class's share of its own rows in bins of equal width along the axis."""

    positives: Floats
    negatives: Floats


def score_axis(ranking: Ranking) -> ScoreAxis:
    return ranking.memo.get("axis", lambda: _fit_axis(ranking))


def _fit_axis(ranking: Ranking) -> ScoreAxis:
    curve = ranking.curve
    scores = ranking.chart_points.thresholds[1:].astype(float)
    scores = scores[np.abs(scores) < _FARTHEST]
    if not len(scores):
        return ScoreAxis(0.0, 1.0)
    low, high = float(scores.min()), float(scores.max())
    median = max(
        float(value) for each in (curve.positives, curve.negatives) for value in each.quantiles(np.array([0.5]))
    )
    if low >= 0 and 0 < median < 0.06 * high:
        floor = float(np.quantile(scores[scores > 0], 0.005))
        return ScoreAxis(max(floor, high / 10**_DECADES) / 1.2, high * 1.2, is_log=True)
    if curve.are_probabilities and high - low > 0.5:
        return ScoreAxis(0.0, 1.0)
    margin = 0.03 * (high - low) or max(abs(high) / 2, 0.5 * (high == 0))
    return ScoreAxis(low - margin, high + margin)


def histogram(ranking: Ranking) -> Histogram:
    bins = int(np.clip(round(2 * np.sqrt(ranking.rows.cases) / 10) * 10, 30, 50))
    edges = score_axis(ranking).spread(bins + 1)
    inner = ranking.curve.points_at(edges[1:-1])
    shares = (
        np.diff([total, *above, 0]) / -(total or 1)
        for total, above in ((inner.positives, inner.tp), (inner.negatives, inner.fp))
    )
    return Histogram(*shares)


def live_points(ranking: Ranking) -> Points:
    """The points that a slider can reach. A thinned set also gets round thresholds, which people type."""

    def build() -> Points:
        curve, points = ranking.curve, ranking.curve.points(LIVE_POINTS)
        if curve.has_at_most(LIVE_POINTS):
            return points
        even = np.array([float(f"{each:.2g}") for each in score_axis(ranking).spread(151)])
        extra = np.append(even, np.arange(1, 100) / 100) if curve.are_probabilities else even
        extra = extra[(extra > curve.score_range[0]) & (extra < curve.score_range[1])]
        return curve.points_at(np.append(points.thresholds[:1], np.union1d(points.thresholds[1:], extra)[::-1]))

    return ranking.memo.get("live_points", build)
