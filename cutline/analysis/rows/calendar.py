"""The rows of each period, with those whose truth is not known yet."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cutline.analysis.cache import cached
from cutline.analysis.rows.parts import Parts
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rows.unlabelled import Unlabelled, unlabelled_rows
from cutline.analysis.settings import Settings
from cutline.intake import dates, limits
from cutline.intake.table import Table
from cutline.text.messages import CutlineError
from metrics_core.inputs import Floats, Ints


@dataclass(frozen=True, eq=False)
class Calendar:
    every: dates.Every
    names: list[str]
    labelled: list[Rows]
    waiting: Unlabelled
    waiting_periods: Ints
    undated: int
    stand_for_waiting: bool
    """Whether the labelled rows are weighted to stand for the waiting ones."""

    def weights_beside_waiting(self, rows: Rows) -> Floats:
        """The weights of labelled rows where the waiting ones are counted too."""
        return np.ones(len(rows)) if rows.weight is None or self.stand_for_waiting else rows.weight


def calendar_of(parts: Parts, settings: Settings) -> Calendar | None:
    if not settings.time:
        return None
    return _calendar(parts.measured, parts, settings.time, settings.every, settings.date_order)


@cached(keep=2)
def _calendar(
    rows: Rows, parts: Parts, name: str, every: dates.Every | None, order: dates.DateOrder | None
) -> Calendar:
    unlabelled = _waiting(parts)
    waiting = unlabelled.table
    column = rows.data.table.column(name)
    table_rows = len(column.cells)
    has_later_dates = column.name in waiting.frame and len(waiting.frame) > 0
    if has_later_dates:
        # Read together, so that a late date settles day against month for the early ones.
        column = replace(column, cells=pd.concat([column.cells, waiting.frame[column.name]]))
    all_days = dates.days_of(column, order)
    days = np.concatenate([rows.take_column(all_days[:table_rows]), all_days[table_rows:]])
    every = every or dates.usual_length(days)
    names, codes = dates.periods_of(days, every)
    if not names:
        raise CutlineError("empty_column", column=name)
    if len(names) > limits.PERIODS:
        raise CutlineError("too_many_periods", column=name, count=len(names), limit=limits.PERIODS)
    waiting_periods = codes[len(rows) :] if has_later_dates else np.full(len(waiting.frame), -1)
    labelled = rows.split(names, codes[: len(rows)])
    stand_for_waiting = bool(parts.sampling and parts.sampling.labelled_by)
    return Calendar(every, names, labelled, unlabelled, waiting_periods, int((codes < 0).sum()), stand_for_waiting)


def _waiting(parts: Parts) -> Unlabelled:
    """The rows that lack only their truth and are in no other part of the split."""
    waiting = unlabelled_rows(parts.measured.data)
    if parts.sampling and parts.sampling.weight_column:
        # The weights already make the labelled rows stand for these.
        return replace(waiting, table=Table(waiting.table.frame[:0]), weights=waiting.weights[:0])
    if parts.split_column:
        return waiting.outside(
            parts.split_column, [str(side.name) for side in parts.sides if side is not parts.measured]
        )
    return waiting
