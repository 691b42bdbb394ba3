"""Every setting, in one list. The command's options, the settings file's keys and the checks follow from it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import Any, Literal, get_args

from cutline.analysis.objective import Objective, ReviewStep
from cutline.analysis.rules.code.dialects import DATABASES, SqlDialect
from cutline.intake.kinds import DATE_ORDERS, EVERY, TASKS, DateOrder, Every, Task
from cutline.text.catalogue import WORDS, Words
from cutline.text.messages import CutlineError
from metrics_core import Constraints, Costs, InputError
from metrics_core.choice import GOALS, Goal
from metrics_core.confusion import require_beta, require_prevalence
from metrics_core.inputs import require_share
from metrics_core.ledger import Prices
from metrics_core.promise import require_confidence
from metrics_core.sweep import require_max_fpr

Period = Literal["day", "week", "month", "year"]
PERIODS: tuple[Period, ...] = get_args(Period)
OwnGoal = Literal[
    "cost", "f1", "youden", "default", "recommended", "recommended-cost", "recommended-f1", "recommended-youden"
]
Group = Literal["rule", "costs", "limits", "requirements", "rows", "report"]
Kind = Literal[
    "number", "numbers", "share", "threshold", "column", "flag", "choice", "text", "texts", "by_name", "matrix"
]

LARGEST_AMOUNT = 1e15
MOST_REQUIREMENTS = 100
MOST_CUTOFFS = 100
CELLS = ("tp", "fp", "fn", "tn")
COST_COLUMNS = tuple(f"cost_{cell}_column" for cell in CELLS)
PRICES = frozenset({*(f"cost_{name}" for name in (*CELLS, "review", "matrix", "over", "under")), *COST_COLUMNS})

# The entry of `goals` that follows the advice, by the goal that is advised for.
_ADVISED: dict[Goal | None, OwnGoal] = {
    None: "recommended",
    "cost": "recommended-cost",
    "f1": "recommended-f1",
    "youden": "recommended-youden",
}
_GOAL_OF: dict[OwnGoal, Goal | None] = {"default": None}
_GOAL_OF |= {goal: goal for goal in GOALS}
_GOAL_OF |= {entry: goal for goal, entry in _ADVISED.items()}

_BINARY: tuple[Task, ...] = ("binary",)
_WITH_THRESHOLDS: tuple[Task, ...] = ("binary", "multilabel")
_MULTICLASS: tuple[Task, ...] = ("multiclass",)
_WITH_CLASSES = _WITH_THRESHOLDS + _MULTICLASS
_REGRESSION: tuple[Task, ...] = ("regression",)
_WITH_OWN_COSTS = _MULTICLASS + _REGRESSION


@dataclass(frozen=True)
class Setting:
    group: Group
    kind: Kind
    help: str
    tasks: tuple[Task, ...] = TASKS
    """The tasks that use it."""
    tasks_with_costs: tuple[Task, ...] = ()
    """Those that use it once they have costs."""
    needs: str | None = None
    """Another setting, without which this one has no effect."""
    check: Callable[[Any], None] | None = None
    choices: tuple[str, ...] = ()
    flag: str | None = None
    """The command's option, where it is not the setting's own name."""
    metavar: str | None = None


def setting(group: Group, kind: Kind, help: str, *, default: object = None, **details: Any) -> Any:
    metadata = {"setting": Setting(group, kind, help, **details)}
    if kind in ("by_name", "matrix"):
        # A dict has no hash. It still counts when two settings are compared.
        return field(default_factory=dict, hash=False, metadata=metadata)
    return field(default=False if kind == "flag" else default, metadata=metadata)


def _require_fraction(value: float) -> None:
    require_share(value, "a limit")


def _require_volume(volume: float) -> None:
    if not 0 < volume <= LARGEST_AMOUNT:
        raise CutlineError("bad_volume")


def _require_few(requirements: tuple[str, ...]) -> None:
    if len(requirements) > MOST_REQUIREMENTS:
        raise CutlineError("too_many_requirements", most=MOST_REQUIREMENTS)


def _require_cutoffs(cutoffs: tuple[float, ...]) -> None:
    if len(cutoffs) > MOST_CUTOFFS or not all(map(math.isfinite, cutoffs)):
        raise CutlineError("bad_cutoffs", most=MOST_CUTOFFS)


def _require_count(count: float) -> None:
    if math.isnan(count) or count < 0:
        raise CutlineError("bad_count")


cell_cost = partial(setting, "costs", "number", tasks=_WITH_THRESHOLDS)
cost_column = partial(setting, "costs", "column", tasks=_BINARY)
cost_scale = partial(setting, "costs", tasks=_BINARY, tasks_with_costs=_WITH_OWN_COSTS)
limit = partial(setting, "limits", "share", "A constraint on --choose.", tasks=_WITH_THRESHOLDS)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What changes an answer once the data is read.

    A rule comes from the first of these that applies to it: `thresholds`, `goals`, `threshold`, `choose`.
    With `recommend`, that gives only the rule in use and the goal, and the advice decides. An entry of `goals`
    can ask the same for one name.
    """

    threshold: float | None = setting(
        "rule", "threshold", "Flag rows with a score of at least this.", tasks=_WITH_THRESHOLDS
    )
    thresholds: Mapping[str, float] = setting(
        "rule",
        "by_name",
        "The threshold of one model or label; can repeat.",
        tasks=_WITH_THRESHOLDS,
        tasks_with_costs=_REGRESSION,
        flag="threshold_for",
        metavar="NAME=NUMBER",
    )
    choose: Goal | None = setting(
        "rule",
        "choice",
        "Use the best threshold by this goal.",
        tasks=_WITH_THRESHOLDS,
        tasks_with_costs=_MULTICLASS,
        choices=GOALS,
    )
    goals: Mapping[str, OwnGoal] = setting(
        "rule",
        "by_name",
        "The goal of one model or label, 'default' for none, or 'recommended[-GOAL]' for its advice; can repeat.",
        tasks=_WITH_THRESHOLDS,
        flag="choose_for",
        metavar="NAME=GOAL",
    )
    recommend: bool = setting(
        "rule",
        "flag",
        "Use the rule that Decide recommends. --choose names its goal, and a given threshold is the rule in use.",
        tasks=_WITH_THRESHOLDS,
        tasks_with_costs=_WITH_OWN_COSTS,
    )
    cost_fn: float = cell_cost("Cost of a miss, c01 (default 1).", default=1.0)
    cost_fp: float = cell_cost("Cost of a false alarm, c10 (default 1).", default=1.0)
    cost_tp: float = cell_cost("Cost of a hit, c00 (default 0).", default=0.0)
    cost_tn: float = cell_cost("Cost of a correct rejection, c11 (default 0).", default=0.0)
    cost_fn_column: str | None = cost_column("An amount for each row, which --cost-fn multiplies.")
    cost_fp_column: str | None = cost_column("The same for --cost-fp.")
    cost_tp_column: str | None = cost_column("The same for --cost-tp, which is then 1 by default.")
    cost_tn_column: str | None = cost_column("The same for --cost-tn, which is then 1 by default.")
    by_stakes: bool = setting(
        "costs", "flag", "Add a model for each that ranks the rows by what is at stake.", tasks=_BINARY
    )
    cost_review: float | None = setting(
        "costs", "number", "Cost of sending a row to a person, who decides it rightly.", tasks=_BINARY
    )
    max_reviewed: float | None = setting(
        "costs",
        "share",
        "The largest share of the rows that can be reviewed.",
        tasks=_BINARY,
        needs="cost_review",
        check=_require_fraction,
    )
    review_from: float | None = setting(
        "rule", "threshold", "The low end of the review band (chosen if left out).", tasks=_BINARY, needs="cost_review"
    )
    recalibrate: bool = setting(
        "rule", "flag", "Turn scores into probabilities, fitted on the choosing rows.", tasks=_BINARY
    )
    cost_matrix: Mapping[str, Mapping[str, float]] = setting(
        "costs", "matrix", "Multiclass costs: true classes down, predicted across.", tasks=_MULTICLASS
    )
    cost_over: float | None = setting("costs", "number", "Regression: cost of one unit too high.", tasks=_REGRESSION)
    cost_under: float | None = setting("costs", "number", "Regression: cost of one unit too low.", tasks=_REGRESSION)
    unit: str = cost_scale("text", "The currency or unit of the costs.", default="")
    prevalence: float | None = setting(
        "costs", "share", "The share of positives in deployment.", tasks=_WITH_THRESHOLDS, check=require_prevalence
    )
    volume: float | None = cost_scale("number", "Cases per period in deployment.", check=_require_volume)
    period: Period = cost_scale("choice", "The period of --volume (default month).", default="month", choices=PERIODS)
    min_recall: float | None = limit(check=_require_fraction)
    min_precision: float | None = limit(check=_require_fraction)
    min_specificity: float | None = limit(check=_require_fraction)
    max_flagged: float | None = limit(check=_require_fraction)
    max_flagged_count: float | None = setting(
        "limits", "number", "The same as a number of cases per period.", tasks=_WITH_THRESHOLDS, check=_require_count
    )
    confidence: float | None = setting(
        "limits",
        "share",
        "Each limit must hold on new data with this probability.",
        tasks=_WITH_THRESHOLDS,
        check=require_confidence,
    )
    beta: float = setting(
        "report",
        "number",
        "For F-beta (default 1).",
        default=1.0,
        tasks=_WITH_CLASSES,
        check=require_beta,
    )
    max_fpr: float | None = setting(
        "report", "share", "The false-alarm limit of the partial AUC.", tasks=_BINARY, check=require_max_fpr
    )
    at: tuple[float, ...] = setting(
        "report",
        "numbers",
        "A cut-off at which to tabulate every model; can repeat, and changes no rule.",
        default=(),
        tasks=_BINARY,
        check=_require_cutoffs,
    )
    min_risk: float | None = setting(
        "report", "number", "Where the decision curve starts (default 0).", tasks=_WITH_CLASSES
    )
    max_risk: float | None = setting(
        "report", "number", "Where it ends (default just above the highest probability).", tasks=_WITH_CLASSES
    )
    group: str | None = setting("report", "column", "Give results for each segment of this column.")
    cross: str | None = setting("report", "column", "Cross the segments with those of this column.", needs="group")
    time: str | None = setting("report", "column", "Give results for each period of this column's dates.")
    every: Every | None = setting(
        "report", "choice", "The length of a period (default by the dates' span).", needs="time", choices=EVERY
    )
    date_order: DateOrder | None = setting(
        "report", "choice", "Day, month or year first, where the dates leave it open.", choices=DATE_ORDERS
    )
    sql_dialect: SqlDialect = setting(
        "report",
        "choice",
        "The database that the rule's SQL is for (default portable: DuckDB, SQLite and PostgreSQL).",
        default="portable",
        choices=tuple(DATABASES),
    )
    require: tuple[str, ...] = setting(
        "requirements",
        "texts",
        "What was agreed, such as 'recall>=0.9'; can repeat.",
        default=(),
        metavar="RULE",
        check=_require_few,
    )
    action: str = setting(
        "report",
        "text",
        "What is done with a flagged case, such as 'send an offer', for the sentences.",
        default="",
        tasks=_BINARY,
    )
    words: Words = setting(
        "report", "choice", "The vocabulary of sentences, tables and figures.", default="plain", choices=WORDS
    )
    baseline: str | None = setting(
        "requirements",
        "text",
        "The model, or the file, that every other model is judged against, as in 'auc>=baseline-0.01'.",
        metavar="MODEL",
    )
    model: str | None = setting(
        "rule",
        "text",
        "The model that a report or the app starts on (default the cheapest, or without costs the first).",
        metavar="NAME",
    )
    split: str | None = setting(
        "rows", "column", "The column that says train, validation or test (guessed if left out)."
    )
    no_split: bool = setting("rows", "flag", "Pool all rows.")
    choose_on: str | None = setting("rows", "text", "The part of the split that fits the rule.", metavar="PART")
    measure_on: str | None = setting("rows", "text", "The part of the split that judges it.", metavar="PART")
    fold: str | None = setting("rows", "column", "Cross-validation folds (guessed if left out; empty for none).")
    cluster: str | None = setting(
        "rows", "column", "Rows that share a value are not independent: one patient, one customer."
    )

    labelled_by: str | None = setting(
        "rows", "column", "Which rows got a label depended on this column: a stratum, or a score."
    )
    sampling_weight: str | None = setting(
        "rows", "column", "Each row was drawn with a chance inverse to this (empty for no such column)."
    )

    def __post_init__(self) -> None:
        try:
            self._require_costs()
            self._require_risk_range()
            for name, record in SETTINGS.items():
                value = getattr(self, name)
                if record.check and value is not None:
                    record.check(value)
        except InputError as error:
            raise CutlineError(error.code) from None

    def _require_risk_range(self) -> None:
        low = self.min_risk or 0.0
        if self.max_risk is None:
            is_sound = 0 <= low < 1
        else:
            is_sound = 0 <= low < self.max_risk < 1
        if not is_sound:
            raise CutlineError("bad_risk_range")

    def _require_costs(self) -> None:
        prices = self.prices
        matrix_costs = [cost for row in self.cost_matrix.values() for cost in row.values()]
        other_costs = [cost for cost in (self.cost_review, self.cost_over, self.cost_under) if cost is not None]
        if not all(abs(cost) <= LARGEST_AMOUNT for cost in (*vars(prices).values(), *matrix_costs, *other_costs)):
            raise CutlineError("cost_not_finite")
        factors = [getattr(prices, cell) for cell in self.cost_columns if cell in ("fn", "fp")]
        if min([*other_costs, *factors], default=0) < 0:
            raise CutlineError("cost_negative")
        if self.cost_over == self.cost_under == 0:
            raise CutlineError("cost_no_penalty")
        # A factor on a column and a constant cannot be compared.
        comparable: dict[str, float] = {}
        for wrong, right in (("fn", "tp"), ("fp", "tn")):
            if self.cost_columns.get(wrong) == self.cost_columns.get(right):
                comparable[wrong] = getattr(prices, wrong)
                comparable[right] = getattr(prices, right)
        Costs(**comparable)

    @property
    def changed(self) -> dict[str, Any]:
        """Whatever is not at its default."""
        return {name: value for name, value in vars(self).items() if value != getattr(DEFAULTS, name)}

    def without(self, *names: str) -> "Settings":
        """The same, with these at their defaults."""
        return replace(self, **{name: getattr(DEFAULTS, name) for name in names})

    def usable(self, task: Task) -> frozenset[str]:
        """The names of the settings that take effect for this task."""
        has_own_costs = bool(self.cost_matrix if task == "multiclass" else self.error_prices)
        names = set()
        for name, record in SETTINGS.items():
            if record.needs and getattr(self, record.needs) in (None, ""):
                continue
            if task in record.tasks or (has_own_costs and task in record.tasks_with_costs):
                names.add(name)
        return frozenset(names)

    @property
    def prices(self) -> Prices:
        review = self.cost_review or 0.0
        return Prices(fn=self.cost_fn, fp=self.cost_fp, tp=self.cost_tp, tn=self.cost_tn, review=review)

    @property
    def cost_columns(self) -> dict[str, str]:
        """By cell. With a column, that cell's cost is a factor on the row's amount."""
        columns = {cell: getattr(self, f"cost_{cell}_column") for cell in CELLS}
        return {cell: column for cell, column in columns.items() if column}

    @property
    def error_prices(self) -> tuple[float, float] | None:
        """The cost of a unit too high and of a unit too low. If one is set, the other is 1."""
        if self.cost_over is None and self.cost_under is None:
            return None
        over = 1.0 if self.cost_over is None else self.cost_over
        under = 1.0 if self.cost_under is None else self.cost_under
        return over, under

    @property
    def has_prices(self) -> bool:
        return bool(PRICES & self.changed.keys())

    @property
    def has_costs(self) -> bool:
        """Until the user says what errors cost, a cost is just a number of mistakes."""
        return self.has_prices or bool(self.unit.strip())

    def constraints(self, cases_in_file: float) -> Constraints:
        caps = []
        if self.max_flagged is not None:
            caps.append(self.max_flagged)
        if self.max_flagged_count is not None:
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
    def for_classes(self) -> "Settings":
        """Without what only a binary truth can use."""
        settings = self
        if self.cost_columns:
            settings = settings.without(*COST_COLUMNS, *(f"cost_{cell}" for cell in CELLS))
        if self.cost_review is not None:
            settings = settings.without("cost_review")
        return settings

    def threshold_for(self, name: str) -> float | None:
        """The threshold that is given for a model, class or label."""
        if name in self.thresholds:
            return self.thresholds[name]
        if name in self.goals and name not in self.advised_names:
            return None
        return self.threshold

    def goal_for(self, name: str) -> Goal | None:
        return _GOAL_OF[self.goals[name]] if name in self.goals else self.choose

    @property
    def advised_names(self) -> list[str]:
        """The models, classes or labels that follow the advice even without `recommend`."""
        return [name for name, entry in self.goals.items() if entry in _ADVISED.values()]

    def with_advice_for(self, *names: str) -> "Settings":
        """Each keeps its goal, and its given threshold as the rule in use."""
        return replace(self, goals={**self.goals, **{name: _ADVISED[self.goal_for(name)] for name in names}})

    def without_advice_for(self, name: str) -> "Settings":
        """It keeps its goal."""
        goal = self.goal_for(name)
        goals = {other: entry for other, entry in self.goals.items() if other != name}
        if goal != self.choose:
            goals[name] = goal or "default"
        return replace(self, goals=goals)

    def with_threshold(self, name: str, threshold: float) -> "Settings":
        return replace(self, thresholds={**self.thresholds, name: threshold})

    def choosing(self, goal: Goal) -> "Settings":
        """The same settings, with every threshold left to this goal."""
        return replace(self.without("threshold", "thresholds", "goals", "review_from", "recommend"), choose=goal)


SETTINGS: dict[str, Setting] = {entry.name: entry.metadata["setting"] for entry in fields(Settings)}
DEFAULTS = Settings()


def option_of(name: str) -> str:
    """The command's option for a setting, or for any other argument."""
    flag = SETTINGS[name].flag if name in SETTINGS else None
    return "--" + (flag or name).replace("_", "-")
