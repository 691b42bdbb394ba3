"""One HTML file for the people who sign off, and the other ways to take results away."""

from cutline.outputs.report.opening import opening
from cutline.outputs.report.provenance import contents
from cutline.text import LANGUAGES, Translator
from cutline.ui.controls.columns import date_columns, group_columns
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit.panels import draw
from cutline.views.blocks import Block, Button, Details, Field, Heading, Line, Paragraph, Row, Stack
from cutline.views.methods import methods


def report(workspace: Workspace, t: Translator) -> list[Block]:
    evaluation, notes = workspace.evaluation, workspace.options.report.notes
    preview = [
        Paragraph(t("app.first_screen"), "caption"),
        *[Paragraph(notes)] * bool(notes.strip()),
        *opening(evaluation, t),
    ]
    if evaluation.comparison and (result := workspace.binary).ranking.has_scores and result.rule.origin != "chosen":
        goal = workspace.recommendation.settings.choose or ""
        preview.append(Line([Button(t("app.use_recommended"), "best", result.ranking.name, goal)]))
    return [Row([Stack([*_form(workspace, t), *_other_downloads(workspace, t)]), Stack(preview, "card")], "sidebar")]


def _form(workspace: Workspace, t: Translator) -> list[Block]:
    evaluation, options = workspace.evaluation, workspace.options.report
    settings, dates = workspace.settings, {each: each for each in date_columns(workspace)}
    columns = {each: each for each in group_columns(workspace) if each != evaluation.parts.split_column}
    about_rows: list[Block] = [
        Field(
            "require", t("app.require"), "\n".join(settings.require), "long", {}, t("app.require_example"), most=5000
        ),
        Field("group", t("app.segment_by"), settings.group or "", "select", {"": t("app.no_segments"), **columns}),
        *[Field("time", t("periods.title"), settings.time or "", "select", {"": t("app.no_periods"), **dates})]
        * bool(dates),
        *[Field("include_rows", t("app.include_rows"), "on" * options.include_rows, "check")]
        * (not evaluation.task.has_classes),
    ]
    languages = {str(each): Translator(each)("app.language_name") for each in LANGUAGES}
    return [
        Field("title", t("app.report_title"), options.title, placeholder=t("report.default_title"), most=200),
        Field("notes", t("app.report_notes"), options.notes, "long", most=5000),
        *about_rows,
        Field("language", t("app.report_language"), options.language or t.language, "radio", languages),
        Line([Button(t("download.report"), "download", "review.html", primary=True)]),
        Paragraph(contents(evaluation, options.include_rows, t), "caption"),
    ]


def _other_downloads(workspace: Workspace, t: Translator) -> list[Block]:
    evaluation = workspace.evaluation
    has_threshold = evaluation.task.is_classification and workspace.binary.ranking.has_scores
    files = [f"{name}.{kind}" for name in ("metrics", *["thresholds"] * has_threshold) for kind in ("csv", "json")]
    files += ["decisions.csv"] * bool(evaluation.leading.formula)
    ways = {each: t(f"app.saving_{each}") for each in ("keep", "again")}
    saving = Field("saving", t("app.saving"), workspace.selected.get("saving", "keep"), "radio", ways, action="select")
    return [
        Heading(t("app.for_next_time")),
        *[saving] * any(each.fitted for each in evaluation.models),
        Line([Button(t("download.settings"), "download", "cutline-settings.json")]),
        Heading(t("app.other_downloads")),
        Line([Button(t(f"download.{name.replace('.', '_')}"), "download", name) for name in files]),
        Details(t("methods.title"), [Paragraph(methods(evaluation, t))]),
    ]


draw(report)
