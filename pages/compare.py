"""Which model, how sure that is, and who wins when."""

from cutline.analysis.comparison import USUAL_MAX_FPR
from cutline.text import Translator, numbers
from cutline.ui.bar import number
from cutline.ui.panels import draw
from cutline.ui.workspace import Workspace
from cutline.views.blocks import Block, Field, Line, Paragraph
from cutline.views.compare import compare_view


def compare(workspace: Workspace, t: Translator) -> list[Block]:
    comparison, bands = workspace.comparison, workspace.selected.get("bands", "")
    controls = [
        Field("bands", t("app.bands"), bands, "check", action="select"),
        number("max_fpr", t("app.max_fpr"), workspace.settings, numbers.amount(100 * USUAL_MAX_FPR)),
    ]
    alone = [Paragraph(t("app.one_model"), "info")] * (len(comparison.scored) == 1)
    return [*alone, *compare_view(comparison, bool(bands), t, [Line(controls, "inline")])]


draw(compare)
