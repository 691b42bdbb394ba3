"""What the box "Label these next" is about, and what its fields do."""

from dataclasses import replace

import numpy as np
import pandas as pd

from cutline.analysis.rows.picking import DEFAULT_ROWS, Pool, pool_of, with_unmatched
from cutline.analysis.rows.unlabelled import unlabelled_rows
from cutline.intake.column import TRUTHS, Column
from cutline.intake.predictions import Roles
from cutline.intake.propose.cuts import USUAL_THRESHOLD
from cutline.intake.read.returned import is_a_sample
from cutline.intake.table import Table
from cutline.intake.vocabulary import SAMPLING_WEIGHT
from cutline.text.messages import CutlineError, QuestionError
from cutline.ui.session.workspace import Workspace
from metrics_core.inputs import Bools

ROWS = "label_rows"
THRESHOLD = "label_threshold"
HALF_WIDTH = "label_half_width"
SCORE = "label_score"

_WITHOUT_TRUTH = ("no_truth", "which_truth_if_any", "empty_column", "one_column")


def is_offered(workspace: Workspace) -> bool:
    """Whether there are rows without a label: in the file, or in the one that it is a sample of."""
    if workspace.pending:
        proposal = workspace.pending.proposal
        is_asked = workspace.pending.error.code in _WITHOUT_TRUTH
        return is_asked and proposal is not None and not proposal.table.file_column
    data = workspace.evaluation.data
    if data.roles.weight or data.roles.model_column or data.table.file_column:
        return False  # a row is not one case
    return is_a_sample(data.table) or len(unlabelled_rows(data)) > 0


def is_uncorrected(workspace: Workspace) -> bool:
    return any(note.code == "uneven_labels" for note in workspace.evaluation.parts.notes)


def score_choices(workspace: Workspace) -> tuple[str, ...]:
    """The columns that could be the score of a file without truth, if there is doubt."""
    try:
        _pending_pool(workspace, ())
    except QuestionError as question:
        return question.candidates if question.option == "score" else ()
    return ()


def pool_and_threshold(workspace: Workspace) -> tuple[Pool, float]:
    """By the rule in use if it is a threshold on one column. Under any other rule, all rows have the same chance."""
    if workspace.pending:
        chosen = workspace.selection(SCORE, score_choices(workspace), "")
        pool = _pending_pool(workspace, (chosen,) if chosen else ())
        return pool, float(workspace.selected.get(THRESHOLD, USUAL_THRESHOLD))
    data = workspace.evaluation.data
    table = with_unmatched(data.table)
    is_used = np.zeros(len(table.frame), dtype=bool)
    is_used[data.used(np.arange(len(data.table.frame)))] = True
    # A marker or a stray word is no label.
    truths = tuple(replace(truth, cells=truth.cells.where(is_used)) for truth in map(table.column, data.roles.truth))
    weights = _weights_in_use(workspace, table, is_used)
    if data.task == "binary" and data.roles.score_is != "confidence":
        result = workspace.binary
        name = data.column_of(result.model)
        if name is not None:
            threshold = result.ranking.in_file_units(result.rule.value)
            return Pool(table, table.column(name), truths, result.model.sign, weights), threshold
    if is_uncorrected(workspace):
        raise CutlineError("correct_before_picking")
    return Pool(table, None, truths, weights=weights), USUAL_THRESHOLD


def _weights_in_use(workspace: Workspace, table: Table, is_used: Bools) -> Column | None:
    """Those of the evaluation, whether they were read or worked out."""
    measured = workspace.evaluation.parts.measured
    if measured.all_sampling_weights is None:
        return None
    weights = np.full(len(table.frame), np.nan)
    weights[is_used] = measured.all_sampling_weights
    return Column(SAMPLING_WEIGHT, pd.Series(weights, table.frame.index))


def _pending_pool(workspace: Workspace, score: tuple[str, ...]) -> Pool:
    assert workspace.proposal is not None
    given = workspace.intake.options.roles
    roles = Roles(score=given.score or score, lower_is_positive=given.lower_is_positive, ignore=given.ignore)
    return replace(pool_of(workspace.proposal.table, roles), truths=())


def rows_to_pick(workspace: Workspace, pool: Pool) -> int:
    return min(int(float(workspace.selected.get(ROWS, DEFAULT_ROWS))), pool.available)


def set_number(workspace: Workspace, name: str, value: float | None) -> None:
    """None gives the default."""
    if value is None:
        workspace.selected.pop(name, None)
        return
    if name == ROWS:
        _require_offered(workspace)
        pool, _ = pool_and_threshold(workspace)
        pool.require_room(value)
    if name == HALF_WIDTH and not 0 < value < float("inf"):
        raise CutlineError("bad_half_width")
    workspace.selected[name] = repr(value)


def to_label(workspace: Workspace) -> pd.DataFrame:
    """With an empty column for the truth, if the file has none."""
    _require_offered(workspace)
    pool, threshold = pool_and_threshold(workspace)
    picked = pool.picked(rows_to_pick(workspace, pool), threshold)
    has_empty_truth = any(
        column.named in TRUTHS and column.is_missing().all() for column in pool.table.columns.values()
    )
    if pool.truths or has_empty_truth or pool.table.has("truth"):
        return picked
    return picked.assign(truth=None)


def _require_offered(workspace: Workspace) -> None:
    """Another tab may have changed the data since the box was drawn."""
    if not is_offered(workspace):
        raise CutlineError("nothing_to_label")
