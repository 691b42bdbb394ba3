"""A threshold in plain words: what it does, what it saves, and how sure that is."""

import math
from functools import partial

import numpy as np

from cutline.analysis.checks.pairs import Contest
from cutline.analysis.rules.kinds import as_words
from cutline.analysis.settings import Settings
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text import Phrase, Translator, numbers
from cutline.views.amounts import about, rough_span, rounded
from cutline.views.blocks import Block, Cell, Chart, Heading, Paragraph, Row, Stack, Stat, Stats
from cutline.views.cells import (
    cases,
    money,
    reason,
    scope,
    threshold_words,
)
from cutline.views.checks.pairs import contest_sentence
from cutline.views.figures.costs import capacity_figure
from cutline.views.figures.curves import cost_by_share_figure
from cutline.views.parts import parts_view, rows_sentence
from cutline.views.rules.decide_details import decision_details


def decide_view(result: BinaryResult, current: BinaryResult, t: Translator) -> list[Block]:
    how_sure = [Heading(t("report.how_sure")), *ranges(result, t), *tuning(result, t), *cautions(result, t)]
    chart = [cost_chart(result, t)] if result.ranking.has_scores else []
    evidence = Row([Stack(how_sure), *chart])
    return [saving_stats(result, t, current), evidence, *parts_view(result, t), *decision_details(result, t)]


def recommendation(result: BinaryResult, t: Translator) -> list[Paragraph]:
    return headline(result, t) + expectation(result, t)


def headline(result: BinaryResult, t: Translator) -> list[Paragraph]:
    action = _action(result, t)
    lead = t.sentences(t("decide.nearest", rule=action) if result.rule.conflict else action, rows_sentence(result, t))
    why = next((why for _, why in result.conflicts.values()), None)
    return [*([Paragraph(t.write(why), "warning")] if why else []), Paragraph(lead, "lead")]


def expectation(result: BinaryResult, t: Translator) -> list[Paragraph]:
    return [
        Paragraph(
            t.sentences(_effect(result, t), _verdict(result, t), _beyond_counts(result, t), _own_rows(result, t))
        ),
        *_promise(result, t),
        *[Paragraph(t("decide.invitation"), "caption")] * (not result.settings.has_costs),
    ]


def _action(result: BinaryResult, t: Translator) -> str:
    ranking, rule, (point, reach) = (
        result.ranking,
        result.rule,
        map(result.on_choosing_rows.ends.__getitem__, (0, 1)),
    )
    side = "from" if ranking.model.sign > 0 else "up_to"
    extreme = "flag_nothing" if not point.flagged else "flag_all" if point.flagged == point.total else f"flag_{side}"
    action = extreme if ranking.has_scores else "follow_decisions"
    values = {"source": ranking.source, "label": ranking.positive, "threshold": rule.shown, "low": rule.shown_low}
    review = "none" if reach.flagged == point.flagged else "rest" if reach.flagged == reach.total else side
    raw = [threshold_words(each, t) for each in dict.fromkeys(result.raw_thresholds)]
    return t.sentences(
        t(f"decide.{action}", **values),
        "" if rule.low is None else t(f"band.review_{review}", **values),
        t("decide.raw_scale", thresholds=t("format.list_gap").join(raw)) if raw and reach.flagged else "",
    )


def _is_projected(result: BinaryResult) -> bool:
    """Otherwise the totals are plain facts about the rows."""
    return bool(result.estimate or result.settings.volume or result.measured.prevalence)


def _amount(value: float, result: BinaryResult, t: Translator) -> str:
    write = partial(money, settings=result.settings)
    return about(value, result.projection.cost_interval, write, t) if _is_projected(result) else write(value)


