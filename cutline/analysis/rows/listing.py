"""The rows of the file behind a number."""

from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np
import pandas as pd

from cutline.analysis.cache import cached
from cutline.analysis.rows.selection import Rows
from cutline.analysis.scores.ranking import Ranking
from metrics_core.inputs import Floats, Ints

Outcome = Literal["fn", "fp", "tp", "tn"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)

_LEADING_OUTPUTS = 4


def rows_in_cell(ranking: Ranking, ends: Sequence[float], cell: Outcome, limit: int | None = None) -> pd.DataFrame:
    """One cell of the matrix, the model's most confident calls first. `ends` are a threshold's."""
    if limit is None:
        positions, scores = _by_confidence(ranking, cell, None)
    else:
        positions, scores = _most_confident(ranking, cell, limit)
    high, low = ends
    is_flagged = scores >= (low if cell in ("tp", "fn") else high)
    in_cell = is_flagged if cell in ("tp", "fp") else ~is_flagged
    return table_rows(ranking.rows, positions[in_cell], ranking.source_columns)


def _by_confidence(ranking: Ranking, cell: Outcome, limit: int | None) -> tuple[Ints, Floats]:
    positions = np.flatnonzero(ranking.truth == (cell in ("tp", "fn")))
    scores = ranking.values[positions].astype(np.float64)
    order = largest(scores if cell in ("tp", "fp") else -scores, limit)
    return positions[order], scores[order]


@cached(keep=8)
def _most_confident(ranking: Ranking, cell: Outcome, limit: int) -> tuple[Ints, Floats]:
    """These are the same at every threshold, which only cuts the list short."""
    return _by_confidence(ranking, cell, limit)


def largest(values: Floats, limit: int | None) -> Ints:
    """The positions of the largest values, in falling order."""
    if limit is None or len(values) <= limit:
        return np.argsort(-values, kind="stable")
    top = np.sort(np.argpartition(-values, limit)[:limit])
    return top[np.argsort(-values[top], kind="stable")]


def table_rows(rows: Rows, positions: Ints, first: Sequence[str] = ()) -> pd.DataFrame:
    """As the file has them, indexed by their row numbers there. The truth and the predictions lead."""
    data = rows.data
    frame = rows.in_file(positions)
    if not first:
        outputs = [name for name in frame.columns if name in data.outputs]
        first = [*data.roles.truth, *outputs[:_LEADING_OUTPUTS]]
    return frame[[name for name in dict.fromkeys((*first, *frame.columns)) if name in frame.columns]]
