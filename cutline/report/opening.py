"""A report's first screen: the answer, how sure it is, and what to keep in mind."""

from collections.abc import Callable
from functools import singledispatch

from cutline.analysis.binary_result import BinaryResult
from cutline.analysis.evaluation import AnyResult, Evaluation
from cutline.analysis.multiclass import MulticlassResult
from cutline.analysis.multilabel import MultilabelResult
from cutline.analysis.outlook import FEW_POSITIVES
from cutline.analysis.policy import describe
from cutline.analysis.regression import RegressionResult
from cutline.messages import distinct
from cutline.text import Phrase, Translator, numbers
from cutline.views import calibration, classes, decide, regression
from cutline.views.blocks import Block, Heading, Paragraph
from cutline.views.cells import money, notices, reason, span
from cutline.views.parts import overfitting
from cutline.views.segments import weaknesses
from metrics_core import Interval

Opening = tuple[list[Block], list[Block]]


def opening(evaluation: Evaluation, t: Translator) -> list[Block]:
    result = evaluation.in_focus
    answer, cautions = _opening(result, evaluation, t)
    warnings = overfitting(result, t), weaknesses(result.segments, t) if result.segments else ""
    cautions += [Paragraph(text, "warning") for text in warnings if text]
    cautions += notices([each for each in distinct([*evaluation.general_notes, *result.notes]) if each.is_warning], t)
    return [*answer, *([Heading(t("report.cautions")), *cautions] if cautions else [])]


@singledispatch
def _opening(result: object, evaluation: Evaluation, t: Translator) -> Opening:
    """The answer and the cautions."""
    raise NotImplementedError


@_opening.register
def _binary(result: BinaryResult, evaluation: Evaluation, t: Translator) -> Opening:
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
    if (found := result.calibration) and found.verdict == "poor":
        cautions.append(Paragraph(calibration.verdict(result, found, t), "warning"))
    return answer, cautions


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


@_opening.register
def _multiclass(result: MulticlassResult, evaluation: Evaluation, t: Translator) -> Opening:
    answer = classes.multiclass_answer(result, t) + _how_sure(result, "accuracy", numbers.percent, t)
    return answer, _rare_classes(result, t)


@_opening.register
def _multilabel(result: MultilabelResult, evaluation: Evaluation, t: Translator) -> Opening:
    answer = classes.multilabel_answer(result, t) + _how_sure(result, "subset_accuracy", numbers.percent, t)
    tuned = [Paragraph(t("report.labels_tuned"), "warning")] * bool(result.fitted and not result.parts.is_held_out)
    return answer, [*_rare_classes(result, t), *tuned]


def _rare_classes(result: classes.ClassesResult, t: Translator) -> list[Block]:
    rare = tuple(each.name for each in result.measured.classes if each.counts.positives < FEW_POSITIVES)
    return [Paragraph(t("report.rare_classes", names=rare, limit=FEW_POSITIVES), "warning")] if rare else []


@_opening.register
def _regression(result: RegressionResult, evaluation: Evaluation, t: Translator) -> Opening:
    answer = regression.regression_answer(result, evaluation, t) + _how_sure(result, "mae", numbers.amount, t)
    few: Block = Paragraph(t("report.few_rows", count=len(result.rows)), "warning")
    return answer, [few] * (max(len(result.rows), result.rows.cases) < FEW_POSITIVES)


def _how_sure(result: AnyResult, key: str, write: Callable[[float], str], t: Translator) -> list[Block]:
    interval = (result.new_data or result.measured).intervals.get(key, Interval.undefined("not_estimated"))
    limits = span(interval, write, t)
    text = t(f"report.sure_{key}", range=limits) if limits else t("decide.no_certainty", reason=reason(interval.low, t))
    return [Heading(t("report.how_sure")), Paragraph(text)]
