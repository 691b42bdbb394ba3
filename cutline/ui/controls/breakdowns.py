"""The results by group and by period, with their controls.

A column is shown here before it is a setting, and so has not been checked as one. Each view says why if it fails.
"""

from dataclasses import replace

from cutline.intake.kinds import DATE_ORDERS, EVERY
from cutline.text import Translator
from cutline.text.messages import CutlineError, QuestionError
from cutline.ui.controls.columns import date_columns, group_columns, shown_group
from cutline.ui.controls.fields import as_options
from cutline.ui.session.workspace import Workspace
from cutline.views.blocks import Block, Button, Details, Field, Heading, Line, Paragraph
from cutline.views.checks.periods import periods_view
from cutline.views.checks.segments import segments_view


def by_group(workspace: Workspace, t: Translator) -> list[Block]:
    group = shown_group(workspace)
    blocks: list[Block] = []
    if not any(workspace.evaluation.data.is_spare(name) for name in group_columns(workspace)):
        blocks.append(Paragraph(t("app.no_spare_column"), "info"))
    blocks.append(Line(_group_controls(workspace, group, t), "inline"))
    if not group:
        return blocks
    try:
        return blocks + _groups(workspace, group, t)
    except CutlineError as error:
        return [*blocks, _refusal(error, t)]


def _group_controls(workspace: Workspace, group: str, t: Translator) -> list[Block]:
    settings = workspace.settings
    columns = group_columns(workspace)
    if not group:
        return [Field("group", t("app.segment_by"), "", "select", {"": t("app.no_segments")} | as_options(columns))]
    controls: list[Block] = [Field("group", t("app.segment_by"), group, "select", as_options(columns))]
    others = [name for name in columns if name != group and workspace.evaluation.data.is_spare(name)]
    if others:
        options = {"": t("app.nothing")} | as_options(others)
        controls.append(Field("cross", t("app.cross"), settings.cross or "", "select", options))
    if not settings.group:
        controls.append(Button(t("app.add_to_report"), "set", "group", group))
    return controls


def _groups(workspace: Workspace, group: str, t: Translator) -> list[Block]:
    """The task's own results in each group; then, folded away, those of the class or label in focus."""
    settings = replace(workspace.settings, group=group)
    whole = replace(workspace.evaluation.leading, settings=settings)
    if not whole.segments:
        return []
    blocks = segments_view(whole.segments, whole, t)
    if workspace.evaluation.task.has_classes:
        in_focus = replace(workspace.binary, settings=settings)
        if in_focus.segments:
            title = t("app.against_rest", name=in_focus.ranking.positive)
            blocks.append(Details(title, segments_view(in_focus.segments, in_focus, t)))
    return blocks


def by_period(workspace: Workspace, t: Translator) -> list[Block]:
    columns = date_columns(workspace)
    if not columns:
        return []
    blocks: list[Block] = [Heading(t("periods.title")), Line(_period_controls(workspace, columns, t), "inline")]
    evaluation = workspace.evaluation_with(replace(workspace.settings, time=columns[0]))
    try:
        timeline = evaluation.timeline
        if timeline:
            blocks += periods_view(timeline, evaluation.leading, t)
    except CutlineError as error:
        blocks.append(_refusal(error, t))
    return blocks


def _period_controls(workspace: Workspace, columns: list[str], t: Translator) -> list[Block]:
    settings = workspace.settings
    lengths = {"": t("app.every_fitting")} | {length: t(f"every.{length}") for length in EVERY}
    controls: list[Block] = [
        Field("time", t("app.time"), columns[0], "select", as_options(columns)),
        Field("every", t("app.every"), settings.every or "", "select", lengths),
    ]
    if settings.date_order or len(columns) > 1:
        orders = {"": t("app.date_order_shown")} | {order: t(f"app.date_order_{order}") for order in DATE_ORDERS}
        controls.append(Field("date_order", t("app.date_order"), settings.date_order or "", "select", orders))
    if not settings.time:
        controls.append(Button(t("app.add_periods"), "set", "time", columns[0]))
    return controls


def _refusal(error: CutlineError, t: Translator) -> Line:
    """Why a column cannot be used. The only question that one can raise is the order of its dates."""
    blocks: list[Block] = [Paragraph(error.text(t), "warning")]
    if isinstance(error, QuestionError):
        blocks += [Button(t(f"app.date_order_{order}"), "set", "date_order", order) for order in error.candidates]
    return Line(blocks, "offer")
