"""The line that a ranking by stakes draws over the amount and the score."""

from dataclasses import dataclass

import numpy as np

from cutline.analysis.scores.pricing import amounts
from cutline.analysis.tasks.binary.result import BinaryResult
from metrics_core.inputs import Floats

_DOTS = 600


@dataclass(frozen=True, eq=False)
class Boundary:
    column: str
    amounts: Floats
    scores: Floats
    """The lowest that is flagged at each amount."""
    plain_threshold: float
    positives: tuple[Floats, Floats]
    negatives: tuple[Floats, Floats]
    """The amounts and scores of a few rows."""


def boundary(plain: BinaryResult, weighed: BinaryResult) -> Boundary | None:
    """None unless the stakes come from one column."""
    objective, ranking = plain.objective, plain.ranking
    [column, *others] = {name for _, name in objective.columns}
    own = amounts(plain.rows, column)
    if others or not own.any():
        return None
    grid, cut = (
        np.geomspace(own[own > 0].min(), own.max(), 120),
        float(np.clip(np.nan_to_num(weighed.rule.value, nan=1), 0, 1)),
    )
    cells = {
        cell: getattr(objective.prices, cell) * (grid if cell in dict(objective.columns) else 1 + 0 * grid)
        for cell in ("tp", "fp", "fn", "tn")
    }
    miss, alarm = np.maximum(cells["fn"] - cells["tp"], 0), np.maximum(cells["fp"] - cells["tn"], 0)
    with np.errstate(invalid="ignore"):
        scores = np.nan_to_num(cut * alarm / (cut * alarm + (1 - cut) * miss), nan=1.0)

    def dots(is_positive: bool) -> tuple[Floats, Floats]:
        at = np.flatnonzero((ranking.truth == is_positive) & (own > 0))
        at = at[:: len(at) // _DOTS + 1]
        return own[at], ranking.values[at].astype(float)

    return Boundary(column, grid, scores, plain.rule.value, dots(True), dots(False))
