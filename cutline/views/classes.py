"""Multiclass and multilabel results."""

import math
from collections.abc import Sequence

import numpy as np

from cutline.analysis.classes import ClassesResult, ClassResult
from cutline.figures.curves import precision_recall_figure, roc_figure
from cutline.figures.groups import MatrixScale, matrix_figure, rates_figure
from cutline.text import Translator, numbers
from cutline.text.glossary import metric_name
from cutline.views.blocks import Block, Cell, Chart, Details, Heading, Paragraph, Row, Stack, Table
from cutline.views.cells import metric_cell, metric_label, metric_stats
from metrics_core.multiclass import ClassMatrix

_MOST_IN_MATRIX = 150
_MOST_CURVES = 10
_MOST_IN_CHART = 30
_PAIRS = 10


def multiclass_answer(result: ClassesResult, t: Translator) -> list[Block]:
    matrix = result.matrix
    assert matrix is not None
    commonest = max(each.counts.prevalence for each in result.classes)
    lead = t(
        "classes.accuracy",
        model=result.model,
        accuracy=numbers.percent(matrix.accuracy),
        count=len(result.classes),
        baseline=numbers.percent(commonest),
    )
    mistake = [
        t(
            "classes.commonest_mistake",
            actual=result.classes[row].name,
            predicted=result.classes[column].name,
            count=float(matrix.counts[row, column]),
        )
        for row, column in matrix.most_confused(1)
    ]
    stats = metric_stats(("accuracy", "f1_macro", "mcc", "kappa", "auc_hand_till", "log_loss"), result.metrics, t)
    return [Paragraph(lead, "lead"), Paragraph(t.sentences(_weakest(result, t), *mistake)), stats]


def multiclass_details(result: ClassesResult, scale: MatrixScale, beta: float, t: Translator) -> list[Block]:
    assert result.matrix is not None
    names = [each.name for each in result.classes]
    pairs = _confused_pairs(result.matrix, names, t)
    return [Row([_matrix_chart(result.matrix, names, scale, t), *pairs]), *_per_class(result, beta, t)]


def multilabel_answer(result: ClassesResult, t: Translator) -> list[Block]:
    metrics = result.metrics
    lead = t(
        "classes.labels_right",
        subset=numbers.percent(metrics["subset_accuracy"]),
        count=len(result.classes),
        wrong=numbers.percent(metrics["hamming_loss"]),
    )
    stats = metric_stats(("f1_micro", "f1_macro", "hamming_loss", "subset_accuracy", "auc_macro"), metrics, t)
    return [Paragraph(lead, "lead"), Paragraph(_weakest(result, t)), stats]


def multilabel_details(result: ClassesResult, beta: float, t: Translator) -> list[Block]:
    shown = _weakest_first(result.classes, _MOST_IN_CHART)
    rates = {
        metric_name(key, t): [getattr(each.counts, key) for each in shown] for key in ("precision", "recall", "f1")
    }
    caption = t("classes.weakest_shown", count=len(shown)) if len(shown) < len(result.classes) else ""
    chart = Chart(
        t("classes.by_label"), rates_figure([each.name for each in shown], rates), caption, 90 + 30 * len(shown)
    )
    return [chart, *_per_class(result, beta, t)]


def _weakest(result: ClassesResult, t: Translator) -> str:
    weakest = _weakest_first(result.classes, 1)[0]
    if math.isnan(weakest.counts.recall) or weakest.counts.f1 == 1:
        return ""
    return t(
        "classes.weakest",
        name=weakest.name,
        f1=numbers.rate(weakest.counts.f1),
        recall=numbers.percent(weakest.counts.recall),
        count=weakest.counts.positives,
    )


def _weakest_first(classes: Sequence[ClassResult], limit: int) -> Sequence[ClassResult]:
    """All of them in their own order, or the `limit` with the lowest F1."""
    if len(classes) <= limit:
        return classes
    return sorted(classes, key=lambda each: each.counts.f1 if each.counts.positives else 2)[:limit]


