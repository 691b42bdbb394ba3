"""Which model, how sure that is, and who wins when."""

from cutline.analysis.checks.comparison import USUAL_MAX_FPR
from cutline.text import Translator, numbers
from cutline.ui.controls.fields import number
from cutline.ui.controls.listings import listing_view
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit.panels import draw
from cutline.views.blocks import Block, Field, Heading, Line, Paragraph
from cutline.views.checks.compare import compare_view
from cutline.views.checks.gate import changes_view
from cutline.views.checks.pairs import pairs_view
from cutline.views.checks.requirements import requirements_view


def compare(workspace: Workspace, t: Translator) -> list[Block]:
    comparison = workspace.comparison
    bands = workspace.selected.get("bands", "")
    controls = [
        Field("bands", t("app.bands"), bands, "check", action="select"),
        number("max_fpr", t("app.max_fpr"), workspace.settings, numbers.amount(100 * USUAL_MAX_FPR)),
    ]
    contest = workspace.evaluation.contest(workspace.binary, comparison.results)
    blocks = compare_view(comparison, contest, bool(bands), t, [Line(controls, "inline")])
    if len(comparison.results) == 1:
        return [Paragraph(t("app.one_model"), "info"), *blocks]
    if workspace.evaluation.baseline and workspace.binary.class_index is None:
        gate = [*requirements_view(workspace.evaluation, t), *changes_view(workspace.evaluation, t)]
        blocks = [*gate, Heading(t("page.compare")), *blocks]
    if workspace.binary.class_index is not None:
        return blocks  # the pairs are about all classes at once, and stand on the task's own page
    disagreements = [Heading(t("app.only_one_right")), *listing_view("pair", workspace, t)]
    return blocks + pairs_view(workspace.evaluation, t, disagreements)


draw(compare)
