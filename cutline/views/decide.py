"""A threshold in plain words: what it does, what it saves, and how sure that is."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from cutline.analysis.binary import BinaryResult
from cutline.analysis.decision import FEW_POSITIVES, Decision, cheaper_rival
from cutline.analysis.evaluation import conflict_values
from cutline.analysis.problem import Problem
from cutline.analysis.score_axis import live_points
from cutline.analysis.settings import Settings
from cutline.figures.curves import cost_by_share_figure, gain_figure, lift_figure
from cutline.text import Translator, numbers
from cutline.text.glossary import metric_name
from cutline.views.blocks import Block, Cell, Chart, Details, Heading, Paragraph, Row, Stack, Stat, Stats, Table
from cutline.views.cells import metric_cell, metric_label, money, reason, scope, span
from metrics_core import Confusion, Interval

_RATES = ("recall", "precision", "specificity", "npv", "flagged_share")


def decide_view(decision: Decision, current: BinaryResult, t: Translator) -> list[Block]:
    how_sure = [Heading(t("report.how_sure")), *ranges(decision, t), *tuning(decision, t), *cautions(decision, t)]
    chart = [cost_chart(decision, t)] if decision.result.problem.has_scores else []
    return [*saving_stats(decision, t, current), Row([Stack(how_sure), *chart]), *decision_details(decision, t)]


def recommendation(decision: Decision, t: Translator) -> list[Paragraph]:
    result, totals = decision.result, decision.totals()
    problem, per = result.problem, _scope(decision, t)
    blocks: list[Paragraph] = []
    if result.conflict:
        blocks.append(Paragraph(t("error.infeasible", model=problem.name, **conflict_values(result)), "warning"))
    if not problem.has_scores:
        rule = "follow_decisions"
    else:
        rule = (
            "flag_nothing"
            if not result.point.flagged
            else "flag_all"
            if result.point.flagged == result.point.total
            else "flag_from"
        )
    action = t(f"decide.{rule}", source=problem.source, label=problem.positive, threshold=result.shown_threshold)
    effect = t(
        "decide.effect" if totals.positives else "decide.effect_without_positives",
        scope=per,
        label=problem.positive,
        caught=_cases(totals.tp),
        positives=_cases(totals.positives),
        recall=numbers.percent(totals.recall),
        missed=_cases(totals.fn),
        alarms=_cases(totals.fp),
        cost=money(decision.cost(), result.settings),
    )
    lead = t("decide.nearest", rule=action) if result.conflict else action
    return [*blocks, Paragraph(lead, "lead"), Paragraph(t.sentences(effect, _verdict(decision, t)))]


def _verdict(decision: Decision, t: Translator) -> str:
    settings, against_nothing = decision.result.settings, decision.saving(decision.flag_nothing)
    if against_nothing < 0:
        return t("decide.worse_than_nothing", amount=money(-against_nothing, settings))
    if against_nothing == 0:
        return t("decide.no_better_than_nothing")
    if decision.saving(decision.flag_all) <= 0 and not decision.result.constraints.active:
        return t("decide.no_better_than_all")
    return t("decide.beats_nothing", amount=money(against_nothing, settings))


def saving_stats(decision: Decision, t: Translator, current: BinaryResult | None = None) -> list[Block]:
    settings = decision.result.settings
    rivals: dict[str, Confusion] = {
        t("decide.against_nothing"): decision.flag_nothing,
        t("decide.against_all"): decision.flag_all,
    }
    if current is not None and current.point.flagged != decision.result.point.flagged:
        rivals = {t("decide.against_current", threshold=current.shown_threshold): current.point, **rivals}
    return [
        Stats(
            [
                Stat(
                    label,
                    Cell(
                        money(decision.saving(rival), settings),
                        t("decide.rival_costs", cost=money(decision.cost(rival), settings)),
                    ),
                )
                for label, rival in rivals.items()
            ]
        )
    ]


def ranges(decision: Decision, t: Translator) -> list[Block]:
    """How far the cost and the saving may be off."""
    result, cost, saving = decision.result, decision.cost_interval, decision.saving_interval
    if math.isnan(cost.low):
        return [Paragraph(t("decide.no_certainty", reason=reason(cost.low, t)))]
    if cost.low == cost.high:
        return [Paragraph(t.sentences(t("decide.cost_certain"), _stability(decision, t)))]
    amount = partial(money, settings=result.settings)
    sentences = [t("decide.cost_range", range=span(cost, amount, t))]
    if result.point.flagged and saving.high < 0:
        sentences.append(t("decide.sure_loss", range=span(Interval(-saving.high, -saving.low), amount, t)))
    elif result.point.flagged:
        sentences.append(
            t("decide.saving_sure" if saving.low > 0 else "decide.saving_unsure", range=span(saving, amount, t))
        )
    return [Paragraph(t.sentences(*sentences, _stability(decision, t)))]


def tuning(decision: Decision, t: Translator, style: Literal["body", "warning"] = "body") -> list[Block]:
    """What it means that the threshold was picked on the rows that judge it."""
    result, bootstrap = decision.result, decision.bootstrap
    if bootstrap is None:
        return [Paragraph(t("decide.nearest_tuned"), style)] if result.conflict else []
    if math.isnan(bootstrap.out_of_bag_cost):
        return [Paragraph(t("decide.tuned"), style)]
    costs = {"cost": bootstrap.out_of_bag_cost * decision.volume, "own": decision.cost()}
    low, high = (threshold_words(result, each, t) for each in (bootstrap.threshold.low, bootstrap.threshold.high))
    if low == high and math.isclose(*costs.values()):
        return []  # every sample chooses this, so nothing is flattered
    text = t.sentences(
        t("decide.tuned"),
        t("decide.out_of_bag", **{name: money(cost, result.settings) for name, cost in costs.items()}),
        t("decide.threshold_range", low=low, high=high) if low != high else "",
        t("decide.often_infeasible", share=numbers.percent(bootstrap.infeasible_share))
        if bootstrap.infeasible_share >= 0.01
        else "",
    )
    return [Paragraph(text, style)]


def threshold_words(result: BinaryResult, threshold: float, t: Translator) -> str:
    if not result.problem.curve.at(threshold).flagged:
        return t("phrase.flagging_nothing")
    return result.problem.shown_thresholds(np.array([threshold]))[0]


def _stability(decision: Decision, t: Translator) -> str:
    ratios = decision.stable_cost_ratios
    if ratios is None or ratios.low >= ratios.high:
        return ""
    stays = t("decide.stays_best", when=ratio_range(ratios.low, ratios.high, t))
    return t.sentences(stays, ratio_caveat(decision.result.settings, t))


def ratio_caveat(settings: Settings, t: Translator) -> str:
    return t("ratio.beyond_right_calls") if settings.cost_tp or settings.cost_tn else ""


def ratio_range(low: float, high: float, t: Translator) -> str:
    """A range of what a miss costs, in false alarms."""
    kind = ("any" if low == 0 else "above") if high == math.inf else "below" if low == 0 else "between"
    digits = next((each for each in range(3, 8) if numbers.amount(low, each) != numbers.amount(high, each)), 3)
    return t(f"ratio.{kind}", low=numbers.amount(low, digits), high=numbers.amount(high, digits))


def cautions(decision: Decision, t: Translator) -> list[Block]:
    point = decision.result.point
    few = [
        (key, rows)
        for key, rows in (("few_positives", point.positives), ("few_negatives", point.negatives))
        if 0 < rows < FEW_POSITIVES
    ]
    if not few and 0 < point.flagged < FEW_POSITIVES and decision.result.problem.curve.counted:
        few = [("few_flagged", point.flagged)]
    return [Paragraph(t(f"decide.{key}", count=rows), "warning") for key, rows in few]


def rival_hint(decision: Decision, problems: Sequence[Problem], t: Translator) -> list[Block]:
    if (rival := cheaper_rival(decision, problems)) is None:
        return []
    cost = money(rival.cost(), rival.result.settings)
    key = "rival_within_limits" if decision.cannot_meet_limits else "cheaper_rival"
    return [Paragraph(t(f"decide.{key}", model=rival.result.problem.model, cost=cost), "warning")]


def cost_chart(decision: Decision, t: Translator) -> Chart:
    result = decision.result
    points = live_points(result.problem).at_prevalence(result.prevalence)
    costs = points.cost_per_row(result.settings.costs) * decision.volume
    own = result.deployed.flagged_share, decision.cost()
    title = t("decide.cost_axis", scope=_scope(decision, t))
    return Chart(
        t("decide.cost_chart"),
        cost_by_share_figure(points, costs, own, result.constraints.max_flagged, title, t),
        height=310,
    )


def decision_details(decision: Decision, t: Translator) -> list[Block]:
    result = decision.result
    rates = Stats(
        [
            Stat(
                metric_name(key, t),
                replace(
                    metric_cell(key, getattr(result.deployed, key), t, result.intervals[key]),
                    tip=metric_label(key, t).tip,
                ),
            )
            for key in _RATES
        ]
    )
    method = t("decide.rates_reweighted" if result.prevalence else "decide.rates_method")
    blocks: list[Block] = [Details(t("decide.rates"), [rates, Paragraph(method, "caption")])]
    if result.problem.has_scores:
        blocks.append(Details(t("decide.table"), [_threshold_table(decision, t)]))
    if result.problem.has_scores and result.point.positives:
        points = result.problem.chart_points.at_prevalence(result.prevalence)
        gain = gain_figure(points, (result.deployed.flagged_share, result.point.recall), t)
        blocks.append(
            Details(
                t("decide.gain_and_lift"),
                [Row([Chart(t("decide.gain"), gain), Chart(metric_name("lift", t), lift_figure(points, t))])],
            )
        )
    return blocks


def _threshold_table(decision: Decision, t: Translator) -> Table:
    result, points = decision.result, decision.table()
    rates = ("flagged_share", "recall", "precision", "f1")
    rows = []
    for index, shown in enumerate(result.problem.shown_thresholds(points.thresholds)):
        point = points[index]
        totals, is_own = decision.totals(point), point.threshold == result.point.threshold
        cells = [
            Cell(result.shown_threshold if is_own else shown),
            *(metric_cell(key, getattr(totals, key), t) for key in rates),
        ]
        cells += [Cell(_cases(getattr(totals, key))) for key in ("tp", "fn", "fp")] + [
            Cell(money(decision.cost(point), result.settings))
        ]
        rows.append([replace(cell, strong=is_own) for cell in cells])
    header = [metric_label(key, t) for key in ("threshold", *rates, "tp", "fn", "fp")]
    return Table([*header, t("decide.cost_axis", scope=_scope(decision, t))], rows)


def _scope(decision: Decision, t: Translator) -> str:
    return scope(decision.result.settings, decision.result.problem.cases, t)


def _cases(expected: float) -> str:
    return numbers.amount(expected, 2)
