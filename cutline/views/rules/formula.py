"""The rule as a line of SQL and a line of Python."""

from collections.abc import Sequence

from cutline.analysis.evaluation import AnyResult
from cutline.text import Translator
from cutline.views.blocks import Block, Details, Paragraph

_LONGEST = 200_000


def rule_view(result: AnyResult, t: Translator, controls: Sequence[Block] = ()) -> list[Block]:
    if (formula := result.formula) is None:
        return []
    lines = [Paragraph(t("rule.sql"), "caption"), Paragraph(formula.sql, "code")]
    lines += [Paragraph(t("rule.python"), "caption"), Paragraph(formula.python, "code")]
    return [
        Details(
            t("rule.title"), [*(lines if len(formula.sql) < _LONGEST else [Paragraph(t("rule.too_long"))]), *controls]
        )
    ]
