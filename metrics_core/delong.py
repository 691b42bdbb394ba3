"""The paired DeLong test, and Holm's adjustment for several of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from metrics_core.inputs import Bools, Floats, Ints, as_flags, as_scores, as_weights
from metrics_core.intervals import Interval
from metrics_core.ranked import Ranked, Scores, both, in_blocks
from metrics_core.sweep import Sweep, sweep
from metrics_core.undefined import Undefined, derived

# Few enough to sort in the processor's cache, and enough for neighbouring searches to share it.
_SORTED_TOGETHER = 262_144


@dataclass(frozen=True)
class AucDifference:
    """The first model's AUC minus the second's, with a two-sided test."""

    difference: float
    interval: Interval
    z: float
    p_value: float


@dataclass(frozen=True, eq=False)
class Placements:
    """For each row, the share of the other class that it is rightly ordered against."""

    curve: Sweep
    of_positives: Floats
    of_negatives: Floats
    positive_weights: Floats | float
    negative_weights: Floats | float
    clusters: tuple[Ints, Ints] | None = None
    """Of the positives and of the negatives."""

    @classmethod
    def of(
        cls, curve: Sweep, truth: Bools, scores: Scores, weights: Floats | None, clusters: Ints | None = None
    ) -> "Placements":
        of_positives, of_negatives = both(
            lambda: 1 - share_above(curve.negatives, scores[truth]),
            lambda: share_above(curve.positives, scores[~truth]),
            len(truth),
        )
        by_class = None if clusters is None else (clusters[truth], clusters[~truth])
        if weights is None:
            return cls(curve, of_positives, of_negatives, 1.0, 1.0, by_class)
        return cls(curve, of_positives, of_negatives, weights[truth], weights[~truth], by_class)

    @property
    def auc_interval(self) -> Interval:
        auc = self.curve.auc
        return Interval.normal(auc, self._variance(self.of_positives - auc, self.of_negatives - auc), 0.0, 1.0)

    def against(self, other: "Placements") -> AucDifference:
        difference = derived(self.curve.auc - other.curve.auc, self.curve.auc)
        variance = self._variance(
            self.of_positives - other.of_positives - difference, self.of_negatives - other.of_negatives - difference
        )
        z = derived(difference / math.sqrt(variance), variance)
        p_value = derived(math.erfc(abs(z) / math.sqrt(2)), z)
        return AucDifference(difference, Interval.normal(difference, variance, -1.0, 1.0), z, p_value)

    def _variance(self, of_positives: Floats, of_negatives: Floats) -> float:
        """From each row's deviation: DeLong's, or with clusters Obuchowski's (Biometrics 53, 1997)."""
        if self.curve.untestable is not None:
            return self.curve.untestable
        weighted = self.positive_weights * of_positives, self.negative_weights * of_negatives
        if self.clusters is None:
            return self.curve.delong_variance(float(weighted[0] @ of_positives), float(weighted[1] @ of_negatives))
        size = 1 + max(int(each.max()) for each in self.clusters)
        has_positives, has_negatives = (np.bincount(each, minlength=size) > 0 for each in self.clusters)
        m, n, total = (int(each.sum()) for each in (has_positives, has_negatives, has_positives | has_negatives))
        if min(m, n) < 2:
            return Undefined("too_few_clusters")
        first = np.bincount(self.clusters[0], weighted[0], size) / self.curve.positives.total
        second = np.bincount(self.clusters[1], weighted[1], size) / self.curve.negatives.total
        variance = (
            first @ first * m / (m - 1) + second @ second * n / (n - 1) + 2 * first @ second * total / (total - 1)
        )
        return float(variance) if variance > 1e-30 else Undefined("zero_variance")


def share_above(ranked: Ranked, scores: Scores) -> Floats:
    """The share of `ranked` above each score, ties as half."""
    shares = np.empty(len(scores))

    def fill(block: slice) -> None:
        # Searching in order is several times faster than jumping about in memory, even counting the sort.
        order = scores[block].argsort()
        left, right = ranked.bounds(scores[block][order])
        shares[block][order] = (ranked.weight_from(left) + ranked.weight_from(right)) / (2 * ranked.total or 1.0)

    in_blocks(fill, len(scores), _SORTED_TOGETHER)
    return shares


def delong_test(
    y_true: ArrayLike, y_score_a: ArrayLike, y_score_b: ArrayLike, sample_weight: ArrayLike | None = None
) -> AucDifference:
    """Test whether two models' AUCs on the same rows differ."""
    truth = as_flags(y_true, "y_true")
    weights = as_weights(sample_weight, len(truth))
    first, second = (
        Placements.of(sweep(truth, scores, weights), truth, scores, weights)
        for scores in (as_scores(y_score_a, "y_score_a"), as_scores(y_score_b, "y_score_b"))
    )
    return first.against(second)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment. An undefined p-value stays undefined and is not counted.

    >>> holm([0.01, 0.04, 0.03])
    [0.03, 0.06, 0.06]
    """
    adjusted = list(p_values)
    order = sorted((index for index, p in enumerate(p_values) if not math.isnan(p)), key=p_values.__getitem__)
    floor = 0.0
    for rank, index in enumerate(order):
        floor = adjusted[index] = min(1.0, max(floor, p_values[index] * (len(order) - rank)))
    return adjusted
