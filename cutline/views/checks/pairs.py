"""Models' decisions against each other on the same rows."""

import math
from collections.abc import Sequence

from cutline.analysis.checks.pairs import Contest, Pair
from cutline.analysis.evaluation import AnyResult
from cutline.text import Translator, numbers
from cutline.views.amounts import bracketed_span, total_words
from cutline.views.blocks import Block, Cell, Details, Paragraph, Table
from cutline.views.cells import metric_cell, scope, span
from metrics_core import Interval


def contest_sentence(contest: Contest, t: Translator) -> str:
    winner, loser, saving = contest.winner, contest.loser, contest.saving
    names = {"winner": winner.model.name, "loser": loser.model.name}
    if loser.least_cost == math.inf:
        return t("pairs.none_within" if winner.least_cost == math.inf else "pairs.only_within", **names)
    sure = "same" if not saving.value else "sure" if contest.is_sure else "unsure"
    if not winner.is_classification and not winner.settings.error_prices:
        return t(
            f"pairs.miss_{sure}",
            **names,
            amount=numbers.amount(saving.value),
            range=bracketed_span(saving.interval, numbers.amount, t),
        )
    text = t(f"pairs.{sure}", **names, **total_words(saving, winner, t), scope=scope(winner, t))
    return t.sentences(text, t("pairs.at_their_best") * any(each.at_its_best is not each for each in (winner, loser)))


def pairs_view(pairs: Sequence[Pair], result: AnyResult, t: Translator, extra: Sequence[Block] = ()) -> list[Block]:
    if not pairs:
        return []
    method = t("pairs.method" if result.is_classification else "pairs.method_errors")
    notes = t("pairs.tuned") * (result.optimism > 0), t("pairs.unadjusted") * (len(pairs) > 1)
    return [
        Details(t("pairs.title"), [pairs_table(pairs, t), Paragraph(t.sentences(method, *notes), "caption"), *extra])
    ]


def pairs_table(pairs: Sequence[Pair], t: Translator) -> Table:
    keys = [key for key in pairs[0].figures if not key.endswith(("_ci_low", "_ci_high"))]
    if not t.has_costs and len([key for key in keys if key.endswith("_difference")]) > 1:
        keys.remove("cost_difference")

    def cell(figures: dict[str, float], key: str) -> Cell:
        if key.endswith("_difference"):
            ends = Interval(figures[f"{key}_ci_low"], figures[f"{key}_ci_high"])
            return Cell(numbers.amount(figures[key]), span(ends, numbers.amount, t))
        return Cell(numbers.count(figures[key])) if key.startswith("only") else metric_cell("p_value", figures[key], t)

    rows: list[list[Cell | str]] = [
        [f"{each.a} − {each.b}", *(cell(each.figures, key) for key in keys)] for each in pairs
    ]
    return Table([t("compare.pair"), *(t(f"pairs.{key}") for key in keys)], rows)