def _effect(result: BinaryResult, t: Translator) -> str:
    totals, intervals = result.projection.totals, (result.new_data or result.measured).intervals

    def count(value: float, rate: str, among: float) -> str:
        return cases(rounded(value, intervals[rate].scaled(among)) if _is_projected(result) else value)

    return t(
        "decide.effect" if totals.positives else "decide.effect_without_positives",
        subject=Phrase(
            f"decide.{'on_new_cases' if result.estimate else 'in_use' if _is_projected(result) else 'on_these_rows'}"
        ),
        scope=scope(result, t),
        label=result.ranking.positive,
        caught=count(totals.tp, "recall", totals.positives),
        positives=cases(totals.positives),
        recall=numbers.percent(totals.recall),
        missed=count(totals.fn, "recall", totals.positives),
        alarms=count(totals.fp, "fpr", totals.negatives),
        cost=_amount(result.projection.cost, result, t),
    )


def _beyond_counts(result: BinaryResult, t: Translator) -> str:
    own, column = result.measured, dict(result.objective.columns).get("fn")
    shares = {"cases": numbers.percent(own.point.recall), "amounts": numbers.percent(own.amount_recall)}
    reviewed = {
        "share": numbers.percent(own.reviewed_share),
        "count": cases(own.reviewed_share * result.objective.volume),
    }
    return t.sentences(
        "" if math.isnan(own.amount_recall) else t("decide.amount_caught", column=column, **shares),
        t("band.reviewed", scope=scope(result, t), **reviewed) if own.reviewed_share else "",
    )


def on_new_data(result: BinaryResult, t: Translator) -> list[Block]:
    """In short, for under the explorer, whose own figures are those of the rows."""
    estimate = ""
    if result.estimate:
        totals, cost = result.projection.totals, _amount(result.projection.cost, result, t)
        estimate = t("decide.in_short", recall=numbers.percent(totals.recall), cost=cost, scope=scope(result, t))
    text = t.sentences(estimate, *_promised(result, t))
    return [Paragraph(text, "info")] if text else []


def _own_rows(result: BinaryResult, t: Translator) -> str:
    own = result.projection.on_own_rows
    if not result.estimate or math.isclose(own.cost, result.projection.cost):
        return ""
    return t("decide.own_rows", recall=numbers.percent(own.totals.recall), cost=money(own.cost, result.settings))


def _promised(result: BinaryResult, t: Translator) -> list[str]:
    names, limits = result.guarantee.promised, result.objective.limits.active
    confidence = numbers.percent(result.guarantee.confidence or 0)
    return [t(f"promise.{name}", confidence=confidence, limit=numbers.percent(limits[name])) for name in names]


def _promise(result: BinaryResult, t: Translator) -> list[Paragraph]:
    plain, sentences = result.plain_choice, _promised(result, t)
    if plain is not None:
        other, own = result.projection.against(plain), result.projection.on_own_rows
        figures = {
            f"{whose}_{key}": text
            for whose, each in (("plain", other), ("own", own))
            for key, text in (
                ("recall", numbers.percent(each.totals.recall)),
                ("alarms", cases(each.totals.fp)),
                ("cost", money(each.cost, result.settings)),
            )
        }
        key = "promise.free" if plain.rule.value == result.rule.value else "promise.price"
        sentences.append(t(key, threshold=threshold_words(plain.rule.shown, t), **figures))
    return [Paragraph(t.sentences(*sentences), "info")] if sentences else []


def _verdict(result: BinaryResult, t: Translator) -> str:
    saving = result.projection.flag_nothing.saving
    if saving < 0:
        return t("decide.worse_than_nothing", amount=_amount(-saving, result, t))
    if saving == 0:
        return t("decide.no_better_than_nothing")
    if result.projection.flag_all.saving <= 0 and not result.objective.limits.active:
        return t("decide.no_better_than_all")
    if (everything := result.projection.review_all) and everything.saving <= 0:
        return t("band.no_better_than_review")
    return t("decide.beats_nothing", amount=_amount(saving, result, t))


