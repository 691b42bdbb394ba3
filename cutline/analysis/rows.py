"""The rows of the file behind a number."""

from typing import Literal, get_args

import numpy as np
import pandas as pd

from cutline.analysis.binary import BinaryResult
from cutline.intake.predictions import Predictions
from metrics_core.inputs import Floats, Ints

Outcome = Literal["fn", "fp", "tp", "tn"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)


def rows_in_cell(data: Predictions, result: BinaryResult, cell: Outcome, limit: int | None = None) -> pd.DataFrame:
    """One cell of the matrix, the model's most confident calls first."""
    problem = result.problem
    is_flagged, is_positive = cell in ("tp", "fp"), cell in ("tp", "fn")

    def rank() -> Ints:
        rows = np.flatnonzero(problem.truth == is_positive)
        scores = problem.values[rows].astype(np.float64)
        return rows[largest(scores if is_flagged else -scores, limit)]

    # A class's most confident rows are the same at every threshold, which only cuts the list short.
    ranked = rank() if limit is None else problem.memo.get(("rows", cell, limit), rank)
    return table_rows(data, ranked[(problem.values[ranked] >= result.point.threshold) == is_flagged])


def largest(values: Floats, limit: int | None) -> Ints:
    """The positions of the largest values, in falling order."""
    if limit is None or len(values) <= limit:
        return np.argsort(-values, kind="stable")
    top = np.sort(np.argpartition(-values, limit)[:limit])
    return top[np.argsort(-values[top], kind="stable")]


def table_rows(data: Predictions, rows: Ints) -> pd.DataFrame:
    """Rows of the predictions as the file has them, indexed by their row numbers there."""
    return data.table.frame.iloc[rows if data.positions is None else data.positions[rows]]
