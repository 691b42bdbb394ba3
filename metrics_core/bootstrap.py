"""Seeded resampling. It draws counts for the gaps between operating points, so no row is sorted again."""

from dataclasses import dataclass

import numpy as np

from metrics_core.choice import Constraints, Goal, Tally
from metrics_core.clusters import ClusteredRows
from metrics_core.confusion import Confusion
from metrics_core.costs import Costs
from metrics_core.inputs import Floats
from metrics_core.intervals import Interval
from metrics_core.points import OperatingPoint, Points
from metrics_core.rate_intervals import cost_interval
from metrics_core.sweep import Sweep
from metrics_core.undefined import Undefined

_POINTS = 1500
_BAND_POINTS = 400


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
    """Choose the threshold again in each resample of the rows. Pass `chosen` if the best point is already known."""
    constraints = constraints or Constraints()
    chosen = chosen or curve.best(goal, costs, prevalence, constraints)
    if (reason := curve.untestable) is not None:
        return _withheld(reason)
    thresholds = np.append(curve.points(_POINTS).thresholds[1:], curve.positives.scores.dtype.type(chosen.threshold))
    points = curve.points_at(np.append(curve.steps.thresholds[:1], np.unique(thresholds[~np.isnan(thresholds)])[::-1]))
    drawn, missed = _resample(points, clusters, resamples, np.random.default_rng(seed))
    usable = (drawn.sum(axis=2) > 0).all(axis=1) & (missed.sum(axis=2) > 0).all(axis=1)
    in_bag = _tally(drawn[usable]).at_prevalence(prevalence)
    allowed = in_bag.meets(constraints)
    feasible = allowed.any(axis=1)
    if feasible.sum() < 20:
        return _withheld(Undefined("too_few_rows"))
    picks = in_bag.best(goal, costs, allowed)[feasible]

    own = int(np.argmax((points.tp == chosen.tp) & (points.fp == chosen.fp)))
    in_bag_costs = _cost_per_row(in_bag, costs)
    left_out = _tally(missed[usable]).at_prevalence(0.5)
    tp, fp = (float(2 * counts[feasible, picks].mean()) for counts in (left_out.tp, left_out.fp))
    positives, negatives = chosen.positives, chosen.negatives
    out_of_bag = Confusion(tp * positives, fp * negatives, (1 - tp) * positives, (1 - fp) * negatives)
    out_of_bag_cost = costs.per_row(out_of_bag.at_prevalence(prevalence))
    # Efron's .632 rule: the tuned cost is too low, and the out-of-bag one, tuned on fewer rows, too high.
    optimism = 0.632 * max(out_of_bag_cost - costs.per_row(chosen.at_prevalence(prevalence)), 0.0)
    if chosen.flagged in (0, chosen.total):
        optimism = 0.0  # a rule that ignores the scores owes nothing to them
    cost = _middle(in_bag_costs[:, own], optimism)
    saving = _middle(in_bag_costs[:, 0] - in_bag_costs[:, own], -optimism)
    if 0 < chosen.flagged < chosen.total:
        # No resample has a false alarm where the sample has none, but Wilson's interval allows for them.
        by_cluster = clusters.cells(chosen.threshold) if clusters else None
        worst = cost_interval(chosen, costs, prevalence or chosen.prevalence, True, by_cluster).high
        nothing = costs.per_row(points[0].at_prevalence(prevalence))
        cost, saving = (
            Interval(cost.low, max(cost.high, worst)),
            Interval(min(saving.low, nothing - worst), saving.high),
        )
    lowest, highest = np.quantile(picks, [0.975, 0.025], method="nearest")
    return ChoiceBootstrap(
        threshold=Interval(points[int(lowest)].threshold, points[int(highest)].threshold),
        cost=cost,
        saving=saving,
        out_of_bag_cost=out_of_bag_cost,
        infeasible_share=float(1 - feasible.mean()),
        out_of_bag=out_of_bag,
    )


def _resample(
    points: Points, clusters: ClusteredRows | None, resamples: int, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """For each resample, the gap sizes of the rows that it drew and of those that it missed."""
    if clusters is not None:
        blocks = clusters.gap_sizes(points.thresholds, in_blocks=True)
        times = random.multinomial(len(blocks), np.full(len(blocks), 1 / len(blocks)), resamples)
        return np.tensordot(1.0 * times, blocks, 1), np.tensordot(1.0 * (times == 0), blocks, 1)
    sizes = _gap_sizes(points)
    draws = random.multinomial(int(sizes.sum()), sizes.ravel() / sizes.sum(), resamples)
    drawn = draws.reshape(resamples, *sizes.shape).astype(np.float64)
    # Of n rows drawn from m times, n(1 - 1/n)^m are expected to be missed; for a single row that is exact.
    return drawn, sizes * (1 - 1 / np.maximum(sizes, 1)) ** drawn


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
        drawn = _resample(points, clusters, resamples, random)[0]
    rates = _tally(drawn[drawn.sum(axis=2).min(axis=1) > 0]).at_prevalence(0.5)
    tpr, fpr = 2 * rates.tp, 2 * rates.fp
    x = np.linspace(0, 1, 101)
    roc = np.array([np.interp(x, f, t) for f, t in zip(fpr, tpr, strict=True)])
    limits = []
    for weight in x:
        lines = (1 - tpr) * weight + fpr * (1 - weight)
        own = lines[:, lines.mean(axis=0).argmin()]
        # An envelope is a minimum, so it lies too low by about as much as the resamples' lie below this one.
        limits.append(_middle(own, float(np.mean(own - lines.min(axis=1)))))
    cost_band = Band(x, np.array([each.low for each in limits]), np.array([each.high for each in limits]))
    return Band(x, *np.quantile(roc, [0.025, 0.975], axis=0)), cost_band


def _gap_sizes(points: Points) -> Floats:
    """The positives (first row) and negatives that each point flags beyond the one before it."""
    return np.diff([points.tp, points.fp], axis=1, prepend=0)


def _tally(gaps: Floats) -> Tally:
    tp, fp = gaps[:, 0].cumsum(axis=1), gaps[:, 1].cumsum(axis=1)
    return Tally(tp, fp, tp[:, -1:], fp[:, -1:])


def _cost_per_row(tally: Tally, costs: Costs) -> Floats:
    all_right = tally.positives * costs.tp + tally.negatives * costs.tn
    return (all_right + tally.loss("cost", costs)) / (tally.positives + tally.negatives)


def _middle(values: Floats, shift: float) -> Interval:
    """The middle 95%, stretched on one side by a correction that is itself uncertain."""
    low, high = np.quantile(values, [0.025, 0.975])
    return Interval(float(low + min(shift, 0)), float(high + max(shift, 0)))


def _withheld(reason: Undefined) -> ChoiceBootstrap:
    nothing = Interval(reason, reason)
    return ChoiceBootstrap(nothing, nothing, nothing, reason, reason)
