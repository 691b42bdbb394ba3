"""A model's file may hold a truth of its own under any name, while another file's truth is used."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.intake import limits
from cutline.intake.column import TRUTHS, Column
from cutline.intake.fit import fit, is_same_information
from cutline.intake.predictions import Roles
from cutline.intake.propose.confidence import explains_decisions
from cutline.intake.propose.outputs import Outputs, propose_outputs
from cutline.intake.table import Table
from cutline.text.messages import Note
from metrics_core.inputs import Bools


def outputs_for_borrowed_truth(
    file: str, table: Table, truths: Sequence[Column], given: Outputs, free: Sequence[Column], roles: Roles
) -> Outputs:
    """As `propose_outputs`, but a column that seems to be the file's own truth is no model, and gets a warning."""
    outputs = propose_outputs(truths, given, free, roles, table.has_header)
    if len(truths) > 1:
        return outputs
    [truth] = truths
    used = [*outputs.scores, *outputs.predicted][: limits.MODELS]
    in_file = [column for column in free if column.name not in table.truth_columns]
    rival = next((column for column in in_file if _is_rival(column.unmarked, truth, used)), None)
    if rival is None:
        return outputs
    others = [column for column in free if column is not rival]
    outputs = propose_outputs(truths, given, others, roles, table.has_header)
    count = int(_differs(rival.unmarked, truth).sum())
    warning = Note(
        "rival_truth", {"file": file, "column": rival.name, "truth": truth.name, "count": count}, is_urgent=True
    )
    return replace(outputs, reasons=outputs.reasons | {rival.name: "other_truth"}, notes=[warning, *outputs.notes])


def _is_rival(column: Column, truth: Column, outputs: Sequence[Column]) -> bool:
    """Whether the column differs from the truth, though its name or its values show that it is one."""
    others = [output for output in outputs if output.name != column.name]
    if column.named not in (*TRUTHS, "unknown") or not others:
        return False
    if fit(column, truth).kind != ("on_scale" if _holds_amounts(truth) else "labels"):
        return False
    is_named = column.named == "truth" and column.is_plain
    if not (is_named or _mostly_repeats(column, truth) or _is_predicted_instead(column, truth, others)):
        return False
    return bool(_differs(column, truth).any())


def _holds_amounts(truth: Column) -> bool:
    return truth.is_numeric and not truth.is_discrete


def _mostly_repeats(column: Column, truth: Column) -> bool:
    """No model hits most fractions exactly."""
    if not truth.is_continuous:
        return False
    amounts = truth.sample.numbers
    is_fraction = np.floor(amounts) < amounts
    return bool((is_fraction & (column.sample.numbers == amounts)).sum() > is_fraction.sum() / 2)


def _is_predicted_instead(column: Column, truth: Column, outputs: Sequence[Column]) -> bool:
    """Whether the outputs follow the column and not the truth, as when equal ids stand for other cases."""
    if any(fit(output, truth).is_related for output in outputs):
        return False
    if any(_is_made_from(column, output) for output in outputs):
        return False
    return any(fit(output, column).is_related for output in outputs)


def _is_made_from(column: Column, output: Column) -> bool:
    if column.is_two_valued and output.is_numeric and explains_decisions(output, column):
        return True
    return is_same_information(output, column)


def _differs(column: Column, truth: Column) -> Bools:
    """The rows in which both have a value, and not the same one."""
    if _holds_amounts(truth):
        is_same = np.isclose(column.numbers, truth.numbers)
    else:
        is_same = column.labels.indices_in(truth.labels.keys) == truth.labels.codes
    return np.asarray(~is_same & ~column.is_missing() & ~truth.is_missing())
