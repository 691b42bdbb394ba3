"""The 2 x 2 confusion matrix and every rate that follows from it."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from metrics_core.inputs import InputError, as_flags, as_weights, require_same_shape
from metrics_core.undefined import Undefined, derived, ratio


@dataclass(frozen=True)
class Confusion:
    """Counts of hits, false alarms, misses and correct rejections."""

    tp: float
    fp: float
    fn: float
    tn: float

    @property
    def positives(self) -> float:
        return self.tp + self.fn

    @property
    def negatives(self) -> float:
        return self.fp + self.tn

    @property
    def flagged(self) -> float:
        return self.tp + self.fp

    @property
    def total(self) -> float:
        return self.positives + self.negatives

    @property
    def prevalence(self) -> float:
        return ratio(self.positives, self.total, "no_rows")

    @property
    def flagged_share(self) -> float:
        return ratio(self.flagged, self.total, "no_rows")

    @property
    def accuracy(self) -> float:
        return ratio(self.tp + self.tn, self.total, "no_rows")

    @property
    def error_rate(self) -> float:
        return ratio(self.fp + self.fn, self.total, "no_rows")

    @property
    def precision(self) -> float:
        return ratio(self.tp, self.flagged, "nothing_flagged")

    @property
    def npv(self) -> float:
        return ratio(self.tn, self.tn + self.fn, "everything_flagged")

    @property
    def recall(self) -> float:
        return ratio(self.tp, self.positives, "no_positives")

    @property
    def fnr(self) -> float:
        return ratio(self.fn, self.positives, "no_positives")

    @property
    def specificity(self) -> float:
        return ratio(self.tn, self.negatives, "no_negatives")

    @property
    def fpr(self) -> float:
        return ratio(self.fp, self.negatives, "no_negatives")

    @property
    def balanced_accuracy(self) -> float:
        return derived((self.recall + self.specificity) / 2, self.recall, self.specificity)

    @property
    def youden(self) -> float:
        return derived(self.recall - self.fpr, self.recall, self.fpr)

    @property
    def lift(self) -> float:
        return derived(ratio(self.precision, self.prevalence, "no_positives"), self.precision)

    @property
    def lr_positive(self) -> float:
        return derived(ratio(self.recall, self.fpr, "no_false_alarms"), self.recall, self.fpr)

    @property
    def lr_negative(self) -> float:
        return derived(ratio(self.fnr, self.specificity, "no_correct_rejections"), self.fnr, self.specificity)

    @property
    def f1(self) -> float:
        return self.f_beta(1.0)

    def f_beta(self, beta: float) -> float:
        """(1 + b²) tp / ((1 + b²) tp + b² fn + fp). It is 0, not undefined, if positives exist and none is flagged."""
        require_beta(beta)
        hits = (1 + beta * beta) * self.tp
        return ratio(hits, hits + beta * beta * self.fn + self.fp, "no_positives")

    @property
    def mcc(self) -> float:
        """Matthews's correlation coefficient: (tp tn - fp fn) over the root of the product of the four margins."""
        margins = derived(1.0, self.recall, self.specificity, self.precision, self.npv)
        if isinstance(margins, Undefined):
            return margins
        spread = math.sqrt((self.positives * self.negatives) * (self.flagged * (self.tn + self.fn)))
        return ratio(self.tp * self.tn - self.fp * self.fn, spread, "single_outcome")

    @property
    def kappa(self) -> float:
        """Cohen's kappa: (accuracy - chance accuracy) / (1 - chance accuracy)."""
        chance_errors = self.flagged * self.negatives + self.positives * (self.tn + self.fn)
        return ratio(2 * (self.tp * self.tn - self.fp * self.fn), chance_errors, "single_outcome")

    def net_benefit(self, threshold: float) -> float:
        """(tp - fp t / (1 - t)) / rows, of decision curve analysis (Vickers and Elkin, 2006)."""
        if not 0 <= threshold < 1:
            return Undefined("threshold_out_of_range")
        return ratio(self.tp - self.fp * threshold / (1 - threshold), self.total, "no_rows")

    def at_prevalence(self, prevalence: float | None) -> "Confusion":
        """The matrix that as many rows would give if this share of them were positive.

        >>> Confusion(tp=40, fp=10, fn=10, tn=40).at_prevalence(0.1)
        Confusion(tp=8.0, fp=18.0, fn=2.0, tn=72.0)
        """
        if prevalence is None:
            return self
        require_prevalence(prevalence)
        if not (self.positives and self.negatives):
            raise InputError("one_class", "a prevalence needs rows of both classes")
        positives = prevalence * self.total
        negatives = (1 - prevalence) * self.total
        return Confusion(
            self.recall * positives, self.fpr * negatives, self.fnr * positives, self.specificity * negatives
        )


def require_beta(beta: float) -> None:
    if not 1e-100 < beta < 1e100:
        raise InputError("bad_beta", "beta must be a positive number")


def require_prevalence(prevalence: float | None) -> None:
    if prevalence is not None and not 0 < prevalence < 1:
        raise InputError("bad_prevalence", "prevalence must be above 0 and below 1")


def confusion(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None = None) -> Confusion:
    """Count decisions against the truth. Both are booleans, or 0 and 1.

    >>> confusion([1, 1, 0, 0], [1, 0, 0, 0])
    Confusion(tp=1.0, fp=0.0, fn=1.0, tn=2.0)
    """
    truth = as_flags(y_true, "y_true")
    flagged = as_flags(y_pred, "y_pred")
    require_same_shape(truth, flagged)
    weights = as_weights(sample_weight, len(truth))
    if weights is None:
        tp = float(np.count_nonzero(truth & flagged))
        positives = float(np.count_nonzero(truth))
        flags = float(np.count_nonzero(flagged))
        return Confusion(tp, flags - tp, positives - tp, len(truth) - positives - flags + tp)
    cell = truth.astype(np.uint8) * np.uint8(2) + flagged
    tn, fp, fn, tp = map(float, np.bincount(cell, weights, minlength=4))
    return Confusion(tp, fp, fn, tn)
