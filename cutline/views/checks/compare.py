"""Which model is better, how sure that is, and who wins when."""

import math
from collections.abc import Sequence
from dataclasses import replace

from cutline.analysis.checks.comparison import Comparison, CostLead, PairedTest
from cutline.analysis.checks.pairs import Contest
from cutline.analysis.rules.kinds import as_words
from cutline.text import Translator, numbers
from cutline.views.blocks import Block, Cell, Chart, Details, Paragraph, Row, Table
from cutline.views.cells import auc_words, best_marked, metric_cell, metric_label, money, reason, span
from cutline.views.checks.pairs import contest_sentence
from cutline.views.figures.curves import cost_figure, precision_recall_figure, rings, roc_figure
from cutline.views.parts import measured_on
from cutline.views.rules.decide import ratio_caveat, ratio_range
from metrics_core import Interval

_MOST_LEADS = 4


def compare_view(
    comparison: Comparison, contest: Contest | None, with_bands: bool, t: Translator, controls: Sequence[Block] = ()
) -> list[Block]:
    """For rows of both classes. Once there are costs they lead, since the better ranking may be the dearer model."""
    tests, leads, first = comparison.tests, comparison.cost_leads, comparison.results[0]
    verdicts = [_auc_verdict(comparison, t) if tests else "", contest_sentence(contest, t) if contest else ""]
    lead, *rest = [each for each in (verdicts[::-1] if t.has_costs else verdicts) if each] or [""]
    blocks: list[Block] = [Paragraph(t.sentences(lead, measured_on(first, t)), "lead")] if lead else []
    blocks += [Paragraph(text)] if (text := t.sentences(*rest, _crossings(comparison, t))) else []
    blocks += [*controls, curves(comparison, with_bands, t), _model_table(comparison, t)] if comparison.scored else []
    if tests:
        method = Paragraph(
            t.sentences(t("compare.tests_method"), t("compare.clustered") * bool(first.parts.cluster_column)), "caption"
        )
        blocks.append(Details(t("compare.tests"), [tests_table(tests, t), method]))
    if len(leads) > _MOST_LEADS:
        blocks.append(Details(t("compare.who_wins"), [Paragraph(_lead(each, comparison, t)) for each in leads]))
    return blocks


def _auc_verdict(comparison: Comparison, t: Translator) -> str:
    aucs = {name: metrics["auc"] for name, metrics in comparison.ranking_metrics.items()}
    best, second = sorted(aucs, key=lambda name: -aucs[name])[:2]
    pair = next(each for each in comparison.tests if {each.a, each.b} == {best, second})
    names = {"best": best, "second": second, "auc": numbers.rate(aucs[best]), "other": numbers.rate(aucs[second])}
    if aucs[best] == aucs[second]:
        return t("compare.same_auc", **names)
    if math.isnan(pair.p_holm):
        return t("compare.untested", **names, reason=reason(pair.p_holm, t))
    p = f"p {numbers.p_value(pair.p_holm)}" if pair.p_holm < 0.001 else f"p = {numbers.p_value(pair.p_holm)}"
    evidence = t("compare.adjusted", p=p) if len(comparison.tests) > 1 else p
    return t("compare.clear" if pair.p_holm < 0.05 else "compare.unclear", **names, p=evidence)


def _lead(lead: CostLead, comparison: Comparison, t: Translator) -> str:
    key = "tied" if len(lead.models) > 1 else "cheaper" if len(comparison.scored) == 2 else "cheapest"
    return t(f"compare.{key}", models=lead.models, when=ratio_range(lead.low, lead.high, t))


def _crossings(comparison: Comparison, t: Translator) -> str:
    leads, first = comparison.cost_leads, comparison.results[0]
    if not leads:
        return ""
    # The widest ranges of P(+) say the most; the rest stand under the details.
    widest = sorted(leads, key=lambda each: -each.width)[: _MOST_LEADS - (len(leads) > _MOST_LEADS)]
    more = t("compare.more_crossings", count=len(leads) - len(widest)) if len(leads) > len(widest) else ""
    crossings = (_lead(each, comparison, t) for each in leads if each in widest)
    limits = t("compare.ignores_limits") * bool(first.objective.limits.active)
    return t.sentences(*crossings, more, ratio_caveat(first.settings, t), limits)


