"""The round rule nearest to a starting point that keeps the limits and meets the requirements."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from cutline.analysis.cache import cached_property
from cutline.analysis.checks.requirements import expected
from cutline.analysis.objective import Objective
from cutline.analysis.rules.choosing import Choice, Optimism, allowed
from cutline.analysis.rules.conditions import Condition
from cutline.analysis.rules.threshold import Band, Threshold
from cutline.analysis.tasks.binary import screening
from cutline.analysis.tasks.binary.assessment import BinaryAssessment
from cutline.analysis.tasks.binary.steady import Steady, by_cost
from metrics_core import Confusion, Constraints
from metrics_core.inputs import Bools
from metrics_core.points import Points
from metrics_core.steady import round_numbers

if TYPE_CHECKING:
    from cutline.analysis.tasks.binary.result import BinaryResult

Ends = tuple[int, int]
"""The indices of the high and the low end among the points. They are equal without a review step."""

# Rounding may move an end by this share of its own uncertainty.
_ROUNDING_SHARE = 0.3
# The steady choice's optimism holds within this many deviations of it. Further off, a requirement set the rule.
_NEAR = 2.0
_MOST_JUDGED = 30
_MOST_ROUNDINGS = 8
_TIED_ROWS = 3
# A band that takes this share of the review capacity is held back by it. Rounding may then leave little more idle.
_FULL = 0.9
_MOST_IDLE = 0.02


@dataclass(frozen=True)
class Demands:
    conditions: Sequence[Condition]
    must_pass: bool
    """Otherwise they must merely not fail."""


@dataclass(frozen=True, eq=False)
class Search:
    result: "BinaryResult"
    """On the choosing rows alone."""
    objective: Objective
    """What the rule is fitted for. A band's given end stands in its review step."""
    steady: Steady
    points: Points
    """The steady choice's, and those of any other rule that the search may start from."""
    log_range: float
    """Of the thresholds that the rule is picked from, which its intervals pay for."""

    def ends_of(self, high: float, low: float) -> Ends:
        """The points that flag the same rows as these thresholds, or else the nearest."""
        counts = self.result.ranking.curve.points_at([high, low])
        gaps = np.abs(self._flagged[:, None] - (counts.tp + counts.fp))
        high_index, low_index = gaps.argmin(axis=0).tolist()
        return high_index, low_index

    @cached_property
    def steady_ends(self) -> Ends:
        points = self.steady.points
        return self.ends_of(points[self.steady.high.index].threshold, points[self.steady.low.index].threshold)

    def best(self, starts: Sequence[Ends], conditions: Sequence[Condition], must_pass: bool) -> Threshold | None:
        """The first start, if that will do. Otherwise the best of the nearest rules that will."""
        demands = Demands(conditions, must_pass)
        if self.is_admissible(self._rule_at(starts[0]), demands):
            return self._rounded(starts[0], demands)
        wider = replace(self, log_range=max(self.log_range, self._log_range_within(conditions)))
        found = [ends for start in starts for ends in wider._nearest_admissible(start, demands)]
        if not found:
            return None
        return wider._rounded(min(found, key=lambda ends: self._loss(ends, starts[0])), demands)

    def is_admissible(self, rule: Threshold, demands: Demands) -> bool:
        result = self.result.under(rule)
        if broken_limits(result.measured):
            return False
        for condition in demands.conditions:
            # By the interval, since training rows can choose although they pass nothing.
            estimate = expected(condition.metric, result)
            if condition.is_broken_by(estimate.value):
                return False
            if demands.must_pass and not condition.is_shown_by(estimate.interval):
                return False
        return True

    def _log_range_within(self, conditions: Sequence[Condition]) -> float:
        """Thresholds that a limit or a one-way requirement rules out need not be paid for."""
        is_searched = np.ones(len(self.points), dtype=bool)
        if self.objective.review is None:
            is_searched &= self._within_limits
            for condition in filter(screening.is_monotone, conditions):
                for index in np.flatnonzero(is_searched).tolist():
                    is_searched[index] = screening.may_meet(condition, self.points[index], self.objective, 0.0)
        return screening.log_range_of(self._flagged[is_searched], float(self._flagged[-1]))

    @cached_property
    def _flagged(self) -> np.ndarray:
        return self.points.tp + self.points.fp

    @cached_property
    def _within_limits(self) -> Bools:
        return allowed(self.result.ranking, self.result.objective, self.points)

    def _nearest_admissible(self, start: Ends, demands: Demands) -> Iterator[Ends]:
        """The first along each way of moving the rule."""
        for path in self._paths(start):
            hopeful = [ends for ends in path if self._may_be_admissible(ends, demands)]
            if not hopeful:
                continue
            # Judging reads the rows, so the steps grow.
            steps = np.unique(np.geomspace(1, len(hopeful), _MOST_JUDGED).round().astype(int)) - 1
            for step in steps.tolist():
                if self.is_admissible(self._rule_at(hopeful[step]), demands):
                    yield hopeful[step]
                    break

    def _paths(self, start: Ends) -> Iterator[list[Ends]]:
        high, low = start
        size = len(self.points)
        review = self.objective.review
        if review is None:
            yield [(index, index) for index in range(high, -1, -1)]
            yield [(index, index) for index in range(high, size)]
            return
        if review.high is None:
            yield [(index, low) for index in range(high, -1, -1)]
            yield [(index, low) for index in range(high, low + 1)]
        if review.low is None:
            yield [(high, index) for index in range(low, high - 1, -1)]
            yield [(high, index) for index in range(low, size)]
        if review.high is None and review.low is None:
            yield [(high - step, low + step) for step in range(min(high + 1, size - low))]
            yield [(high + step, low + step) for step in range(size - low)]
            yield [(high - step, low - step) for step in range(high + 1)]

    def _may_be_admissible(self, ends: Ends, demands: Demands) -> bool:
        high, low = ends
        points = self.points
        review = self.objective.review
        if review is None and not self._within_limits[high]:
            return False
        if review is not None and review.capacity is not None:
            flagged, reached = points.take(np.array(ends)).at_prevalence(self.result.measured.prevalence).flagged_share
            if reached - flagged > review.capacity + 1e-12:
                return False
        tp = float(points.tp[low])
        fp = float(points.fp[high])
        counts = Confusion(tp, fp, points.positives - tp, points.negatives - fp)
        for condition in demands.conditions:
            z = screening.critical_value(condition.metric, self.log_range) if demands.must_pass else 0.0
            if not screening.may_meet(condition, counts, self.objective, z):
                return False
        return True

    def _loss(self, ends: Ends, start: Ends) -> float:
        """By the goal; or, with none, how many rows are decided otherwise than at the start."""
        if self.objective.goal is None:
            return float(np.abs(self._flagged[list(ends)] - self._flagged[list(start)]).sum())
        ranking = self.result.ranking
        return BinaryAssessment(self._rule_at(ends), ranking, by_cost(ranking, self.objective)).cost_per_row

    def _rule_at(self, ends: Ends) -> Threshold:
        return self._rule(self.points[ends[0]].threshold, self.points[ends[1]].threshold, ends)

    def _rule(self, high: float, low: float, ends: Ends) -> Threshold:
        moves = np.abs(self._flagged[list(ends)] - self._flagged[list(self.steady_ends)])
        is_near = moves[0] <= _NEAR * self.steady.high.spread or moves[1] <= _NEAR * self.steady.low.spread
        optimism = self.steady.optimism if is_near else Optimism()
        choice = Choice(high, self.objective, optimism=optimism, log_range=self.log_range)
        ranking = self.result.ranking
        review = self.objective.review
        if review is None:
            return Threshold(ranking, high, "recommended", choice)
        high = high if review.high is None else review.high
        low = low if review.low is None else review.low
        return Band(ranking, high, "recommended", replace(choice, high=high, low=low), review_from=low)

    def _rounded(self, ends: Ends, demands: Demands) -> Threshold:
        """Each end at the roundest number nearby that is still admissible."""
        rule = self._rule_at(ends)
        fewest_reviews = self._fewest_reviews(rule)

        def will_do(rounded: Threshold) -> bool:
            if fewest_reviews and self.result.under(rounded).measured.reviewed_share < fewest_reviews:
                return False
            return self.is_admissible(rounded, demands)

        for number in self._round_thresholds(ends[0], self.steady.high.spread):
            low = number if rule.low is None or ends[0] == ends[1] else rule.low
            if not low > number and will_do(self._rule(number, low, ends)):
                rule = self._rule(number, low, ends)
                break
        if rule.low is None or ends[0] == ends[1]:
            return rule
        for number in self._round_thresholds(ends[1], self.steady.low.spread):
            if not number > rule.value and will_do(self._rule(rule.value, number, ends)):
                return self._rule(rule.value, number, ends)
        return rule

    def _fewest_reviews(self, rule: Threshold) -> float:
        """The share of rows that the rule must still review when it is rounded; 0 if reviews are not scarce."""
        review = self.objective.review
        if review is None or review.capacity is None:
            return 0.0
        share = self.result.under(rule).measured.reviewed_share
        return share - _MOST_IDLE * review.capacity if share >= _FULL * review.capacity else 0.0

    def _round_thresholds(self, index: int, spread: float) -> list[float]:
        """The roundest first. The last flags the very same rows as the point."""
        threshold = self.points[index].threshold
        if index == 0 or not math.isfinite(threshold):
            return []
        curve = self.result.ranking.curve
        near = np.flatnonzero(np.abs(self._flagged - self._flagged[index]) <= _ROUNDING_SHARE * spread)
        near = near[near > 0]
        scores = self.points.thresholds[[near[0], index, near[-1]]].astype(float)
        below = curve.next_score_below(scores)
        # The middle of the gap between two scores is safer on new rows than either side.
        gaps = np.where(np.isfinite(below), scores - below, 0.1 * np.abs(scores))
        middle = float(scores[1] - gaps[1] / 2)
        numbers = round_numbers(middle, float(scores[2] - 0.75 * gaps[2]), float(scores[0] - 0.25 * gaps[0]))
        [same_rows] = self.result.ranking.short_thresholds(scores[1:2])
        is_a_level = curve.at(threshold).flagged - curve.at(np.nextafter(threshold, np.inf)).flagged >= _TIED_ROWS
        if is_a_level and same_rows == threshold and len(near) == 1:
            return [threshold]  # "4 or more" says it better than "3.5 or more"
        return [*numbers[:_MOST_ROUNDINGS], same_rows]


def broken_limits(assessment: BinaryAssessment) -> tuple[str, ...]:
    """The names of the limits that a rule breaks on these rows, or cannot promise where another rule can."""
    objective = assessment.objective
    broken = []
    for name, limit in objective.limits.active.items():
        alone = replace(objective, limits=Constraints(**{name: limit}))
        at_high_end, at_low_end = allowed(assessment.decider, alone, assessment.ends)
        if not (at_low_end if name == "min_recall" else at_high_end):
            broken.append(name)
    if assessment.is_over_capacity:
        broken.append("max_reviewed")
    return tuple(broken)
