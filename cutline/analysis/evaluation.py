"""Every model's results under one set of settings, computed when they are first asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from cutline.analysis.cache import cached, cached_property
from cutline.analysis.checks.comparison import Comparison
from cutline.analysis.checks.gate import judge_against
from cutline.analysis.checks.pairs import Contest, Pair, pairs_in_use
from cutline.analysis.checks.periods import Period, Timeline
from cutline.analysis.checks.requirements import Requirement
from cutline.analysis.metrics import GAPS
from cutline.analysis.rows.calendar import calendar_of, measured_calendar
from cutline.analysis.rows.parts import Parts, partition
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.conditions import parse
from cutline.analysis.rules.kinds import line_names, review_name, shift_name
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.settings import PRICES, Settings, option_of
from cutline.analysis.tasks.binary import derived
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.analysis.tasks.multiclass.result import MulticlassResult
from cutline.analysis.tasks.multilabel.result import MultilabelResult
from cutline.analysis.tasks.regression.result import RegressionResult
from cutline.analysis.tasks.result import AnyResult
from cutline.intake.kinds import Task
from cutline.intake.predictions import Model, Predictions
from cutline.text import Phrase
from cutline.text.messages import CutlineError, Note, distinct, note

__all__ = ["TASKS", "AnyResult", "Evaluation"]

TASKS: dict[Task, type[AnyResult]] = {
    "binary": BinaryResult,
    "multiclass": MulticlassResult,
    "multilabel": MultilabelResult,
    "regression": RegressionResult,
}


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

    def _is_on(self, flag: str) -> bool:
        return flag in self.settings.changed and flag in self.task.usable(self.settings)

    @cached_property
    def _recalibrated(self) -> dict[str, Model | Phrase]:
        """Each model's probabilities, or why it has none."""
        outcomes: dict[str, Model | Phrase] = {}
        for model in self.data.models if self._is_on("recalibrate") else ():
            try:
                outcomes[model.name] = derived.recalibrated(model, self.parts, self.rows, self.settings)
            except CutlineError as error:
                outcomes[model.name] = Phrase(f"error.{error.code}", error.values)
        return outcomes

    @cached_property
    def models(self) -> list[AnyResult]:
        """The file's, then those that rank by the stakes. One that cannot be recalibrated keeps its own scores."""
        models = []
        for model in self.data.models:
            recalibrated = self._recalibrated.get(model.name)
            models.append(recalibrated if isinstance(recalibrated, Model) else model)
        if self._is_on("by_stakes"):
            objective = self.settings.objective(self.rows.cases)
            models += [derived.by_stakes(model, objective, self.rows) for model in models]
        return [self.task(self.parts, model, self.settings) for model in models]

    @property
    def baseline(self) -> AnyResult | None:
        """It goes by its name in the results or in the file, or by the name of a file that holds it alone."""
        name = self.settings.baseline
        if not name:
            return None
        in_file = list(zip(self.models[: len(self.data.models)], self.data.file_names, strict=False))
        for matches in (
            [result for result in self.models if result.model.name == name],
            [result for result, file_name in in_file if file_name == name],
            [result for result, file_name in in_file if file_name.startswith(f"{name}: ")],
        ):
            if len(matches) == 1:
                return matches[0]
        return None

    @property
    def candidates(self) -> list[AnyResult]:
        """Every model but the baseline, and its twin that ranks by the stakes."""
        if self.baseline is None:
            return self.models
        names = (self.baseline.model.name, derived.stakes_name(self.baseline.model.name))
        return [result for result in self.models if result.model.name not in names] or self.models

    @property
    def named_or_first(self) -> AnyResult:
        return next((result for result in self.models if result.model.name == self.settings.model), self.candidates[0])

    @cached_property
    def leading(self) -> Any:
        """The result, of the task's own class, that a report or a page is about: the named one, or the cheapest.

        The models are taken at their rules in use if each has one, and otherwise all at their best.
        """
        settings = self.settings
        is_named = settings.model == self.named_or_first.model.name
        has_prices = bool(PRICES & self.task.usable(settings) & settings.changed.keys())
        if is_named or len(self.models) == 1 or not has_prices:
            return self.named_or_first
        if all(result.cost_in_use is not None for result in self.candidates):
            return min(self.candidates, key=lambda result: result.cost_in_use or 0.0)
        return min(self.candidates, key=lambda result: result.least_cost)

    @cached_property
    def pairs(self) -> list[Pair]:
        return pairs_in_use(self.models)

    def contest(self, result: AnyResult, among: Sequence[AnyResult] | None = None) -> Contest | None:
        """`result` against the cheapest other model."""
        others = [other for other in among or self.models if other.model is not result.model]
        if not others:
            return None
        rival = min(others, key=lambda other: other.least_cost)
        first, second = sorted((result, rival), key=lambda either: either.least_cost)
        return Contest.of(first, second, len(others) + 1)

    @property
    def timeline(self) -> Timeline | None:
        return self.timeline_of(self.leading)

    @cached(keep=64)
    def timeline_of(self, result: AnyResult) -> Timeline | None:
        calendar = calendar_of(self.parts, self.settings)
        return Timeline(result, calendar) if calendar else None

    def measured_periods(self, result: AnyResult) -> list[Period]:
        """Of the measured rows alone, whereas a timeline has every row that did not train the model."""
        timeline = self.timeline_of(result)
        calendar = measured_calendar(self.parts, self.settings)
        if timeline is None or calendar is None:
            return []
        if timeline.calendar is not calendar:
            timeline = Timeline(result, calendar)
        return timeline.periods_in_full

    @property
    def judged(self) -> list[AnyResult]:
        return self.candidates if self.baseline else [self.leading]

    @property
    def requirements(self) -> list[Requirement]:
        return [requirement for result in self.judged for requirement in self.requirements_of(result)]

    @cached(keep=64)
    def requirements_of(self, result: AnyResult) -> list[Requirement]:
        return [judge_against(parse(text, self.data), result, self.baseline) for text in self.settings.require]

    @cached_property
    def comparison(self) -> Comparison | None:
        binary = [result for result in self.models if isinstance(result, BinaryResult)]
        return Comparison(binary) if binary else None

    def one_vs_rest(self, focus: str | None) -> tuple[BinaryResult, Comparison]:
        """The leading model and all models, on the binary truth or on one class or label against the rest."""
        index = self.data.classes.index(focus) if focus in self.data.classes else 0
        comparison = self.comparison or self._against_the_rest(index)
        return next(result for result in comparison.results if result.model is self.leading.model), comparison

    @cached(keep=4)
    def _against_the_rest(self, class_index: int) -> Comparison:
        settings = self.settings
        if self.data.task == "multiclass" and settings.cost_matrix:
            settings = settings.without("choose", "recommend")  # they say how a class is picked, not a threshold
        return Comparison([BinaryResult(self.parts, result.model, settings, class_index) for result in self.models])

    def with_threshold_named(self, name: str) -> BinaryResult | None:
        """The model, class or label whose threshold has this name."""
        if self.comparison:
            return next((result for result in self.comparison.results if result.ranking.name == name), None)
        if name not in self.threshold_names:
            return None
        model_index, class_index = divmod(self.threshold_names.index(name), len(self.data.classes))
        return self._against_the_rest(class_index).results[model_index]

    @property
    def notes(self) -> list[Note]:
        notes = [*self.general_notes, *(remark for result in self.models for remark in result.notes)]
        others = tuple(result.model.name for result in self.models if result is not self.leading)
        if self.settings.require and others and self.baseline is None:
            values = {"judged": self.leading.model.name, "names": others, "count": len(others)}
            notes.append(Note("models_not_judged", values, is_urgent=True))
        return distinct(notes)

    @property
    def general_notes(self) -> list[Note]:
        """Those that are about no one model's results."""
        settings = self.settings
        notes = [*self.reading_notes, *self.parts.notes]
        usable = self.task.usable(settings)
        unused = [name for name in settings.changed if name not in usable]
        if settings.confidence and "confidence" in usable and not self.leading.objective.limits.active:
            unused.append("confidence")
        if unused:
            notes.append(note("option_unused", options=tuple(map(option_of, unused))))
        for name, outcome in self._recalibrated.items():
            if isinstance(outcome, Phrase):
                notes.append(Note("not_recalibrated", {"model": name, "why": outcome}, is_urgent=True))
        calendar = calendar_of(self.parts, settings)
        if calendar and calendar.undated:
            notes.append(note("rows_without_date", count=calendar.undated, column=settings.time))
        if (
            self.goal_is_saved
            and (settings.choose or settings.goals or settings.recommend)
            and any(result.fitted for result in self.models)
        ):
            notes.append(note("chosen_again"))
        return notes

    @property
    def reading_notes(self) -> list[Note]:
        """Those on how the file was read, as far as they still hold."""
        return [remark for remark in self.data.notes if not self._is_made_up_for(remark)]

    def _is_made_up_for(self, remark: Note) -> bool:
        """Whether it tells of rows that lack only their truth, while the weighted labels stand for those."""
        if remark.code != "rows_left_out" or self.parts.sampling is None:
            return False
        return set(cast(tuple[str, ...], remark.values["columns"])) <= set(self.data.roles.truth)

    def keeping_thresholds(self) -> Settings:
        """Settings that give other data the same model and the rules that were fitted here."""
        settings = self.settings
        thresholds = dict(settings.thresholds)
        for result in self.models:
            thresholds |= result.fitted | derived.saved_line(result.model)
            if settings.recommend and self.data.task == "regression":
                thresholds |= result.rule.saved  # no shift is a choice too, and would otherwise be fitted
        goals = {}
        for name, goal in settings.goals.items():
            named = self.with_threshold_named(name)
            if named and named.is_advised:
                thresholds |= named.fitted
            elif name not in thresholds:
                goals[name] = goal
        return replace(
            settings,
            thresholds=thresholds,
            recommend=False,
            choose="cost" if self.data.task == "multiclass" and self.leading.rule.by_cost else None,
            goals=goals,
            model=self.leading.model.name if len(self.models) > 1 else settings.model,
        )

    @property
    def _model_names(self) -> list[str]:
        names = [model.name for model in self.data.models]
        if self.settings.by_stakes:
            names += [derived.stakes_name(name) for name in names]
        return names

    @property
    def threshold_names(self) -> list[str]:
        """Of the models, or of each model's classes or labels."""
        if self.task.has_classes:
            indices = range(len(self.data.classes))
            return [Ranking(self.rows, model, index).name for model in self.data.models for index in indices]
        return self._model_names if self.task.is_classification else []

    @property
    def _saved_names(self) -> list[str]:
        """All that `Settings.thresholds` can hold for this data."""
        settings = self.settings
        names = self.threshold_names
        if self.data.task == "binary" and settings.cost_review is not None:
            names += map(review_name, self._model_names)
        if self._is_on("recalibrate"):
            names += [name for model in self.data.models for name in line_names(model.name)]
        if self.data.task == "regression" and settings.error_prices:
            names += map(shift_name, self._model_names)
        return names

    def without_unknown_names(self) -> tuple[Settings, tuple[str, ...]]:
        """The settings without the models, thresholds and goals that the data lacks; and their names."""
        settings = self.settings
        saved_names = set(self._saved_names)
        threshold_names = set(self.threshold_names)
        thresholds = {name: value for name, value in settings.thresholds.items() if name in saved_names}
        goals = {name: goal for name, goal in settings.goals.items() if name in threshold_names}
        lost = [name for name in settings.thresholds if name not in thresholds]
        lost += [name for name in settings.goals if name not in goals]
        model = settings.model
        if model is not None and model not in self._model_names:
            lost.append(model)
            model = None
        return replace(settings, model=model, thresholds=thresholds, goals=goals), tuple(filter(None, lost))

    def require_sound(self) -> None:
        """Refuse what has no meaning for this data, before any page or script meets it."""
        settings = self.settings
        for model in self.data.models:
            self.task(self.parts, model, settings).require_sound()
        if not any(isinstance(outcome, Model) for outcome in self._recalibrated.values()):
            self.require_recalibrated(self.data.model(settings.model).name)
        first = self.models[0]
        if settings.group:
            first.rows.by(settings.group, settings.cross, settings.date_order)
        calendar_of(self.parts, settings)
        if settings.baseline and self.baseline is None:
            raise CutlineError("unknown_baseline", name=settings.baseline[:80], names=tuple(self._model_names))
        if settings.baseline and len(self.data.models) == 1:
            raise CutlineError("baseline_alone", name=settings.baseline[:80])
        for text in settings.require:
            condition = parse(text, self.data)
            if condition.metric in GAPS and not settings.group:
                raise CutlineError("requirement_needs_group", rule=text[:80])
            if condition.is_relative and not settings.baseline:
                raise CutlineError("requirement_needs_baseline", rule=text[:80])

    def require_recalibrated(self, model_name: str) -> None:
        outcome = self._recalibrated.get(model_name)
        if isinstance(outcome, Phrase):
            raise _refusal(outcome)

    def require_answerable(self) -> None:
        """A page falls back to the first model and to the nearest threshold, but a script must hear of it."""
        self.require_sound()
        models = tuple(self._model_names)
        if self.settings.model not in (None, *models):
            raise CutlineError("unknown_model", name=self.settings.model, names=models)
        _, unknown = self.without_unknown_names()
        if unknown:
            raise CutlineError("unknown_threshold", name=unknown[0], names=tuple(self._saved_names) or models)
        self.require_recalibrated(self.leading.model.name)
        for _, why in (self.named_or_first.conflicts | self.leading.conflicts).values():
            raise _refusal(why)


def _refusal(why: Phrase) -> CutlineError:
    return CutlineError(why.key.removeprefix("error."), **why.values)
