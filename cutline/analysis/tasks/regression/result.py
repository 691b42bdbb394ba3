"""The regression task."""

from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from cutline.analysis.checks.segments import Segments, error_segments
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.formula import Formula
from cutline.analysis.rules.kinds import Shift, shift_name
from cutline.analysis.settings import Settings
from cutline.analysis.tasks.regression.assessment import ErrorAssessment
from cutline.analysis.tasks.result import Baseline, ModelResult, NewData
from cutline.text.messages import Note, note
from metrics_core import Undefined, regression_errors
from metrics_core.blocks import Blocks
from metrics_core.caching import cached_property
from metrics_core.inputs import Floats
from metrics_core.regression import exact_mean
from metrics_core.shift import Shortfalls, error_costs, shifted_cost

# True by definition, but a mean that is rounded to a float would miss them in the last digits.
_OF_THE_MEAN = {"mbe": 0.0, "rae": 1.0, "rse": 1.0, "r2": 0.0, "nrmse_std_true": 1.0}


@dataclass(frozen=True, eq=False)
class RegressionResult(ModelResult[Shift, ErrorAssessment]):
    page = "regression"
    is_classification = False
    key_metrics = ("mae", "rmse", "mbe", "r2")
    options = frozenset({"cost_over", "cost_under"})

    @classmethod
    def usable(cls, settings: Settings) -> frozenset[str]:
        return cls.options | ({"thresholds", "unit", "volume", "period"} if settings.error_prices else set())

    def choose(self, rows: Rows) -> Shift:
        if (prices := self.settings.error_prices) is None:
            return Shift()
        if (given := self.settings.thresholds.get(shift_name(self.model.name))) is not None:
            return Shift(given)
        return Shift(self.assess(Shift(), rows).shortfalls.best_shift(*prices), is_fitted=True)

    def assess(self, rule: Shift, rows: Rows) -> ErrorAssessment:
        return ErrorAssessment(rows, self.model, rule, self.settings.error_prices)

    @property
    def fitted(self) -> dict[str, float]:
        return {shift_name(self.model.name): self.rule.value or 0.0} if self.rule.is_fitted else {}

    def cross_fitted(self) -> NewData:
        costs = (each.metrics["cost_per_row_shifted"] * each.rows.cases for each in self.folds)
        return self._expecting("folds", sum(costs) / self.rows.cases)

    def out_of_bag(self) -> NewData | None:
        prices, own = self.settings.error_prices, self.measured
        if prices is None or np.isnan(own.intervals["mae"].low):
            return None
        cost = self.rows.memo.get(("out_of_bag", self.model.name, prices), lambda: _out_of_bag_cost(own, *prices))
        return None if cost is None else self._expecting("bootstrap", cost)

    def _expecting(self, method: Literal["folds", "bootstrap"], cost: float) -> NewData:
        """Only the shift was fitted, so the other figures stand as they are."""
        key, own = "cost_per_row_shifted", self.measured
        interval = own.intervals[key].spanning(own.intervals[key].scaled(1, cost - own.metrics[key]))
        return NewData(method, own.metrics | {key: cost}, own.intervals | {key: interval})

    @cached_property
    def without_model(self) -> Baseline | None:
        """Always the one number that is cheapest on the choosing rows."""
        if (prices := self.settings.error_prices) is None:
            return None
        choosing = self.parts.choosing
        truths = choosing.rankings.get("truths", lambda: Shortfalls.of(choosing.truth, choosing.weight))
        constant = truths.best_shift(*prices)
        return Baseline.of(
            constant, error_costs(constant - self.rows.truth, *prices), self.measured.row_costs, self.rows.sample
        )

    def cost_by_shift(self) -> tuple[Floats, Floats]:
        found, best = self.measured.shortfalls, self.rule.value or 0.0
        reach = max(1.5 * self.measured.metrics["mae"], 0.6 * abs(best)) or 1.0
        shifts = np.union1d(np.linspace(min(best, 0) - reach, max(best, 0) + reach, 121), [0.0, best])
        return shifts, found.cost(shifts, *self.settings.error_prices or (1.0, 1.0))

    @property
    def least_cost(self) -> float:
        return self.measured.metrics["cost_per_row" if self.settings.error_prices else "mae"]

    def against(self, other: Self) -> dict[str, float]:
        differences, sample = np.abs(self.measured.errors) - np.abs(other.measured.errors), self.rows.sample
        interval, p_value = sample.paired_t(differences)
        ends = {"mae_difference_ci_low": interval.low, "mae_difference_ci_high": interval.high}
        return {"mae_difference": sample.mean(differences), **ends, "p_value": p_value}

    @property
    def formula(self) -> Formula | None:
        term, shift = self.model.source(0).term, self.rule.value
        return None if shift is None else Formula({self.decision_column: term.by("+", shift)})

    @property
    def baseline(self) -> dict[str, float]:
        """Always guessing the mean."""

        def compute() -> dict[str, float]:
            truth, weight = self.rows.truth, self.rows.weight
            found = vars(regression_errors(truth, np.full(len(truth), exact_mean(truth, weight)), weight))
            return found | {key: value for key, value in _OF_THE_MEAN.items() if not isinstance(found[key], Undefined)}

        return self.rows.memo.get("baseline", compute)

    @property
    def gain_over_mean(self) -> float:
        """The share of the mean's absolute error that the model avoids."""
        return 1 - self.measured.metrics["rae"]

    @property
    def leaning(self) -> str:
        bias, mae = self.measured.metrics["mbe"], self.measured.metrics["mae"]
        return "balanced" if abs(bias) <= 0.1 * mae else "too_high" if bias > 0 else "too_low"

    def segments_of(self, column: str, groups: list[Rows]) -> Segments:
        return error_segments(column, self.measured, [self.assess(self.rule, rows) for rows in groups])

    @property
    def notes(self) -> list[Note]:
        zeros = self.rows.memo.get("zeros", lambda: int(np.count_nonzero(self.rows.truth == 0)))
        is_constant = isinstance(self.measured.metrics["r2"], Undefined)
        return [note("constant_truth")] * is_constant + [note("zero_truth", count=zeros)] * bool(zeros)

    def details(self) -> dict[str, Any]:
        return {"leaning": self.leaning, "gain_over_mean": self.gain_over_mean, "without_model": self.without_model}


def _out_of_bag_cost(own: ErrorAssessment, over: float, under: float) -> float | None:
    """Each resample finds its own best shift, and is judged on the rows that it left out."""
    rows, found = own.rows, own.shortfalls
    shifts = found.ranked.quantiles(np.linspace(1, 0, 401)).astype(float) - found.centre

    def deal() -> Blocks | None:
        values = -own.errors - found.centre
        return Blocks.of(values, shifts, [np.ones(len(rows)), values], rows.weight, rows.clusters)

    if (blocks := rows.rankings.get(("blocks", own.model.name), deal)) is None:
        return None
    drawn, missed = blocks.resample(400)
    usable = missed[:, 0, -1] > 0
    chosen, judged = (
        shifted_cost(shifts, each[:, 0], each[:, 1], each[:, 0, -1:], each[:, 1, -1:], over, under)
        for each in (drawn[usable], missed[usable])
    )
    # Against one fixed shift on the same rows, so that the luck of the draw cancels.
    fixed, picks = int(found.cost(shifts + found.centre, over, under).argmin()), chosen.argmin(axis=1)
    extra = judged[np.arange(len(picks)), picks] - judged[:, fixed]
    return own.metrics["cost_per_row_shifted"] + float(extra.mean()) if len(picks) else None
