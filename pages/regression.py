"""How far numeric predictions are off."""

from cutline.ui import state
from cutline.ui.panels import show
from cutline.views.cells import notices
from cutline.views.regression import regression_answer, regression_details

t, evaluation = state.translator(), state.workspace().evaluation
result = evaluation.in_focus

notes = notices([*(each for each in evaluation.data.notes if each.is_warning), *result.notes], t)
details = regression_details(result, evaluation, True, t)
show([*regression_answer(result, evaluation, t), *notes, *details], "regression")
