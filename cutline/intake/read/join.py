"""Join a file of predictions to a file of true values on an id column, or on request by the order of the rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from cutline.intake import vocabulary
from cutline.intake.column import OUTPUTS, Column
from cutline.intake.pandas_versions import TEXT
from cutline.intake.table import FileColumn, Table
from cutline.text.messages import CutlineError, Note, QuestionError, note
from metrics_core.inputs import Bools, Ints

# The questions to which joining by order is an answer.
WITHOUT_SHARED_ID = ("which_id", "which_case_in_files", "file_lacks_id")
_MISSING_ID = 0


def join(predictions: Table, truth: Table, on: Sequence[str] = ()) -> Table:
    """The rows whose id stands once in each file, with both files' columns. `on` is one name, or one for each file."""
    names = on or [_shared_id(predictions, truth)]
    prediction_ids = predictions.column(names[0])
    truth_ids = truth.column(names[-1])
    prediction_codes, truth_codes, code_count = id_codes(prediction_ids, truth_ids)
    # How many rows have each id.
    prediction_counts = np.bincount(prediction_codes, minlength=code_count)
    truth_counts = np.bincount(truth_codes, minlength=code_count)
    prediction_counts[_MISSING_ID] = 0
    truth_counts[_MISSING_ID] = 0
    # Most ids repeat in a file with a row for each case and model.
    if np.count_nonzero(prediction_counts > 1) > np.count_nonzero(prediction_counts == 1):
        prediction_counts = np.minimum(prediction_counts, 1)

    has_no_truth = truth_counts[prediction_codes] == 0
    notes = [*predictions.notes, *truth.notes]
    notes += _id_notes("duplicate_ids", predictions, prediction_ids, prediction_counts[prediction_codes] > 1)
    notes += _id_notes("unmatched_ids", predictions, prediction_ids, has_no_truth)
    notes += _id_notes("duplicate_ids", truth, truth_ids, truth_counts[truth_codes] > 1)
    notes += _id_notes("unmatched_ids", truth, truth_ids, prediction_counts[truth_codes] == 0)

    is_matched = ((prediction_counts == 1) & (truth_counts == 1))[prediction_codes]
    if not is_matched.any():
        raise CutlineError("no_matching_ids", column=prediction_ids.name)
    truth_row_of_code = np.zeros(code_count, dtype=np.intp)
    truth_row_of_code[truth_codes] = np.arange(len(truth_codes))
    truth_rows = truth_row_of_code[prediction_codes[is_matched]]
    frame = predictions.frame[is_matched]
    truth_frame = truth.frame.drop(columns=truth_ids.name).iloc[truth_rows].set_axis(frame.index)
    return replace(
        _joined(predictions, truth, frame, truth_frame, notes),
        rows_dropped=predictions.rows_dropped + len(is_matched) - len(frame),
        unmatched=predictions.frame[has_no_truth],
        join_on=(prediction_ids.name, truth_ids.name),
    )


def join_by_order(predictions: Table, truth: Table) -> Table:
    """Each row with the truth's row in the same place. With several files of predictions, the place in its own."""
    frame = predictions.frame
    places = np.arange(len(frame)) % len(truth.frame)
    ids = [name for name, column in truth.columns.items() if column.named == "id" and predictions.has(name)]
    truth_frame = truth.frame.drop(columns=ids).iloc[places].set_axis(frame.index)
    joined = _joined(predictions, truth, frame, truth_frame, [*predictions.notes, *truth.notes])
    return replace(joined, is_joined_by_order=True)


def require_same_order(first: Table, second: Table) -> None:
    """Raises an error if the numbers of rows differ, or if an id shows that the rows stand in another order."""
    files = {"file": first.name, "other": second.name}
    if len(first.frame) != len(second.frame):
        raise CutlineError("row_counts_differ", count=len(first.frame), rows=len(second.frame), **files)
    for name, column in first.columns.items():
        if column.named == "id" and second.has(name):
            codes, other_codes, _ = id_codes(column, second.column(name))
            if (codes != other_codes).any() and np.array_equal(np.sort(codes), np.sort(other_codes)):
                raise CutlineError("orders_differ", column=name, **files)


