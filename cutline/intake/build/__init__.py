"""Validated predictions from a table, or the one question that stands in the way."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from cutline.intake.build.binary import build_binary
from cutline.intake.build.checked import CheckedColumns
from cutline.intake.build.multiclass import build_multiclass
from cutline.intake.build.multilabel import build_multilabel
from cutline.intake.kinds import Task
from cutline.intake.predictions import Model, Predictions, Roles
from cutline.intake.propose import Proposal
from cutline.intake.propose.files import parts_of, require_scores_for
from cutline.intake.propose.stacked import unstacked
from cutline.intake.table import Table
from cutline.text.messages import CutlineError


def build_predictions(table: Table, roles: Roles | None = None, segments: str | None = None) -> Predictions:
    """Guess whatever `roles` leaves open. Raises QuestionError where two readings are plausible."""
    return build_from(Proposal(table, roles or Roles()), segments)


def build_from(proposal: Proposal, segments: str | None = None) -> Predictions:
    """The same from a proposal, which keeps the roles and reasons that were settled, even after a question."""
    proposal.complete()
    wide = unstacked(proposal, segments)
    assert wide.roles.task is not None
    data = _BUILDERS[wide.roles.task](CheckedColumns(wide))
    if proposal.table.file_column:
        data = _in_order_of_files(data, [part.name for part in parts_of(proposal.table)])
        if data.roles.positive is not None:
            require_scores_for(data.roles.positive, proposal.table, proposal.roles, proposal.truths[0])
    if wide.roles.model_column:  # the roles are saved, and must name the file's own columns
        file_roles = replace(
            data.roles,
            model_column=None if proposal.table.file_column else wide.roles.model_column,
            score=proposal.roles.score,
            predicted=proposal.roles.predicted,
            lower_is_positive=proposal.roles.lower_is_positive,
        )
        data = replace(data, roles=file_roles)
    proposal.roles = data.roles
    return data


def _in_order_of_files(data: Predictions, files: Sequence[str]) -> Predictions:
    """The models in the order of their files. Raises an error if a file gave none."""
    names = data.file_names[: len(data.models)]
    order: list[int] = []
    for file in files:
        own = [index for index, name in enumerate(names) if re.match(rf"{re.escape(file)}(: | \(\d+\)$|$)", name)]
        if not own:
            raise CutlineError("file_without_model", file=file)
        order += own
    order = list(dict.fromkeys([*order, *range(len(names))]))
    file_names = (*(names[index] for index in order), *data.file_names[len(names) :])
    return replace(data, models=tuple(data.models[index] for index in order), file_names=file_names)


def _build_regression(checked: CheckedColumns) -> Predictions:
    checked.roles = replace(checked.roles, score=(), predicted=checked.roles.predicted + checked.roles.score)
    truth = checked.numbers(checked.truths[0], finite=True)
    models = [
        Model(column.name, predicted=checked.numbers(column, finite=True))
        for column in checked.columns(checked.roles.predicted)
    ]
    return checked.finish("regression", truth, models)


_BUILDERS: dict[Task, Callable[[CheckedColumns], Predictions]] = {
    "binary": build_binary,
    "multiclass": build_multiclass,
    "multilabel": build_multilabel,
    "regression": _build_regression,
}
