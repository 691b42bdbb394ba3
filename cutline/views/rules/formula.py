"""A rule to take away: in words, as a line of SQL and as a line of Python."""

from collections.abc import Sequence
from typing import Literal

from cutline.analysis.evaluation import AnyResult
from cutline.analysis.rules.kinds import ClassRule, Shift
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text import Translator, numbers
from cutline.views.blocks import Block, Details, Paragraph
from cutline.views.cells import model_name, threshold_words

Standing = Literal["in_use", "recommended", "both"]

_LONGEST_SQL = 200_000


def rule_words(result: AnyResult, t: Translator) -> str:
    rule = result.rule
    if isinstance(rule, ClassRule):
        return t("priced.decided_by_cost")
    if isinstance(rule, Shift):
        shift = rule.value or 0.0
        return t("shift.add" if shift > 0 else "shift.subtract", shift=numbers.amount(abs(shift), 4))
    assert isinstance(result, BinaryResult)
    ranking = result.ranking
    point = result.on_choosing_rows.ends[0]
    reach = result.on_choosing_rows.ends[1]
    side = "from" if ranking.model.sign > 0 else "up_to"
    action = {point.total: "flag_all", 0: "flag_nothing"}.get(point.flagged, f"flag_{side}")
    review = {reach.total: "rest", point.flagged: "none"}.get(reach.flagged, side)
    values = {"source": ranking.source, "label": ranking.positive, "threshold": rule.shown, "low": rule.shown_low}
    raw = [threshold_words(shown, t) for shown in dict.fromkeys(result.raw_thresholds)]
    return t.sentences(
        t(f"decide.{action}" if ranking.has_scores else "decide.follow_decisions", **values),
        "" if rule.low is None else t(f"band.review_{review}", **values),
        t("decide.raw_scale", thresholds=t("format.list_gap").join(raw)) if raw and reach.flagged else "",
    )


def rule_view(
    result: AnyResult, t: Translator, controls: Sequence[Block] = (), standing: Standing = "in_use"
) -> list[Block]:
    """The SQL and the Python, under a title that says whose rule it is. Empty where the file's own column decides."""
    formula = result.formula
    if formula is None:
        return []
    if len(formula.sql) < _LONGEST_SQL:
        code = [
            Paragraph(t("rule.sql"), "caption"),
            Paragraph(formula.sql, "code"),
            Paragraph(t("rule.python"), "caption"),
            Paragraph(formula.python, "code"),
        ]
    else:
        code = [Paragraph(t("rule.too_long"))]
    return [Details(t(f"rule.title_{standing}", model=model_name(result.model, t)), [*code, *controls])]
