"""The mean of one value for each row, such as its cost, with a 95% interval."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from metrics_core.caching import cached_property
from metrics_core.clusters import critical_value, totals
from metrics_core.distributions import binomial_tail, student_p_value, t_critical_95
from metrics_core.inputs import Bools, Floats, Ints, are_counts
from metrics_core.intervals import Z_95, Interval, combine, weighted_wilson
from metrics_core.sampling import heavy_weight
from metrics_core.undefined import Undefined

Stakes = Floats | float


class _Stratum(NamedTuple):
    """Rows that are averaged together: one class, or all rows."""

    share: float
    """Its share of the cases in use."""
    rows: Bools | slice
    weights: Floats | None
    size: float
    is_positive: bool = False


@dataclass(frozen=True, eq=False)
class Sample:
    """How some rows were sampled: their weights, their clusters, and the classes that they are stratified by."""

    weights: Floats | None = None
    clusters: Ints | None = None
    truth: Bools | None = None
    """If given, each class is averaged on its own."""
    prevalence: float | None = None
    """The mix of the classes, if it is known."""
    is_sampled: bool = False
    """Whether the weights are sampling weights. Each row must then be in a cluster, if only one of its own."""

    def mean(self, values: Floats) -> float:
        """The weighted mean, with each class at its share in use."""
        return sum(stratum.share * _mean(values[stratum.rows], stratum.weights) for stratum in self._strata(values))

    def normal_interval(self, values: Floats) -> Interval:
        """The normal 95% interval of the mean."""
        error, z = self._error_with_heavy_row(values)
        return Interval(z, z) if math.isnan(z) else Interval(-z, z).scaled(error, self.mean(values))

    def paired_t(self, differences: Floats) -> tuple[Interval, float]:
        """Student's interval of the mean, and the two-sided p-value against 0."""
        error, z = self._error_with_heavy_row(differences)
        if error == 0:
            z = Undefined("zero_variance")
        if math.isnan(z):
            return Interval(z, z), z
        mean = self.mean(differences)
        freedom = self._units(differences) - 1
        if self.clusters is not None:
            error *= z / t_critical_95(freedom)
        margin = t_critical_95(freedom) * error
        return Interval(mean - margin, mean + margin), student_p_value(mean / error, freedom)

    def skewed_interval(self, values: Floats, stakes: Stakes | tuple[Stakes, Stakes] | None = None) -> Interval:
        """The 95% interval of a skewed mean, such as a cost that comes mostly from a few rows.

        It is the gamma interval of Fay and Feuer (Statistics in Medicine 16, 1997), whose far end allows for one more
        costly row. `stakes` is what an error on each row would add, or a pair of those for positives and negatives.
        """
        z = self._critical_value(values)
        if math.isnan(z):
            return Interval(z, z)
        terms = []
        for stratum in self._strata(values):
            if isinstance(stakes, tuple):
                at_stake: Stakes | None = stakes[0] if stratum.is_positive else stakes[1]
            else:
                at_stake = stakes
            if isinstance(at_stake, np.ndarray):
                at_stake = at_stake[stratum.rows]
            # A heavy row that sampling missed could be of either class.
            heavy = heavy_weight(np.asarray(self.weights)) if self.is_sampled else 1.0
            mean, interval = _gamma_interval(values[stratum.rows], stratum.weights, stratum.size, at_stake, z, heavy)
            terms.append((stratum.share, mean, interval))
        if self.truth is not None and self.prevalence is None and len(terms) == 2:
            # The mix of the classes is estimated too.
            share, positive_mean, _ = terms[0]
            _, negative_mean, _ = terms[1]
            positives = self.count(self.truth)
            share_interval = weighted_wilson(positives, positives + self.count(~self.truth), z)
            terms.append((positive_mean - negative_mean, 0.0, share_interval.scaled(1, -share)))
        return combine(*terms)

    def mcnemar(self, only_first: Bools, only_second: Bools) -> float:
        """McNemar's exact two-sided p-value; with clusters, that of a t test on their totals if it is larger."""
        if not self._is_counted:
            return Undefined("fractional_weights")
        first = self.count(only_first)
        second = self.count(only_second)
        exact = min(1.0, 2 * binomial_tail(max(first, second), first + second, 0.5))
        if self.clusters is None or first == second:
            return exact
        differences = only_first.astype(float) - only_second
        sums = totals(self.clusters, differences if self.weights is None else differences * self.weights)
        freedom = max(int(np.count_nonzero(sums)) - 1, 1)
        return max(exact, student_p_value((first - second) / math.sqrt(sums @ sums), freedom))

    def count(self, rows: Bools) -> float:
        return float(np.count_nonzero(rows) if self.weights is None else self.weights[rows].sum())

    @cached_property
    def _is_counted(self) -> bool:
        return self.is_sampled or are_counts(self.weights)

    def _units(self, values: Floats) -> int:
        """The number of independent units: clusters if there are any, or else rows."""
        if self.clusters is not None:
            return int(np.count_nonzero(np.bincount(self.clusters)))
        return len(values) if self.weights is None else int(self.weights.sum())

    def _strata(self, values: Floats) -> Iterator[_Stratum]:
        """Each class that has rows, positives first; or all rows as one if no truth is given."""
        total = len(values) if self.weights is None else float(self.weights.sum())
        if self.truth is None:
            yield _Stratum(1.0, slice(None), self.weights, total)
            return
        prevalence = self.count(self.truth) / total if self.prevalence is None else self.prevalence
        for rows, share, is_positive in ((self.truth, prevalence, True), (~self.truth, 1 - prevalence, False)):
            count = self.count(rows)
            if count:
                weights = None if self.weights is None else self.weights[rows]
                yield _Stratum(share, rows, weights, count, is_positive)

    def _critical_value(self, values: Floats) -> float:
        """That of `_standard_error`, without a pass over the rows when they are independent."""
        if self.clusters is None and self._is_counted and len(values) > 1:
            return Z_95
        # Unless the prevalence is given, the clusters' mix of the classes is part of the variance.
        design = self if self.prevalence else replace(self, truth=None)
        _, z = design._standard_error(values)
        return z

    def _error_with_heavy_row(self, values: Floats) -> tuple[float, float]:
        """As `_standard_error`. With sampling weights, it allows for one more heavy row with a large value."""
        error, z = self._standard_error(values)
        is_nonzero = values != 0
        if not self.is_sampled or math.isnan(z) or not is_nonzero.any():
            return error, z
        weights = np.asarray(self.weights)
        sizes = np.abs(values[is_nonzero]) / np.abs(values).max()
        large = float(np.abs(values).max() * (sizes**3).sum() / (sizes**2).sum())
        extra = large * heavy_weight(weights[is_nonzero]) / weights.sum()
        return math.hypot(error, extra * Z_95 / z), z

    def _standard_error(self, values: Floats) -> tuple[float, float]:
        """The mean's standard error if rows were independent, and the critical value of its 95% interval."""
        if not self._is_counted:
            return math.nan, Undefined("fractional_weights")
        # Scaling keeps the squares from overflowing.
        scale = float(np.abs(values).max())
        if scale == 0:
            scale = 1.0
        residuals = np.zeros(0 if self.clusters is None else len(values))
        variance = 0.0
        for stratum in self._strata(values):
            if stratum.size < 2:
                return math.nan, Undefined("too_few_rows")
            deviations = (values[stratum.rows] - _mean(values[stratum.rows], stratum.weights)) / scale
            variance += stratum.share**2 * _mean(deviations**2, stratum.weights) / (stratum.size - 1)
            if self.clusters is not None:
                residuals[stratum.rows] = deviations * stratum.share / stratum.size
        if self.clusters is None:
            return scale * math.sqrt(variance), Z_95
        weighted = residuals if self.weights is None else residuals * self.weights
        z = critical_value(
            totals(self.clusters, weighted), float(weighted @ residuals), totals(self.clusters, self.weights)
        )
        return scale * math.sqrt(variance), z


