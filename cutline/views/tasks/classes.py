"""Multiclass and multilabel results."""

import math

from cutline.analysis.rules.kinds import as_words
from cutline.analysis.tasks.classes import AVERAGED, AVERAGES, weakest_first
from cutline.analysis.tasks.multiclass.result import MulticlassAssessment, MulticlassResult
from cutline.analysis.tasks.multilabel.result import MultilabelResult
from cutline.text import Translator, numbers
from cutline.text.glossary import metric_name
from cutline.views.blocks import Block, Cell, Chart, Details, Heading, Paragraph, Row, Stack, Table
from cutline.views.cells import metric_cell, metric_label, metric_stats
from cutline.views.figures.curves import precision_recall_figure, roc_figure
from cutline.views.figures.groups import MOST_IN_MATRIX, MatrixScale, matrix_figure, rates_figure
from cutline.views.parts import rows_sentence
from cutline.views.tasks.task_costs import cost_sentences, coverage_view

ClassesResult = MulticlassResult | MultilabelResult

_MOST_CURVES = 10
_MOST_IN_CHART = 30


def multiclass_answer(result: MulticlassResult, t: Translator) -> list[Block]:
    measured = result.measured
    lead = t(
        "classes.accuracy",
        model=result.model.name,
        accuracy=numbers.percent(measured.metrics["accuracy"]),
        count=len(measured.classes),
        baseline=numbers.percent(measured.commonest_share),
    )
    mistake = [
        t(
            "classes.commonest_mistake" if each.cost is None else "classes.dearest_mistake",
            **vars(each),
            count=each.rows,
        )
        for each in measured.mistakes[:1]
    ]
    stats = metric_stats(("accuracy", "f1_macro", "mcc", "kappa", "auc_hand_till", "log_loss"), measured.metrics, t)
    lead = t.sentences(t("priced.decided_by_cost") * result.rule.by_cost, lead)
    return [
        _lead(lead, result, t),
        *cost_sentences(result, t),
        Paragraph(t.sentences(_weakest(result, t), *mistake)),
        stats,
    ]


def multiclass_details(result: MulticlassResult, t: Translator, scale: MatrixScale = "counts") -> list[Block]:
    names = result.rows.data.classes
    cut = t("classes.matrix_cut", count=MOST_IN_MATRIX) if len(names) > MOST_IN_MATRIX else ""
    figure = matrix_figure(result.measured.matrix.counts, names, scale, t)
    height = 380 if len(names) < 7 else 480 if len(names) < 20 else 640
    matrix = Chart(t("chart.matrix"), figure, t.sentences(t("classes.matrix_caption"), cut), height, name="matrix")
    table = Details(t("classes.per_class"), [class_table(result, t)])
    return [
        Row([matrix, *_confused_pairs(result.measured, t)]),
        table,
        *coverage_view(result, t),
        *_averages_and_curves(result, t),
    ]


def multilabel_lead(result: MultilabelResult, t: Translator) -> tuple[str, str]:
    """What to expect on new rows, then what the file's own give if those chose the thresholds."""

    def figures(found: dict[str, float]) -> str:
        shares = {"subset": numbers.percent(found["subset_accuracy"]), "wrong": numbers.percent(found["hamming_loss"])}
        key = "labels_wrong" if math.isnan(found["subset_accuracy"]) else "labels_right"
        return t(f"classes.{key}", count=len(result.measured.classes), **shares)

    own = figures(result.measured.metrics)
    if result.estimate is None:
        return own, ""
    return t("classes.on_new_rows", figures=figures(result.estimate.metrics)), t("classes.on_own_rows", figures=own)


def multilabel_answer(result: MultilabelResult, t: Translator) -> list[Block]:
    lead, second = multilabel_lead(result, t)
    metrics = result.measured.metrics | (result.estimate.metrics if result.estimate else {})
    stats = metric_stats(("f1_micro", "f1_macro", "hamming_loss", "subset_accuracy", "auc_macro"), metrics, t)
    return [_lead(lead, result, t), Paragraph(t.sentences(second, _weakest(result, t))), stats]


