"""How far numeric predictions are off."""

from cutline.analysis.regression import regression_notes
from cutline.ui import state
from cutline.ui.navigation import does_not_fit
from cutline.ui.panels import show
from cutline.views.cells import notices
from cutline.views.regression import regression_answer, regression_details

t, workspace = state.translator(), state.workspace()
study = workspace.dataset.study
if study.predictions.task != "regression":
    does_not_fit("regression", "needs_regression", "regression")

model = study.model(workspace.settings)
notes = notices([*(each for each in study.predictions.notes if each.is_warning), *regression_notes(study)], t)
show([*regression_answer(study, model, t), *notes, *regression_details(study, model, True, t)], "regression")
