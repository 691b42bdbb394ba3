"""A threshold in plain words: what it does, what it saves, and how sure that is."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from cutline.analysis.binary_result import BinaryResult
from cutline.analysis.comparison import Comparison
from cutline.analysis.policy import as_words
from cutline.analysis.settings import Settings
from cutline.figures.curves import cost_by_share_figure, gain_figure, lift_figure
from cutline.text import Phrase, Translator, numbers
from cutline.text.glossary import metric_name
from cutline.views.blocks import Block, Cell, Chart, Details, Heading, Paragraph, Row, Stack, Stat, Stats, Table
from cutline.views.cells import metric_cell, metric_label, metric_stats, money, reason, scope, span
from cutline.views.parts import parts_view, rows_sentence

_RATES = ("recall", "precision", "specificity", "npv", "flagged_share")


def decide_view(result: BinaryResult, current: BinaryResult, t: Translator) -> list[Block]:
    how_sure = [Heading(t("report.how_sure")), *ranges(result, t), *tuning(result, t), *cautions(result, t)]
    chart = [_cost_chart(result, t)] if result.ranking.has_scores else []
    evidence = Row([Stack(how_sure), *chart])
    return [saving_stats(result, t, current), evidence, *parts_view(result, t), *decision_details(result, t)]


def recommendation(result: BinaryResult, t: Translator) -> list[Paragraph]:
    ranking, policy, point, totals = result.ranking, result.policy, result.on_choosing_rows.point, result.outlook.totals
    side = "flag_from" if ranking.model.sign > 0 else "flag_up_to"
    extreme = "flag_nothing" if not point.flagged else "flag_all" if point.flagged == point.total else side
    rule = extreme if ranking.has_scores else "follow_decisions"
    action = t(f"decide.{rule}", source=ranking.source, label=ranking.positive, threshold=policy.shown)
    effect = t(
        "decide.effect" if totals.positives else "decide.effect_without_positives",
        subject=Phrase("decide.on_new_cases" if result.estimate else "decide.on_these_rows"),
        scope=scope(result, t),
        label=ranking.positive,
        caught=_cases(totals.tp),
        positives=_cases(totals.positives),
        recall=numbers.percent(totals.recall),
        missed=_cases(totals.fn),
        alarms=_cases(totals.fp),
        cost=money(result.outlook.cost, result.settings),
    )
    lead = t.sentences(t("decide.nearest", rule=action) if policy.conflict else action, rows_sentence(result, t))
    return [
        *(Paragraph(t.write(why), "warning") for _, why in result.conflicts.values()),
        Paragraph(lead, "lead"),
        Paragraph(t.sentences(effect, _verdict(result, t), _own_rows(result, t))),
        *_promise(result, t),
        *[Paragraph(t("decide.invitation"), "caption")] * (not result.settings.has_costs),
    ]


def on_new_data(result: BinaryResult, t: Translator) -> list[Block]:
    """In short, for under the explorer, whose own figures are those of the rows."""
    estimate = ""
    if result.estimate:
        totals, cost = result.outlook.totals, money(result.outlook.cost, result.settings)
        estimate = t("decide.in_short", recall=numbers.percent(totals.recall), cost=cost, scope=scope(result, t))
    text = t.sentences(estimate, *_promised(result, t))
    return [Paragraph(text, "info")] if text else []


def _own_rows(result: BinaryResult, t: Translator) -> str:
    own = result.outlook.on_own_rows
    if not result.estimate or math.isclose(own.cost, result.outlook.cost):
        return ""
    return t("decide.own_rows", recall=numbers.percent(own.totals.recall), cost=money(own.cost, result.settings))


def _promised(result: BinaryResult, t: Translator) -> list[str]:
    names, limits = result.assurance.promised, result.objective.limits.active
    confidence = numbers.percent(result.assurance.confidence or 0)
    return [t(f"promise.{name}", confidence=confidence, limit=numbers.percent(limits[name])) for name in names]


def _promise(result: BinaryResult, t: Translator) -> list[Paragraph]:
    plain, sentences = result.plain_choice, _promised(result, t)
    if plain is not None:
        other, own = result.outlook.against(plain.point), result.outlook.on_own_rows
        figures = {
            f"{whose}_{key}": text
            for whose, each in (("plain", other), ("own", own))
            for key, text in (
                ("recall", numbers.percent(each.totals.recall)),
                ("alarms", _cases(each.totals.fp)),
                ("cost", money(each.cost, result.settings)),
            )
        }
        key = "promise.free" if plain.policy.value == result.policy.value else "promise.price"
        sentences.append(t(key, threshold=threshold_words(plain.policy.shown, t), **figures))
    return [Paragraph(t.sentences(*sentences), "info")] if sentences else []


def _verdict(result: BinaryResult, t: Translator) -> str:
    saving = result.outlook.flag_nothing.saving
    if saving < 0:
        return t("decide.worse_than_nothing", amount=money(-saving, result.settings))
    if saving == 0:
        return t("decide.no_better_than_nothing")
    if result.outlook.flag_all.saving <= 0 and not result.objective.limits.active:
        return t("decide.no_better_than_all")
    return t("decide.beats_nothing", amount=money(saving, result.settings))


def saving_stats(result: BinaryResult, t: Translator, current: BinaryResult | None = None) -> Stats:
    outlook, amount = result.outlook, partial(money, settings=result.settings)
    rivals = {t("decide.against_nothing"): outlook.flag_nothing, t("decide.against_all"): outlook.flag_all}
    if current is not None and current.measured.point.flagged != result.measured.point.flagged:
        label = t("decide.against_current", threshold=as_words(current.policy.shown))
        rivals = {label: outlook.against(current.measured.point), **rivals}
    return Stats(
        [
            Stat(label, Cell(amount(rival.saving), t("decide.rival_costs", cost=amount(rival.cost))))
            for label, rival in rivals.items()
        ]
    )


def ranges(result: BinaryResult, t: Translator) -> list[Block]:
    """How far the cost and the saving may be off."""
    cost, saving = result.outlook.cost_interval, result.outlook.saving_interval
    if math.isnan(cost.low):
        return [Paragraph(t("decide.no_certainty", reason=reason(cost.low, t)))]
    if cost.low == cost.high:
        return [Paragraph(t.sentences(t("decide.cost_certain"), _stability(result, t)))]
    amount = partial(money, settings=result.settings)
    key = "sure_loss" if saving.high < 0 else "saving_sure" if saving.low > 0 else "saving_unsure"
    saved = t(f"decide.{key}", range=span(saving.scaled(-1) if saving.high < 0 else saving, amount, t))
    costs = t("decide.cost_range", range=span(cost, amount, t))
    return [Paragraph(t.sentences(costs, saved if result.measured.point.flagged else "", _stability(result, t)))]


def tuning(result: BinaryResult, t: Translator) -> list[Block]:
    """Where the figures for a chosen threshold come from, and how much that threshold owes to chance."""
    bootstrap, new_data, parts = result.outlook.bootstrap, result.new_data, result.parts
    if not result.fitted:
        return []
    if new_data is None:
        return [Paragraph(t("decide.nearest_tuned" if result.policy.conflict else "decide.tuned"), "warning")]
    if new_data.method == "split":
        return [Paragraph(t("decide.by_split", chosen=parts.choosing.name, measured=parts.measured.name))]
    ends = result.outlook.threshold_range or result.fold_spread["threshold"]
    low, high = (
        threshold_words(each, t)
        for each in result.ranking.shown_thresholds(np.sort(result.model.sign * np.array([ends.low, ends.high])))
    )
    low, high = (low, high)[:: result.model.sign]
    if low == high and not _own_rows(result, t):
        return []  # every sample chooses this, so nothing is flattered
    infeasible = bootstrap.infeasible_share if bootstrap else 0.0
    text = t.sentences(
        t(f"decide.by_{new_data.method}", count=len(parts.folds)),
        t(f"decide.range_by_{new_data.method}", low=low, high=high) if low != high else "",
        t("decide.often_infeasible", share=numbers.percent(infeasible)) if infeasible >= 0.01 else "",
    )
    return [Paragraph(text)]


def threshold_words(shown: str, t: Translator) -> str:
    return t.write(as_words(shown))


def _stability(result: BinaryResult, t: Translator) -> str:
    ratios = result.outlook.stable_cost_ratios
    if ratios is None or ratios.low >= ratios.high:
        return ""
    stays = t("decide.stays_best", when=ratio_range(ratios.low, ratios.high, t))
    return t.sentences(stays, ratio_caveat(result.settings, t))


def ratio_caveat(settings: Settings, t: Translator) -> str:
    return t("ratio.beyond_right_calls") if settings.cost_tp or settings.cost_tn else ""


def ratio_range(low: float, high: float, t: Translator) -> str:
    """A range of what a miss costs, in false alarms."""
    kind = ("any" if low == 0 else "above") if high == math.inf else "below" if low == 0 else "between"
    digits = next((each for each in range(3, 8) if numbers.amount(low, each) != numbers.amount(high, each)), 3)
    return t(f"ratio.{kind}", low=numbers.amount(low, digits), high=numbers.amount(high, digits))


def cautions(result: BinaryResult, t: Translator) -> list[Block]:
    return [Paragraph(t(f"decide.few_{kind}", count=rows), "warning") for kind, rows in result.outlook.few_rows.items()]


def rival_hint(result: BinaryResult, comparison: Comparison, t: Translator) -> list[Block]:
    if (rival := comparison.cheaper_than(result)) is None:
        return []
    key = "cheaper_rival" if result.cheapest else "rival_within_limits"
    return [Paragraph(t(f"decide.{key}", model=rival[0], cost=money(rival[1], result.settings)), "warning")]


def _cost_chart(result: BinaryResult, t: Translator) -> Chart:
    own = result.measured.deployed.flagged_share, result.outlook.on_own_rows.cost
    title, capacity = t("decide.cost_axis", scope=scope(result, t)), result.objective.limits.max_flagged
    figure = cost_by_share_figure(*result.outlook.cost_by_share(), own, capacity, title, t)
    return Chart(t("decide.cost_chart"), figure, t("decide.own_rows_only") * bool(result.estimate), 310)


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
        gain = gain_figure(points, (measured.deployed.flagged_share, measured.point.recall), t)
        charts = [Chart(t("decide.gain"), gain), Chart(metric_name("lift", t), lift_figure(points, t))]
        blocks.append(Details(t("decide.gain_and_lift"), [Row(charts)]))
    return blocks


def _threshold_table(result: BinaryResult, t: Translator) -> Table:
    rates, counts, rows = ("flagged_share", "recall", "precision", "f1"), ("tp", "fn", "fp"), []
    for rung in result.outlook.ladder:
        cells = [
            Cell(threshold_words(rung.threshold, t)),
            *(metric_cell(key, getattr(rung.totals, key), t) for key in rates),
            *(Cell(_cases(getattr(rung.totals, key))) for key in counts),
            Cell(money(rung.cost, result.settings)),
        ]
        rows.append([replace(cell, strong=rung.threshold == result.policy.shown) for cell in cells])
    header = [metric_label(key, t) for key in ("threshold", *rates, *counts)]
    return Table([*header, t("decide.cost_axis", scope=scope(result, t))], rows)


def _cases(expected: float) -> str:
    return numbers.amount(expected, 2)
