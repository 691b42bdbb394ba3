"""What was agreed, each with its verdict."""

import math
import re
from collections import Counter

from cutline.analysis.checks.requirements import Requirement
from cutline.analysis.evaluation import Evaluation
from cutline.text import Translator, numbers, printable
from cutline.text.glossary import METRICS, metric_name
from cutline.views.blocks import Block, Cell, Heading, Paragraph, Table, as_cell
from cutline.views.cells import reason, span
from cutline.views.parts import measured_on

_MARKS = {"pass": "✓", "unproven": "?", "fail": "✗"}


def requirements_view(evaluation: Evaluation, t: Translator) -> list[Block]:
    if not evaluation.requirements:
        return []
    return [Heading(t("require.title")), Paragraph(summary(evaluation, t)), requirements_table(evaluation, t)]


def summary(evaluation: Evaluation, t: Translator) -> str:
    result, counts = evaluation.leading, Counter(str(each.verdict) for each in evaluation.requirements)
    worst = next(each for each in ("fail", "unproven", "pass") if counts[each])
    verdict = t(f"require.all_{worst}", model=result.model.name, count=counts[worst], total=counts.total())
    return t.sentences(verdict, measured_on(result, t), t("require.estimated") * bool(result.estimate))


def requirements_table(evaluation: Evaluation, t: Translator) -> Table:
    rows: list[list[Cell | str]] = []
    for each in evaluation.requirements:
        name = metric_name(each.metric, t) if each.metric in METRICS else each.metric
        rule = t(
            "require.at_least" if each.is_least else "require.at_most", metric=name, limit=numbers.typeable(each.limit)
        )
        why = _why_unproven(each, evaluation, t) if each.verdict == "unproven" else ""
        verdict = Cell(f"{_MARKS[each.verdict]} {t(f'require.{each.verdict}')}", why, strong=True)
        rows.append([rule, _figure(each, t), verdict])
    return Table([t("require.rule"), t("require.value"), t("require.verdict")], rows, (0, 2))


def _figure(found: Requirement, t: Translator) -> Cell:
    def write(value: float) -> str:
        """With enough digits to show which side of the limit it is on."""
        digits = (
            each for each in range(3, 16) if (float(f"{value:.{each}g}") - found.limit) * (value - found.limit) > 0
        )
        return numbers.amount(value, next(digits, 3))

    return Cell(write(found.value), span(found.interval, write, t))


def _why_unproven(found: Requirement, evaluation: Evaluation, t: Translator) -> str:
    if evaluation.leading.rows.is_training:
        return t("require.training_rows")
    if math.isnan(found.interval.low):
        return t("phrase.no_interval", reason=reason(found.interval.low, t))
    return t("require.more_rows", count=found.more_rows) if found.more_rows else t("require.too_close")


def requirements_markdown(evaluation: Evaluation, t: Translator) -> str:
    def text(value: str) -> str:
        # An entity is never markup, and a zero-width space keeps "@name" and "#1" from becoming links.
        plain = re.sub(r"([@#]|://|www(?=\.))", "\\1\u200b", printable(value))
        return re.sub(r"[\\`*_\[\]<>|&~!$]", lambda match: f"&#{ord(match[0])};", plain)

    def line(cells: list[Cell]) -> str:
        written = (
            t("format.with_range", value=each.text, range=each.detail) if each.detail else each.text for each in cells
        )
        return f"| {' | '.join(map(text, written))} |"

    t, table = t.for_costs(evaluation.settings.has_costs), requirements_table(evaluation, t)
    lines = [
        f"### {text(t('require.markdown_title', file=evaluation.data.table.name))}",
        "",
        text(summary(evaluation, t)),
        "",
    ]
    lines += [line([*map(as_cell, table.header)]), "|---|---|---|", *(line([*map(as_cell, row)]) for row in table.rows)]
    warnings = [f"- {text(each.text(t))}" for each in evaluation.notes if each.is_warning]
    return "\n".join([*lines, *[""] * bool(warnings), *warnings, ""])
