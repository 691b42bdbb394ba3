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
from cutline.ui.session.workspace import Workspace
from cutline.views.blocks import Block, Button, Field, Line, Paragraph
from cutline.views.cells import rows_table
from metrics_core.inputs import Bools

SHOWN_ROWS = 25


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
        return "-".join(filter(None, (re.sub(r"\W+", "_", each).strip("_")[:30] for each in self.words))) + ".csv"


def listing_view(kind: str, workspace: Workspace, t: Translator) -> list[Block]:
    found = LISTINGS[kind](workspace, t)
    rows = found.rows(SHOWN_ROWS)
    return [
        Line([*found.controls, Button(t("download.rows"), "download", kind)], "inline"),
        Paragraph(t("app.rows_listed", shown=len(rows), count=found.count), "caption"),
        *[rows_table(rows, t)] * bool(len(rows)),
    ]


def _choice(workspace: Workspace, name: str, label: str, options: list[str], default: str) -> Field:
    value = workspace.selection(name, options, default)
    return Field(name, label, value, "select", {each: each for each in options}, action="select")


def _segment(workspace: Workspace, t: Translator) -> tuple[Rows, list[Field], tuple[str, ...]]:
    rows, settings, everyone = workspace.evaluation.parts.measured, workspace.settings, t("chart.all_rows")
    try:
        groups = rows.by(group, settings.cross, settings.date_order) if (group := shown_group(workspace)) else []
    except CutlineError:  # the page says why
        groups = []
    by_name = {t.write(each.name): each for each in groups}
    field = _choice(workspace, "segment", t("app.in_segment"), [everyone, *by_name], everyone)
    return by_name.get(field.value, rows), [field] * bool(groups), (group, field.value) * (field.value in by_name)


def _in_cell(workspace: Workspace, t: Translator) -> Listing:
    result, (rows, controls, segment) = workspace.binary, _segment(workspace, t)
    cell: Outcome = workspace.selection("cell", OUTCOMES, "fn")
    cells, own = {str(each): t(f"metric.{each}.name") for each in OUTCOMES}, result.assess(result.rule, rows)
    return Listing(
        [Field("cell", t("app.cell"), cell, "radio", cells, action="select"), *controls],
        getattr(own.point, cell),
        partial(rows_in_cell, own.ranking, result.rule.ends, cell),
        (cells[cell], result.ranking.name, *segment),
    )


def _largest_errors(workspace: Workspace, t: Translator) -> Listing:
    result, (rows, controls, segment) = workspace.evaluation.leading, _segment(workspace, t)
    own, words = result.assess(result.rule, rows), (t("regression.largest"), result.model.name, *segment)
    return Listing(controls, rows.cases, lambda limit: table_rows(rows, own.largest(limit)), words)


def _where(rows: Rows, wanted: Bools, controls: list[Field], words: tuple[str, ...]) -> Listing:
    positions = np.flatnonzero(wanted)
    return Listing(controls, rows.sample.count(wanted), lambda limit: table_rows(rows, positions[:limit]), words)


def _only_one_right(workspace: Workspace, t: Translator) -> Listing:
    results = {each.model.name: each for each in workspace.evaluation.models}
    right = _choice(workspace, "right", t("app.right_model"), list(results), workspace.evaluation.leading.model.name)
    others = [each for each in results if each != right.value] or list(results)
    wrong = _choice(workspace, "wrong", t("app.wrong_model"), others, others[0])
    wanted = results[right.value].right_rows & ~results[wrong.value].right_rows
    return _where(
        results[right.value].rows, wanted, [right, wrong], (right.label, right.value, wrong.label, wrong.value)
    )


def _confused(workspace: Workspace, t: Translator) -> Listing:
    own, names = workspace.evaluation.leading.measured, list(workspace.evaluation.data.classes)
    worst = next(((each.actual, each.predicted) for each in own.mistakes), names[:1] * 2)
    actual, decided = (
        _choice(workspace, side, t(f"axis.{side}"), names, default)
        for side, default in zip(("actual", "predicted"), worst, strict=True)
    )
    wanted = (own.rows.truth == names.index(actual.value)) & (own.decided == names.index(decided.value))
    return _where(own.rows, wanted, [actual, decided], (actual.label, actual.value, decided.label, decided.value))


LISTINGS: dict[str, Callable[[Workspace, Translator], Listing]] = {
    "cell": _in_cell,
    "errors": _largest_errors,
    "pair": _only_one_right,
    "confusion": _confused,
}
