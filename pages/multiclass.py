"""The K x K matrix, and each class against the rest."""

from cutline.figures.groups import MATRIX_SCALES
from cutline.text import Translator
from cutline.ui.bar import number
from cutline.ui.offers import result_notices
from cutline.ui.panels import draw
from cutline.ui.workspace import Workspace
from cutline.views.blocks import Block, Field, Line
from cutline.views.classes import multiclass_answer, multiclass_details
from cutline.views.parts import parts_view


def multiclass(workspace: Workspace, t: Translator) -> list[Block]:
    result = workspace.evaluation.in_focus
    scale = workspace.selection("scale", MATRIX_SCALES, MATRIX_SCALES[0])
    scales = {str(each): t(f"app.scale_{each}") for each in MATRIX_SCALES}
    controls = [
        Field("scale", t("app.matrix_scale"), scale, "radio", scales, action="select"),
        number("beta", t("app.beta"), workspace.settings, tip=t("metric.f_beta.meaning")),
    ]
    answer = [*multiclass_answer(result, t), *result_notices(workspace.evaluation, t), *parts_view(result, t)]
    return [*answer, Line(controls, "inline"), *multiclass_details(result, t, scale)]


draw(multiclass)
