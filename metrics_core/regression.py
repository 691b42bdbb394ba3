"""Errors of numeric predictions. An error is predicted minus true."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from metrics_core.inputs import Floats, InputError, are_counts, as_weights, require_same_shape
from metrics_core.undefined import Undefined, derived, ratio


@dataclass(frozen=True)
class RegressionErrors:
    mae: float
    mbe: float
    """Positive means over-prediction."""
    mse: float
    rmse: float
    mape_percent: float
    mape_nonzero_percent: float
    """MAPE over the rows whose true value is not 0."""
    rae: float
    rse: float
    r2: float
    nrmse_std_pred: float
    nrmse_std_true: float
    nrmse_mean: float
    nrmse_range: float
    nrmse_iqr: float


def regression_errors(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None = None) -> RegressionErrors:
    """Every regression metric.

    >>> errors = regression_errors([0, 10, 20, 40], [1, 12, 18, 44])
    >>> errors.mae, errors.mbe, errors.mape_percent
    (2.25, 1.25, Undefined('zero_truth'))
    """
    truth = np.asarray(y_true, dtype=np.float64)
    predicted = np.asarray(y_pred, dtype=np.float64)
    require_same_shape(truth, predicted)
    weights = as_weights(sample_weight, len(truth))
    if weights is not None:
        has_weight = weights > 0
        truth = truth[has_weight]
        predicted = predicted[has_weight]
        weights = weights[has_weight]
    if not (np.isfinite(truth).all() and np.isfinite(predicted).all()):
        raise InputError("not_finite", "regression needs finite values")

    errors = predicted - truth
    mae = _mean(np.abs(errors), weights)
    rmse = _root_mean_square(errors, weights)
    deviations = _deviations(truth, weights)
    spread = _root_mean_square(deviations, weights)
    relative = ratio(rmse, spread, "constant_truth")
    nonzero = truth != 0
    mape: float = Undefined("zero_truth")
    if nonzero.any():
        with np.errstate(over="ignore"):
            mape = 100 * _mean(np.abs(errors[nonzero] / truth[nonzero]), None if weights is None else weights[nonzero])
    first_quartile, third_quartile = quantiles(truth, np.array([0.25, 0.75]), weights)
    return RegressionErrors(
        mae=mae,
        mbe=_mean(errors, weights),
        mse=_mean(np.square(errors), weights) if rmse < 1e140 else rmse * rmse,
        rmse=rmse,
        mape_percent=mape if nonzero.all() else Undefined("zero_truth"),
        mape_nonzero_percent=mape,
        rae=ratio(mae, _mean(np.abs(deviations), weights), "constant_truth"),
        rse=derived(relative * relative, relative),
        r2=derived(1 - relative * relative, relative),
        nrmse_std_pred=ratio(rmse, _root_mean_square(_deviations(predicted, weights), weights), "constant_prediction"),
        nrmse_std_true=relative,
        nrmse_mean=ratio(rmse, abs(exact_mean(truth, weights)), "zero_mean"),
        nrmse_range=ratio(rmse, float(np.ptp(truth)), "constant_truth"),
        nrmse_iqr=ratio(rmse, float(third_quartile - first_quartile), "zero_iqr" if spread else "constant_truth"),
    )


def exact_mean(values: Floats, weights: Floats | None = None) -> float:
    """The mean, without the rounding residue that would make a constant vary or a zero mean tiny."""
    mean = float(values[0]) + _mean(values - values[0], weights)
    return 0.0 if abs(mean) <= 8 * np.finfo(float).eps * float(np.abs(values).max()) else mean


def quantiles(values: Floats, shares: Floats, weights: Floats | None = None) -> Floats:
    """Linear quantiles of the rows that whole weights stand for; inverted-CDF ones for fractional weights."""
    if weights is None:
        return np.quantile(values, shares)
    if not are_counts(weights):
        return inverted_cdf_quantiles(values, shares, weights)
    order = values.argsort()
    ends = weights[order].cumsum()
    position = shares * (ends[-1] - 1)
    below = values[order[np.searchsorted(ends, np.floor(position), "right")]]
    above = values[order[np.searchsorted(ends, np.ceil(position), "right")]]
    return np.asarray(below + (above - below) * (position % 1))


def inverted_cdf_quantiles(values: Floats, shares: Floats, weights: Floats) -> Floats:
    """The least value that each share of the weight does not exceed."""
    order = values.argsort()
    order = order[weights[order] > 0]
    ends = weights[order].cumsum()
    return values[order[np.searchsorted(ends / ends[-1], shares)]]


def _mean(values: Floats, weights: Floats | None) -> float:
    return float(np.average(values, weights=weights))


def _deviations(values: Floats, weights: Floats | None) -> Floats:
    # Shifting first keeps the digits in which values near 1e9 differ, and makes a constant exactly 0.
    shifted: Floats = values - values[0]
    return shifted - _mean(shifted, weights)


def _root_mean_square(values: Floats, weights: Floats | None) -> float:
    # Scaling by a power of two is exact, and keeps the squares from overflowing or vanishing.
    scale = 2.0 ** (math.frexp(float(np.abs(values).max()))[1] - 1)
    return scale * math.sqrt(_mean(np.square(values / scale), weights))
