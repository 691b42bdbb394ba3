"""Every model's results under one set of settings, computed when they are first asked for."""

from dataclasses import dataclass, replace
from typing import Any

from cutline.analysis.binary_result import BinaryResult
from cutline.analysis.comparison import Comparison
from cutline.analysis.multiclass import MulticlassResult
from cutline.analysis.multilabel import MultilabelResult
from cutline.analysis.parts import Parts, partition
from cutline.analysis.ranking import Ranking
from cutline.analysis.regression import RegressionResult
from cutline.analysis.result import ModelResult
from cutline.analysis.rows import Rows
from cutline.analysis.settings import Settings
from cutline.intake.predictions import Predictions, Task
from cutline.messages import CutlineError, Note, distinct, note
from metrics_core.caching import cached_property

AnyResult = ModelResult[Any, Any]

# The one place where tasks are told apart.
TASKS: dict[Task, type[AnyResult]] = {
    "binary": BinaryResult,
    "multiclass": MulticlassResult,
    "multilabel": MultilabelResult,
    "regression": RegressionResult,
}
_FOR_EVERY_TASK = frozenset({"model", "split", "no_split", "choose_on", "measure_on", "fold", "cluster"})


@dataclass(frozen=True, eq=False)
class Evaluation:
    rows: Rows
    settings: Settings
    goal_is_saved: bool = False
    """Whether `choose` came from a settings file, whose author may expect their threshold to stay."""

    @property
    def data(self) -> Predictions:
        return self.rows.data

    @property
    def task(self) -> type[AnyResult]:
        return TASKS[self.data.task]

    @cached_property
    def parts(self) -> Parts:
        return partition(self.rows, self.settings)

    @cached_property
    def models(self) -> list[AnyResult]:
        return [self.task(self.parts, each, self.settings) for each in self.data.models]

    @property
    def in_focus(self) -> Any:
        """The result, of the task's own class, that a report or a page is about."""
        return next(each for each in self.models if each.model is self.data.model(self.settings.model))

    @cached_property
    def comparison(self) -> Comparison | None:
        binary = [each for each in self.models if isinstance(each, BinaryResult)]
        return Comparison(binary) if binary else None

    def question(self, focus: str | None) -> tuple[BinaryResult, Comparison]:
        """The model in focus and all models, on the binary truth or on one class or label against the rest."""
        index = self.data.classes.index(focus) if focus in self.data.classes else 0
        found = self.comparison or Comparison(
            [BinaryResult(self.parts, each, self.settings, index) for each in self.data.models]
        )
        return next(each for each in found.results if each.model is self.in_focus.model), found

    def lowest(self, metric: str) -> list[str]:
        values = {each.model.name: each.measured.metrics[metric] for each in self.models}
        return [name for name, value in values.items() if value == min(values.values())]

    @property
    def notes(self) -> list[Note]:
        return distinct([*self.general_notes, *(each for model in self.models for each in model.notes)])

    @property
    def general_notes(self) -> list[Note]:
        """Those that are about no one model."""
        settings, notes = self.settings, [*self.data.notes, *self.parts.notes]
        unused = [name for name in settings.changed if name not in self.task.options | _FOR_EVERY_TASK]
        if settings.confidence and "confidence" not in unused and not self.in_focus.objective.limits.active:
            unused.append("confidence")
        if unused:
            notes.append(note("option_unused", options=tuple(f"--{name.replace('_', '-')}" for name in unused)))
        if self.goal_is_saved and settings.choose and any(each.fitted for each in self.models):
            notes.append(note("chosen_again"))
        return notes

    def keeping_thresholds(self) -> Settings:
        """Settings that give other data the thresholds that were fitted here."""
        fitted = {name: value for each in self.models for name, value in each.fitted.items()}
        return replace(self.settings, choose=None, thresholds={**self.settings.thresholds, **fitted})

    @property
    def _threshold_names(self) -> tuple[str, ...]:
        questions = range(len(self.data.classes)) if self.task.has_classes else [None] * self.task.has_questions
        return tuple(Ranking(self.rows, model, each).name for model in self.data.models for each in questions)

    def without_unknown_names(self) -> tuple[Settings, tuple[str, ...]]:
        """The settings without the models and thresholds that the data lacks; and their names."""
        settings, known = self.settings, set(self._threshold_names)
        model = settings.model if settings.model == self.data.model(settings.model).name else None
        kept = {name: value for name, value in settings.thresholds.items() if name in known}
        lost = [*(name for name in settings.thresholds if name not in known), *{settings.model} - {model}]
        return replace(settings, model=model, thresholds=kept), tuple(filter(None, lost))

    def require_answerable(self) -> None:
        """A page falls back to the first model and to the nearest threshold, but a script must hear of it."""
        models = tuple(each.name for each in self.data.models)
        if self.settings.model not in (None, *models):
            raise CutlineError("unknown_model", name=self.settings.model, names=models)
        if unknown := self.without_unknown_names()[1]:
            raise CutlineError("unknown_threshold", name=unknown[0], names=self._threshold_names or models)
        for _, why in self.in_focus.conflicts.values():
            raise CutlineError(why.key.removeprefix("error."), **why.values)
