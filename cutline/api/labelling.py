"""`cutline.sample_to_label`: the rows whose labels would teach most."""

import math
from numbers import Integral, Real

import pandas as pd

from cutline.analysis.rows.picking import DEFAULT_ROWS, Pool, pool_of
from cutline.api.evaluate import Columns, Data
from cutline.api.sources import Sources
from cutline.intake.numbers import DecimalMark
from cutline.intake.propose.cuts import USUAL_THRESHOLD
from cutline.intake.read import read_files
from cutline.intake.vocabulary import SAMPLING_WEIGHT
from cutline.text.messages import CutlineError


def sample_to_label(
    table: Data,
    rows: int = DEFAULT_ROWS,
    threshold: float = USUAL_THRESHOLD,
    seed: int = 0,
    *,
    score: str | None = None,
    lower_is_positive: str | None = None,
    truth: str | None = None,
    sampling_weight: str | None = None,
    truth_file: "Data | None" = None,
    join_on: Columns = None,
    sheet: str | None = None,
    decimal: DecimalMark | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Rows to label, with all their columns and `sampling_weight`. Add their truth, and pass them to `evaluate`.

    If some rows have a label already, they follow the new rows, with the weights for both rounds together.

    Args:
        table: The predictions, in any form that `evaluate` takes. It needs no truth. A DataFrame keeps its index.
        rows: How many new rows to pick.
        threshold: The score from which a row is flagged. Most labels go to the flagged rows and those near it.
        seed: The same seed picks the same rows.
        score, lower_is_positive: The score's column, if it is not to be guessed; or one whose low values are positive.
        truth: The column with the labels so far, if it is not to be guessed.
        sampling_weight: Their weights, if the column has another name. Without any, they count as picked by the score.
        truth_file, join_on: The last round, filled in, or another table of labels; and the id column.
        sheet, decimal, encoding: How to read a file that leaves them open.

    Raises:
        CutlineError: The input is refused. Its `code` names the cause.
    """
    for name, value in (("rows", rows), ("seed", seed)):
        if not isinstance(value, Integral) or value < 0:
            raise CutlineError("bad_setting", setting=name, value=str(value))
    roles = {"score": score, "lower_is_positive": lower_is_positive, "truth": truth, "sampling_weight": sampling_weight}
    reading = {"join_on": join_on, "sheet": sheet, "decimal": decimal, "encoding": encoding}
    pool = read_pool(Sources.of(table, truth_file, None, roles | reading))
    picked = pool.picked(int(rows), checked_threshold(threshold), int(seed))
    if not isinstance(table, pd.DataFrame):
        return picked.reset_index(drop=True)
    # The caller's own cells, index and types. A table's rows are numbered from 1.
    original = table.iloc[picked.index - 1]
    added = [SAMPLING_WEIGHT]
    if truth_file is not None:
        added += [column.name for column in pool.truths]
    return original.assign(**{name: picked[name].array for name in added})


def read_pool(sources: Sources) -> Pool:
    table = read_files(*sources.files(), sources.options.reading)
    if table.file_column:
        raise CutlineError("sample_of_several_files")
    return pool_of(table, sources.options.roles, sources.options.settings.sampling_weight)


def checked_threshold(threshold: object) -> float:
    if not isinstance(threshold, Real) or not math.isfinite(threshold):
        raise CutlineError("bad_setting", setting="threshold", value=str(threshold))
    return float(threshold)
