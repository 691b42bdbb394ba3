"""What was agreed, each with its verdict."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from cutline.analysis.checks.requirements import Requirement
from cutline.analysis.evaluation import Evaluation
from cutline.analysis.metrics import METRICS
from cutline.text import Translator, numbers, printable
from cutline.text.glossary import metric_name
from cutline.views.blocks import Block, Cell, Field, Heading, Paragraph, Table, as_cell
from cutline.views.cells import cell_line, model_name, no_interval, span
from cutline.views.checks.parts import measured_on

_MARKS = {"pass": "✓", "unproven": "?", "fail": "✗"}


def requirements_view(evaluation: Evaluation, t: Translator) -> list[Block]:
    if not evaluation.requirements:
        return []
    return [Heading(t("require.title")), Paragraph(summary(evaluation, t)), requirements_table(evaluation, t)]


def summary(evaluation: Evaluation, t: Translator) -> str:
    """The worst verdict, and how many requirements have it."""
    result = evaluation.leading
    counts = Counter(str(requirement.verdict) for requirement in evaluation.requirements)
    worst = next(verdict for verdict in ("fail", "unproven", "pass") if counts[verdict])
    return t.sentences(
        t(f"require.all_{worst}", model=model_name(result.model, t), count=counts[worst], total=counts.total()),
        measured_on(result, t),
        t("require.estimated") if result.estimate else "",
    )


def requirements_table(evaluation: Evaluation, t: Translator) -> Table:
    rows: list[list[Cell | str]] = []
    for requirement in evaluation.requirements:
        name = metric_name(requirement.metric, t) if requirement.metric in METRICS else requirement.metric
        key = "require.at_least" if requirement.is_least else "require.at_most"
        wording = t(key, metric=name, limit=numbers.typeable(requirement.limit))
        verdict = f"{_MARKS[requirement.verdict]} {t(f'require.{requirement.verdict}')}"
        why = _why_unproven(requirement, evaluation, t) if requirement.verdict == "unproven" else ""
        rows.append([wording, _value_cell(requirement, t), Cell(verdict, why, strong=True)])
    return Table([t("require.rule"), t("require.value"), t("require.verdict")], rows, (0, 2))


def _value_cell(requirement: Requirement, t: Translator) -> Cell:
    def write(value: float) -> str:
        """With enough digits to show which side of the limit it is on."""
        for digits in range(3, 16):
            shown = float(f"{value:.{digits}g}")
            if (shown - requirement.limit) * (value - requirement.limit) > 0:
                return numbers.amount(value, digits)
        return numbers.amount(value, 3)

    return Cell(write(requirement.value), span(requirement.interval, write, t))


def _why_unproven(requirement: Requirement, evaluation: Evaluation, t: Translator) -> str:
    if evaluation.leading.rows.is_training:
        return t("require.training_rows")
    if math.isnan(requirement.interval.low):
        return no_interval(requirement.interval, t)
    if requirement.more_rows:
        return t("require.more_rows", count=requirement.more_rows)
    return t("require.too_close")


def requirements_markdown(evaluation: Evaluation, t: Translator) -> str:
    """The verdicts and the warnings, for a pull request's comment."""
    t = t.for_costs(evaluation.settings.has_costs)
    table = requirements_table(evaluation, t)
    title = t("require.markdown_title", file=evaluation.data.table.name)
    lines = [f"### {_escaped(title)}", "", _escaped(summary(evaluation, t)), ""]
    lines += [_markdown_row(table.header, t), "|---|---|---|"]
    lines += [_markdown_row(row, t) for row in table.rows]
    warnings = [f"- {_escaped(note.text(t))}" for note in evaluation.notes if note.is_warning]
    if warnings:
        lines += ["", *warnings]
    return "\n".join(lines) + "\n"


def _markdown_row(cells: Sequence[Cell | Field | str], t: Translator) -> str:
    texts = [_escaped(cell_line(as_cell(cell), t)) for cell in cells]
    return f"| {' | '.join(texts)} |"


def _escaped(text: str) -> str:
    # An entity is never markup, and a zero-width space keeps "@name" and "#1" from becoming links.
    unlinked = re.sub(r"([@#]|://|www(?=\.))", "\\1\u200b", printable(text))
    return re.sub(r"[\\`*_\[\]<>|&~!$]", lambda match: f"&#{ord(match[0])};", unlinked)
