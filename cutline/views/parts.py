"""Which rows the figures come from: the parts of a split side by side, and the folds."""

from collections.abc import Sequence

from cutline.analysis.evaluation import AnyResult
from cutline.analysis.rows.selection import Rows
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.analysis.tasks.result import Assessment
from cutline.text import Translator, numbers
from cutline.text.glossary import METRICS, metric_name
from cutline.views.blocks import Block, Cell, Chart, Details, Heading, Paragraph, Row, Stack, Table
from cutline.views.cells import label_in_use, metric_cell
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
    key, write = result.key_metrics[0], METRICS[result.key_metrics[0]].write
    figures = {"trained": write(result.sides[0].metrics[key]), "own": write(result.measured.metrics[key])}
    names = {"training": result.parts.sides[0].name, "measured": result.rows.name}
    return t("parts.overfitted", metric=metric_name(key, t), **figures, **names)


def parts_view(result: AnyResult, t: Translator) -> list[Block]:
    """Empty for a file with neither a split nor folds."""
    blocks: list[Block] = []
    if len(result.parts.sides) > 1:
        lead = [Paragraph(text)] if (text := overfitting(result, t)) else []
        table = Stack([Heading(t("parts.side_by_side")), *lead, sides_table(result, t)])
        blocks.append(Row([table, _chart(result, result.parts.sides, result.sides, t)]))
    if folds := result.parts.folds:
        summary = Stack([Heading(t("parts.folds", count=len(folds))), spread_table(result, t)])
        each_fold = _table(t("parts.fold"), result, folds, result.folds, list(result.fold_spread), t)
        blocks += [Row([summary, _chart(result, folds, result.folds, t)]), Details(t("parts.each_fold"), [each_fold])]
    return blocks


def sides_table(result: AnyResult, t: Translator) -> Table:
    return _table(result.parts.split_column or "", result, result.parts.sides, result.sides, result.key_metrics, t)


def spread_table(result: AnyResult, t: Translator) -> Table:
    crossed = result.estimate.metrics if result.estimate else {}
    rows: list[list[Cell | str]] = [
        [
            label_in_use(key, result.settings, t),
            metric_cell(key, result.measured.metrics[key], t),
            *([metric_cell(key, crossed[key], t) if key in crossed else ""] if crossed else []),
            *(metric_cell(key, each, t) for each in (spread.low, spread.median, spread.high)),
        ]
        for key, spread in result.fold_spread.items()
    ]
    header = ("pooled", *["cross_fitted"] * bool(crossed), "lowest", "median", "highest")
    return Table([t("column.metric"), *(t(f"parts.{key}") for key in header)], rows)


def _table(
    title: str,
    result: AnyResult,
    groups: Sequence[Rows],
    found: Sequence[Assessment],
    keys: Sequence[str],
    t: Translator,
) -> Table:
    uses = {result.parts.choosing: t("parts.chooses")} if result.fitted else {}
    uses[result.rows] = t("parts.measures")
    rows: list[list[Cell | str]] = [
        [
            Cell(t.write(group.name), uses.get(group, ""), strong=group is result.rows),
            numbers.count(len(group)),
            *(metric_cell(key, own.metrics[key], t, own.intervals.get(key)) for key in keys),
        ]
        for group, own in zip(groups, found, strict=True)
    ]
    return Table([title, t("column.rows"), *(label_in_use(key, result.settings, t) for key in keys)], rows)


def _chart(result: AnyResult, groups: Sequence[Rows], found: Sequence[Assessment], t: Translator) -> Chart:
    names, key = [t.write(each.name) for each in groups], result.key_metrics[0]
    if isinstance(result, BinaryResult) and result.ranking.has_scores:
        curves = {name: result.ranking.on(rows).chart_points for name, rows in zip(names, groups, strict=True)}
        if groups is result.parts.sides:
            return Chart(t("chart.roc"), roc_figure(curves, t), height=300, name="split")
        figure = roc_figure({t("parts.pooled"): result.ranking.chart_points}, t, faint=list(curves.values()))
        return Chart(t("chart.roc"), figure, t("parts.faint"), 300, name="folds")
    key = "recall" if isinstance(result, BinaryResult) else key
    estimates = [Estimate(each.metrics[key], each.intervals[key]) for each in found]
    whole, label = result.measured.metrics[key], t("parts.measures")
    figure = segment_figure(names, estimates, [False] * len(names), (whole, label), metric_name(key, t))
    name = "split" if groups is result.parts.sides else "folds"
    return Chart(metric_name(key, t), figure, height=110 + 28 * len(names), name=name)
