"""Every model's results under one set of settings, computed when they are first asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from cutline.analysis.checks.comparison import Comparison
from cutline.analysis.checks.pairs import Contest, Pair, pair_of
from cutline.analysis.checks.periods import Timeline, calendar_of, timeline
from cutline.analysis.checks.requirements import Requirement, judge, parse
from cutline.analysis.rows.parts import Parts, partition
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.kinds import review_name, shift_name
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.settings import PRICES, Settings
from cutline.analysis.tasks.binary import derived
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.analysis.tasks.multiclass.result import MulticlassResult
from cutline.analysis.tasks.multilabel.result import MultilabelResult
from cutline.analysis.tasks.regression.result import RegressionResult
from cutline.analysis.tasks.result import ModelResult
from cutline.intake.predictions import Predictions, Task
from cutline.text.messages import CutlineError, Note, distinct, note
from metrics_core.caching import cached_property

AnyResult = ModelResult[Any, Any]

# The one place where tasks are told apart.
TASKS: dict[Task, type[AnyResult]] = {
    "binary": BinaryResult,
    "multiclass": MulticlassResult,
    "multilabel": MultilabelResult,
    "regression": RegressionResult,
}
_FOR_EVERY_TASK = frozenset(
    {
        "model",
        "split",
        "no_split",
        "choose_on",
        "measure_on",
        "fold",
        "cluster",
        "group",
        "time",
        "date_order",
        "require",
    }
)
_NEEDS = {"cross": "group", "every": "time"}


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
        """The file's, then those that rank by the stakes."""
        models, settings = list(self.data.models), self.settings
        if settings.recalibrate and "recalibrate" in self.task.options:
            models = [derived.recalibrated(each, self.parts, self.rows) for each in models]
        if settings.by_stakes and "by_stakes" in self.task.options:
            models += [derived.by_stakes(each, settings.objective(self.rows.cases), self.rows) for each in models]
        return [self.task(self.parts, each, settings) for each in models]

    @property
    def named_or_first(self) -> AnyResult:
        return next((each for each in self.models if each.model.name == self.settings.model), self.models[0])

    @cached_property
    def leading(self) -> Any:
        """The result, of the task's own class, that a report or a page is about: the named one, or the cheapest."""
        is_open = len(self.models) > 1 and self.settings.model != self.named_or_first.model.name
        if is_open and self.task.usable(self.settings) & self.settings.changed.keys() & PRICES:
            return min(self.models, key=lambda each: each.least_cost)
        return self.named_or_first

    @cached_property
    def pairs(self) -> list[Pair]:
        return [pair_of(*each, len(self.models)) for each in combinations(self.models, 2)]

    def contest(self, own: AnyResult, among: Sequence[AnyResult] | None = None) -> Contest | None:
        """`own` against the cheapest other model, each at its best."""
        others = [each for each in among or self.models if each is not own]
        if not others:
            return None
        pair = sorted((own, min(others, key=lambda each: each.least_cost)), key=lambda each: each.least_cost)
        return Contest.of(pair[0], pair[1], len(others) + 1)

    @property
    def timeline(self) -> Timeline | None:
        return self.timeline_of(self.leading)

    def timeline_of(self, result: AnyResult) -> Timeline | None:
        calendar = calendar_of(self.parts, self.settings)
        return timeline(result, calendar) if calendar else None

    @cached_property
    def requirements(self) -> list[Requirement]:
        return [judge(rule, self.leading) for rule in self.settings.require]

    @cached_property
    def comparison(self) -> Comparison | None:
        binary = [each for each in self.models if isinstance(each, BinaryResult)]
        return Comparison(binary) if binary else None

    def one_vs_rest(self, focus: str | None) -> tuple[BinaryResult, Comparison]:
        """The model in focus and all models, on the binary truth or on one class or label against the rest."""
        index = self.data.classes.index(focus) if focus in self.data.classes else 0
        found = self.comparison or Comparison(
            [BinaryResult(self.parts, each.model, self.settings, index) for each in self.models]
        )
        return next(each for each in found.results if each.model is self.leading.model), found

    @property
    def notes(self) -> list[Note]:
        return distinct([*self.general_notes, *(each for model in self.models for each in model.notes)])

    @property
    def general_notes(self) -> list[Note]:
        """Those that are about no one model."""
        settings, notes = self.settings, [*self.data.notes, *self.parts.notes]
        usable = (
            self.task.usable(settings)
            | _FOR_EVERY_TASK
            | {name for name, other in _NEEDS.items() if getattr(settings, other)}
        )
        unused = [name for name in settings.changed if name not in usable]
        if settings.confidence and "confidence" not in unused and not self.leading.objective.limits.active:
            unused.append("confidence")
        if unused:
            notes.append(note("option_unused", options=tuple(f"--{name.replace('_', '-')}" for name in unused)))
        if (calendar := calendar_of(self.parts, settings)) and calendar.undated:
            notes.append(note("rows_without_date", count=calendar.undated, column=settings.time))
        if self.goal_is_saved and settings.choose and any(each.fitted for each in self.models):
            notes.append(note("chosen_again"))
        return notes

    def keeping_thresholds(self) -> Settings:
        """Settings that give other data the thresholds that were fitted here."""
        fitted = {name: value for each in self.models for name, value in each.fitted.items()}
        own = self.settings
        model = self.leading.model.name if self.leading is not self.named_or_first else own.model
        choose = own.choose if own.cost_matrix else None
        return replace(own, choose=choose, model=model, thresholds={**own.thresholds, **fitted})

    @property
    def _model_names(self) -> list[str]:
        own = [each.name for each in self.data.models]
        return own + [derived.stakes_name(name) for name in own] * self.settings.by_stakes

    @property
    def _threshold_names(self) -> tuple[str, ...]:
        if self.task.has_classes:
            questions = range(len(self.data.classes))
            return tuple(Ranking(self.rows, model, each).name for model in self.data.models for each in questions)
        names, settings = self._model_names, self.settings
        if not self.task.is_classification:
            return tuple(map(shift_name, names)) * bool(settings.error_prices)
        return (*names, *tuple(map(review_name, names)) * (settings.cost_review is not None))

    def without_unknown_names(self) -> tuple[Settings, tuple[str, ...]]:
        """The settings without the models and thresholds that the data lacks; and their names."""
        settings, known = self.settings, set(self._threshold_names)
        model = settings.model if settings.model in self._model_names else None
        kept = {name: value for name, value in settings.thresholds.items() if name in known}
        lost = [*(name for name in settings.thresholds if name not in known), *{settings.model} - {model}]
        return replace(settings, model=model, thresholds=kept), tuple(filter(None, lost))

    def require_sound(self) -> None:
        """Refuse what has no meaning for this data, before any page or script meets it."""
        settings = self.settings
        for model in self.data.models:
            self.task(self.parts, model, settings).require_sound()
        first = self.models[0]
        if settings.group:
            first.rows.by(settings.group, settings.cross, settings.date_order)
        calendar_of(self.parts, settings)
        for rule in settings.require:
            parse(rule, list(first.measured.metrics))

    def require_answerable(self) -> None:
        """A page falls back to the first model and to the nearest threshold, but a script must hear of it."""
        self.require_sound()
        models = tuple(self._model_names)
        if self.settings.model not in (None, *models):
            raise CutlineError("unknown_model", name=self.settings.model, names=models)
        if unknown := self.without_unknown_names()[1]:
            raise CutlineError("unknown_threshold", name=unknown[0], names=self._threshold_names or models)
        for _, why in (self.named_or_first.conflicts | self.leading.conflicts).values():
            raise CutlineError(why.key.removeprefix("error."), **why.values)
