"""The regression task."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.analysis.errors import ErrorAssessment
from cutline.analysis.policy import AsPredicted
from cutline.analysis.result import ModelResult
from cutline.analysis.rows import Rows
from cutline.analysis.segments import Segments, error_segments
from cutline.messages import Note, note
from metrics_core import Undefined, regression_errors
from metrics_core.caching import cached_property
from metrics_core.regression import exact_mean

# True by definition, but a mean that is rounded to a float would miss them in the last digits.
_OF_THE_MEAN = {"mbe": 0.0, "rae": 1.0, "rse": 1.0, "r2": 0.0, "nrmse_std_true": 1.0}


@dataclass(frozen=True, eq=False)
class RegressionResult(ModelResult[AsPredicted, ErrorAssessment]):
    page = "regression"
    has_questions = False
    key_metrics = ("mae", "rmse", "mbe", "r2")
    options = frozenset({"group"})

    def choose(self, rows: Rows) -> AsPredicted:
        return AsPredicted()

    def assess(self, policy: AsPredicted, rows: Rows) -> ErrorAssessment:
        return ErrorAssessment(rows, self.model)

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

    @cached_property
    def segments(self) -> Segments | None:
        if not (column := self.settings.group):
            return None
        return error_segments(column, self.measured, [self.assess(self.policy, rows) for rows in self.rows.by(column)])

    @property
    def notes(self) -> list[Note]:
        zeros = self.rows.memo.get("zeros", lambda: int(np.count_nonzero(self.rows.truth == 0)))
        is_constant = isinstance(self.measured.metrics["r2"], Undefined)
        return [note("constant_truth")] * is_constant + [note("zero_truth", count=zeros)] * bool(zeros)

    def details(self) -> dict[str, Any]:
        return {"leaning": self.leaning, "gain_over_mean": self.gain_over_mean}
