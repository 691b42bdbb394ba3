"""One HTML file for the people who sign off, and the other ways to take results away."""

from cutline.outputs.report.opening import opening
from cutline.text import Translator
from cutline.ui.controls.report_form import other_downloads, report_form
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit.panels import draw
from cutline.views.blocks import Block, Button, Details, Line, Paragraph, Row, Stack
from cutline.views.rules.advice import is_followed
from cutline.views.tasks import presenter_for


def report(workspace: Workspace, t: Translator) -> list[Block]:
    controls = [*report_form(workspace, t), *other_downloads(workspace, t)]
    return [Row([Stack(controls), Stack(_preview(workspace, t), "card")], "sidebar")]


def _preview(workspace: Workspace, t: Translator) -> list[Block]:
    evaluation = workspace.evaluation
    notes = workspace.options.report.notes
    blocks: list[Block] = [Paragraph(t("app.first_screen"), "caption")]
    if notes.strip():
        blocks.append(Paragraph(notes))
    blocks += presenter_for(evaluation, t).page_to_sign()
    blocks.append(Details(t("report.grounds"), opening(evaluation, t)))
    if evaluation.data.task == "binary":
        result = workspace.binary
        recommended = workspace.recommendation
        if not recommended.conflicts and not is_followed(result, recommended):
            blocks.append(Line([Button(t("app.use_recommended"), "advice", result.ranking.name)]))
    return blocks


draw(report)
