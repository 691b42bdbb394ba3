"""Settle the roles of a table's columns, and build its predictions."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from cutline.intake import vocabulary
from cutline.intake.binary import build_binary
from cutline.intake.column import Column
from cutline.intake.draft import Draft
from cutline.intake.guess_outputs import Outputs, guess_outputs
from cutline.intake.guess_task import guess_task
from cutline.intake.guess_truth import guess_truth
from cutline.intake.multiclass import build_multiclass
from cutline.intake.multilabel import build_multilabel
from cutline.intake.predictions import Model, Predictions, Roles, Task
from cutline.intake.table import Table
from cutline.messages import CutlineError, Note, QuestionError, note


def build_predictions(table: Table, roles: Roles | None = None) -> Predictions:
    """Guess whatever `roles` leaves open. Raises QuestionError where two readings are plausible."""
    roles = _as_in_table(table, roles or Roles())
    if len(table.columns) < 2:
        raise CutlineError("one_column", column=next(iter(table.columns)))
    roles, notes = _with_weight(table, roles)
    draft = Draft(table, roles, notes)
    given = Outputs(draft.columns(roles.score), draft.columns(roles.predicted))
    if not roles.truth:
        if len(table.truth_columns) == 1:
            truths = draft.columns(table.truth_columns)
        else:
            truths, notes = guess_truth(_free(table, roles), given.scores + given.predicted)
            draft.notes += notes
        draft.roles = roles = replace(roles, truth=_names(truths))
    if both := set(roles.truth) & {*roles.score, *roles.predicted}:
        raise CutlineError("truth_is_prediction", column=both.pop())

    if roles.task == "multilabel" or (roles.task is None and len(roles.truth) > 1):
        return build_multilabel(draft)
    if len(roles.truth) > 1:
        raise QuestionError("which_truth", "truth", roles.truth)
    [truth] = draft.columns(roles.truth)
    if truth.is_missing().all() and not truth.is_discrete:
        raise CutlineError("empty_column", column=truth.name)
    outputs = (
        given
        if given.scores or given.predicted
        else guess_outputs(truth, _free(table, roles), roles.task, table.has_header)
    )
    task, notes = (roles.task, []) if roles.task else guess_task(truth, outputs, roles.positive)
    draft.notes += outputs.notes + notes
    draft.roles = replace(roles, score=_names(outputs.scores), predicted=_names(outputs.predicted))
    if task != "binary":
        draft.roles = replace(draft.roles, positive=None, score_is=None)
    return _BUILDERS[task](draft)


def _build_regression(draft: Draft) -> Predictions:
    draft.roles = replace(draft.roles, score=(), predicted=draft.roles.predicted + draft.roles.score)
    truth = draft.numbers(draft.table.columns[draft.roles.truth[0]], finite=True)
    models = [
        Model(each.name, predicted=draft.numbers(each, finite=True)) for each in draft.columns(draft.roles.predicted)
    ]
    return draft.finish("regression", truth, models)


_BUILDERS: dict[Task, Callable[[Draft], Predictions]] = {
    "binary": build_binary,
    "multiclass": build_multiclass,
    "regression": _build_regression,
}


def _names(columns: Sequence[Column]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.name for each in columns))


def _as_in_table(table: Table, roles: Roles) -> Roles:
    """The roles with each name as the table spells it."""
    truth, score, predicted = (
        _names([table.column(name) for name in names]) for names in (roles.truth, roles.score, roles.predicted)
    )
    weight = roles.weight and table.column(roles.weight).name
    predicted = tuple(name for name in predicted if name not in score)
    return replace(roles, truth=truth, score=score, predicted=predicted, weight=weight)


def _free(table: Table, roles: Roles) -> list[Column]:
    taken = {*roles.truth, *roles.score, *roles.predicted, roles.weight}
    return [each for name, each in table.columns.items() if name not in taken and not _is_named_for_weights(each)]


def _is_named_for_weights(column: Column) -> bool:
    words = column.words
    return (
        bool(words - {"sample", "case", "样本"}) and words <= vocabulary.WEIGHT | vocabulary.COUNT and column.is_numeric
    )


def _with_weight(table: Table, roles: Roles) -> tuple[Roles, list[Note]]:
    """A table of counts is weighted by them. Any other likely weights are only pointed out: they may be a feature."""
    if roles.weight is not None:
        return roles, []
    taken = {*roles.truth, *roles.score, *roles.predicted}
    likely = [each for each in table.columns.values() if each.name not in taken and _is_named_for_weights(each)]
    if not likely:
        return roles, []
    column = likely[0]
    if len(table.columns) == 3 and column.words <= vocabulary.COUNT and not column.is_continuous:
        return replace(roles, weight=column.name), [note("weight_guessed", column=column.name)]
    return roles, [note("weight_unused", column=column.name)]
