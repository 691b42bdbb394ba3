"""Predictions in the making: collects the columns that a task needs, and leaves out rows that lack a value."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.intake import limits
from cutline.intake.column import Column
from cutline.intake.labels import Codes
from cutline.intake.predictions import Model, Predictions, Roles, Task
from cutline.intake.table import Table
from cutline.messages import CutlineError, Note, note
from metrics_core.inputs import Bools, Floats


class Draft:
    def __init__(self, table: Table, roles: Roles, notes: Sequence[Note]) -> None:
        self.table, self.roles, self.notes = table, roles, list(notes)
        self._unusable: dict[str, Bools] = {}

    def columns(self, names: Sequence[str]) -> list[Column]:
        return [self.table.columns[name] for name in names]

    def remark(self, code: str, **values: object) -> None:
        if (new := note(code, **values)) not in self.notes:
            self.notes.append(new)

    def numbers(self, column: Column, finite: bool = False) -> Floats:
        values = column.checked_numbers()
        if finite and (huge := (values > limits.AMOUNT) | (values < -limits.AMOUNT)).any():
            raise CutlineError("infinite_value", column=column.name, **column.cell(int(huge.argmax())))
        self._require(column, np.isnan(values))
        return values

    def classes(self, column: Column, keys: Sequence[str]) -> Codes:
        """Each row's index among `keys`."""
        indices = column.labels.indices_in(keys)
        self._require(column, indices < 0)
        return indices

    def flags(self, column: Column, positive: str, keys: Sequence[str]) -> Bools:
        """Which rows hold `positive`, among those that hold it or one of `keys`."""
        return np.asarray(self.classes(column, [positive, *(key for key in keys if key != positive)]) == 0)

    def _require(self, column: Column, unusable: Bools) -> None:
        if unusable.any():
            self._unusable[column.name] = unusable
            stray = np.flatnonzero(unusable & ~column.is_missing())
            if len(stray):
                self.remark("stray_text", count=len(stray), column=column.name, **column.cell(int(stray[0])))

    def finish(
        self, task: Task, truth: NDArray[Any], models: Sequence[Model], classes: Sequence[str] = ()
    ) -> Predictions:
        """Keep the rows that every model has."""
        if len(models) > limits.MODELS:
            raise CutlineError("too_many_models", count=len(models), limit=limits.MODELS)
        weight = self._weights()
        keep = np.ones(len(truth), dtype=bool)
        for unusable in self._unusable.values():
            keep &= ~unusable
        if not keep.any():
            raise CutlineError("no_usable_rows", columns=tuple(self._unusable))
        if self._unusable:
            first = str(self.table.frame.index[int(keep.argmin())])
            self.remark("rows_left_out", count=int((~keep).sum()), columns=tuple(self._unusable), row=first)
        if weight is not None and (ignored := keep & (weight == 0)).any():
            keep &= ~ignored
            self.remark("zero_weights", count=int(ignored.sum()))
            if not keep.any():
                raise CutlineError("all_weights_zero", column=self.roles.weight)
        positions = None if keep.all() else np.flatnonzero(keep)

        def cut(values: NDArray[Any] | None) -> NDArray[Any] | None:
            return values if values is None or positions is None else values[positions]

        return Predictions(
            table=self.table,
            roles=replace(self.roles, task=task),
            task=task,
            truth=truth if positions is None else truth[positions],
            models=tuple(replace(each, score=cut(each.score), predicted=cut(each.predicted)) for each in models),
            weight=cut(weight),
            positions=positions,
            classes=tuple(classes),
            notes=(*self.table.notes, *self.notes),
        )

    def _weights(self) -> Floats | None:
        if not self.roles.weight:
            return None
        column = self.table.columns[self.roles.weight]
        weight = self.numbers(column)
        if (refused := (weight < 0) | (weight > 1e15)).any():
            raise CutlineError("bad_weight_cell", column=column.name, **column.cell(int(refused.argmax())))
        return weight


def side_by_side(columns: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """A table whose columns are each contiguous in memory, since each is sorted on its own."""
    return np.stack(columns).T
