"""The rows of each period, with those whose truth is not known yet."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cutline.analysis.cache import cached, cached_property
from cutline.analysis.rows.parts import Parts, cluster_codes
from cutline.analysis.rows.selection import Rows, positions_by_code
from cutline.analysis.rows.unlabelled import Unlabelled, unlabelled_rows
from cutline.analysis.settings import Settings
from cutline.intake import dates, limits
from cutline.intake.column import Column
from cutline.intake.kinds import DateOrder, Every
from cutline.intake.table import Table
from cutline.text.messages import CutlineError
from metrics_core.inputs import Floats, Ints


@dataclass(frozen=True, eq=False)
class Calendar:
    parts: Parts
    rows: Rows
    """The labelled rows that it covers, with or without a date."""
    every: Every
    names: list[str]
    labelled: list[Rows]
    waiting: Unlabelled
    waiting_positions: list[Ints]
    """Of each period's rows among the waiting ones."""
    undated: int
    follows_training: bool
    """Whether most training rows are older than all of these."""

    @property
    def is_of_measured_rows(self) -> bool:
        return self.rows is self.parts.measured

    @property
    def stand_for_waiting(self) -> bool:
        """Whether the labelled rows are weighted to stand for the waiting ones."""
        return bool(self.parts.sampling and self.parts.sampling.labelled_by)

    @property
    def is_sampled(self) -> bool:
        """Whether a period's labelled and waiting rows together are still only a weighted sample of it."""
        return self.rows.is_sampled and not self.stand_for_waiting

    def weights(self, index: int) -> Floats:
        """Of a period's labelled rows and then its waiting ones, such that no case counts twice."""
        rows = self.labelled[index]
        weights = None if self.stand_for_waiting else rows.weight
        if weights is None:
            weights = np.ones(len(rows))
        return np.concatenate([weights, self.waiting.weights[self.waiting_positions[index]]])

    @cached_property
    def clusters(self) -> list[Ints | None]:
        """Of the same rows, from 0 in each period. None where they are independent and no weighted sample."""
        if self.is_sampled:
            return [rows.clusters for rows in self.labelled]
        if not self.parts.cluster_column:
            return [None] * len(self.names)
        if not len(self.waiting):
            return [rows.clusters for rows in self.labelled]
        data = self.rows.data
        column = _with_waiting(data.table.column(self.parts.cluster_column), self.waiting)
        codes = cluster_codes(pd.factorize(column.ids)[0])
        of_labelled = data.used(codes[: len(data.table.frame)])
        of_waiting = codes[len(data.table.frame) :]
        return [
            pd.factorize(np.concatenate([rows.take(of_labelled), of_waiting[positions]]))[0]
            for rows, positions in zip(self.labelled, self.waiting_positions, strict=True)
        ]

    @cached_property
    def choosing_rows(self) -> list[int]:
        """How many of each period's rows are in a part that is set aside to choose the rule."""
        is_choosing = np.zeros(self.rows.data.rows, dtype=bool)
        if self.parts.is_held_out:
            is_choosing[self.parts.choosing.index] = True
        return [int(rows.take(is_choosing).sum()) for rows in self.labelled]


def measured_calendar(parts: Parts, settings: Settings) -> Calendar | None:
    """Of the measured rows alone."""
    if not settings.time:
        return None
    return _calendar(parts.measured, parts, settings.time, settings.every, settings.date_order)


def calendar_of(parts: Parts, settings: Settings) -> Calendar | None:
    """Of every row that did not train the model, since a split by date leaves the measured rows few periods.

    It is of the measured rows alone if those are training rows, or if the others would make too many periods.
    """
    measured = measured_calendar(parts, settings)
    if not settings.time or measured is None or not parts.sides or parts.measured.is_training:
        return measured
    return _widened(measured, settings.time, settings.every, settings.date_order)


@cached()
def _widened(measured: Calendar, name: str, every: Every | None, order: DateOrder | None) -> Calendar:
    parts = measured.parts
    is_covered = np.ones(parts.measured.data.rows, dtype=bool)
    for side in parts.sides:
        if side.is_training:
            is_covered[side.index] = False
    rows = replace(parts.measured, index=np.flatnonzero(is_covered), name="")
    if len(rows) == len(parts.measured) and len(_waiting(parts, rows)) == len(measured.waiting):
        return measured
    try:
        return _calendar(rows, parts, name, every, order)
    except CutlineError as error:
        if error.code != "too_many_periods":
            raise
        return measured


@cached(keep=2)
def _calendar(rows: Rows, parts: Parts, name: str, every: Every | None, order: DateOrder | None) -> Calendar:
    waiting = _waiting(parts, rows)
    column = rows.data.table.column(name)
    table_rows = len(column.cells)
    has_later_dates = column.name in waiting.table.frame
    # Read together, so that a late date settles day against month for the early ones.
    all_days = dates.days_of(_with_waiting(column, waiting) if has_later_dates else column, order)
    days = np.concatenate([rows.take_column(all_days[:table_rows]), all_days[table_rows:]])
    every = every or dates.usual_length(days)
    names, codes = dates.periods_of(days, every)
    if not names:
        raise CutlineError("empty_column", column=name)
    if len(names) > limits.PERIODS:
        raise CutlineError("too_many_periods", column=name, count=len(names), limit=limits.PERIODS)
    labelled = [replace(period, stands_alone=True) for period in rows.split(names, codes[: len(rows)])]
    waiting_positions = positions_by_code(codes[len(rows) :], len(names))

    first_day = np.nanmin(days)
    training_days = [side.take_column(all_days[:table_rows]) for side in parts.sides if side.is_training]
    follows_training = any(np.mean(of_side < first_day) > 0.5 for of_side in training_days)
    undated = int((codes < 0).sum())
    return Calendar(parts, rows, every, names, labelled, waiting, waiting_positions, undated, follows_training)


def _with_waiting(column: Column, waiting: Unlabelled) -> Column:
    """The table's cells, and then those of the waiting rows, which are empty if their file lacks the column."""
    if not len(waiting):
        return column
    later = waiting.table.frame.reindex(columns=[column.name])[column.name]
    return replace(column, cells=pd.concat([column.cells, later], ignore_index=True))


def _waiting(parts: Parts, covered: Rows) -> Unlabelled:
    """The rows that lack only their truth, and are in no part of the split that is left out."""
    waiting = unlabelled_rows(covered.data)
    if parts.sampling and parts.sampling.weight_column:
        # The weights already make the labelled rows stand for these.
        return replace(waiting, table=Table(waiting.table.frame[:0]), weights=waiting.weights[:0])
    if not parts.split_column:
        return waiting
    if covered is parts.measured:
        left_out = [side for side in parts.sides if side is not covered]
    else:
        left_out = [side for side in parts.sides if side.is_training]
    return waiting.outside(parts.split_column, [str(side.name) for side in left_out])
