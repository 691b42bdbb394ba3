"""How sure a threshold's figures are, and what its choice owes to chance."""

import math
from functools import partial

import numpy as np

from cutline.analysis.settings import Settings
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text import Translator, numbers
from cutline.views.amounts import rough_span
from cutline.views.blocks import Block, Paragraph
from cutline.views.cells import money, reason, scope, threshold_words
from cutline.views.rules.advice import is_only_moved


def ranges(result: BinaryResult, t: Translator, with_saving: bool = True) -> list[Block]:
    """How far the cost and the saving may be off."""
    cost = result.projection.cost_interval
    if math.isnan(cost.low):
        return [Paragraph(t("decide.no_certainty", reason=reason(cost.low, t)))]
    if cost.low == cost.high:
        return [Paragraph(t.sentences(t("decide.cost_certain"), _stability(result, t)))]
    write = partial(money, settings=result.settings)
    cost_range = t("decide.cost_range", range=rough_span(cost, write, t), scope=scope(result, t))
    saving = saving_range(result, t) if with_saving else ""
    return [Paragraph(t.sentences(cost_range, saving, _stability(result, t)))]


def saving_range(result: BinaryResult, t: Translator) -> str:
    """Against doing nothing. Empty for a rule that does nothing itself."""
    if not result.measured.ends[1].flagged:
        return ""
    saving = result.projection.saving_interval
    write = partial(money, settings=result.settings)
    if saving.high < 0:
        return t("decide.sure_loss", range=rough_span(saving.scaled(-1), write, t))
    return t("decide.saving_sure" if saving.low > 0 else "decide.saving_unsure", range=rough_span(saving, write, t))


def _stability(result: BinaryResult, t: Translator) -> str:
    if result.rule.origin == "recommended":
        return ""  # it is steady, and need not be the cheapest on these rows
    ratios = result.projection.stable_cost_ratios
    if ratios is None or ratios.low >= ratios.high:
        return ""
    stays = t("decide.stays_best", when=ratio_range(ratios.low, ratios.high, t))
    return t.sentences(stays, ratio_caveat(result.settings, t))


def ratio_caveat(settings: Settings, t: Translator) -> str:
    return t("ratio.beyond_right_calls") if settings.cost_tp or settings.cost_tn else ""


def ratio_range(low: float, high: float, t: Translator) -> str:
    """A range of what a miss costs, in false alarms."""
    if low == 0 and high == math.inf:
        key = "ratio.any"
    elif high == math.inf:
        key = "ratio.above"
    elif low == 0:
        key = "ratio.below"
    else:
        key = "ratio.between"
    distinguishing = (digits for digits in range(3, 8) if numbers.amount(low, digits) != numbers.amount(high, digits))
    digits = next(distinguishing, 3)
    return t(key, low=numbers.amount(low, digits), high=numbers.amount(high, digits))


def differs_on_new_data(result: BinaryResult) -> bool:
    """Whether the cost to expect differs from that of the rows which chose the rule."""
    return bool(result.estimate) and not math.isclose(result.projection.on_own_rows.cost, result.projection.cost)


def tuning(result: BinaryResult, t: Translator) -> list[Block]:
    """Where the figures for a chosen threshold come from, and how much that threshold owes to chance."""
    if not result.fitted:
        return []
    if result.new_data is None:
        return [Paragraph(t("decide.nearest_tuned" if result.rule.conflict else "decide.tuned"), "warning")]
    method = result.new_data.method
    if method == "split":
        return [Paragraph(t("decide.by_split", chosen=result.parts.choosing.name, measured=result.parts.measured.name))]
    if result.rule.origin == "recommended":
        return [Paragraph(t("decide.by_moving" if is_only_moved(result) else "decide.by_advice"))]

    low, high = _threshold_range(result, t)
    if low == high and not differs_on_new_data(result):
        return []  # every sample chooses this, so there is no optimism
    sentences = [t(f"decide.by_{method}", count=len(result.parts.folds))]
    if low != high:
        sentences.append(t(f"decide.range_by_{method}", low=low, high=high))
    bootstrap = result.projection.bootstrap
    if bootstrap and bootstrap.infeasible_share >= 0.01:
        sentences.append(t("decide.often_infeasible", share=numbers.percent(bootstrap.infeasible_share)))
    return [Paragraph(t.sentences(*sentences))]


def _threshold_range(result: BinaryResult, t: Translator) -> list[str]:
    """The lowest and the highest threshold that resamples or folds choose, in the file's units."""
    spread = result.projection.threshold_range or result.fold_spread["threshold"]
    ranked = np.sort(result.model.sign * np.array([spread.low, spread.high]))
    ends = [threshold_words(shown, t) for shown in result.ranking.shown_thresholds(ranked)]
    if result.model.sign < 0:
        ends.reverse()
    return ends


def cautions(result: BinaryResult, t: Translator) -> list[Block]:
    """Where the figures rest on few rows."""
    return [
        Paragraph(t(f"decide.few_{kind}", count=rows), "warning") for kind, rows in result.projection.few_rows.items()
    ]
