"""Which model is better, how sure that is, and who wins when."""

import math
from collections.abc import Sequence
from dataclasses import replace

from cutline.analysis.checks.comparison import Comparison, CostLead
from cutline.analysis.checks.pairs import Contest
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text import Translator, numbers
from cutline.views.blocks import Block, Cell, Chart, Details, Paragraph, Row, Table, paragraphs
from cutline.views.cells import (
    auc_words,
    best_marked,
    metric_cell,
    metric_label,
    model_name,
    model_names,
    money,
    no_interval,
    reason,
    span,
    threshold_words,
)
from cutline.views.checks.pairs import contest_sentence
from cutline.views.checks.parts import measured_on
from cutline.views.figures.curves import cost_figure, precision_recall_figure, rings, roc_figure
from cutline.views.rules.certainty import ratio_caveat, ratio_range
from metrics_core import Interval

_MOST_LEADS = 4
_RANKING_METRICS = ("auc", "partial_auc", "average_precision", "cost_curve_area")


def compare_view(
    comparison: Comparison, contest: Contest | None, with_bands: bool, t: Translator, controls: Sequence[Block] = ()
) -> list[Block]:
    """The verdicts, the curves and the tables, for rows of both classes."""
    first = comparison.results[0]
    verdicts = []
    if comparison.tests:
        verdicts.append(_auc_verdict(comparison, t))
    if contest:
        verdicts.append(contest_sentence(contest, t))
    if t.has_costs:
        verdicts.reverse()  # costs lead, since the better ranking may be the dearer model

    blocks: list[Block] = []
    if verdicts:
        blocks.append(Paragraph(t.sentences(verdicts[0], measured_on(first, t)), "lead"))
    blocks += paragraphs(t.sentences(*verdicts[1:], _crossings(comparison, t)))
    if comparison.scored:
        blocks += [*controls, curves(comparison, with_bands, t), _model_table(comparison, t)]
    if comparison.tests:
        method = t.sentences(
            t("compare.tests_method"),
            t("compare.clustered") if first.parts.cluster_column else "",
            t("sampling.tests_method") if first.rows.is_sampled else "",
        )
        blocks.append(Details(t("compare.tests"), [tests_table(comparison, t), Paragraph(method, "caption")]))
    if len(comparison.cost_leads) > _MOST_LEADS:
        leads = [Paragraph(_lead_sentence(lead, comparison, t)) for lead in comparison.cost_leads]
        blocks.append(Details(t("compare.who_wins"), [*leads, Paragraph(t("compare.ranges_at_best"), "caption")]))
    return blocks


def _auc_verdict(comparison: Comparison, t: Translator) -> str:
    """The model with the highest AUC against the next."""
    aucs = {name: metrics["auc"] for name, metrics in comparison.ranking_metrics.items()}
    best, second = sorted(aucs, key=lambda name: -aucs[name])[:2]
    test = next(test for test in comparison.tests if {test.a, test.b} == {best, second})
    names = model_names(comparison.results, t)
    values = {
        "best": names[best],
        "second": names[second],
        "auc": numbers.rate(aucs[best]),
        "other": numbers.rate(aucs[second]),
    }
    if aucs[best] == aucs[second]:
        return t("compare.same_auc", **values)
    if math.isnan(test.p_holm):
        return t("compare.untested", **values, reason=reason(test.p_holm, t))
    # A tiny p-value is written with its own "<".
    evidence = f"p {numbers.p_value(test.p_holm)}" if test.p_holm < 0.001 else f"p = {numbers.p_value(test.p_holm)}"
    if len(comparison.tests) > 1:
        evidence = t("compare.adjusted", p=evidence)
    return t("compare.clear" if test.p_holm < 0.05 else "compare.unclear", **values, p=evidence)


def _lead_sentence(lead: CostLead, comparison: Comparison, t: Translator) -> str:
    if len(lead.models) > 1:
        key = "compare.tied"
    elif len(comparison.scored) == 2:
        key = "compare.cheaper"
    else:
        key = "compare.cheapest"
    names = model_names(comparison.results, t)
    return t(key, models=tuple(names[name] for name in lead.models), when=ratio_range(lead.low, lead.high, t))


def _crossings(comparison: Comparison, t: Translator) -> str:
    """Which model is cheapest at which cost ratios."""
    leads = comparison.cost_leads
    if not leads:
        return ""
    named = leads
    if len(leads) > _MOST_LEADS:
        # The widest ranges of P(+) say the most; the rest stand under the details.
        widest = sorted(leads, key=lambda lead: -lead.width)[: _MOST_LEADS - 1]
        named = [lead for lead in leads if lead in widest]
    sentences = [_lead_sentence(lead, comparison, t) for lead in named]
    if len(named) < len(leads):
        sentences.append(t("compare.more_crossings", count=len(leads) - len(named)))
    first = comparison.results[0]
    sentences += [t("compare.ranges_at_best"), ratio_caveat(first.settings, t)]
    if first.objective.limits.active:
        sentences.append(t("compare.ignores_limits"))
    return t.sentences(*sentences)


