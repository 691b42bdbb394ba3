"""Tables with several rows for each case: one for each model, or for each target."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from cutline.intake import limits, vocabulary
from cutline.intake.column import Column
from cutline.intake.labels import label_key
from cutline.intake.propose import Proposal
from cutline.intake.read.tidy import distinct_names
from cutline.text.messages import CutlineError, QuestionError, note
from metrics_core.inputs import Ints

_MOST_KEYS = 8


def unstacked(proposal: Proposal, segments: str | None) -> Proposal:
    """A proposal for a table with one row for each case. Whoever segments by a column wants its rows together."""
    roles, table = proposal.roles, proposal.table
    groups = [
        each for each in proposal.free if each.name != segments and (each.is_plain_group or not each.is_typed_number)
    ]
    groups = [each for each in groups if each.is_discrete and 1 < len(each.labels.keys) <= len(each.cells) / 2]
    if targets := [each for each in groups if roles.target != "" and _holds_targets(each, proposal.truths[0])]:
        proposal = _one_target(proposal, targets[0])
        groups = [proposal.table.columns[each.name] for each in groups if each is not targets[0]]
    if name := table.file_column or roles.model_column:
        column = proposal.table.columns[name]
        if (cases := _cases(proposal, column)) is None:
            raise QuestionError("which_case", "join_on", [each.name for each in proposal.free], column=name)
        return _side_by_side(proposal, column, cases)
    for column in groups if roles.model_column is None else ():
        is_named, sizes = _holds_models(column), set(column.labels.counts.values())
        cases = (
            _cases(proposal, column)
            if is_named or (len(sizes) == 1 and len(column.labels.keys) <= limits.MODELS)
            else None
        )
        if is_named and cases is not None:
            return _side_by_side(proposal, column, cases)
        if cases is not None or (is_named and len(column.labels.keys) <= limits.MODELS):
            proposal.notes.append(note("maybe_stacked", column=column.name))
    return proposal


def _holds_models(column: Column) -> bool:
    names = [frozenset(vocabulary.words(key)) & vocabulary.MODEL for key in column.labels.keys[: limits.MODELS]]
    return (column.is_plain_group and bool(column.words & vocabulary.MODEL_COLUMN)) or 2 * sum(map(bool, names)) > len(
        names
    )


def _holds_targets(column: Column, truth: Column) -> bool:
    is_named = column.is_plain_group and bool(column.words & vocabulary.TARGET_COLUMN) and not column.is_numeric
    pairs = len(set(zip(column.sample.labels.codes, truth.sample.cells, strict=True))) if is_named else 0
    return pairs > 1.5 * len(column.labels.keys) and not (
        truth.is_discrete and column.share_labelled(truth.labels.keys)
    )


def _one_target(proposal: Proposal, column: Column) -> Proposal:
    wanted, names = proposal.roles.target, [column.labels.names[key] for key in column.labels.keys]
    proposal.reasons[column.name] = "targets"
    if wanted is None or label_key(wanted) not in column.labels.keys:
        raise QuestionError("which_target", "target", names, column=column.name)
    rows = column.labels.indices_in([label_key(wanted)]) == 0
    truths = [replace(each, cells=each.cells[rows]) for each in proposal.truths]
    notes = [*proposal.notes, note("one_target", column=column.name, target=wanted)]
    return replace(
        proposal, table=replace(proposal.table, frame=proposal.table.frame[rows]), truths=truths, notes=notes
    )


def _cases(proposal: Proposal, models: Column) -> Ints | None:
    """Each row's case: by a key that stands once for each model, mostly for all of them, and has one truth."""
    model, truth = models.labels.codes, _codes(proposal.truths[:1])
    for case, is_sure in _keys(proposal, models, truth):
        size, known = int(case.max()) + 1, truth >= 0
        is_shared = size * len(models.labels.keys) <= 1.5 * len(case) or (is_sure and size < len(case))
        if case.min() >= 0 and is_shared and not pd.Index(case * len(models.labels.keys) + model).has_duplicates:
            own = np.zeros(size, dtype=np.intp)
            own[case[known]] = truth[known]
            if not (differs := known & (own[case] != truth)).any():
                return case
            if is_sure:
                raise CutlineError(
                    "truths_differ", column=models.name, **proposal.truths[0].cell(int(differs.argmax()))
                )
    return None


def _keys(proposal: Proposal, models: Column, truth: Ints) -> Iterator[tuple[Ints, bool]]:
    """Ways to tell the cases, each with whether it is surely meant to."""
    table = proposal.table
    if table.file_column and table.join_on:
        yield _codes([table.column(table.join_on[0])]), True
    spare = [each for each in proposal.free if each is not models and not each.is_continuous and not each.is_row_number]
    ids = [each for each in spare if each.words & vocabulary.IDENTIFIER]
    spare = [*ids, *(each for each in spare if each not in ids)][:_MOST_KEYS]
    for size in (1, 2, 3):
        for key in combinations(spare, size):
            yield _codes(key), bool(table.file_column) and all(each in ids for each in key)
    if truth.min() >= 0 and truth.max() > 0 and len(set(models.labels.counts.values())) == 1:
        # Without an id, the same truths in the same order show that the rows are the same cases.
        yield np.asarray(pd.Series(truth).groupby(models.labels.codes).cumcount(), np.intp), False


def _codes(columns: Sequence[Column]) -> Ints:
    frame = pd.DataFrame({index: each.ids.reset_index(drop=True) for index, each in enumerate(columns)})
    return np.asarray(frame.groupby(list(frame), sort=False).ngroup().fillna(-1), np.intp)


def _side_by_side(proposal: Proposal, models: Column, case: Ints) -> Proposal:
    roles, frame, codes = proposal.roles, proposal.table.frame, models.labels.codes
    order = [code for code in pd.unique(codes) if code >= 0]
    if len(order) > limits.MODELS:
        raise CutlineError("too_many_models", count=len(order), limit=limits.MODELS)
    outputs = [*roles.score, *roles.predicted]
    shared = frame.drop(columns=[models.name, *outputs]).assign(**{each.name: each.cells for each in proposal.truths})
    wide, renamed = shared.groupby(case).first(), dict[str, list[str]]()
    for code in order:
        own = frame.loc[codes == code, outputs].set_axis(case[codes == code]).dropna(axis=1, how="all")
        name, scores = models.labels.names[models.labels.keys[code]], set(own) & set(roles.score)
        for column in own:
            is_only = len(own.columns) == 1 or scores == {column}
            *_, label = distinct_names([*wide.columns, name if is_only else f"{name}: {column}"])
            wide[label] = own[column]
            renamed.setdefault(str(column), []).append(label)
    wide.index = frame.index[np.unique(case, return_index=True)[1]]
    table = replace(proposal.table, frame=wide, file_column=None)

    def spread(names: Sequence[str]) -> tuple[str, ...]:
        labels = {label for name in names for label in renamed.get(name, ())}
        return tuple(each for each in wide.columns if each in labels)

    proposal.reasons[models.name] = "models"
    if not proposal.table.file_column:
        proposal.notes.append(note("models_stacked", column=models.name, count=len(order)))
    own_roles = replace(roles, score=spread(roles.score), predicted=spread(roles.predicted), model_column=models.name)
    own_roles = replace(own_roles, lower_is_positive=spread(roles.lower_is_positive))
    return replace(proposal, table=table, roles=own_roles, truths=[table.columns[name] for name in roles.truth])
