"""Metrics for rows that can carry several labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from metrics_core.averages import Averages
from metrics_core.confusion import confusion
from metrics_core.inputs import Bools, Floats, as_flags, as_weights, require_same_shape
from metrics_core.ranked import in_blocks

_BLOCK = 262_144


@dataclass(frozen=True)
class LabelMatrices:
    averages: Averages
    subset_accuracy: float
    """The share of rows with every label right."""

    @property
    def hamming_loss(self) -> float:
        """The share of all label decisions that are wrong."""
        return self.averages.micro("error_rate")


def label_matrices(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None = None) -> LabelMatrices:
    """Both tables have one row per case and one column of booleans per label.

    >>> result = label_matrices([[1, 0], [1, 1]], [[1, 0], [0, 1]])
    >>> result.hamming_loss, result.subset_accuracy
    (0.25, 0.5)
    """
    truth, predicted = as_flags(y_true, "y_true"), as_flags(y_pred, "y_pred")
    require_same_shape(truth, predicted, dimensions=2)
    weights = as_weights(sample_weight, len(truth))
    per_label = tuple(confusion(*pair, weights) for pair in zip(truth.T, predicted.T, strict=True))
    return LabelMatrices(Averages(per_label), _share((truth == predicted).all(axis=1), weights))


def subset_accuracy_at(truth: Bools, scores: Floats, thresholds: Sequence[float], weights: Floats | None) -> float:
    """With a threshold for each label. Unlike the other metrics, it does not follow from the labels' own counts."""
    all_right = np.ones(len(truth), dtype=bool)

    def fill(rows: slice) -> None:
        for label, threshold in enumerate(thresholds):
            all_right[rows] &= truth[rows, label] == (scores[rows, label] >= threshold)

    in_blocks(fill, len(truth), _BLOCK)
    return _share(all_right, weights)


def _share(rows: Bools, weights: Floats | None) -> float:
    return float(np.count_nonzero(rows) / len(rows) if weights is None else np.average(rows, weights=weights))
