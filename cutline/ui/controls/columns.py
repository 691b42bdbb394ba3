"""The columns that the controls offer."""

from cutline.analysis.cache import cached
from cutline.analysis.rows.grouping import segment_columns
from cutline.analysis.rows.selection import Rows
from cutline.intake import dates, vocabulary
from cutline.intake.column import Column
from cutline.ui.session.workspace import Workspace

_MOST_LISTED = 200


def _spare_columns(rows: Rows) -> list[Column]:
    names = [name for name in segment_columns(rows.data) if rows.data.is_spare(name)]
    return [rows.data.table.column(name) for name in names[:_MOST_LISTED]]


@cached()
def _date_columns(rows: Rows) -> list[str]:
    return [column.name for column in _spare_columns(rows) if dates.looks_like_dates(column)]


def group_columns(workspace: Workspace) -> list[str]:
    """Those to segment by, which the split is not. Those with a few named groups come first."""
    split = workspace.evaluation.parts.split_column
    return [name for name in segment_columns(workspace.dataset.rows.data) if name != split]


def spare_columns(workspace: Workspace) -> list[Column]:
    """Those that are neither truth, prediction nor weight."""
    return _spare_columns(workspace.dataset.rows)


def amount_columns(workspace: Workspace) -> list[Column]:
    """Those that could hold costs."""
    fold = workspace.evaluation.parts.fold_column
    return [column for column in spare_columns(workspace) if column.name != fold and _could_be_amounts(column)]


def _could_be_amounts(column: Column) -> bool:
    if not column.sample.is_numeric or column.is_row_number or column.words & vocabulary.IDENTIFIER:
        return False
    return not (column.sample.numbers < 0).any()


def likely_amount(workspace: Workspace) -> str | None:
    """The first column that is named like an amount of money."""
    return next((column.name for column in amount_columns(workspace) if column.words & vocabulary.AMOUNT), None)


def date_columns(workspace: Workspace) -> list[str]:
    """Those that hold dates, with the one that is set first."""
    chosen = workspace.settings.time
    others = [name for name in _date_columns(workspace.dataset.rows) if name != chosen]
    return [chosen, *others] if chosen else others


def shown_group(workspace: Workspace) -> str:
    """What Segments is by: the setting, or else the likeliest column. Empty if none says anything."""
    if workspace.settings.group:
        return workspace.settings.group
    evaluation = workspace.evaluation
    dated = date_columns(workspace)
    likeliest = next(name for name in group_columns(workspace) if name not in dated)
    # Errors by the size of a prediction say something; recall by the decision does not.
    if evaluation.task.is_classification and not evaluation.data.is_spare(likeliest):
        return ""
    return likeliest
