"""Averages over classes or labels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from metrics_core.confusion import Confusion
from metrics_core.undefined import Undefined, derived, ratio


def mean_of_defined(values: Sequence[float], weights: Sequence[float] | None = None) -> float:
    """The weighted mean of the values that are not NaN. If all are, the first of them, with its reason."""
    if not weights:
        weights = [1.0] * len(values)
    pairs = zip(values, weights, strict=True)
    defined = [(value, weight) for value, weight in pairs if not math.isnan(value)]
    if not defined:
        return values[0] if values else Undefined("no_rows")
    return ratio(sum(value * weight for value, weight in defined), sum(weight for _, weight in defined), "no_positives")


@dataclass(frozen=True)
class Averages:
    """One matrix per class or label. `rate` names a rate of Confusion, such as "precision" or "f1"."""

    per_class: tuple[Confusion, ...]

    @property
    def pooled(self) -> Confusion:
        """The sum of all the matrices."""
        cells = ("tp", "fp", "fn", "tn")
        return Confusion(*(sum(getattr(matrix, cell) for matrix in self.per_class) for cell in cells))

    def micro(self, rate: str) -> float:
        value: float = getattr(self.pooled, rate)
        return value

    def macro(self, rate: str) -> float:
        return mean_of_defined([getattr(matrix, rate) for matrix in self.per_class])

    def weighted(self, rate: str) -> float:
        supports = [matrix.positives for matrix in self.per_class]
        return mean_of_defined([getattr(matrix, rate) for matrix in self.per_class], supports)

    @property
    def f1_of_macro_means(self) -> float:
        """The F1 of macro precision and macro recall, which Zhou calls macro-F1."""
        precision = self.macro("precision")
        recall = self.macro("recall")
        f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
        return derived(f1, precision, recall)
