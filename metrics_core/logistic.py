"""The logistic regression of the truth on a score: recalibration, the calibration slope, and the offset alone."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from metrics_core.clusters import critical_value, totals
from metrics_core.inputs import Bools, Floats, Ints
from metrics_core.intervals import Z_95, Interval
from metrics_core.ranked import Ranked, Scores, both, in_blocks
from metrics_core.sweep import Sweep
from metrics_core.undefined import Undefined

_BLOCK = 32_768
# A run of this many sorted rows, within this width, is replaced by two points. The fit keeps about eleven digits.
_RUN = 256
_NARROW = 2e-3
_MOST_STEPS = 200
_MOST_HALVINGS = 40
_CENTRING_ROWS = 1_000


@dataclass(frozen=True)
class Scale:
    """Scores as the regression sees them: their logits, or themselves if they are no probabilities."""

    is_logit: bool
    least: float
    most: float
    """0, 1 and infinite scores have no place on the line. They are moved to just beyond all other scores."""

    @classmethod
    def of(cls, curve: Sweep, is_logit: bool) -> "Scale":
        floor, ceiling = _score_limits(is_logit)
        ends = []
        for ranked in (curve.positives, curve.negatives):
            start = ranked.search(np.array([floor]), "right")[0]
            stop = ranked.search(np.array([ceiling]))[0]
            if start < stop:
                ends += [float(ranked.scores[start]), float(ranked.scores[stop - 1])]
        lowest = min(ends, default=0.5)
        highest = max(ends, default=0.5)
        if is_logit:
            return cls(True, max(lowest / 2, math.nextafter(0, 1)), min((1 + highest) / 2, math.nextafter(1, 0)))
        return cls(False, lowest - 1, highest + 1)

    def __call__(self, scores: Scores) -> Floats:
        floor, ceiling = _score_limits(self.is_logit)
        x = scores.astype(np.float64)
        x[x <= floor] = self.least
        x[x >= ceiling] = self.most
        return np.log(x / (1 - x)) if self.is_logit else x


@dataclass(frozen=True)
class Line:
    intercept: float
    slope: float

    def __call__(self, x: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.asarray(1 / (1 + np.exp(-self.intercept - self.slope * x)))


class _Sums(NamedTuple):
    """The log-likelihood of a line, its gradient, and the three entries of the Fisher information matrix."""

    likelihood: float
    residual: float
    residual_x: float
    variance: float
    variance_x: float
    variance_xx: float

    @property
    def determinant(self) -> float:
        return self.variance * self.variance_xx - self.variance_x * self.variance_x


@dataclass(frozen=True, eq=False)
class Logistic:
    """Maximum likelihood by Newton's method, on the rows' places `x` on a `Scale`."""

    x: Floats
    truth: Bools
    weights: Floats | None = None

    @classmethod
    def of(cls, curve: Sweep, scale: Scale) -> "Logistic":
        positives, negatives = both(
            lambda: _condensed(curve.positives, scale),
            lambda: _condensed(curve.negatives, scale),
            len(curve.negatives.scores),
        )
        positive_x, positive_weights = positives
        negative_x, negative_weights = negatives
        x = np.concatenate([positive_x, negative_x])
        truth = np.arange(len(x)) < len(positive_x)
        return cls(x, truth, np.concatenate([positive_weights, negative_weights]))

    def line(self) -> Line | Undefined:
        """The fitted intercept and slope. Undefined under separation, where a steeper line always fits better."""
        missing = self._missing_class()
        if missing is not None:
            return missing
        positives = self.x[self.truth]
        negatives = self.x[~self.truth]
        if positives.min() >= negatives.max() or negatives.min() >= positives.max():
            return Undefined("no_overlap")
        standard, centre, spread = self._standardised()
        line = standard._fit(Line(self._log_odds, 0.0), has_slope=True)
        if not isinstance(line, Line):
            return line
        slope = line.slope / spread
        return Line(line.intercept - slope * centre, slope)

    def offset(self) -> float:
        """Calibration-in-the-large: the fitted intercept with the slope held at 1."""
        missing = self._missing_class()
        if missing is not None:
            return missing
        line = self._fit(Line(0.0, 1.0), has_slope=False)
        return line.intercept if isinstance(line, Line) else line

    def interval(self, line: Line, has_slope: bool, clusters: Ints | None = None) -> Interval:
        """The 95% Wald interval of the slope, or else the offset, by the larger of the model and sandwich variances."""
        if not has_slope:
            return self._wald_interval(line, has_slope, clusters)
        standard, centre, spread = self._standardised()
        standard_line = Line(line.intercept + line.slope * centre, line.slope * spread)
        return standard._wald_interval(standard_line, has_slope, clusters).scaled(1 / spread)

    @property
    def _log_odds(self) -> float:
        """Of a positive row: the best line without a slope."""
        negatives, positives = np.bincount(self.truth, self.weights).tolist()
        return math.log(positives) - math.log(negatives) if positives and negatives else 0.0

    def _standardised(self) -> tuple["Logistic", float, float]:
        """The same rows at (x - centre) / spread, with those two. Far from 0, the sums would lose every digit."""
        sample = self.x[:: 1 + len(self.x) // _CENTRING_ROWS]
        centre = _lower_median(sample)
        distances = np.abs(sample[sample != centre] - centre)
        spread = _lower_median(distances) if len(distances) else float(np.ptp(self.x))
        return replace(self, x=(self.x - centre) / spread), centre, spread

    def _wald_interval(self, line: Line, has_slope: bool, clusters: Ints | None) -> Interval:
        sums = self._sums(line)
        # The estimate's row of the inverse information, which is the covariance matrix.
        if has_slope:
            estimate = line.slope
            covariances = np.array([-sums.variance_x, sums.variance]) / sums.determinant
            model_variance = float(covariances[1])
        else:
            estimate = line.intercept
            covariances = np.array([1 / sums.variance, 0.0])
            model_variance = float(covariances[0])
        influence = (self.truth - line(self.x)) * (covariances[0] + covariances[1] * self.x)
        weighted = influence if self.weights is None else influence * self.weights
        sandwich_variance = float(weighted @ influence)
        z = Z_95
        if clusters is not None:
            z = critical_value(totals(clusters, weighted), sandwich_variance, totals(clusters, self.weights))
        if math.isnan(z):
            return Interval(z, z)
        return Interval(-z, z).scaled(math.sqrt(max(sandwich_variance, model_variance)), estimate)

    def _missing_class(self) -> Undefined | None:
        if self.truth.all():
            return Undefined("no_negatives")
        if not self.truth.any():
            return Undefined("no_positives")
        return None

    def _fit(self, line: Line, has_slope: bool) -> Line | Undefined:
        """The maximum-likelihood line, by Newton's method with step halving, starting from `line`."""
        sums = self._sums(line)
        for _ in range(_MOST_STEPS):
            step = _newton_step(sums, has_slope)
            if step is None:
                break
            # This close to the maximum, the last step leaves an error of about the size of its gain.
            if step.intercept * sums.residual + step.slope * sums.residual_x < 1e-12 * sums.variance:
                return Line(line.intercept + step.intercept, line.slope + step.slope)
            likelihood = sums.likelihood
            for halvings in range(_MOST_HALVINGS):
                size = 0.5**halvings
                moved = Line(line.intercept + size * step.intercept, line.slope + size * step.slope)
                sums = self._sums(moved)
                if sums.likelihood >= likelihood:
                    break
            line = moved
        return Undefined("no_overlap")

    def _sums(self, line: Line) -> _Sums:
        by_block = in_blocks(partial(self._block_sums, line), len(self.x), _BLOCK)
        return _Sums(*map(sum, zip(*by_block, strict=True)))

    def _block_sums(self, line: Line, block: slice) -> list[float]:
        x = self.x[block]
        signs = 2.0 * self.truth[block] - 1
        terms = np.empty((len(_Sums._fields), len(x)))
        likelihood, residual, residual_x, variance, variance_x, variance_xx = terms
        with np.errstate(all="ignore"):
            logit_of_truth = signs * (line.intercept + line.slope * x)
            # Working from the likelier class keeps the exponential from overflowing.
            odds_against = np.exp(-np.abs(logit_of_truth))
            p_likelier = 1 / (1 + odds_against)
            p_unlikelier = odds_against * p_likelier
            np.add(np.log(p_likelier), np.minimum(logit_of_truth, 0), out=likelihood)
            np.multiply(signs, np.where(logit_of_truth > 0, p_unlikelier, p_likelier), out=residual)
            np.multiply(residual, x, out=residual_x)
            np.multiply(p_likelier, p_unlikelier, out=variance)
            np.multiply(variance, x, out=variance_x)
            np.multiply(variance_x, x, out=variance_xx)
            if self.weights is not None:
                terms *= self.weights[block]
            return list(terms.sum(axis=1).tolist())


