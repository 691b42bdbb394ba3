"""Takes the columns that a task needs, checks their cells, and leaves out the rows that lack a value."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.intake import limits
from cutline.intake.column import Column
from cutline.intake.labels import Codes
from cutline.intake.predictions import Model, Predictions, ScoreSource, Task, column_source
from cutline.intake.propose import Proposal
from cutline.text import Phrase
from cutline.text.messages import CutlineError, note
from metrics_core.inputs import Bools, Floats


class CheckedColumns:
    def __init__(self, proposal: Proposal) -> None:
        self.table, self.roles, self.notes = proposal.table, proposal.roles, list(proposal.notes)
        self.truths, self.columns = proposal.truths, proposal.columns
        self._unusable: dict[str, Bools] = {}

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

        roles, names = self.roles, (*(each.name for each in models), *classes)
        shown = [roles.names.get(name) or name for name in names]
        for own in (shown[: len(models)], shown[len(models) :]):
            if repeated := [name for name, count in Counter(own).items() if count > 1]:
                raise CutlineError("name_taken", name=repeated[0])
        if task != "binary" and roles.lower_is_positive:
            raise CutlineError("lower_needs_binary")
        return Predictions(
            table=self.table,
            roles=replace(roles, task=task)
            if task == "binary"
            else replace(roles, task=task, positive=None, score_is=None),
            task=task,
            truth=truth if positions is None else truth[positions],
            models=tuple(
                Model(name, cut(each.score), cut(each.predicted), _sources(each, name), each.sign)
                for name, each in zip(shown, models, strict=False)
            ),
            weight=cut(weight),
            positions=positions,
            classes=tuple(shown[len(models) :]),
            outputs=frozenset((*roles.score, *roles.predicted)),
            file_names=names,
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


def _sources(model: Model, shown: str) -> tuple[ScoreSource, ...]:
    """A rule goes on naming the file's column, since that is what it will be applied to."""
    own = model.sources or (column_source(model.name),)
    renamed = (replace(each, words=Phrase("phrase.renamed", {"name": shown, "source": each.words})) for each in own)
    return own if shown == model.name else tuple(renamed)
