"""The 2 x 2 cost matrix."""

import math
from dataclasses import dataclass

from metrics_core.confusion import Confusion
from metrics_core.inputs import InputError
from metrics_core.undefined import derived, ratio


@dataclass(frozen=True, kw_only=True)
class Costs:
    """The cost of each outcome. In Zhou's notation `fn` is c01, `fp` is c10, `tp` is c00 and `tn` is c11.

    >>> Costs(fn=5, fp=1).per_row(Confusion(tp=3, fp=2, fn=1, tn=4))
    0.7
    """

    fn: float = 1.0
    fp: float = 1.0
    tp: float = 0.0
    tn: float = 0.0

    def __post_init__(self) -> None:
        if not all(map(math.isfinite, (self.fn, self.fp, self.tp, self.tn))):
            raise InputError("cost_not_finite", "costs must be finite numbers")
        if self.miss_penalty < 0:
            raise InputError("cost_miss_below_hit", "a miss cannot cost less than a hit")
        if self.alarm_penalty < 0:
            raise InputError("cost_alarm_below_rejection", "a false alarm cannot cost less than a correct rejection")
        if not (self.miss_penalty or self.alarm_penalty):
            raise InputError("cost_no_penalty", "at least one error must cost more than the right call")

    @property
    def miss_penalty(self) -> float:
        """What a miss costs beyond a hit."""
        return self.fn - self.tp

    @property
    def alarm_penalty(self) -> float:
        """What a false alarm costs beyond a correct rejection."""
        return self.fp - self.tn

    def per_row(self, counts: Confusion) -> float:
        """With a zero diagonal, this is the cost-sensitive error rate."""
        total = counts.tp * self.tp + counts.fp * self.fp + counts.fn * self.fn + counts.tn * self.tn
        return ratio(total, counts.total, "no_rows")

    def probability_cost(self, prevalence: float) -> float:
        """P(+), the x axis of the cost curve."""
        misses = prevalence * self.miss_penalty
        return ratio(misses, misses + (1 - prevalence) * self.alarm_penalty, "no_weight_on_errors")

    def normalized(self, counts: Confusion) -> float:
        """The height of this matrix's cost line at P(+)."""
        weight = self.probability_cost(counts.prevalence)
        return derived(counts.fnr * weight + counts.fpr * (1 - weight), counts.fnr, counts.fpr, weight)

    def implied_threshold(self, calibrated_at: float | None = None, prevalence: float | None = None) -> float:
        """The cheapest threshold for calibrated probabilities, moved if they meet another prevalence.

        >>> Costs(fn=4, fp=1).implied_threshold()
        0.2
        """
        miss = self.miss_penalty
        alarm = self.alarm_penalty
        if calibrated_at is not None and prevalence is not None:
            miss = miss * prevalence * (1 - calibrated_at)
            alarm = alarm * (1 - prevalence) * calibrated_at
        return ratio(alarm, alarm + miss, "no_weight_on_errors")
