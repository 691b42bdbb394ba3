"""The amounts in cost columns: checked, summed along a ranking, and charged row by row."""

import numpy as np

from cutline.analysis.cache import cached
from cutline.analysis.objective import Objective
from cutline.analysis.rows.selection import Rows
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.settings import CELLS, LARGEST_AMOUNT
from cutline.intake.predictions import Predictions
from cutline.text.messages import CutlineError
from metrics_core.choice import Tally
from metrics_core.inputs import Floats
from metrics_core.ledger import Ledger
from metrics_core.points import Points
from metrics_core.ranked import Ranked

POSITIVE_CELLS = ("tp", "fn")
FLAGGED_CELLS = ("tp", "fp")
CostColumns = tuple[tuple[str, str], ...]


@cached(keep=8)
def require_amounts(data: Predictions, cell: str | None, name: str) -> None:
    """An amount may be missing only on rows that can never be in its cell. Without a cell, on none."""
    column = data.table.column(name)
    values = data.used(column.checked_numbers())
    is_missing = np.isnan(values)
    if cell is not None:
        is_missing &= data.truth == (cell in POSITIVE_CELLS)
    faults = {"amount_negative": values < 0, "amount_huge": values > LARGEST_AMOUNT, "amount_missing": is_missing}
    for code, is_faulty in faults.items():
        if is_faulty.any():
            first = is_faulty.argmax() if data.positions is None else data.positions[is_faulty.argmax()]
            raise CutlineError(code, column=column.name, count=int(is_faulty.sum()), **column.cell(int(first)))


def amounts(rows: Rows, name: str) -> Floats:
    values = rows.take_column(rows.data.table.column(name).numbers)
    return np.nan_to_num(values) if np.isnan(values.sum()) else values


def ledger_at(ranking: Ranking, objective: Objective, points: Points) -> Ledger:
    """The counts and the amounts in each cell at these points."""
    return _ledger(ranking, objective.columns, points)


def _ledger(ranking: Ranking, columns: CostColumns, points: Points) -> Ledger:
    return Ledger(Tally.of(points), {cell: _sums(ranking, cell, name, points) for cell, name in columns})


def _sums(ranking: Ranking, cell: str, name: str, points: Points) -> Floats:
    if ranking.rows.rest_of:
        whole, part = (_sums(ranking.on(rows), cell, name, points) for rows in ranking.rows.rest_of)
        return np.maximum(whole - part, 0.0)
    ranked = _ranked_amounts(ranking, name, cell in POSITIVE_CELLS)
    flagged = ranked.at_least(points.thresholds[::-1])[::-1]
    return flagged if cell in FLAGGED_CELLS else ranked.total - flagged


@cached(keep=4)
def _ranked_amounts(ranking: Ranking, name: str, of_positives: bool) -> Ranked:
    weights = amounts(ranking.rows, name)
    if ranking.rows.weight is not None:
        weights = weights * ranking.rows.weight
    return Ranked.of(np.asarray(ranking.values, float), ranking.truth == of_positives, weights)


def candidates(ranking: Ranking, objective: Objective) -> tuple[Points, Ledger]:
    """The thresholds that can be best. Where flagging a negative never pays, they are those at positive rows."""
    prices = objective.prices
    columns = dict(objective.columns)
    if columns.get("fp") == columns.get("tn"):
        alarms_can_pay = prices.fp < prices.tn
    else:
        alarms_can_pay = prices.fp < 0 or prices.tn > 0
    return _candidates(ranking, objective.columns, objective.review is not None or alarms_can_pay)


@cached(keep=2)
def _candidates(ranking: Ranking, columns: CostColumns, at_every_score: bool) -> tuple[Points, Ledger]:
    points = _every_point(ranking) if at_every_score else ranking.curve.corners
    return points, _ledger(ranking, columns, points)


@cached()
def _every_point(ranking: Ranking) -> Points:
    return ranking.curve.points()


def cell_costs(rows: Rows, objective: Objective) -> dict[str, Floats | float]:
    """What each row would cost in each cell."""
    costs = {cell: getattr(objective.prices, cell) for cell in CELLS}
    for cell, name in objective.columns:
        costs[cell] = costs[cell] * amounts(rows, name)
    return costs
