"""Which rows of a table to label next. The table needs a score, and no truth."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cutline.intake.column import OUTPUTS, TRUTHS, Column
from cutline.intake.predictions import Roles
from cutline.intake.propose.truth import propose_truth, without_marker
from cutline.intake.read.returned import is_a_sample
from cutline.intake.table import Table
from cutline.intake.vocabulary import SAMPLING_WEIGHT
from cutline.text.messages import CutlineError, QuestionError
from metrics_core.inputs import Bools, Floats
from metrics_core.label_design import draw_to_label

DEFAULT_ROWS = 800


@dataclass(frozen=True, eq=False)
class Pool:
    """The rows to pick from."""

    table: Table
    score: Column | None
    """None gives every row the same chance."""
    truths: tuple[Column, ...] = ()
    sign: int = 1
    """-1 where low scores are positive."""
    weights: Column | None = None
    """Of the labels so far. Without any, those are taken to have gone by the score."""

    @property
    def scores(self) -> Floats:
        """High for positive. A row without one could not be evaluated, and is never picked."""
        return np.zeros(len(self.table.frame)) if self.score is None else self.sign * self.score.checked_numbers()

    @property
    def is_labelled(self) -> Bools:
        """The labels to build on. Where every row has one, the sample is a fresh one, as for an audit."""
        is_labelled = ~np.isnan(self.scores)
        for truth in self.truths:
            is_labelled &= ~truth.is_missing()
        if (is_labelled == ~np.isnan(self.scores)).all():
            return np.zeros_like(is_labelled)
        return is_labelled

    @property
    def available(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.scores) & ~self.is_labelled))

    def require_room(self, rows: float) -> None:
        if is_a_sample(self.table):
            raise CutlineError("sample_of_sample")
        if not (1 <= rows <= self.available and rows == int(rows)):
            raise CutlineError("bad_sample_size", available=self.available)

    def picked(self, rows: int, threshold: float, seed: int = 0) -> pd.DataFrame:
        """The new rows, and then those with a label, whose weights change.

        The new rows are shuffled, so that whoever stops halfway has still labelled a fair part of them.
        """
        self.require_room(rows)
        scores = self.scores
        scored = np.flatnonzero(~np.isnan(scores))
        draw = draw_to_label(scores[scored], self.sign * threshold, rows, self._earlier_weights()[scored], seed)
        return self.table.frame.iloc[scored[draw.positions]].assign(**{SAMPLING_WEIGHT: draw.weights})

    def _earlier_weights(self) -> Floats:
        """0 for a row without a label."""
        is_labelled = self.is_labelled
        column = self.weights
        if column is None or column.is_missing()[is_labelled].all():
            return is_labelled.astype(float)
        weights = column.checked_numbers()
        is_bad = is_labelled & ~((weights > 0) & np.isfinite(weights))
        if is_bad.any():
            raise CutlineError("bad_sampling_weight", column=column.name, **column.cell(int(is_bad.argmax())))
        return np.where(is_labelled, weights, 0.0)


def pool_of(table: Table, roles: Roles, weight_column: str | None = None) -> Pool:
    """The score and the truth are guessed where `roles` leaves them open."""
    table = with_unmatched(table)
    named_scores = (*roles.score, *roles.lower_is_positive)
    score = table.column(named_scores[0]) if named_scores else _score(table, roles)
    weights = table.column(weight_column) if weight_column else table.columns.get(SAMPLING_WEIGHT)
    others = [column for column in table.columns.values() if column not in (score, weights)]
    truths = [table.column(name) for name in roles.truth] or _truths(table, score, others)
    if score in truths:
        raise CutlineError("truth_is_prediction", column=score.name)
    is_reversed = score in map(table.column, roles.lower_is_positive)
    unmarked = tuple(without_marker(truth, [score], roles, []) for truth in truths)
    return Pool(table, score, unmarked, -1 if is_reversed else 1, weights)


def with_unmatched(table: Table) -> Table:
    """Also the rows that a truth file has nothing for."""
    if table.unmatched is None or table.unmatched.empty:
        return table
    unmatched = table.unmatched.drop(columns=list(table.truth_columns), errors="ignore")
    return replace(table, frame=pd.concat([table.frame, unmatched]), unmatched=None)


def _score(table: Table, roles: Roles) -> Column:
    numeric = [
        column
        for column in table.columns.values()
        if column.is_numeric and column.named not in ("id", "weight") and column.name not in roles.ignore
    ]
    numeric = [column for column in numeric if column.name not in (SAMPLING_WEIGHT, *roles.truth)]
    named = [column for column in numeric if column.named in OUTPUTS]
    graded = [column for column in named if not column.is_two_valued]
    likely = graded or [column for column in numeric if column.is_score_like] or named
    if len(likely) == 1:
        return likely[0]
    if not numeric:
        raise CutlineError("nothing_to_pick_by", columns=tuple(table.columns))
    raise QuestionError("which_score", "score", [column.name for column in likely or numeric])


def _truths(table: Table, score: Column, others: list[Column]) -> list[Column]:
    """The column with labels so far, if there is one. An unnamed one with a few gaps is more likely a feature."""
    unfinished = [column for column in others if 0 < column.unmarked.is_missing().mean() < 1]
    candidates = [
        column
        for column in unfinished
        if column.named in TRUTHS or column.name in table.truth_columns or column.is_missing().mean() > 0.5
    ]
    if not candidates:
        return []
    try:
        truths, _, _ = propose_truth(candidates, [score], table.truth_columns)
    except CutlineError as error:
        has_labels = error.code == "which_truth" or SAMPLING_WEIGHT in table.columns or table.truth_columns
        if has_labels:
            raise
        return []
    return truths
