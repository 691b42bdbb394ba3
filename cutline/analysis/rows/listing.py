"""The rows of the file behind a number."""

from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np
import pandas as pd

from cutline.analysis.rows.selection import Rows
from cutline.analysis.scores.ranking import Ranking
from metrics_core.inputs import Floats, Ints

Outcome = Literal["fn", "fp", "tp", "tn"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)


def rows_in_cell(ranking: Ranking, ends: Sequence[float], cell: Outcome, limit: int | None = None) -> pd.DataFrame:
    """One cell of the matrix, the model's most confident calls first. `ends` are a threshold's."""
    is_flagged, is_positive = cell in ("tp", "fp"), cell in ("tp", "fn")

    def rank() -> tuple[Ints, Floats]:
        own = np.flatnonzero(ranking.truth == is_positive)
        scores = ranking.values[own].astype(np.float64)
        order = largest(scores if is_flagged else -scores, limit)
        return own[order], scores[order]

    # A class's most confident rows are the same at every threshold, which only cuts the list short.
    positions, scores = rank() if limit is None else ranking.memo.get(("rows", cell, limit), rank)
    return table_rows(ranking.rows, positions[(scores >= ends[is_positive]) == is_flagged], ranking.source_columns)


def largest(values: Floats, limit: int | None) -> Ints:
    """The positions of the largest values, in falling order."""
    if limit is None or len(values) <= limit:
        return np.argsort(-values, kind="stable")
    top = np.sort(np.argpartition(-values, limit)[:limit])
    return top[np.argsort(-values[top], kind="stable")]


def table_rows(rows: Rows, positions: Ints, first: Sequence[str] = ()) -> pd.DataFrame:
    """As the file has them, indexed by their row numbers there. The truth and the predictions lead."""
    data, own = rows.data, rows.among_all(positions)
    frame = data.table.frame.iloc[own if data.positions is None else data.positions[own]]
    leading = first or (*data.roles.truth, *[name for name in frame.columns if name in data.outputs][:4])
    return frame[[name for name in dict.fromkeys((*leading, *frame.columns)) if name in frame.columns]]
