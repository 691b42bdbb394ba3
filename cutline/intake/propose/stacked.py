"""Tables with several rows for each case: one for each model, or for each target."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from cutline.intake import limits, vocabulary
from cutline.intake.column import Column
from cutline.intake.propose import Proposal
from cutline.intake.propose.targets import one_target, targets_column
from cutline.intake.read.tidy import distinct_names
from cutline.text.messages import CutlineError, QuestionError, note
from metrics_core.inputs import Ints

_MOST_KEYS = 8


def unstacked(proposal: Proposal, segments: str | None) -> Proposal:
    """A proposal for a table with one row for each case. The column of `segments` is never taken for the models."""
    roles = proposal.roles
    groupings = [column for column in proposal.free if column.name != segments and _groups_rows(column)]
    if roles.target != "":
        targets = targets_column(proposal, groupings)
        if targets is not None:
            proposal = one_target(proposal, targets)
            groupings = [proposal.table.columns[column.name] for column in groupings if column is not targets]

    model_column = proposal.table.file_column or roles.model_column
    if model_column:
        models = proposal.table.columns[model_column]
        cases = _case_numbers(proposal, models)
        if cases is None:
            raise QuestionError("which_case", "join_on", [column.name for column in proposal.free], column=model_column)
        return _side_by_side(proposal, models, cases)
    if roles.model_column is None:
        return _unstacked_by_guess(proposal, groupings)
    return proposal


def _unstacked_by_guess(proposal: Proposal, groupings: Sequence[Column]) -> Proposal:
    """Unstack by a column that both names models and repeats the cases. One sign alone only leaves a note."""
    for column in groupings:
        has_few_groups = len(column.labels.keys) <= limits.MODELS
        if _holds_models(column):
            cases = _case_numbers(proposal, column)
            if cases is not None:
                return _side_by_side(proposal, column, cases)
            may_be_stacked = has_few_groups
        else:
            may_be_stacked = (
                has_few_groups and column.labels.are_balanced and _case_numbers(proposal, column) is not None
            )
        if may_be_stacked:
            proposal.notes.append(note("maybe_stacked", column=column.name))
    return proposal


def _groups_rows(column: Column) -> bool:
    if not column.is_plain_group and column.is_typed_number:
        return False
    return column.is_discrete and 1 < len(column.labels.keys) <= len(column.cells) / 2


def _holds_models(column: Column) -> bool:
    """Whether the column's name says so, or most of its values are names of models."""
    if column.is_plain_group and column.words & vocabulary.MODEL_COLUMN:
        return True
    keys = column.labels.keys[: limits.MODELS]
    model_names = [key for key in keys if not vocabulary.MODEL.isdisjoint(vocabulary.words(key))]
    return len(model_names) > len(keys) / 2


def _case_numbers(proposal: Proposal, models: Column) -> Ints | None:
    """Each row's case: by a key that stands once for each model, mostly for all of them, and has one truth."""
    model_count = len(models.labels.keys)
    truth = _group_numbers(proposal.truths[:1])
    has_truth = truth >= 0
    for cases, is_sure in _candidate_keys(proposal, models, truth):
        case_count = int(cases.max()) + 1
        is_shared = case_count * model_count <= 1.5 * len(cases) or (is_sure and case_count < len(cases))
        if cases.min() < 0 or not is_shared or pd.Index(cases * model_count + models.labels.codes).has_duplicates:
            continue
        truth_of_case = np.zeros(case_count, dtype=np.intp)
        truth_of_case[cases[has_truth]] = truth[has_truth]
        differs = has_truth & (truth_of_case[cases] != truth)
        if not differs.any():
            return cases
        if is_sure:
            raise CutlineError("truths_differ", column=models.name, **proposal.truths[0].cell(int(differs.argmax())))
    return None


