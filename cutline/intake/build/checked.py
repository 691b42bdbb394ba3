"""Takes the columns that a task needs, checks their cells, and leaves out the rows that lack a value."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.intake import limits
from cutline.intake.column import Column
from cutline.intake.kinds import Task
from cutline.intake.labels import Codes
from cutline.intake.predictions import Model, Predictions, ScoreSource, column_source
from cutline.intake.propose import Proposal
from cutline.text import Phrase
from cutline.text.messages import CutlineError, note
from metrics_core.inputs import Bools, Floats, Ints


class CheckedColumns:
    """Remembers the notes and the unusable rows of each column that is taken, until `finish` applies them."""

    def __init__(self, proposal: Proposal) -> None:
        self.table = proposal.table
        self.roles = proposal.roles
        self.notes = list(proposal.notes)
        self.truths = proposal.truths
        self.columns = proposal.columns
        self.whole_models = proposal.whole_models
        self._unusable: dict[str, Bools] = {}

    def remark(self, code: str, **values: object) -> None:
        """Add a note, once."""
        new_note = note(code, **values)
        if new_note not in self.notes:
            self.notes.append(new_note)

    def numbers(self, column: Column, finite: bool = False) -> Floats:
        values = column.checked_numbers()
        if finite:
            huge = (values > limits.AMOUNT) | (values < -limits.AMOUNT)
            if huge.any():
                raise CutlineError("infinite_value", column=column.name, **column.cell(int(huge.argmax())))
        self._leave_out(column, np.isnan(values))
        return values

    def classes(self, column: Column, keys: Sequence[str]) -> Codes:
        """Each row's index among `keys`."""
        indices = column.labels.indices_in(keys)
        self._leave_out(column, indices < 0)
        return indices

    def flags(self, column: Column, positive: str, keys: Sequence[str]) -> Bools:
        """Which rows hold `positive`, among those that hold it or one of `keys`."""
        return np.asarray(self.classes(column, [positive, *(key for key in keys if key != positive)]) == 0)

    def _leave_out(self, column: Column, unusable: Bools) -> None:
        if unusable.any():
            self._unusable[column.name] = unusable
            stray = np.flatnonzero(unusable & ~column.is_missing())
            if len(stray):
                self.remark("stray_text", count=len(stray), column=column.name, **column.cell(int(stray[0])))

    def finish(
        self, task: Task, truth: NDArray[Any], models: Sequence[Model], classes: Sequence[str] = ()
    ) -> Predictions:
        """The predictions for the rows that every model has."""
        limits.require_models(len(models))
        weight = self._weights()
        positions = self._kept_positions(len(truth), weight)

        def kept(values: NDArray[Any] | None) -> NDArray[Any] | None:
            return values if values is None or positions is None else values[positions]

        file_model_names = [model.name for model in models]
        model_names = self._shown_names(file_model_names)
        class_names = self._shown_names(classes)
        roles = replace(self.roles, task=task)
        if task != "binary":
            if roles.lower_is_positive:
                raise CutlineError("lower_needs_binary")
            roles = replace(roles, positive=None, score_is=None)
        return Predictions(
            table=self.table,
            roles=roles,
            task=task,
            truth=truth if positions is None else truth[positions],
            models=tuple(
                replace(
                    model,
                    name=name,
                    score=kept(model.score),
                    predicted=kept(model.predicted),
                    sources=_sources(model, name),
                )
                for name, model in zip(model_names, models, strict=True)
            ),
            weight=kept(weight),
            positions=positions,
            classes=class_names,
            outputs=frozenset((*roles.score, *roles.predicted)),
            score_columns=roles.score,
            file_names=(*file_model_names, *classes),
            notes=(*self.table.notes, *self.notes),
        )

    def _kept_positions(self, row_count: int, weight: Floats | None) -> Ints | None:
        """The positions of the rows that are complete and have some weight, or None if all are."""
        keep = np.ones(row_count, dtype=bool)
        for unusable in self._unusable.values():
            keep &= ~unusable
        if not keep.any():
            raise CutlineError("no_usable_rows", columns=tuple(self._unusable))
        if self._unusable:
            first = str(self.table.frame.index[int(keep.argmin())])
            self.remark("rows_left_out", count=int((~keep).sum()), columns=tuple(self._unusable), row=first)
        if weight is not None:
            weightless = keep & (weight < limits.LIGHTEST_WEIGHT)
            if weightless.any():
                keep &= ~weightless
                self.remark("zero_weights", count=int(weightless.sum()))
                if not keep.any():
                    raise CutlineError("all_weights_zero", column=self.roles.weight)
        return None if keep.all() else np.flatnonzero(keep)

    def _shown_names(self, file_names: Sequence[str]) -> tuple[str, ...]:
        """The names as the user renamed them. They must stay distinct."""
        shown = tuple(self.roles.names.get(name) or name for name in file_names)
        for name, count in Counter(shown).items():
            if count > 1:
                raise CutlineError("name_taken", name=name)
        return shown

    def _weights(self) -> Floats | None:
        if not self.roles.weight:
            return None
        column = self.table.columns[self.roles.weight]
        weight = self.numbers(column)
        refused = (weight < 0) | (weight > limits.HEAVIEST_WEIGHT)
        if refused.any():
            raise CutlineError("bad_weight_cell", column=column.name, **column.cell(int(refused.argmax())))
        return weight


def side_by_side(columns: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """A table whose columns are each contiguous in memory, since each is sorted on its own."""
    return np.stack(columns).T


def _sources(model: Model, shown: str) -> tuple[ScoreSource, ...]:
    """Where the model's scores come from. A renamed model still names the file's column, which a rule is applied to."""
    sources = model.sources or (column_source(model.name),)
    if shown == model.name:
        return sources
    return tuple(
        replace(source, words=Phrase("phrase.renamed", {"name": shown, "source": source.words})) for source in sources
    )
