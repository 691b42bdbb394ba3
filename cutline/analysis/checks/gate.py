"""A new model against a baseline: requirements on their difference, and the rows that it fixed and broke."""

import math
from dataclasses import dataclass, replace

import numpy as np

from cutline.analysis.checks.differences import paired_interval
from cutline.analysis.checks.requirements import Requirement, expected, judge, subject_of, verdict_on
from cutline.analysis.rules.conditions import Condition
from cutline.analysis.tasks.result import AnyResult
from metrics_core import Interval
from metrics_core.inputs import Floats, Ints
from metrics_core.intervals import Estimate


def difference(key: str, candidate: AnyResult, baseline: AnyResult) -> Estimate:
    """The candidate's metric minus the baseline's: for new data, where the measured rows also chose a rule."""
    return _difference(key, candidate, baseline, expected(key, candidate), expected(key, baseline))


def _difference(key: str, candidate: AnyResult, baseline: AnyResult, first: Estimate, second: Estimate) -> Estimate:
    """`first` and `second` are the two models' own estimates."""
    value = first.value - second.value
    interval = paired_interval(key, candidate, baseline) if math.isfinite(value) else None
    if interval is None:
        # This holds however the two models' errors are related.
        return Estimate(
            value, Interval(first.interval.low - second.interval.high, first.interval.high - second.interval.low)
        )
    measured = candidate.figure(key) - baseline.figure(key)
    interval = interval.stretched(value - measured)
    widening = max(candidate.search_widening(key), baseline.search_widening(key))
    return Estimate(value, interval.scaled(widening, (1 - widening) * value))


def judge_against(condition: Condition, candidate: AnyResult, baseline: AnyResult | None) -> Requirement:
    """A condition that names the baseline is judged by the difference. Any other is judged by its own figure."""
    own = judge(condition, candidate)
    if baseline is None:
        return own
    reference = subject_of(condition, baseline)
    of_baseline = expected(condition.metric, reference)
    own = replace(own, baseline=of_baseline.value)
    if not condition.is_relative:
        return own
    gain = Estimate(0.0, Interval(0.0, 0.0))
    if candidate.model is not baseline.model:
        subject = subject_of(condition, candidate)
        gain = _difference(condition.metric, subject, reference, Estimate(own.value, own.interval), of_baseline)
    verdict, more_rows, cause = verdict_on(condition, gain, candidate.rows)
    return replace(
        own,
        limit=of_baseline.value + condition.limit,
        margin=condition.limit,
        difference=gain.value,
        difference_interval=gain.interval,
        verdict=verdict,
        more_rows=more_rows,
        cause=cause,
        rests_on=None,
    )


@dataclass(frozen=True, eq=False)
class ChangedRows:
    """Positions among the measured rows, each with the largest change first. In regression: the closer and further."""

    fixed: Ints
    broken: Ints
    fixed_cases: float
    broken_cases: float


def changed_rows(candidate: AnyResult, baseline: AnyResult) -> ChangedRows:
    if candidate.is_classification:
        is_fixed = candidate.right_rows & ~baseline.right_rows
        is_broken = baseline.right_rows & ~candidate.right_rows
    else:
        is_fixed = np.abs(candidate.measured.errors) < np.abs(baseline.measured.errors)
        is_broken = np.abs(candidate.measured.errors) > np.abs(baseline.measured.errors)
    changed = np.flatnonzero(is_fixed | is_broken)
    in_cost = np.abs(candidate.measured.row_costs - baseline.measured.row_costs)[changed]
    changed = changed[np.lexsort((-_score_change(candidate, baseline)[changed], -in_cost))]
    sample = candidate.rows.sample
    return ChangedRows(
        changed[is_fixed[changed]], changed[is_broken[changed]], sample.count(is_fixed), sample.count(is_broken)
    )


def _score_change(candidate: AnyResult, baseline: AnyResult) -> Floats:
    rows = candidate.rows
    if candidate.model.score is None or baseline.model.score is None:
        return np.zeros(len(rows))
    change = np.abs(rows.take(candidate.model.score) - rows.take(baseline.model.score))
    return np.asarray(change.reshape(len(rows), -1).max(axis=1))
