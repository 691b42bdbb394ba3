"""The seeded bootstrap. It draws counts for the gaps between operating points, so no row is sorted again."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import starmap
from typing import NamedTuple

import numpy as np

from metrics_core.blocks import resample_blocks
from metrics_core.choice import Constraints, Goal, Tally
from metrics_core.clusters import ClusterCells, ClusteredRows
from metrics_core.confusion import Confusion
from metrics_core.costs import Costs
from metrics_core.inputs import Floats, Ints
from metrics_core.intervals import Interval
from metrics_core.points import OperatingPoint, Points
from metrics_core.rate_intervals import cost_interval
from metrics_core.sweep import Sweep
from metrics_core.undefined import Undefined

_POINTS = 1500
_BAND_POINTS = 400
_FEWEST_RESAMPLES = 20
# This many resamples stay in the processor's cache.
_BATCH = 50


@dataclass(frozen=True)
class ChoiceBootstrap:
    """How a threshold that was tuned on these rows would fare on others. Costs are per row."""

    threshold: Interval
    """The middle 95% of the thresholds that the resamples choose."""
    cost: Interval
    """The cost of the chosen threshold, corrected for having been tuned on the same rows."""
    saving: Interval
    """The same for its saving against flagging nothing."""
    out_of_bag_cost: float
    """The mean cost of each resample's own choice on the rows that it left out."""
    infeasible_share: float
    """The share of resamples in which no threshold met the constraints."""
    out_of_bag: Confusion | None = None
    """The matrix that goes with `out_of_bag_cost`, for as many positives and negatives as the rows have."""


@dataclass(frozen=True, eq=False)
class Band:
    """A pointwise 95% band."""

    x: Floats
    low: Floats
    high: Floats


class _Retuned(NamedTuple):
    """What the resamples with both classes show. The last three are of those in which a threshold was allowed."""

    cost: Floats
    saving: Floats
    """Of the threshold that was chosen on all rows, on the rows that were drawn."""
    picks: Ints
    tpr: Floats
    fpr: Floats
    """Of each resample's own pick, on the rows that it missed."""


def bootstrap_choice(
    curve: Sweep,
    goal: Goal,
    costs: Costs,
    prevalence: float | None = None,
    constraints: Constraints | None = None,
    *,
    resamples: int = 1000,
    seed: int = 0,
    chosen: OperatingPoint | None = None,
    clusters: ClusteredRows | None = None,
) -> ChoiceBootstrap:
    """Intervals for a tuned threshold, its cost and its saving, from tuning it again in each bootstrap resample.

    The optimism of tuning is estimated by the .632 rule (Efron, JASA 78, 1983).
    Pass `chosen` if the best point is already known.
    """
    if constraints is None:
        constraints = Constraints()
    if chosen is None:
        chosen = curve.best(goal, costs, prevalence, constraints)
    if curve.untestable is not None:
        return _withheld(curve.untestable)
    points = _candidates(curve, chosen)
    chosen_index = int(np.argmax((points.tp == chosen.tp) & (points.fp == chosen.fp)))

    def tuned_again(drawn: Floats, missed: Floats) -> _Retuned:
        has_both_classes = (drawn.sum(axis=2) > 0).all(axis=1) & (missed.sum(axis=2) > 0).all(axis=1)
        in_bag = _tally(drawn[has_both_classes]).at_prevalence(prevalence)
        allowed = in_bag.meets(constraints)
        feasible = allowed.any(axis=1)
        picks = in_bag.best(goal, costs, allowed)[feasible]
        tpr, fpr = _rates(missed[has_both_classes])
        in_bag_costs = _cost_per_row(in_bag, costs)
        cost = in_bag_costs[:, chosen_index].copy()
        return _Retuned(cost, in_bag_costs[:, 0] - cost, picks, tpr[feasible, picks], fpr[feasible, picks])

    batches = starmap(tuned_again, _resample(points, clusters, resamples, np.random.default_rng(seed)))
    retuned = _Retuned(*map(np.concatenate, zip(*batches, strict=True)))
    if len(retuned.picks) < _FEWEST_RESAMPLES:
        return _withheld(Undefined("too_few_rows"))

    out_of_bag = _matrix_of_rates(float(retuned.tpr.mean()), float(retuned.fpr.mean()), chosen)
    out_of_bag_cost = costs.per_row(out_of_bag.at_prevalence(prevalence))
    # The tuned cost is too low, and the out-of-bag one, tuned on fewer rows, too high.
    optimism = 0.632 * max(out_of_bag_cost - costs.per_row(chosen.at_prevalence(prevalence)), 0.0)
    if chosen.flagged in (0, chosen.total):
        optimism = 0.0  # a rule that ignores the scores cannot overfit them

    cost = _percentile_interval(retuned.cost, optimism)
    saving = _percentile_interval(retuned.saving, -optimism)
    if 0 < chosen.flagged < chosen.total:
        # No resample has a false alarm where the sample has none, but Wilson's interval allows for them.
        by_cluster = ClusterCells.of(clusters.cells(chosen.threshold)) if clusters else None
        prevalence_in_use = chosen.prevalence if prevalence is None else prevalence
        worst_cost = cost_interval(chosen, costs, prevalence_in_use, True, by_cluster).high
        flag_nothing_cost = costs.per_row(points[0].at_prevalence(prevalence))
        cost = Interval(cost.low, max(cost.high, worst_cost))
        saving = Interval(min(saving.low, flag_nothing_cost - worst_cost), saving.high)
    lowest, highest = np.quantile(retuned.picks, [0.975, 0.025], method="nearest")
    return ChoiceBootstrap(
        threshold=Interval(points[int(lowest)].threshold, points[int(highest)].threshold),
        cost=cost,
        saving=saving,
        out_of_bag_cost=out_of_bag_cost,
        infeasible_share=1 - len(retuned.picks) / len(retuned.cost),
        out_of_bag=out_of_bag,
    )


