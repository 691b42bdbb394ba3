"""Thresholds whose limits hold on new data with a stated confidence, each limit on its own.

Recall, specificity and the share flagged move one way with the threshold, so a Clopper-Pearson bound holds at all
thresholds at once. Precision does not. It is tested in runs that start at the 16th, 64th, 256th... highest score and
stop at their first failure. The runs share the risk, and one that reaches the next start passes its share on, as in
Wiens's fallback procedure (Pharmaceutical Statistics 2, 2003).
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
from metrics_core.distributions import binomial_tail, clopper_pearson_lower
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
    """The thresholds that are guaranteed to meet the limits. The sweep needs both classes and whole weights."""

    curve: Sweep
    limits: Constraints
    confidence: float
    prevalence: float | None = None
    design_effects: tuple[float, float, float] = (1.0, 1.0, 1.0)
    """Of positives, negatives and all rows: how many count as one, for sharing a cluster."""

    def __post_init__(self) -> None:
        require_confidence(self.confidence)

    def best(self, goal: Goal, costs: Costs) -> OperatingPoint | None:
        """The best guaranteed point, or None if there is none."""
        points = self.candidates
        if not len(points):
            return None
        return points[int(Tally.of(points.at_prevalence(self.prevalence)).best(goal, costs))]

    @cached_property
    def candidates(self) -> Points:
        """The promised thresholds that can be best."""
        corners = self.curve.corners
        starts = np.array([high for _, high in self._precise_ranges])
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
        """Which of these points, from the highest threshold down, are guaranteed to meet the named limit."""
        held = np.zeros(len(points), dtype=bool)
        if name == "min_precision":
            flagged = points.tp + points.fp
            for low, high in self._precise_ranges:
                held |= (flagged >= self.curve.at(high).flagged) & (flagged <= self.curve.at(low).flagged)
            return held
        indices = range(len(points))
        if name == "min_recall":
            first_held = bisect_left(indices, True, key=lambda index: self._passes(name, points[index]))
            held[first_held:] = True
        else:
            first_broken = bisect_left(indices, True, key=lambda index: not self._passes(name, points[index]))
            held[:first_broken] = True
        return held

    def as_limits(self) -> Constraints:
        """Plain limits that are as strict, on these rows, as the promises."""
        corners = self.curve.corners
        tally = Tally.of(corners.at_prevalence(self.prevalence))
        strict = {}
        for name, limit in self.limits.active.items():
            is_ceiling = name == "max_flagged"
            # The shortfall from a perfect rate gives the rate itself.
            gaps = tally.shortfall(name, 0.0 if is_ceiling else 1.0)[self.holds(name, corners)]
            if len(gaps):
                loosest = min(float(gaps.max()), 1.0)
                strict[name] = loosest if is_ceiling else 1 - loosest
            else:
                strict[name] = limit
        return Constraints(**strict)

    def shortage(self) -> Shortage:
        """How many rows a guarantee would take, for limits that some threshold meets on these rows."""
        counts = self.curve.at(math.inf)
        positive_effect, negative_effect, overall_effect = self.design_effects
        counted_rows: dict[str, tuple[RowKind, float]] = {
            "min_recall": ("positives", positive_effect),
            "min_specificity": ("negatives", negative_effect),
            "max_flagged": ("total", overall_effect),
            "min_precision": ("positives", overall_effect),
        }
        for name, limit in self.limits.active.items():
            kind, design_effect = counted_rows[name]
            present = getattr(counts, kind)
            floor = 1 - limit if name == "max_flagged" else limit
            if floor == 1:
                return Shortage(kind, present, needed=None, is_exact=True)
            # Even n successes in n trials prove the floor only if floor^n <= 1 - confidence.
            fewest = math.ceil(design_effect * math.log(1 - self.confidence) / math.log(floor)) if floor else 0
            if present < fewest and not (name == "min_precision" and self.prevalence):
                return Shortage(kind, present, needed=fewest, is_exact=True)
        # Dividing the design effects is the same as having more rows like these.
        for growth in np.geomspace(1.1, _MOST_GROWTH, 40).tolist():
            effects = (positive_effect / growth, negative_effect / growth, overall_effect / growth)
            if len(replace(self, design_effects=effects).candidates):
                needed = math.ceil(float(f"{growth * counts.total:.2g}"))
                return Shortage("total", counts.total, needed=needed, is_exact=False)
        return Shortage("total", counts.total, needed=None, is_exact=False)

    def _passes(self, name: str, counts: Confusion) -> bool:
        """Whether the Clopper-Pearson bound of recall, specificity or the share flagged meets its limit."""
        limit = self.limits.active[name]
        risk = 1 - self.confidence
        positive_effect, negative_effect, overall_effect = self.design_effects
        if name == "min_recall":
            return _at_least(counts.tp / positive_effect, counts.positives / positive_effect, limit, risk)
        if name == "min_specificity":
            return _at_least(counts.tn / negative_effect, counts.negatives / negative_effect, limit, risk)
        if self.prevalence is None:
            return _at_least((counts.fn + counts.tn) / overall_effect, counts.total / overall_effect, 1 - limit, risk)
        missed = clopper_pearson_lower(counts.fn / positive_effect, counts.positives / positive_effect, risk / 2)
        cleared = clopper_pearson_lower(counts.tn / negative_effect, counts.negatives / negative_effect, risk / 2)
        return self.prevalence * missed + (1 - self.prevalence) * cleared >= 1 - limit

    @cached_property
    def _precise_ranges(self) -> list[tuple[float, float]]:
        """The lowest and the highest threshold of each run in which precision is guaranteed."""
        limit = self.limits.min_precision
        if limit is None:
            return []
        counts = self.curve.at(math.inf)
        if self.prevalence is not None:  # the precision on these rows that is `limit` in use
            hits = limit * counts.positives / self.prevalence
            limit = hits / (hits + (1 - limit) * counts.negatives / (1 - self.prevalence))
        _, _, design_effect = self.design_effects
        effective_rows = counts.total / design_effect
        risk = 1 - self.confidence
        n_starts = max(int(math.log(effective_rows / 4, 4)), 1)
        ranks = [min(_FIRST_START * 4**power, effective_rows) for power in range(n_starts)]
        # A run that would fail with every row right only wastes its share of the risk.
        while len(ranks) > 1 and limit ** ranks[0] > risk / len(ranks):
            ranks = ranks[1:]
        runs: list[tuple[float, float]] = []
        risk_shares = 0
        for rank in ranks:
            start = self._score_at(rank * design_effect)
            if runs and runs[-1][0] <= start:  # the last run got this far
                risk_shares += 1
            else:
                risk_shares = 1
            run = self._run(start, limit, risk_shares * risk / len(ranks))
            if run is not None:
                runs.append(run)
        return runs

    def _score_at(self, rank: float) -> float:
        """The threshold that flags the `rank` highest rows."""
        steps = self.curve.steps
        negatives = self.curve.negatives
        step = bisect_left(range(1, len(steps.tp)), rank, key=lambda index: steps.tp[index] + steps.fp[index]) + 1
        alarms = math.ceil(rank - steps.tp[step - 1])
        if step < len(steps.tp) and alarms > steps.fp_above[step]:
            return float(steps.thresholds[step])
        return float(negatives.quantiles(np.array([1 - (alarms - 0.5) / negatives.total]))[0])

    def _run(self, start: float, limit: float, risk: float) -> tuple[float, float] | None:
        """A fixed-sequence test of precision from `start` down: the lowest and highest threshold that pass, if any."""
        steps = self.curve.steps
        _, _, design_effect = self.design_effects

        def passes(tp: float, fp: float) -> bool:
            return _at_least(float(tp) / design_effect, float(tp + fp) / design_effect, limit, risk)

        first = self.curve.at(start)
        if not passes(first.tp, first.fp):
            return None
        step = int(np.searchsorted(steps.tp, first.tp))
        last = len(steps.tp) - 1
        stride = 1
        while step < last:
            ahead = min(step + stride, last)
            # If the hits so far can bear all the false alarms up to there, every threshold on the way passes.
            if passes(steps.tp[step], steps.fp[ahead]):
                step = ahead
                stride *= 2
            elif stride > 1:
                stride //= 2
            elif passes(steps.tp[step], steps.fp_above[ahead]) and passes(steps.tp[ahead], steps.fp[ahead]):
                step = ahead
            else:
                break
        lowest = min(float(steps.thresholds[step]), start) if step else start
        return lowest, start


def _at_least(successes: float, trials: float, limit: float, risk: float) -> bool:
    """Whether the one-sided Clopper-Pearson bound reaches the limit."""
    return limit <= 0 or binomial_tail(successes, trials, limit) <= risk


def require_confidence(confidence: float | None) -> None:
    if confidence is not None and not 0.5 <= confidence < 1:
        raise InputError("bad_confidence", "confidence must be from 0.5 to below 1")
