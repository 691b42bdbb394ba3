"""Whether a mean, a rate or an AUC rises or falls over periods."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from metrics_core.distributions import student_p_value, t_critical_95
from metrics_core.inputs import Floats, Ints
from metrics_core.intervals import Interval
from metrics_core.undefined import Undefined


@dataclass(frozen=True, eq=False)
class Series:
    """Rows whose mean value in each period is that period's figure. An AUC has two: each class's placement values."""

    periods: Ints
    values: Floats
    weights: Floats
    clusters: Ints | None = None
    """A cluster can have rows in several periods."""

    def totals(self, count: int) -> tuple[Floats, Floats]:
        """Each of `count` periods' sum of values, and its cases."""
        sums = np.bincount(self.periods, self.weights * self.values, count)
        return sums.astype(float), np.bincount(self.periods, self.weights, count).astype(float)


@dataclass(frozen=True)
class TrendLine:
    first: int
    last: int
    """The first and last periods that have the figure."""
    start: float
    end: float
    """The line's values in those."""
    interval: Interval
    """Of `end - start`."""
    p_value: float


def trend_line(samples: Sequence[Series], is_sampled: bool = False) -> TrendLine | None:
    """The least-squares line through the periods' figures, weighted by their rows. None with fewer than two periods.

    The test is a score test, as Cochran and Armitage's is for a rate (Biometrics 11, 1955), with a cluster-robust
    variance. Student's t has the effective number of clusters (Carter, Schnepel and Steigerwald, 2017).
    """
    count = 1 + max(int(series.periods.max(initial=0)) for series in samples)
    totals = [series.totals(count) for series in samples]
    cases = np.array([period_cases for _, period_cases in totals])
    known = np.flatnonzero(cases.all(axis=0))
    if len(known) < 2:
        return None
    figures = totals[0][0][known] / cases[0, known]
    precision = 1 / (1 / cases[:, known]).sum(axis=0)
    mean = float(np.average(figures, weights=precision))
    times = known - np.average(known, weights=precision)
    contrast = np.zeros(count)
    contrast[known] = precision * times / (precision @ times**2) * (known[-1] - known[0])
    change = float(contrast[known] @ (figures - mean))
    start, end = (mean + change * times[[0, -1]] / (known[-1] - known[0])).tolist()

    per_case = np.divide(contrast, cases, out=np.zeros_like(cases), where=cases > 0)
    error, freedom = _standard_error(samples, per_case, mean, is_sampled)
    if math.isnan(error):
        return TrendLine(int(known[0]), int(known[-1]), start, end, Interval(error, error), error)
    margin = t_critical_95(freedom) * error
    interval = Interval(change - margin, change + margin)
    return TrendLine(int(known[0]), int(known[-1]), start, end, interval, student_p_value(change / error, freedom))


def _standard_error(samples: Sequence[Series], per_case: Floats, mean: float, is_sampled: bool) -> tuple[float, int]:
    """That of the change if there is none, and its degrees of freedom.

    `per_case` is what a case's value counts for in the change, by sample and period.
    """
    scale = max(float(np.abs(series.values - mean).max()) for series in samples) or 1.0  # so that no square overflows
    factors = []
    influences = []
    pooled_variance = 0.0
    for series, of_period in zip(samples, per_case, strict=True):
        factor = of_period[series.periods]
        residuals = (series.values - mean) / scale
        factors.append(factor)
        influences.append(factor * residuals)
        # A short period can lack mistakes by chance, so it is given at least the spread of all periods.
        squared_weights = series.weights**2 if is_sampled else series.weights
        pooled_variance += float(squared_weights @ factor**2 * np.average(residuals**2, weights=series.weights))

    weights = np.concatenate([series.weights for series in samples])
    influence = np.concatenate(influences)
    leverage = np.abs(np.concatenate(factors))
    if samples[0].clusters is None:
        variance = float(weights @ influence**2)
        units = float((weights @ leverage**2) ** 2 / (weights @ leverage**4))
    else:
        clusters = np.concatenate([np.asarray(series.clusters) for series in samples])
        variance = float((np.bincount(clusters, weights * influence) ** 2).sum())
        of_clusters = np.bincount(clusters, weights * leverage) ** 2
        units = float(of_clusters.sum() ** 2 / (of_clusters @ of_clusters))
    freedom = round(units) - 1
    if freedom < 1:
        return Undefined("too_few_rows" if samples[0].clusters is None else "too_few_clusters"), 0
    error = scale * math.sqrt(max(variance, pooled_variance))
    if not error > 1e-12 * abs(mean):
        return Undefined("zero_variance"), 0
    return error, freedom
