"""What changes an answer once the data is read. The names are those of the CLI's options."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

from cutline.analysis.objective import Objective, ReviewStep
from cutline.intake.dates import DateOrder, Every
from cutline.text.messages import CutlineError
from metrics_core import Constraints, Costs, InputError
from metrics_core.choice import Goal
from metrics_core.confusion import require_beta, require_prevalence
from metrics_core.inputs import require_share
from metrics_core.ledger import Prices
from metrics_core.promise import require_confidence
from metrics_core.sweep import require_max_fpr

Period = Literal["day", "week", "month", "year"]
PERIODS: tuple[Period, ...] = get_args(Period)
LARGEST_AMOUNT = 1e15
CELLS = ("tp", "fp", "fn", "tn")
COST_COLUMNS = tuple(f"cost_{cell}_column" for cell in CELLS)
PRICES = frozenset({*(f"cost_{name}" for name in (*CELLS, "review", "matrix", "over", "under")), *COST_COLUMNS})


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
    cost_fn_column: str | None = None
    """With a column, that cell's cost is a factor on the row's amount."""
    cost_fp_column: str | None = None
    cost_tp_column: str | None = None
    cost_tn_column: str | None = None
    by_stakes: bool = False
    cost_review: float | None = None
    max_reviewed: float | None = None
    review_from: float | None = None
    """The low end of the review band. `thresholds` comes before it."""
    recalibrate: bool = False
    cost_matrix: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """By the true class, then the decided one."""
    cost_over: float | None = None
    cost_under: float | None = None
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
    cross: str | None = None
    """A second column, whose groups are crossed with those of `group`."""
    time: str | None = None
    every: Every | None = None
    date_order: DateOrder | None = None
    require: tuple[str, ...] = ()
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
            self._require_costs()
            require_share(self.max_reviewed, "max_flagged")
            self.constraints(1.0)
            require_prevalence(self.prevalence)
            require_confidence(self.confidence)
            require_beta(self.beta)
            require_max_fpr(self.max_fpr)
        except InputError as error:
            raise CutlineError(error.code) from None
        if self.volume is not None and not 0 < self.volume <= LARGEST_AMOUNT:
            raise CutlineError("bad_volume")

    def _require_costs(self) -> None:
        matrix = [cost for row in self.cost_matrix.values() for cost in row.values()]
        others = [each for each in (self.cost_review, self.cost_over, self.cost_under) if each is not None]
        if not all(abs(each) <= LARGEST_AMOUNT for each in (*vars(self.prices).values(), *matrix, *others)):
            raise CutlineError("cost_not_finite")
        factors = [getattr(self.prices, cell) for cell in self.cost_columns if cell in ("fn", "fp")]
        if min([*others, *factors], default=0) < 0:
            raise CutlineError("cost_negative")
        if self.cost_over == self.cost_under == 0:
            raise CutlineError("cost_no_penalty")
        # A factor and a constant cannot be compared.
        comparable: dict[str, float] = {}
        for wrong, right in (("fn", "tp"), ("fp", "tn")):
            if self.cost_columns.get(wrong) == self.cost_columns.get(right):
                comparable |= {cell: getattr(self.prices, cell) for cell in (wrong, right)}
        Costs(**comparable)

    @property
    def prices(self) -> Prices:
        return Prices(
            fn=self.cost_fn, fp=self.cost_fp, tp=self.cost_tp, tn=self.cost_tn, review=self.cost_review or 0.0
        )

    @property
    def cost_columns(self) -> dict[str, str]:
        return {cell: name for cell in CELLS if (name := getattr(self, f"cost_{cell}_column"))}

    @property
    def error_prices(self) -> tuple[float, float] | None:
        """Of a unit too high and of a unit too low. If one is set, the other is 1."""
        over, under = self.cost_over, self.cost_under
        return None if over is under is None else (1.0 if over is None else over, 1.0 if under is None else under)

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
        limits = self.constraints(cases)
        return Objective(
            goal=self.choose,
            prices=self.prices,
            columns=tuple(self.cost_columns.items()),
            review=None if self.cost_review is None else ReviewStep(capacity=self.max_reviewed),
            prevalence=self.prevalence,
            limits=limits,
            flagged_cases=None if limits.max_flagged == self.max_flagged else self.max_flagged_count,
            confidence=self.confidence if limits.active else None,
            volume=self.volume or cases,
            beta=self.beta,
            max_fpr=self.max_fpr,
        )

    @property
    def has_costs(self) -> bool:
        """Until the user says what errors cost, a cost is just a number of mistakes."""
        return bool(PRICES & self.changed.keys() or self.unit.strip())

    @property
    def for_classes(self) -> "Settings":
        """Without what only a binary truth can use."""
        if not (self.cost_columns or self.cost_review is not None):
            return self
        usual: dict[str, Any] = {f"cost_{cell}": getattr(Prices(), cell) for cell in CELLS if self.cost_columns}
        usual |= dict.fromkeys((*COST_COLUMNS, "cost_review"))
        return replace(self, **usual)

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
        return replace(self, threshold=None, thresholds={}, review_from=None, choose=goal)
