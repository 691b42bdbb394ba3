"""The binary task, which also serves a class or a label against the rest."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from cutline.analysis.cache import cached, cached_property
from cutline.analysis.checks.calibration import CALIBRATION_METRICS, Calibration, calibration_estimate, calibration_of
from cutline.analysis.checks.segments import Segments
from cutline.analysis.checks.smooth_calibration import smooth_calibration
from cutline.analysis.objective import Objective
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.advice import Advice
from cutline.analysis.rules.choosing import choose
from cutline.analysis.rules.kinds import review_name
from cutline.analysis.rules.limits import LIMITS_OF_BOTH_ENDS, describe
from cutline.analysis.rules.priced_choice import resampled_choice
from cutline.analysis.rules.threshold import AsPredicted, Threshold
from cutline.analysis.scores import pricing
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.tasks.binary import screening
from cutline.analysis.tasks.binary.advice import advise
from cutline.analysis.tasks.binary.assessment import BinaryAssessment
from cutline.analysis.tasks.binary.derived import decisions_only
from cutline.analysis.tasks.binary.finding import chosen_rule, find_threshold, shortened
from cutline.analysis.tasks.binary.guarantee import Guarantee, guarantee_of
from cutline.analysis.tasks.binary.notes import rule_notes
from cutline.analysis.tasks.binary.outcomes import Outcomes, follows_from_counts
from cutline.analysis.tasks.binary.projection import Projection
from cutline.analysis.tasks.binary.segments import binary_segments
from cutline.analysis.tasks.result import ModelResult, NewData
from cutline.text import Phrase
from cutline.text.messages import CutlineError, Note, note
from metrics_core import Confusion, Constraints, Costs, Interval, bootstrap_choice
from metrics_core.bootstrap import ChoiceBootstrap
from metrics_core.choice import Goal
from metrics_core.inputs import Bools, Floats
from metrics_core.intervals import Z_95

RESAMPLES = 1_000


@dataclass(frozen=True)
class BinaryResult(ModelResult[Threshold, BinaryAssessment]):
    class_index: int | None = None
    """Of the class or label; None when the truth is binary."""
    pinned: Threshold | None = None
    """A rule that stands in for whatever the settings say."""

    task = "binary"
    page = "explore"
    key_metrics = ("auc", "recall", "precision", "flagged_share", "cost_per_row")
    basis = "best"

    @property
    def ranking(self) -> Ranking:
        return Ranking.of(self.rows, self.model, self.class_index)

    @cached_property
    def objective(self) -> Objective:
        settings = self.settings if self.class_index is None else self.settings.for_classes
        return replace(settings.objective(self.rows.cases), goal=settings.goal_for(self.ranking.name))

    @property
    def is_advised(self) -> bool:
        return self.settings.recommend or self.ranking.name in self.settings.advised_names

    @property
    def essential(self) -> Self:
        """A class or label also does without the others' rules, so that its advice is kept while those move."""
        result = super().essential
        if self.class_index is None:
            return result
        own = self.ranking.name
        thresholds = {name: value for name, value in self.settings.thresholds.items() if name == own}
        goals = {name: goal for name, goal in self.settings.goals.items() if name == own}
        return replace(result, settings=replace(result.settings, thresholds=thresholds, goals=goals))

    def require_sound(self) -> None:
        objective = self.objective
        for cell, name in objective.columns:
            pricing.require_amounts(self.rows.data, cell, name)
        if objective.review is None:
            return
        if not self.ranking.has_scores:
            raise CutlineError("review_needs_scores", model=self.model.name)
        if objective.goal not in (None, "cost"):
            raise CutlineError("review_with_goal", goal=Phrase(f"goal.{objective.goal}"))
        of_both_ends = [name for name in objective.limits.active if name in LIMITS_OF_BOTH_ENDS]
        if of_both_ends:
            raise CutlineError("review_with_limit", limits=describe(objective, of_both_ends))

    @property
    def is_as_predicted(self) -> bool:
        """A label's predicted column decides until a threshold or a goal is set for it."""
        if self.pinned or self.is_advised:
            return isinstance(self.rule, AsPredicted)
        if not self.ranking.has_scores:
            return True
        if self.rows.data.task != "multilabel" or self.model.predicted is None:
            return False
        return self.objective.goal is None and self.settings.threshold_for(self.ranking.name) is None

    @property
    def as_decisions(self) -> Self:
        """The same, with the model's predicted column and none of its scores."""
        return replace(self, model=decisions_only(self.model)) if self.ranking.has_scores else self

    def _find_rule(self) -> Threshold:
        return self.pinned or super()._find_rule()

    def under(self, rule: Threshold) -> Self:
        return replace(self, pinned=rule)

    def advise(self) -> Advice[Threshold]:
        return advise(self)

    def choose(self, rows: Rows) -> Threshold:
        if self.is_as_predicted:
            return AsPredicted(self.as_decisions.ranking.on(self.parts.choosing))
        rule = self.threshold_on(rows)
        if rows is self.parts.choosing:
            return shortened(rule, self._on_every_part)
        if rule.unpromised and self.rule.objective:
            # The other folds alone are too few to promise, so they choose as strictly as all rows did.
            rule = chosen_rule(rule.ranking, choose(rule.ranking, self.rule.objective))
        # A fold's rule is kept, and must not keep the other folds' sorted rows alive.
        return replace(rule, ranking=self.rule.ranking)

    def threshold_on(self, rows: Rows) -> Threshold:
        name = self.ranking.name
        given_low = self.settings.thresholds.get(review_name(name), self.settings.review_from)
        return find_threshold(self.ranking.on(rows), self.objective, self.settings.threshold_for(name), given_low)

    @property
    def _on_every_part(self) -> list[Ranking]:
        return [self.ranking.on(side) for side in self.parts.sides]

    def shown_thresholds(self, thresholds: Floats) -> list[str]:
        """Each with enough digits for every part of the split."""
        return self.ranking.shown_thresholds(thresholds, self._on_every_part)

    def assess(self, rule: Threshold, rows: Rows) -> BinaryAssessment:
        return BinaryAssessment(rule, self.ranking.on(rows), self.objective)

    @cached_property
    def on_choosing_rows(self) -> BinaryAssessment:
        return self.assess(self.rule, self.parts.choosing) if self.parts.is_held_out else self.measured

    @property
    def fitted(self) -> dict[str, float]:
        return self.rule.saved if self.rule.objective else {}

    @property
    def conflicts(self) -> dict[str, tuple[float, Phrase]]:
        why = self.rule.conflict or self.rule.unpromised
        return {name: (value, why) for name, value in self.rule.saved.items()} if why else {}

    def choosing(self, goal: Goal) -> Self:
        """The same model at its exact best threshold by this goal, whatever is set."""
        settings = self.settings.choosing(goal)
        if settings == self.settings and self.pinned is None:
            return self
        return replace(self, settings=settings, pinned=None)

    @cached_property
    def at_its_best(self) -> Self:
        """At its cheapest rule within the limits."""
        return self.choosing("cost") if self.ranking.has_scores else self

    @property
    def cheapest(self) -> BinaryAssessment | None:
        """The assessment of that rule; None if no rule meets the limits."""
        best = self.at_its_best
        if best.conflicts or (not self.ranking.has_scores and best.measured.unmet):
            return None
        return best.measured

    @property
    def least_cost(self) -> float:
        return self.cheapest.cost_per_row if self.cheapest else math.inf

    @property
    def cost_in_use(self) -> float | None:
        if self.rule.origin in ("default", "youden"):
            return None
        return math.inf if self.conflicts else self.measured.cost_per_row

    @property
    def optimism(self) -> float:
        return self.estimate.metrics["cost_per_row"] - self.measured.cost_per_row if self.estimate else 0.0

    @property
    def right_rows(self) -> Bools:
        return self.measured.right

    def against(self, other: Self) -> dict[str, float]:
        return self.paired_decisions(other)

    @property
    def rarest_class(self) -> float:
        return min(self.ranking.observed)

    def interval(self, key: str) -> Interval | None:
        if key in CALIBRATION_METRICS:
            return calibration_estimate(self.ranking, key).interval if self.ranking.has_probabilities else None
        if key in self.measured.intervals:
            return self.measured.intervals[key]
        if key == "fnr":
            return self.measured.intervals["recall"].scaled(-1, 1)
        return self.measured.outcomes.drawn_interval(key) if follows_from_counts(key) else None

    def search_widening(self, key: str) -> float:
        if self.rule.choice is None or self.parts.is_held_out or not screening.is_movable(key):
            return 1.0
        return screening.critical_value(key, self.rule.choice.log_range) / Z_95

    def figure(self, key: str) -> float:
        metrics = self.measured.metrics
        return metrics[key] if key in metrics else self.measured.outcomes.figure(key)

    def expected_figure(self, key: str) -> float:
        if key in self.measured.metrics or self.estimate is None:
            return super().expected_figure(key)
        return replace(self.measured.outcomes, counts=self.estimate.counts).figure(key)

    @property
    def before_recalibration(self) -> "BinaryResult | None":
        return replace(self, model=self.model.raw) if self.model.raw else None

    def bootstrap(self, resamples: int = RESAMPLES) -> ChoiceBootstrap | None:
        """Only for a threshold that was chosen on the measured rows, with no folds to check it."""
        fitted = self.rule.objective
        if fitted is None or self.parts.is_held_out or self.parts.folds or self.rule.conflict:
            return None
        if self.rule.origin == "recommended":
            return None
        if not fitted.is_plain:
            return resampled_choice(self.ranking, fitted)
        prevalence = self.ranking.usable(self.objective.prevalence)
        goal = fitted.goal or "cost"
        threshold = self.measured.point.threshold
        return _bootstrap(self.ranking, threshold, goal, fitted.costs, prevalence, fitted.limits, resamples)

    def cross_fitted(self) -> NewData:
        added = Outcomes.added([fold.outcomes for fold in self.folds])
        # The folds' thresholds differ from the one to be used, so their own intervals alone would cover too seldom.
        measured = self.measured.outcomes.intervals
        intervals = {key: interval.spanning(measured[key]) for key, interval in added.intervals.items()}
        new_data = NewData("folds", added.metrics, intervals)
        if self.objective.is_plain:
            return new_data
        costs = np.zeros(self.rows.data.rows)
        for fold in self.folds:
            costs[fold.rows.index] = fold.row_costs
        return new_data.with_figure("cost_per_row", self.measured.sample.mean(self.rows.take(costs)), self.measured)

    def out_of_bag(self) -> NewData | None:
        bootstrap = self.bootstrap()
        if bootstrap is None or bootstrap.out_of_bag is None:
            return None
        outcomes = self.measured.outcomes
        intervals = outcomes.intervals_reaching(bootstrap.out_of_bag)
        if not self.rows.is_sampled:  # no resample has a heavy row that the sample lacks
            intervals["cost_per_row"] = bootstrap.cost
        new_data = NewData("bootstrap", replace(outcomes, counts=bootstrap.out_of_bag).metrics, intervals)
        if self.objective.is_plain:
            return new_data
        return new_data.with_figure("cost_per_row", bootstrap.out_of_bag_cost, self.measured)

    def less_optimism(self) -> NewData:
        assert self.rule.choice is not None
        optimism = self.rule.choice.optimism
        measured = self.measured
        point = measured.point
        tp = max(point.tp - optimism.recall * point.positives, 0.0)
        fp = min(point.fp + optimism.fpr * point.negatives, point.negatives)
        counts = Confusion(tp, fp, point.positives - tp, point.negatives - fp)
        if not 0 < point.flagged < point.total and self.rule.low is None:
            counts = point  # a rule that ignores the scores owes nothing to them
        outcomes = measured.outcomes
        new_data = NewData("bootstrap", replace(outcomes, counts=counts).metrics, outcomes.intervals_reaching(counts))
        if self.objective.is_plain:
            return new_data
        return new_data.with_figure("cost_per_row", measured.cost_per_row + optimism.cost_per_row, measured)

    @cached_property
    def projection(self) -> Projection:
        return Projection(self.measured, self.on_choosing_rows, self.new_data, self.bootstrap(), self.cheapest)

    @cached_property
    def guarantee(self) -> Guarantee:
        return guarantee_of(self.on_choosing_rows, self.measured)

    @property
    def plain_choice(self) -> BinaryAssessment | None:
        """What would be chosen if the limits only had to hold on the choosing rows; None without a promise."""
        if not (self.guarantee.promised and self.rule.origin in ("chosen", "recommended")):
            return None
        return replace(self, settings=self.settings.without("confidence"), pinned=None).measured

    @cached_property
    def calibration(self) -> Calibration | None:
        return calibration_of(self.measured) if self.ranking.has_probabilities else None

    def segments_of(self, column: str, groups: list[Rows]) -> Segments:
        return binary_segments(column, self.measured, [self.assess(self.rule, rows) for rows in groups])

    @property
    def notes(self) -> list[Note]:
        notes = self.measured.notes + self.rule_notes
        if self.ranking.has_probabilities and self.ranking.losses.certain_and_wrong:
            judged = self.ranking.judged
            count = self.rows.observations_among(np.where(judged.truth, judged.values == 0, judged.values == 1))
            notes.append(note("certain_and_wrong", model=self.ranking.name, count=count))
        return notes

    @property
    def rule_notes(self) -> list[Note]:
        notes = rule_notes(self.on_choosing_rows, self.measured, self.guarantee)
        if self.is_advised and self.advice.conflict:
            values = {"model": self.ranking.name, "rules": self.advice.conflict}
            code = "requirements_conflict" if len(self.advice.conflict) > 1 else "requirement_out_of_reach"
            notes.append(Note(code, values, is_urgent=True))
        if self.is_advised and self.advice.on_baseline:
            notes.append(note("baseline_not_followed", rules=self.advice.on_baseline))
        return notes

    def details(self) -> dict[str, Any]:
        plain_choice = self.plain_choice
        return {
            "threshold_origin": self.rule.origin,
            "outlook": self.projection.details(),
            "assurance": vars(self.guarantee) | {"plain_choice": plain_choice.metrics if plain_choice else None},
            "calibration": self.calibration,
            "smooth_calibration": smooth_calibration(self.ranking) if self.ranking.has_probabilities else None,
            "recalibration": self._recalibration_details(),
            "band": self._band_details(),
        }

    def _recalibration_details(self) -> dict[str, Any] | None:
        before = self.before_recalibration
        if before is None:
            return None
        return {**vars(self.model.line), "threshold_in_file": self.rule.raw_shown[0], "before": before.measured.metrics}

    def _band_details(self) -> dict[str, float] | None:
        if self.rule.low is None:
            return None
        high, low = map(self.ranking.in_file_units, self.rule.candidate_ends)
        flagged = self.measured.ends[0]
        reached = self.measured.ends[1]
        return {
            "low": low,
            "high": high,
            "reviewed_share": self.measured.reviewed_share,
            "cost_per_row": self.measured.cost_per_row,
            "reviewed_positives": reached.tp - flagged.tp,
            "reviewed_negatives": reached.fp - flagged.fp,
        }


@cached(keep=16)
def _bootstrap(
    ranking: Ranking,
    threshold: float,
    goal: Goal,
    costs: Costs,
    prevalence: float | None,
    limits: Constraints,
    resamples: int,
) -> ChoiceBootstrap:
    chosen = ranking.curve.at(threshold)
    return bootstrap_choice(
        ranking.curve, goal, costs, prevalence, limits, resamples=resamples, chosen=chosen, clusters=ranking.clustered
    )
