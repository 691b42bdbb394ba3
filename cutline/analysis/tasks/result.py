"""What every task answers: it chooses a rule on some rows, and assesses it on any."""

import math
import statistics
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, Literal, Protocol, Self, TypeVar

from cutline.analysis.cache import cached, cached_property
from cutline.analysis.checks.segments import Segments
from cutline.analysis.metrics import METRICS
from cutline.analysis.objective import Objective
from cutline.analysis.rows.parts import Parts
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.advice import Advice
from cutline.analysis.rules.formula import Formula
from cutline.analysis.rules.kinds import Rule
from cutline.analysis.settings import CELLS, Settings
from cutline.intake.kinds import Task
from cutline.intake.predictions import Model
from cutline.text import Phrase
from cutline.text.messages import Note
from metrics_core import Confusion, Interval
from metrics_core.inputs import Bools, Floats
from metrics_core.intervals import Estimate
from metrics_core.means import Sample

Basis = Literal["best", "in_use", "unshifted"]

# These pick what is reported of a rule, and change neither it nor its figures.
_ONLY_REPORTED = (
    "model",
    "baseline",
    "time",
    "every",
    "unit",
    "period",
    "action",
    "words",
    "sql_dialect",
    "at",
    "min_risk",
    "max_risk",
)
# So do these, unless the rule is the recommended one, which must meet the requirements.
_REQUIRED = ("require", "group", "cross", "date_order")


class Assessment(Protocol):
    """The results of a rule on rows, each computed when it is first asked for."""

    @property
    def metrics(self) -> dict[str, float]: ...

    @property
    def intervals(self) -> dict[str, Interval]: ...


@dataclass(frozen=True)
class NewData:
    """What a rule gives on rows that did not choose it."""

    method: Literal["split", "folds", "bootstrap"]
    metrics: dict[str, float]
    intervals: dict[str, Interval]

    @property
    def counts(self) -> Confusion:
        """Of a binary rule."""
        return Confusion(*(self.metrics[cell] for cell in CELLS))

    def with_figure(self, key: str, value: float, measured: Assessment) -> "NewData":
        """With one more estimate. The measured interval is stretched to where it would lie around that."""
        interval = measured.intervals[key]
        stretched = interval.stretched(value - measured.metrics[key])
        return NewData(self.method, self.metrics | {key: value}, self.intervals | {key: stretched})


@dataclass(frozen=True)
class Baseline:
    """The cheapest rule that needs no model: always the same class, or the same number."""

    always: str | float
    cost_per_row: float
    saving: Estimate
    """What the model saves on each row against it."""

    @classmethod
    def of(cls, always: str | float, costs: Floats, model_costs: Floats, sample: Sample) -> "Baseline":
        savings = costs - model_costs
        return cls(always, sample.mean(costs), Estimate(sample.mean(savings), sample.skewed_interval(savings)))


@dataclass(frozen=True)
class Spread:
    low: float
    median: float
    high: float

    @classmethod
    def of(cls, values: list[float]) -> "Spread":
        defined = sorted(value for value in values if not math.isnan(value))
        if not defined:
            return cls(values[0], values[0], values[0])
        return cls(defined[0], statistics.median(defined), defined[-1])


RuleKind = TypeVar("RuleKind", bound=Rule)
Assessed = TypeVar("Assessed", bound=Assessment)