def _matrix_chart(matrix: ClassMatrix, names: list[str], scale: MatrixScale, t: Translator) -> Chart:
    counts = matrix.counts
    errors = counts.sum(axis=0) + counts.sum(axis=1) - 2 * np.diag(counts)
    kept = np.sort(np.argsort(-errors, kind="stable")[:_MOST_IN_MATRIX])
    totals = {
        "counts": np.ones((1, 1)),
        "rows": counts.sum(axis=1)[kept, None],
        "columns": counts.sum(axis=0)[None, kept],
    }
    figure = matrix_figure(counts[np.ix_(kept, kept)], totals[scale], [names[index] for index in kept], scale, t)
    cut = t("classes.matrix_cut", count=len(kept)) if len(kept) < len(names) else ""
    return Chart(
        t("chart.matrix"),
        figure,
        t.sentences(t("classes.matrix_caption"), cut),
        380 if len(names) < 7 else 480 if len(names) < 20 else 640,
    )


def _confused_pairs(matrix: ClassMatrix, names: list[str], t: Translator) -> list[Block]:
    rows = [
        [
            names[row],
            names[column],
            numbers.count(matrix.counts[row, column]),
            numbers.percent(matrix.counts[row, column] / matrix.counts[row].sum()),
        ]
        for row, column in matrix.most_confused(_PAIRS)
    ]
    header = [t("axis.actual"), t("axis.predicted"), t("column.rows"), t("classes.share_of_class")]
    return [Stack([Heading(t("classes.most_confused")), Table(header, rows, (0, 1))])] if rows else []


def _noun(result: ClassesResult) -> str:
    return "label" if result.matrix is None else "class"


def class_table(result: ClassesResult, beta: float, t: Translator) -> Table:
    has_scores, has_thresholds = result.classes[0].points is not None, result.classes[0].thresholded is not None
    keys = [
        "support",
        "precision",
        "recall",
        "f1",
        *["f_beta"] * (beta != 1),
        *["auc", "average_precision"] * has_scores,
    ]
    rows: list[list[Cell | str]] = [
        [
            each.name,
            *([each.thresholded.shown_threshold] if each.thresholded else []),
            *(metric_cell(key, each.metrics(beta)[key], t) for key in keys),
        ]
        for each in result.classes
    ]
    return Table(
        [t(f"column.{_noun(result)}"), *(metric_label(key, t) for key in ["threshold"] * has_thresholds + keys)], rows
    )


def _per_class(result: ClassesResult, beta: float, t: Translator) -> list[Block]:
    table, noun = class_table(result, beta, t), _noun(result)
    blocks: list[Block] = [
        table if noun == "label" and len(table.rows) <= _MOST_IN_CHART else Details(t(f"classes.per_{noun}"), [table])
    ]
    rates = ("precision", "recall", "f1")
    averages: list[list[Cell | str]] = [
        [t(f"classes.{kind}"), *(metric_cell(f"{rate}_{kind}", result.metrics[f"{rate}_{kind}"], t) for rate in rates)]
        for kind in ("micro", "macro", "weighted")
    ]
    others = [key for key in ("f1_of_macro_means", "balanced_accuracy", "auc_ovr_macro") if key in result.metrics]
    further = [metric_stats(others, result.metrics, t)] if others else []
    blocks.append(
        Details(
            t("classes.averages"),
            [Table([t("classes.average"), *(metric_label(key, t) for key in rates)], averages), *further],
        )
    )
    drawable = [each for each in result.classes if not math.isnan(each.auc)]
    if curves := {each.name: each.points for each in _weakest_first(drawable, _MOST_CURVES) if each.points is not None}:
        caption = t("classes.weakest_shown", count=len(curves)) if len(curves) < len(drawable) else ""
        charts = [
            Chart(t("chart.roc"), roc_figure(curves, t), caption, 440),
            Chart(t("chart.precision_recall"), precision_recall_figure(curves, t), height=440),
        ]
        blocks.append(Details(t("classes.curves"), [Row(charts)]))
    return blocks
