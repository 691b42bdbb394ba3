"""Metrics for one class out of several. Classes are indices from 0."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from metrics_core.averages import Averages
from metrics_core.caching import cached_property
from metrics_core.confusion import Confusion
from metrics_core.delong import share_above
from metrics_core.inputs import Floats, InputError, Ints, as_classes, as_scores, as_weights, require_same_shape
from metrics_core.ranked import Ranked, Scores
from metrics_core.undefined import Undefined, ratio


@dataclass(frozen=True, eq=False)
class ClassMatrix:
    counts: Floats
    """True classes down, predicted classes across."""

    @cached_property
    def averages(self) -> Averages:
        """Each class's one-vs-rest matrix."""
        hits = np.diag(self.counts)
        total = self.counts.sum()
        errors = self.counts - np.diag(hits)
        cells = zip(hits.tolist(), errors.sum(axis=0).tolist(), errors.sum(axis=1).tolist(), strict=True)
        return Averages(tuple(Confusion(tp, fp, fn, max(float(total - tp - fp - fn), 0.0)) for tp, fp, fn in cells))

    @property
    def accuracy(self) -> float:
        return float(np.trace(self.counts) / self.counts.sum())

    @property
    def balanced_accuracy(self) -> float:
        return self.averages.macro("recall")

    @property
    def mcc(self) -> float:
        """Matthews's correlation coefficient for several classes (Gorodkin, 2004)."""
        actual = self.counts.sum(axis=1)
        predicted = self.counts.sum(axis=0)
        spread = math.sqrt(_disagreements(actual, actual) * _disagreements(predicted, predicted))
        return ratio(self._beyond_chance, spread, "single_outcome")

    @property
    def kappa(self) -> float:
        """Cohen's kappa."""
        chance_errors = _disagreements(self.counts.sum(axis=1), self.counts.sum(axis=0))
        return ratio(self._beyond_chance, chance_errors, "single_outcome")

    @property
    def _beyond_chance(self) -> float:
        """Accuracy minus chance accuracy, times the square of the number of rows."""
        return float(np.trace(self.counts) * self.counts.sum() - self.counts.sum(axis=1) @ self.counts.sum(axis=0))

    def most_confused(self, limit: int) -> list[tuple[int, int]]:
        """The (true, predicted) cells off the diagonal with the most rows."""
        errors = (self.counts - np.diag(np.diag(self.counts))).ravel()
        filled = np.flatnonzero(errors)
        largest = filled[np.argsort(-errors[filled], kind="stable")[:limit]]
        return [divmod(int(cell), len(self.counts)) for cell in largest]


def _disagreements(first: Floats, second: Floats) -> float:
    """The pairs of one row from each of these class counts whose classes differ."""
    return float(first @ (second.sum() - second))


def class_matrix(
    y_true: ArrayLike, y_pred: ArrayLike, n_classes: int, sample_weight: ArrayLike | None = None
) -> ClassMatrix:
    """The K x K confusion matrix.

    >>> class_matrix([0, 1, 2, 2], [0, 2, 2, 2], 3).accuracy
    0.75
    """
    truth = as_classes(y_true, n_classes, "y_true")
    predicted = as_classes(y_pred, n_classes, "y_pred")
    require_same_shape(truth, predicted)
    counts = np.bincount(truth * n_classes + predicted, as_weights(sample_weight, len(truth)), n_classes * n_classes)
    return ClassMatrix(counts.reshape(n_classes, n_classes).astype(np.float64))


def _checked(y_true: ArrayLike, y_score: ArrayLike, weights: ArrayLike | None) -> tuple[Ints, Scores, Floats | None]:
    scores = as_scores(y_score, "y_score")
    if scores.ndim != 2:
        raise InputError("shape_mismatch", "y_score needs one column per class")
    truth = as_classes(y_true, scores.shape[1], "y_true")
    require_same_shape(truth, scores[:, 0])
    return truth, scores, as_weights(weights, len(truth))


def are_distributions(scores: Scores) -> bool:
    """Whether each row is a set of probabilities, allowing for rounding to two decimals."""
    slack = min(0.005 * scores.shape[1] + 0.011, 0.1)
    return bool(scores.min() >= 0 and scores.max() <= 1 and np.abs(scores.sum(axis=1) - 1).max() <= slack)


def multiclass_log_loss(y_true: ArrayLike, y_score: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The mean of -log(the true class's probability): in nats, unclipped and without renormalising."""
    truth, scores, weights = _checked(y_true, y_score, sample_weight)
    if not are_distributions(scores):
        return Undefined("not_probabilities")
    given = scores[np.arange(len(truth)), truth].astype(np.float64)
    if weights is not None:
        given = given[weights > 0]
        weights = weights[weights > 0]
    with np.errstate(divide="ignore"):
        return abs(float(np.average(np.log(given), weights=weights)))


def hand_till_auc(y_true: ArrayLike, y_score: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The mean AUC over all ordered pairs of the classes with rows (Hand and Till, Machine Learning 45, 2001)."""
    truth, scores, weights = _checked(y_true, y_score, sample_weight)
    supports = np.bincount(truth, weights, scores.shape[1])
    present = np.flatnonzero(supports)
    if len(present) < 2:
        return Undefined("no_negatives")
    total = 0.0
    for label in present:
        column = np.ascontiguousarray(scores[:, label])
        rest = np.flatnonzero(truth != label)
        outranked = share_above(Ranked.of(column, truth == label, weights), column[rest])
        by_class = np.bincount(truth[rest], outranked if weights is None else outranked * weights[rest], len(supports))
        others = present[present != label]
        total += float((by_class[others] / supports[others]).sum())
    return total / (len(present) * (len(present) - 1))