@dataclass(frozen=True)
class ModelResult(ABC, Generic[RuleKind, Assessed]):
    """One model under the settings. Each task is a subclass. Results with equal fields give equal answers."""

    parts: Parts
    model: Model
    settings: Settings

    task: ClassVar[Task]
    page: ClassVar[str]
    """Where the app shows it."""
    is_classification: ClassVar[bool] = True
    has_classes: ClassVar[bool] = False
    """Whether each class or label can be set against the rest."""
    key_metrics: ClassVar[tuple[str, ...]]
    """What parts and folds are compared by; the first shows overfitting."""
    basis: ClassVar[Basis] = "in_use"
    """The rules at which models are compared by their cost."""

    @classmethod
    def usable(cls, settings: Settings) -> frozenset[str]:
        """The options that take effect under these settings."""
        return settings.usable(cls.task)

    @abstractmethod
    def choose(self, rows: Rows) -> RuleKind: ...

    @abstractmethod
    def assess(self, rule: RuleKind, rows: Rows) -> Assessed: ...

    @abstractmethod
    def segments_of(self, column: str, groups: list[Rows]) -> Segments: ...

    @abstractmethod
    def details(self) -> dict[str, Any]:
        """What the JSON holds for this task alone."""

    @property
    @abstractmethod
    def notes(self) -> list[Note]: ...

    @property
    def rows(self) -> Rows:
        """The measured rows."""
        return self.parts.measured

    @property
    def essential(self) -> Self:
        """The result without the settings that only pick what is reported, so that those reuse what is cached."""
        settings = self.settings.without(*_ONLY_REPORTED)
        if not (settings.recommend or settings.advised_names):
            settings = settings.without(*_REQUIRED)
        return self if settings == self.settings else replace(self, settings=settings)

    def require_sound(self) -> None:
        """Refuse settings that have no meaning together, or for this data."""
        self.choose(self.parts.choosing)

    @cached_property
    def objective(self) -> Objective:
        return self.settings.objective(self.rows.cases)

    @cached_property
    def rule(self) -> RuleKind:
        return self._find_rule()

    @property
    def is_advised(self) -> bool:
        """Whether its whole rule follows the advice."""
        return self.settings.recommend

    def _find_rule(self) -> RuleKind:
        return self.advice.rule if self.is_advised else self.choose(self.parts.choosing)

    @cached_property
    def recommended(self) -> Self:
        """The same model under the rule that the advice names."""
        return self if self.is_advised else replace(self, settings=replace(self.settings, recommend=True))

    @property
    def advice(self) -> Advice[RuleKind]:
        return _advice(self.rows, self.recommended.essential)

    @abstractmethod
    def advise(self) -> Advice[RuleKind]: ...

    def recommendation_details(self) -> dict[str, Any] | None:
        """For the JSON."""
        if not self.is_advised:
            return None
        advice = self.advice
        expected = self.new_data or self.measured
        saving = advice.saving
        return {
            "action": advice.action,
            "reason": advice.reason,
            "threshold": self.measured.metrics.get("threshold"),
            "thresholds": self.rule.saved,
            "metrics": self.measured.metrics | expected.metrics,
            "intervals": expected.intervals,
            "saving_per_row": None if saving is None else {"value": saving.value, **vars(saving.interval)},
            "unmet": advice.unmet,
            "fails": advice.fails,
            "conflict": advice.conflict,
            "implied_cost_ratio": advice.implied_cost_ratio,
        }

    @property
    def formula(self) -> Formula | None:
        return self.rule.formula

    @cached_property
    def measured(self) -> Assessed:
        return self.assess(self.rule, self.rows)

    @property
    def fitted(self) -> dict[str, float]:
        """What the rule saves, as far as it was fitted to the choosing rows."""
        return {}

    @cached_property
    def sides(self) -> list[Assessed]:
        """The rule on each part of the split."""
        return [self.assess(self.rule, rows) for rows in self.parts.sides]

    @property
    def is_overfitted(self) -> bool:
        """Whether the training rows do better than the measured ones, beyond both intervals."""
        key = self.key_metrics[0]
        sign = 1 if METRICS[key].direction == "higher" else -1
        for side, rows in zip(self.sides, self.parts.sides, strict=True):
            if (
                rows.is_training
                and side.intervals[key].scaled(sign).low > self.measured.intervals[key].scaled(sign).high
            ):
                return True
        return False

    @cached_property
    def folds(self) -> list[Assessed]:
        """Each fold, under the rule that the other folds choose."""
        if self.parts.is_held_out or not self.fitted or self.is_advised:
            return [self.assess(self.rule, fold) for fold in self.parts.folds]
        return list(map(self.assess, _rules_of_other_folds(self.rows, self.essential), self.parts.folds))

    @property
    def fold_spread(self) -> dict[str, Spread]:
        if not self.folds:
            return {}
        keys = [key for key in ("threshold", *self.key_metrics) if key in self.measured.metrics]
        return {key: Spread.of([fold.metrics[key] for fold in self.folds]) for key in keys}

    @cached_property
    def new_data(self) -> NewData | None:
        """None when no rows were held out and nothing was fitted: the measured figures then stand as they are."""
        if self.parts.is_held_out:
            return NewData("split", self.measured.metrics, self.measured.intervals)
        if self.rule.origin == "recommended":
            return self.less_optimism()
        if self.fitted:
            return self.cross_fitted() if self.parts.folds else self.out_of_bag()
        if self.parts.folds:
            return NewData("folds", self.measured.metrics, self.measured.intervals)
        return None

    @property
    def estimate(self) -> NewData | None:
        """The figures for new data, if the measured rows also chose the rule and so cannot give them."""
        return self.new_data if self.fitted and not self.parts.is_held_out else None

    def cross_fitted(self) -> NewData:
        """The folds' results added up. Only a task that fits something needs this and `out_of_bag`."""
        raise NotImplementedError

    def out_of_bag(self) -> NewData | None:
        raise NotImplementedError

    def less_optimism(self) -> NewData | None:
        """The figures of the very rule that is recommended, and not an average over what other samples would choose."""
        return self.out_of_bag()

    def figure(self, key: str) -> float:
        """Any metric that a requirement can name, on the measured rows."""
        return self.measured.metrics[key]

    def expected_figure(self, key: str) -> float:
        """The same for new data."""
        return self.estimate.metrics.get(key, self.figure(key)) if self.estimate else self.figure(key)

    def search_widening(self, key: str) -> float:
        """How much wider a requirement's interval must be, because the same rows were searched for a rule."""
        return 1.0

    def for_class(self, name: str, key: str) -> "ModelResult[Any, Any]":
        """The result that has this metric for one class or label."""
        raise NotImplementedError

    @property
    def conflicts(self) -> dict[str, tuple[float, Phrase]]:
        """For each threshold that its limits rule out: the nearest one, and why."""
        return {}

    @cached_property
    def segments(self) -> Segments | None:
        settings = self.settings
        if not settings.group:
            return None
        column = f"{settings.group} × {settings.cross}" if settings.cross else settings.group
        return self.segments_of(column, self.rows.by(settings.group, settings.cross, settings.date_order))

    def interval(self, key: str) -> Interval | None:
        """Of a metric on the measured rows, if there is a formula for it."""
        return self.measured.intervals.get(key)

    @property
    def rarest_class(self) -> float:
        """How many of its cases were really seen."""
        return self.rows.observations

    @property
    def at_its_best(self) -> Self:
        """What stands for the model when models are compared by cost."""
        return self

    @property
    def least_cost(self) -> float:
        """Per row, at its best; infinite if the model cannot meet the limits. Without costs, a row costs its error."""
        return math.inf

    @property
    def cost_in_use(self) -> float | None:
        """The same at a rule that was given or asked for. None while the rule is merely a default."""
        return self.least_cost

    @property
    def optimism(self) -> float:
        """By how much the measured cost per row is too low, because the same rows chose the rule."""
        return 0.0

    def against(self, other: Self) -> dict[str, float]:
        """The task's own paired figures."""
        raise NotImplementedError

    def paired_decisions(self, other: Self) -> dict[str, float]:
        only_this = self.right_rows & ~other.right_rows
        only_other = other.right_rows & ~self.right_rows
        sample = self.rows.sample
        return {
            "only_a_right": sample.count(only_this),
            "only_b_right": sample.count(only_other),
            "mcnemar_p": sample.mcnemar(only_this, only_other),
        }

    @property
    def right_rows(self) -> Bools:
        """Which of the measured rows are decided rightly."""
        raise NotImplementedError


AnyResult = ModelResult[Any, Any]


def _rules_in_use(rows: Rows) -> int:
    """Each model has a rule in use and a best one, and may have a twin that ranks by the stakes."""
    return 4 * len(rows.data.models)


def _advice_in_use(rows: Rows) -> int:
    return _rules_in_use(rows) + 2 * len(rows.data.classes)


@cached(keep=_advice_in_use)
def _advice(rows: Rows, result: ModelResult[RuleKind, Any]) -> Advice[RuleKind]:
    return result.advise()


@cached(keep=_rules_in_use)
def _rules_of_other_folds(rows: Rows, result: ModelResult[RuleKind, Any]) -> list[RuleKind]:
    return [result.choose(rows.without(fold)) for fold in result.parts.folds]