def _candidates(curve: Sweep, chosen: OperatingPoint) -> Points:
    """The points that a resample may choose: "flag nothing", a sample of the curve, and the chosen one."""
    score_type = curve.positives.scores.dtype.type
    thresholds = np.append(curve.points(_POINTS).thresholds[1:], score_type(chosen.threshold))
    descending = np.unique(thresholds[~np.isnan(thresholds)])[::-1]
    return curve.points_at(np.append(curve.steps.thresholds[:1], descending))


def _matrix_of_rates(tpr: float, fpr: float, like: Confusion) -> Confusion:
    """The matrix with these rates, for as many positives and negatives as `like` has."""
    return Confusion(tpr * like.positives, fpr * like.negatives, (1 - tpr) * like.positives, (1 - fpr) * like.negatives)


def _resample(
    points: Points, clusters: ClusteredRows | None, resamples: int, random: np.random.Generator
) -> Iterator[tuple[Floats, Floats]]:
    """For each resample, the gap sizes of the rows that it drew and of those that it missed; a batch at a time."""
    if clusters is not None:
        yield resample_blocks(clusters.gap_sizes(points.thresholds, in_blocks=True), resamples, random)
        return
    sizes = _gap_sizes(points)
    for start in range(0, resamples, _BATCH):
        draws = random.multinomial(int(sizes.sum()), sizes.ravel() / sizes.sum(), min(_BATCH, resamples - start))
        drawn = draws.reshape(-1, *sizes.shape).astype(np.float64)
        # Of n rows drawn from m times, n(1 - 1/n)^m are expected to be missed; for a single row that is exact.
        yield drawn, sizes * (1 - 1 / np.maximum(sizes, 1)) ** drawn


def curve_bands(
    curve: Sweep, *, resamples: int = 400, seed: int = 0, clusters: ClusteredRows | None = None
) -> tuple[Band, Band] | None:
    """Bands for the ROC and cost curves, resampling within each class, or whole clusters. None if withheld."""
    if curve.untestable is not None:
        return None
    random = np.random.default_rng(seed)
    points = curve.points(_BAND_POINTS)
    if clusters is None:
        draws = [random.multinomial(int(n.sum()), n / n.sum(), resamples) for n in _gap_sizes(points)]
        drawn = np.stack(draws, axis=1).astype(np.float64)
    else:
        drawn, _ = next(_resample(points, clusters, resamples, random))
    has_both_classes = drawn.sum(axis=2).min(axis=1) > 0
    tpr, fpr = _rates(drawn[has_both_classes])
    x = np.linspace(0, 1, 101)
    roc_curves = np.array([np.interp(x, *roc) for roc in zip(fpr, tpr, strict=True)])
    return Band(x, *np.quantile(roc_curves, [0.025, 0.975], axis=0)), _cost_curve_band(x, tpr, fpr)


def _cost_curve_band(x: Floats, tpr: Floats, fpr: Floats) -> Band:
    """At each P(+) in `x`, the interval of the cost of the point that is cheapest on average over the resamples."""
    lows = []
    highs = []
    for probability_cost in x:
        costs = (1 - tpr) * probability_cost + fpr * (1 - probability_cost)
        of_cheapest = costs[:, costs.mean(axis=0).argmin()]
        # An envelope is a minimum, so it lies too low by about as much as the resamples' lie below this one.
        optimism = float(np.mean(of_cheapest - costs.min(axis=1)))
        interval = _percentile_interval(of_cheapest, optimism)
        lows.append(interval.low)
        highs.append(interval.high)
    return Band(x, np.array(lows), np.array(highs))


def _rates(gaps: Floats) -> tuple[Floats, Floats]:
    """The TPR and the FPR of each resample at each point."""
    balanced = _tally(gaps).at_prevalence(0.5)
    return 2 * balanced.tp, 2 * balanced.fp


def _gap_sizes(points: Points) -> Floats:
    """The positives (first row) and negatives that each point flags beyond the one before it."""
    return np.diff([points.tp, points.fp], axis=1, prepend=0)


def _tally(gaps: Floats) -> Tally:
    tp = gaps[:, 0].cumsum(axis=1)
    fp = gaps[:, 1].cumsum(axis=1)
    return Tally(tp, fp, tp[:, -1:], fp[:, -1:])


def _cost_per_row(tally: Tally, costs: Costs) -> Floats:
    all_right = tally.positives * costs.tp + tally.negatives * costs.tn
    return (all_right + tally.loss("cost", costs)) / (tally.positives + tally.negatives)


def _percentile_interval(values: Floats, shift: float) -> Interval:
    """The middle 95%, stretched on one side by a correction that is itself uncertain."""
    low, high = np.quantile(values, [0.025, 0.975])
    return Interval(float(low + min(shift, 0)), float(high + max(shift, 0)))


def _withheld(reason: Undefined) -> ChoiceBootstrap:
    nothing = Interval(reason, reason)
    return ChoiceBootstrap(nothing, nothing, nothing, reason, reason)
