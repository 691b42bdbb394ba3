"""The paired DeLong test, and Holm's adjustment for several of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from metrics_core.caching import cached_property
from metrics_core.distributions import student_p_value, t_critical_95
from metrics_core.inputs import Bools, Floats, Ints, as_flags, as_scores, as_weights
from metrics_core.intervals import Z_95, Interval
from metrics_core.ranked import Ranked, Scores, both, in_blocks
from metrics_core.sampling import heavy_weight
from metrics_core.sweep import Sweep, sweep
from metrics_core.undefined import Undefined, derived

# Few enough to sort in the processor's cache, and enough for neighbouring searches to share it.
_SORTED_TOGETHER = 262_144
# Two models place a row that both score low at least this far apart among the negatives.
_HEAVY_ROW_GAP = 0.2
# From here on the normal distribution serves, as in Obuchowski's paper.
_MANY_CLUSTERS = 50


@dataclass(frozen=True)
class AucDifference:
    """The first model's AUC minus the second's, with a two-sided test."""

    difference: float
    interval: Interval
    z: float
    p_value: float


@dataclass(frozen=True, eq=False)
class Placements:
    """DeLong's placement values (Biometrics 44, 1988): each row's share of rightly ordered pairs."""

    curve: Sweep
    of_positives: Floats
    of_negatives: Floats
    positive_weights: Floats | float
    negative_weights: Floats | float
    clusters: tuple[Ints, Ints] | None = None
    """Of the positives and of the negatives."""
    is_sampled: bool = False
    """Whether the weights are sampling weights. The intervals then allow for one more heavy positive."""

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
        variance = self._variance(self.of_positives - auc, self.of_negatives - auc)
        interval = Interval.normal(auc, variance, 0.0, 1.0, self._critical_value)
        if not self.is_sampled or math.isnan(variance):
            return interval
        # A positive with a negative's score would outrank about the negatives below it.
        weights = np.asarray(self.negative_weights)
        _, places = np.unique(-self.of_negatives, return_inverse=True)
        at_place = np.bincount(places, weights)
        outranked = (at_place.cumsum() - at_place / 2) / weights.sum()
        drop = self._heavy_share * (auc - float(np.average(outranked, weights=np.bincount(places, weights**2))))
        return interval.spanning(Interval.normal(auc - drop, variance + drop**2, 0.0, 1.0, self._critical_value))

    @property
    def _heavy_share(self) -> float:
        """The share of all positives that one more would have, with the weight of a typical negative."""
        heavy = heavy_weight(np.asarray(self.negative_weights))
        return heavy / (self.curve.positives.total + heavy)

    def against(self, other: "Placements") -> AucDifference:
        """The paired DeLong test of this model's AUC minus the other's, on the same rows."""
        difference = derived(self.curve.auc - other.curve.auc, self.curve.auc)
        variance = self._variance(
            self.of_positives - other.of_positives - difference, self.of_negatives - other.of_negatives - difference
        )
        if self.is_sampled and not math.isnan(variance):
            apart = np.average((self.of_negatives - other.of_negatives) ** 2, weights=np.square(self.negative_weights))
            variance += self._heavy_share**2 * max(float(apart), _HEAVY_ROW_GAP**2)
        z = derived(difference / math.sqrt(variance), variance)
        if self._freedom is None or math.isnan(z):
            p_value = derived(math.erfc(abs(z) / math.sqrt(2)), z)
        else:
            p_value = student_p_value(z, self._freedom)
        interval = Interval.normal(difference, variance, -1.0, 1.0, self._critical_value)
        return AucDifference(difference, interval, z, p_value)

    @cached_property
    def _freedom(self) -> int | None:
        return None if self.clusters is None else few_clusters_freedom(*self.clusters)

    @property
    def _critical_value(self) -> float:
        return Z_95 if self._freedom is None else t_critical_95(self._freedom)

    def _variance(self, of_positives: Floats, of_negatives: Floats) -> float:
        """The variance of an AUC, or of a difference of two, from the deviations of the placement values."""
        if self.curve.untestable is not None:
            return self.curve.untestable
        weighted_positives = self.positive_weights * of_positives
        weighted_negatives = self.negative_weights * of_negatives
        if self.clusters is None:
            return self.curve.delong_variance(
                float(weighted_positives @ of_positives), float(weighted_negatives @ of_negatives)
            )

        # Obuchowski's variance for clustered rows (Biometrics 53, 1997).
        positive_clusters, negative_clusters = self.clusters
        size = 1 + max(int(positive_clusters.max()), int(negative_clusters.max()))
        has_positives = np.bincount(positive_clusters, minlength=size) > 0
        has_negatives = np.bincount(negative_clusters, minlength=size) > 0
        m = int(has_positives.sum())
        n = int(has_negatives.sum())
        total = int((has_positives | has_negatives).sum())
        if min(m, n) < 2:
            return Undefined("too_few_clusters")
        positive_sums = np.bincount(positive_clusters, weighted_positives, size) / self.curve.positives.total
        negative_sums = np.bincount(negative_clusters, weighted_negatives, size) / self.curve.negatives.total
        variance = (
            positive_sums @ positive_sums * m / (m - 1)
            + negative_sums @ negative_sums * n / (n - 1)
            + 2 * positive_sums @ negative_sums * total / (total - 1)
        )
        return float(variance) if variance > 1e-30 else Undefined("zero_variance")


def few_clusters_freedom(of_positives: Ints, of_negatives: Ints) -> int | None:
    """Student's degrees of freedom if a class is in few clusters, whose variance is itself unsure; else None."""
    fewest = min(int(np.count_nonzero(np.bincount(clusters))) for clusters in (of_positives, of_negatives))
    return max(fewest - 1, 1) if fewest < _MANY_CLUSTERS else None


def share_above(ranked: Ranked, scores: Scores) -> Floats:
    """The share of `ranked` above each score, ties as half."""
    shares = np.empty(len(scores))
    divisor = 2 * ranked.total if ranked.total else 1.0

    def fill(block: slice) -> None:
        # Searching in order is several times faster than jumping about in memory, even counting the sort.
        order = scores[block].argsort()
        left, right = ranked.bounds(scores[block][order])
        shares[block][order] = (ranked.weight_from(left) + ranked.weight_from(right)) / divisor

    in_blocks(fill, len(scores), _SORTED_TOGETHER)
    return shares


def delong_test(
    y_true: ArrayLike, y_score_a: ArrayLike, y_score_b: ArrayLike, sample_weight: ArrayLike | None = None
) -> AucDifference:
    """Test whether two models' AUCs on the same rows differ."""
    truth = as_flags(y_true, "y_true")
    weights = as_weights(sample_weight, len(truth))
    scores_a = as_scores(y_score_a, "y_score_a")
    scores_b = as_scores(y_score_b, "y_score_b")
    first = Placements.of(sweep(truth, scores_a, weights), truth, scores_a, weights)
    second = Placements.of(sweep(truth, scores_b, weights), truth, scores_b, weights)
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
        floor = min(1.0, max(floor, p_values[index] * (len(order) - rank)))
        adjusted[index] = floor
    return adjusted
