"""A model's smooth calibration curve, its band, and the spread of the scores that it rests on."""

from dataclasses import dataclass

import numpy as np

from cutline.analysis.cache import cached
from cutline.analysis.checks.calibration import row_by_row
from cutline.analysis.scores.ranking import Ranking
from metrics_core import Undefined
from metrics_core.inputs import Floats
from metrics_core.smooth_calibration import Spline, expit, grouped

# Beyond these quantiles of the scores, the curve would rest on its form and not on rows.
_DRAWN_BETWEEN = np.array([0.01, 0.99])
_POINTS = 40


@dataclass(frozen=True, eq=False)
class SmoothCalibration:
    knots: Floats
    """As probabilities."""
    predicted: Floats
    observed: Floats
    low: Floats
    high: Floats
    """The pointwise 95% band. It is NaN for fractional frequencies and for a single cluster."""

    @property
    def has_band(self) -> bool:
        return not np.isnan(self.low).all()


@cached()
def smooth_calibration(ranking: Ranking) -> SmoothCalibration | Undefined:
    """Of a ranking whose scores are probabilities."""
    spline = Spline.fit(grouped(ranking.logistic), min(ranking.observed))
    if not isinstance(spline, Spline):
        return spline
    logits = _drawn_logits(*spline.quantiles(_DRAWN_BETWEEN))
    clusters = ranking.rows.clusters
    if not ranking.curve.counted:
        margins = np.full(len(logits), np.nan)
    elif clusters is None:
        margins = spline.margins(logits)
    else:
        margins = spline.clustered_margins(logits, row_by_row(ranking), clusters)
    fitted = spline(logits)
    with np.errstate(invalid="ignore"):
        low = expit(fitted - margins)
        high = expit(fitted + margins)
    return SmoothCalibration(expit(spline.knots), expit(logits), expit(fitted), low, high)


def _drawn_logits(lowest: float, highest: float) -> Floats:
    """Even steps of the logit and of the probability, so that neither the ends nor the middle look angular."""
    even_logits = np.linspace(lowest, highest, _POINTS)
    first, last = expit(even_logits[[0, -1]])
    inner = np.linspace(first, last, _POINTS)[1:-1]
    with np.errstate(divide="ignore"):
        return np.union1d(even_logits, np.clip(np.log(inner / (1 - inner)), lowest, highest))


def score_shares(ranking: Ranking, edges: Floats) -> Floats:
    """The share of the rows between each two ascending edges. The last bin includes its upper edge."""
    at_least = ranking.judged.curve.points_at(np.append(edges[:-1], edges[-1] * (1 + 1e-6))).flagged_share
    return np.asarray(at_least[:-1] - at_least[1:])
