"""Whether the scores can be read as probabilities."""

from dataclasses import replace

from cutline.text import Translator
from cutline.ui.controls.cutoffs import risk_fields
from cutline.ui.controls.fields import checkbox
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit.panels import draw
from cutline.views.blocks import Block, Button, Details, Field, Line, Paragraph
from cutline.views.checks.calibration import calibration_view
from cutline.views.checks.net_benefit import decision_chart, net_benefit_details
from cutline.views.checks.smooth_calibration import smooth_calibration_view


def calibration(workspace: Workspace, t: Translator) -> list[Block]:
    result = workspace.binary
    if result.model.plain:
        # A ranking by stakes is no probability, but is made from one.
        result = replace(result, model=result.model.plain)
    recalibrate = checkbox("recalibrate", t("app.recalibrate"), workspace.settings.recalibrate)
    curve = decision_chart(workspace.comparison.results, t)
    benefits = net_benefit_details(result, workspace.comparison.results, t, risk_fields(workspace, t))
    if result.calibration is None:
        lead = Paragraph(t("app.not_probabilities", model=result.model.name), "lead")
        return [lead, Line([recalibrate], "inline"), Details(curve.title, [curve, *benefits.blocks])]

    binning = workspace.selection("binning", result.calibration.bins, result.calibration.binning)
    binnings = {str(name): t(f"app.binning_{name}") for name in result.calibration.bins}
    controls: list[Block] = [Field("binning", t("app.binning"), binning, "radio", binnings, action="select")]
    if result.class_index is None:
        controls.append(recalibrate)
    if result.model.raw:
        controls.append(Button(t("smooth.download"), "download", "decisions-in-use.csv"))
    blocks = calibration_view(result, result.calibration, binning, curve, t, [Line(controls, "inline")])
    return [*blocks, benefits, *smooth_calibration_view(result, workspace.evaluation, t)]


draw(calibration)
