"""The errors of numeric predictions on some rows, also reduced to a size that draws at once."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from cutline.analysis.rows.listing import largest
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.kinds import Shift
from cutline.intake.predictions import Model
from metrics_core import Interval, Undefined, regression_errors
from metrics_core.caching import cached_property
from metrics_core.inputs import Floats, Ints
from metrics_core.means import Sample
from metrics_core.regression import mean_interval
from metrics_core.shift import Shortfalls, error_costs

COST_KEYS = ("cost_per_row", "best_shift", "cost_per_row_shifted")
GRID = 120
LARGEST_ERRORS = 20
_HISTOGRAM_BINS = 41
_POINTS_UP_TO = 2_000


@dataclass(frozen=True, eq=False)
class Cloud:
    """Rows counted on a square grid; small data keeps its exact points too."""

    x_centres: Floats
    y_centres: Floats
    counts: Floats
    """y down, x across."""
    points: tuple[Floats, Floats] | None


@dataclass(frozen=True, eq=False)
class ErrorShapes:
    against_actual: Cloud
    residuals: Cloud
    error_centres: Floats
    error_counts: Floats
    largest: Ints
    largest_errors: Floats


@dataclass(frozen=True, eq=False)
class ErrorAssessment:
    rows: Rows
    model: Model
    rule: Shift
    prices: tuple[float, float] | None
    """Of a unit too high, and of a unit too low."""

    @property
    def predicted(self) -> Floats:
        return self.rows.take(self.model.predicted)

    @property
    def errors(self) -> Floats:
        return np.asarray(self.predicted - self.rows.truth)

    @property
    def shortfalls(self) -> Shortfalls:
        return self.rows.rankings.get(
            ("shortfalls", self.model.name), lambda: Shortfalls.of(-self.errors, self.rows.weight)
        )

    @property
    def sample(self) -> Sample:
        return self.rows.sample

    @property
    def row_costs(self) -> Floats:
        return self.costs_at(0.0)

    def costs_at(self, shift: float) -> Floats:
        return error_costs(self.errors + shift, *self.prices or (1.0, 1.0))

    @cached_property
    def metrics(self) -> dict[str, float]:
        rows, shift = self.rows, self.rule.value
        found = rows.memo.get(
            ("errors", self.model.name), lambda: vars(regression_errors(rows.truth, self.predicted, rows.weight))
        )
        if self.prices is None or shift is None:
            return found | dict.fromkeys(COST_KEYS, Undefined("not_requested"))
        plain, shifted = self.shortfalls.cost([0.0, shift], *self.prices).tolist()
        return found | dict(zip(COST_KEYS, (plain, shift, shifted), strict=True))

    @property
    def intervals(self) -> dict[str, Interval]:
        found = self.rows.memo.get(("intervals", self.model.name), self._intervals)
        if self.rule.value is None:
            return found
        shifts = {"cost_per_row": 0.0, "cost_per_row_shifted": self.rule.value}
        return found | self.rows.memo.get(
            ("cost_intervals", self.model.name, self.prices, self.rule.value),
            lambda: {key: self._size_interval(self.costs_at(shift)) for key, shift in shifts.items()},
        )

    @property
    def shapes(self) -> ErrorShapes:
        return self.rows.memo.get(("shapes", self.model.name), self._shapes)

    def largest(self, limit: int | None) -> Ints:
        """The positions of the largest errors."""

        def find() -> Ints:
            return largest(np.abs(self.errors), limit)

        return find() if limit is None else self.rows.memo.get(("largest", self.model.name, limit), find)

    def _size_interval(self, sizes: Floats) -> Interval:
        return self.sample.skewed_interval(sizes).within(0.0)

    def _intervals(self) -> dict[str, Interval]:
        errors = self.predicted - self.rows.truth
        mean = partial(mean_interval, weights=self.rows.weight, clusters=self.rows.clusters)
        scale = float(np.abs(errors).max()) or 1.0
        squares = self._size_interval((errors / scale) ** 2)
        rmse = squares if np.isnan(squares.low) else Interval(squares.low**0.5, squares.high**0.5).scaled(scale)
        return {"mae": mean(np.abs(errors), least=0.0), "mbe": mean(errors), "rmse": rmse}

    def _shapes(self) -> ErrorShapes:
        truth, weight, predicted = self.rows.truth, self.rows.weight, self.predicted
        errors = predicted - truth
        both, reach = _span(truth, predicted), float(np.abs(errors).max()) or 1.0
        cells, centres = _binned(errors, (-reach, reach), _HISTOGRAM_BINS)
        worst = self.largest(LARGEST_ERRORS)
        return ErrorShapes(
            against_actual=_cloud(truth, predicted, both, both, weight),
            residuals=_cloud(predicted, errors, _span(predicted), (-reach, reach), weight),
            error_centres=centres,
            error_counts=np.bincount(cells, weight, _HISTOGRAM_BINS).astype(float),
            largest=worst,
            largest_errors=errors[worst],
        )


def _span(*arrays: Floats) -> tuple[float, float]:
    low, high = min(float(each.min()) for each in arrays), max(float(each.max()) for each in arrays)
    margin = 0 if high > low else max(abs(low) / 10, 0.5)
    return low - margin, high + margin


def _binned(values: Floats, span: tuple[float, float], bins: int) -> tuple[Ints, Floats]:
    width = (span[1] - span[0]) / bins
    return np.minimum(((values - span[0]) / width).astype(np.intp), bins - 1), span[0] + width * (np.arange(bins) + 0.5)


def _cloud(
    x: Floats, y: Floats, x_span: tuple[float, float], y_span: tuple[float, float], weight: Floats | None
) -> Cloud:
    (across, x_centres), (down, y_centres) = _binned(x, x_span, GRID), _binned(y, y_span, GRID)
    counts = np.bincount(down * GRID + across, weight, GRID * GRID).reshape(GRID, GRID).astype(float)
    return Cloud(x_centres, y_centres, counts, (x, y) if len(x) <= _POINTS_UP_TO else None)
