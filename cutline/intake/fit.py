"""How a column's values relate to a truth, whatever the column is called."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from cutline.intake.column import Column
from cutline.intake.labels import usual_positive
from metrics_core import class_matrix
from metrics_core.inputs import Floats

# In fewer rows, chance could hide any relation.
ENOUGH_TO_RELATE = 30
FEW_CLASSES = 20
# In standard errors of a correlation between unrelated columns.
_BEYOND_CHANCE = 2.5


@dataclass(frozen=True)
class Fit:
    """How well a column would do as a prediction of the truth."""

    kind: Literal["labels", "on_scale", "numbers", "none"] = "none"
    """It holds the truth's labels; probabilities for two classes, or amounts of the truth's size; or other numbers."""
    skill: float = 0.0
    """1 when it is always right, and at most 0 when it does no better than a constant."""
    correlation: float = 0.0
    rows: int = 0

    @property
    def is_related(self) -> bool:
        return bool(self.correlation * self.rows**0.5 > _BEYOND_CHANCE)


def fit(column: Column, truth: Column) -> Fit:
    """The column's fit to the truth on a sample of the rows: as labels if it shares them, or else as numbers."""
    if truth.is_discrete and column.is_discrete and _shares_labels(column, truth):
        as_labels = _as_labels(column, truth)
        # Whole amounts, such as ages, share many values by chance.
        is_amount = truth.is_numeric and len(truth.labels.keys) > FEW_CLASSES
        if as_labels.skill > 0 or not is_amount:
            return as_labels
    if column.is_numeric and (truth.is_numeric or truth.is_two_valued):
        return _as_numbers(column, truth)
    return Fit()


def _as_numbers(column: Column, truth: Column) -> Fit:
    """The skill is R², and the correlation is Pearson's."""
    actual = truth.sample_values if truth.is_two_valued else truth.sample.numbers
    values = column.sample.numbers
    is_known = np.isfinite(actual + values)
    actual = actual[is_known]
    values = values[is_known]
    if not len(actual):
        return Fit("numbers")
    with np.errstate(all="ignore"):
        bias = values.mean() - actual.mean()
        truth_variance = _covariance(actual, actual)
        column_variance = _covariance(values, values)
        covariance = _covariance(actual, values)
        if truth.is_two_valued:
            is_on_scale = column.is_score_like
            if covariance < 0:  # it is the probability of the other class
                bias += 2 * actual.mean() - 1
                covariance = -covariance
        else:
            is_on_scale = bool(bias**2 <= truth_variance and column_variance <= 9 * truth_variance)
        variance_product = truth_variance * column_variance
        correlation = covariance / variance_product**0.5 if variance_product > 0 else 0.0
        skill = (2 * covariance - column_variance - bias**2) / truth_variance if truth_variance > 0 else -1.0
    return Fit("on_scale" if is_on_scale else "numbers", float(skill), float(correlation), len(actual))


def _covariance(first: Floats, second: Floats) -> np.float64:
    return np.float64((first - first.mean()) @ (second - second.mean()) / len(first))


def _shares_labels(column: Column, truth: Column) -> bool:
    if truth.is_two_valued and column.is_numeric and len(column.labels.classes()) > 4:
        return False  # whole-number scores, such as votes, share labels with a 0/1 truth too
    if column.named == "predicted" and truth.is_two_valued and usual_positive(column.labels.classes()):
        return True  # such as "yes" and "no" for a truth of two other words
    return column.share_labelled(truth.labels.keys) > 0.5


def _as_labels(column: Column, truth: Column) -> Fit:
    """Both skill and correlation are Cohen's kappa, but a kappa that chance could give is no skill."""
    keys = truth.labels.keys
    actual = truth.sample.labels.indices_in(keys)
    predicted = column.sample.labels.indices_in(keys)
    is_known = (actual >= 0) & ~column.sample.is_missing()
    if not is_known.any():
        return Fit("labels")
    # A label that the truth lacks has the index -1, and becomes class 0.
    matrix = class_matrix(actual[is_known] + 1, predicted[is_known] + 1, len(keys) + 1)
    kappa = float(np.nan_to_num(matrix.kappa))
    rows = int(is_known.sum())
    is_credible = rows < ENOUGH_TO_RELATE or kappa * rows**0.5 > _BEYOND_CHANCE
    return Fit("labels", kappa if is_credible else 0.0, kappa, rows)


def is_same_information(first: Column, second: Column) -> bool:
    """Whether the columns are equal, or their labels match one to one, as a class's number and its name do."""
    if not (first.is_discrete and second.is_discrete):
        return first.cells.equals(second.cells)
    # All rows count, because a sample may hold none of a rare class. Adding 1 makes "missing" a code too.
    base = len(second.labels.keys) + 1
    pair_counts = np.bincount((first.labels.codes + 1) * base + second.labels.codes + 1)
    pairs = np.flatnonzero(pair_counts)
    first_codes, second_codes = np.divmod(pairs, base)
    return len(pairs) == len(set(first_codes)) == len(set(second_codes))


def ranks_alike(first: Column, second: Column) -> bool:
    """Whether one is a monotonic function of the other, as a logit is of its probability, or of its opposite."""
    is_known = np.isfinite(first.sample.numbers) & np.isfinite(second.sample.numbers)
    x = first.sample.numbers[is_known]
    y = second.sample.numbers[is_known]
    return _never_falls(x, y) or _never_falls(x, -y)


def _never_falls(x: Floats, y: Floats) -> bool:
    """Whether `y` never falls as `x` rises."""
    order = np.lexsort((y, x))
    return bool((np.diff(y[order]) >= 0).all())