def _lower_median(values: Floats) -> float:
    return float(np.sort(values)[(len(values) - 1) // 2])


def _score_limits(is_logit: bool) -> tuple[float, float]:
    """The two scores that have no finite place on the scale."""
    return (0.0, 1.0) if is_logit else (-math.inf, math.inf)


def _newton_step(sums: _Sums, has_slope: bool) -> Line | None:
    """The change of the intercept and the slope; None if the information is singular."""
    if not math.isfinite(sums.determinant):
        return None
    if has_slope and sums.determinant > 0:
        intercept = sums.variance_xx * sums.residual - sums.variance_x * sums.residual_x
        slope = sums.variance * sums.residual_x - sums.variance_x * sums.residual
        return Line(intercept / sums.determinant, slope / sums.determinant)
    if not has_slope and sums.variance > 0:
        return Line(min(max(sums.residual / sums.variance, -5.0), 5.0), 0.0)
    return None


def _condensed(ranked: Ranked, scale: Scale) -> tuple[Floats, Floats]:
    """The rows' x values and weights. A narrow run of rows becomes two points with the same mean and variance."""
    x_parts = [np.empty(0)]
    weight_parts = [np.empty(0)]
    for start in range(0, len(ranked.scores), _BLOCK):
        x = scale(ranked.scores[start : start + _BLOCK])
        weights = np.ones(len(x)) if ranked.weights is None else ranked.weights[start : start + _BLOCK]
        if len(x) == _BLOCK and scale.is_logit:
            runs = x.reshape(-1, _RUN)
            run_weights = weights.reshape(-1, _RUN)
            is_narrow = runs[:, -1] - runs[:, 0] < _NARROW
            total = run_weights.sum(axis=1)
            mean = np.einsum("ij,ij->i", runs, run_weights) / total
            deviation = np.sqrt(np.einsum("ij,ij->i", np.square(runs - mean[:, None]), run_weights) / total)
            x_parts += [(mean - deviation)[is_narrow], (mean + deviation)[is_narrow]]
            weight_parts += [total[is_narrow] / 2] * 2
            x = runs[~is_narrow].ravel()
            weights = run_weights[~is_narrow].ravel()
        x_parts.append(x)
        weight_parts.append(weights)
    return np.concatenate(x_parts), np.concatenate(weight_parts)