def _lead(text: str, result: ClassesResult, t: Translator) -> Paragraph:
    return Paragraph(t.sentences(text, rows_sentence(result, t)), "lead")


def multilabel_details(result: MultilabelResult, t: Translator) -> list[Block]:
    labels, table = result.measured.classes, class_table(result, t)
    shown = weakest_first(labels, _MOST_IN_CHART)
    rates = {metric_name(key, t): [getattr(each.counts, key) for each in shown] for key in AVERAGED}
    caption = t("classes.weakest_shown", count=len(shown)) if len(shown) < len(labels) else ""
    figure = rates_figure([each.name for each in shown], rates)
    chart = Chart(t("classes.by_label"), figure, caption, 90 + 30 * len(shown), name="labels")
    return [chart, Details(t("classes.per_label"), [table]) if caption else table, *_averages_and_curves(result, t)]


def _weakest(result: ClassesResult, t: Translator) -> str:
    [weakest] = weakest_first(result.measured.classes, 1)
    counts = weakest.counts
    if math.isnan(counts.recall) or counts.f1 == 1:
        return ""
    rates = {"f1": numbers.rate(counts.f1), "recall": numbers.percent(counts.recall)}
    return t("classes.weakest", name=weakest.name, count=counts.positives, **rates)


def _confused_pairs(measured: MulticlassAssessment, t: Translator) -> list[Block]:
    rows = [
        [each.actual, each.predicted, numbers.count(each.rows), numbers.percent(each.share_of_class)]
        for each in measured.mistakes
    ]
    header = [t("axis.actual"), t("axis.predicted"), t("column.rows"), t("classes.share_of_class")]
    return (
        [
            Stack(
                [
                    Heading(t("classes.most_confused" if measured.costs is None else "classes.dearest")),
                    Table(header, rows, (0, 1)),
                ]
            )
        ]
        if rows
        else []
    )


def class_table(result: ClassesResult, t: Translator) -> Table:
    classes, beta = result.measured.classes, result.settings.beta
    has_scores, has_thresholds = classes[0].points is not None, any(each.threshold for each in classes)
    keys = ["support", *AVERAGED, *["f_beta"] * (beta != 1), *["auc", "average_precision"] * has_scores]
    rows: list[list[Cell | str]] = [
        [
            each.name,
            *[t.write(as_words(each.threshold.shown)) if each.threshold else t("classes.as_predicted")]
            * has_thresholds,
            *(metric_cell(key, each.metrics(beta)[key], t) for key in keys),
        ]
        for each in classes
    ]
    header = (metric_label(key, t) for key in ["threshold"] * has_thresholds + keys)
    return Table([t(f"column.{result.noun}"), *header], rows)


def _averages_and_curves(result: ClassesResult, t: Translator) -> list[Block]:
    metrics = result.measured.metrics
    averages: list[list[Cell | str]] = [
        [t(f"classes.{kind}"), *(metric_cell(f"{rate}_{kind}", metrics[f"{rate}_{kind}"], t) for rate in AVERAGED)]
        for kind in AVERAGES
    ]
    table = Table([t("classes.average"), *(metric_label(key, t) for key in AVERAGED)], averages)
    others = [key for key in ("f1_of_macro_means", "balanced_accuracy", "auc_ovr_macro") if key in metrics]
    blocks: list[Block] = [Details(t("classes.averages"), [table, *[metric_stats(others, metrics, t)] * bool(others)])]
    drawable = [each for each in result.measured.classes if not math.isnan(each.auc)]
    if curves := {each.name: each.points for each in weakest_first(drawable, _MOST_CURVES) if each.points is not None}:
        caption = t("classes.weakest_shown", count=len(curves)) if len(curves) < len(drawable) else ""
        charts = [
            Chart(t("chart.roc"), roc_figure(curves, t), caption, 440, name="roc"),
            Chart(t("chart.precision_recall"), precision_recall_figure(curves, t), height=440, name="pr"),
        ]
        blocks.append(Details(t("classes.curves"), [Row(charts)]))
    return blocks
