"""The sections of a report, in their order and narrow enough for paper."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cutline.analysis.evaluation import Evaluation
from cutline.outputs.explorer.payload import explorer_payload
from cutline.outputs.report.opening import opening
from cutline.text import Translator
from cutline.views.blocks import Block, Details, Paragraph, Row, Stack, Table
from cutline.views.checks.gate import changes_view
from cutline.views.checks.parts import parts_view
from cutline.views.checks.periods import periods_view
from cutline.views.checks.segments import segments_view
from cutline.views.tasks import presenter_for

MOST_COLUMNS = 8


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]
    explorer: dict[str, Any] | None = None
    is_folded: bool = False
    """In the report, which thereby prints to a few pages."""


def findings(evaluation: Evaluation, with_rows: bool, t: Translator) -> list[Section]:
    presenter = presenter_for(evaluation, t)
    result = evaluation.leading
    sections = [Section("", opening(evaluation, t))]
    changes = changes_view(evaluation, t, with_rows)
    if changes:
        sections.append(Section(t("gate.section"), changes))
    parts = parts_view(result, t)
    if parts:
        sections.append(Section(t("report.parts"), parts, is_folded=True))
    if presenter.explorable:
        explorer = explorer_payload(presenter.explorable, t, can_reset=True)
        sections.append(Section(t("report.try_it"), [Paragraph(t("report.try_it_hint"), "caption")], explorer))
    for title, blocks in presenter.details(with_rows).items():
        # Where there is an explorer, that shows the rule at work.
        sections.append(Section(title, blocks, is_folded=presenter.explorable is not None))
    if result.segments:
        sections.append(Section(t("page.segments"), segments_view(result.segments, result, t), is_folded=True))
    timeline = evaluation.timeline
    if timeline:
        sections.append(Section(t("periods.title"), periods_view(timeline, result, t), is_folded=True))
    return [replace(section, blocks=for_paper(section.blocks)) for section in sections]


def for_paper(blocks: Iterable[Block]) -> list[Block]:
    """The same blocks, with each table that is too wide for a page cut into several."""
    narrow: list[Block] = []
    for block in blocks:
        if isinstance(block, Details | Row | Stack):
            narrow.append(replace(block, blocks=for_paper(block.blocks)))
        elif isinstance(block, Table) and len(block.header) > MOST_COLUMNS:
            narrow += _cut(block)
        else:
            narrow.append(block)
    return narrow


def _cut(table: Table) -> list[Table]:
    """Tables of about equal width, each with the first column."""
    other_columns = np.arange(1, len(table.header))
    tables = []
    for share in np.array_split(other_columns, math.ceil(len(other_columns) / (MOST_COLUMNS - 1))):
        columns = [0, *share.tolist()]
        header = [table.header[column] for column in columns]
        rows = [[row[column] for column in columns] for row in table.rows]
        text_columns = [index for index, column in enumerate(columns) if column in table.text_columns]
        tables.append(Table(header, rows, text_columns))
    return tables
