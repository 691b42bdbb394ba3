"""The logistic regression of the truth on a score: recalibration, the calibration slope, and the offset alone."""

import math
from dataclasses import dataclass, replace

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
        for upper, lower in ((self.truth, ~self.truth), (~self.truth, self.truth)):
            if self.x.min(where=upper, initial=np.inf) >= self.x.max(where=lower, initial=-np.inf):
                return Undefined("no_overlap")
        standard, centre, spread = self._standardised()
        line = standard._fit(Line(0.0, 0.0), has_slope=True)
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

    def _standardised(self) -> tuple["Logistic", float, float]:
        """The same rows at (x - centre) / spread, with those two. Far from 0, the sums would lose every digit."""
        sample = self.x[:: 1 + len(self.x) // _CENTRING_ROWS]
        centre = float(np.quantile(sample, 0.5, method="lower"))
        distances = np.abs(sample[sample != centre] - centre)
        spread = float(np.median(distances) if len(distances) else np.ptp(self.x))
        return replace(self, x=(self.x - centre) / spread), centre, spread

    def _wald_interval(self, line: Line, has_slope: bool, clusters: Ints | None) -> Interval:
        _, _, information = self._sums(line)
        # The estimate's row of the inverse information, which is the covariance matrix.
        if has_slope:
            estimate = line.slope
            covariances = np.linalg.inv(information)[1]
            model_variance = float(covariances[1])
        else:
            estimate = line.intercept
            covariances = np.array([1 / information[0, 0], 0.0])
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
        likelihood, gradient, information = self._sums(line)
        for _ in range(_MOST_STEPS):
            step = _newton_step(gradient, information, has_slope)
            if step is None:
                break
            # This close to the maximum, the last step leaves an error of about the size of its gain.
            if step @ gradient < 1e-12 * information[0, 0]:
                return Line(float(line.intercept + step[0]), float(line.slope + step[1]))
            for size in 0.5 ** np.arange(40):
                moved = Line(line.intercept + size * step[0], line.slope + size * step[1])
                moved_likelihood, gradient, information = self._sums(moved)
                if moved_likelihood >= likelihood:
                    break
            line = moved
            likelihood = moved_likelihood
        return Undefined("no_overlap")

    def _sums(self, line: Line) -> tuple[float, Floats, Floats]:
        """The log-likelihood, its gradient, and the Fisher information matrix."""
        block_sums = np.zeros((math.ceil(len(self.x) / _BLOCK), 6))

        def add(block: slice) -> None:
            x = self.x[block]
            truth = self.truth[block]
            weights = 1.0 if self.weights is None else self.weights[block]
            with np.errstate(all="ignore"):
                logits = line.intercept + line.slope * x
                # Working from the likelier class keeps the exponential from overflowing.
                odds_against = np.exp(-np.abs(logits))
                p_likelier = 1 / (1 + odds_against)
                residual = weights * (truth - np.where(logits > 0, p_likelier, odds_against * p_likelier))
                variance = weights * odds_against * p_likelier**2
                is_unlikelier = truth != (logits > 0)
                log_likelihood = weights * (np.log(p_likelier) - np.abs(logits) * is_unlikelier)
                variance_x = variance * x
                terms = (log_likelihood, residual, residual * x, variance, variance_x, variance_x * x)
                block_sums[block.start // _BLOCK] = [term.sum() for term in terms]

        in_blocks(add, len(self.x), _BLOCK)
        total = block_sums.sum(axis=0)
        information = np.array([[total[3], total[4]], [total[4], total[5]]])
        return float(total[0]), total[1:3], information


def _score_limits(is_logit: bool) -> tuple[float, float]:
    """The two scores that have no finite place on the scale."""
    return (0.0, 1.0) if is_logit else (-math.inf, math.inf)


def _newton_step(gradient: Floats, information: Floats, has_slope: bool) -> Floats | None:
    """The change of the intercept and the slope; None if the information is singular."""
    if not np.isfinite(information).all():
        return None
    if has_slope and np.linalg.det(information) > 0:
        return np.asarray(np.linalg.solve(information, gradient), dtype=np.float64)
    if not has_slope and information[0, 0] > 0:
        return np.array([np.clip(gradient[0] / information[0, 0], -5, 5), 0])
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
