"""The regression task."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from cutline.analysis.cache import cached, cached_property
from cutline.analysis.checks.segments import Segments
from cutline.analysis.metrics import METRICS, measure
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.advice import Advice
from cutline.analysis.rules.conditions import Condition
from cutline.analysis.rules.kinds import shift_name
from cutline.analysis.rules.shift import Shift
from cutline.analysis.tasks.regression.advice import advise
from cutline.analysis.tasks.regression.assessment import ErrorAssessment, ErrorPrices, ModelErrors, model_errors
from cutline.analysis.tasks.regression.segments import error_segments
from cutline.analysis.tasks.required import conditions_of, with_requirements
from cutline.analysis.tasks.result import Baseline, ModelResult, NewData
from cutline.text.messages import Note, note
from metrics_core import Undefined, regression_errors
from metrics_core.blocks import Blocks
from metrics_core.inputs import Floats
from metrics_core.regression import exact_mean
from metrics_core.shift import Shortfalls, error_costs, shifted_cost

# True by definition, but a mean that is rounded to a float would miss them in the last digits.
_OF_THE_MEAN = {"mbe": 0.0, "rae": 1.0, "rse": 1.0, "r2": 0.0, "nrmse_std_true": 1.0}
_RESAMPLES = 400
_SHIFTED = "cost_per_row_shifted"


@dataclass(frozen=True)
class RegressionResult(ModelResult[Shift, ErrorAssessment]):
    task = "regression"
    page = "regression"
    is_classification = False
    key_metrics = ("mae", "rmse", "mbe", "r2")
    basis = "unshifted"

    def choose(self, rows: Rows) -> Shift:
        prices = self.settings.error_prices
        if prices is None:
            return Shift(rows.data, self.model)
        given = self.settings.thresholds.get(shift_name(self.model.name))
        if given is not None:
            return Shift(rows.data, self.model, given, "given")
        return Shift.chosen(rows.data, self.model, model_errors(rows, self.model).shortfalls, *prices)

    def advise(self) -> Advice[Shift]:
        prices = self.settings.error_prices
        current = self.choose(self.parts.choosing)
        if current.origin == "chosen":
            current = Shift(current.data, self.model, 0.0, "default")
        advice = advise(current, self.parts, prices, max(self._shift_optimism, 0.0))
        return with_requirements(advice, self, self._figure_under)

    @property
    def _shift_optimism(self) -> float:
        prices = self.settings.error_prices
        if prices is None or not self.parts.choosing.are_counted:
            return 0.0
        return _out_of_bag_optimism(model_errors(self.parts.choosing, self.model), prices) or 0.0

    def _figure_under(self, condition: Condition, rule: Shift, rows: Rows) -> float:
        """Of the shifted predictions, whereas the results give the errors of the model's own."""
        key = condition.metric
        if rule.value and "errors" in METRICS[key].computed:
            return _shifted_metrics(rows, rule)[key]
        figure = self.assess(rule, rows).metrics[key]
        if key == _SHIFTED and rule.is_fitted and rows is self.parts.choosing:
            return figure + self._shift_optimism
        return figure

    @property
    def lost_by_shifting(self) -> tuple[str, ...]:
        """The requirements that the predictions fail only once the rule has shifted them."""
        lost = []
        for condition in conditions_of(self):
            if condition.is_relative or condition.metric == _SHIFTED:
                continue
            shifted = self._figure_under(condition, self.rule, self.rows)
            if condition.is_broken_by(shifted) and not condition.is_broken_by(self.figure(condition.metric)):
                lost.append(condition.text)
        return tuple(lost)

    def assess(self, rule: Shift, rows: Rows) -> ErrorAssessment:
        return ErrorAssessment(rows, rule, self.settings.error_prices)

    @property
    def fitted(self) -> dict[str, float]:
        return self.rule.saved if self.rule.is_fitted else {}

    def cross_fitted(self) -> NewData:
        """Only the shift was fitted, so the other figures stand as they are."""
        cost = sum(fold.metrics[_SHIFTED] * fold.rows.cases for fold in self.folds) / self.rows.cases
        measured = self.measured
        return NewData("folds", measured.metrics, measured.intervals).with_figure(_SHIFTED, cost, measured)

    def out_of_bag(self) -> NewData | None:
        measured = self.measured
        if measured.prices is None or np.isnan(measured.intervals["mae"].low):
            return None
        optimism = _out_of_bag_optimism(measured.unshifted, measured.prices)
        if optimism is None:
            return None
        cost = measured.metrics[_SHIFTED] + optimism
        return NewData("bootstrap", measured.metrics, measured.intervals).with_figure(_SHIFTED, cost, measured)

    @cached_property
    def without_model(self) -> Baseline | None:
        """Always the one number that is cheapest on the choosing rows."""
        prices = self.settings.error_prices
        if prices is None:
            return None
        constant = _sorted_truth(self.parts.choosing).best_shift(*prices)
        costs = error_costs(constant - self.rows.truth, *prices)
        return Baseline.of(constant, costs, self.measured.row_costs, self.rows.sample)

    def cost_by_shift(self) -> tuple[Floats, Floats]:
        shift = self.rule.value or 0.0
        margin = max(1.5 * self.measured.metrics["mae"], 0.6 * abs(shift)) or 1.0
        shifts = np.union1d(np.linspace(min(shift, 0) - margin, max(shift, 0) + margin, 121), [0.0, shift])
        return shifts, self.measured.costs_at(shifts)

    @property
    def least_cost(self) -> float:
        return self.measured.metrics["cost_per_row" if self.settings.error_prices else "mae"]

    def against(self, other: Self) -> dict[str, float]:
        differences = np.abs(self.measured.errors) - np.abs(other.measured.errors)
        interval, p_value = self.rows.sample.paired_t(differences)
        return {
            "mae_difference": self.rows.sample.mean(differences),
            "mae_difference_ci_low": interval.low,
            "mae_difference_ci_high": interval.high,
            "p_value": p_value,
        }

    @property
    def baseline(self) -> dict[str, float]:
        """The metrics of always guessing the mean."""
        return _of_guessing_the_mean(self.rows)

    @property
    def gain_over_mean(self) -> float:
        """The share of the mean's absolute error that the model avoids."""
        return 1 - self.measured.metrics["rae"]

    @property
    def leaning(self) -> str:
        bias = self.measured.metrics["mbe"]
        if abs(bias) <= 0.1 * self.measured.metrics["mae"]:
            return "balanced"
        return "too_high" if bias > 0 else "too_low"

    def segments_of(self, column: str, groups: list[Rows]) -> Segments:
        return error_segments(column, self.measured, [self.assess(self.rule, rows) for rows in groups])

    @property
    def notes(self) -> list[Note]:
        notes = []
        if isinstance(self.measured.metrics["r2"], Undefined):
            notes.append(note("constant_truth"))
        if _zero_truths(self.rows):
            notes.append(note("zero_truth", count=_zero_truths(self.rows)))
        return notes

    def details(self) -> dict[str, Any]:
        return {"leaning": self.leaning, "gain_over_mean": self.gain_over_mean, "without_model": self.without_model}