def curves(comparison: Comparison, with_bands: bool, t: Translator) -> Row:
    """Every model's ROC, precision-recall and cost curve, with a ring at each threshold in force."""
    first = comparison.results[0]
    prevalence = first.measured.prevalence
    bands = comparison.bands if with_bands else []
    points = {model_name(ranking.model, t): ranking.chart_points for ranking in comparison.scored}
    in_force = [
        result.measured.ends.at_prevalence(prevalence)[0] for result in comparison.results if result.ranking.has_scores
    ]

    aucs = [auc_words(ranking, t) for ranking in comparison.scored]
    roc = roc_figure(points, t, [roc_band for roc_band, _ in bands], details=aucs)
    roc["data"].append(rings([(point.fpr, point.recall) for point in in_force], t("chart.in_force")))
    caption = ""
    if bands:
        caption = t("compare.bands_method")
    elif with_bands:
        caption = no_interval(first.measured.intervals["auc"], t)

    deployed = {name: curve.at_prevalence(prevalence) for name, curve in points.items()}
    precision_recall = precision_recall_figure(deployed, t, comparison.prevalence)
    precision_recall["data"].append(rings([(point.recall, point.precision) for point in in_force], t("chart.in_force")))

    charts = [
        Chart(t("chart.roc"), roc, caption, 370, name="roc"),
        Chart(t("chart.precision_recall"), precision_recall, height=370, name="pr"),
    ]
    # The cost curve counts every miss alike, and knows no review.
    if first.objective.is_plain:
        envelopes = {
            model_name(ranking.model, t): ranking.curve.cost_curve
            for ranking in comparison.scored
            if ranking.curve.cost_curve is not None
        }
        costs = cost_figure(envelopes, comparison.probability_cost, t, [cost_band for _, cost_band in bands])
        charts.append(Chart(t("chart.cost_curve"), costs, height=370, name="cost_curve"))
    return Row(charts)


def _model_table(comparison: Comparison, t: Translator) -> Table:
    """A row for each model with scores: how well it ranks, and its cost in use and at its best."""
    results = [result for result in comparison.results if result.ranking.has_scores]
    first = comparison.results[0]
    header = [
        Cell(t("column.model")),
        metric_label("auc", t),
        replace(
            metric_label("partial_auc", t), detail=t("compare.up_to_fpr", limit=numbers.percent(comparison.max_fpr))
        ),
        replace(
            metric_label("average_precision", t), detail=t("phrase.own_prevalence") if first.measured.prevalence else ""
        ),
        metric_label("cost_curve_area", t),
        Cell(t("metric.cost_per_row.name"), t("chart.in_force")),
        Cell(
            t("compare.least_cost"),
            t("compare.best_within_limits") if first.objective.limits.active else t("compare.at_best"),
            t("compare.least_cost_tip"),
        ),
    ]
    columns = [
        [Cell(model_name(result.model, t)) for result in results],
        *(_ranking_column(key, comparison, t) for key in _RANKING_METRICS),
        [_cost_in_use(result, t) for result in results],
        _least_cost_column(comparison, t),
    ]
    return Table(header, list(zip(*columns, strict=True)))


def _ranking_column(key: str, comparison: Comparison, t: Translator) -> list[Cell]:
    values = []
    cells = []
    for metrics in comparison.ranking_metrics.values():
        interval = Interval(metrics["auc_ci_low"], metrics["auc_ci_high"]) if key == "auc" else None
        values.append(metrics[key])
        cells.append(metric_cell(key, metrics[key], t, interval))
    return best_marked(key, values, cells)


def _cost_in_use(result: BinaryResult, t: Translator) -> Cell:
    cost = money(result.measured.cost_per_row, result.settings)
    if result.is_as_predicted:
        return Cell(cost, t("classes.as_predicted"))
    return Cell(cost, t("compare.at_threshold", threshold=threshold_words(result.rule.shown, t)))


def _least_cost_column(comparison: Comparison, t: Translator) -> list[Cell]:
    settings = comparison.results[0].settings
    costs = [comparison.least_costs[name] for name in comparison.ranking_metrics]
    unmet = Cell(numbers.DASH, t("compare.cannot_meet"))
    cells = [unmet if cost == math.inf else Cell(money(cost, settings)) for cost in costs]
    return best_marked("cost_per_row", costs, cells)


def tests_table(comparison: Comparison, t: Translator) -> Table:
    """The paired tests of the AUCs."""
    is_adjusted = len(comparison.tests) > 1
    header: list[Cell | str] = [t("compare.pair"), t("compare.difference"), "z", metric_label("p_value", t)]
    if is_adjusted:
        header.append(t("compare.holm"))
    names = model_names(comparison.results, t)
    rows = []
    for test in comparison.tests:
        interval = Interval(test.auc_difference_ci_low, test.auc_difference_ci_high)
        row: list[Cell | str] = [
            f"{names[test.a]} − {names[test.b]}",
            Cell(numbers.rate(test.auc_difference), span(interval, numbers.rate, t)),
            numbers.amount(test.z),
            metric_cell("p_value", test.p_value, t),
        ]
        if is_adjusted:
            row.append(metric_cell("p_value", test.p_holm, t))
        rows.append(row)
    return Table(header, rows)
