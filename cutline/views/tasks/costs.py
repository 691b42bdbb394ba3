"""What errors cost, and what a model saves against a rule that needs no model."""

from cutline.analysis.evaluation import AnyResult
from cutline.analysis.settings import CELLS, Settings
from cutline.analysis.tasks.result import Baseline
from cutline.text import Translator, numbers
from cutline.views.amounts import signed_total_words, total_words
from cutline.views.blocks import Paragraph
from cutline.views.cells import price_words, scope
from metrics_core.intervals import Estimate


def cost_paragraph(result: AnyResult, baseline: Baseline, t: Translator) -> Paragraph:
    cost = t("priced.costs", **expected_total(result, "cost_per_row", t))
    return Paragraph(t.sentences(cost, _against(baseline, result, t)))


def cell_costs(settings: Settings, t: Translator) -> str:
    """What a miss and a false alarm cost, in short. Empty until the user says."""
    if not settings.has_costs:
        return ""
    costs = {cell: price_words(cell, settings, t) for cell in CELLS}
    has_all_four = bool(settings.prices.tp or settings.prices.tn)
    return t("sign.costs_in_full" if has_all_four else "sign.costs", **costs)


def expected_total(result: AnyResult, key: str, t: Translator) -> dict[str, str]:
    """A cost per row as the `amount`, `range` and `scope` of a total for new cases."""
    expected = result.estimate or result.measured
    cost = Estimate(expected.metrics[key], expected.intervals[key])
    return signed_total_words(cost, result, t) | {"scope": scope(result, t)}


def _against(baseline: Baseline, result: AnyResult, t: Translator) -> str:
    saving = baseline.saving
    if saving.value < 0:
        key = "priced.worse"
    elif saving.value == 0:
        key = "priced.same"
    elif saving.interval.low > 0:
        key = "priced.saves"
    else:
        key = "priced.may_save"
    if isinstance(baseline.always, str):
        always = t("format.quoted", name=baseline.always)
    else:
        always = numbers.amount(baseline.always, 4)
    return t(key, always=always, scope=scope(result, t), **total_words(saving, result, t))
