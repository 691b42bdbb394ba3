"""Tables that stack several targets or tasks, which must not be pooled in silence."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from cutline.intake import vocabulary
from cutline.intake.column import Column
from cutline.intake.fit import is_same_information
from cutline.intake.labels import label_key
from cutline.intake.propose import Proposal
from cutline.intake.propose.files import parts_of
from cutline.text.messages import QuestionError, note
from metrics_core.inputs import Floats

# Pooling flatters a model if more than this share of its covariance with the truth lies between the groups.
_MOST_BETWEEN = 0.3
_LEAST_GROUP_ROWS = 10
# In standard errors.
_BEYOND_CHANCE = 3
_NO_TASK = vocabulary.TIME | vocabulary.FOLD | vocabulary.SPLIT | vocabulary.SUBJECT


def targets_column(proposal: Proposal, groupings: Sequence[Column]) -> Column | None:
    """The column that names each row's target, by its name or by how the rows repeat. A mere sign leaves a note."""
    truth = proposal.truths[0]
    named = next((column for column in groupings if _holds_targets(column, truth)), None)
    if named is not None:
        return named
    wanted = proposal.roles.target
    holding = [column for column in groupings if wanted and label_key(wanted) in column.labels.keys]
    candidates = holding or [column for column in groupings if _may_name_tasks(column, truth)]
    flattering = [column for column in candidates if _flatters_when_pooled(column, proposal)]
    repeating = [column for column in flattering if _repeats_the_cases(column, proposal)]
    if repeating or holding:
        return (repeating or flattering or holding)[0]
    proposal.notes += [
        note("maybe_targets", column=column.name) for column in flattering if _is_in_equal_blocks(column)
    ]
    return None


def _may_name_tasks(column: Column, truth: Column) -> bool:
    has_large_groups = len(column.cells) >= _LEAST_GROUP_ROWS * len(column.labels.keys)
    return has_large_groups and column.words.isdisjoint(_NO_TASK) and not is_same_information(column, truth)


def _flatters_when_pooled(groups: Column, proposal: Proposal) -> bool:
    """Whether much of the first output's agreement with the truth is only in telling the groups apart."""
    output = proposal.columns([*proposal.roles.score, *proposal.roles.predicted])[0]
    if proposal.roles.task not in ("binary", "regression"):
        return False
    truths = _as_numbers(proposal.truths[0])
    values = _as_numbers(output)
    is_known = np.isfinite(truths) & np.isfinite(values)
    if not is_known.any():
        return False
    _, codes = np.unique(groups.sample.labels.codes[is_known], return_inverse=True)
    with np.errstate(all="ignore"):
        truths = truths[is_known] - truths[is_known].mean()
        values = values[is_known] - values[is_known].mean()
        pooled = truths @ values
        between = (np.bincount(codes, truths) * np.bincount(codes, values) / np.bincount(codes)).sum()
        is_related = abs(pooled) > _BEYOND_CHANCE * truths.std() * values.std() * len(values) ** 0.5
        return bool(is_related and between / pooled > _MOST_BETWEEN)


def _as_numbers(column: Column) -> Floats:
    return column.sample_values if column.is_two_valued else column.sample.numbers


def _repeats_the_cases(groups: Column, proposal: Proposal) -> bool:
    """Whether some id stands in several of the groups, and once in each."""
    for column in proposal.free:
        is_id = column.named == "id" or column.words & (vocabulary.IDENTIFIER | vocabulary.SUBJECT | {"sample", "case"})
        if column is groups or not is_id or column.is_continuous:
            continue
        pairs = pd.DataFrame({"id": column.ids.to_numpy(), "group": groups.labels.codes})
        if proposal.table.file_column:  # each file has the same ids
            pairs = pairs[parts_of(proposal.table)[0].rows]
        if pairs["id"].nunique() <= 0.75 * len(pairs) and not pairs.duplicated().any():
            return True
    return False


def _is_in_equal_blocks(groups: Column) -> bool:
    changes = np.count_nonzero(np.diff(groups.labels.codes))
    return groups.labels.are_balanced and bool(changes < len(groups.labels.keys))


def _holds_targets(column: Column, truth: Column) -> bool:
    """Whether the column is named for targets, and is not the truth itself in other words."""
    if not (column.is_plain_group and column.words & vocabulary.TARGET_COLUMN) or column.is_numeric:
        return False
    pairs = set(zip(column.sample.labels.codes, truth.sample.cells, strict=True))
    if len(pairs) <= 1.5 * len(column.labels.keys):
        return False
    return not (truth.is_discrete and column.share_labelled(truth.labels.keys) > 0)


def one_target(proposal: Proposal, targets: Column) -> Proposal:
    """The proposal for the rows of the wanted target alone."""
    wanted = proposal.roles.target
    proposal.reasons[targets.name] = "targets"
    if wanted is None or label_key(wanted) not in targets.labels.keys:
        names = [targets.labels.names[key] for key in targets.labels.keys]
        code = "which_target" if _holds_targets(targets, proposal.truths[0]) else "which_of_repeated"
        raise QuestionError(code, "target", names, column=targets.name)
    rows = targets.labels.indices_in([label_key(wanted)]) == 0
    return replace(
        proposal,
        table=replace(proposal.table, frame=proposal.table.frame[rows]),
        truths=[replace(truth, cells=truth.cells[rows]) for truth in proposal.truths],
        notes=[*proposal.notes, note("one_target", column=targets.name, target=wanted)],
    )
