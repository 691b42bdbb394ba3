"""Which threshold or band to use: the one in use while it is sound, or else a steady, round one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from cutline.analysis.cache import cached_property
from cutline.analysis.checks.requirements import judge
from cutline.analysis.objective import Objective
from cutline.analysis.rules.advice import Advice, Reason, paired_saving, rules_out_much_better
from cutline.analysis.rules.choosing import Choice, Optimism, choose
from cutline.analysis.rules.conditions import Condition, parse
from cutline.analysis.rules.threshold import AsPredicted, Threshold
from cutline.analysis.scores import pricing
from cutline.analysis.tasks.binary import screening
from cutline.analysis.tasks.binary.assessment import BinaryAssessment
from cutline.analysis.tasks.binary.finding import chosen_rule, shortened
from cutline.analysis.tasks.binary.projection import FEW_POSITIVES
from cutline.analysis.tasks.binary.search import Demands, Ends, Search, broken_limits
from cutline.analysis.tasks.binary.steady import by_cost, steady_ends
from metrics_core.intervals import Estimate
from metrics_core.logistic import Line, Scale

if TYPE_CHECKING:
    from cutline.analysis.tasks.binary.result import BinaryResult


def advise(result: "BinaryResult") -> Advice[Threshold]:
    adviser = _Adviser(result)
    on_baseline = tuple(condition.text for condition in adviser.movable if condition.is_relative)
    return replace(adviser.advice(), on_baseline=on_baseline)


@dataclass(frozen=True, eq=False)
class _Adviser:
    result: "BinaryResult"

    @cached_property
    def current(self) -> Threshold:
        """A goal names what to recommend by, and gives no rule in use."""
        settings = self.result.settings.without("recommend", "choose", "goals")
        return replace(self.result, settings=settings).rule

    @property
    def is_in_use(self) -> bool:
        return self.current.origin in ("given", "file", "decisions")

    @property
    def has_goal(self) -> bool:
        return self.result.objective.goal is not None or self.result.settings.has_prices

    @cached_property
    def choosing(self) -> "BinaryResult":
        """The search sees no other rows."""
        rows = self.result.parts.choosing
        parts = replace(self.result.parts, choosing=rows, measured=rows, sides=(), folds=())
        return replace(self.result, parts=parts).under(self.current)

    @cached_property
    def objective(self) -> Objective:
        objective = self.result.objective
        half_given = self.current.objective
        if objective.review and half_given:
            objective = replace(objective, review=half_given.review)
        if self.has_goal or not self.is_in_use:
            objective = replace(objective, goal=objective.goal or "cost")
        return objective

    @cached_property
    def movable(self) -> list[Condition]:
        """The requirements that this threshold has a say in."""
        result = self.result
        if result.rows.data.task == "multiclass":
            return []  # they are about the class that is picked, and no threshold picks it
        label = None if result.class_index is None else result.ranking.positive
        conditions = [parse(text, result.rows.data) for text in dict.fromkeys(result.settings.require)]
        own = [replace(condition, label=None) for condition in conditions if condition.label == label]
        return [condition for condition in own if screening.is_movable(condition.metric)]

    @property
    def conditions(self) -> list[Condition]:
        """Those that it is chosen to meet. A limit that follows the baseline would move with the baseline's rule."""
        return [condition for condition in self.movable if not condition.is_relative]

    @cached_property
    def exact(self) -> Choice:
        return choose(self.choosing.ranking, replace(self.objective, goal=self.objective.goal or "cost"))

    @property
    def exact_rule(self) -> Threshold:
        return shortened(chosen_rule(self.choosing.ranking, self.exact), [])

    @cached_property
    def search(self) -> Search:
        ranking = self.choosing.ranking
        steady = steady_ends(ranking, self.objective)
        others = [self.exact.high, self.exact.low]
        if not isinstance(self.current, AsPredicted):
            others += self.current.ends
        extra = np.setdiff1d(
            [end for end in others if end is not None and math.isfinite(end)], steady.points.thresholds
        )
        points = steady.points.merged(ranking.curve.points_at(extra[::-1]))
        return Search(self.choosing, self.objective, steady, points, steady.log_range)

    def advice(self) -> Advice[Threshold]:
        current = self.current
        if not (self.result.ranking.has_scores and self.choosing.ranking.has_both_classes):
            return Advice("no_other" if self.is_in_use else "default_will_do", current, current)
        if self.exact.conflict or self.exact.unpromised:
            if self.is_in_use:
                return Advice("no_other", current, current)
            return Advice("none_in_use", self.exact_rule, current)

        best, conflict = self._best()
        reason, unmet = self._against_current(best, conflict)
        advice = Advice(reason, current, current, unmet=unmet, conflict=conflict)
        if not self.has_goal:
            advice = replace(advice, implied_cost_ratio=self._implied_cost_ratio())
        if advice.action == "keep" or reason == "default_will_do":
            return advice
        advised = self.result.under(best)
        saving = _saving(self.result.under(current).measured, advised.measured, advised.optimism)
        return replace(advice, rule=best, saving=saving)

    def _best(self) -> tuple[Threshold, tuple[str, ...]]:
        """The best that passes every requirement, or else fails none; and those that had to be set aside for it."""
        conditions = self.conditions
        set_aside: list[Condition] = []
        while True:
            rule = self.search.best(self._starts, conditions, must_pass=True)
            rule = rule or self.search.best(self._starts, conditions, must_pass=False)
            if rule is not None or not conditions:
                break
            conflict = self._least_conflict(conditions)
            set_aside += conflict
            conditions = [condition for condition in conditions if condition not in conflict]
        return rule or self.exact_rule, tuple(condition.text for condition in set_aside)

    @cached_property
    def _starts(self) -> list[Ends]:
        """Without a goal, a rule in use moves no further than it must."""
        search = self.search
        if self.objective.goal is None and not isinstance(self.current, AsPredicted):
            return [search.ends_of(*self.current.ends)]
        if self.exact.low is None:
            return [search.steady_ends]
        # Limits can call for both ends of a band to move at once, as the exact band's have.
        return [search.steady_ends, search.ends_of(self.exact.high, self.exact.low)]

    def _least_conflict(self, conditions: Sequence[Condition]) -> list[Condition]:
        """Some that cannot hold together, none of which can be spared."""
        conflict = list(conditions)
        for condition in conditions:
            others = [other for other in conflict if other != condition]
            if others and self.search.best(self._starts, others, must_pass=False) is None:
                conflict = others
        return conflict

    def _against_current(self, best: Threshold, conflict: tuple[str, ...]) -> tuple[Reason, tuple[str, ...]]:
        if not self.is_in_use:
            return "default_will_do" if self._default_will_do(best) else "none_in_use", ()
        broken = broken_limits(self.choosing.measured)
        if broken:
            return "breaks_limit", broken
        failed = [one.text for one in self.conditions if judge(one, self.choosing).verdict == "fail"]
        failed = [text for text in failed if text not in conflict]
        if failed:
            return "fails_requirement", tuple(failed)
        if not self.has_goal:
            return "no_goal", ()
        # A cheaper rule is no better if it gives up a requirement that this one meets.
        if self._failures(best) <= self._failures(self.current) and self._saving_by_goal(best).interval.low > 0:
            return "worse", ()
        return "sound" if self._is_sound(best) else "cannot_tell", ()

    def _failures(self, rule: Threshold) -> int:
        result = self.choosing.under(rule)
        return sum(judge(condition, result).verdict == "fail" for condition in self.conditions)

    def _by_goal(self, rule: Threshold) -> BinaryAssessment:
        ranking = self.choosing.ranking
        return BinaryAssessment(rule, ranking, by_cost(ranking, self.objective))

    def _saving_by_goal(self, rule: Threshold) -> Estimate:
        return _saving(self._by_goal(self.current), self._by_goal(rule), 0.0)

    def _default_will_do(self, best: Threshold) -> bool:
        """Whether 0.5 is expected to make as few mistakes. Under other costs or goals it has no claim to stay."""
        if self.current.origin != "default" or self.has_goal:
            return False
        if not self.search.is_admissible(self.current, Demands(self.conditions, must_pass=True)):
            return False
        expected = self._by_goal(best).cost_per_row + self._optimism_by_goal(best)
        return self._by_goal(self.current).cost_per_row <= expected

    def _is_sound(self, best: Threshold) -> bool:
        if min(self.choosing.ranking.observed) < FEW_POSITIVES:
            return False
        current = self._by_goal(self.current)
        # The recommended rule is itself off the best one, by about its optimism.
        largest_saving = self._saving_by_goal(best).interval.high + 2 * self._optimism_by_goal(best)
        return rules_out_much_better(largest_saving, current.cost_per_row - _cost_if_all_right(current))

    def _optimism_by_goal(self, rule: Threshold) -> float:
        optimism = _optimism_of(rule)
        assessment = self._by_goal(rule)
        if not assessment.objective.is_plain:
            return optimism.cost_per_row
        costs = assessment.objective.costs
        share = assessment.deployed.prevalence
        return optimism.recall * share * costs.miss_penalty + optimism.fpr * (1 - share) * costs.alarm_penalty

    def _implied_cost_ratio(self) -> float | None:
        """A threshold is right where a case on it is as dear to flag as to clear."""
        ranking = self.choosing.ranking
        if not self.is_in_use or isinstance(self.current, AsPredicted) or self.current.low is not None:
            return None
        risk = self.current.value
        calibration = self.choosing.calibration
        if calibration is None or calibration.verdict == "poor":
            scale = Scale.of(ranking.curve, ranking.has_probabilities)
            line = ranking.fitted_line(scale)
            if not isinstance(line, Line) or line.slope <= 0:
                return None
            risk = float(line(scale(np.array([risk])))[0])
        if not 0 < risk < 1:
            return None
        ratio = (1 - risk) / risk
        deployed = self.choosing.measured.prevalence
        if deployed is not None:
            ratio *= (ranking.prevalence / (1 - ranking.prevalence)) / (deployed / (1 - deployed))
        return ratio


def _optimism_of(rule: Threshold) -> Optimism:
    return rule.choice.optimism if rule.choice else Optimism()


def _cost_if_all_right(assessment: BinaryAssessment) -> float:
    cells = pricing.cell_costs(assessment.rows, assessment.objective)
    return assessment.sample.mean(np.where(assessment.ranking.truth, cells["tp"], cells["tn"]))


def _saving(before: BinaryAssessment, after: BinaryAssessment, optimism: float) -> Estimate:
    """Per row. The dearest error is a typical one of the kind that `after` makes more of."""
    cells = pricing.cell_costs(after.rows, after.objective)
    truth = after.ranking.truth
    share = after.deployed.prevalence
    dearest = 0.0
    if after.point.fn >= before.point.fn and after.point.positives:
        miss = np.broadcast_to(cells["fn"] - cells["tp"], len(truth))[truth].mean()
        dearest = float(miss) * share / after.point.positives
    if after.point.fp >= before.point.fp and after.point.negatives:
        alarm = np.broadcast_to(cells["fp"] - cells["tn"], len(truth))[~truth].mean()
        dearest = max(dearest, float(alarm) * (1 - share) / after.point.negatives)
    return paired_saving(before.row_costs - after.row_costs, after.sample, dearest, optimism)
