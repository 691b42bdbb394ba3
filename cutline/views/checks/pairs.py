"""Models' decisions against each other on the same rows."""

import math
from collections.abc import Sequence

from cutline.analysis.checks.pairs import Contest, Pair
from cutline.analysis.evaluation import AnyResult, Evaluation
from cutline.analysis.rows.selection import Rows
from cutline.text import Translator, numbers
from cutline.views.amounts import bracketed_span, total_words
from cutline.views.blocks import Block, Cell, Details, Paragraph, Table
from cutline.views.cells import metric_cell, model_name, model_names, scope, span
from cutline.views.sampling import shown_count
from metrics_core import Interval


def contest_sentence(contest: Contest, t: Translator) -> str:
    """Which model is cheaper, by how much, how sure that is, and at which rules."""
    winner = contest.winner
    saving = contest.saving
    names = {"winner": model_name(winner.model, t), "loser": model_name(contest.loser.model, t)}
    if winner.least_cost == math.inf:
        return t("pairs.none_within")
    if contest.loser.least_cost == math.inf:
        return t("pairs.only_within", **names)

    if saving.value == 0:
        certainty = "same"
    elif contest.is_sure:
        certainty = "sure"
    else:
        certainty = "unsure"
    if not winner.is_classification and not winner.settings.error_prices:
        limits = bracketed_span(saving.interval, numbers.amount, t)
        return t(f"pairs.miss_{certainty}", **names, amount=numbers.amount(saving.value), range=limits)
    claim = t(f"pairs.{certainty}", **names, **total_words(saving, winner, t), scope=scope(winner, t))
    return t.sentences(claim, _basis(contest, t))


def is_beaten(result: AnyResult, contest: Contest) -> bool:
    """Whether the other model wins beyond chance, or by meeting limits that this one cannot."""
    return contest.winner.model is not result.model and (contest.is_sure or bool(result.conflicts))


def _basis(contest: Contest, t: Translator) -> str:
    if contest.basis == "unshifted":
        return t("pairs.unshifted")
    # Models that give only decisions have no threshold to improve.
    are_fixed = all(result.at_its_best.rule.origin == "decisions" for result in (contest.winner, contest.loser))
    if contest.basis == "in_use" or are_fixed:
        return t("pairs.at_rules_in_use")
    return t("pairs.at_their_best")


def pairs_view(evaluation: Evaluation, t: Translator, extra: Sequence[Block] = ()) -> list[Block]:
    """Every pair of models at their rules in use. Empty with one model."""
    if not evaluation.pairs:
        return []
    method = [t("pairs.method") if evaluation.task.is_classification else t("pairs.method_errors")]
    flattered = tuple(model_name(result.model, t) for result in evaluation.models if result.optimism > 0)
    if flattered:
        method.append(t("pairs.tuned", names=flattered, count=len(flattered)))
    if len(evaluation.pairs) > 1:
        method.append(t("pairs.unadjusted"))
    caption = Paragraph(t.sentences(*method), "caption")
    return [Details(t("pairs.title"), [pairs_table(evaluation, t), caption, *extra])]


def pairs_table(evaluation: Evaluation, t: Translator) -> Table:
    keys = [key for key in evaluation.pairs[0].figures if not key.endswith(("_ci_low", "_ci_high"))]
    differences = [key for key in keys if key.endswith("_difference")]
    if not t.has_costs and len(differences) > 1:
        keys.remove("cost_difference")  # it would repeat the task's own difference
    names = model_names(evaluation.models, t)
    rows: list[list[Cell | str]] = [
        [f"{names[pair.a]} − {names[pair.b]}", *(_figure_cell(pair, key, evaluation.parts.measured, t) for key in keys)]
        for pair in evaluation.pairs
    ]
    basis = t("pairs.each_in_use") if evaluation.task.is_classification else t("pairs.each_unshifted")
    return Table([Cell(t("compare.pair"), basis), *(t(f"pairs.{key}") for key in keys)], rows)


def _figure_cell(pair: Pair, key: str, rows: Rows, t: Translator) -> Cell:
    value = pair.figures[key]
    if key.endswith("_difference"):
        interval = Interval(pair.figures[f"{key}_ci_low"], pair.figures[f"{key}_ci_high"])
        return Cell(numbers.amount(value), span(interval, numbers.amount, t))
    if key.startswith("only"):
        return Cell(numbers.count(shown_count(value, rows)))
    return metric_cell("p_value", value, t)
