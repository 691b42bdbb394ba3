"""A sample that comes back with its truth filled in, beside the file that it was drawn from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from cutline.intake.column import TRUTHS, Column
from cutline.intake.pandas_versions import TEXT
from cutline.intake.read.join import id_codes
from cutline.intake.read.tidy import tidy
from cutline.intake.table import Table
from cutline.intake.vocabulary import SAMPLING_WEIGHT
from cutline.text.messages import CutlineError, note
from metrics_core.inputs import Ints


def is_drawn_from(sample: Table, whole: Table) -> bool:
    """Whether it has fewer rows, all the other's columns, and the weights that `cutline sample` writes."""
    has_columns = {*whole.columns, SAMPLING_WEIGHT} <= sample.columns.keys()
    return has_columns and len(sample.frame) < len(whole.frame) and not is_a_sample(whole)


def is_a_sample(table: Table) -> bool:
    return SAMPLING_WEIGHT in table.columns and not table.columns[SAMPLING_WEIGHT].is_missing().any()


def with_labels_of(sample: Table, whole: Table, join_on: Sequence[str]) -> Table:
    """All rows, with the sample's weights and whatever was filled in there. Those columns are empty in other rows."""
    keys = [whole.column(join_on[0])] if join_on else _key_columns(whole)
    positions = _positions(sample, whole, keys)
    frame = whole.frame.copy(deep=False)
    taken = []
    for name, column in sample.columns.items():
        if name not in whole.columns or _is_filled_in(column, whole.columns[name], positions):
            cells = column.cells.convert_dtypes() if column.cells.dtype.kind in "ib" else column.cells
            frame[name] = cells.set_axis(frame.index[positions]).reindex(frame.index)
            taken.append(name)
    joined = note("sample_joined", file=sample.name, whole=whole.name, count=len(positions), columns=tuple(taken))
    table = replace(
        whole,
        frame=frame,
        notes=(*whole.notes, *sample.notes, joined),
        decimal=whole.decimal if sample.decimal in (None, whole.decimal) else None,
        truth_source=sample.sources[0],
        join_on=tuple(join_on),
    )
    return tidy(table, has_stray_rows=False)


def _is_filled_in(returned: Column, original: Column, positions: Ints) -> bool:
    if returned.name == SAMPLING_WEIGHT or returned.named == "truth":
        return True
    return bool((original.unmarked.is_missing()[positions] & ~returned.unmarked.is_missing()).any())


def _key_columns(whole: Table) -> list[Column]:
    """An id, or else every column that has no gaps: rows that agree in all of them can stand in for each other."""
    complete = [column for column in whole.columns.values() if not column.unmarked.is_missing().any()]
    ids = [column for column in complete if column.named == "id" and column.cells.is_unique]
    return ids[:1] or [column for column in complete if column.named not in TRUTHS]


def _positions(sample: Table, whole: Table, keys: Sequence[Column]) -> Ints:
    """Where each row of the sample stands in the whole. Equal rows are matched in their order."""
    codes = pd.DataFrame({key.name: _codes(key, sample.columns[key.name]) for key in keys})
    if keys:
        groups = codes.groupby(list(codes.columns)).ngroup().to_numpy()
        in_whole, in_sample = (_numbered(side.astype(np.intp)) for side in np.split(groups, [len(whole.frame)]))
        positions = in_whole.get_indexer(in_sample)
    else:
        positions = np.full(len(sample.frame), -1)
    if (positions < 0).any():
        row = str(sample.frame.index[int(positions.argmin())])
        raise CutlineError("sample_unmatched", file=sample.name, whole=whole.name, row=row)
    return np.asarray(positions)


def _numbered(groups: Ints) -> pd.MultiIndex:
    return pd.MultiIndex.from_arrays([groups, pd.Series(groups).groupby(groups).cumcount()])


def _codes(original: Column, returned: Column) -> Ints:
    """Equal for equal cells, first of the one column and then of the other."""
    if original.is_continuous:
        # A spreadsheet drops the last digits.
        with np.errstate(over="ignore"):
            values = np.concatenate([original.numbers, returned.numbers]).astype(np.float32)
        return np.asarray(pd.factorize(values)[0])
    original_codes, returned_codes, _ = id_codes(_unescaped(original), _unescaped(returned))
    return np.concatenate([original_codes, returned_codes])


def _unescaped(column: Column) -> Column:
    """Without the apostrophe that keeps a spreadsheet from running a cell."""
    if column.is_typed_number:
        return column
    return replace(column, cells=column.cells.astype(TEXT).str.lstrip("'"))
