"""A threshold in plain words: what it does and what it saves."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from cutline.analysis.checks.pairs import Contest
from cutline.analysis.tasks.binary.projection import Alternative
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text import Phrase, Translator, numbers
from cutline.views.amounts import rounded
from cutline.views.blocks import Block, Cell, Details, Paragraph, Stat, Stats, paragraphs
from cutline.views.cells import cases, money, scope
from cutline.views.checks.pairs import contest_sentence, is_beaten
from cutline.views.checks.parts import parts_view, rows_sentence
from cutline.views.rules.advice import action_sentence, advice_sentence, rule_name
from cutline.views.rules.certainty import cautions, differs_on_new_data, ranges, saving_range, tuning
from cutline.views.rules.cost_chart import cost_chart
from cutline.views.rules.decide_details import decision_details


def decide_view(result: BinaryResult, t: Translator, table_controls: Sequence[Block] = ()) -> list[Block]:
    """How sure the recommended rule's figures are, and then the evidence. How they were made is folded away."""
    # That the model beats doing nothing needs a second sentence only if it is in doubt.
    is_sure = result.projection.saving_interval.low > 0
    blocks = [*ranges(result, t, with_saving=not is_sure), *cautions(result, t)]
    if result.ranking.has_scores:
        blocks.append(cost_chart(result, t))
    blocks += parts_view(result, t)
    method = [*tuning(result, t), *paragraphs(_own_rows(result, t))]
    if method:
        blocks.append(Details(t("decide.how_estimated"), method))
    saving = saving_range(result, t) if is_sure else ""
    totals = Paragraph(t.sentences(t("decide.totals_are", scope=scope(result, t)), saving), "caption")
    blocks.append(Details(t("decide.without_model"), [saving_stats(result, t), totals]))
    return blocks + decision_details(result, t, table_controls)


def recommendation(result: BinaryResult, t: Translator) -> list[Paragraph]:
    """The result's own rule and what to expect of it, beside what it does on the rows that chose it."""
    return headline(result, t) + expectation(result, t) + paragraphs(_own_rows(result, t))


def advised_headline(result: BinaryResult, t: Translator) -> list[Paragraph]:
    """The recommended rule, and why. Where the limits conflict, the headline already says so."""
    if result.conflicts:
        return headline(result, t)
    return [*headline(result, t), Paragraph(advice_sentence(result, t))]


def headline(result: BinaryResult, t: Translator) -> list[Paragraph]:
    """The rule, after the reason why it breaks the limits if it does."""
    action = action_sentence(result, t)
    if result.rule.conflict:
        action = t("decide.nearest", rule=action)
    lead = Paragraph(t.sentences(action, rows_sentence(result, t)), "lead")
    if not result.conflicts:
        return [lead]
    _, why = next(iter(result.conflicts.values()))
    return [Paragraph(t.write(why), "warning"), lead]


def expectation(result: BinaryResult, t: Translator) -> list[Paragraph]:
    """What the rule catches and costs, and what it promises."""
    effect = t.sentences(_effect(result, t), _verdict(result, t), _beyond_counts(result, t))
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
            cost=total_as_written(_written_cost(result), result, t),
            scope=scope(result, t),
        )
    return [*paragraphs(t.sentences(estimate, *_promises(result, t)), "info")]


def _is_projected(result: BinaryResult) -> bool:
    """Otherwise the totals are plain facts about the rows."""
    return bool(result.estimate or result.settings.volume or result.measured.prevalence)


class _Counts(NamedTuple):
    caught: float
    missed: float
    alarms: float


def _counts(result: BinaryResult) -> _Counts:
    """One period's cases as they are written: rounded, but so that the caught and the missed make up the positives."""
    totals = result.projection.totals
    fewer = min(totals.tp, totals.fn)
    alarms = totals.fp
    if _is_projected(result):
        intervals = (result.new_data or result.measured).intervals
        fewer = rounded(fewer, intervals["recall"].scaled(totals.positives))
        alarms = rounded(alarms, intervals["fpr"].scaled(totals.negatives))
    decimals = max(1 - math.floor(math.log10(totals.positives or 10)), 0)
    fewer = round(fewer, decimals)
    more = round(totals.positives, decimals) - fewer
    if totals.tp < totals.fn:
        return _Counts(fewer, more, round(alarms, decimals))
    return _Counts(more, fewer, round(alarms, decimals))


def _written(count: float) -> str:
    """With every digit that `_counts` has left."""
    return numbers.amount(count, 10)


