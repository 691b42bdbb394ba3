"""Whether a model's probabilities can be taken at their word."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from cutline.analysis.cache import cached
from cutline.analysis.scores.axis import score_axis
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.tasks.binary.assessment import BinaryAssessment
from cutline.text import numbers
from metrics_core import Confusion, Interval, reliability
from metrics_core.calibration import Binning, Reliability, ReliabilityBin
from metrics_core.gaps import Verdict
from metrics_core.inputs import Floats
from metrics_core.intervals import Estimate
from metrics_core.logistic import Line, Logistic, Scale
from metrics_core.observed_expected import observed_over_expected_interval

CALIBRATION_METRICS = ("observed_over_expected", "calibration_slope", "calibration_in_the_large")
_BINS = 10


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
    """O/E, the slope and calibration-in-the-large."""
    binning: Binning
    """The bins that the error comes from. The verdict must hold in both kinds."""
    bins: dict[Binning, tuple[ReliabilityBin, ...]]
    decision_curve: DecisionCurve
    implied: PricedThreshold | None
    """The cheapest threshold if the scores were calibrated; None where costs differ by row or there is a review."""


def calibration_of(measured: BinaryAssessment) -> Calibration:
    ranking = measured.ranking
    by_binning = _reliability(ranking.judged)
    verdicts = {binning: binned.verdict for binning, binned in by_binning.items()}
    # Rare-event scores would all fall into one bin of equal width.
    usual: Binning = "count" if score_axis(ranking).is_log else "width"
    binning = next((binning for binning in (usual, *by_binning) if verdicts[binning] == "poor"), usual)

    verdict: Verdict = "good"
    if "poor" in verdicts.values():
        verdict = "poor"
    elif "unproven" in verdicts.values() or ranking.rows.is_training:
        # Scores on training rows agree with their truth better than others will.
        verdict = "unproven"

    implied = None
    if measured.objective.is_plain:
        threshold = measured.objective.costs.implied_threshold(ranking.prevalence, measured.prevalence)
        implied = PricedThreshold(numbers.rate(threshold), measured.at(threshold).cost_per_row)
    shown = by_binning[binning]
    return Calibration(
        verdict=verdict,
        mean_score=shown.mean_score,
        observed=shown.observed,
        calibration_error=shown.calibration_error,
        tolerance=shown.tolerance,
        largest_plausible_error=max(binned.largest_plausible_error for binned in by_binning.values()),
        line={key: calibration_estimate(ranking, key) for key in CALIBRATION_METRICS},
        binning=binning,
        bins={name: binned.bins for name, binned in by_binning.items()},
        decision_curve=_decision_curve(ranking),
        implied=implied,
    )


@cached()
def _reliability(ranking: Ranking) -> dict[Binning, Reliability]:
    return {binning: reliability(ranking.curve, _BINS, binning, ranking.clustered) for binning in get_args(Binning)}


@cached(keep=len(CALIBRATION_METRICS))
def calibration_estimate(ranking: Ranking, key: str) -> Estimate:
    """One of the `CALIBRATION_METRICS` with its interval, for scores that are probabilities."""
    judged = ranking.judged
    if key == "observed_over_expected":
        interval = observed_over_expected_interval(judged.curve, judged.clustered)
        return Estimate(ranking.observed_over_expected, interval)
    has_slope = key == "calibration_slope"
    value = ranking.calibration_slope if has_slope else ranking.calibration_offset
    line = ranking.calibration_line if has_slope else Line(value, 1)
    if np.isnan(value) or not isinstance(line, Line):
        return Estimate(value, Interval(value, value))
    if not judged.curve.counted:
        return Estimate(value, Interval.undefined("fractional_weights"))
    clusters = ranking.rows.clusters
    fit = ranking.logistic if clusters is None else row_by_row(ranking)
    return Estimate(value, fit.interval(line, has_slope, clusters))


def row_by_row(ranking: Ranking) -> Logistic:
    """The regression's rows in their own order. The usual fit has them sorted and condensed, which loses clusters."""
    judged = ranking.judged
    logits = Scale.of(judged.curve, is_logit=True)(np.asarray(judged.values))
    return Logistic(logits, judged.truth, ranking.rows.weight)


def _decision_curve(ranking: Ranking) -> DecisionCurve:
    """At the file's own prevalence: a threshold is a risk only where the scores are calibrated."""
    highest_score = ranking.curve.score_range[1]
    thresholds = np.linspace(0, min(0.99, 1.05 * highest_score) if highest_score else 0.99, 100)
    points = ranking.curve.points_at(thresholds)
    everyone = Confusion(points.positives, points.negatives, 0, 0)
    model = [points[index].net_benefit(threshold) for index, threshold in enumerate(thresholds)]
    flag_all = [everyone.net_benefit(threshold) for threshold in thresholds]
    return DecisionCurve(thresholds, np.array(model), np.array(flag_all))