def _mean(values: Floats, weights: Floats | None) -> float:
    return float(np.average(values, weights=weights))


def _gamma_interval(
    values: Floats, weights: Floats | None, rows: float, stakes: Stakes | None, z: float, heavy: float
) -> tuple[float, Interval]:
    """The mean and its gamma interval, measured from whichever end of their range most values lie at."""
    mean = _mean(values, weights)
    least = float(values.min())
    most = float(values.max())
    is_right_skewed = mean - least <= most - mean
    origin = least if is_right_skewed else most
    sizes = np.abs(np.atleast_1d(values - origin if stakes is None else stakes))
    scale = max(float(sizes.max()), most - least)
    if scale == 0:
        return mean, Interval(mean, mean)

    distance = abs(mean - origin) / scale
    variance = _mean(((values - mean) / scale) ** 2, weights) / max(rows - 1, 1)
    # What one more costly row adds to the mean. Its size is the mean of the sizes, weighted by their squares.
    sizes = sizes / scale
    squares = sizes * sizes
    sum_of_squares = squares.sum()
    extra = float(squares @ sizes / sum_of_squares) / rows if sum_of_squares else 0.0
    if heavy > 1:
        # Here `z` holds the design effect, which belongs in the variance, beside a row of that weight.
        variance *= (z / Z_95) ** 2
        z = Z_95
        extra *= heavy * rows / (rows + heavy)
    near = min(_gamma_quantile(distance, variance, -z), distance)
    far = max(_gamma_quantile(distance + extra, variance + extra**2, z), distance)
    return mean, Interval(near, far).scaled(scale if is_right_skewed else -scale, origin)


def _gamma_quantile(mean: float, variance: float, z: float) -> float:
    """The gamma distribution's quantile at the normal deviate `z`, by Wilson and Hilferty's approximation."""
    if mean <= 0:
        return 0.0
    cube_root_variance = min(math.sqrt(variance) / mean, 1.0) ** 2 / 9
    return mean * max(1 - cube_root_variance + z * math.sqrt(cube_root_variance), 0.0) ** 3
