"""Whether the scores can be read as probabilities."""

from dataclasses import replace

from cutline.text import Translator
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit.panels import draw
from cutline.views.blocks import Block, Field, Line, Paragraph
from cutline.views.checks.calibration import calibration_view


def calibration(workspace: Workspace, t: Translator) -> list[Block]:
    result = workspace.binary
    # A ranking by stakes is no probability, but is made from one.
    result = replace(result, model=result.model.plain) if result.model.plain else result
    recalibrate = Field("recalibrate", t("app.recalibrate"), "on" * workspace.settings.recalibrate, "check")
    if (found := result.calibration) is None:
        return [Paragraph(t("app.not_probabilities", model=result.model.name), "lead"), Line([recalibrate], "inline")]
    binning = workspace.selection("binning", found.bins, found.binning)
    ways = {str(each): t(f"app.binning_{each}") for each in found.bins}
    choice = Field("binning", t("app.binning"), binning, "radio", ways, action="select")
    controls = Line([choice, *[recalibrate] * (result.class_index is None)], "inline")
    return calibration_view(result, found, binning, t, [controls])


draw(calibration)
