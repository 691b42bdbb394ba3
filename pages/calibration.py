"""Whether the scores can be read as probabilities."""

from cutline.text import Translator
from cutline.ui.panels import draw
from cutline.ui.workspace import Workspace
from cutline.views.blocks import Block, Field, Line
from cutline.views.calibration import calibration_view


def calibration(workspace: Workspace, t: Translator) -> list[Block]:
    result = workspace.question
    assert result.calibration is not None
    found = result.calibration
    binning = workspace.selection("binning", found.bins, found.binning)
    ways = {str(each): t(f"app.binning_{each}") for each in found.bins}
    choice = Field("binning", t("app.binning"), binning, "radio", ways, action="select")
    return calibration_view(result, found, binning, t, [Line([choice], "inline")])


draw(calibration)
