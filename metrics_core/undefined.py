"""A value that does not exist, and why."""

import math
from typing import Literal, Self

Reason = Literal[
    "no_positives",
    "no_negatives",
    "nothing_flagged",
    "everything_flagged",
    "single_outcome",
    "no_rows",
    "too_few_rows",
    "too_few_clusters",
    "not_estimated",
    "zero_variance",
    "fractional_weights",
    "no_scores",
    "not_probabilities",
    "threshold_out_of_range",
    "no_weight_on_errors",
    "not_requested",
    "costs_vary",
    "no_overlap",
    "too_few_scores",
    "no_truth_yet",
    "too_few_groups",
    "no_false_alarms",
    "no_correct_rejections",
    "zero_truth",
    "constant_truth",
    "constant_prediction",
    "zero_mean",
    "zero_iqr",
]


class Undefined(float):
    """NaN that carries a reason code.

    >>> value = Undefined("no_positives")
    >>> math.isnan(value), value.reason
    (True, 'no_positives')
    """

    __slots__ = ("reason",)
    reason: Reason

    def __new__(cls, reason: Reason) -> Self:
        value = super().__new__(cls, math.nan)
        value.reason = reason
        return value

    def __reduce__(self) -> tuple[type[Self], tuple[Reason]]:
        return type(self), (self.reason,)

    def __repr__(self) -> str:
        return f"Undefined({self.reason!r})"


def ratio(numerator: float, denominator: float, reason: Reason) -> float:
    """The quotient, or `reason` when the denominator is 0."""
    return float(numerator / denominator) if denominator else Undefined(reason)


def derived(value: float, *inputs: float) -> float:
    """`value`, unless an input is undefined: arithmetic on NaN would drop its reason."""
    for given in (*inputs, value):
        if isinstance(given, Undefined):
            return given
    return float(value)
