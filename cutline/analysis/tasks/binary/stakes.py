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
    objective = plain.objective
    columns = dict(objective.columns)
    column, *other_columns = set(columns.values())
    row_amounts = amounts(plain.rows, column)
    if other_columns or not row_amounts.any():
        return None
    grid = np.geomspace(row_amounts[row_amounts > 0].min(), row_amounts.max(), 120)
    cut = float(np.clip(np.nan_to_num(weighed.rule.value, nan=1), 0, 1))

    def cost(cell: str) -> Floats:
        price: float = getattr(objective.prices, cell)
        return price * grid if cell in columns else np.full(len(grid), price)

    miss = np.maximum(cost("fn") - cost("tp"), 0)
    alarm = np.maximum(cost("fp") - cost("tn"), 0)
    with np.errstate(invalid="ignore"):
        scores = np.nan_to_num(cut * alarm / (cut * alarm + (1 - cut) * miss), nan=1.0)

    def dots(is_positive: bool) -> tuple[Floats, Floats]:
        positions = np.flatnonzero((plain.ranking.truth == is_positive) & (row_amounts > 0))
        step = len(positions) // _DOTS + 1
        positions = positions[::step]
        return row_amounts[positions], plain.ranking.values[positions].astype(float)

    return Boundary(column, grid, scores, plain.rule.value, dots(True), dots(False))
