"""Which rows choose a rule, and which measure it."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from cutline.analysis.rows import part_columns
from cutline.analysis.rows.part_columns import Purpose
from cutline.analysis.rows.selection import Rows
from cutline.analysis.settings import Settings
from cutline.intake import limits
from cutline.intake.column import Column
from cutline.intake.labels import label_key
from cutline.text import Phrase
from cutline.text.messages import CutlineError, Note, QuestionError, note
from metrics_core.inputs import Ints

FEW_CLUSTERS = 30


@dataclass(frozen=True, eq=False)
class Parts:
    choosing: Rows
    measured: Rows
    sides: list[Rows] = field(default_factory=list)
    """Every part of the split: training, validation, test, then any others."""
    folds: list[Rows] = field(default_factory=list)
    """Of the measured rows."""
    split_column: str | None = None
    fold_column: str | None = None
    cluster_column: str | None = None
    notes: tuple[Note, ...] = ()

    @property
    def is_held_out(self) -> bool:
        return self.choosing is not self.measured


def partition(rows: Rows, settings: Settings) -> Parts:
    table = rows.data.table
    split, fold, cluster, group = (
        name and table.column(name).name for name in (settings.split, settings.fold, settings.cluster, settings.group)
    )
    if settings.no_split:
        split = None
    elif not split:
        guessed = [each for each in rows.memo.get("splits", lambda: part_columns.splits(rows.data)) if each != group]
        if len(guessed) > 1:
            raise QuestionError("which_split", "split", guessed)
        split = next(iter(guessed), None)
    if not split and not settings.no_split and (settings.choose_on or settings.measure_on):
        raise CutlineError("parts_without_split")
    if fold is None:
        fold = rows.memo.get("fold", lambda: part_columns.fold(rows.data))

    def build() -> Parts:
        own = Rows(rows.data, all_clusters=_clusters(rows, table.column(cluster))) if cluster else rows
        parts = _split(own, table.column(split), settings) if split else Parts(own, own)
        parts = _with_folds(parts, table.column(fold)) if fold and fold != split else parts
        return replace(parts, cluster_column=cluster or None, notes=(*parts.notes, *_cluster_notes(parts, cluster)))

    parts = rows.partitions.get((split, fold, cluster, settings.choose_on, settings.measure_on), build)
    taken = (split, fold, cluster)
    doubts = rows.memo.get(("doubts", *taken), lambda: part_columns.doubts(rows.data, taken))
    # Whoever asks for all rows, or for the parts as segments, knows of the split.
    is_known = split or settings.no_split
    doubts = [
        each for each in doubts if each.code != "split_unclear" or not (is_known or each.values["column"] == group)
    ]
    return replace(parts, notes=(*parts.notes, *doubts))


def _values(rows: Rows, column: Column) -> tuple[dict[str, Ints], Ints]:
    """The positions of each value's rows, in the values' natural order; and those of the rows without a value."""
    if not column.has_labels or len(column.labels.keys) > limits.PARTS:
        raise CutlineError("too_many_parts", column=column.name, limit=limits.PARTS)
    labels = column.labels
    codes = rows.take(rows.data.used(labels.codes))
    found = {labels.names[key]: np.flatnonzero(codes == code) for code, key in enumerate(labels.keys)}
    return {name: own for name, own in found.items() if len(own)}, np.flatnonzero(codes < 0)


def _split(rows: Rows, column: Column, settings: Settings) -> Parts:
    values, unplaced = _values(rows, column)
    purposes = {name: part_columns.purpose(column, name) for name in values}
    order = sorted(values, key=lambda name: ("train", "validation", "test", None).index(purposes[name]))
    sides = {name: rows.select(values[name], name, purposes[name] == "train") for name in order}

    def pick(option: str, given: str | None, wanted: tuple[Purpose, ...], besides: str | None = None) -> str | None:
        if given is not None:
            if found := [name for name in sides if label_key(name) == label_key(given)]:
                return found[0]
            raise QuestionError("unknown_part", option, order, part=given, column=column.name)
        for each in wanted:
            found = [name for name in sides if purposes[name] == each and name != besides]
            if found:
                return next((name for name in found if label_key(name).startswith(each)), found[0])
        return None

    measured = pick("measure_on", settings.measure_on, ("test", "validation", "train"))
    if measured is None or (settings.measure_on is None and sides[measured].is_training and len(sides) > 1):
        raise QuestionError("which_part", "measure_on", order, column=column.name)
    others = [name for name in sides if name != measured and purposes[name] is None]
    chosen = pick("choose_on", settings.choose_on, ("validation", "train"), measured)
    chosen = chosen or (others[0] if len(others) == 1 == len(sides) - 1 else measured)
    notes = [note("split", column=column.name, measured=measured, count=len(sides[measured]))]
    notes += [note("measured_on_training_rows", part=measured)] * sides[measured].is_training
    notes += [note("rows_in_no_part", count=len(unplaced), column=column.name)] * bool(len(unplaced))
    return Parts(sides[chosen], sides[measured], list(sides.values()), split_column=column.name, notes=tuple(notes))


def _with_folds(parts: Parts, column: Column) -> Parts:
    values, unplaced = _values(parts.measured, column)
    folds = [parts.measured.select(own, name) for name, own in values.items()]
    if len(folds) < 2:
        return parts
    folds += [parts.measured.select(unplaced, Phrase("segments.missing"))] * bool(len(unplaced))
    found = note("folds", column=column.name, count=len(folds))
    return replace(parts, folds=folds, fold_column=column.name, notes=(*parts.notes, found))


def _clusters(rows: Rows, column: Column) -> Ints:
    """A row without a value is a cluster of its own."""
    codes = rows.data.used(pd.factorize(column.ids)[0])
    alone = np.flatnonzero(codes < 0)
    codes[alone] = codes.max() + 1 + np.arange(len(alone))
    return codes


def _cluster_notes(parts: Parts, column: str | None) -> list[Note]:
    if (clusters := parts.measured.clusters) is None:
        return []
    count = int(np.count_nonzero(np.bincount(clusters)))
    apart = [parts.choosing, parts.measured] if parts.is_held_out else parts.folds
    size = int(np.max(np.asarray(parts.measured.all_clusters))) + 1
    seen = sum((np.bincount(np.asarray(each.clusters), minlength=size) > 0 for each in apart), np.zeros(size, int))
    shared = int(np.count_nonzero(seen > 1))
    return [
        note("few_clusters" if count < FEW_CLUSTERS else "clusters", column=column, count=count),
        *[note("clusters_shared", column=column, count=shared)] * bool(shared),
    ]
