"""Bootstrap resamples of the counts and amounts along a ranking, for the steady choice."""

from dataclasses import dataclass

import numpy as np

from cutline.analysis.cache import cached
from cutline.analysis.objective import Objective
from cutline.analysis.rules.priced_choice import (
    FEWEST_RESAMPLES,
    RESAMPLED_POINTS,
    RESAMPLES,
    ledger_of_sums,
    resampling_blocks,
)
from cutline.analysis.scores.pricing import ledger_at
from cutline.analysis.scores.ranking import Ranking
from metrics_core.choice import Tally
from metrics_core.inputs import Floats
from metrics_core.ledger import Ledger
from metrics_core.points import Points


@dataclass(frozen=True, eq=False)
class Resamples:
    points: Points
    sample: Ledger
    resampled: Ledger
    """With a first axis that runs over the resamples."""

    def one(self, index: int) -> Ledger:
        counts = self.resampled.counts
        tp = counts.tp[index]
        fp = counts.fp[index]
        amounts = {cell: sums[index] for cell, sums in self.resampled.amounts.items()}
        return Ledger(Tally(tp, fp, tp[-1], fp[-1]), amounts)


def resamples_of(ranking: Ranking, objective: Objective) -> Resamples | None:
    """None if the rows are too few to resample."""
    if not ranking.has_both_classes:
        return None
    if objective.is_plain and ranking.rows.all_clusters is None:
        points, sums = _drawn_counts(ranking)
    else:
        points, blocks = resampling_blocks(ranking, objective)
        if blocks is None:
            return None
        sums, _ = blocks.resample(RESAMPLES)
    sums = sums[sums[:, :2, -1].all(axis=1)]
    if len(sums) < FEWEST_RESAMPLES:
        return None
    return Resamples(points, ledger_at(ranking, objective, points), ledger_of_sums(sums.swapaxes(0, 1), objective))


@cached()
def _drawn_counts(ranking: Ranking) -> tuple[Points, Floats]:
    """The positives and the negatives at or above each point, in each resample. No row is read again."""
    points = ranking.curve.points(RESAMPLED_POINTS)
    sizes = np.diff([points.tp, points.fp], axis=1, prepend=0)
    rows = int(sizes.sum()) if ranking.curve.counted else len(ranking.rows)
    drawn = np.random.default_rng(0).multinomial(rows, sizes.ravel() / sizes.sum(), RESAMPLES)
    return points, drawn.reshape(RESAMPLES, *sizes.shape).cumsum(axis=2) * (sizes.sum() / rows)
