"""Metrics for rows that can carry several labels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike, NDArray

from metrics_core.averages import Averages
from metrics_core.confusion import confusion
from metrics_core.inputs import Bools, Floats, as_flags, as_weights, require_same_shape
from metrics_core.ranked import in_blocks

Bits = NDArray[np.uint8]

_BLOCK = 32_768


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
    truth = as_flags(y_true, "y_true")
    predicted = as_flags(y_pred, "y_pred")
    require_same_shape(truth, predicted, dimensions=2)
    weights = as_weights(sample_weight, len(truth))
    per_label = tuple(confusion(*pair, weights) for pair in zip(truth.T, predicted.T, strict=True))
    return LabelMatrices(Averages(per_label), _share((truth == predicted).all(axis=1), weights))


def right_decisions(truth: Bools, scores: Floats, threshold: float) -> Bits:
    """Which rows one label's threshold gets right. Packed, so that every label's can be kept."""
    right = np.empty(math.ceil(len(truth) / 8), dtype=np.uint8)

    def fill(block: slice) -> None:
        rows = slice(8 * block.start, 8 * block.stop)
        right[block] = np.packbits(truth[rows] == (scores[rows] >= threshold))

    in_blocks(fill, len(right), _BLOCK)
    return right


def subset_accuracy_of(right: Sequence[Bits], rows: int, weights: Floats | None) -> float:
    """The share of rows with every label right, from each label's `right_decisions`."""
    return _share(np.unpackbits(reduce(np.bitwise_and, right), count=rows).view(bool), weights)


def _share(rows: Bools, weights: Floats | None) -> float:
    return float(np.count_nonzero(rows) / len(rows) if weights is None else np.average(rows, weights=weights))
