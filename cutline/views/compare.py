"""Which model is better, how sure that is, and who wins when."""

import math
from collections.abc import Sequence
from dataclasses import replace

from cutline.analysis.binary import ranking_metrics, usable_prevalence
from cutline.analysis.comparison import USUAL_MAX_FPR, CostLead, PairedTest, bands, cost_leads, least_cost, paired_tests
from cutline.analysis.problem import Problem
from cutline.analysis.settings import Settings
from cutline.analysis.study import Study
from cutline.figures.curves import cost_figure, precision_recall_figure, roc_figure
from cutline.text import Translator, numbers
from cutline.views.blocks import Block, Cell, Chart, Details, Paragraph, Row, Table
from cutline.views.cells import best_marked, metric_cell, metric_label, money, reason, span
from cutline.views.decide import ratio_caveat, ratio_range

_MOST_LEADS = 4


def compare_view(
    study: Study, problems: Sequence[Problem], settings: Settings, with_bands: bool, t: Translator
) -> list[Block]:
    """`problems` have scores and both classes."""
    tests, leads = paired_tests(study, problems), cost_leads(problems, settings)
    blocks: list[Block] = []
    if tests:
        blocks += [
            Paragraph(_auc_verdict(problems, tests, t), "lead"),
            Paragraph(_cost_verdict(problems, leads, settings, t)),
        ]
    blocks += [_charts(problems, settings, with_bands, t), _model_table(problems, settings, t)]
    if tests:
        blocks.append(
            Details(t("compare.tests"), [tests_table(tests, t), Paragraph(t("compare.tests_method"), "caption")])
        )
    if len(leads) > _MOST_LEADS:
        blocks.append(Details(t("compare.who_wins"), [Paragraph(_lead(each, len(problems), t)) for each in leads]))
    return blocks


def _auc_verdict(problems: Sequence[Problem], tests: Sequence[PairedTest], t: Translator) -> str:
    best, second = sorted(problems, key=lambda each: -each.curve.auc)[:2]
    pair = next(each for each in tests if {each.first, each.second} == {best.model, second.model})
    names = {
        "best": best.model,
        "second": second.model,
        "auc": numbers.rate(best.curve.auc),
        "other": numbers.rate(second.curve.auc),
    }
    if best.curve.auc == second.curve.auc:
        return t("compare.same_auc", **names)
    if math.isnan(pair.p_holm):
        return t("compare.untested", **names, reason=reason(pair.p_holm, t))
    p = f"p {numbers.p_value(pair.p_holm)}" if pair.p_holm < 0.001 else f"p = {numbers.p_value(pair.p_holm)}"
    evidence = t("compare.adjusted", p=p) if len(tests) > 1 else p
    return t("compare.clear" if pair.p_holm < 0.05 else "compare.unclear", **names, p=evidence)


def _lead(lead: CostLead, models: int, t: Translator) -> str:
    key = "tied" if len(lead.models) > 1 else "cheaper" if models == 2 else "cheapest"
    return t(f"compare.{key}", models=lead.models, when=ratio_range(lead.low, lead.high, t))


def _cost_verdict(problems: Sequence[Problem], leads: Sequence[CostLead], settings: Settings, t: Translator) -> str:
    # The widest ranges of P(+) say the most; the rest stand under the details.
    widest = sorted(leads, key=lambda each: -each.width)[
        : _MOST_LEADS if len(leads) <= _MOST_LEADS else _MOST_LEADS - 1
    ]
    more = t("compare.more_crossings", count=len(leads) - len(widest)) if len(leads) > len(widest) else ""
    crossings = (_lead(each, len(problems), t) for each in leads if each in widest)
    return t.sentences(*crossings, more, ratio_caveat(settings, t), _cheapest_now(problems, settings, t))


def _cheapest_now(problems: Sequence[Problem], settings: Settings, t: Translator) -> str:
    costs = {each.model: least_cost(each, settings) for each in problems}
    least = min(costs.values())
    cheapest = tuple(name for name, cost in costs.items() if math.isclose(cost, least, rel_tol=1e-12))
    outcome = "cheapest" if len(cheapest) == 1 else "tied"
    if not settings.constraints(problems[0].cases).active:
        return t(f"compare.{outcome}_now", models=cheapest)
    within = t("compare.none_within" if least == math.inf else f"compare.{outcome}_within", models=cheapest)
    return t.sentences(t("compare.ignores_limits"), within)


def _charts(problems: Sequence[Problem], settings: Settings, with_bands: bool, t: Translator) -> Row:
    first = problems[0]
    prevalence = usable_prevalence(first, settings)
    share = prevalence or first.curve.positives.total / first.cases
    points = {each.model: each.chart_points for each in problems}
    curves = {each.model: curve for each in problems if (curve := each.curve.cost_curve) is not None}
    limits = [found for each in problems if with_bands and (found := bands(each)) is not None]
    caption = (
        ""
        if not with_bands
        else t("compare.bands_method")
        if limits
        else t("phrase.no_interval", reason=reason(first.curve.auc_interval.low, t))
    )
    deployed = {name: each.at_prevalence(prevalence) for name, each in points.items()}
    return Row(
        [
            Chart(t("chart.roc"), roc_figure(points, t, [each[0] for each in limits]), caption, 370),
            Chart(t("chart.precision_recall"), precision_recall_figure(deployed, t, share), height=370),
            Chart(
                t("chart.cost_curve"),
                cost_figure(curves, settings.costs.probability_cost(share), t, [each[1] for each in limits]),
                height=370,
            ),
        ]
    )


def _model_table(problems: Sequence[Problem], settings: Settings, t: Translator) -> Table:
    max_fpr = settings.max_fpr or USUAL_MAX_FPR
    metrics = [ranking_metrics(each, max_fpr) for each in problems]
    keys = ("auc", "partial_auc", "average_precision", "cost_curve_area")
    columns = [
        best_marked(
            key,
            [each[key] for each in metrics],
            [
                metric_cell(key, own[key], t, problem.curve.auc_interval if key == "auc" else None)
                for own, problem in zip(metrics, problems, strict=True)
            ],
        )
        for key in keys
    ]
    costs = [least_cost(each, settings) for each in problems]
    unmet = Cell(numbers.DASH, t("compare.cannot_meet"))
    cells = [unmet if each == math.inf else Cell(money(each, settings)) for each in costs]
    columns.append(best_marked("cost_per_row", costs, cells))
    bases = {
        "partial_auc": t("compare.up_to_fpr", limit=numbers.percent(max_fpr)),
        "average_precision": t("phrase.own_prevalence") if settings.prevalence else "",
    }
    header = [replace(metric_label(key, t), detail=bases.get(key, "")) for key in keys]
    limited = t("compare.within_limits") if settings.constraints(problems[0].cases).active else ""
    header.append(Cell(t("compare.least_cost"), limited, t("compare.least_cost_tip")))
    return Table([t("column.model"), *header], list(zip([each.model for each in problems], *columns, strict=True)))


def tests_table(tests: Sequence[PairedTest], t: Translator) -> Table:
    adjusted = len(tests) > 1
    rows: list[list[Cell | str]] = [
        [
            f"{each.first} − {each.second}",
            Cell(numbers.rate(each.test.difference), span(each.test.interval, numbers.rate, t)),
            numbers.amount(each.test.z),
            *(metric_cell("p_value", p, t) for p in (each.test.p_value, each.p_holm)[: 1 + adjusted]),
        ]
        for each in tests
    ]
    return Table(
        [t("compare.pair"), t("compare.difference"), "z", metric_label("p_value", t), *[t("compare.holm")] * adjusted],
        rows,
    )
