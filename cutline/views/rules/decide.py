"""A threshold in plain words: what it does and what it saves."""

import math
from functools import partial

from cutline.analysis.checks.pairs import Contest
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text import Phrase, Translator, numbers
from cutline.views.amounts import about, rounded
from cutline.views.blocks import Block, Cell, Heading, Paragraph, Row, Stack, Stat, Stats, paragraphs
from cutline.views.cells import cases, money, scope, threshold_words
from cutline.views.checks.pairs import contest_sentence
from cutline.views.checks.parts import parts_view, rows_sentence
from cutline.views.rules.certainty import cautions, differs_on_new_data, ranges, tuning
from cutline.views.rules.cost_chart import cost_chart
from cutline.views.rules.decide_details import decision_details
from cutline.views.rules.formula import rule_words


def decide_view(recommended: BinaryResult, in_use: BinaryResult, t: Translator) -> list[Block]:
    """The evidence for the recommended rule."""
    how_sure = [*ranges(recommended, t), *tuning(recommended, t), *cautions(recommended, t)]
    evidence: list[Block] = [Stack([Heading(t("report.how_sure")), *how_sure])]
    if recommended.ranking.has_scores:
        evidence.append(cost_chart(recommended, t))
    return [
        saving_stats(recommended, t, in_use),
        Row(evidence),
        *parts_view(recommended, t),
        *decision_details(recommended, t),
    ]


def recommendation(result: BinaryResult, t: Translator) -> list[Paragraph]:
    return headline(result, t) + expectation(result, t)


def headline(result: BinaryResult, t: Translator) -> list[Paragraph]:
    """The rule, after the reason why it breaks the limits if it does."""
    action = rule_words(result, t)
    if result.rule.conflict:
        action = t("decide.nearest", rule=action)
    lead = Paragraph(t.sentences(action, rows_sentence(result, t)), "lead")
    if not result.conflicts:
        return [lead]
    _, why = next(iter(result.conflicts.values()))
    return [Paragraph(t.write(why), "warning"), lead]


def expectation(result: BinaryResult, t: Translator) -> list[Paragraph]:
    """What the rule catches and costs, and what it promises."""
    effect = t.sentences(_effect(result, t), _verdict(result, t), _beyond_counts(result, t), _own_rows(result, t))
    blocks = [Paragraph(effect)]
    blocks += paragraphs(t.sentences(*_promises(result, t), _price_of_promise(result, t)), "info")
    if not result.settings.has_costs:
        blocks.append(Paragraph(t("decide.invitation"), "caption"))
    return blocks


def on_new_data(result: BinaryResult, t: Translator) -> list[Block]:
    """The expectation in short, for under the explorer, whose own figures are those of the rows."""
    estimate = ""
    if result.estimate:
        estimate = t(
            "decide.in_short",
            recall=numbers.percent(result.projection.totals.recall),
            cost=_amount(result.projection.cost, result, t),
            scope=scope(result, t),
        )
    return [*paragraphs(t.sentences(estimate, *_promises(result, t)), "info")]


def _is_projected(result: BinaryResult) -> bool:
    """Otherwise the totals are plain facts about the rows."""
    return bool(result.estimate or result.settings.volume or result.measured.prevalence)


def _amount(value: float, result: BinaryResult, t: Translator) -> str:
    write = partial(money, settings=result.settings)
    return about(value, result.projection.cost_interval, write, t) if _is_projected(result) else write(value)


def _effect(result: BinaryResult, t: Translator) -> str:
    totals = result.projection.totals
    intervals = (result.new_data or result.measured).intervals

    def count(value: float, rate: str, among: float) -> str:
        return cases(rounded(value, intervals[rate].scaled(among)) if _is_projected(result) else value)

    if result.estimate:
        subject = Phrase("decide.on_new_cases")
    elif _is_projected(result):
        subject = Phrase("decide.in_use")
    else:
        subject = Phrase("decide.on_these_rows")
    return t(
        "decide.effect" if totals.positives else "decide.effect_without_positives",
        subject=subject,
        scope=scope(result, t),
        label=result.ranking.positive,
        caught=count(totals.tp, "recall", totals.positives),
        positives=cases(totals.positives),
        recall=numbers.percent(totals.recall),
        missed=count(totals.fn, "recall", totals.positives),
        alarms=count(totals.fp, "fpr", totals.negatives),
        cost=_amount(result.projection.cost, result, t),
    )