def _candidate_keys(proposal: Proposal, models: Column, truth: Ints) -> Iterator[tuple[Ints, bool]]:
    """Ways to number the rows by case, each with whether it is surely meant for that."""
    table = proposal.table
    if table.file_column and table.join_on:
        yield _group_numbers([table.column(table.join_on[0])]), True
    usable = [
        column
        for column in proposal.free
        if column is not models and not column.is_continuous and not column.is_row_number
    ]
    ids = [column for column in usable if column.words & vocabulary.IDENTIFIER]
    ids_first = ids + [column for column in usable if column not in ids]
    for size in (1, 2, 3):
        for key in combinations(ids_first[:_MOST_KEYS], size):
            is_sure = bool(table.file_column) and all(column in ids for column in key)
            yield _group_numbers(key), is_sure
    if truth.min() >= 0 and truth.max() > 0 and models.labels.are_balanced:
        # Without an id, the same truths in the same order show that the rows are the same cases.
        yield np.asarray(pd.Series(truth).groupby(models.labels.codes).cumcount(), np.intp), False


def _group_numbers(columns: Sequence[Column]) -> Ints:
    """For each row, a number for its combination of values, or -1 if one is missing."""
    frame = pd.DataFrame({index: column.ids.reset_index(drop=True) for index, column in enumerate(columns)})
    return np.asarray(frame.groupby(list(frame), sort=False).ngroup().fillna(-1), np.intp)


def _side_by_side(proposal: Proposal, models: Column, cases: Ints) -> Proposal:
    """The proposal for the table pivoted to a row for each case, with each model's outputs as columns."""
    roles = proposal.roles
    model_codes = [int(code) for code in pd.unique(models.labels.codes) if code >= 0]
    if len(model_codes) > limits.MODELS:
        raise CutlineError("too_many_models", count=len(model_codes), limit=limits.MODELS)
    wide, new_names = _pivoted(proposal, models, model_codes, cases)
    table = replace(proposal.table, frame=wide, file_column=None)

    def renamed(names: Sequence[str]) -> tuple[str, ...]:
        wanted = {new_name for name in names for new_name in new_names.get(name, ())}
        return tuple(name for name in wide.columns if name in wanted)

    proposal.reasons[models.name] = "models"
    if not proposal.table.file_column:
        proposal.notes.append(note("models_stacked", column=models.name, count=len(model_codes)))
    wide_roles = replace(
        roles,
        score=renamed(roles.score),
        predicted=renamed(roles.predicted),
        lower_is_positive=renamed(roles.lower_is_positive),
        model_column=models.name,
    )
    return replace(proposal, table=table, roles=wide_roles, truths=[table.columns[name] for name in roles.truth])


def _pivoted(
    proposal: Proposal, models: Column, model_codes: Sequence[int], cases: Ints
) -> tuple[pd.DataFrame, dict[str, list[str]]]:
    """The wide table, and for each output column the names of the columns that it became."""
    roles = proposal.roles
    frame = proposal.table.frame
    outputs = [*roles.score, *roles.predicted]
    truths = {truth.name: truth.cells for truth in proposal.truths}
    wide = frame.drop(columns=[models.name, *outputs]).assign(**truths).groupby(cases).first()
    new_names: dict[str, list[str]] = {}
    for code in model_codes:
        rows = models.labels.codes == code
        model_outputs = frame.loc[rows, outputs].set_axis(cases[rows]).dropna(axis=1, how="all")
        model = models.labels.names[models.labels.keys[code]]
        scores = set(model_outputs) & set(roles.score)
        for column in model_outputs:
            stands_for_model = len(model_outputs.columns) == 1 or scores == {column}
            wanted_name = model if stands_for_model else f"{model}: {column}"
            new_name = distinct_names([*wide.columns, wanted_name])[-1]
            wide[new_name] = model_outputs[column]
            new_names.setdefault(str(column), []).append(new_name)
    _, first_rows = np.unique(cases, return_index=True)
    wide.index = frame.index[first_rows]
    return wide, new_names