def _written_cost(result: BinaryResult) -> float:
    """Without costs, the sum of the mistakes as they are written."""
    projection = result.projection
    if not result.settings.has_costs:
        counts = _counts(result)
        return counts.missed + counts.alarms
    return rounded(projection.cost, projection.cost_interval) if _is_projected(result) else projection.cost


class Totals(NamedTuple):
    saving: float
    rival_cost: float


def written_totals(result: BinaryResult, rival: Alternative) -> Totals:
    """Rounded so that the rule's cost, as it is written, and the saving make up the rival's cost."""
    projection = result.projection
    if not result.settings.has_costs and rival == projection.flag_nothing:
        counts = _counts(result)
        return Totals(counts.caught - counts.alarms, counts.caught + counts.missed)
    if not _is_projected(result):
        return Totals(rival.saving, rival.cost)
    interval = projection.cost_interval
    cost = _written_cost(result)
    saving = rounded(rival.saving, interval)
    if rival.saving >= projection.cost > 0:
        # The larger part gives way, and takes the digits of the smaller.
        saving = numbers.supported(rival.cost, min((interval.high - interval.low) / 2, projection.cost / 10)) - cost
    return Totals(saving, cost + saving)


def total_as_written(total: float, result: BinaryResult, t: Translator) -> str:
    """The rule's cost or one of the `written_totals`, with "about" if it is an estimate."""
    amount = money(total, result.settings) if result.settings.has_costs else _written(total)
    return t("phrase.about", amount=amount) if _is_projected(result) else amount


def _effect(result: BinaryResult, t: Translator) -> str:
    totals = result.projection.totals
    counts = _counts(result)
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
        caught=_written(counts.caught),
        positives=_written(counts.caught + counts.missed),
        recall=numbers.percent(totals.recall),
        missed=_written(counts.missed),
        alarms=_written(counts.alarms),
        cost=total_as_written(_written_cost(result), result, t),
    )


def _verdict(result: BinaryResult, t: Translator) -> str:
    """The rule against those that need no model."""
    projection = result.projection
    saving = written_totals(result, projection.flag_nothing).saving
    amount = total_as_written(abs(saving), result, t)
    if saving < 0:
        return t("decide.worse_than_nothing", amount=amount)
    if saving == 0:
        return t("decide.no_better_than_nothing")
    if projection.flag_all.saving <= 0 and not result.objective.limits.active:
        return t("decide.no_better_than_all")
    if projection.review_all and projection.review_all.saving <= 0:
        return t("band.no_better_than_review")
    return t("decide.beats_nothing", amount=amount)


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
        for name in result.guarantee.upheld
    ]


def _price_of_promise(result: BinaryResult, t: Translator) -> str:
    """The rule against the one that would be chosen without a promise."""
    plain_choice = result.plain_choice
    if plain_choice is None or not result.guarantee.upheld:
        return ""
    if plain_choice.rule.ends == result.rule.ends:
        return t("promise.free")
    promised = result.projection.on_own_rows
    plain = result.projection.against(plain_choice)
    return t(
        "promise.price",
        own_recall=numbers.percent(promised.totals.recall),
        own_alarms=cases(promised.totals.fp),
        own_cost=money(promised.cost, result.settings),
        threshold=rule_name(plain_choice.rule),
        plain_recall=numbers.percent(plain.totals.recall),
        plain_alarms=cases(plain.totals.fp),
        plain_cost=money(plain.cost, result.settings),
    )


def saving_stats(result: BinaryResult, t: Translator) -> Stats:
    """What the rule saves against those that need no model."""
    projection = result.projection
    rivals = {t("decide.against_nothing"): projection.flag_nothing, t("decide.against_all"): projection.flag_all}
    if projection.review_all:
        rivals[t("band.against_review")] = projection.review_all

    stats = []
    for label, rival in rivals.items():
        totals = written_totals(result, rival)
        rival_cost = t("decide.rival_costs", cost=total_as_written(totals.rival_cost, result, t))
        stats.append(Stat(label, Cell(money(totals.saving, result.settings), rival_cost)))
    return Stats(stats)


def rival_hint(result: BinaryResult, contest: Contest | None, t: Translator) -> list[Block]:
    """Empty unless another model is cheaper at its best, both on the measured rows and as estimated for new ones."""
    if contest is None or contest.winner.model is result.model:
        return []
    if contest.winner.least_cost >= contest.loser.least_cost:
        return []
    return [Paragraph(contest_sentence(contest, t), "warning" if is_beaten(result, contest) else "info")]
