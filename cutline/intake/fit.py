"""How a column's values relate to a truth, whatever the column is called."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from cutline.intake.column import Column
from cutline.intake.labels import usual_positive
from metrics_core import class_matrix

# In fewer rows, chance could hide any relation.
ENOUGH_TO_RELATE = 30
FEW_CLASSES = 20
_BEYOND_CHANCE = 2.5


@dataclass(frozen=True)
class Fit:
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
    if truth.is_discrete and column.is_discrete and _shares_labels(column, truth):
        found = _as_labels(column, truth)
        # Whole amounts, such as ages, share many values by chance.
        if found.skill > 0 or not (truth.is_numeric and len(truth.labels.keys) > FEW_CLASSES):
            return found
    if not column.is_numeric or not (truth.is_numeric or truth.is_two_valued):
        return Fit()
    actual, values = truth.sample_values if truth.is_two_valued else truth.sample.numbers, column.sample.numbers
    both = np.isfinite(actual + values)
    actual, values = actual[both], values[both]
    if not len(actual):
        return Fit("numbers")
    with np.errstate(all="ignore"):
        gap, actual, values = values.mean() - actual.mean(), actual - (mean := actual.mean()), values - values.mean()
        variance, own, shared = (
            actual @ actual / len(actual),
            values @ values / len(actual),
            actual @ values / len(actual),
        )
        is_on_scale = gap**2 <= variance and own <= 9 * variance
        if truth.is_two_valued:  # either class may be the one that it is the probability of
            gap, shared, is_on_scale = gap + (2 * mean - 1) * (shared < 0), abs(shared), column.is_score_like
        correlation = float(shared / (variance * own) ** 0.5) if variance * own > 0 else 0.0
        skill = float((2 * shared - own - gap**2) / variance) if variance > 0 else -1.0
    return Fit("on_scale" if is_on_scale else "numbers", skill, correlation, len(actual))


def _shares_labels(column: Column, truth: Column) -> bool:
    if truth.is_two_valued and column.is_numeric and len(column.labels.classes()) > 4:
        return False  # whole-number scores, such as votes, share labels with a 0/1 truth too
    is_yes_or_no = column.named == "predicted" and truth.is_two_valued and usual_positive(column.labels.classes())
    return bool(is_yes_or_no) or column.share_labelled(truth.labels.keys) > 0.5


def _as_labels(column: Column, truth: Column) -> Fit:
    keys = truth.labels.keys
    actual, own = truth.sample.labels.indices_in(keys), column.sample.labels.indices_in(keys)
    known = (actual >= 0) & ~column.sample.is_missing()
    if not known.any():
        return Fit("labels")
    kappa = float(np.nan_to_num(class_matrix(actual[known] + 1, own[known] + 1, len(keys) + 1).kappa))
    rows = int(known.sum())
    return Fit("labels", kappa * (rows < ENOUGH_TO_RELATE or kappa * rows**0.5 > _BEYOND_CHANCE), kappa, rows)


def is_same_information(first: Column, second: Column) -> bool:
    """Such as a class's number and its name."""
    if not (first.is_discrete and second.is_discrete):
        return first.cells.equals(second.cells)
    # All rows count, because a sample may hold none of a rare class.
    pairs = np.flatnonzero(
        np.bincount((first.labels.codes + 1) * (len(second.labels.keys) + 1) + second.labels.codes + 1)
    )
    own, other = np.divmod(pairs, len(second.labels.keys) + 1)
    return len(own) == len(set(own)) == len(set(other))


def ranks_alike(first: Column, second: Column) -> bool:
    """Whether one is the other on another scale, as a logit is its probability, or its opposite."""
    values = np.column_stack([first.sample.numbers, second.sample.numbers])
    values = values[np.isfinite(values).all(axis=1)]
    return any(
        bool((np.diff(sign * values[np.lexsort((sign * values[:, 1], values[:, 0])), 1]) >= 0).all())
        for sign in (1, -1)
    )
