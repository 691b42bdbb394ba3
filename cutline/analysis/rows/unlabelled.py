"""The rows that have predictions but no truth, and whether they differ from those that have one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cutline.analysis.cache import cached
from cutline.intake import dates
from cutline.intake.column import Column
from cutline.intake.labels import label_key
from cutline.intake.predictions import Model, Predictions, ScoreSource
from cutline.intake.table import Table
from cutline.text.messages import CutlineError, Note
from cutline.text.numbers import percent
from metrics_core.inputs import Bools, Floats
from metrics_core.sampling import is_uneven, label_likelihood, unlabelled_range

_TIME_BINS = 50
_FEWEST_UNLABELLED = 10


@dataclass(frozen=True, eq=False)
class Unlabelled:
    data: Predictions
    table: Table
    weights: Floats

    def __len__(self) -> int:
        return len(self.weights)

    def scores(self, model: Model) -> Floats:
        """In the file's units. With several classes or labels, a row's largest."""
        if not len(self):
            return np.zeros(0)
        return np.asarray(np.max([source.term.on(self.table) for source in model.sources], axis=0), dtype=float)

    def outside(self, split_column: str, parts: list[str]) -> "Unlabelled":
        """Without the rows of these parts of the split."""
        keys = set(map(label_key, parts))
        cells = self.table.frame[split_column] if split_column in self.table.frame else pd.Series("", range(len(self)))
        keep = ~cells.map(lambda part: label_key(str(part)) in keys).to_numpy(bool)
        return replace(
            self, table=Table(self.table.frame[keep], decimal=self.table.decimal), weights=self.weights[keep]
        )

    def column_of_all(self, name: str) -> Column:
        """The labelled rows' cells, and then these rows'."""
        column = self.data.table.column(name)
        labelled = column.cells if self.data.positions is None else column.cells.iloc[self.data.positions]
        if not len(self):
            return replace(column, cells=labelled)
        return replace(column, cells=pd.concat([labelled, self.table.column(column.name).cells], ignore_index=True))

    @property
    def is_labelled(self) -> Bools:
        """For the rows of `column_of_all`."""
        return np.arange(self.data.rows + len(self)) < self.data.rows


@cached()
def unlabelled_rows(data: Predictions) -> Unlabelled:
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
            keep &= ~np.isnan(Unlabelled(data, left_out, weights).scores(model))
    if keep.all():
        return Unlabelled(data, left_out, weights)
    return Unlabelled(data, Table(frame[keep], decimal=table.decimal), weights[keep])


def labelled_scores(model: Model) -> Floats:
    """As `Unlabelled.scores` gives them."""
    scores = np.asarray(model.predicted, dtype=float) if model.score is None else model.sign * model.score
    return np.asarray(scores.max(axis=1)) if scores.ndim == 2 else scores


@dataclass(frozen=True, eq=False)
class _UnevenScores:
    """Scores that may have decided which rows got a label."""

    model: Model
    sources: tuple[ScoreSource, ...]
    scores: Floats
    is_labelled: Bools


@cached(keep=2)
def unevenness(data: Predictions, split_column: str | None, time: str | None) -> list[Note]:
    """A warning if some scores were labelled more often than others, within one part and one stretch of time."""
    unlabelled = unlabelled_rows(data)
    if len(unlabelled) < _FEWEST_UNLABELLED:
        return []
    # Models agree a good deal, so all can look uneven. Only the one that picked the rows corrects for it.
    likeliest = max(
        _uneven_scores(unlabelled, _chances_of_a_label(unlabelled, split_column, time)),
        key=lambda uneven: label_likelihood(uneven.scores, uneven.is_labelled),
        default=None,
    )
    return [] if likeliest is None else _warnings(unlabelled, likeliest)


def _uneven_scores(unlabelled: Unlabelled, chances: Floats) -> Iterator[_UnevenScores]:
    data = unlabelled.data
    for model in data.models:
        if not (model.gives_numbers or data.task == "binary"):
            continue
        for sources, scores in _scores_of_all_rows(unlabelled, model):
            is_known = ~np.isnan(scores)
            candidate = _UnevenScores(model, sources, scores[is_known], unlabelled.is_labelled[is_known])
            tests = 1 if sources is model.sources else len(model.sources)
            if is_uneven(candidate.scores, candidate.is_labelled, chances[is_known], tests):
                yield candidate


def _scores_of_all_rows(unlabelled: Unlabelled, model: Model) -> Iterator[tuple[tuple[ScoreSource, ...], Floats]]:
    """The model's one score or its largest, and then each class's or label's; with where they come from."""
    yield model.sources, np.concatenate([labelled_scores(model), unlabelled.scores(model)])
    if model.score is not None and model.score.ndim == 2:
        for index, of_class in enumerate(model.score.T):
            source = model.source(index)
            yield (source,), np.concatenate([model.sign * of_class, source.term.on(unlabelled.table)])


def _warnings(unlabelled: Unlabelled, uneven: _UnevenScores) -> list[Note]:
    """`column` is what to correct by, if the labels allow it and the scores are one column."""
    data = unlabelled.data
    model = uneven.model
    columns = {name for source in uneven.sources for name in source.term.columns}
    gap = unlabelled_range(uneven.scores, uneven.is_labelled)
    column = columns.pop() if len(columns) == 1 and gap is None and not data.roles.weight else None
    values = {"labelled": data.rows, "unlabelled": len(unlabelled), "model": model.name, "column": column}
    notes = [Note("uneven_labels", values, is_urgent=True)]
    if gap is not None and is_least_suspect(data, model, uneven.scores, gap):
        notes.append(Note("recall_unknown", {"share": percent(gap[2])}, is_urgent=True))
    return notes


def is_least_suspect(data: Predictions, model: Model, scores: Floats, gap: tuple[float, float, float]) -> bool:
    """Whether a range of scores is the one that a binary model clears first."""
    low, high, _ = gap
    return data.task == "binary" and bool(low == scores.min() if model.sign > 0 else high == scores.max())


def _chances_of_a_label(unlabelled: Unlabelled, split_column: str | None, time: str | None) -> Floats:
    """Each row's, from its part and its date alone. Rows whose truth has not arrived yet thus count for nothing."""
    is_labelled = unlabelled.is_labelled
    cells = np.zeros(len(is_labelled), np.intp)
    days = _days(unlabelled, time)
    if days is not None:
        is_dated = ~np.isnan(days)
        edges = np.quantile(days[is_dated], np.arange(1, _TIME_BINS) / _TIME_BINS)
        last_label = days[is_dated & is_labelled].max(initial=-np.inf)
        cells = np.where(is_dated, 1 + np.searchsorted(np.union1d(edges, [last_label]), days), 0)
    if split_column and split_column in unlabelled.table.frame:
        parts = unlabelled.column_of_all(split_column).labels.codes + 1
        cells = cells * (parts.max() + 1) + parts
    return np.asarray((np.bincount(cells, is_labelled) / np.maximum(np.bincount(cells), 1))[cells])


def _days(unlabelled: Unlabelled, time: str | None) -> Floats | None:
    """Each row's date as a number, from the named column or else the first that holds dates."""
    data = unlabelled.data
    names = [time] if time else [name for name in data.table.columns if data.is_spare(name)]
    for name in names:
        column = data.table.column(name)
        if column.name in unlabelled.table.frame and dates.looks_like_dates(column):
            try:
                days = dates.days_of(unlabelled.column_of_all(name))
            except CutlineError:
                continue  # whoever asks for periods hears why
            if not np.isnat(days).all():
                return np.where(np.isnat(days), np.nan, days.astype(np.int64))
    return None
