"""Join a file of predictions to a file of true values on an id column."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from cutline.intake import vocabulary
from cutline.intake.column import OUTPUTS, Column
from cutline.intake.pandas_versions import TEXT
from cutline.intake.table import Table
from cutline.text.messages import CutlineError, Note, QuestionError, note
from metrics_core.inputs import Ints


def join(predictions: Table, truth: Table, on: Sequence[str] = ()) -> Table:
    """Keep the rows whose id stands once in each file. `on` is one name, or one for each file."""
    names = on or [_shared_id(predictions, truth)]
    ids = predictions.column(names[0]), truth.column(names[-1])
    codes, size = _coded(*ids)
    uses = [np.bincount(each, minlength=size) for each in codes]
    # Most ids repeat in a file with a row for each case and model.
    if np.count_nonzero(uses[0][1:] > 1) > np.count_nonzero(uses[0][1:] == 1):
        uses[0] = np.minimum(uses[0], 1)
    uses[0][0] = uses[1][0] = 0
    notes = [*predictions.notes, *truth.notes]
    for side, table in enumerate((predictions, truth)):
        problems = {"duplicate_ids": uses[side][codes[side]] > 1, "unmatched_ids": uses[1 - side][codes[side]] == 0}
        for code, rows in problems.items():
            examples = ids[side].ids[rows].head(100).dropna().astype(TEXT).str.removesuffix(".0").unique()[:5]
            notes += [note(code, count=int(rows.sum()), file=table.name, ids=(*examples,))] if rows.any() else []
    is_matched = ((uses[0] == 1) & (uses[1] == 1))[codes[0]]
    if not is_matched.any():
        raise CutlineError("no_matching_ids", column=ids[0].name)
    position = np.zeros(size, dtype=np.intp)
    position[codes[1]] = np.arange(len(codes[1]))
    frame = predictions.frame[is_matched]
    added = truth.frame.drop(columns=ids[1].name).iloc[position[codes[0][is_matched]]].set_axis(frame.index)
    return replace(
        predictions,
        frame=pd.concat([_without_twins(frame, added, predictions, notes), added], axis=1),
        notes=tuple(notes),
        decimal=predictions.decimal if predictions.decimal == (truth.decimal or predictions.decimal) else None,
        rows_dropped=predictions.rows_dropped + len(is_matched) - len(frame),
        unmatched=predictions.frame[uses[1][codes[0]] == 0],
        truth_source=truth.sources[0],
        truth_columns=tuple(added.columns),
        join_on=(ids[0].name, ids[1].name),
    )


def _coded(left: Column, right: Column) -> tuple[list[Ints], int]:
    """Equal ids get equal codes, from 1; a missing id gets 0."""
    sides = [left.ids, right.ids]
    if left.cells.dtype.kind != right.cells.dtype.kind:
        # Where one file holds numbers, 007 and 7.0 can only be 7.
        sides = [each.astype(TEXT).str.replace(r"^0*(\d+)(\.0*)?$", r"\1", regex=True) for each in sides]
    codes, distinct = pd.factorize(pd.concat(sides))
    return np.split(codes + 1, [len(left.cells)]), len(distinct) + 1


def _without_twins(frame: pd.DataFrame, added: pd.DataFrame, predictions: Table, notes: list[Note]) -> pd.DataFrame:
    """A column named as in the truth file is a copy, an older truth, or a submission's prediction."""
    true_names = {vocabulary.fold(name): name for name in added.columns}
    has_outputs = any(each.named in OUTPUTS and each.name not in added for each in predictions.columns.values())
    for name in frame.columns:
        if twin := name if name in added.columns else true_names.get(vocabulary.fold(name)):
            is_copy = frame[name].equals(added[twin])
            if is_copy or (has_outputs and not predictions.columns[name].is_score_like):
                frame = frame.drop(columns=name)
                notes += [note("column_replaced", column=name)] * (not is_copy)
                continue
            while twin in frame.columns or twin in added.columns:
                twin = f"predicted_{twin}"
            frame = frame.rename(columns={name: twin})
    return frame


def _shared_id(predictions: Table, truth: Table) -> str:
    others = {vocabulary.fold(name): each for name, each in truth.columns.items()}
    pairs = [(each, others.get(vocabulary.fold(name))) for name, each in predictions.columns.items()]
    shared = [own for own, other in pairs if other and not (own.is_row_number or other.is_row_number)]
    named = [each for each in shared if each.words & vocabulary.IDENTIFIER]
    varied = [
        each for each in shared if not each.is_continuous and each.sample.cells.nunique() > len(each.sample.cells) / 2
    ]
    for candidates in (named, [each for each in named if each in varied], varied):
        if len(candidates) == 1:
            return candidates[0].name
    raise QuestionError("which_id", "join_on", [each.name for each in shared] or list(predictions.columns))
