"""The rows of each period, with those whose truth is not known yet."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cutline.analysis.cache import cached
from cutline.analysis.rows.parts import Parts
from cutline.analysis.rows.selection import Rows
from cutline.analysis.settings import Settings
from cutline.intake import dates, limits
from cutline.intake.labels import label_key
from cutline.intake.predictions import Model
from cutline.intake.table import Table
from cutline.text.messages import CutlineError
from metrics_core.inputs import Floats, Ints


@dataclass(frozen=True, eq=False)
class Calendar:
    every: dates.Every
    names: list[str]
    labelled: list[Rows]
    waiting: Table
    """The rows that have predictions but no truth."""
    waiting_periods: Ints
    waiting_weights: Floats
    undated: int

    def waiting_scores(self, model: Model) -> Floats:
        return _scores_in(self.waiting, model)


def calendar_of(parts: Parts, settings: Settings) -> Calendar | None:
    if not settings.time:
        return None
    return _calendar(parts.measured, parts, settings.time, settings.every, settings.date_order)


@cached(keep=2)
def _calendar(
    rows: Rows, parts: Parts, name: str, every: dates.Every | None, order: dates.DateOrder | None
) -> Calendar:
    waiting, weights = _waiting(parts)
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
    return Calendar(every, names, labelled, waiting, waiting_periods, weights, int((codes < 0).sum()))


def _waiting(parts: Parts) -> tuple[Table, Floats]:
    """The rows that lack only their truth and are in no other part of the split; and their weights."""
    data = parts.measured.data
    table = data.table
    is_left_out = np.zeros(len(table.frame), dtype=bool)
    if data.positions is not None:
        is_left_out[:] = True
        is_left_out[data.positions] = False
    frame = table.frame[is_left_out]
    if table.unmatched is not None and len(table.unmatched) and data.outputs <= set(table.unmatched.columns):
        frame = pd.concat([frame, table.unmatched])
    left_out = Table(frame, decimal=table.decimal)
    weights = left_out.column(data.roles.weight).numbers if data.roles.weight else np.ones(len(frame))
    keep = weights > 0
    for name in data.outputs & left_out.columns.keys():
        keep &= ~left_out.columns[name].is_missing()
    for model in data.models:
        if model.gives_numbers:
            keep &= ~np.isnan(_scores_in(left_out, model))
    if parts.split_column:
        other_parts = {label_key(str(side.name)) for side in parts.sides if side is not parts.measured}
        keep &= ~frame[parts.split_column].map(lambda part: label_key(str(part)) in other_parts).to_numpy(bool)
    return Table(frame[keep], decimal=table.decimal), weights[keep]


def _scores_in(table: Table, model: Model) -> Floats:
    """In the file's units. With several classes or labels, a row's largest."""
    if not len(table.frame):
        return np.zeros(0)
    return np.asarray(np.max([source.term.on(table) for source in model.sources], axis=0))
