"""The sections of a report, for each task."""

from dataclasses import dataclass, replace
from functools import singledispatch
from typing import Any

import numpy as np

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.rows.listing import OUTCOMES, rows_in_cell
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.analysis.tasks.multiclass.result import MulticlassResult
from cutline.analysis.tasks.multilabel.result import MultilabelResult
from cutline.analysis.tasks.regression.result import RegressionResult
from cutline.outputs.explorer.payload import explorer_payload
from cutline.outputs.report.opening import opening
from cutline.text import Translator
from cutline.views.blocks import Block, Details, Paragraph, Row, Stack, Table
from cutline.views.cells import rows_table
from cutline.views.checks import calibration
from cutline.views.checks.compare import compare_view
from cutline.views.checks.pairs import pairs_view
from cutline.views.checks.periods import periods_view
from cutline.views.checks.segments import segments_view
from cutline.views.parts import parts_view
from cutline.views.rules import decide
from cutline.views.rules.decide_details import decision_details
from cutline.views.rules.formula import rule_view
from cutline.views.rules.stakes import stakes_view
from cutline.views.tasks import classes, regression
from cutline.views.tasks.task_costs import class_costs_view, shift_view

ROWS_PER_CELL = 20
WIDEST = 8


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]
    explorer: dict[str, Any] | None = None


def findings(evaluation: Evaluation, with_rows: bool, t: Translator) -> list[Section]:
    result, sections = evaluation.leading, [Section("", opening(evaluation, t))]
    if by_parts := parts_view(result, t):
        sections.append(Section(t("report.parts"), by_parts))
    sections += _details(result, evaluation, with_rows, t)
    if result.segments:
        sections.append(Section(t("page.segments"), segments_view(result.segments, result, t)))
    if timeline := evaluation.timeline:
        sections.append(Section(t("periods.title"), periods_view(timeline, result, t)))
    return [replace(each, blocks=[narrow for block in each.blocks for narrow in for_paper(block)]) for each in sections]


def for_paper(block: Block) -> list[Block]:
    """A table that is too wide for a page becomes several, each with its first column."""
    if isinstance(block, Details | Row | Stack):
        return [replace(block, blocks=[narrow for each in block.blocks for narrow in for_paper(each)])]
    if not isinstance(block, Table) or len(block.header) <= WIDEST:
        return [block]
    count = -(-(len(block.header) - 1) // (WIDEST - 1))
    parts = ([0, *each.tolist()] for each in np.array_split(np.arange(1, len(block.header)), count))
    return [
        Table(
            [block.header[at] for at in own],
            [[row[at] for at in own] for row in block.rows],
            [index for index, at in enumerate(own) if at in block.text_columns],
        )
        for own in parts
    ]


@singledispatch
def _details(result: object, evaluation: Evaluation, with_rows: bool, t: Translator) -> list[Section]:
    raise NotImplementedError


@_details.register
def _binary(result: BinaryResult, evaluation: Evaluation, with_rows: bool, t: Translator) -> list[Section]:
    _, comparison = evaluation.one_vs_rest(None)
    explorer = explorer_payload(result, t, can_reset=True)
    band = [] if result.rule.low is None else [decide.cost_chart(result, t)]
    details = [
        Section(t("report.try_it"), [Paragraph(t("report.try_it_hint"), "caption")], explorer),
        Section(
            t("report.threshold_detail"),
            [*band, *stakes_view(evaluation, with_rows, t), *rule_view(result, t), *decision_details(result, t)],
        ),
    ]
    if len(comparison.results) > 1 and result.ranking.has_both_classes:
        blocks = compare_view(comparison, evaluation.contest(result), False, t) + pairs_view(
            evaluation.pairs, result, t
        )
        details.append(Section(t("page.compare"), blocks))
    if found := result.calibration:
        details.append(Section(t("page.calibration"), calibration.calibration_view(result, found, found.binning, t)))
    if with_rows:
        worst = {cell: rows_in_cell(result.ranking, result.rule.ends, cell, ROWS_PER_CELL) for cell in OUTCOMES[:2]}
        tables: list[Block] = [Details(t(f"metric.{cell}.name"), [rows_table(rows, t)]) for cell, rows in worst.items()]
        details.append(Section(t("report.mistakes"), tables))
    return details


@_details.register
def _multiclass(result: MulticlassResult, evaluation: Evaluation, with_rows: bool, t: Translator) -> list[Section]:
    blocks = (
        class_costs_view(result, t) + classes.multiclass_details(result, t) + pairs_view(evaluation.pairs, result, t)
    )
    return [Section(t("report.in_detail"), blocks + rule_view(result, t))]


@_details.register
def _multilabel(result: MultilabelResult, evaluation: Evaluation, with_rows: bool, t: Translator) -> list[Section]:
    return [Section(t("report.in_detail"), classes.multilabel_details(result, t) + rule_view(result, t))]


@_details.register
def _regression(result: RegressionResult, evaluation: Evaluation, with_rows: bool, t: Translator) -> list[Section]:
    blocks = shift_view(result, t) if result.settings.error_prices else []
    blocks += regression.regression_details(result, evaluation, with_rows, t)
    return [Section(t("report.in_detail"), blocks + rule_view(result, t))]
