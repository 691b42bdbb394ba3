"""Where the model fails, and the rows behind each cell of the matrix."""

from dataclasses import replace

from cutline.analysis.binary_result import BinaryResult
from cutline.analysis.listing import OUTCOMES, Outcome, rows_in_cell
from cutline.text import Translator
from cutline.ui.bar import spare_columns
from cutline.ui.panels import draw
from cutline.ui.workspace import Workspace
from cutline.views.blocks import Block, Button, Field, Heading, Line, Paragraph
from cutline.views.cells import rows_table
from cutline.views.segments import segments_view

SHOWN_ROWS = 25


def segments(workspace: Workspace, t: Translator) -> list[Block]:
    evaluation, chosen = workspace.evaluation, workspace.settings.group
    columns = [each for each in spare_columns(workspace) if each != evaluation.parts.split_column]
    has_spare, has_questions = evaluation.data.is_spare(columns[0]), evaluation.task.has_questions
    # Errors by the size of a prediction say something; recall by the decision does not.
    group = chosen or (columns[0] if has_spare or not has_questions else "")
    options = ({} if group else {"": t("app.no_segments")}) | {each: each for each in columns}
    controls: list[Block] = [Field("group", t("app.segment_by"), group, "select", options)]
    if group and not chosen and not evaluation.task.has_classes:
        controls.append(Button(t("app.add_to_report"), "set", "group", group))
    result = workspace.question if has_questions else evaluation.in_focus
    result = replace(result, settings=replace(workspace.settings, group=group))
    return [
        *[Paragraph(t("app.no_spare_column"), "info")] * (not has_spare),
        Line(controls, "inline"),
        *(segments_view(result.segments, result, t) if result.segments else []),
        *(_rows_behind(result, workspace, t) if isinstance(result, BinaryResult) else []),
    ]


def _rows_behind(result: BinaryResult, workspace: Workspace, t: Translator) -> list[Block]:
    cell: Outcome = workspace.selection("cell", OUTCOMES, "fn")
    rows = rows_in_cell(result.ranking, result.policy.value, cell, SHOWN_ROWS)
    cells = {str(each): t(f"metric.{each}.name") for each in OUTCOMES}
    choice = Field("cell", t("app.cell"), cell, "radio", cells, action="select")
    return [
        Heading(t("app.rows_behind")),
        Line([choice, Button(t("download.rows"), "download", f"rows-{cell}.csv")], "inline"),
        Paragraph(t("app.rows_shown", shown=len(rows), count=getattr(result.measured.point, cell)), "caption"),
        *[rows_table(rows, t)] * bool(len(rows)),
    ]


draw(segments)
