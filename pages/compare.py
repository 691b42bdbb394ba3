"""Which model, how sure that is, and who wins when."""

from cutline.analysis.checks.comparison import USUAL_MAX_FPR
from cutline.text import Translator, numbers
from cutline.ui.controls.cost_menus import number
from cutline.ui.controls.listings import listing_view
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit.panels import draw
from cutline.views.blocks import Block, Field, Heading, Line, Paragraph
from cutline.views.checks.compare import compare_view
from cutline.views.checks.pairs import pairs_view


def compare(workspace: Workspace, t: Translator) -> list[Block]:
    comparison, bands = workspace.comparison, workspace.selected.get("bands", "")
    controls = [
        Field("bands", t("app.bands"), bands, "check", action="select"),
        number("max_fpr", t("app.max_fpr"), workspace.settings, numbers.amount(100 * USUAL_MAX_FPR)),
    ]
    evaluation, own = workspace.evaluation, workspace.binary
    alone = [Paragraph(t("app.one_model"), "info")] * (len(comparison.results) == 1)
    view = compare_view(
        comparison, evaluation.contest(own, comparison.results), bool(bands), t, [Line(controls, "inline")]
    )
    if alone or own.class_index is not None:
        return [*alone, *view]
    rows = [Heading(t("app.only_one_right")), *listing_view("pair", workspace, t)]
    return [*view, *pairs_view(evaluation.pairs, own, t, rows)]


draw(compare)
