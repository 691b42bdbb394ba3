"""What changes an answer once the data is read. The names are those of the CLI's options."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

from cutline.analysis.objective import Objective
from cutline.messages import CutlineError
from metrics_core import Constraints, Costs, InputError
from metrics_core.choice import Goal
from metrics_core.confusion import require_beta, require_prevalence
from metrics_core.inputs import require_share
from metrics_core.promise import require_confidence
from metrics_core.sweep import require_max_fpr

Period = Literal["day", "week", "month", "year"]
PERIODS: tuple[Period, ...] = get_args(Period)
LARGEST_AMOUNT = 1e15


@dataclass(frozen=True, kw_only=True)
class Settings:
    threshold: float | None = None
    thresholds: Mapping[str, float] = field(default_factory=dict)
    """By the name of a model, class or label. These come before `threshold`, which comes before `choose`."""
    choose: Goal | None = None
    cost_fn: float = 1.0
    cost_fp: float = 1.0
    cost_tp: float = 0.0
    cost_tn: float = 0.0
    unit: str = ""
    prevalence: float | None = None
    volume: float | None = None
    """Cases per period. Without it, totals are for as many cases as the file has."""
    period: Period = "month"
    min_recall: float | None = None
    min_precision: float | None = None
    min_specificity: float | None = None
    max_flagged: float | None = None
    max_flagged_count: float | None = None
    confidence: float | None = None
    beta: float = 1.0
    max_fpr: float | None = None
    group: str | None = None
    model: str | None = None
    split: str | None = None
    """The column that says train, validation or test. Like `fold`, it is guessed if None."""
    no_split: bool = False
    choose_on: str | None = None
    measure_on: str | None = None
    fold: str | None = None
    """An empty name means no folds."""
    cluster: str | None = None

    def __post_init__(self) -> None:
        try:
            costs = self.costs
            self.constraints(1.0)
            require_prevalence(self.prevalence)
            require_confidence(self.confidence)
            require_beta(self.beta)
            require_max_fpr(self.max_fpr)
        except InputError as error:
            raise CutlineError(error.code) from None
        if max(map(abs, vars(costs).values())) > LARGEST_AMOUNT:
            raise CutlineError("cost_not_finite")
        if self.volume is not None and not 0 < self.volume <= LARGEST_AMOUNT:
            raise CutlineError("bad_volume")

    @property
    def costs(self) -> Costs:
        return Costs(fn=self.cost_fn, fp=self.cost_fp, tp=self.cost_tp, tn=self.cost_tn)

    def constraints(self, cases_in_file: float) -> Constraints:
        require_share(self.max_flagged, "max_flagged")
        caps = [] if self.max_flagged is None else [self.max_flagged]
        if self.max_flagged_count is not None:
            if math.isnan(self.max_flagged_count) or self.max_flagged_count < 0:
                raise CutlineError("bad_count")
            caps.append(min(self.max_flagged_count / (self.volume or cases_in_file), 1.0))
        return Constraints(
            min_recall=self.min_recall,
            min_precision=self.min_precision,
            min_specificity=self.min_specificity,
            max_flagged=min(caps, default=None),
        )

    def objective(self, cases: float) -> Objective:
        """`cases` is what totals, and a limit in cases, are out of while no volume is set."""
        limits, volume = self.constraints(cases), self.volume or cases
        confidence = self.confidence if limits.active else None
        return Objective(self.choose, self.costs, self.prevalence, limits, confidence, volume, self.beta, self.max_fpr)

    @property
    def has_costs(self) -> bool:
        """Until the user says what errors cost, a cost is just a number of mistakes."""
        return self.costs != Costs() or bool(self.unit.strip())

    @property
    def changed(self) -> dict[str, Any]:
        """Whatever is not at its default."""
        usual = vars(Settings())
        return {name: value for name, value in vars(self).items() if value != usual[name]}

    def threshold_for(self, name: str) -> float | None:
        return self.thresholds.get(name, self.threshold)

    def with_threshold(self, name: str, threshold: float) -> "Settings":
        return replace(self, thresholds={**self.thresholds, name: threshold})

    def choosing(self, goal: Goal) -> "Settings":
        """The same settings, with every threshold left to this goal."""
        return replace(self, threshold=None, thresholds={}, choose=goal)
