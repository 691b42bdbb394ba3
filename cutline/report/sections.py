"""What a report says, for each task. Every sentence is derived from the results."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cutline.analysis.binary import BinaryResult
from cutline.analysis.calibration import reliability_of
from cutline.analysis.comparison import scored_problems
from cutline.analysis.decision import FEW_POSITIVES, Decision
from cutline.analysis.evaluation import Evaluation, ModelResult
from cutline.analysis.regression import mae_interval
from cutline.analysis.rows import OUTCOMES, rows_in_cell
from cutline.analysis.segments import whole_estimates
from cutline.explorer.payload import explorer_payload
from cutline.text import Phrase, Translator, numbers
from cutline.views import calibration, classes, decide, regression
from cutline.views.blocks import Block, Details, Heading, Paragraph
from cutline.views.cells import money, notices, reason, rows_table, span
from cutline.views.compare import compare_view
from cutline.views.segments import segments_view, weaknesses
from metrics_core import Interval

ROWS_PER_CELL = 20


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]
    explorer: dict[str, Any] | None = None


def findings(evaluation: Evaluation, with_rows: bool, t: Translator) -> list[Section]:
    model = evaluation.in_focus
    if model.binary is not None:
        answer, cautions, details = _binary(evaluation, model.binary, with_rows, t)
    elif model.classes is not None:
        answer, cautions, details = _classes(evaluation, model, t)
    else:
        answer, cautions, details = _regression(evaluation, with_rows, t)
    if group := model.segments and evaluation.settings.group:
        whole = whole_estimates(model.binary) if model.binary else model.metrics
        if weak := weaknesses(model.segments, whole, group, t):
            cautions.append(Paragraph(weak, "warning"))
        details.append(Section(t("page.segments"), segments_view(model.segments, whole, evaluation.settings, t)))
    own_notes = [*evaluation.study.predictions.notes, *model.notes]
    cautions += notices([each for each in own_notes if each.is_warning], t)
    return [Section("", [*answer, *([Heading(t("report.cautions")), *cautions] if cautions else [])]), *details]


Parts = tuple[list[Block], list[Block], list[Section]]


def _binary(evaluation: Evaluation, result: BinaryResult, with_rows: bool, t: Translator) -> Parts:
    decision, problem, settings = Decision(result), result.problem, result.settings
    answer = [
        *decide.recommendation(decision, t),
        *decide.saving_stats(decision, t),
        Paragraph(t.sentences(_origin(decision, t), _assumptions(result, t)), "caption"),
        Heading(t("report.how_sure")),
        *decide.ranges(decision, t),
    ]
    cautions = [*decide.cautions(decision, t), *decide.tuning(decision, t, "warning"), *_cheaper_elsewhere(decision, t)]
    cautions += decide.rival_hint(decision, evaluation.study.problems(settings), t)
    explorer = explorer_payload(result, t, can_reset=True)
    details = [
        Section(t("report.try_it"), [Paragraph(t("report.try_it_hint"), "caption")], explorer),
        Section(t("report.threshold_detail"), decide.decision_details(decision, t)),
    ]
    problems = scored_problems(evaluation.study, settings)
    if len(problems) > 1 and problem.curve.missing_class is None:
        details.append(Section(t("page.compare"), compare_view(evaluation.study, problems, settings, False, t)))
    if problem.has_probabilities:
        if reliability_of(problem).is_poor:
            cautions.append(Paragraph(calibration.verdict(problem, t), "warning"))
        details.append(Section(t("page.calibration"), calibration.calibration_view(problem, settings, None, t)))
    if with_rows:
        mistakes = {
            cell: rows_in_cell(evaluation.study.predictions, result, cell, ROWS_PER_CELL) for cell in OUTCOMES[:2]
        }
        tables: list[Block] = [
            Details(t(f"metric.{cell}.name"), [rows_table(rows, t)]) for cell, rows in mistakes.items()
        ]
        details.append(Section(t("report.mistakes"), tables))
    return answer, cautions, details


def _origin(decision: Decision, t: Translator) -> str:
    result = decision.result
    limits = result.describe(tuple(result.constraints.active))
    origin = t(
        "origin.nearest" if result.conflict else f"origin.{result.origin}",
        goal=Phrase(f"goal.{result.settings.choose or 'cost'}"),
    )
    return t.sentences(origin, t("report.limits", limits=limits) if limits else "")


def _assumptions(result: BinaryResult, t: Translator) -> str:
    settings = result.settings
    costs = {cell: money(cost, settings) for cell, cost in vars(settings.costs).items()}
    share = numbers.percent(result.deployed.prevalence)
    return t.sentences(
        t("report.costs_in_full" if settings.cost_tp or settings.cost_tn else "report.costs", **costs),
        t(
            "report.deployed_prevalence" if result.prevalence else "report.own_prevalence",
            share=share,
            label=result.problem.positive,
        ),
        t("report.volume", count=settings.volume, scope=Phrase(f"scope.{settings.period}")) if settings.volume else "",
    )


def _cheaper_elsewhere(decision: Decision, t: Translator) -> list[Block]:
    result, cheapest = decision.result, decision.cheapest
    saving = 0.0 if cheapest is None else -decision.saving(cheapest)
    if cheapest is None or saving <= 0.01 * abs(decision.cost()):
        return []
    threshold = decide.threshold_words(result, cheapest.threshold, t)
    return [
        Paragraph(t("report.cheaper_elsewhere", threshold=threshold, saving=money(saving, result.settings)), "warning")
    ]


def _classes(evaluation: Evaluation, model: ModelResult, t: Translator) -> Parts:
    result, beta = model.classes, evaluation.settings.beta
    assert result is not None
    if result.matrix is None:
        answer, blocks = classes.multilabel_answer(result, t), classes.multilabel_details(result, beta, t)
    else:
        answer, blocks = classes.multiclass_answer(result, t), classes.multiclass_details(result, "counts", beta, t)
    key = "subset_accuracy" if result.matrix is None else "accuracy"
    answer += _how_sure(key, result.right_interval, numbers.percent, t)
    cautions: list[Block] = []
    if rare := tuple(each.name for each in result.classes if each.counts.positives < FEW_POSITIVES):
        cautions.append(Paragraph(t("report.rare_classes", names=rare, limit=FEW_POSITIVES), "warning"))
    if any(each.thresholded and Decision(each.thresholded).tuned_for for each in result.classes):
        cautions.append(Paragraph(t("report.labels_tuned"), "warning"))
    return answer, cautions, [Section(t("report.in_detail"), blocks)]


def _regression(evaluation: Evaluation, with_rows: bool, t: Translator) -> Parts:
    study = evaluation.study
    model = study.model(evaluation.settings)
    answer = regression.regression_answer(study, model, t) + _how_sure(
        "mae", mae_interval(study, model), numbers.amount, t
    )
    cautions: list[Block] = []
    weight = study.predictions.weight
    if max(study.predictions.rows, 0 if weight is None else weight.sum()) < FEW_POSITIVES:
        cautions.append(Paragraph(t("report.few_rows", count=study.predictions.rows), "warning"))
    return answer, cautions, [Section(t("report.in_detail"), regression.regression_details(study, model, with_rows, t))]


def _how_sure(key: str, interval: Interval, write: Callable[[float], str], t: Translator) -> list[Block]:
    limits = span(interval, write, t)
    text = t(f"report.sure_{key}", range=limits) if limits else t("decide.no_certainty", reason=reason(interval.low, t))
    return [Heading(t("report.how_sure")), Paragraph(text)]
