"""Operating points: thresholds with their exact counts."""

from dataclasses import dataclass, replace

import numpy as np

from metrics_core.confusion import Confusion
from metrics_core.costs import Costs
from metrics_core.inputs import Bools, Floats, Ints, shown_value
from metrics_core.ranked import Scores


@dataclass(frozen=True)
class OperatingPoint(Confusion):
    """The matrix when rows with `score >= threshold` are flagged."""

    threshold: float


@dataclass(frozen=True, eq=False)
class Points:
    """Operating points from the highest threshold down."""

    thresholds: Scores
    tp: Floats
    fp: Floats
    positives: float
    negatives: float

    def __len__(self) -> int:
        return len(self.tp)

    def __getitem__(self, index: int) -> OperatingPoint:
        tp = float(self.tp[index])
        fp = float(self.fp[index])
        return OperatingPoint(tp, fp, self.positives - tp, self.negatives - fp, shown_value(self.thresholds[index]))

    def take(self, which: Ints | Bools | slice) -> "Points":
        return Points(self.thresholds[which], self.tp[which], self.fp[which], self.positives, self.negatives)

    def merged(self, others: "Points") -> "Points":
        """These points and a few others of the same rows, in order of threshold."""
        at = len(self) - np.searchsorted(self.thresholds[::-1], others.thresholds)
        tp = np.insert(self.tp, at, others.tp)
        fp = np.insert(self.fp, at, others.fp)
        return replace(self, thresholds=np.insert(self.thresholds, at, others.thresholds), tp=tp, fp=fp)

    @property
    def tpr(self) -> Floats:
        return _divide(self.tp, self.positives)

    @property
    def fpr(self) -> Floats:
        return _divide(self.fp, self.negatives)

    @property
    def precision(self) -> Floats:
        """NaN where nothing is flagged."""
        return _divide(self.tp, self.tp + self.fp)

    @property
    def flagged_share(self) -> Floats:
        return (self.tp + self.fp) / (self.positives + self.negatives)

    @property
    def prevalence(self) -> float:
        return self.positives / (self.positives + self.negatives)

    def at_prevalence(self, prevalence: float | None) -> "Points":
        if prevalence is None:
            return self
        flag_all = Confusion(self.positives, self.negatives, 0, 0).at_prevalence(prevalence)
        return Points(self.thresholds, self.tpr * flag_all.tp, self.fpr * flag_all.fp, flag_all.tp, flag_all.fp)

    def cost_per_row(self, costs: Costs) -> Floats:
        """The cost per row at each threshold."""
        flag_nothing = self.positives * costs.fn + self.negatives * costs.tn
        total = flag_nothing - self.tp * costs.miss_penalty + self.fp * costs.alarm_penalty
        return total / (self.positives + self.negatives)


def _divide(numerator: Floats, denominator: Floats | float) -> Floats:
    with np.errstate(invalid="ignore", over="ignore"):
        return numerator / denominator
