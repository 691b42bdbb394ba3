"""The tables behind a threshold."""

from dataclasses import replace
from itertools import pairwise

from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text import Translator, numbers
from cutline.text.glossary import metric_name
from cutline.views.blocks import Block, Cell, Chart, Details, Paragraph, Row, Table
from cutline.views.cells import cases, metric_cell, metric_label, metric_stats, money, scope, threshold_words
from cutline.views.figures.curves import gain_figure, lift_figure
from metrics_core import Confusion

_RATES = ("recall", "precision", "specificity", "npv", "flagged_share", "lr_positive", "lr_negative")


def decision_details(result: BinaryResult, t: Translator) -> list[Block]:
    measured, ranking = result.measured, result.ranking
    expected = result.new_data or measured
    rates = metric_stats(_RATES, expected.metrics, t, expected.intervals)
    method = t.sentences(
        t("decide.rates_reweighted" if measured.prevalence else "decide.rates_method"),
        t("decide.rates_estimated" if result.estimate else "decide.rates_fixed"),
    )
    blocks: list[Block] = [Details(t("decide.rates"), [rates, Paragraph(method, "caption")])]
    own_rows = [Paragraph(t("decide.own_rows_only"), "caption")] * bool(result.estimate)
    if ranking.has_scores:
        blocks.append(Details(t("decide.table"), [_threshold_table(result, t), *own_rows]))
    if ranking.has_scores and measured.point.positives:
        points = ranking.chart_points.at_prevalence(measured.prevalence)
        reach = measured.ends.at_prevalence(measured.prevalence)[1]
        gain = gain_figure(points, (reach.flagged_share, reach.recall), t)
        charts = [
            Chart(t("decide.gain"), gain, name="gain"),
            Chart(metric_name("lift", t), lift_figure(points, t), name="lift"),
        ]
        blocks.append(Details(t("decide.gain_and_lift"), [Row(charts), *_deciles(result, t)]))
    return blocks


def _threshold_table(result: BinaryResult, t: Translator) -> Table:
    rates, counts, rows = ("flagged_share", "recall", "precision", "f1"), ("tp", "fn", "fp"), []
    for rung in result.projection.ladder:
        cells = [
            Cell(threshold_words(rung.threshold, t)),
            *(metric_cell(key, getattr(rung.totals, key), t) for key in rates),
            *(Cell(cases(getattr(rung.totals, key))) for key in counts),
            Cell(money(rung.cost, result.settings)),
        ]
        rows.append([replace(cell, strong=rung.threshold == result.rule.shown) for cell in cells])
    header = [metric_label(key, t) for key in ("threshold", *rates, *counts)]
    return Table([*header, t("decide.cost_axis", scope=scope(result, t))], rows)


def _deciles(result: BinaryResult, t: Translator) -> list[Block]:
    tops, measured = result.projection.deciles, result.measured
    rows: list[list[Cell | str]] = []
    for above, top in pairwise([Confusion(0, 0, 0, 0), *tops]):
        hits, size = top.tp - above.tp, top.flagged - above.flagged
        shares = top.flagged_share, hits / size, top.recall, top.fpr
        flagged, rate, recall, fpr = map(numbers.percent, shares)
        rows.append(
            [
                flagged,
                numbers.count(size),
                numbers.count(hits),
                rate,
                numbers.amount(hits / size / top.prevalence),
                recall,
                fpr,
                numbers.rate(top.youden),
            ]
        )
    header = [t(f"deciles.{key}") for key in ("down_to", "rows", "positives", "rate", "lift", "recall", "fpr", "gap")]
    stats = metric_stats(("auc", "gini", "ks"), measured.metrics, t, measured.intervals)
    return [stats, Table(header, rows), Paragraph(t("deciles.caption"), "caption")]
