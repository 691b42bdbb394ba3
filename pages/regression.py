"""How far numeric predictions are off."""

from cutline.text import Translator
from cutline.ui.offers import result_notices
from cutline.ui.panels import draw
from cutline.ui.workspace import Workspace
from cutline.views.blocks import Block
from cutline.views.parts import parts_view
from cutline.views.regression import regression_answer, regression_details


def regression(workspace: Workspace, t: Translator) -> list[Block]:
    evaluation = workspace.evaluation
    result = evaluation.in_focus
    answer = [*regression_answer(result, evaluation, t), *result_notices(evaluation, t), *parts_view(result, t)]
    return [*answer, *regression_details(result, evaluation, True, t)]


draw(regression)
