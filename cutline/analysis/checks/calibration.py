"""Whether a model's probabilities can be taken at their word."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from cutline.analysis.scores.axis import score_axis
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.tasks.binary.assessment import BinaryAssessment
from cutline.text import numbers
from metrics_core import Confusion, Interval, reliability
from metrics_core.calibration import Binning, ReliabilityBin
from metrics_core.gaps import Verdict
from metrics_core.inputs import Floats
from metrics_core.intervals import Estimate
from metrics_core.logistic import Line, Logistic, Scale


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
    verdict: Verdict
    mean_score: float
    observed: float
    calibration_error: float
    tolerance: float
    """The mean gap that would matter."""
    largest_plausible_error: float
    line: dict[str, Estimate]
    """The slope and calibration-in-the-large."""
    binning: Binning
    """The bins that the error comes from. The verdict must hold in both kinds."""
    bins: dict[Binning, tuple[ReliabilityBin, ...]]
    decision_curve: DecisionCurve
    implied: PricedThreshold | None
    """The cheapest threshold if the scores were calibrated; None where costs differ by row or there is a review."""


def calibration_of(measured: BinaryAssessment) -> Calibration:
    ranking, judged = measured.ranking, measured.ranking.judged
    found = ranking.memo.get(
        "bins", lambda: {each: reliability(judged.curve, 10, each, judged.clustered) for each in get_args(Binning)}
    )
    # Rare-event scores would all fall into one bin of equal width.
    binning: Binning = "count" if score_axis(ranking).is_log else "width"
    verdicts = {name: each.verdict for name, each in found.items()}
    binning = next((name for name in (binning, *found) if verdicts[name] == "poor"), binning)
    usual, implied = found[binning], None
    if measured.objective.is_plain:
        threshold = measured.objective.costs.implied_threshold(ranking.prevalence, measured.prevalence)
        implied = PricedThreshold(numbers.rate(threshold), measured.at(threshold).cost_per_row)
    # Scores on training rows agree with their truth better than others will.
    is_open = "unproven" in verdicts.values() or ranking.rows.is_training
    return Calibration(
        "poor" if "poor" in verdicts.values() else "unproven" if is_open else "good",
        *(usual.mean_score, usual.observed, usual.calibration_error, usual.tolerance),
        max(each.largest_plausible_error for each in found.values()),
        ranking.memo.get("line", lambda: _line(ranking)),
        binning,
        {name: each.bins for name, each in found.items()},
        _decision_curve(ranking),
        implied,
    )


def _line(ranking: Ranking) -> dict[str, Estimate]:
    (line, offset), rows, judged = ranking.calibration_line, ranking.rows, ranking.judged
    fit = ranking.logistic
    if rows.all_clusters is not None:
        fit = Logistic(Scale.of(judged.curve, is_logit=True)(np.asarray(judged.values)), judged.truth, rows.weight)

    def estimate(value: float, own: Line, has_slope: bool) -> Estimate:
        if np.isnan(value) or not judged.curve.counted:
            return Estimate(
                value, Interval(value, value) if np.isnan(value) else Interval.undefined("fractional_weights")
            )
        return Estimate(value, fit.interval(own, has_slope, rows.clusters))

    own, slope = (line, line.slope) if isinstance(line, Line) else (Line(0, 0), line)
    return {
        "calibration_slope": estimate(slope, own, True),
        "calibration_in_the_large": estimate(offset, Line(offset, 1), False),
    }


def _decision_curve(ranking: Ranking) -> DecisionCurve:
    """At the file's own prevalence: a threshold is a risk only where the scores are calibrated."""
    thresholds = np.linspace(0, min(0.99, 1.05 * ranking.curve.score_range[1]) or 0.99, 100)
    points = ranking.curve.points_at(thresholds)
    everyone = Confusion(points.positives, points.negatives, 0, 0)
    model = [points[index].net_benefit(each) for index, each in enumerate(thresholds)]
    return DecisionCurve(thresholds, np.array(model), np.array([everyone.net_benefit(each) for each in thresholds]))
