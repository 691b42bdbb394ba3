"""Join a file of predictions to a file of true values on an id column."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from cutline.intake import vocabulary
from cutline.intake.column import Column
from cutline.intake.table import Table
from cutline.messages import CutlineError, Note, QuestionError, note


def join(predictions: Table, truth: Table, on: Sequence[str] = ()) -> Table:
    """Keep the rows whose id stands exactly once in each file. `on` is one name, or one for each file."""
    names = on or [_shared_id(predictions, truth)]
    left_id, right_id = predictions.column(names[0]), truth.column(names[-1])
    as_numbers = all(each.cells.dtype.kind in "iuf" for each in (left_id, right_id))
    left, right = _ids(left_id, as_numbers), _ids(right_id, as_numbers)
    repeated = pd.concat([ids[ids.duplicated() & ids.notna()] for ids in (left, right)])
    notes: list[Note] = []
    for table, own, other in ((predictions, left, right), (truth, right, left)):
        problems = {
            "duplicate_ids": own.duplicated(keep=False) & own.notna(),
            "unmatched_ids": ~own.isin(other.dropna()),
        }
        notes += [
            note(code, count=int(rows.sum()), file=table.source.name, ids=tuple(map(_spelled, own[rows].unique()[:5])))
            for code, rows in problems.items()
            if rows.any()
        ]
    right = right[right.notna() & ~right.isin(repeated)]
    position = pd.Index(right).get_indexer(pd.Index(left))
    if (position < 0).all():
        raise CutlineError("no_matching_ids", column=left_id.name)

    frame = predictions.frame[position >= 0]
    added = truth.frame.loc[right.index[position[position >= 0]]].drop(columns=right_id.name).set_axis(frame.index)
    true_names = {vocabulary.fold(name): name for name in added.columns}
    for name in frame.columns:
        # A submission often names its prediction after the truth.
        if twin := name if name in added.columns else true_names.get(vocabulary.fold(name)):
            same = frame[name].equals(added[twin])
            frame = frame.drop(columns=name) if same else frame.rename(columns={name: _free_name(twin, frame, added)})
    return replace(
        predictions,
        frame=pd.concat([frame, added], axis=1),
        notes=(*predictions.notes, *truth.notes, *notes),
        decimal=predictions.decimal if predictions.decimal == (truth.decimal or predictions.decimal) else None,
        rows_dropped=predictions.rows_dropped + len(left) - len(frame),
        truth_source=truth.source,
        truth_columns=tuple(added.columns),
        join_on=(left_id.name, right_id.name),
    )


def _free_name(name: str, *frames: pd.DataFrame) -> str:
    while any(name in frame.columns for frame in frames):
        name = f"predicted_{name}"
    return name


def _shared_id(predictions: Table, truth: Table) -> str:
    others = {vocabulary.fold(name) for name in truth.columns}
    shared = [each for each in predictions.columns.values() if vocabulary.fold(each.name) in others]
    distinct = [each for each in shared if not each.is_continuous and each.cells.nunique() > len(each.cells) / 2]
    named = [each for each in shared if each.words & vocabulary.IDENTIFIER]
    for candidates in (named, distinct):
        if len(candidates) == 1:
            return candidates[0].name
    raise QuestionError("which_id", "join_on", [each.name for each in shared] or list(predictions.columns))


def _ids(column: Column, as_numbers: bool) -> "pd.Series[Any]":
    if as_numbers:
        return column.cells
    text = column.cells.astype(str).str.strip()
    return text.str.removesuffix(".0") if column.cells.dtype.kind == "f" else text


def _spelled(value: Any) -> str:
    return "" if pd.isna(value) else str(value).removesuffix(".0")
