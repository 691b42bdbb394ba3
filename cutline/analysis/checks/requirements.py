"""What was agreed, such as a recall of at least 0.9, and whether the rows show that it holds."""

import math
from dataclasses import dataclass
from typing import Literal

from cutline.analysis.checks.jackknife import jackknife_interval
from cutline.analysis.metrics import GAPS, METRICS
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.conditions import Condition
from cutline.analysis.tasks.binary.projection import rows_seen
from cutline.analysis.tasks.result import AnyResult
from metrics_core import Interval
from metrics_core.intervals import Estimate

Verdict = Literal["pass", "unproven", "fail"]
Cause = Literal["training_rows", "undefined", "no_interval", "searched", "too_close", "few_rows"]

# The rows that a rate is a share of.
_RESTS_ON = {
    "recall": "positives",
    "fnr": "positives",
    "specificity": "negatives",
    "fpr": "negatives",
    "precision": "flagged",
}
# Nobody gathers this many times their rows, so the figure is better called too close.
_MOST_GROWTH = 100


@dataclass(frozen=True)
class Requirement:
    rule: str
    model: str
    metric: str
    is_least: bool
    limit: float
    value: float
    interval: Interval
    verdict: Verdict
    more_rows: int | None
    """About how many would settle an unproven one, if they are like these."""
    is_strict: bool = False
    label: str | None = None
    cause: Cause | None = None
    """Why it is unproven."""
    rests_on: tuple[str, float] | None = None
    """Where the cause is too few rows: the kind of rows that the figure is a share of, and their number."""
    baseline: float | None = None
    """The baseline's value."""
    margin: float | None = None
    """What is added to the baseline's value to give the limit. None for a limit that is a plain number."""
    difference: float | None = None
    difference_interval: Interval | None = None


def judge(condition: Condition, result: AnyResult) -> Requirement:
    subject = subject_of(condition, result)
    estimate = expected(condition.metric, subject)
    verdict, more_rows, cause = verdict_on(condition, estimate, result.rows)
    if cause in ("too_close", "few_rows") and _would_pass_if_given(condition, subject):
        cause = "searched"
    return Requirement(
        rule=condition.text,
        model=result.model.name,
        metric=condition.metric,
        is_least=condition.is_least,
        limit=condition.limit,
        value=estimate.value,
        interval=estimate.interval,
        verdict=verdict,
        more_rows=more_rows,
        is_strict=condition.is_strict,
        label=condition.label,
        cause=cause,
        rests_on=_rests_on(condition.metric, subject) if cause == "few_rows" else None,
    )


def subject_of(condition: Condition, result: AnyResult) -> AnyResult:
    return result if condition.label is None else result.for_class(condition.label, condition.metric)


def verdict_on(condition: Condition, estimate: Estimate, rows: Rows) -> tuple[Verdict, int | None, Cause | None]:
    """It fails if the estimate is on the wrong side, and passes if its whole interval is on the right one.

    An unproven one comes with the rows that would settle it, and its cause.
    """
    if condition.is_broken_by(estimate.value):
        return "fail", None, None
    if math.isnan(estimate.value):
        return "unproven", None, "undefined"
    if rows.is_training:  # rows that the model learnt from prove nothing about others
        return "unproven", None, "training_rows"
    if condition.is_shown_by(estimate.interval):
        return "pass", None, None
    worse_end = estimate.interval.low if condition.is_least else estimate.interval.high
    if math.isnan(worse_end):
        return "unproven", None, "no_interval"
    more_rows = more_rows_for(rows.observations, condition.margin(estimate.value), abs(estimate.value - worse_end))
    if more_rows is None or more_rows > _MOST_GROWTH * rows.observations:
        return "unproven", more_rows, "too_close"
    return "unproven", more_rows, "few_rows"


def _would_pass_if_given(condition: Condition, result: AnyResult) -> bool:
    """Whether it is unproven only because the same rows chose the rule."""
    key = condition.metric
    if not (result.estimate or result.search_widening(key) > 1):
        return False
    as_if_given = _estimate(key, result).interval if key in GAPS else result.interval(key)
    return as_if_given is not None and condition.is_shown_by(as_if_given)


def _rests_on(key: str, result: AnyResult) -> tuple[str, float] | None:
    if key not in _RESTS_ON or result.task != "binary":
        return None
    kind = _RESTS_ON[key]
    return kind, rows_seen(result.measured)[kind]


def more_rows_for(cases: float, margin: float, half_width: float) -> int | None:
    """An interval narrows with the root of the rows."""
    if not half_width > margin > 1e-9 * half_width:
        return None
    more = cases * ((half_width / margin) ** 2 - 1)
    return math.ceil(float(f"{more:.2g}")) if more < 1e12 else None


def expected(key: str, result: AnyResult) -> Estimate:
    """A metric with its interval: for new data, where the measured rows also chose the rule."""
    estimate = _estimate(key, result)
    widening = result.search_widening(key)
    if widening == 1 or math.isnan(estimate.value):
        return estimate
    widened = estimate.interval.scaled(widening, (1 - widening) * estimate.value)
    return Estimate(estimate.value, widened.within(*METRICS[key].bounds))


def _estimate(key: str, result: AnyResult) -> Estimate:
    if key in GAPS:
        return result.segments.gaps[key] if result.segments else Estimate.undefined("too_few_groups")
    measured = result.figure(key)
    if key not in METRICS or not METRICS[key].has_interval or math.isnan(measured):
        return Estimate(measured, Interval(measured, measured))
    estimate = result.estimate
    value = result.expected_figure(key)
    if estimate and key in estimate.intervals:
        return Estimate(value, estimate.intervals[key])
    if math.isnan(value) or (result.fitted and result.new_data is None):
        return Estimate(measured, Interval.undefined("not_estimated"))
    interval = result.interval(key) or jackknife_interval(key, result)
    return Estimate(value, interval.stretched(value - measured))
