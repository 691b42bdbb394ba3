"""Which rows choose a rule, and which measure it."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from cutline.analysis.cache import cached
from cutline.analysis.rows import part_columns
from cutline.analysis.rows.part_columns import Purpose
from cutline.analysis.rows.sampling import Sampling, sampling_notes, sampling_of, weighted
from cutline.analysis.rows.selection import Rows
from cutline.analysis.settings import Settings
from cutline.intake import limits
from cutline.intake.column import Column
from cutline.intake.labels import label_key
from cutline.text import Phrase
from cutline.text.messages import CutlineError, Note, QuestionError, note
from metrics_core.inputs import Ints

FEW_CLUSTERS = 30
_ORDER_OF_PARTS = ("train", "validation", "test", None)


@dataclass(frozen=True)
class Parts:
    choosing: Rows
    measured: Rows
    sides: tuple[Rows, ...] = ()
    """Every part of the split: training, validation, test, then any others."""
    folds: tuple[Rows, ...] = ()
    """Of the measured rows."""
    split_column: str | None = None
    fold_column: str | None = None
    cluster_column: str | None = None
    sampling: Sampling | None = None
    notes: tuple[Note, ...] = field(default=(), hash=False)

    @property
    def is_held_out(self) -> bool:
        return self.choosing is not self.measured


def partition(rows: Rows, settings: Settings) -> Parts:
    def column_name(given: str | None) -> str | None:
        return rows.data.table.column(given).name if given else None

    split = column_name(settings.split)
    fold = column_name(settings.fold)
    cluster = column_name(settings.cluster)
    group = column_name(settings.group)
    if settings.no_split:
        split = None
    elif split is None:
        split = _guessed_split(rows, group)
        if split is None and (settings.choose_on or settings.measure_on):
            raise CutlineError("parts_without_split")
    if settings.fold is None:
        fold = part_columns.fold(rows.data)
    sampling = sampling_of(rows.data, settings)
    parts = _parts(rows, split, fold, cluster, sampling, settings.choose_on, settings.measure_on)

    notes = [*parts.notes, *sampling_notes(parts.measured, sampling, split, settings)]
    for doubt in part_columns.doubts(rows.data, split, fold, cluster):
        # Whoever asks for all rows, or for the parts as segments, knows of the split.
        is_known = split or settings.no_split or doubt.values["column"] == group
        if not (doubt.code == "split_unclear" and is_known):
            notes.append(doubt)
    return replace(parts, notes=tuple(notes))


def _guessed_split(rows: Rows, group: str | None) -> str | None:
    columns = [column for column in part_columns.splits(rows.data) if column != group]
    if len(columns) > 1:
        raise QuestionError("which_split", "split", columns)
    return columns[0] if columns else None


@cached(keep=2)
def _parts(
    rows: Rows,
    split: str | None,
    fold: str | None,
    cluster: str | None,
    sampling: Sampling | None,
    choose_on: str | None,
    measure_on: str | None,
) -> Parts:
    table = rows.data.table
    if cluster:
        rows = replace(rows, all_clusters=cluster_codes(rows.data.used(pd.factorize(table.column(cluster).ids)[0])))
    if sampling:
        rows = weighted(rows, sampling, split)
    parts = _split(rows, table.column(split), choose_on, measure_on) if split else Parts(rows, rows)
    if fold and fold != split:
        parts = _with_folds(parts, table.column(fold))
    if cluster:
        parts = replace(parts, cluster_column=cluster, notes=(*parts.notes, *_cluster_notes(parts, cluster)))
    return replace(parts, sampling=sampling)


def _positions_by_value(rows: Rows, column: Column) -> tuple[dict[str, Ints], Ints]:
    """The positions of each value's rows, in the values' natural order; and those of the rows without a value."""
    if not column.has_labels or len(column.labels.keys) > limits.PARTS:
        raise CutlineError("too_many_parts", column=column.name, limit=limits.PARTS)
    labels = column.labels
    codes = rows.take_column(labels.codes)
    by_value = {labels.names[key]: np.flatnonzero(codes == code) for code, key in enumerate(labels.keys)}
    return {name: positions for name, positions in by_value.items() if len(positions)}, np.flatnonzero(codes < 0)


def _split(rows: Rows, column: Column, choose_on: str | None, measure_on: str | None) -> Parts:
    positions, unplaced = _positions_by_value(rows, column)
    purposes = {name: part_columns.purpose(column, name) for name in positions}
    names = sorted(positions, key=lambda name: _ORDER_OF_PARTS.index(purposes[name]))
    sides = {name: rows.select(positions[name], name, purposes[name] == "train") for name in names}

    def named(option: str, given: str) -> str:
        for name in names:
            if label_key(name) == label_key(given):
                return name
        raise QuestionError("unknown_part", option, names, part=given, column=column.name)

    def first_for(wanted: tuple[Purpose, ...], besides: str | None = None) -> str | None:
        for purpose in wanted:
            fitting = [name for name in names if purposes[name] == purpose and name != besides]
            if fitting:
                return next((name for name in fitting if label_key(name).startswith(purpose)), fitting[0])
        return None

    measured = first_for(("test", "validation", "train")) if measure_on is None else named("measure_on", measure_on)
    if measured is None or (measure_on is None and sides[measured].is_training and len(sides) > 1):
        raise QuestionError("which_part", "measure_on", names, column=column.name)
    chosen = first_for(("validation", "train"), measured) if choose_on is None else named("choose_on", choose_on)
    if chosen is None:
        others = [name for name in names if name != measured]
        is_one_of_two = len(others) == 1 and purposes[others[0]] is None
        chosen = others[0] if is_one_of_two else measured

    notes = [note("split", column=column.name, measured=measured, count=len(sides[measured]))]
    if sides[measured].is_training:
        notes.append(note("measured_on_training_rows", part=measured))
    if len(unplaced):
        notes.append(note("rows_in_no_part", count=len(unplaced), column=column.name))
    return Parts(sides[chosen], sides[measured], tuple(sides.values()), split_column=column.name, notes=tuple(notes))


def _with_folds(parts: Parts, column: Column) -> Parts:
    by_value, unplaced = _positions_by_value(parts.measured, column)
    folds = [parts.measured.select(positions, name) for name, positions in by_value.items()]
    if len(folds) < 2:
        return parts
    if len(unplaced):
        folds.append(parts.measured.select(unplaced, Phrase("segments.missing")))
    notes = (*parts.notes, note("folds", column=column.name, count=len(folds)))
    return replace(parts, folds=tuple(folds), fold_column=column.name, notes=notes)


def cluster_codes(ids: Ints) -> Ints:
    """The codes of a column's ids, where a row without a value (-1) is a cluster of its own."""
    codes = ids.copy()
    alone = np.flatnonzero(codes < 0)
    codes[alone] = codes.max() + 1 + np.arange(len(alone))
    return codes


def _cluster_notes(parts: Parts, column: str) -> list[Note]:
    count = int(np.count_nonzero(np.bincount(np.asarray(parts.measured.clusters))))
    notes = [note("few_clusters" if count < FEW_CLUSTERS else "clusters", column=column, count=count)]
    size = int(np.max(np.asarray(parts.measured.all_clusters))) + 1
    parts_per_cluster = np.zeros(size, int)
    for part in (parts.choosing, parts.measured) if parts.is_held_out else parts.folds:
        parts_per_cluster += np.bincount(np.asarray(part.clusters), minlength=size) > 0
    shared = int(np.count_nonzero(parts_per_cluster > 1))
    if shared:
        notes.append(note("clusters_shared", column=column, count=shared))
    return notes
