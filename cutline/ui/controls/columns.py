"""The columns that the controls offer."""

from cutline.analysis.rows.grouping import segment_columns
from cutline.intake import dates, vocabulary
from cutline.intake.column import Column
from cutline.ui.session.workspace import Workspace

_MOST_LISTED = 200


def group_columns(workspace: Workspace) -> list[str]:
    """Those with a few named groups first."""
    rows = workspace.dataset.rows
    return segment_columns(rows.data)


def spare_columns(workspace: Workspace) -> list[Column]:
    data = workspace.dataset.rows.data
    return [data.table.column(each) for each in group_columns(workspace) if data.is_spare(each)][:_MOST_LISTED]


def amount_columns(workspace: Workspace) -> list[Column]:
    """Those that could hold costs."""
    numeric = (each for each in spare_columns(workspace) if each.sample.is_numeric and not each.is_row_number)
    found = [each for each in numeric if not (each.words & vocabulary.IDENTIFIER or (each.sample.numbers < 0).any())]
    return [each for each in found if each.name != workspace.evaluation.parts.fold_column]


def likely_amount(workspace: Workspace) -> str | None:
    return next((each.name for each in amount_columns(workspace) if each.words & vocabulary.AMOUNT), None)


def date_columns(workspace: Workspace) -> list[str]:
    found = [each.name for each in spare_columns(workspace) if dates.looks_like_dates(each)]
    return list(dict.fromkeys((*filter(None, [workspace.settings.time]), *found)))


def shown_group(workspace: Workspace) -> str:
    """What Segments is by: the setting, or else the likeliest column. Empty if none says anything."""
    evaluation, others = workspace.evaluation, date_columns(workspace)
    columns = [each for each in group_columns(workspace) if each not in (evaluation.parts.split_column, *others)]
    # Errors by the size of a prediction say something; recall by the decision does not.
    is_telling = evaluation.data.is_spare(columns[0]) or not evaluation.task.is_classification
    return workspace.settings.group or columns[0] * is_telling
