"""Where and when the model does worse, and the rows behind each cell of the matrix."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from cutline.intake.dates import DATE_ORDERS, EVERY
from cutline.text import Translator
from cutline.text.messages import CutlineError, QuestionError
from cutline.ui.controls.columns import date_columns, group_columns, shown_group
from cutline.ui.controls.listings import listing_view
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit.panels import draw
from cutline.views.blocks import Block, Button, Details, Field, Heading, Line, Paragraph
from cutline.views.checks.periods import periods_view
from cutline.views.checks.segments import segments_view


def segments(workspace: Workspace, t: Translator) -> list[Block]:
    is_classification = workspace.evaluation.task.is_classification
    return [
        *_by_group(workspace, t),
        *_by_period(workspace, t),
        Heading(t("app.rows_behind" if is_classification else "regression.largest")),
        *listing_view("cell" if is_classification else "errors", workspace, t),
    ]


def _by_group(workspace: Workspace, t: Translator) -> list[Block]:
    evaluation, settings, group = workspace.evaluation, workspace.settings, shown_group(workspace)
    columns = {each: each for each in group_columns(workspace) if each != evaluation.parts.split_column}
    others = {each: each for each in columns if each != group and evaluation.data.is_spare(each)}
    options = ({} if group else {"": t("app.no_segments")}) | columns
    controls: list[Block] = [Field("group", t("app.segment_by"), group, "select", options)]
    if group and others:
        controls.append(Field("cross", t("app.cross"), settings.cross or "", "select", {"": t("app.nothing")} | others))
    controls += [Button(t("app.add_to_report"), "set", "group", group)] * bool(group and not settings.group)

    def view() -> list[Block]:
        results = [evaluation.leading, *[workspace.binary] * evaluation.task.has_classes] if group else []
        shown = [replace(each, settings=replace(settings, group=group)) for each in results]
        whole, *of_class = [segments_view(each.segments, each, t) for each in shown if each.segments] or [[]]
        return whole + [Details(t("app.against_rest", name=shown[1].ranking.positive), each) for each in of_class]

    has_spare = any(map(evaluation.data.is_spare, columns))
    return [
        *[Paragraph(t("app.no_spare_column"), "info")] * (not has_spare),
        Line(controls, "inline"),
        *_or_why(view, t),
    ]


def _by_period(workspace: Workspace, t: Translator) -> list[Block]:
    settings, columns = workspace.settings, date_columns(workspace)
    if not columns:
        return []
    evaluation = replace(workspace.evaluation, settings=replace(settings, time=columns[0]))
    field = partial(Field, kind="select")
    lengths = {"": t("app.every_fitting")} | {each: t(f"every.{each}") for each in EVERY}
    controls: list[Block] = [
        field("time", t("app.time"), columns[0], options={each: each for each in columns}),
        field("every", t("app.every"), settings.every or "", options=lengths),
    ]
    if settings.date_order or len(columns) > 1:
        orders = {"": t("app.date_order_shown")} | {each: t(f"app.date_order_{each}") for each in DATE_ORDERS}
        controls.append(field("date_order", t("app.date_order"), settings.date_order or "", options=orders))
    controls += [Button(t("app.add_periods"), "set", "time", columns[0])] * (not settings.time)

    def view() -> list[Block]:
        return periods_view(timeline, evaluation.leading, t) if (timeline := evaluation.timeline) else []

    return [Heading(t("periods.title")), Line(controls, "inline"), *_or_why(view, t)]


def _or_why(view: Callable[[], list[Block]], t: Translator) -> list[Block]:
    """A column that is only looked at has not been checked as a setting is."""
    try:
        return view()
    except CutlineError as error:
        orders = DATE_ORDERS * isinstance(error, QuestionError)
        answers = [Button(t(f"app.date_order_{each}"), "set", "date_order", each) for each in orders]
        return [Line([Paragraph(error.text(t), "warning"), *answers], "offer")]


draw(segments)
