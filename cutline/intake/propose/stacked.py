"""Tables with several rows for each case: one for each model, or for each target."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from cutline.intake import limits, vocabulary
from cutline.intake.column import Column
from cutline.intake.propose import Proposal
from cutline.intake.propose.cases import Cases, ModelNames, find_cases, require_cases
from cutline.intake.propose.files import file_names_of
from cutline.intake.propose.targets import one_target, targets_column
from cutline.intake.read.tidy import distinct_names
from cutline.intake.table import FileColumn, Table
from cutline.text.messages import note
from metrics_core.inputs import Ints


def unstacked(proposal: Proposal, segments: str | None) -> Proposal:
    """A proposal for a table with one row for each case. The column of `segments` is never taken for the models."""
    roles = proposal.roles
    columns = [_with_null_model(column) if _is_named_for_models(column) else column for column in proposal.free]
    groupings = [column for column in columns if column.name != segments and _groups_rows(column)]
    if roles.target != "":
        targets = targets_column(proposal, groupings)
        if targets is not None:
            proposal = one_target(proposal, targets)
            frame = proposal.table.frame
            groupings = [replace(column, cells=frame[column.name]) for column in groupings if column is not targets]

    models: Column
    if proposal.table.file_column:
        models = file_names_of(proposal.table)
    elif roles.model_column:
        models = _with_null_model(proposal.table.columns[roles.model_column])
    elif roles.model_column is None:
        return _unstacked_by_guess(proposal, groupings)
    else:
        return proposal
    return _side_by_side(proposal, models, require_cases(proposal.table, models, proposal.free, proposal.truths[0]))


def _with_null_model(models: Column) -> Column:
    """The column with "null" as the name of a model, if it holds that word."""
    if models.is_typed_number or not models.ids.str.lower().eq("null").any():
        return models
    return ModelNames(models.name, models.cells)


def _unstacked_by_guess(proposal: Proposal, groupings: Sequence[Column]) -> Proposal:
    """Unstack by a column that both names models and repeats the cases. One sign alone only leaves a note."""
    for column in groupings:
        has_few_groups = len(column.labels.keys) <= limits.MODELS
        if _holds_models(column):
            cases = _cases(proposal, column)
            if cases is not None:
                return _side_by_side(proposal, column, cases)
            may_be_stacked = has_few_groups
        else:
            may_be_stacked = has_few_groups and column.labels.are_balanced and _cases(proposal, column) is not None
        if may_be_stacked:
            proposal.notes.append(note("maybe_stacked", column=column.name))
    return proposal


def _cases(proposal: Proposal, models: Column) -> Cases | None:
    return find_cases(proposal.table, models, proposal.free, proposal.truths[0])


def _groups_rows(column: Column) -> bool:
    if not column.is_plain_group and column.is_typed_number:
        return False
    return column.is_discrete and 1 < len(column.labels.keys) <= len(column.cells) / 2


def _is_named_for_models(column: Column) -> bool:
    return column.is_plain_group and bool(column.words & vocabulary.MODEL_COLUMN)


def _holds_models(column: Column) -> bool:
    """Whether the column's name says so, or most of its values are names of models."""
    if _is_named_for_models(column):
        return True
    keys = column.labels.keys[: limits.MODELS]
    model_names = [key for key in keys if not vocabulary.MODEL.isdisjoint(vocabulary.words(key))]
    return len(model_names) > len(keys) / 2


def _side_by_side(proposal: Proposal, models: Column, cases: Cases) -> Proposal:
    """The proposal for the table pivoted to a row for each case, with each model's outputs as columns."""
    roles = proposal.roles
    model_codes = [int(code) for code in pd.unique(models.labels.codes) if code >= 0]
    limits.require_models(len(model_codes))
    table, new_names = _pivoted(proposal, models, model_codes, cases.numbers)

    def renamed(names: Sequence[str]) -> tuple[str, ...]:
        wanted = {new_name for name in names for new_name in new_names.get(name, ())}
        return tuple(name for name in table.columns if name in wanted)

    proposal.reasons[models.name] = "models"
    if proposal.table.file_column and cases.is_doubtful:
        proposal.notes.append(note("order_assumed"))
    if not proposal.table.file_column:
        proposal.notes.append(note("models_stacked", column=models.name, count=len(model_codes)))
    wide_roles = replace(
        roles,
        score=renamed(roles.score),
        predicted=renamed(roles.predicted),
        lower_is_positive=renamed(roles.lower_is_positive),
        model_column=models.name,
    )
    model_names = set(models.labels.names.values())
    return replace(
        proposal,
        table=table,
        roles=wide_roles,
        truths=[table.columns[name] for name in roles.truth],
        whole_models=[name for name in (*wide_roles.score, *wide_roles.predicted) if name in model_names],
    )


def _pivoted(
    proposal: Proposal, models: Column, model_codes: Sequence[int], cases: Ints
) -> tuple[Table, dict[str, list[str]]]:
    """The wide table, and for each output column the names of the columns that it became."""
    roles = proposal.roles
    table = proposal.table
    frame = table.frame
    model_column = None if table.file_column else models.name
    outputs = [*roles.score, *roles.predicted]
    truths = {truth.name: truth.cells for truth in proposal.truths}
    wide = frame.drop(columns=[models.name, *outputs]).assign(**truths).groupby(cases).first()
    new_names: dict[str, list[str]] = {}
    renamed = dict(table.renamed)
    for code in model_codes:
        rows = models.labels.codes == code
        model_outputs = frame.loc[rows, outputs].set_axis(cases[rows]).dropna(axis=1, how="all")
        model = models.labels.names[models.labels.keys[code]]
        scores = set(model_outputs) & set(roles.score)
        for column in model_outputs:
            stands_for_model = len(model_outputs.columns) == 1 or scores == {column}
            wanted_name = model if stands_for_model else f"{model}: {column}"
            new_name = distinct_names([*wide.columns, wanted_name])[-1]
            name_in_file = table.in_file(str(column)).name
            cells = model_outputs[column]
            if name_in_file in table.float32_in_files.get(model, ()):
                cells = pd.to_numeric(cells).astype("float32")
            wide[new_name] = cells
            renamed[new_name] = FileColumn(name_in_file, model, model_column)
            new_names.setdefault(str(column), []).append(new_name)
    _, first_rows = np.unique(cases, return_index=True)
    wide.index = frame.index[first_rows]
    return replace(table, frame=wide, file_column=None, renamed=renamed), new_names
