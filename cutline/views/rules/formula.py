"""A rule to take away: in words, as a line of SQL and as a line of Python."""

from collections.abc import Sequence
from typing import Literal

from cutline.analysis.evaluation import AnyResult
from cutline.text import Translator
from cutline.views.blocks import Block, Details, Paragraph
from cutline.views.cells import model_name

Standing = Literal["in_use", "recommended", "both"]

_LONGEST_SQL = 200_000


def rule_words(result: AnyResult, t: Translator) -> str:
    return t.sentences(*(t.write(phrase) for phrase in result.rule.words))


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
