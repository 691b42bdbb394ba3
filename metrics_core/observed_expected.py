"""O/E: the number of positives over the sum of the scores."""

import math

import numpy as np

from metrics_core.clusters import ClusteredRows, critical_value, totals
from metrics_core.intervals import Z_95, Interval, weighted_wilson
from metrics_core.sweep import Sweep
from metrics_core.undefined import ratio


def observed_over_expected(curve: Sweep) -> float:
    """Undefined if every score is 0."""
    return ratio(curve.positives.total, _expected(curve), "zero_mean")


def observed_over_expected_interval(curve: Sweep, clustered: ClusteredRows | None = None) -> Interval:
    """Wilson's interval of the share of positives, over the mean score, with the ratio estimator's variance.

    That variance (Cochran, Sampling Techniques, 1977, section 6.3) is of truth - O/E x score. It is below the binomial
    one where the scores foretell the truth, and above it where they only add noise.
    """
    value = observed_over_expected(curve)
    if not math.isfinite(value):
        return Interval.undefined("zero_mean")
    if not curve.counted:
        return Interval.undefined("fractional_weights")
    observed = curve.positives.total
    rows = observed + curve.negatives.total
    positive_squares = curve.positives.sum_over_scores(lambda score: (value * score) ** 2)
    negative_squares = curve.negatives.sum_over_scores(lambda score: (value * score) ** 2)
    sandwich_variance = curve.positives.sum_over_scores(lambda score: (1 - value * score) ** 2) + negative_squares
    model_variance = observed - positive_squares - negative_squares

    z = Z_95
    if clustered is not None:
        residuals = clustered.truth - value * clustered.scores
        if clustered.weights is not None:
            residuals = residuals * clustered.weights
        sizes = totals(clustered.clusters, clustered.weights)
        z = critical_value(totals(clustered.clusters, residuals), sandwich_variance, sizes)
    variance = max(sandwich_variance, model_variance)
    if 0 < observed < rows and variance > 0 and not math.isnan(z):
        z *= math.sqrt(variance / (observed * (1 - observed / rows)))
    return weighted_wilson(observed, rows, z).scaled(rows / _expected(curve))


def _expected(curve: Sweep) -> float:
    return curve.positives.sum_over_scores(np.asarray) + curve.negatives.sum_over_scores(np.asarray)
