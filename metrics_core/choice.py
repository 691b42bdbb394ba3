"""The best operating point for a goal, under constraints."""

from bisect import bisect_left
from dataclasses import dataclass, fields, replace
from itertools import combinations
from typing import Literal, get_args

import numpy as np

from metrics_core.costs import Costs
from metrics_core.inputs import Bools, Floats, InputError, Ints, require_share
from metrics_core.intervals import Interval
from metrics_core.points import OperatingPoint, Points

Goal = Literal["cost", "f1", "youden"]
GOALS: tuple[Goal, ...] = get_args(Goal)

# 3 x 0.1 and 0.3 are the same cost: values this close, relative to their size, differ only by rounding.
_ROUNDING = 1e-13


@dataclass(frozen=True, kw_only=True)
class Constraints:
    """Limits on the operating point, as shares from 0 to 1."""

    min_recall: float | None = None
    min_precision: float | None = None
    min_specificity: float | None = None
    max_flagged: float | None = None

    def __post_init__(self) -> None:
        for name, limit in self.active.items():
            require_share(limit, name)

    @property
    def active(self) -> dict[str, float]:
        """The limits that are set, by name."""
        limits = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: limit for name, limit in limits.items() if limit is not None}


class InfeasibleError(InputError):
    """No threshold meets the constraints. `conflict` names a smallest set that cannot hold together."""

    def __init__(self, conflict: tuple[str, ...], nearest: OperatingPoint) -> None:
        super().__init__("infeasible", f"no threshold meets {' and '.join(conflict)}")
        self.conflict = conflict
        self.nearest = nearest


@dataclass(frozen=True)
class Tally:
    """Counts at many thresholds. The last axis runs over thresholds; a first one may run over resamples."""

    tp: Floats
    fp: Floats
    positives: Floats | float
    negatives: Floats | float

    @classmethod
    def of(cls, points: Points) -> "Tally":
        return cls(points.tp, points.fp, points.positives, points.negatives)

    def at_prevalence(self, prevalence: float | None) -> "Tally":
        if prevalence is None:
            return self
        tp = self.tp * (prevalence / self.positives)
        fp = self.fp * ((1 - prevalence) / self.negatives)
        return replace(self, tp=tp, fp=fp, positives=prevalence, negatives=1 - prevalence)

    def loss(self, goal: Goal, costs: Costs) -> Floats:
        """What the goal minimises."""
        misses = self.positives - self.tp
        if goal == "cost":
            return misses * costs.miss_penalty + self.fp * costs.alarm_penalty
        if goal == "youden":
            return _share(misses, self.positives) + _share(self.fp, self.negatives)
        if goal == "f1":
            return _share(misses + self.fp, self.positives + self.tp + self.fp)
        raise InputError("unknown_goal", f"goal must be one of {GOALS}")

    def shortfall(self, name: str, limit: float) -> Floats:
        """By how much each point misses one constraint: 0 where it is met. An undefined rate counts as 0."""
        if name == "max_flagged":
            gap = _share(self.tp + self.fp, self.positives + self.negatives) - limit
        elif name == "min_recall":
            gap = limit - _share(self.tp, self.positives)
        elif name == "min_precision":
            gap = limit - _share(self.tp, self.tp + self.fp)
        else:
            gap = limit - _share(self.negatives - self.fp, self.negatives)
        gap[gap <= _ROUNDING] = 0
        return gap

    def meets(self, constraints: Constraints) -> Bools:
        met = np.ones(self.tp.shape, dtype=bool)
        for name, limit in constraints.active.items():
            met &= self.shortfall(name, limit) == 0
        return met

    def best(self, goal: Goal, costs: Costs, allowed: Bools | bool = True) -> Ints:
        """The index of the best allowed point; among equals, the highest threshold."""
        loss = np.where(allowed, self.loss(goal, costs), np.inf)
        is_best = loss <= loss.min(axis=-1, keepdims=True) * (1 + _ROUNDING)
        return np.asarray(is_best.argmax(axis=-1))


def _share(part: Floats, whole: Floats | float) -> Floats:
    return part / np.where(whole == 0, 1.0, whole)


def best_point(
    points: Points, goal: Goal, costs: Costs, prevalence: float | None, constraints: Constraints, lowest: bool = False
) -> OperatingPoint:
    """The best point that meets the constraints; of equals the highest threshold, or with `lowest` the lowest."""
    candidates = points.take(_span(points, prevalence, constraints))
    if lowest:
        candidates = candidates.take(slice(None, None, -1))
    tally = Tally.of(candidates.at_prevalence(prevalence))
    allowed = tally.meets(constraints)
    if not allowed.any():
        raise _explain_conflict(points, Tally.of(points.at_prevalence(prevalence)), constraints)
    return candidates[int(tally.best(goal, costs, allowed))]


def _span(points: Points, prevalence: float | None, constraints: Constraints) -> slice:
    """The points that meet every limit but precision. Those rates are monotone in the threshold, so bisect."""

    def meets(index: int, limits: Constraints) -> bool:
        point = points.take(slice(index, index + 1)).at_prevalence(prevalence)
        return bool(Tally.of(point).meets(limits)[0])

    indices = range(len(points))
    start = None
    if constraints.min_recall:
        recall_limit = Constraints(min_recall=constraints.min_recall)
        start = bisect_left(indices, True, key=lambda index: meets(index, recall_limit))
    stop = None
    flag_limits = replace(constraints, min_recall=None, min_precision=None)
    if flag_limits.active:
        stop = bisect_left(indices, True, key=lambda index: not meets(index, flag_limits))
    return slice(start, stop)


def _explain_conflict(points: Points, tally: Tally, constraints: Constraints) -> InfeasibleError:
    """The error that names a smallest set of limits that no point meets, and the point nearest to meeting all."""
    gaps = {name: tally.shortfall(name, limit) for name, limit in constraints.active.items()}
    conflict = next(
        names
        for size in range(1, len(gaps) + 1)
        for names in combinations(gaps, size)
        if np.any([gaps[name] for name in names], axis=0).all()
    )
    # Relative gaps, so that a limit of 1% flagged weighs as much as one of 90% recall.
    distance = np.sum([gaps[name] / max(limit, 1e-6) for name, limit in constraints.active.items()], axis=0)
    broken = np.count_nonzero(list(gaps.values()), axis=0)
    return InfeasibleError(conflict, points[int(np.where(broken == broken.min(), distance, np.inf).argmin())])


def stable_cost_ratios(points: Points, chosen: Points, prevalence: float | None, constraints: Constraints) -> Interval:
    """The range of miss-to-false-alarm cost ratios over which no allowed point is cheaper than `chosen[0]`."""
    rivals = points.take(_span(points, prevalence, constraints)).at_prevalence(prevalence)
    chosen = chosen.at_prevalence(prevalence)
    rivals = rivals.take(Tally.of(rivals).meets(constraints))
    more_hits = rivals.tp - chosen.tp[0]
    more_alarms = rivals.fp - chosen.fp[0]
    stricter = more_hits < 0
    looser = more_hits > 0
    with np.errstate(all="ignore"):
        ratios = more_alarms / more_hits
    return Interval(abs(float(ratios[stricter].max(initial=0.0))), float(ratios[looser].min(initial=np.inf)))
