"""Whether a model's probabilities can be taken at their word."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from cutline.analysis.binary import BinaryAssessment
from cutline.analysis.ranking import Ranking
from cutline.analysis.score_axis import score_axis
from cutline.text import numbers
from metrics_core import Confusion, reliability
from metrics_core.calibration import Binning, ReliabilityBin
from metrics_core.inputs import Floats

_ENOUGH_OF_A_CLASS = 50


@dataclass(frozen=True, eq=False)
class DecisionCurve:
    thresholds: Floats
    model: Floats
    flag_all: Floats


@dataclass(frozen=True)
class PricedThreshold:
    threshold: str
    cost_per_row: float


@dataclass(frozen=True, eq=False)
class Calibration:
    verdict: Literal["good", "poor", "unproven"]
    mean_score: float
    observed: float
    calibration_error: float
    binning: Binning
    """The bins that the verdict and the error come from."""
    bins: dict[Binning, tuple[ReliabilityBin, ...]]
    decision_curve: DecisionCurve
    implied: PricedThreshold
    """The cheapest threshold if the scores were calibrated."""


def calibration_of(measured: BinaryAssessment) -> Calibration:
    ranking, costs, curve = measured.ranking, measured.objective.costs, measured.ranking.curve
    found = ranking.memo.get(
        "bins", lambda: {each: reliability(curve, 10, each, ranking.clustered) for each in get_args(Binning)}
    )
    # Rare-event scores would all fall into one bin of equal width.
    binning: Binning = "count" if score_axis(ranking).is_log else "width"
    usual, is_thin = found[binning], min(curve.positives.total, curve.negatives.total) < _ENOUGH_OF_A_CLASS
    implied = costs.implied_threshold(ranking.prevalence, measured.prevalence)
    return Calibration(
        "poor" if usual.is_poor else "unproven" if is_thin else "good",
        *(usual.mean_score, usual.observed, usual.calibration_error),
        binning,
        {name: each.bins for name, each in found.items()},
        _decision_curve(ranking),
        PricedThreshold(numbers.rate(implied), costs.per_row(curve.at(implied).at_prevalence(measured.prevalence))),
    )


def _decision_curve(ranking: Ranking) -> DecisionCurve:
    """At the file's own prevalence: a threshold is a risk only where the scores are calibrated."""
    thresholds = np.linspace(0, min(0.99, 1.05 * ranking.curve.score_range[1]) or 0.99, 100)
    points = ranking.curve.points_at(thresholds)
    everyone = Confusion(points.positives, points.negatives, 0, 0)
    model = [points[index].net_benefit(each) for index, each in enumerate(thresholds)]
    return DecisionCurve(thresholds, np.array(model), np.array([everyone.net_benefit(each) for each in thresholds]))