def curves(comparison: Comparison, with_bands: bool, t: Translator) -> Row:
    first, bands = comparison.results[0].measured, comparison.bands if with_bands else []
    points = {each.model.name: each.chart_points for each in comparison.scored}
    envelopes = {each.model.name: curve for each in comparison.scored if (curve := each.curve.cost_curve) is not None}
    caption = t("compare.bands_method") if bands else ""
    if with_bands and not bands:
        caption = t("phrase.no_interval", reason=reason(first.intervals["auc"].low, t))
    deployed = {name: each.at_prevalence(first.prevalence) for name, each in points.items()}
    costs = cost_figure(envelopes, comparison.probability_cost, t, [each[1] for each in bands])
    in_force = [
        each.measured.ends.at_prevalence(first.prevalence)[0] for each in comparison.results if each.ranking.has_scores
    ]
    roc, precision_recall = (
        roc_figure(points, t, [each[0] for each in bands], details=[auc_words(each, t) for each in comparison.scored]),
        precision_recall_figure(deployed, t, comparison.prevalence),
    )
    roc["data"].append(rings([(each.fpr, each.recall) for each in in_force], t("chart.in_force")))
    precision_recall["data"].append(rings([(each.recall, each.precision) for each in in_force], t("chart.in_force")))
    charts = [
        Chart(t("chart.roc"), roc, caption, 370, name="roc"),
        Chart(t("chart.precision_recall"), precision_recall, height=370, name="pr"),
    ]
    # The cost curve counts every miss alike, and knows no review.
    return Row(
        [*charts, *[Chart(t("chart.cost_curve"), costs, height=370, name="cost_curve")] * first.objective.is_plain]
    )


def _model_table(comparison: Comparison, t: Translator) -> Table:
    first, metrics = comparison.results[0], comparison.ranking_metrics
    keys, columns = ("auc", "partial_auc", "average_precision", "cost_curve_area"), []
    for key in keys:
        cells = [
            metric_cell(key, own[key], t, Interval(own["auc_ci_low"], own["auc_ci_high"]) if key == "auc" else None)
            for own in metrics.values()
        ]
        columns.append(best_marked(key, [own[key] for own in metrics.values()], cells))
    costs, unmet = [comparison.least_costs[name] for name in metrics], Cell(numbers.DASH, t("compare.cannot_meet"))
    cells = [unmet if each == math.inf else Cell(money(each, first.settings)) for each in costs]
    columns.append(best_marked("cost_per_row", costs, cells))
    results = [each for each in comparison.results if each.ranking.has_scores]
    at = [t("compare.at_threshold", threshold=as_words(each.rule.shown)) for each in results]
    now = [Cell(money(each.measured.cost_per_row, first.settings), own) for each, own in zip(results, at, strict=True)]
    columns.insert(-1, now)
    bases = {
        "partial_auc": t("compare.up_to_fpr", limit=numbers.percent(comparison.max_fpr)),
        "average_precision": t("phrase.own_prevalence") if first.measured.prevalence else "",
    }
    header = [replace(metric_label(key, t), detail=bases.get(key, "")) for key in keys]
    limited = t("compare.within_limits") if first.objective.limits.active else ""
    header.append(Cell(t("metric.cost_per_row.name"), t("chart.in_force")))
    header.append(Cell(t("compare.least_cost"), limited, t("compare.least_cost_tip")))
    return Table([t("column.model"), *header], list(zip(metrics, *columns, strict=True)))


def tests_table(tests: Sequence[PairedTest], t: Translator) -> Table:
    adjusted = len(tests) > 1
    rows: list[list[Cell | str]] = [
        [
            f"{each.a} − {each.b}",
            Cell(
                numbers.rate(each.auc_difference),
                span(Interval(each.auc_difference_ci_low, each.auc_difference_ci_high), numbers.rate, t),
            ),
            numbers.amount(each.z),
            *(metric_cell("p_value", p, t) for p in (each.p_value, each.p_holm)[: 1 + adjusted]),
        ]
        for each in tests
    ]
    header = t("compare.pair"), t("compare.difference"), "z", metric_label("p_value", t)
    return Table([*header, *[t("compare.holm")] * adjusted], rows)