def _joined(
    predictions: Table, truth: Table, frame: pd.DataFrame, truth_frame: pd.DataFrame, notes: Sequence[Note]
) -> Table:
    """The table of two frames whose rows match."""
    frame, renamed, clash_notes = _without_name_clashes(frame, truth_frame, predictions)
    return replace(
        predictions,
        frame=pd.concat([frame, truth_frame], axis=1),
        notes=(*notes, *clash_notes),
        decimal=predictions.decimal if truth.decimal in (None, predictions.decimal) else None,
        truth_source=truth.sources[0],
        truth_columns=tuple(truth_frame.columns),
        renamed=renamed,
    )


def _id_notes(code: str, table: Table, ids: Column, is_affected: Bools) -> list[Note]:
    """A note that counts the affected rows and quotes some of their ids, or none if no row is affected."""
    if not is_affected.any():
        return []
    examples = ids.ids[is_affected].head(100).dropna().astype(TEXT).str.removesuffix(".0").unique()[:5]
    return [note(code, count=int(is_affected.sum()), file=table.name, ids=tuple(examples))]


def id_codes(left: Column, right: Column) -> tuple[Ints, Ints, int]:
    """Each column's ids as codes, and the number of codes. Equal ids get equal codes, from 1; a missing id gets 0."""
    sides = [left.ids, right.ids]
    if left.cells.dtype.kind != right.cells.dtype.kind:
        # Where one file holds numbers, 007 and 7.0 can only be 7.
        sides = [ids.astype(TEXT).str.replace(r"^0*(\d+)(\.0*)?$", r"\1", regex=True) for ids in sides]
    codes, distinct = pd.factorize(pd.concat(sides))
    left_codes, right_codes = np.split(codes + 1, [len(left.cells)])
    return left_codes, right_codes, len(distinct) + 1


def _without_name_clashes(
    frame: pd.DataFrame, truth_frame: pd.DataFrame, predictions: Table
) -> tuple[pd.DataFrame, dict[str, FileColumn], list[Note]]:
    """`frame` with no column named as in the truth file, its new names, and a note for each column that was lost.

    Such a column is a copy or an older truth, which is dropped, or a submission's prediction, which is renamed.
    """
    truth_names = {vocabulary.fold(name): name for name in truth_frame.columns}
    has_other_outputs = any(
        column.named in OUTPUTS and column.name not in truth_frame for column in predictions.columns.values()
    )
    renamed = {}
    notes = []
    for name in frame.columns:
        truth_name = name if name in truth_frame.columns else truth_names.get(vocabulary.fold(name))
        if not truth_name:
            continue
        if frame[name].equals(truth_frame[truth_name]):
            frame = frame.drop(columns=name)
        elif has_other_outputs and not predictions.columns[name].is_score_like:
            frame = frame.drop(columns=name)
            notes.append(note("column_replaced", column=name))
        else:
            new_name = truth_name
            while new_name in frame.columns or new_name in truth_frame.columns:
                new_name = f"predicted_{new_name}"
            frame = frame.rename(columns={name: new_name})
            renamed[new_name] = FileColumn(name)
    return frame, renamed, notes


def _shared_id(predictions: Table, truth: Table) -> str:
    """The name of the one column in both files that looks like an id. Without exactly one, the user is asked."""
    truth_columns = {vocabulary.fold(name): column for name, column in truth.columns.items()}
    shared = []
    for name, column in predictions.columns.items():
        counterpart = truth_columns.get(vocabulary.fold(name))
        if counterpart is not None and not column.is_row_number and not counterpart.is_row_number:
            shared.append(column)
    named_as_id = [column for column in shared if column.words & vocabulary.IDENTIFIER]
    mostly_unique = [column for column in shared if _is_mostly_unique(column)]
    both = [column for column in named_as_id if column in mostly_unique]
    for candidates in (named_as_id, both, mostly_unique):
        if len(candidates) == 1:
            return candidates[0].name
    choices = [column.name for column in shared] if shared else list(predictions.columns)
    raise QuestionError("which_id", "join_on", choices)


def _is_mostly_unique(column: Column) -> bool:
    """Whether it holds text or whole numbers that seldom repeat."""
    return not column.is_continuous and column.sample.cells.nunique() > len(column.sample.cells) / 2
