"""The tables behind a threshold."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text import Translator, numbers
from cutline.text.glossary import metric_name
from cutline.views.blocks import Block, Cell, Chart, Details, Paragraph, Row, Table
from cutline.views.cells import cases, metric_cell, metric_label, metric_stats, money, scope, threshold_words
from cutline.views.figures.curves import gain_figure, lift_figure
from cutline.views.sampling import shown_count
from metrics_core import Confusion

_RATES = ("recall", "precision", "specificity", "npv", "flagged_share", "lr_positive", "lr_negative")


def decision_details(result: BinaryResult, t: Translator, table_controls: Sequence[Block] = ()) -> list[Block]:
    blocks: list[Block] = [_rates(result, t)]
    if not result.ranking.has_scores:
        return blocks
    table: list[Block] = [_threshold_table(result, t)]
    if result.estimate:
        table.append(Paragraph(t("decide.own_rows_only"), "caption"))
    blocks.append(Details(t("decide.table"), [*table, *table_controls]))
    if result.measured.point.positives:
        blocks.append(Details(t("decide.gain_and_lift"), [_gain_and_lift(result, t), *_deciles(result, t)]))
    return blocks


def _rates(result: BinaryResult, t: Translator) -> Details:
    expected = result.new_data or result.measured
    if result.rows.is_sampled:
        intervals = t("sampling.rates_method")
    else:
        intervals = t("decide.rates_reweighted" if result.measured.prevalence else "decide.rates_method")
    method = t.sentences(
        intervals,
        t("decide.rates_estimated" if result.estimate else "decide.rates_fixed"),
    )
    rates = metric_stats(_RATES, expected.metrics, t, expected.intervals)
    return Details(t("decide.rates"), [rates, Paragraph(method, "caption")])


def _threshold_table(result: BinaryResult, t: Translator) -> Table:
    rates = ("flagged_share", "recall", "precision", "f1")
    counts = ("tp", "fn", "fp")
    rows = []
    for candidate in result.projection.ladder:
        cells = [
            Cell(threshold_words(candidate.threshold, t)),
            *(metric_cell(key, getattr(candidate.totals, key), t) for key in rates),
            *(Cell(cases(getattr(candidate.totals, key))) for key in counts),
            Cell(money(candidate.cost, result.settings)),
        ]
        rows.append([replace(cell, strong=candidate.threshold == result.rule.shown) for cell in cells])
    header = [metric_label(key, t) for key in ("threshold", *rates, *counts)]
    return Table([*header, t("decide.cost_axis", scope=scope(result, t))], rows)


def _gain_and_lift(result: BinaryResult, t: Translator) -> Row:
    prevalence = result.measured.prevalence
    points = result.ranking.chart_points.at_prevalence(prevalence)
    caught = result.measured.ends.at_prevalence(prevalence)[1]
    gain = Chart(t("decide.gain"), gain_figure(points, (caught.flagged_share, caught.recall), t), name="gain")
    lift = Chart(metric_name("lift", t), lift_figure(points, t), name="lift")
    return Row([gain, lift])


def _deciles(result: BinaryResult, t: Translator) -> list[Block]:
    rows = []
    for above, top in pairwise([Confusion(0, 0, 0, 0), *result.projection.deciles]):
        positives = top.tp - above.tp
        size = top.flagged - above.flagged
        rows.append(
            [
                numbers.percent(top.flagged_share),
                numbers.count(shown_count(top.flagged, result.rows) - shown_count(above.flagged, result.rows)),
                numbers.count(shown_count(top.tp, result.rows) - shown_count(above.tp, result.rows)),
                numbers.percent(positives / size),
                numbers.amount(positives / size / top.prevalence),
                numbers.percent(top.recall),
                numbers.percent(top.fpr),
                numbers.rate(top.youden),
            ]
        )
    header = [t(f"deciles.{key}") for key in ("down_to", "rows", "positives", "rate", "lift", "recall", "fpr", "gap")]
    stats = metric_stats(("auc", "gini", "ks"), result.measured.metrics, t, result.measured.intervals)
    return [stats, Table(header, rows), Paragraph(t("deciles.caption"), "caption")]
