"""The mean of one value for each row, such as its cost, with a 95% interval."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from metrics_core.caching import cached_property
from metrics_core.clusters import reach, totals
from metrics_core.distributions import binomial_tail, student_95, student_p_value
from metrics_core.inputs import Bools, Floats, Ints, are_counts
from metrics_core.intervals import Z_95, Interval, combine, wilson
from metrics_core.undefined import Undefined

Stakes = Floats | float


@dataclass(frozen=True, eq=False)
class Sample:
    """How some rows stand for the cases that they were drawn from."""

    weights: Floats | None = None
    clusters: Ints | None = None
    truth: Bools | None = None
    """If given, each class is averaged on its own."""
    prevalence: float | None = None
    """The mix of the classes, if it is known."""

    def mean(self, values: Floats) -> float:
        return sum(share * _mean(values[own], weights) for share, own, weights, _ in self._strata(values))

    def normal_interval(self, values: Floats) -> Interval:
        error, z = self._standard_error(values)
        return Interval(z, z) if math.isnan(z) else Interval(-z, z).scaled(error, self.mean(values))

    def paired_t(self, differences: Floats) -> tuple[Interval, float]:
        """Student's interval of the mean, and the two-sided p-value against 0."""
        error, z = self._standard_error(differences)
        if math.isnan(z) or not error:
            z = z if error != 0 else Undefined("zero_variance")
            return Interval(z, z), z
        mean, freedom = self.mean(differences), self._units(differences) - 1
        if self.clusters is not None:
            error *= z / student_95(freedom)
        margin = student_95(freedom) * error
        return Interval(mean - margin, mean + margin), student_p_value(mean / error, freedom)

    def skewed_interval(self, values: Floats, stakes: Stakes | tuple[Stakes, Stakes] | None = None) -> Interval:
        """For costs, most of which come from a few rows. `stakes` is what an error on each row would add, or a
        pair of those for the positives and the negatives.

        This is the gamma interval of Fay and Feuer: its far end allows for one more row as dear as the dear ones.
        """
        is_plain = self.clusters is None and self._is_counted and len(values) > 1
        z = Z_95 if is_plain else (self if self.prevalence else replace(self, truth=None))._standard_error(values)[1]
        if math.isnan(z):
            return Interval(z, z)
        terms = []
        for share, own, weights, rows in self._strata(values):
            at_stake = stakes[int(own is not self.truth)] if isinstance(stakes, tuple) else stakes
            at_stake = at_stake[own] if isinstance(at_stake, np.ndarray) else at_stake
            terms.append((share, *_gamma(values[own], weights, rows, at_stake, z)))
        if self.truth is not None and self.prevalence is None and len(terms) == 2:
            (share, positive, _), (_, negative, _) = terms
            mix = wilson(self.count(self.truth), self.count(self.truth) + self.count(~self.truth), z)
            terms.append((positive - negative, 0.0, mix.scaled(1, -share)))
        return combine(*terms)

    def mcnemar(self, only_first: Bools, only_second: Bools) -> float:
        """The exact two-sided p-value; with clusters, that of the t test on their totals."""
        if not self._is_counted:
            return Undefined("fractional_weights")
        first, second = self.count(only_first), self.count(only_second)
        exact = min(1.0, 2 * binomial_tail(max(first, second), first + second, 0.5))
        if self.clusters is None or first == second:
            return exact
        sums = totals(self.clusters, (1.0 * only_first - only_second) * (1 if self.weights is None else self.weights))
        freedom = max(int(np.count_nonzero(sums)) - 1, 1)
        return max(exact, student_p_value((first - second) / math.sqrt(sums @ sums), freedom))

    def count(self, rows: Bools) -> float:
        return float(np.count_nonzero(rows) if self.weights is None else self.weights[rows].sum())

    @cached_property
    def _is_counted(self) -> bool:
        return are_counts(self.weights)

    def _units(self, values: Floats) -> int:
        if self.clusters is not None:
            return int(np.count_nonzero(np.bincount(self.clusters)))
        return len(values) if self.weights is None else int(self.weights.sum())

    def _strata(self, values: Floats) -> Iterator[tuple[float, Bools | slice, Floats | None, float]]:
        """Each one's share in use, its rows, their weights and their number."""
        total = len(values) if self.weights is None else float(self.weights.sum())
        if self.truth is None:
            yield 1.0, slice(None), self.weights, total
            return
        share = self.count(self.truth) / total if self.prevalence is None else self.prevalence
        for own, part in ((self.truth, share), (~self.truth, 1 - share)):
            if rows := self.count(own):
                yield part, own, None if self.weights is None else self.weights[own], rows

    def _standard_error(self, values: Floats) -> tuple[float, float]:
        """For independent rows; and how many of them an interval must reach."""
        if not self._is_counted:
            return math.nan, Undefined("fractional_weights")
        scale = float(np.abs(values).max()) or 1.0
        residuals, variance = np.zeros(len(values) * (self.clusters is not None)), 0.0
        for share, own, weights, rows in self._strata(values):
            if rows < 2:
                return math.nan, Undefined("too_few_rows")
            deviations = (values[own] - _mean(values[own], weights)) / scale
            variance += share**2 * _mean(deviations**2, weights) / (rows - 1)
            if self.clusters is not None:
                residuals[own] = deviations * share / rows
        if self.clusters is None:
            return scale * math.sqrt(variance), Z_95
        weighted = residuals if self.weights is None else residuals * self.weights
        z = reach(totals(self.clusters, weighted), float(weighted @ residuals), totals(self.clusters, self.weights))
        return scale * math.sqrt(variance), z


def _mean(values: Floats, weights: Floats | None) -> float:
    return float(np.average(values, weights=weights))


def _gamma(
    values: Floats, weights: Floats | None, rows: float, stakes: Floats | float | None, z: float
) -> tuple[float, Interval]:
    """The mean and its interval, measured from whichever end most values lie at."""
    mean, least, most = _mean(values, weights), float(values.min()), float(values.max())
    sign, base = (1, least) if mean - least <= most - mean else (-1, most)
    sizes = np.abs(np.atleast_1d(values - base if stakes is None else stakes))
    if not (scale := max(float(sizes.max()), most - least)):
        return mean, Interval(mean, mean)
    above, variance = abs(mean - base) / scale, _mean(((values - mean) / scale) ** 2, weights) / max(rows - 1, 1)
    # The size of the row that a unit of the stakes most likely sits on.
    sizes = sizes / scale
    squares = sizes * sizes
    dear = float(squares @ sizes / (squares.sum() or 1)) / rows
    ends = _gamma_quantile(above, variance, -z), _gamma_quantile(above + dear, variance + dear**2, z)
    return mean, Interval(min(ends[0], above), max(ends[1], above)).scaled(sign * scale, base)


def _gamma_quantile(mean: float, variance: float, z: float) -> float:
    """By Wilson and Hilferty's cube."""
    ninth = min(variance / mean**2, 1.0) / 9 if mean > 0 else 0.0
    return mean * max(1 - ninth + z * math.sqrt(ninth), 0.0) ** 3
