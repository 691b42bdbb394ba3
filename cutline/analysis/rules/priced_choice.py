"""The cheapest threshold or band where the counts alone do not give the cost, and how it would fare on new rows."""

from dataclasses import replace

import numpy as np

from cutline.analysis.objective import Objective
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

_RESAMPLES = 200
_POINTS = 900
_FEWEST_RESAMPLES = 20


def with_given_ends(ranking: Ranking, objective: Objective, points: Points) -> Points:
    ends = (
        [each for each in (objective.review.high, objective.review.low) if each is not None] if objective.review else []
    )
    extra = [each for each in ends if each < points.thresholds[0] or (each == each and np.isnan(points.thresholds[0]))]
    return points.merged(ranking.curve.points_at(extra)) if extra else points


def cheapest_ends(
    ledger: Ledger, thresholds: Scores, objective: Objective, allowed: Bools | None = None
) -> tuple[int, int] | None:
    """The indices of the high and the low end, which are the same without a review step. `ledger` is per row."""
    counts, limits, review = ledger.counts, objective.limits, objective.review
    if review is None:
        allowed = counts.meets(limits) if allowed is None else allowed
        if objective.goal not in (None, "cost"):
            index = int(counts.best(objective.goal, Costs(), allowed)) if allowed.any() else None
        else:
            index = cheapest_threshold(ledger, objective.prices, allowed)
        return None if index is None else (index, index)
    masks = []
    sides = Constraints(min_specificity=limits.min_specificity), Constraints(min_recall=limits.min_recall)
    for given, own in zip((review.high, review.low), sides, strict=True):
        at = (
            None
            if given is None
            else 0
            if np.isnan(given)
            else max(int(np.count_nonzero(~(thresholds < given))) - 1, 0)
        )
        masks.append(counts.meets(own) if at is None else np.arange(len(thresholds)) == at)
    return cheapest_band(ledger, objective.prices, review.capacity, *masks)


def resampled_choice(ranking: Ranking, objective: Objective) -> ChoiceBootstrap | None:
    """Each resample chooses again, and is judged on the rows that it left out. The caller adds the intervals."""
    points = with_given_ends(ranking, objective, ranking.memo.get("grid", lambda: ranking.curve.points(_POINTS)))
    ends = objective.review and replace(objective.review, capacity=None)
    blocks = ranking.kept.get(("blocks", objective.columns, ends), lambda: _blocks(ranking, objective, points))
    if blocks is None:
        return None
    prevalence, found, tried = ranking.usable(objective.prevalence), [], 0
    for drawn, missed in zip(*blocks.resample(_RESAMPLES), strict=True):
        if drawn[:2, -1].all() and missed[:2, -1].all():
            tried += 1
            if picked := cheapest_ends(_ledger(drawn, objective).per_row(prevalence), points.thresholds, objective):
                (high, low), judge = picked, _ledger(missed, objective).per_row(prevalence or ranking.prevalence)
                rates = missed[0, low] / missed[0, -1], missed[1, high] / missed[1, -1]
                found.append((high, judge.band_cost(objective.prices, high, low), *rates))
    if len(found) < _FEWEST_RESAMPLES:
        return None
    _, cost, recall, fpr = np.mean(found, axis=0).tolist()
    lowest, highest = np.quantile([each[0] for each in found], [0.975, 0.025], method="nearest").tolist()
    positives, negatives, unknown = points.positives, points.negatives, Interval.undefined("not_estimated")
    counts = Confusion(recall * positives, fpr * negatives, (1 - recall) * positives, (1 - fpr) * negatives)
    thresholds = Interval(points[lowest].threshold, points[highest].threshold)
    return ChoiceBootstrap(thresholds, unknown, unknown, cost, 1 - len(found) / tried, counts)


def _blocks(ranking: Ranking, objective: Objective, points: Points) -> Blocks | None:
    rows, truth = ranking.rows, ranking.truth
    columns = [truth.astype(float), (~truth).astype(float)]
    columns += [
        pricing.amounts(rows, name) * (truth == (cell in pricing.POSITIVE_CELLS)) for cell, name in objective.columns
    ]
    return Blocks.of(
        np.asarray(ranking.values, float), points.thresholds.astype(float), columns, rows.weight, rows.clusters
    )


def _ledger(sums: Floats, objective: Objective) -> Ledger:
    cells = zip((cell for cell, _ in objective.columns), sums[2:], strict=True)
    amounts = {cell: own if cell in ("tp", "fp") else own[-1] - own for cell, own in cells}
    return Ledger(Tally(sums[0], sums[1], sums[0, -1], sums[1, -1]), amounts)
