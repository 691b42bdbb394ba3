"""What a threshold means in use: its totals, what it saves, and how sure that is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cutline.analysis.binary import BinaryResult, best_point, binary_result
from cutline.analysis.problem import Problem
from cutline.analysis.settings import Settings
from metrics_core import Confusion, Interval, OperatingPoint, bootstrap_choice
from metrics_core.bootstrap import ChoiceBootstrap
from metrics_core.choice import GOALS, Goal
from metrics_core.points import Points
from metrics_core.rate_intervals import cost_interval

FEW_POSITIVES = 30
_TABLE_SHARES = np.array([0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, *(np.arange(2, 11) / 10)])


@dataclass(frozen=True, eq=False)
class Decision:
    result: BinaryResult

    @property
    def volume(self) -> float:
        return self.result.settings.volume or self.result.problem.cases

    def totals(self, point: Confusion | None = None) -> Confusion:
        """The matrix for one period's cases."""
        deployed = (point or self.result.point).at_prevalence(self.result.prevalence)
        scale = self.volume / self.result.problem.cases
        return Confusion(deployed.tp * scale, deployed.fp * scale, deployed.fn * scale, deployed.tn * scale)

    def cost(self, point: Confusion | None = None) -> float:
        return self.result.settings.costs.per_row(self.totals(point)) * self.volume

    def saving(self, against: Confusion) -> float:
        saving = self.cost(against) - self.cost()
        return 0.0 if abs(saving) <= 1e-12 * abs(self.cost()) else saving

    @property
    def flag_nothing(self) -> Confusion:
        return Confusion(0, 0, self.result.point.positives, self.result.point.negatives)

    @property
    def flag_all(self) -> Confusion:
        return Confusion(self.result.point.positives, self.result.point.negatives, 0, 0)

    @property
    def cheapest(self) -> OperatingPoint | None:
        """The cheapest threshold within the constraints, if there is one to choose."""
        point, conflict = best_point(self.result.problem, self.result.settings, "cost")
        return point if self.result.problem.has_scores and not conflict else None

    @property
    def cannot_meet_limits(self) -> bool:
        """Neither as it stands nor at another threshold."""
        return self.cheapest is None and bool(self.result.unmet)

    @cached_property
    def tuned_for(self) -> Goal | None:
        """The goal that this threshold is best for on these rows, however it came to be set."""
        result = self.result
        if (
            result.conflict
            or result.origin in ("default", "decisions")
            or result.problem.curve.missing_class is not None
        ):
            return None
        if result.origin == "youden":
            return "youden"
        for goal in (result.settings.choose or "cost", *GOALS):
            best, conflict = best_point(result.problem, result.settings, goal)
            if not conflict and (best.tp, best.fp) == (result.point.tp, result.point.fp):
                return goal
        return None

    @cached_property
    def bootstrap(self) -> ChoiceBootstrap | None:
        result = self.result
        if self.tuned_for is None:
            return None
        limits = None if result.origin == "youden" else result.constraints
        arguments = self.tuned_for, result.settings.costs, result.prevalence, limits
        curve, point = result.problem.curve, result.point
        return result.problem.memo.get(
            ("bootstrap", arguments), lambda: bootstrap_choice(curve, *arguments, chosen=point)
        )

    @property
    def cost_interval(self) -> Interval:
        return self._per_period(self.bootstrap.cost if self.bootstrap else self._fixed_cost_interval())

    @property
    def saving_interval(self) -> Interval:
        """Against flagging nothing."""
        if self.bootstrap:
            return self._per_period(self.bootstrap.saving)
        cost, nothing = self.cost_interval, self.cost(self.flag_nothing)
        return cost if np.isnan(cost.low) else Interval(nothing - cost.high, nothing - cost.low)

    def _fixed_cost_interval(self) -> Interval:
        result = self.result
        return cost_interval(result.point, result.settings.costs, result.prevalence, result.problem.curve.counted)

    def _per_period(self, interval: Interval) -> Interval:
        return interval if np.isnan(interval.low) else Interval(interval.low * self.volume, interval.high * self.volume)

    @property
    def stable_cost_ratios(self) -> Interval | None:
        result = self.result
        if self.tuned_for != "cost" or result.problem.curve.missing_class is not None:
            return None
        arguments = result.point.threshold, result.prevalence, result.constraints
        return result.problem.memo.get(
            ("ratios", arguments), lambda: result.problem.curve.stable_cost_ratios(*arguments)
        )

    def table(self) -> Points:
        """A short ladder of thresholds by the share that they flag, with this one among them."""
        points, curve = self.result.problem.chart_points, self.result.problem.curve
        deployed = points.at_prevalence(self.result.prevalence)
        flagged = deployed.flagged_share
        rungs = points.thresholds[np.minimum(np.searchsorted(flagged, _TABLE_SHARES), len(points) - 1)]
        own = [self.result.point.threshold] if self.result.point.flagged else []
        return curve.points_at(np.unique(np.append(rungs[~np.isnan(rungs)], own))[::-1])


def cheaper_rival(decision: Decision, problems: Sequence[Problem]) -> Decision | None:
    """The other model that costs least under the same settings, if this one is clearly dearer or breaks the limits."""
    settings = replace(decision.result.settings.recommended(), choose="cost")
    own = decision.result.problem
    rivals = [Decision(binary_result(each, settings)) for each in problems if each is not own]
    best = min((each for each in rivals if not each.result.unmet), key=Decision.cost, default=None)
    if decision.cannot_meet_limits:
        return best
    least = decision.cost(decision.cheapest)
    return best if best is not None and best.cost() < least - 0.01 * abs(least) else None


def recommend(problem: Problem, settings: Settings) -> Decision:
    """The best threshold by the settings' goal, whatever threshold is set now."""
    return Decision(binary_result(problem, settings.recommended()))