def _verdict(result: BinaryResult, t: Translator) -> str:
    """The rule against those that need no model."""
    projection = result.projection
    saving = projection.flag_nothing.saving
    if saving < 0:
        return t("decide.worse_than_nothing", amount=_amount(-saving, result, t))
    if saving == 0:
        return t("decide.no_better_than_nothing")
    if projection.flag_all.saving <= 0 and not result.objective.limits.active:
        return t("decide.no_better_than_all")
    if projection.review_all and projection.review_all.saving <= 0:
        return t("band.no_better_than_review")
    return t("decide.beats_nothing", amount=_amount(saving, result, t))


def _beyond_counts(result: BinaryResult, t: Translator) -> str:
    """The share of the amounts that is caught, and the number of reviews."""
    measured = result.measured
    sentences = []
    if not math.isnan(measured.amount_recall):
        caught = t(
            "decide.amount_caught",
            column=dict(result.objective.columns).get("fn"),
            cases=numbers.percent(measured.point.recall),
            amounts=numbers.percent(measured.amount_recall),
        )
        sentences.append(caught)
    if measured.reviewed_share:
        reviews = t(
            "band.reviewed",
            scope=scope(result, t),
            share=numbers.percent(measured.reviewed_share),
            count=cases(measured.reviewed_share * result.objective.volume),
        )
        sentences.append(reviews)
    return t.sentences(*sentences)


def _own_rows(result: BinaryResult, t: Translator) -> str:
    if not differs_on_new_data(result):
        return ""
    in_sample = result.projection.on_own_rows
    recall = numbers.percent(in_sample.totals.recall)
    return t("decide.own_rows", recall=recall, cost=money(in_sample.cost, result.settings))


def _promises(result: BinaryResult, t: Translator) -> list[str]:
    limits = result.objective.limits.active
    confidence = numbers.percent(result.guarantee.confidence or 0)
    return [
        t(f"promise.{name}", confidence=confidence, limit=numbers.percent(limits[name]))
        for name in result.guarantee.promised
    ]


def _price_of_promise(result: BinaryResult, t: Translator) -> str:
    """The rule against the one that would be chosen without a promise."""
    plain_choice = result.plain_choice
    if plain_choice is None:
        return ""
    if plain_choice.rule.value == result.rule.value:
        return t("promise.free")
    promised = result.projection.on_own_rows
    plain = result.projection.against(plain_choice)
    return t(
        "promise.price",
        own_recall=numbers.percent(promised.totals.recall),
        own_alarms=cases(promised.totals.fp),
        own_cost=money(promised.cost, result.settings),
        threshold=threshold_words(plain_choice.rule.shown, t),
        plain_recall=numbers.percent(plain.totals.recall),
        plain_alarms=cases(plain.totals.fp),
        plain_cost=money(plain.cost, result.settings),
    )


def saving_stats(result: BinaryResult, t: Translator, in_use: BinaryResult | None = None) -> Stats:
    """What the rule saves against the one in use, and against those that need no model."""
    projection = result.projection
    rivals = {}
    if in_use is not None and not in_use.decides_like(result):
        if in_use.is_as_predicted:
            label = t("decide.against_predicted")
        else:
            label = t("decide.against_current", threshold=threshold_words(in_use.rule.shown, t))
        rivals[label] = projection.against(in_use.measured)
    rivals[t("decide.against_nothing")] = projection.flag_nothing
    rivals[t("decide.against_all")] = projection.flag_all
    if projection.review_all:
        rivals[t("band.against_review")] = projection.review_all

    stats = []
    for label, rival in rivals.items():
        saving = rounded(rival.saving, projection.cost_interval) if _is_projected(result) else rival.saving
        rival_cost = t("decide.rival_costs", cost=money(rival.cost, result.settings))
        stats.append(Stat(label, Cell(money(saving, result.settings), rival_cost)))
    return Stats(stats)


def rival_hint(result: BinaryResult, contest: Contest | None, t: Translator) -> list[Block]:
    """Empty unless another model is cheaper at its best, both on the measured rows and as estimated for new ones."""
    if contest is None or contest.winner.model is result.model:
        return []
    if contest.winner.least_cost >= contest.loser.least_cost:
        return []
    return [Paragraph(contest_sentence(contest, t), "warning" if contest.is_sure or result.conflicts else "info")]
