"""The cheapest threshold or band where the counts alone do not give the cost, and how it would fare on new rows."""

import math
from dataclasses import replace

import numpy as np

from cutline.analysis.cache import cached
from cutline.analysis.objective import Objective, ReviewStep
from cutline.analysis.scores import pricing
from cutline.analysis.scores.ranking import Ranking
from metrics_core import Confusion, Constraints, Costs, Interval
from metrics_core.blocks import Blocks
from metrics_core.bootstrap import ChoiceBootstrap
from metrics_core.choice import Tally
from metrics_core.inputs import Bools, Floats
from metrics_core.ledger import Ledger, cheapest_band, cheapest_threshold
from metrics_core.points import Points
from metrics_core.ranked import Scores

RESAMPLES = 200
RESAMPLED_POINTS = 900
FEWEST_RESAMPLES = 20


def with_given_ends(ranking: Ranking, review: ReviewStep | None, points: Points) -> Points:
    """The points, and one more for each given end of the band that could flag a row."""
    if review is None:
        return points
    flag_nothing = points.thresholds[0]
    ends = [end for end in (review.high, review.low) if end is not None and not math.isnan(end)]
    extra = [end for end in ends if math.isnan(flag_nothing) or end < flag_nothing]
    return points.merged(ranking.curve.points_at(extra)) if extra else points


def cheapest_ends(
    ledger: Ledger, thresholds: Scores, objective: Objective, allowed: Bools | None = None
) -> tuple[int, int] | None:
    """The indices of the high and the low end, which are the same without a review step. `ledger` is per row."""
    counts = ledger.counts
    limits = objective.limits
    review = objective.review
    if review is not None:
        may_be_high = _may_be_end(counts, thresholds, review.high, Constraints(min_specificity=limits.min_specificity))
        may_be_low = _may_be_end(counts, thresholds, review.low, Constraints(min_recall=limits.min_recall))
        return cheapest_band(ledger, objective.prices, review.capacity, may_be_high, may_be_low)
    if allowed is None:
        allowed = counts.meets(limits)
    if objective.goal is None or objective.goal == "cost":
        index = cheapest_threshold(ledger, objective.prices, allowed)
    else:
        index = int(counts.best(objective.goal, Costs(), allowed)) if allowed.any() else None
    return None if index is None else (index, index)


def _may_be_end(counts: Tally, thresholds: Scores, given: float | None, limits: Constraints) -> Bools:
    """The one point of a given end, or else all that meet the end's limit."""
    if given is None:
        return counts.meets(limits)
    is_given = np.zeros(len(thresholds), dtype=bool)
    at_or_above = 0 if math.isnan(given) else int(np.count_nonzero(~(thresholds < given)))
    is_given[max(at_or_above - 1, 0)] = True
    return is_given


@cached(keep=8)
def resampled_choice(ranking: Ranking, objective: Objective) -> ChoiceBootstrap | None:
    """Each resample chooses again, and is judged on the rows that it left out. The caller adds the intervals."""
    if ranking.curve.untestable is not None:
        return None
    points, blocks = resampling_blocks(ranking, objective)
    if blocks is None:
        return None
    prevalence = ranking.usable(objective.prevalence)
    usable = 0
    picks = []
    figures = []
    for drawn, missed in zip(*blocks.resample(RESAMPLES), strict=True):
        if not (_has_both_classes(drawn) and _has_both_classes(missed)):
            continue
        usable += 1
        ends = cheapest_ends(ledger_of_sums(drawn, objective).per_row(prevalence), points.thresholds, objective)
        if ends is None:
            continue
        high, low = ends
        left_out = ledger_of_sums(missed, objective).per_row(prevalence or ranking.prevalence)
        picks.append(high)
        recall = missed[0, low] / missed[0, -1]
        fpr = missed[1, high] / missed[1, -1]
        figures.append((left_out.band_cost(objective.prices, high, low), recall, fpr))
    if len(picks) < FEWEST_RESAMPLES:
        return None

    cost, recall, fpr = np.mean(figures, axis=0).tolist()
    lowest, highest = np.quantile(picks, [0.975, 0.025], method="nearest").tolist()
    positives = points.positives
    negatives = points.negatives
    return ChoiceBootstrap(
        threshold=Interval(points[lowest].threshold, points[highest].threshold),
        cost=Interval.undefined("not_estimated"),
        saving=Interval.undefined("not_estimated"),
        out_of_bag_cost=cost,
        infeasible_share=1 - len(picks) / usable,
        out_of_bag=Confusion(recall * positives, fpr * negatives, (1 - recall) * positives, (1 - fpr) * negatives),
    )


def _has_both_classes(sums: Floats) -> bool:
    return bool(sums[:2, -1].all())


def resampling_blocks(ranking: Ranking, objective: Objective) -> tuple[Points, Blocks | None]:
    """A grid of thresholds, and each block's positives, negatives and amounts at or above them."""
    given_ends = replace(objective.review, capacity=None) if objective.review else None
    return _blocks(ranking, objective.columns, given_ends)


@cached(keep=2)
def _blocks(ranking: Ranking, columns: pricing.CostColumns, review: ReviewStep | None) -> tuple[Points, Blocks | None]:
    rows = ranking.rows
    truth = ranking.truth
    points = with_given_ends(ranking, review, ranking.curve.points(RESAMPLED_POINTS))
    summed = [truth.astype(float), (~truth).astype(float)]
    for cell, name in columns:
        in_class = truth == (cell in pricing.POSITIVE_CELLS)
        summed.append(np.where(in_class, pricing.amounts(rows, name), 0.0))
    scores = np.asarray(ranking.values, float)
    return points, Blocks.of(scores, points.thresholds.astype(float), summed, rows.weight, rows.clusters)


def ledger_of_sums(sums: Floats, objective: Objective) -> Ledger:
    """From the running sums of each column, for one resample or with an axis for many."""
    amounts = {}
    for (cell, _), flagged in zip(objective.columns, sums[2:], strict=True):
        amounts[cell] = flagged if cell in pricing.FLAGGED_CELLS else flagged[..., -1:] - flagged
    tp, fp = sums[:2]
    if tp.ndim == 1:
        return Ledger(Tally(tp, fp, tp[-1], fp[-1]), amounts)
    return Ledger(Tally(tp, fp, tp[:, -1:], fp[:, -1:]), amounts)