def saving_stats(result: BinaryResult, t: Translator, current: BinaryResult | None = None) -> Stats:
    projection, amount = result.projection, partial(money, settings=result.settings)
    rivals = {t("decide.against_nothing"): projection.flag_nothing, t("decide.against_all"): projection.flag_all}
    rivals |= {t("band.against_review"): projection.review_all} if projection.review_all else {}
    if current is not None and not current.decides_like(result):
        label = t("decide.against_current", threshold=as_words(current.rule.shown))
        rivals = {label: projection.against(current.measured), **rivals}
    return Stats(
        [
            Stat(
                label,
                Cell(
                    amount(rounded(rival.saving, projection.cost_interval) if _is_projected(result) else rival.saving),
                    t("decide.rival_costs", cost=amount(rival.cost)),
                ),
            )
            for label, rival in rivals.items()
        ]
    )


def ranges(result: BinaryResult, t: Translator) -> list[Block]:
    """How far the cost and the saving may be off."""
    cost, saving = result.projection.cost_interval, result.projection.saving_interval
    if math.isnan(cost.low):
        return [Paragraph(t("decide.no_certainty", reason=reason(cost.low, t)))]
    if cost.low == cost.high:
        return [Paragraph(t.sentences(t("decide.cost_certain"), _stability(result, t)))]
    amount = partial(money, settings=result.settings)
    key = "sure_loss" if saving.high < 0 else "saving_sure" if saving.low > 0 else "saving_unsure"
    saved = t(f"decide.{key}", range=rough_span(saving.scaled(-1) if saving.high < 0 else saving, amount, t))
    costs = t("decide.cost_range", range=rough_span(cost, amount, t))
    return [Paragraph(t.sentences(costs, saved if result.measured.ends[1].flagged else "", _stability(result, t)))]


def tuning(result: BinaryResult, t: Translator) -> list[Block]:
    """Where the figures for a chosen threshold come from, and how much that threshold owes to chance."""
    bootstrap, new_data, parts = result.projection.bootstrap, result.new_data, result.parts
    if not result.fitted:
        return []
    if new_data is None:
        return [Paragraph(t("decide.nearest_tuned" if result.rule.conflict else "decide.tuned"), "warning")]
    if new_data.method == "split":
        return [Paragraph(t("decide.by_split", chosen=parts.choosing.name, measured=parts.measured.name))]
    ends = result.projection.threshold_range or result.fold_spread["threshold"]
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


def _stability(result: BinaryResult, t: Translator) -> str:
    ratios = result.projection.stable_cost_ratios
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
    return [
        Paragraph(t(f"decide.few_{kind}", count=rows), "warning") for kind, rows in result.projection.few_rows.items()
    ]


def rival_hint(result: BinaryResult, contest: Contest | None, t: Translator) -> list[Block]:
    """Empty unless another model does the job for less."""
    if contest is None or contest.winner.model is result.model or contest.winner.least_cost == contest.loser.least_cost:
        return []
    return [Paragraph(contest_sentence(contest, t), "warning" if contest.is_sure or result.conflicts else "info")]


def cost_chart(result: BinaryResult, t: Translator) -> Chart:
    title, caption = t("decide.cost_axis", scope=scope(result, t)), t("decide.own_rows_only") * bool(result.estimate)
    if result.rule.low is not None:
        own = result.measured.reviewed_share, result.projection.on_own_rows.cost
        figure = capacity_figure(*result.projection.cost_by_capacity, own, title, t)
        return Chart(t("band.chart"), figure, t.sentences(_worth_of_capacity(result, t), caption), 310, name="capacity")
    own = result.measured.deployed.flagged_share, result.projection.on_own_rows.cost
    figure = cost_by_share_figure(
        *result.projection.cost_by_share(), own, result.objective.limits.max_flagged, title, t
    )
    return Chart(t("decide.cost_chart"), figure, caption, 310, name="cost_by_share")


def _worth_of_capacity(result: BinaryResult, t: Translator) -> str:
    capacities, costs = result.projection.cost_by_capacity
    now = result.measured.reviewed_share
    more = numbers.supported(0.1 * capacities[-1] * result.objective.volume, 1e15)
    before, after = np.interp([now, now + more / result.objective.volume], capacities, costs).tolist()
    if not result.settings.max_reviewed or not before - after > 1e-9 * abs(before):
        return ""
    saving = money(float(f"{before - after:.2g}"), result.settings)
    return t("band.worth", count=more, scope=scope(result, t), saving=saving)
