"""Whether a model's probabilities can be taken at their word."""

from dataclasses import dataclass

import numpy as np

from cutline.analysis.binary import usable_prevalence
from cutline.analysis.problem import Problem
from cutline.analysis.score_axis import score_axis
from cutline.analysis.settings import Settings
from metrics_core import Confusion, reliability
from metrics_core.calibration import Binning, Reliability
from metrics_core.inputs import Floats


@dataclass(frozen=True, eq=False)
class DecisionCurve:
    thresholds: Floats
    model: Floats
    flag_all: Floats


def usual_binning(problem: Problem) -> Binning:
    """Rare-event scores would all fall into one bin of equal width, so they get bins of equal count."""
    return "count" if score_axis(problem).is_log else "width"


def reliability_of(problem: Problem, binning: Binning | None = None) -> Reliability:
    chosen = binning or usual_binning(problem)
    return problem.memo.get(("reliability", chosen), lambda: reliability(problem.curve, binning=chosen))


def implied_threshold(problem: Problem, settings: Settings) -> float:
    own = problem.curve.positives.total / problem.cases
    return settings.costs.implied_threshold(own, usable_prevalence(problem, settings))


def decision_curve(problem: Problem) -> DecisionCurve:
    """At the file's own prevalence: a threshold is a risk only where the scores are calibrated."""
    thresholds = np.linspace(0, min(0.99, 1.05 * problem.curve.score_range[1]) or 0.99, 100)
    points = problem.curve.points_at(thresholds)
    everyone = Confusion(points.positives, points.negatives, 0, 0)
    model = [points[index].net_benefit(each) for index, each in enumerate(thresholds)]
    return DecisionCurve(thresholds, np.array(model), np.array([everyone.net_benefit(each) for each in thresholds]))
