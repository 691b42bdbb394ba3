"""The verdicts as Markdown, for a pull request's comment."""

import re
from collections.abc import Sequence

from cutline.analysis.evaluation import Evaluation
from cutline.text import Translator, printable
from cutline.views.blocks import Block, Cell, Field, Heading, Paragraph, Table, as_cell
from cutline.views.cells import cell_line
from cutline.views.checks.gate import changes_view
from cutline.views.checks.requirements import requirements_table, summary
from cutline.views.sampling import is_about_sampling


def summary_markdown(evaluation: Evaluation, t: Translator, with_rows: bool = False) -> str:
    """The verdict, the requirements, what changed from the baseline, and the warnings."""
    t = t.under(evaluation.settings)
    title = t("require.markdown_title", file=evaluation.data.table.name)
    blocks: list[Block] = [Paragraph(summary(evaluation, t)), requirements_table(evaluation, t)]
    parts = [f"### {_escaped(title)}"]
    parts += [_markdown(block, t) for block in [*blocks, *changes_view(evaluation, t, with_rows)]]
    notes = [note for note in evaluation.notes if note.is_warning or is_about_sampling(note)]
    warnings = [f"- {_escaped(note.text(t))}" for note in notes]
    if warnings:
        parts.append("\n".join(warnings))
    return "\n\n".join(parts) + "\n"


def _markdown(block: Block, t: Translator) -> str:
    if isinstance(block, Table):
        rule = "|---" * len(block.header) + "|"
        return "\n".join([_row(block.header, t), rule, *(_row(cells, t) for cells in block.rows)])
    assert isinstance(block, Heading | Paragraph)
    return f"#### {_escaped(block.text)}" if isinstance(block, Heading) else _escaped(block.text)


def _row(cells: Sequence[Cell | Field | str], t: Translator) -> str:
    texts = [_escaped(cell_line(as_cell(cell), t)) for cell in cells]
    return f"| {' | '.join(texts)} |"


def _escaped(text: str) -> str:
    # An entity is never markup, and a zero-width space keeps "@name" and "#1" from becoming links.
    unlinked = re.sub(r"([@#]|://|www(?=\.))", "\\1\u200b", printable(text))
    return re.sub(r"[\\`*_\[\]<>|&~!$]", lambda match: f"&#{ord(match[0])};", unlinked)
