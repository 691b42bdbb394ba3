"""What goes into the report, and the buttons for it and for the other downloads."""

from cutline.outputs.report.provenance import contents
from cutline.text import LANGUAGES, Translator
from cutline.ui.controls.columns import date_columns, group_columns
from cutline.ui.controls.fields import as_options, checkbox
from cutline.ui.session.workspace import Workspace
from cutline.views.blocks import Block, Button, Details, Field, Heading, Line, Paragraph
from cutline.views.methods import methods

_LONGEST_TEXT = 5000


def report_form(workspace: Workspace, t: Translator) -> list[Block]:
    settings = workspace.settings
    report = workspace.options.report
    groups = {"": t("app.no_segments")} | as_options(group_columns(workspace))
    title = Field("title", t("app.report_title"), report.title, placeholder=t("report.default_title"), most=200)
    blocks: list[Block] = [title]
    if "action" in workspace.evaluation.task.usable(settings):
        example = t("report.action_example")
        blocks.append(Field("action", t("report.action"), settings.action, placeholder=example, most=200))
    blocks += [
        Field("notes", t("app.report_notes"), report.notes, "long", most=_LONGEST_TEXT),
        Field("group", t("app.segment_by"), settings.group or "", "select", groups),
    ]
    dates = date_columns(workspace)
    if dates:
        options = {"": t("app.no_periods")} | as_options(dates)
        blocks.append(Field("time", t("periods.title"), settings.time or "", "select", options))
    if not workspace.evaluation.task.has_classes:
        blocks.append(checkbox("include_rows", t("app.include_rows"), report.include_rows))
    languages = {str(language): Translator(language)("app.language_name") for language in LANGUAGES}
    return [
        *blocks,
        Field("language", t("app.report_language"), report.language or t.language, "radio", languages),
        Line([Button(t("download.report"), "download", "review.html", primary=True)]),
        Paragraph(contents(workspace.evaluation, report.include_rows, t), "caption"),
    ]


def other_downloads(workspace: Workspace, t: Translator) -> list[Block]:
    evaluation = workspace.evaluation
    blocks: list[Block] = [Heading(t("app.for_next_time"))]
    if workspace.can_choose_again:
        ways = {"keep": t("app.saving_keep"), "again": t("app.saving_again")}
        way = workspace.selection("saving", ways, "keep")
        blocks.append(Field("saving", t("app.saving"), way, "radio", ways, action="select"))

    files = {"metrics.csv": t("download.metrics_csv"), "metrics.json": t("download.metrics_json")}
    if evaluation.task.is_classification and workspace.binary.ranking.has_scores:
        files["thresholds.csv"] = t("download.thresholds_csv")
        files["thresholds.json"] = t("download.thresholds_json")
    if evaluation.leading.formula:
        files["decisions.csv"] = t("download.decisions_csv")
    return [
        *blocks,
        Line([Button(t("download.settings"), "download", "cutline-settings.json")]),
        Heading(t("app.other_downloads")),
        Line([Button(label, "download", name) for name, label in files.items()]),
        Details(t("methods.title"), [Paragraph(methods(evaluation, t))]),
    ]
