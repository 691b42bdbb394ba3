"""The amounts in cost columns: checked, summed along a ranking, and charged row by row."""

import numpy as np

from cutline.analysis.objective import Objective
from cutline.analysis.rows.selection import Rows
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.settings import LARGEST_AMOUNT
from cutline.intake.predictions import Predictions
from cutline.text.messages import CutlineError
from metrics_core.choice import Tally
from metrics_core.inputs import Floats
from metrics_core.ledger import Ledger
from metrics_core.points import Points
from metrics_core.ranked import Ranked

POSITIVE_CELLS = ("tp", "fn")


def require_amounts(data: Predictions, cell: str | None, name: str) -> None:
    """An amount may be missing only on rows that can never be in its cell. Without a cell, on none."""
    column = data.table.column(name)
    values = data.used(column.checked_numbers())
    needed = True if cell is None else data.truth == (cell in POSITIVE_CELLS)
    faults = {"amount_negative": values < 0, "amount_huge": values > LARGEST_AMOUNT}
    for code, rows in (faults | {"amount_missing": np.isnan(values) & needed}).items():
        if rows.any():
            at = int(rows.argmax() if data.positions is None else data.positions[rows.argmax()])
            raise CutlineError(code, column=column.name, count=int(rows.sum()), **column.cell(at))


def amounts(rows: Rows, name: str) -> Floats:
    values = rows.take(rows.data.used(rows.data.table.column(name).numbers))
    return np.nan_to_num(values) if np.isnan(values.sum()) else values


def ledger_at(ranking: Ranking, objective: Objective, points: Points) -> Ledger:
    sums = {cell: _sums(ranking, cell, name, points) for cell, name in objective.columns}
    return Ledger(Tally.of(points), sums)


def _sums(ranking: Ranking, cell: str, name: str, points: Points) -> Floats:
    rows, is_positive = ranking.rows, cell in POSITIVE_CELLS
    if rows.rest_of:
        whole, part = (_sums(ranking.on(each), cell, name, points) for each in rows.rest_of)
        return np.maximum(whole - part, 0.0)

    def rank() -> Ranked:
        weights = amounts(rows, name) if rows.weight is None else amounts(rows, name) * rows.weight
        return Ranked.of(np.asarray(ranking.values, float), ranking.truth == is_positive, weights)

    ranked = ranking.kept.get(("amounts", name, is_positive), rank)
    flagged = ranked.at_least(points.thresholds[::-1])[::-1]
    return flagged if cell in ("tp", "fp") else ranked.total - flagged


def candidates(ranking: Ranking, objective: Objective) -> tuple[Points, Ledger]:
    """The thresholds that can be best. Where flagging a negative never pays, they are those at positive rows."""
    prices, cells = objective.prices, dict(objective.columns)
    never_pays = prices.fp >= 0 >= prices.tn or (cells.get("fp") == cells.get("tn") and prices.fp >= prices.tn)
    is_whole = objective.review is not None or not never_pays

    def build() -> tuple[Points, Ledger]:
        points = ranking.kept.get("every_point", ranking.curve.points) if is_whole else ranking.curve.corners
        return points, ledger_at(ranking, objective, points)

    return ranking.kept.get(("candidates", objective.columns, is_whole), build)


def cell_costs(rows: Rows, objective: Objective) -> dict[str, Floats | float]:
    """What each row would cost in each cell."""
    prices = {cell: getattr(objective.prices, cell) for cell in ("tp", "fp", "fn", "tn")}
    return prices | {cell: prices[cell] * amounts(rows, name) for cell, name in objective.columns}
