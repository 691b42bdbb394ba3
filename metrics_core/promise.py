"""Thresholds whose limits hold on new data with a stated confidence, each limit on its own.

Recall, specificity and the share flagged move one way with the threshold, so a Clopper-Pearson bound holds at all
thresholds at once. Precision does not. It is tested in runs that start at the 16th, 64th, 256th... highest score and
stop at their first failure. The runs share the risk, and one that reaches the next start hands its share on, as in
Wiens's fallback procedure.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from metrics_core.caching import cached_property
from metrics_core.choice import Constraints, Goal, Tally
from metrics_core.confusion import Confusion
from metrics_core.costs import Costs
from metrics_core.distributions import binomial_floor, binomial_tail
from metrics_core.inputs import Bools, InputError
from metrics_core.points import OperatingPoint, Points
from metrics_core.sweep import Sweep

RowKind = Literal["positives", "negatives", "total"]

_FIRST_START = 16
_MOST_GROWTH = 1_000


@dataclass(frozen=True)
class Shortage:
    """Why nothing can be promised: it would take `needed` rows of this kind, or no number of them if that is None."""

    kind: RowKind
    present: float
    needed: int | None
    is_exact: bool
    """Whether fewer rows could never do. Otherwise `needed` is an estimate, for rows like these."""


@dataclass(frozen=True, eq=False)
class Promises:
    """For a sweep with rows of both classes and whole weights."""

    curve: Sweep
    limits: Constraints
    confidence: float
    prevalence: float | None = None
    rows_as_one: tuple[float, float, float] = (1.0, 1.0, 1.0)
    """How many positives, negatives and rows of either class count as one, because they share a cluster."""

    def __post_init__(self) -> None:
        require_confidence(self.confidence)

    def best(self, goal: Goal, costs: Costs) -> OperatingPoint | None:
        points = self.candidates
        return points[int(Tally.of(points.at_prevalence(self.prevalence)).best(goal, costs))] if len(points) else None

    @cached_property
    def candidates(self) -> Points:
        """The promised thresholds that can be best."""
        corners, starts = self.curve.corners, np.array([high for _, high in self._precise_ranges])
        points = corners.take(self.allowed(corners))
        if not len(starts):
            return points
        extra = self.curve.points_at(starts)
        return points.merged(extra.take(self.allowed(extra)))

    def allowed(self, points: Points) -> Bools:
        """Which of these points, from the highest threshold down, hold every limit."""
        held = np.ones(len(points), dtype=bool)
        for name in self.limits.active:
            held &= self.holds(name, points)
        return held

    def holds(self, name: str, points: Points) -> Bools:
        held = np.zeros(len(points), dtype=bool)
        if name == "min_precision":
            flagged = points.tp + points.fp
            for low, high in self._precise_ranges:
                held |= (flagged >= self.curve.at(high).flagged) & (flagged <= self.curve.at(low).flagged)
            return held
        rises = name == "min_recall"
        edge = bisect_left(range(len(points)), True, key=lambda index: self._passes(name, points[index]) == rises)
        held[slice(edge, None) if rises else slice(edge)] = True
        return held

    def as_limits(self) -> Constraints:
        """Plain limits that are as strict, on these rows, as the promises."""
        corners = self.curve.corners
        tally, strict = Tally.of(corners.at_prevalence(self.prevalence)), {}
        for name, limit in self.limits.active.items():
            # The shortfall from a perfect rate gives the rate itself.
            gaps = tally.shortfall(name, float(name != "max_flagged"))[self.holds(name, corners)]
            loosest = min(float(gaps.max()), 1.0) if len(gaps) else None
            strict[name] = limit if loosest is None else loosest if name == "max_flagged" else 1 - loosest
        return Constraints(**strict)

    def shortage(self) -> Shortage:
        """For limits that some threshold meets on these rows, but none can promise."""
        whole = self.curve.at(math.inf)
        kinds: dict[str, tuple[RowKind, float]] = {
            "min_recall": ("positives", self.rows_as_one[0]),
            "min_specificity": ("negatives", self.rows_as_one[1]),
            "max_flagged": ("total", self.rows_as_one[2]),
            "min_precision": ("positives", self.rows_as_one[2]),
        }
        for name, limit in self.limits.active.items():
            (kind, as_one), floor = kinds[name], 1 - limit if name == "max_flagged" else limit
            if floor == 1:
                return Shortage(kind, getattr(whole, kind), None, True)
            fewest = math.ceil(as_one * math.log(1 - self.confidence) / math.log(floor)) if floor else 0
            if getattr(whole, kind) < fewest and not (name == "min_precision" and self.prevalence):
                return Shortage(kind, getattr(whole, kind), fewest, True)
        for growth in np.geomspace(1.1, _MOST_GROWTH, 40).tolist():
            positives, negatives, total = (each / growth for each in self.rows_as_one)
            if len(replace(self, rows_as_one=(positives, negatives, total)).candidates):
                return Shortage("total", whole.total, math.ceil(float(f"{growth * whole.total:.2g}")), False)
        return Shortage("total", whole.total, None, False)

    def _passes(self, name: str, counts: Confusion) -> bool:
        limit, risk = self.limits.active[name], 1 - self.confidence
        positives, negatives, total = self.rows_as_one
        if name == "min_recall":
            return _at_least(counts.tp / positives, counts.positives / positives, limit, risk)
        if name == "min_specificity":
            return _at_least(counts.tn / negatives, counts.negatives / negatives, limit, risk)
        if self.prevalence is None:
            return _at_least((counts.fn + counts.tn) / total, counts.total / total, 1 - limit, risk)
        missed = binomial_floor(counts.fn / positives, counts.positives / positives, risk / 2)
        cleared = binomial_floor(counts.tn / negatives, counts.negatives / negatives, risk / 2)
        return self.prevalence * missed + (1 - self.prevalence) * cleared >= 1 - limit

    @cached_property
    def _precise_ranges(self) -> list[tuple[float, float]]:
        """The lowest and the highest threshold of each run that passed."""
        limit, as_one, whole = self.limits.min_precision, self.rows_as_one[2], self.curve.at(math.inf)
        if limit is None:
            return []
        if self.prevalence is not None:  # the precision here that is `limit` in use
            right = limit * whole.positives / self.prevalence
            limit = right / (right + (1 - limit) * whole.negatives / (1 - self.prevalence))
        size, risk = whole.total / as_one, 1 - self.confidence
        ranks = [min(_FIRST_START * 4**power, size) for power in range(max(int(math.log(size / 4, 4)), 1))]
        # A run that would fail with every row right only wastes its share of the risk.
        while len(ranks) > 1 and limit ** ranks[0] > risk / len(ranks):
            ranks = ranks[1:]
        runs: list[tuple[float, float]] = []
        shares = 0
        for start in (self._score_at(rank * as_one) for rank in ranks):
            shares = 1 + shares * bool(runs and runs[-1][0] <= start)
            runs += filter(None, [self._run(start, limit, shares * risk / len(ranks))])
        return runs

    def _score_at(self, rank: float) -> float:
        """The threshold that flags the `rank` highest rows."""
        steps, negatives = self.curve.steps, self.curve.negatives
        step = bisect_left(range(1, len(steps.tp)), rank, key=lambda each: steps.tp[each] + steps.fp[each]) + 1
        alarms = math.ceil(rank - steps.tp[step - 1])
        if step < len(steps.tp) and alarms > steps.fp_above[step]:
            return float(steps.thresholds[step])
        return float(negatives.quantiles(np.array([1 - (alarms - 0.5) / negatives.total]))[0])

    def _run(self, start: float, limit: float, risk: float) -> tuple[float, float] | None:
        steps, as_one = self.curve.steps, self.rows_as_one[2]

        def passes(tp: float, fp: float) -> bool:
            return _at_least(float(tp) / as_one, float(tp + fp) / as_one, limit, risk)

        first = self.curve.at(start)
        if not passes(first.tp, first.fp):
            return None
        at, stride, last = int(np.searchsorted(steps.tp, first.tp)), 1, len(steps.tp) - 1
        while at < last:
            to = min(at + stride, last)
            # If the hits so far can bear all the false alarms up to there, every threshold on the way passes.
            if passes(steps.tp[at], steps.fp[to]):
                at, stride = to, 2 * stride
            elif stride > 1:
                stride //= 2
            elif passes(steps.tp[at], steps.fp_above[to]) and passes(steps.tp[to], steps.fp[to]):
                at = to
            else:
                break
        return (min(float(steps.thresholds[at]), start) if at else start), start


def _at_least(successes: float, trials: float, limit: float, risk: float) -> bool:
    """Whether the one-sided Clopper-Pearson bound reaches the limit."""
    return limit <= 0 or binomial_tail(successes, trials, limit) <= risk


def require_confidence(confidence: float | None) -> None:
    if confidence is not None and not 0.5 <= confidence < 1:
        raise InputError("bad_confidence", "confidence must be from 0.5 to below 1")
