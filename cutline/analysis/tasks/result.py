"""What every task answers: it chooses a rule on some rows, and assesses it on any."""

import math
import statistics
from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, Literal, Protocol, Self, TypeVar

from cutline.analysis.checks.segments import Segments
from cutline.analysis.objective import Objective
from cutline.analysis.rows.parts import Parts
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.formula import Formula, unused
from cutline.analysis.settings import Settings
from cutline.intake.predictions import Model
from cutline.text import Phrase
from cutline.text.glossary import METRICS
from cutline.text.messages import Note
from metrics_core import Interval
from metrics_core.caching import cached_property
from metrics_core.inputs import Bools, Floats
from metrics_core.intervals import Estimate
from metrics_core.means import Sample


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
        defined = sorted(each for each in values if not math.isnan(each)) or values[:1]
        return cls(defined[0], statistics.median(defined), defined[-1])


RuleKind = TypeVar("RuleKind")
Assessed = TypeVar("Assessed", bound=Assessment)


@dataclass(frozen=True, eq=False)
class ModelResult(ABC, Generic[RuleKind, Assessed]):
    """One model under the settings. Each task is a subclass."""

    parts: Parts
    model: Model
    settings: Settings

    page: ClassVar[str]
    """Where the app shows it."""
    is_classification: ClassVar[bool] = True
    """Whether the data can be read as yes/no questions."""
    has_classes: ClassVar[bool] = False
    """Whether each class or label is such a question of its own."""

    key_metrics: ClassVar[tuple[str, ...]]
    """What parts and folds are compared by; the first shows overfitting."""
    options: ClassVar[frozenset[str]]
    """The settings that this task uses, besides those that pick the rows and the model."""

    @classmethod
    def usable(cls, settings: Settings) -> frozenset[str]:
        """The options that take effect under these settings."""
        return cls.options

    @abstractmethod
    def choose(self, rows: Rows) -> RuleKind: ...

    @abstractmethod
    def assess(self, rule: RuleKind, rows: Rows) -> Assessed: ...

    @abstractmethod
    def segments_of(self, column: str, groups: list[Rows]) -> Segments: ...

    @property
    @abstractmethod
    def formula(self) -> Formula | None:
        """None where the file's own column is the decision."""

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

    @cached_property
    def key(self) -> Hashable:
        """Equal for results that must be equal on the same rows."""
        return self.model.key, repr(replace(self.settings, require=(), model=None, group=None, time=None))

    @property
    def decision_column(self) -> str:
        return unused("decision", self.rows.data.table.columns)

    def require_sound(self) -> None:
        """Refuse settings that have no meaning together, or for this data."""
        self.rule  # noqa: B018

    @cached_property
    def objective(self) -> Objective:
        return self.settings.objective(self.rows.cases)

    @cached_property
    def rule(self) -> RuleKind:
        return self.choose(self.parts.choosing)

    @cached_property
    def measured(self) -> Assessed:
        return self.assess(self.rule, self.rows)

    @property
    def fitted(self) -> dict[str, float]:
        """The thresholds that were fitted to the choosing rows, by name."""
        return {}

    @cached_property
    def sides(self) -> list[Assessed]:
        """The rule on each part of the split."""
        return [self.assess(self.rule, rows) for rows in self.parts.sides]

    @property
    def is_overfitted(self) -> bool:
        """Whether the training rows do better than the measured ones, beyond both intervals."""
        key, sides = self.key_metrics[0], zip(self.sides, self.parts.sides, strict=True)
        sign = 1 if METRICS[key].direction == "higher" else -1
        trained = (each.intervals[key].scaled(sign) for each, rows in sides if rows.is_training)
        return any(each.low > self.measured.intervals[key].scaled(sign).high for each in trained)

    @cached_property
    def folds(self) -> list[Assessed]:
        """Each fold, under the rule that the other folds choose."""
        if self.parts.is_held_out or not self.fitted:
            return [self.assess(self.rule, fold) for fold in self.parts.folds]
        key = "cross_fitted", self.key, *self.fitted
        rules = self.rows.memo.get(key, lambda: [self.choose(self.rows.without(each)) for each in self.parts.folds])
        return list(map(self.assess, rules, self.parts.folds))

    @property
    def fold_spread(self) -> dict[str, Spread]:
        keys = [key for key in ("threshold", *self.key_metrics) if self.folds and key in self.measured.metrics]
        return {key: Spread.of([each.metrics[key] for each in self.folds]) for key in keys}

    @cached_property
    def new_data(self) -> NewData | None:
        """None when no rows were held out and nothing was fitted: the measured figures then stand as they are."""
        if self.fitted and not self.parts.is_held_out:
            return self.cross_fitted() if self.parts.folds else self.out_of_bag()
        if not (self.parts.is_held_out or self.parts.folds):
            return None
        return NewData("split" if self.parts.is_held_out else "folds", self.measured.metrics, self.measured.intervals)

    @property
    def estimate(self) -> NewData | None:
        """The figures for new data, if the measured rows also chose the rule and so cannot give them."""
        return self.new_data if self.fitted and not self.parts.is_held_out else None

    def cross_fitted(self) -> NewData:
        """The folds' results added up. Only a task that fits something needs this and `out_of_bag`."""
        raise NotImplementedError

    def out_of_bag(self) -> NewData | None:
        raise NotImplementedError

    @property
    def conflicts(self) -> dict[str, tuple[float, Phrase]]:
        """For each threshold that its limits rule out: the nearest one, and why."""
        return {}

    @cached_property
    def segments(self) -> Segments | None:
        group, cross = self.settings.group, self.settings.cross
        if not group:
            return None
        return self.segments_of(
            f"{group} × {cross}" if cross else group, self.rows.by(group, cross, self.settings.date_order)
        )

    def interval(self, key: str) -> Interval | None:
        """Of a metric on the measured rows, if there is a formula for it."""
        return self.measured.intervals.get(key)

    @property
    def rarest_class(self) -> float:
        """Its number of cases."""
        return self.rows.cases

    @property
    def at_its_best(self) -> Self:
        """What stands for the model when models are compared by cost."""
        return self

    @property
    def least_cost(self) -> float:
        """Per row; infinite if the model cannot meet the limits. Without costs, a row costs its error."""
        return math.inf

    @property
    def optimism(self) -> float:
        """By how much the measured cost per row is too low, because the same rows chose the rule."""
        return 0.0

    def against(self, other: Self) -> dict[str, float]:
        """The task's own paired figures."""
        raise NotImplementedError

    def paired_decisions(self, other: Self) -> dict[str, float]:
        own, others, sample = self.right_rows, other.right_rows, self.rows.sample
        only = own & ~others, others & ~own
        return {
            "only_a_right": sample.count(only[0]),
            "only_b_right": sample.count(only[1]),
            "mcnemar_p": sample.mcnemar(*only),
        }

    @property
    def right_rows(self) -> Bools:
        """Which of the measured rows are decided rightly."""
        raise NotImplementedError
