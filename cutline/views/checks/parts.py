"""Which rows the figures come from: the parts of a split side by side, and the folds."""

from collections.abc import Sequence
from typing import Literal

from cutline.analysis.evaluation import AnyResult
from cutline.analysis.metrics import METRICS
from cutline.analysis.rows.selection import Rows
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.analysis.tasks.result import Assessment
from cutline.text import Translator, numbers
from cutline.text.glossary import metric_name
from cutline.views.blocks import Block, Cell, Chart, Details, Heading, Row, Stack, Table, paragraphs
from cutline.views.cells import label_in_use, metric_cell, threshold_words
from cutline.views.figures.curves import roc_figure
from cutline.views.figures.groups import segment_figure
from metrics_core.intervals import Estimate


def rows_sentence(result: AnyResult, t: Translator) -> str:
    """For a headline. Empty without a split."""
    parts = result.parts
    if result.fitted and parts.is_held_out:
        return t("parts.chosen_and_measured", chosen=parts.choosing.name, measured=parts.measured.name)
    return measured_on(result, t)


def measured_on(result: AnyResult, t: Translator) -> str:
    return t("parts.measured", measured=result.rows.name) if result.parts.split_column else ""


def overfitting(result: AnyResult, t: Translator) -> str:
    """Empty unless the training rows do clearly better."""
    if not result.is_overfitted:
        return ""
    key = result.key_metrics[0]
    write = METRICS[key].write
    return t(
        "parts.overfitted",
        metric=metric_name(key, t),
        trained=write(result.sides[0].metrics[key]),
        training=result.parts.sides[0].name,
        own=write(result.measured.metrics[key]),
        measured=result.rows.name,
    )


def parts_view(result: AnyResult, t: Translator) -> list[Block]:
    """Empty for a file with neither a split nor folds."""
    sides = result.parts.sides
    folds = result.parts.folds
    blocks: list[Block] = []
    if len(sides) > 1:
        table = Stack([Heading(t("parts.side_by_side")), *paragraphs(overfitting(result, t)), sides_table(result, t)])
        blocks.append(Row([table, _chart("split", result, sides, result.sides, t)]))
    if folds:
        summary = Stack([Heading(t("parts.folds", count=len(folds))), spread_table(result, t)])
        blocks.append(Row([summary, _chart("folds", result, folds, result.folds, t)]))
        by_fold = _table(t("parts.fold"), result, folds, result.folds, list(result.fold_spread), t)
        blocks.append(Details(t("parts.each_fold"), [by_fold]))
    return blocks


def sides_table(result: AnyResult, t: Translator) -> Table:
    return _table(result.parts.split_column or "", result, result.parts.sides, result.sides, result.key_metrics, t)


def spread_table(result: AnyResult, t: Translator) -> Table:
    """Each key metric over all folds, and its lowest, median and highest value in one."""
    cross_fitted = result.estimate.metrics if result.estimate else {}
    header = [t("column.metric"), t("parts.pooled")]
    if cross_fitted:
        header.append(t("parts.cross_fitted"))
    header += [t("parts.lowest"), t("parts.median"), t("parts.highest")]
    rows = []
    for key, spread in result.fold_spread.items():
        pooled = metric_cell(key, result.measured.metrics[key], t)
        if key == "threshold" and result.fitted:
            pooled = Cell(threshold_words(result.rule.shown, t))
        row = [label_in_use(key, result.settings, t), pooled]
        if cross_fitted:
            row.append(metric_cell(key, cross_fitted[key], t) if key in cross_fitted else Cell(""))
        row += [metric_cell(key, value, t) for value in (spread.low, spread.median, spread.high)]
        rows.append(row)
    return Table(header, rows)


def _table(
    title: str,
    result: AnyResult,
    parts: Sequence[Rows],
    assessments: Sequence[Assessment],
    keys: Sequence[str],
    t: Translator,
) -> Table:
    uses = {result.parts.choosing: t("parts.chooses")} if result.fitted else {}
    uses[result.rows] = t("parts.measures")
    rows: list[list[Cell | str]] = []
    for part, assessment in zip(parts, assessments, strict=True):
        name = Cell(t.write(part.name), uses.get(part, ""), strong=part is result.rows)
        metrics = [metric_cell(key, assessment.metrics[key], t, assessment.intervals.get(key)) for key in keys]
        rows.append([name, numbers.count(len(part)), *metrics])
    size_heading = t("sampling.labelled_rows" if result.rows.is_sampled else "column.rows")
    return Table([title, size_heading, *(label_in_use(key, result.settings, t) for key in keys)], rows)


def _chart(
    kind: Literal["split", "folds"],
    result: AnyResult,
    parts: Sequence[Rows],
    assessments: Sequence[Assessment],
    t: Translator,
) -> Chart:
    """A ROC curve for each part where there are scores; otherwise one metric with its interval."""
    names = [t.write(part.name) for part in parts]
    if isinstance(result, BinaryResult) and result.ranking.has_scores:
        curves = {name: result.ranking.on(part).chart_points for name, part in zip(names, parts, strict=True)}
        if kind == "split":
            return Chart(t("chart.roc"), roc_figure(curves, t), height=300, name=kind)
        figure = roc_figure({t("parts.pooled"): result.ranking.chart_points}, t, faint=list(curves.values()))
        return Chart(t("chart.roc"), figure, t("parts.faint"), 300, name=kind)

    key = "recall" if isinstance(result, BinaryResult) else result.key_metrics[0]
    estimates = [Estimate(assessment.metrics[key], assessment.intervals[key]) for assessment in assessments]
    reference = (result.measured.metrics[key], t("parts.measures"))
    figure = segment_figure(names, estimates, [False] * len(names), reference, metric_name(key, t))
    return Chart(metric_name(key, t), figure, height=110 + 28 * len(names), name=kind)
