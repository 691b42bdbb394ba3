"""The errors of numeric predictions on some rows, and what a shift does to their cost."""

from dataclasses import dataclass

import numpy as np

from cutline.analysis.cache import cached, cached_property
from cutline.analysis.metrics import measure, withheld
from cutline.analysis.rows.listing import largest
from cutline.analysis.rows.selection import Rows, one_per_model
from cutline.analysis.rules.shift import Shift
from cutline.analysis.tasks.regression.shapes import ErrorShapes
from cutline.intake.predictions import Model
from metrics_core import Interval, Undefined, regression_errors
from metrics_core.inputs import Floats, Ints
from metrics_core.means import Sample
from metrics_core.shift import Shortfalls, error_costs

LARGEST_ERRORS = 20
EQUAL_PRICES = (1.0, 1.0)

ErrorPrices = tuple[float, float]
"""Of a unit too high, and of a unit too low."""


@dataclass(frozen=True, eq=False)
class ModelErrors:
    """One model's errors on some rows, whatever they cost."""

    rows: Rows
    model: Model

    @property
    def predicted(self) -> Floats:
        return self.rows.take(self.model.predicted)

    @property
    def values(self) -> Floats:
        return np.asarray(self.predicted - self.rows.truth)

    @cached_property
    def shortfalls(self) -> Shortfalls:
        return Shortfalls.of(-self.values, self.rows.weight)

    @cached_property
    def metrics(self) -> dict[str, float]:
        return measure("errors", regression_errors(self.rows.truth, self.predicted, self.rows.weight))

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        sample = self.rows.sample
        errors = self.values
        scale = float(np.abs(errors).max()) or 1.0
        squares = sample.skewed_interval((errors / scale) ** 2).within(0.0)
        mae = sample.skewed_interval(np.abs(errors)) if sample.is_sampled else sample.normal_interval(np.abs(errors))
        return {
            "mae": mae.within(0.0),
            "mbe": sample.normal_interval(errors),
            "rmse": squares if np.isnan(squares.low) else Interval(squares.low**0.5, squares.high**0.5).scaled(scale),
        }

    @cached(keep=8)
    def cost_interval(self, prices: ErrorPrices, shift: float) -> Interval:
        return self.rows.sample.skewed_interval(error_costs(self.values + shift, *prices)).within(0.0)

    @cached(keep=2)
    def largest(self, limit: int) -> Ints:
        return largest(np.abs(self.values), limit)

    @cached_property
    def shapes(self) -> ErrorShapes:
        return ErrorShapes.of(self.rows.truth, self.predicted, self.rows.weight, self.largest(LARGEST_ERRORS))


@cached(keep=one_per_model)
def model_errors(rows: Rows, model: Model) -> ModelErrors:
    return ModelErrors(rows, model)


@dataclass(frozen=True, eq=False)
class ErrorAssessment:
    rows: Rows
    rule: Shift
    prices: ErrorPrices | None

    @property
    def model(self) -> Model:
        return self.rule.model

    @property
    def unshifted(self) -> ModelErrors:
        return model_errors(self.rows, self.model)

    @property
    def errors(self) -> Floats:
        return self.unshifted.values

    @property
    def shapes(self) -> ErrorShapes:
        return self.unshifted.shapes

    def largest(self, limit: int | None) -> Ints:
        """The positions of the largest errors."""
        return largest(np.abs(self.errors), None) if limit is None else self.unshifted.largest(limit)

    @property
    def sample(self) -> Sample:
        return self.rows.sample

    @property
    def row_costs(self) -> Floats:
        """Before any shift."""
        return error_costs(self.errors, *(self.prices or EQUAL_PRICES))

    def costs_at(self, shifts: Floats | list[float]) -> Floats:
        """Per row."""
        return self.unshifted.shortfalls.cost(shifts, *(self.prices or EQUAL_PRICES))

    @property
    def cost_per_row(self) -> float:
        return float(self.costs_at([0.0])[0])

    @property
    def shifted_cost_per_row(self) -> float:
        return float(self.costs_at([self.rule.candidate or 0.0])[0])

    @cached_property
    def metrics(self) -> dict[str, float]:
        if self.prices is None:
            return self.unshifted.metrics | withheld("priced_errors", Undefined("not_requested"))
        return self.unshifted.metrics | measure("priced_errors", self)

    @property
    def intervals(self) -> dict[str, Interval]:
        if self.prices is None:
            return self.unshifted.intervals
        return self.unshifted.intervals | {
            "cost_per_row": self.unshifted.cost_interval(self.prices, 0.0),
            "cost_per_row_shifted": self.unshifted.cost_interval(self.prices, self.rule.candidate or 0.0),
        }
