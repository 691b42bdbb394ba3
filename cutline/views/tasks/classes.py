"""What multiclass and multilabel results share: each class or label against the rest, and the averages."""

import math

from cutline.analysis.tasks.binary.projection import FEW_POSITIVES
from cutline.analysis.tasks.classes import AVERAGED, AVERAGES, observed_by_class, weakest_first
from cutline.analysis.tasks.multiclass.result import MulticlassResult
from cutline.analysis.tasks.multilabel.result import MultilabelResult
from cutline.text import Translator, numbers
from cutline.views.blocks import Block, Cell, Chart, Details, Paragraph, Row, Table
from cutline.views.cells import metric_cell, metric_label, metric_stats, threshold_words
from cutline.views.figures.curves import precision_recall_figure, roc_figure
from cutline.views.sampling import shown_count, shown_counts
from cutline.views.tasks.signing import Gravity, Worry

ClassesResult = MulticlassResult | MultilabelResult

_MOST_CURVES = 10


def weakest_sentence(result: ClassesResult, t: Translator) -> str:
    """The class with the lowest F1. Empty if even that one is perfect, or has no rows."""
    [weakest] = weakest_first(result.measured.classes, 1)
    counts = weakest.counts
    if math.isnan(counts.recall) or counts.f1 == 1:
        return ""
    return t(
        "classes.weakest",
        name=weakest.name,
        count=shown_count(counts.positives, result.rows),
        f1=numbers.rate(counts.f1),
        recall=numbers.percent(counts.recall),
    )


def _rare_names(result: ClassesResult) -> tuple[str, ...]:
    """By the rows that were really seen, however many they stand for."""
    labels = result.measured.classes
    observed = observed_by_class(labels, result.rows)
    return tuple(label.name for label, count in zip(labels, observed, strict=True) if count < FEW_POSITIVES)


def rare_classes(result: ClassesResult, t: Translator) -> list[Block]:
    rare = _rare_names(result)
    if not rare:
        return []
    return [Paragraph(t("report.rare_classes", names=rare, limit=FEW_POSITIVES), "warning")]


def rare_class_worries(result: ClassesResult, t: Translator) -> list[Worry]:
    rare = _rare_names(result)
    return [Worry(Gravity.CARE, t("worry.rare_classes", names=rare))] if rare else []


def weak_class_worries(result: ClassesResult, t: Translator) -> list[Worry]:
    """The class that is found least often, if it is missed more often than not. A good total can hide that."""
    present = [label for label in result.measured.classes if label.counts.positives]
    weakest = min(present, key=lambda label: label.counts.recall, default=None)
    if weakest is None or weakest.counts.recall >= 0.5:
        return []
    return [Worry(Gravity.CARE, t("worry.weak_class", name=weakest.name, share=numbers.percent(weakest.counts.recall)))]


def class_table(result: ClassesResult, t: Translator) -> Table:
    labels = result.measured.classes
    beta = result.settings.beta
    keys = ["support", *AVERAGED]
    if beta != 1:
        keys.append("f_beta")
    if labels[0].points is not None:
        keys += ["auc", "average_precision"]
    has_thresholds = any(label.threshold for label in labels)

    header: list[Cell | str] = [t(f"column.{result.noun}")]
    if has_thresholds:
        header.append(metric_label("threshold", t))
    header += [metric_label(key, t) for key in keys]
    supports = [label.counts.positives for label in labels]
    if isinstance(result, MulticlassResult):
        supports = shown_counts(supports, result.rows).tolist()
    rows = []
    for label, support in zip(labels, supports, strict=True):
        row: list[Cell | str] = [label.name]
        if has_thresholds:
            row.append(threshold_words(label.threshold.shown, t) if label.threshold else t("classes.as_predicted"))
        metrics = label.metrics(beta) | {"support": shown_count(support, result.rows)}
        rows.append(row + [metric_cell(key, metrics[key], t) for key in keys])
    return Table(header, rows)


def averages_view(result: ClassesResult, t: Translator) -> Details:
    metrics = result.measured.metrics
    rows: list[list[Cell | str]] = [
        [t(f"classes.{kind}"), *(metric_cell(f"{rate}_{kind}", metrics[f"{rate}_{kind}"], t) for rate in AVERAGED)]
        for kind in AVERAGES
    ]
    blocks: list[Block] = [Table([t("classes.average"), *(metric_label(key, t) for key in AVERAGED)], rows)]
    others = [key for key in ("f1_of_macro_means", "balanced_accuracy", "auc_ovr_macro") if key in metrics]
    if others:
        blocks.append(metric_stats(others, metrics, t))
    return Details(t("classes.averages"), blocks)


def curves_view(result: ClassesResult, t: Translator) -> list[Block]:
    """The ROC and precision-recall curves of the weakest classes. Empty without scores."""
    drawable = [label for label in result.measured.classes if not math.isnan(label.auc)]
    curves = {label.name: label.points for label in weakest_first(drawable, _MOST_CURVES) if label.points is not None}
    if not curves:
        return []
    caption = t("classes.weakest_shown", count=len(curves)) if len(curves) < len(drawable) else ""
    charts = [
        Chart(t("chart.roc"), roc_figure(curves, t), caption, 440, name="roc"),
        Chart(t("chart.precision_recall"), precision_recall_figure(curves, t), height=440, name="pr"),
    ]
    return [Details(t("classes.curves"), [Row(charts)])]
