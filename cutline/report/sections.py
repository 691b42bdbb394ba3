"""The sections of a report, for each task."""

from dataclasses import dataclass
from functools import singledispatch
from typing import Any

from cutline.analysis.binary_result import BinaryResult
from cutline.analysis.evaluation import Evaluation
from cutline.analysis.listing import OUTCOMES, rows_in_cell
from cutline.analysis.multiclass import MulticlassResult
from cutline.analysis.multilabel import MultilabelResult
from cutline.analysis.regression import RegressionResult
from cutline.explorer.payload import explorer_payload
from cutline.report.opening import opening
from cutline.text import Translator
from cutline.views import calibration, classes, decide, regression
from cutline.views.blocks import Block, Details, Paragraph
from cutline.views.cells import rows_table
from cutline.views.compare import compare_view
from cutline.views.parts import parts_view
from cutline.views.segments import segments_view

ROWS_PER_CELL = 20


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]
    explorer: dict[str, Any] | None = None


def findings(evaluation: Evaluation, with_rows: bool, t: Translator) -> list[Section]:
    result, sections = evaluation.in_focus, [Section("", opening(evaluation, t))]
    if by_parts := parts_view(result, t):
        sections.append(Section(t("report.parts"), by_parts))
    sections += _details(result, evaluation, with_rows, t)
    if result.segments:
        sections.append(Section(t("page.segments"), segments_view(result.segments, result, t)))
    return sections


@singledispatch
def _details(result: object, evaluation: Evaluation, with_rows: bool, t: Translator) -> list[Section]:
    raise NotImplementedError


@_details.register
def _binary(result: BinaryResult, evaluation: Evaluation, with_rows: bool, t: Translator) -> list[Section]:
    _, comparison = evaluation.question(None)
    explorer = explorer_payload(result, t, can_reset=True)
    details = [
        Section(t("report.try_it"), [Paragraph(t("report.try_it_hint"), "caption")], explorer),
        Section(t("report.threshold_detail"), decide.decision_details(result, t)),
    ]
    if len(comparison.scored) > 1 and result.ranking.has_both_classes:
        details.append(Section(t("page.compare"), compare_view(comparison, False, t)))
    if found := result.calibration:
        details.append(Section(t("page.calibration"), calibration.calibration_view(result, found, found.binning, t)))
    if with_rows:
        worst = {cell: rows_in_cell(result.ranking, result.policy.value, cell, ROWS_PER_CELL) for cell in OUTCOMES[:2]}
        tables: list[Block] = [Details(t(f"metric.{cell}.name"), [rows_table(rows, t)]) for cell, rows in worst.items()]
        details.append(Section(t("report.mistakes"), tables))
    return details


@_details.register
def _multiclass(result: MulticlassResult, evaluation: Evaluation, with_rows: bool, t: Translator) -> list[Section]:
    return [Section(t("report.in_detail"), classes.multiclass_details(result, t))]


@_details.register
def _multilabel(result: MultilabelResult, evaluation: Evaluation, with_rows: bool, t: Translator) -> list[Section]:
    return [Section(t("report.in_detail"), classes.multilabel_details(result, t))]


@_details.register
def _regression(result: RegressionResult, evaluation: Evaluation, with_rows: bool, t: Translator) -> list[Section]:
    return [Section(t("report.in_detail"), regression.regression_details(result, evaluation, with_rows, t))]
