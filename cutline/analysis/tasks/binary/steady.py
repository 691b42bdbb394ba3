"""The threshold or band to expect the most of on new data, before any limit or requirement moves it."""

from dataclasses import dataclass, replace

import numpy as np

from cutline.analysis.objective import Objective
from cutline.analysis.rules.choosing import Optimism
from cutline.analysis.rules.priced_choice import RESAMPLED_POINTS, cheapest_ends
from cutline.analysis.scores.pricing import ledger_at
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.tasks.binary.resampling import Resamples, resamples_of
from cutline.analysis.tasks.binary.screening import log_range_of
from metrics_core import Constraints
from metrics_core.inputs import Floats, Ints
from metrics_core.ledger import Ledger, Prices
from metrics_core.points import Points
from metrics_core.steady import steady_choice

# Averaging the resamples' bands leaves about this share of an exact band's optimism.
_BAGGED_OPTIMISM = 0.5


@dataclass(frozen=True, eq=False)
class End:
    index: int
    """Among the points."""
    spread: float
    """A deviation, in flagged rows."""


@dataclass(frozen=True, eq=False)
class Steady:
    points: Points
    high: End
    low: End
    optimism: Optimism
    log_range: float = 0.0
    """Of the thresholds that other samples would choose."""


def by_cost(ranking: Ranking, objective: Objective) -> Objective:
    """The same goal as costs. Youden's index weighs the classes alike, and F1 is linear in the counts near its best."""
    if objective.goal in (None, "cost") or not ranking.has_both_classes:
        return replace(objective, goal="cost")
    prevalence = ranking.usable(objective.prevalence)
    if objective.goal == "youden":
        share = prevalence or ranking.prevalence
        prices = Prices(fn=1 / share, fp=1 / (1 - share))
    else:
        best = ranking.curve.best("f1", prevalence=prevalence).at_prevalence(prevalence).f1
        prices = Prices(fn=2 - best, fp=best)
    return replace(objective, goal="cost", prices=prices, columns=())


def steady_ends(ranking: Ranking, objective: Objective) -> Steady:
    priced = replace(by_cost(ranking, objective), limits=Constraints(), confidence=None)
    # The resamples also carry the amounts that the goal ignores, for the optimism of the real cost.
    resamples = resamples_of(ranking, objective)
    if resamples is None:
        return _exact(ranking, priced)
    prevalence = ranking.usable(objective.prevalence)
    if objective.review is not None:
        return _bagged_band(resamples, priced, prevalence)

    def loss(ledger: Ledger) -> Floats:
        return (ledger if priced.columns else Ledger(ledger.counts)).per_row(prevalence).cost(priced.prices)

    cases_per_row = ranking.rows.heavy_weight(ranking.truth) if ranking.rows.is_sampled else 1.0
    choice = steady_choice(resamples.points, loss(resamples.sample), loss(resamples.resampled), cases_per_row)
    end = End(choice.index, choice.spread)
    picks = choice.of_resamples
    optimism = _optimism(resamples, objective, prevalence, (picks, picks), (end.index, end.index))
    return Steady(resamples.points, end, end, optimism, _log_range(resamples.points, picks))


def _exact(ranking: Ranking, priced: Objective) -> Steady:
    points = ranking.curve.points(RESAMPLED_POINTS)
    per_row = ledger_at(ranking, priced, points).per_row(ranking.usable(priced.prevalence))
    high, low = cheapest_ends(per_row, points.thresholds, priced) or (0, 0)
    return Steady(points, End(high, 0.0), End(low, 0.0), Optimism())


def _bagged_band(resamples: Resamples, objective: Objective, prevalence: float | None) -> Steady:
    points = resamples.points
    flagged = points.tp + points.fp
    picks = []
    for index in range(len(resamples.resampled.counts.tp)):
        picks.append(cheapest_ends(resamples.one(index).per_row(prevalence), points.thresholds, objective) or (0, 0))
    highs, lows = np.array(picks).T

    def mean_end(indices: Ints) -> End:
        return End(int(np.abs(flagged - flagged[indices].mean()).argmin()), float(flagged[indices].std()))

    high = mean_end(highs)
    low = mean_end(lows)
    exact = _optimism(resamples, objective, prevalence, (highs, lows), (high.index, low.index))
    optimism = Optimism(*(_BAGGED_OPTIMISM * part for part in (exact.recall, exact.fpr, exact.cost_per_row)))
    return Steady(points, high, low, optimism, max(_log_range(points, highs), _log_range(points, lows)))


def _log_range(points: Points, picks: Ints) -> float:
    flagged = points.tp + points.fp
    return log_range_of(np.quantile(flagged[picks], [0.025, 0.975]), float(flagged[-1]))


def _optimism(
    resamples: Resamples,
    objective: Objective,
    prevalence: float | None,
    picks: tuple[Ints, Ints],
    ends: tuple[int, int],
) -> Optimism:
    """Efron's estimate: how much better each resample's pick does in that resample than in the sample.

    The same difference at the fixed ends has a mean of 0. It is subtracted, which removes most of the noise.
    """
    sample = resamples.sample.per_row(prevalence)
    resampled = resamples.resampled.per_row(prevalence)
    rows = np.arange(len(picks[0]))
    prices = objective.prices

    def excess(in_sample: Floats, in_resamples: Floats, end: int) -> float:
        differences = in_sample - in_resamples
        return float(np.mean(differences[rows, picks[end]] - differences[:, ends[end]]))

    def of_low_end(ledger: Ledger) -> Floats:
        return ledger.positives_cost(prices) + prices.review * ledger.flagged

    def of_high_end(ledger: Ledger) -> Floats:
        return ledger.negatives_cost(prices) - prices.review * ledger.flagged

    recall = -excess(sample.counts.tp / sample.counts.positives, resampled.counts.tp / resampled.counts.positives, 1)
    fpr = excess(sample.counts.fp / sample.counts.negatives, resampled.counts.fp / resampled.counts.negatives, 0)
    cost = excess(of_low_end(sample), of_low_end(resampled), 1) + excess(of_high_end(sample), of_high_end(resampled), 0)
    return Optimism(max(recall, 0.0), max(fpr, 0.0), max(cost, 0.0))
