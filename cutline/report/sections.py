"""What a report says, for each task. Every sentence is derived from the results."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

from cutline.analysis.binary_result import BinaryResult
from cutline.analysis.evaluation import AnyResult, Evaluation
from cutline.analysis.listing import OUTCOMES, rows_in_cell
from cutline.analysis.multiclass import MulticlassResult
from cutline.analysis.multilabel import MultilabelResult
from cutline.analysis.outlook import FEW_POSITIVES
from cutline.analysis.policy import describe
from cutline.analysis.regression import RegressionResult
from cutline.explorer.payload import explorer_payload
from cutline.messages import distinct
from cutline.text import Phrase, Translator, numbers
from cutline.views import calibration, classes, decide, regression
from cutline.views.blocks import Block, Details, Heading, Paragraph
from cutline.views.cells import money, notices, reason, rows_table, span
from cutline.views.compare import compare_view
from cutline.views.parts import overfitting, parts_view
from cutline.views.segments import segments_view, weaknesses
from metrics_core import Interval

ROWS_PER_CELL = 20


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]
    explorer: dict[str, Any] | None = None


Findings = tuple[list[Block], list[Block], list[Section]]


def findings(evaluation: Evaluation, with_rows: bool, t: Translator) -> list[Section]:
    result = evaluation.in_focus
    answer, cautions, details = _findings(result, evaluation, with_rows, t)
    if by_parts := parts_view(result, t):
        details.insert(0, Section(t("report.parts"), by_parts))
    cautions += [Paragraph(text, "warning")] if (text := overfitting(result, t)) else []
    if segments := result.segments:
        if weak := weaknesses(segments, t):
            cautions.append(Paragraph(weak, "warning"))
        details.append(Section(t("page.segments"), segments_view(segments, result, t)))
    cautions += notices([each for each in distinct([*evaluation.general_notes, *result.notes]) if each.is_warning], t)
    return [Section("", [*answer, *([Heading(t("report.cautions")), *cautions] if cautions else [])]), *details]


@singledispatch
def _findings(result: object, evaluation: Evaluation, with_rows: bool, t: Translator) -> Findings:
    """The answer, the cautions and the details."""
    raise NotImplementedError


@_findings.register
def _binary(result: BinaryResult, evaluation: Evaluation, with_rows: bool, t: Translator) -> Findings:
    _, comparison = evaluation.question(None)
    answer = [
        *decide.recommendation(result, t),
        decide.saving_stats(result, t),
        Paragraph(t.sentences(_origin(result, t), _assumptions(result, t)), "caption"),
        Heading(t("report.how_sure")),
        *decide.ranges(result, t),
        *decide.tuning(result, t),
    ]
    cautions = decide.cautions(result, t)
    if cheaper := result.outlook.cheaper_threshold:
        threshold, saving = decide.threshold_words(cheaper.threshold, t), money(-cheaper.saving, result.settings)
        cautions.append(Paragraph(t("report.cheaper_elsewhere", threshold=threshold, saving=saving), "warning"))
    cautions += decide.rival_hint(result, comparison, t)
    explorer = explorer_payload(result, t, can_reset=True)
    details = [
        Section(t("report.try_it"), [Paragraph(t("report.try_it_hint"), "caption")], explorer),
        Section(t("report.threshold_detail"), decide.decision_details(result, t)),
    ]
    if len(comparison.scored) > 1 and result.ranking.has_both_classes:
        details.append(Section(t("page.compare"), compare_view(comparison, False, t)))
    if found := result.calibration:
        if found.verdict == "poor":
            cautions.append(Paragraph(calibration.verdict(result, found, t), "warning"))
        details.append(Section(t("page.calibration"), calibration.calibration_view(result, found, found.binning, t)))
    if with_rows:
        worst = {cell: rows_in_cell(result.ranking, result.policy.value, cell, ROWS_PER_CELL) for cell in OUTCOMES[:2]}
        tables: list[Block] = [Details(t(f"metric.{cell}.name"), [rows_table(rows, t)]) for cell, rows in worst.items()]
        details.append(Section(t("report.mistakes"), tables))
    return answer, cautions, details


def _origin(result: BinaryResult, t: Translator) -> str:
    policy, limits = result.policy, result.objective.limits
    goal = Phrase(f"goal.{result.settings.choose or 'cost'}")
    origin = t("origin.nearest" if policy.conflict else f"origin.{policy.origin}", goal=goal)
    return t.sentences(origin, t("report.limits", limits=describe(limits, (*limits.active,))) if limits.active else "")


def _assumptions(result: BinaryResult, t: Translator) -> str:
    settings, measured = result.settings, result.measured
    costs = {cell: money(cost, settings) for cell, cost in vars(settings.costs).items()}
    share = {"share": numbers.percent(measured.deployed.prevalence), "label": result.ranking.positive}
    return t.sentences(
        t("report.costs_in_full" if settings.cost_tp or settings.cost_tn else "report.costs", **costs),
        t("report.deployed_prevalence" if measured.prevalence else "report.own_prevalence", **share),
        t("report.volume", count=settings.volume, scope=Phrase(f"scope.{settings.period}")) if settings.volume else "",
    )


@_findings.register
def _multiclass(result: MulticlassResult, evaluation: Evaluation, with_rows: bool, t: Translator) -> Findings:
    answer = classes.multiclass_answer(result, t) + _how_sure(result, "accuracy", numbers.percent, t)
    return answer, _rare_classes(result, t), [Section(t("report.in_detail"), classes.multiclass_details(result, t))]


@_findings.register
def _multilabel(result: MultilabelResult, evaluation: Evaluation, with_rows: bool, t: Translator) -> Findings:
    answer = classes.multilabel_answer(result, t) + _how_sure(result, "subset_accuracy", numbers.percent, t)
    tuned = [Paragraph(t("report.labels_tuned"), "warning")] * bool(result.fitted and not result.parts.is_held_out)
    details = Section(t("report.in_detail"), classes.multilabel_details(result, t))
    return answer, [*_rare_classes(result, t), *tuned], [details]


def _rare_classes(result: classes.ClassesResult, t: Translator) -> list[Block]:
    rare = tuple(each.name for each in result.measured.classes if each.counts.positives < FEW_POSITIVES)
    return [Paragraph(t("report.rare_classes", names=rare, limit=FEW_POSITIVES), "warning")] if rare else []


@_findings.register
def _regression(result: RegressionResult, evaluation: Evaluation, with_rows: bool, t: Translator) -> Findings:
    answer = regression.regression_answer(result, evaluation, t) + _how_sure(result, "mae", numbers.amount, t)
    rows, details = result.measured.rows, regression.regression_details(result, evaluation, with_rows, t)
    few: Block = Paragraph(t("report.few_rows", count=len(rows)), "warning")
    return answer, [few] * (max(len(rows), rows.cases) < FEW_POSITIVES), [Section(t("report.in_detail"), details)]


def _how_sure(result: AnyResult, key: str, write: Callable[[float], str], t: Translator) -> list[Block]:
    interval = (result.new_data or result.measured).intervals.get(key, Interval.undefined("not_estimated"))
    limits = span(interval, write, t)
    text = t(f"report.sure_{key}", range=limits) if limits else t("decide.no_certainty", reason=reason(interval.low, t))
    return [Heading(t("report.how_sure")), Paragraph(text)]
