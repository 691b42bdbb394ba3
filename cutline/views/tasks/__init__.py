"""One presenter for each task, which its page, the report, the notebook cell and the terminal share."""

from typing import Any

from cutline.analysis.evaluation import Evaluation
from cutline.intake.kinds import Task
from cutline.text import Translator
from cutline.views.tasks.binary import BinaryPresenter
from cutline.views.tasks.multiclass import MulticlassPresenter
from cutline.views.tasks.multilabel import MultilabelPresenter
from cutline.views.tasks.presenter import Presenter
from cutline.views.tasks.regression import RegressionPresenter

PRESENTERS: dict[Task, type[Presenter[Any]]] = {
    "binary": BinaryPresenter,
    "multiclass": MulticlassPresenter,
    "multilabel": MultilabelPresenter,
    "regression": RegressionPresenter,
}


def presenter_for(evaluation: Evaluation, t: Translator) -> Presenter[Any]:
    return PRESENTERS[evaluation.data.task](evaluation, t)
