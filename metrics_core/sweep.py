"""One sort of the scores, from which every binary curve, area and threshold follows."""

import math
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from metrics_core.caching import cached_property
from metrics_core.choice import Constraints, Goal, Tally, best_point, stable_cost_ratios
from metrics_core.cost_curve import CostCurve
from metrics_core.costs import Costs
from metrics_core.hull import upper_hull
from metrics_core.inputs import (
    Floats,
    InputError,
    are_counts,
    as_flags,
    as_scores,
    as_weights,
    require_same_shape,
    shown_value,
)
from metrics_core.intervals import Interval
from metrics_core.points import OperatingPoint, Points
from metrics_core.ranked import Ranked, Scores, both
from metrics_core.steps import Steps
from metrics_core.undefined import Undefined, derived, ratio

_EQUAL_COSTS = Costs()
_UNCONSTRAINED = Constraints()


def sweep(y_true: ArrayLike, y_score: ArrayLike, sample_weight: ArrayLike | None = None) -> "Sweep":
    """Sort the scores. `y_true` holds booleans, or 0 and 1; weights are frequencies.

    >>> curve = sweep([1, 1, 0, 1, 0, 0], [0.9, 0.8, 0.7, 0.4, 0.3, 0.1])
    >>> round(curve.auc, 3), round(curve.at(0.5).recall, 3)
    (0.889, 0.667)
    >>> curve.cheapest(Costs(fn=5, fp=1)).threshold
    0.4
    """
    truth = as_flags(y_true, "y_true")
    scores = as_scores(y_score, "y_score")
    require_same_shape(truth, scores)
    weights = as_weights(sample_weight, len(truth))
    positive = truth
    negative = ~truth
    if weights is not None:
        positive = positive & (weights > 0)
        negative = negative & (weights > 0)
    ranked = both(
        lambda: Ranked.of(scores, positive, weights), lambda: Ranked.of(scores, negative, weights), len(truth)
    )
    return Sweep(*ranked, counted=are_counts(weights))


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    """The sorted scores of both classes. Results are computed on first use and kept."""

    positives: Ranked
    negatives: Ranked
    counted: bool = True
    """False with fractional weights, for which intervals and tests are withheld."""

    @property
    def _classes(self) -> tuple[Ranked, Ranked]:
        return self.positives, self.negatives

    def __repr__(self) -> str:
        return f"Sweep(positives={self.positives.total:g}, negatives={self.negatives.total:g}, auc={self.auc!r})"

    @cached_property
    def score_range(self) -> tuple[float, float]:
        ends = np.concatenate([ranked.scores[[0, -1]] for ranked in self._classes if len(ranked.scores)])
        return shown_value(ends.min()), shown_value(ends.max())

    @property
    def are_probabilities(self) -> bool:
        return self.score_range[0] >= 0 and self.score_range[1] <= 1

    @property
    def flag_nothing(self) -> float:
        """The threshold that flags no row: infinity, or NaN if a score is infinite and no number is above it."""
        return math.nan if self.score_range[1] == math.inf else math.inf

    @property
    def missing_class(self) -> Undefined | None:
        if not self.positives.total:
            return Undefined("no_positives")
        return None if self.negatives.total else Undefined("no_negatives")

    def without(self, part: "Sweep") -> "Sweep":
        """The sweep of the rows that are not in `part`, with no new sort."""
        return Sweep(self.positives.without(part.positives), self.negatives.without(part.negatives), self.counted)

    def at(self, threshold: float) -> OperatingPoint:
        """The exact matrix when rows with `score >= threshold` are flagged."""
        point = self.points_at([threshold])[0]
        return OperatingPoint(point.tp, point.fp, point.fn, point.tn, float(threshold))

    def points_at(self, thresholds: ArrayLike) -> Points:
        """Exact counts at the given thresholds, in their order."""
        given = np.asarray(thresholds)
        given = given if given.dtype == np.float32 else given.astype(np.float64)
        cuts = _as_float32_cuts(given) if self.positives.scores.dtype == np.float32 else given
        tp = self.positives.at_least(cuts)
        fp = self.negatives.at_least(cuts)
        return Points(given, tp, fp, self.positives.total, self.negatives.total)

    def points(self, limit: int | None = None) -> Points:
        """Flag nothing, then every distinct score from the top.

        With more than `limit` of them, about `limit` are kept: the hull's vertices, and others spread along
        the curve and denser near the top scores.
        """
        scores = np.concatenate([self._sample(ranked, limit) for ranked in self._classes])
        if limit is not None and not self.has_at_most(limit):
            scores = np.concatenate([scores, self.hull.thresholds[1:]])
        return self.points_at(np.concatenate([self.steps.thresholds[:1], np.unique(scores)[::-1]]))

    def thresholds_flagging(self, shares: Floats) -> list[float]:
        """The distinct highest thresholds that flag at least these shares of the rows."""

        def highest(ranked: Ranked, rows: float) -> float:
            at = bisect_left(ranked.scores, True, key=lambda score: self.at(score).flagged < rows * (1 - 1e-12))
            return float(ranked.scores[at - 1]) if at else -math.inf

        total = self.positives.total + self.negatives.total
        thresholds = [max(highest(ranked, share * total) for ranked in self._classes) for share in shares]
        return list(dict.fromkeys(thresholds))

    def has_at_most(self, limit: int) -> bool:
        """Whether there are no more distinct scores than this."""
        return self._distinct_scores is not None and self._distinct_scores <= limit

    @cached_property
    def _distinct_scores(self) -> int | None:
        """None when either class alone has more than a table or a chart could hold."""
        if any(np.count_nonzero(ranked.scores[1:] != ranked.scores[:-1]) > 100_000 for ranked in self._classes):
            return None
        return len(np.union1d(*(ranked.scores[ranked.run_starts()] for ranked in self._classes)))

    def _sample(self, ranked: Ranked, limit: int | None) -> Scores:
        """One class's distinct scores, or if there are too many its quantiles, denser near the top."""
        if limit is None or self.has_at_most(limit):
            return ranked.scores[ranked.run_starts()]
        spare = max(limit - len(self.hull), limit // 2)
        near_top = 1 - np.geomspace(1 / (len(ranked.scores) + 1), 0.1, max(spare // 8, 1))
        return ranked.quantiles(np.concatenate([np.linspace(0, 1, max(spare * 3 // 8, 2)), near_top]))

    @cached_property
    def steps(self) -> Steps:
        return Steps.of(self.positives, self.negatives, self.flag_nothing)

    @property
    def corners(self) -> Points:
        """The points just after each rise of the ROC curve. They are the steps of the P-R curve."""
        return Points(self.steps.thresholds, self.steps.tp, self.steps.fp, self.positives.total, self.negatives.total)

    def roc(self) -> tuple[Floats, Floats]:
        """FPR and TPR at the vertices of the ROC curve. Tied scores make one diagonal step."""
        steps = self.steps
        fpr = np.empty(2 * len(steps.tp))
        tpr = np.empty(2 * len(steps.tp))
        with np.errstate(invalid="ignore"):
            np.divide(steps.fp, self.negatives.total, out=fpr[::2])
            np.divide(steps.fp_above[1:], self.negatives.total, out=fpr[1:-1:2])
            np.divide(steps.tp, self.positives.total, out=tpr[::2])
        tpr[1::2] = tpr[::2]
        fpr[-1] = 1.0 if self.negatives.total else np.nan
        return fpr, tpr

    def precision_recall(self) -> tuple[Floats, Floats]:
        """Recall and precision at each step. Precision holds from the previous recall; there is no point at 0."""
        return self.corners.tpr[1:], self.corners.precision[1:]

    @cached_property
    def hull(self) -> Points:
        """The vertices of the ROC convex hull. The cheapest threshold for any costs is one of them."""
        inner = self.corners.take(upper_hull(self.steps.fp, self.steps.tp))
        thresholds = inner.thresholds
        if inner.fp[-1] < self.negatives.total:
            thresholds = np.concatenate([thresholds, self.negatives.scores[:1]])
        points = self.points_at(thresholds)
        return points.take(upper_hull(points.fp, points.tp))

    @cached_property
    def cost_curve(self) -> CostCurve | None:
        """None with one class only."""
        return CostCurve.from_hull(self.hull.fpr, self.hull.tpr) if self.missing_class is None else None

    @property
    def cost_curve_area(self) -> float:
        return self.auc if self.cost_curve is None else self.cost_curve.area

    @cached_property
    def _pairs(self) -> tuple[float, float]:
        return self.steps.pairs()

    def _share_of_pairs(self, pairs: float) -> float:
        missing = self.missing_class
        return pairs / (self.positives.total * self.negatives.total) if missing is None else missing

    @property
    def auc(self) -> float:
        inverted, tied = self._pairs
        return self._share_of_pairs(max(self.positives.total * self.negatives.total - inverted - tied / 2, 0.0))

    @property
    def gini(self) -> float:
        return derived(2 * self.auc - 1, self.auc)

    @cached_property
    def ks(self) -> float:
        """The largest gap between TPR and FPR, either way."""
        return self.auc if self.missing_class is not None else self.steps.largest_gap(self.negatives.total)

    @property
    def rank_loss(self) -> float:
        """The share of positive-negative pairs in the wrong order, ties as half: 1 - AUC."""
        inverted, tied = self._pairs
        return self._share_of_pairs(inverted + tied / 2)

    @property
    def rank_loss_all_pairs(self) -> float:
        """Strictly inverted pairs over N(N - 1)."""
        rows = self.positives.total + self.negatives.total
        return derived(ratio(self._pairs[0], max(rows * (rows - 1), 0), "too_few_rows"), self.auc)

    @property
    def tied_share(self) -> float:
        """The share of positive-negative pairs with equal scores."""
        return self._share_of_pairs(self._pairs[1])

    @property
    def untestable(self) -> Undefined | None:
        """Why intervals and tests on the ranking are withheld, if they are."""
        if self.missing_class is not None:
            return self.missing_class
        if not self.counted:
            return Undefined("fractional_weights")
        return Undefined("too_few_rows") if min(self.positives.total, self.negatives.total) < 2 else None

    @cached_property
    def auc_interval(self) -> Interval:
        """DeLong's 95% interval, cut to [0, 1]."""
        if self.untestable is not None:
            return Interval.undefined(self.untestable.reason)
        squares = self.steps.placement_squares(self.auc, self.negatives.total)
        return Interval.normal(self.auc, self.delong_variance(*squares), 0.0, 1.0)

    def delong_variance(self, positive_squares: float, negative_squares: float) -> float:
        """DeLong's variance of an AUC, from the sums of squared deviations of each class's placement values."""
        m = self.positives.total
        n = self.negatives.total
        variance = positive_squares / (m * (m - 1)) + negative_squares / (n * (n - 1))
        return variance if variance > 1e-30 else Undefined("zero_variance")

    def partial_auc(self, max_fpr: float) -> float:
        """The area left of `max_fpr`, McClish-standardised: 0.5 is chance and 1 is perfect."""
        require_max_fpr(max_fpr)
        area = self._share_of_pairs(self.steps.area_until(max_fpr * self.negatives.total))
        chance = max_fpr * max_fpr / 2
        return derived((1 + (area - chance) / (max_fpr - chance)) / 2, area)

    @cached_property
    def average_precision(self) -> float:
        return ratio(self.steps.precision_sum(), self.positives.total, "no_positives")

    @cached_property
    def break_even(self) -> float:
        """The precision when as many rows are flagged as there are positives."""
        positives = self.positives.total
        return self.steps.hits_among(positives) / positives if positives else Undefined("no_positives")

    def best(
        self,
        goal: Goal,
        costs: Costs = _EQUAL_COSTS,
        prevalence: float | None = None,
        constraints: Constraints = _UNCONSTRAINED,
    ) -> OperatingPoint:
        """The exact best threshold, "flag nothing" included; the highest among equals.

        Raises InfeasibleError if no threshold meets the constraints.
        """
        free = best_point(self.hull, goal, costs, prevalence, _UNCONSTRAINED)
        if Tally.of(self.points_at([free.threshold]).at_prevalence(prevalence)).meets(constraints).all():
            return free
        return best_point(self.corners, goal, costs, prevalence, constraints)

    def lowest_as_good(
        self, best: OperatingPoint, goal: Goal, costs: Costs, prevalence: float | None, constraints: Constraints
    ) -> OperatingPoint:
        """The lowest threshold that ties with the best; `best` itself if none does."""
        is_on_hull = bool(((self.hull.tp == best.tp) & (self.hull.fp == best.fp)).any())
        return best_point(self.hull if is_on_hull else self.corners, goal, costs, prevalence, constraints, lowest=True)

    def cheapest(self, costs: Costs, prevalence: float | None = None) -> OperatingPoint:
        return self.best("cost", costs, prevalence)

    def stable_cost_ratios(
        self, threshold: float, prevalence: float | None = None, constraints: Constraints = _UNCONSTRAINED
    ) -> Interval:
        """The miss-to-false-alarm cost ratios for which this threshold is cheapest; low > high if there are none."""
        rivals = self.corners if constraints.active else self.hull
        return stable_cost_ratios(rivals, self.points_at([threshold]), prevalence, constraints)

    def next_score_below(self, thresholds: Scores) -> Floats:
        """The highest score that each threshold leaves unflagged, or NaN."""
        highest = np.full(len(thresholds), np.nan)
        for ranked in self._classes:
            if len(ranked.scores):
                index = ranked.search(thresholds.astype(ranked.scores.dtype))
                highest = np.fmax(highest, np.where(index > 0, ranked.scores[index - 1], np.nan))
        return highest


def require_max_fpr(max_fpr: float | None) -> None:
    if max_fpr is not None and not 0 < max_fpr <= 1:
        raise InputError("bad_max_fpr", "max_fpr must be above 0 and at most 1")


def _as_float32_cuts(thresholds: Scores) -> Scores:
    """The lowest float32 that prints as at least each threshold."""
    if thresholds.dtype == np.float32:
        return thresholds
    with np.errstate(over="ignore"):
        cuts = thresholds.astype(np.float32)
        return np.where(cuts.astype(str).astype(float) < thresholds, np.nextafter(cuts, np.float32(np.inf)), cuts)
