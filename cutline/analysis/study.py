"""A set of predictions with whatever has been computed from it so far."""

from cutline.analysis.memo import Memo
from cutline.analysis.problem import Problem
from cutline.analysis.settings import Settings
from cutline.intake import limits
from cutline.intake.predictions import Model, Predictions
from cutline.messages import CutlineError


class Study:
    def __init__(self, predictions: Predictions) -> None:
        self.predictions = predictions
        self.memo = Memo(128)
        # These results are as large as the data, so only those of the last columns used are kept.
        self.segment_memo = Memo(4)
        # Every label has a threshold, so all stay sorted; a class is only sorted while it is looked at.
        self._problems = Memo(limits.CLASSES if predictions.task == "multilabel" else limits.MODELS)

    @property
    def has_questions(self) -> bool:
        """Whether the data can be read as yes/no questions."""
        return self.predictions.task != "regression"

    def model(self, settings: Settings) -> Model:
        models = self.predictions.models
        return next((each for each in models if each.name == settings.model), models[0])

    def problem(self, settings: Settings) -> Problem:
        return self.problem_of(self.model(settings), self._focus(settings))

    def problems(self, settings: Settings) -> list[Problem]:
        """The same question, put to each model."""
        return [self.problem_of(model, self._focus(settings)) for model in self.predictions.models]

    def problem_of(self, model: Model, index: int) -> Problem:
        return self._problems.get((model.name, index), lambda: self.build_problem(model, index))

    def build_problem(self, model: Model, index: int) -> Problem:
        data = self.predictions
        values = model.predicted if model.score is None else model.score
        assert values is not None
        positive, source = data.classes[index], model.source(index)
        if data.task == "binary":
            negative = data.classes[1] if len(data.classes) > 1 else None
            return Problem(model.name, model.name, source, positive, negative, data.truth, values, data.weight)
        truth = data.truth[:, index] if data.task == "multilabel" else data.truth == index
        values = values[:, index] if values.ndim == 2 else values == index
        return Problem(self._name(model, positive), model.name, source, positive, None, truth, values, data.weight)

    def require_known_names(self, settings: Settings) -> None:
        """A page falls back to the first model, but a script must hear that it named none."""
        data = self.predictions
        models = tuple(each.name for each in data.models)
        if settings.model not in (None, *models):
            raise CutlineError("unknown_model", name=settings.model, names=models)
        known = tuple(dict.fromkeys(self._name(model, each) for model in data.models for each in data.classes))
        if unknown := settings.thresholds.keys() - set(known):
            raise CutlineError("unknown_threshold", name=min(unknown), names=known or models)

    def _name(self, model: Model, positive: str) -> str:
        if self.predictions.task == "binary":
            return model.name
        return positive if len(self.predictions.models) == 1 else f"{model.name}: {positive}"

    def _focus(self, settings: Settings) -> int:
        classes = self.predictions.classes
        return classes.index(settings.focus) if self.predictions.task != "binary" and settings.focus in classes else 0
