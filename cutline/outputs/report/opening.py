"""A report's first screen: the answer, how sure it is, and what to keep in mind."""

from collections.abc import Callable
from functools import singledispatch

from cutline.analysis.evaluation import AnyResult, Evaluation
from cutline.analysis.rules.limits import describe
from cutline.analysis.settings import CELLS
from cutline.analysis.tasks.binary.projection import FEW_POSITIVES
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.analysis.tasks.multiclass.result import MulticlassResult
from cutline.analysis.tasks.multilabel.result import MultilabelResult
from cutline.analysis.tasks.regression.result import RegressionResult
from cutline.text import Phrase, Translator, numbers
from cutline.text.messages import distinct
from cutline.views.blocks import Block, Heading, Paragraph
from cutline.views.cells import money, notices, price_words, reason, span, threshold_words
from cutline.views.checks import calibration, periods, segments
from cutline.views.checks.pairs import contest_sentence
from cutline.views.checks.requirements import requirements_view
from cutline.views.parts import overfitting
from cutline.views.rules import decide
from cutline.views.tasks import classes, regression
from metrics_core import Interval

Opening = tuple[list[Block], list[Block], list[Block]]


def opening(evaluation: Evaluation, t: Translator) -> list[Block]:
    result, timeline = evaluation.leading, evaluation.timeline
    answer, certainty, cautions = _opening(result, evaluation, t)
    checks: list[Block] = []
    if (contest := evaluation.contest(result)) and result.is_classification:
        is_beaten = contest.winner is not result and (contest.is_sure or bool(result.conflicts))
        checks.append(Paragraph(contest_sentence(contest, t), "warning" if is_beaten else "body"))
    if found := result.segments:
        checks.append(Paragraph(segments.verdict(found, t), "warning" if found.verdict == "poor" else "body"))
    if timeline and (text := t.sentences(periods.drift(timeline, t), periods.performance(timeline, t))):
        is_poor = any(each.drifted for each in timeline.periods) or (
            timeline.segments and timeline.segments.verdict == "poor"
        )
        checks.append(Paragraph(text, "warning" if is_poor else "body"))
    cautions += [Paragraph(text, "warning")] if (text := overfitting(result, t)) else []
    cautions += notices([each for each in distinct([*evaluation.general_notes, *result.notes]) if each.is_warning], t)
    titled = {"how_sure": certainty, "checks": checks, "cautions": cautions}
    rest = (each for key, blocks in titled.items() if blocks for each in (Heading(t(f"report.{key}")), *blocks))
    return [*answer, *requirements_view(evaluation, t), *rest]


@singledispatch
def _opening(result: object, evaluation: Evaluation, t: Translator) -> Opening:
    """The answer, how sure it is, and the cautions."""
    raise NotImplementedError


@_opening.register
def _binary(result: BinaryResult, evaluation: Evaluation, t: Translator) -> Opening:
    answer: list[Block] = [
        *decide.recommendation(result, t),
        decide.saving_stats(result, t),
        Paragraph(t.sentences(_origin(result, t), _assumptions(result, t)), "caption"),
    ]
    cautions = decide.cautions(result, t)
    if cheaper := result.projection.cheaper_threshold:
        threshold, saving = threshold_words(cheaper.threshold, t), money(-cheaper.saving, result.settings)
        cautions.append(Paragraph(t("report.cheaper_elsewhere", threshold=threshold, saving=saving), "warning"))
    if (found := result.calibration) and found.verdict == "poor":
        cautions.append(Paragraph(calibration.verdict(result, found, t), "warning"))
    return answer, [*decide.ranges(result, t), *decide.tuning(result, t)], cautions


def _origin(result: BinaryResult, t: Translator) -> str:
    rule, limits = result.rule, result.objective.limits
    goal = Phrase(f"goal.{result.settings.choose or 'cost'}")
    origin = t("origin.nearest" if rule.conflict else f"origin.{rule.origin}", goal=goal)
    return t.sentences(origin, t("report.limits", limits=describe(result.objective)) if limits.active else "")


def _assumptions(result: BinaryResult, t: Translator) -> str:
    settings, measured = result.settings, result.measured
    costs = {cell: price_words(cell, settings, t) for cell in CELLS}
    review = t("report.review_cost", cost=money(settings.prices.review, settings)) * (result.rule.low is not None)
    share = {"share": numbers.percent(measured.deployed.prevalence), "label": result.ranking.positive}
    return t.sentences(
        t("report.costs_in_full" if settings.cost_tp or settings.cost_tn else "report.costs", **costs),
        review,
        t("report.deployed_prevalence" if measured.prevalence else "report.own_prevalence", **share),
        t("report.volume", count=settings.volume, scope=Phrase(f"scope.{settings.period}")) if settings.volume else "",
    )


@_opening.register
def _multiclass(result: MulticlassResult, evaluation: Evaluation, t: Translator) -> Opening:
    return (
        classes.multiclass_answer(result, t),
        _how_sure(result, "accuracy", numbers.percent, t),
        _rare_classes(result, t),
    )


@_opening.register
def _multilabel(result: MultilabelResult, evaluation: Evaluation, t: Translator) -> Opening:
    answer = classes.multilabel_answer(result, t), _how_sure(result, "subset_accuracy", numbers.percent, t)
    tuned = [Paragraph(t("report.labels_tuned"), "warning")] * bool(result.fitted and not result.parts.is_held_out)
    return *answer, [*_rare_classes(result, t), *tuned]


def _rare_classes(result: classes.ClassesResult, t: Translator) -> list[Block]:
    rare = tuple(each.name for each in result.measured.classes if each.counts.positives < FEW_POSITIVES)
    return [Paragraph(t("report.rare_classes", names=rare, limit=FEW_POSITIVES), "warning")] if rare else []


@_opening.register
def _regression(result: RegressionResult, evaluation: Evaluation, t: Translator) -> Opening:
    answer = regression.regression_answer(result, evaluation, t), _how_sure(result, "mae", numbers.amount, t)
    few: Block = Paragraph(t("report.few_rows", count=len(result.rows)), "warning")
    return *answer, [few] * (max(len(result.rows), result.rows.cases) < FEW_POSITIVES)


def _how_sure(result: AnyResult, key: str, write: Callable[[float], str], t: Translator) -> list[Block]:
    interval = (result.new_data or result.measured).intervals.get(key, Interval.undefined("not_estimated"))
    limits = span(interval, write, t)
    text = t(f"report.sure_{key}", range=limits) if limits else t("decide.no_certainty", reason=reason(interval.low, t))
    return [Paragraph(text)]
