"""The rows behind a number, as a page selects them. The download holds all of the same rows."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from cutline.analysis.rows.listing import OUTCOMES, Outcome, rows_in_cell, table_rows
from cutline.analysis.rows.selection import Rows
from cutline.text import Translator
from cutline.text.messages import CutlineError
from cutline.ui.controls.columns import shown_group
from cutline.ui.controls.fields import as_options
from cutline.ui.session.workspace import Workspace
from cutline.views.blocks import Block, Button, Field, Line, Paragraph
from cutline.views.cells import rows_table
from cutline.views.sampling import shown_count
from metrics_core.inputs import Bools

SHOWN_ROWS = 25
_LONGEST_WORD = 30


@dataclass(frozen=True)
class Listing:
    controls: list[Field]
    count: float
    rows: Callable[[int | None], pd.DataFrame]
    """The first so many, or all."""
    words: tuple[str, ...]
    """What the rows are."""

    @property
    def file_name(self) -> str:
        words = [re.sub(r"\W+", "_", word).strip("_")[:_LONGEST_WORD] for word in self.words]
        return "-".join(word for word in words if word) + ".csv"


@dataclass(frozen=True)
class _Segment:
    """The rows that a listing is narrowed to, with the control that picks them and their name."""

    rows: Rows
    controls: list[Field]
    words: tuple[str, ...] = ()


def listing_view(kind: str, workspace: Workspace, t: Translator) -> list[Block]:
    listing = LISTINGS[kind](workspace, t)
    rows = listing.rows(SHOWN_ROWS)
    measured = workspace.evaluation.parts.measured
    caption = "sampling.rows_listed" if measured.is_sampled else "app.rows_listed"
    blocks: list[Block] = [
        Line([*listing.controls, Button(t("download.rows"), "download", kind)], "inline"),
        Paragraph(t(caption, shown=len(rows), count=shown_count(listing.count, measured)), "caption"),
    ]
    if len(rows):
        blocks.append(rows_table(rows, t))
    return blocks


def _choice(workspace: Workspace, name: str, label: str, options: list[str], default: str) -> Field:
    value = workspace.selection(name, options, default)
    return Field(name, label, value, "select", as_options(options), action="select")


def _segment(workspace: Workspace, t: Translator) -> _Segment:
    measured = workspace.evaluation.parts.measured
    settings = workspace.settings
    column = shown_group(workspace)
    try:
        groups = measured.by(column, settings.cross, settings.date_order) if column else []
    except CutlineError:  # the page says why
        groups = []
    if not groups:
        return _Segment(measured, [])
    by_name = {t.write(group.name): group for group in groups}
    all_rows = t("chart.all_rows")
    field = _choice(workspace, "segment", t("app.in_segment"), [all_rows, *by_name], all_rows)
    if field.value not in by_name:
        return _Segment(measured, [field])
    return _Segment(by_name[field.value], [field], (column, field.value))


def _in_cell(workspace: Workspace, t: Translator) -> Listing:
    result = workspace.binary
    segment = _segment(workspace, t)
    assessment = result.assess(result.rule, segment.rows)
    cell: Outcome = workspace.selection("cell", OUTCOMES, "fn")
    cells = {str(outcome): t(f"metric.{outcome}.name") for outcome in OUTCOMES}
    return Listing(
        controls=[Field("cell", t("app.cell"), cell, "radio", cells, action="select"), *segment.controls],
        count=getattr(assessment.point, cell),
        rows=partial(rows_in_cell, result.rule.ranking.on(segment.rows), result.rule.ends, cell),
        words=(cells[cell], result.ranking.name, *segment.words),
    )


def _largest_errors(workspace: Workspace, t: Translator) -> Listing:
    result = workspace.evaluation.leading
    segment = _segment(workspace, t)
    assessment = result.assess(result.rule, segment.rows)
    return Listing(
        controls=segment.controls,
        count=segment.rows.cases,
        rows=lambda limit: table_rows(segment.rows, assessment.largest(limit)),
        words=(t("regression.largest"), result.model.name, *segment.words),
    )


def _where(rows: Rows, wanted: Bools, first: Field, second: Field) -> Listing:
    """The rows that two controls select."""
    positions = np.flatnonzero(wanted)
    return Listing(
        controls=[first, second],
        count=rows.sample.count(wanted),
        rows=lambda limit: table_rows(rows, positions[:limit]),
        words=(first.label, first.value, second.label, second.value),
    )


def _only_one_right(workspace: Workspace, t: Translator) -> Listing:
    evaluation = workspace.evaluation
    results = {result.model.name: result for result in evaluation.models}
    right = _choice(workspace, "right", t("app.right_model"), list(results), evaluation.leading.model.name)
    others = [name for name in results if name != right.value] or [right.value]
    wrong = _choice(workspace, "wrong", t("app.wrong_model"), others, others[0])
    wanted = results[right.value].right_rows & ~results[wrong.value].right_rows
    return _where(results[right.value].rows, wanted, right, wrong)


def _confused(workspace: Workspace, t: Translator) -> Listing:
    """One cell of the matrix of classes; at first that of the commonest mistake."""
    measured = workspace.evaluation.leading.measured
    classes = list(workspace.evaluation.data.classes)
    worst = next(iter(measured.mistakes), None)
    actual = _choice(workspace, "actual", t("axis.actual"), classes, worst.actual if worst else classes[0])
    decided = _choice(workspace, "predicted", t("axis.predicted"), classes, worst.predicted if worst else classes[0])
    wanted = (measured.rows.truth == classes.index(actual.value)) & (measured.decided == classes.index(decided.value))
    return _where(measured.rows, wanted, actual, decided)


LISTINGS: dict[str, Callable[[Workspace, Translator], Listing]] = {
    "cell": _in_cell,
    "errors": _largest_errors,
    "pair": _only_one_right,
    "confusion": _confused,
}
