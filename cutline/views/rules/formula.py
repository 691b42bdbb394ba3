"""A rule to take away: in words, as a line of SQL and as a line of Python."""

from collections.abc import Sequence
from typing import Literal

from cutline.analysis.evaluation import AnyResult
from cutline.analysis.rules.code.dialects import DATABASES, SqlDialect
from cutline.text import Translator
from cutline.views.blocks import Block, Details, Field, Line, Paragraph
from cutline.views.cells import model_name

Standing = Literal["in_use", "recommended", "both"]

_LONGEST_SQL = 200_000


def rule_words(result: AnyResult, t: Translator) -> str:
    return t.sentences(*(t.write(phrase) for phrase in result.rule.words))


def rule_view(
    result: AnyResult, t: Translator, controls: Sequence[Block] = (), standing: Standing = "in_use"
) -> list[Block]:
    """The SQL and the Python, under a title that says whose rule it is. Empty where the file's own column decides.

    A page passes its `controls`, and gets the menu of databases with them.
    """
    formula = result.formula
    if formula is None:
        return []
    dialect = result.settings.sql_dialect
    blocks: list[Block] = [_database_menu(dialect, t)] if controls else []
    sql = formula.sql(dialect, t)
    if len(sql) < _LONGEST_SQL:
        caption = [t("sql.caption", database=_database_name(dialect, t))]
        if not DATABASES[dialect].is_tested:
            caption.insert(0, t("sql.untested"))
        blocks += [
            Paragraph(t.sentences(*caption), "caption"),
            Paragraph(sql, "code"),
            Paragraph(t("rule.python"), "caption"),
            Paragraph(formula.python(t), "code"),
        ]
    else:
        blocks.append(Paragraph(t("rule.too_long")))
    return [Details(t(f"rule.title_{standing}", model=model_name(result.model, t)), [*blocks, *controls])]


def _database_menu(dialect: SqlDialect, t: Translator) -> Block:
    names: dict[str, str] = {name: _database_name(name, t) for name in DATABASES}
    return Line([Field("sql_dialect", t("sql.database"), dialect, "select", names)])


def _database_name(dialect: SqlDialect, t: Translator) -> str:
    return t("sql.portable") if dialect == "portable" else DATABASES[dialect].title