@cached(keep=4)
def _shifted_metrics(rows: Rows, rule: Shift) -> dict[str, float]:
    return measure("errors", regression_errors(rows.truth, rule.decide(rows), rows.weight))


@cached()
def _zero_truths(rows: Rows) -> int:
    return int(np.count_nonzero(rows.truth == 0))


@cached()
def _sorted_truth(rows: Rows) -> Shortfalls:
    return Shortfalls.of(rows.truth, rows.weight)


@cached()
def _of_guessing_the_mean(rows: Rows) -> dict[str, float]:
    truth = rows.truth
    guess = np.full(len(truth), exact_mean(truth, rows.weight))
    metrics = measure("errors", regression_errors(truth, guess, rows.weight))
    return metrics | {key: value for key, value in _OF_THE_MEAN.items() if not isinstance(metrics[key], Undefined)}


@cached()
def _resampling_blocks(errors: ModelErrors) -> tuple[Floats, Blocks | None]:
    """A grid of centred shifts, and each block's count and sum of the shortfalls at or above them."""
    rows = errors.rows
    centre = errors.shortfalls.centre
    shifts = errors.shortfalls.ranked.quantiles(np.linspace(1, 0, 401)).astype(float) - centre
    shortfalls = -errors.values - centre
    return shifts, Blocks.of(shortfalls, shifts, [np.ones(len(rows)), shortfalls], rows.weight, rows.clusters)


@cached(keep=8)
def _out_of_bag_optimism(errors: ModelErrors, prices: ErrorPrices) -> float | None:
    """Each resample finds its own best shift, and is judged on the rows that it left out."""
    shifts, blocks = _resampling_blocks(errors)
    if blocks is None:
        return None
    drawn, missed = blocks.resample(_RESAMPLES)
    usable = missed[:, 0, -1] > 0
    if not usable.any():
        return None

    def costs(sums: Floats) -> Floats:
        return shifted_cost(shifts, sums[:, 0], sums[:, 1], sums[:, 0, -1:], sums[:, 1, -1:], *prices)

    picks = costs(drawn[usable]).argmin(axis=1)
    left_out = costs(missed[usable])
    # Against one fixed shift on the same rows, so that the luck of the draw cancels.
    fixed = int(errors.shortfalls.cost(shifts + errors.shortfalls.centre, *prices).argmin())
    return float(np.mean(left_out[np.arange(len(picks)), picks] - left_out[:, fixed]))
