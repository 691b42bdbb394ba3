"""The binary task, which also serves a class or a label against the rest."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from cutline.analysis.checks.calibration import Calibration, calibration_of
from cutline.analysis.checks.segments import Segments, binary_segments
from cutline.analysis.objective import Objective
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.choosing import choose, threshold_for
from cutline.analysis.rules.formula import Formula, in_raw_units, threshold_term
from cutline.analysis.rules.kinds import Threshold, as_words, review_name
from cutline.analysis.rules.limits import LIMITED_RATES, describe
from cutline.analysis.rules.priced_choice import resampled_choice
from cutline.analysis.scores import pricing
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.settings import CELLS, COST_COLUMNS, Settings
from cutline.analysis.tasks.binary.assessment import BinaryAssessment
from cutline.analysis.tasks.binary.guarantee import Guarantee, guarantee_of
from cutline.analysis.tasks.binary.outcomes import Outcomes
from cutline.analysis.tasks.binary.projection import Projection
from cutline.analysis.tasks.result import ModelResult, NewData
from cutline.intake.terms import constant
from cutline.text import Phrase
from cutline.text.messages import CutlineError, Note, note
from cutline.text.numbers import percent
from metrics_core import Interval, bootstrap_choice
from metrics_core.bootstrap import ChoiceBootstrap
from metrics_core.caching import cached_property
from metrics_core.choice import GOALS
from metrics_core.inputs import Bools, Floats

RESAMPLES = 1_000
REVIEW_OPTIONS = frozenset({"cost_review", "max_reviewed", "review_from"})
THRESHOLD_OPTIONS = frozenset(
    {"threshold", "thresholds", "choose", "prevalence", "confidence", "max_flagged_count", "beta", *LIMITED_RATES}
    | {f"cost_{cell}" for cell in CELLS}
)


@dataclass(frozen=True, eq=False)
class BinaryResult(ModelResult[Threshold, BinaryAssessment]):
    class_index: int | None = None

    page = "explore"
    key_metrics = ("auc", "recall", "precision", "flagged_share", "cost_per_row")
    options = THRESHOLD_OPTIONS | {"max_fpr", "volume", "period", "unit", "by_stakes", "recalibrate", *COST_COLUMNS}

    @classmethod
    def usable(cls, settings: Settings) -> frozenset[str]:
        return cls.options if settings.cost_review is None else cls.options | REVIEW_OPTIONS

    @cached_property
    def objective(self) -> Objective:
        return (self.settings if self.class_index is None else self.settings.for_classes).objective(self.rows.cases)

    def require_sound(self) -> None:
        for cell, name in self.objective.columns:
            self.rows.memo.get(("amounts", cell, name), partial(pricing.require_amounts, self.rows.data, cell, name))
        if self.objective.review is None:
            return
        if not self.ranking.has_scores:
            raise CutlineError("review_needs_scores", model=self.model.name)
        if self.objective.goal not in (None, "cost"):
            raise CutlineError("review_with_goal", goal=Phrase(f"goal.{self.objective.goal}"))
        if joint := [name for name in self.objective.limits.active if name in ("min_precision", "max_flagged")]:
            raise CutlineError("review_with_limit", limits=describe(self.objective, joint))

    def choose(self, rows: Rows) -> Threshold:
        ranking = self.ranking.on(rows)
        low = self.settings.thresholds.get(review_name(ranking.name), self.settings.review_from)
        rule = threshold_for(ranking, self.objective, self.settings.threshold_for(ranking.name), low)
        if rule.unpromised and rows.rest_of and self.rule.objective:
            # The other folds alone are too few to promise, so they choose as strictly as all rows did.
            return choose(ranking, self.rule.objective)
        return self._typeable(rule) if rows is self.parts.choosing else rule

    def _typeable(self, rule: Threshold) -> Threshold:
        if rule.objective is None:
            return rule
        review, shown = rule.objective.review, self.shown_thresholds(np.array(rule.ends))
        given = (review.high, review.low) if review else (None, None)
        high, low = (own if end is None else self.ranking.written(end) for own, end in zip(shown, given, strict=True))
        return replace(rule, shown=high, shown_low=low * bool(review))

    def shown_thresholds(self, thresholds: Floats) -> list[str]:
        """Each with enough digits for every part of the split."""
        return self.ranking.shown_thresholds(thresholds, [self.ranking.on(each) for each in self.parts.sides])

    def assess(self, rule: Threshold, rows: Rows) -> BinaryAssessment:
        return BinaryAssessment(rule, self.ranking.on(rows), self.objective)

    @property
    def ranking(self) -> Ranking:
        return Ranking.of(self.rows, self.model, self.class_index)

    @cached_property
    def on_choosing_rows(self) -> BinaryAssessment:
        return self.assess(self.rule, self.parts.choosing) if self.parts.is_held_out else self.measured

    @property
    def fitted(self) -> dict[str, float]:
        return self._ends if self.rule.objective else {}

    @property
    def _ends(self) -> dict[str, float]:
        """As they would be given among the thresholds."""
        ends = {self.ranking.name: self.rule.value, review_name(self.ranking.name): self.rule.low}
        return {name: self.ranking.in_file_units(each) for name, each in ends.items() if each is not None}

    @cached_property
    def at_its_best(self) -> Self:
        """Its own cheapest threshold, unless one was set or chosen."""
        is_open = self.rule.origin in ("default", "youden")
        return replace(self, settings=replace(self.settings, choose="cost")) if is_open else self

    @property
    def least_cost(self) -> float:
        return math.inf if self.at_its_best.conflicts else self.at_its_best.measured.cost_per_row

    def decides_like(self, other: Self) -> bool:
        return all(self.measured.ends[end].flagged == other.measured.ends[end].flagged for end in (0, 1))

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
        return min(self.measured.point.positives, self.measured.point.negatives)

    def interval(self, key: str) -> Interval | None:
        outcomes, known = self.measured.outcomes, self.measured.intervals
        if key.startswith("calibration_"):
            return self.calibration.line[key].interval if self.calibration else None
        return known.get(key) or (outcomes.drawn_interval(key) if key in outcomes.metrics else None)

    @property
    def formula(self) -> Formula:
        ranking = self.ranking
        classes = constant(ranking.positive), constant(ranking.negative or f"not {ranking.positive}")
        return Formula({self.decision_column: threshold_term(ranking, self.rule, *classes)})

    @property
    def before_recalibration(self) -> "BinaryResult | None":
        return replace(self, model=self.model.raw) if self.model.raw else None

    @property
    def raw_thresholds(self) -> list[str]:
        """The ends on the file's own scale, if the scores are recalibrated."""
        return [in_raw_units(self.ranking, each) for each in self.rule.ends] if self.model.raw else []

    @cached_property
    def cheapest(self) -> BinaryAssessment | None:
        """The rule that is cheapest within the limits on the choosing rows, whatever threshold is set; if any is."""
        if not self.ranking.has_scores:
            return None if self.measured.unmet else self.measured
        rule = choose(self.on_choosing_rows.ranking, replace(self.objective, goal="cost"))
        return None if rule.conflict or rule.unpromised else self.assess(self._typeable(rule), self.rows)

    def bootstrap(self, resamples: int = RESAMPLES) -> ChoiceBootstrap | None:
        """Only for a threshold that was chosen on the measured rows, with no folds to check it."""
        fitted, ranking = self.rule.objective, self.ranking
        if fitted is None or self.parts.is_held_out or self.parts.folds or self.rule.conflict:
            return None
        if not fitted.is_plain:
            is_testable = ranking.curve.untestable is None
            return ranking.memo.get(
                ("bootstrap", fitted), lambda: resampled_choice(ranking, fitted) if is_testable else None
            )
        arguments = fitted.goal or "cost", fitted.costs, ranking.usable(self.objective.prevalence), fitted.limits
        resample = partial(bootstrap_choice, ranking.curve, *arguments, resamples=resamples, chosen=self.measured.point)
        return ranking.memo.get(("bootstrap", arguments, resamples), lambda: resample(clusters=ranking.clustered))

    def cross_fitted(self) -> NewData:
        added = Outcomes.added([each.outcomes for each in self.folds])
        # The folds' thresholds differ from the one to be used, so their own intervals alone would cover too seldom.
        own = self.measured.outcomes.intervals
        found = NewData("folds", added.metrics, {key: each.spanning(own[key]) for key, each in added.intervals.items()})
        if self.objective.is_plain:
            return found
        costs = np.zeros(self.rows.data.rows)
        for each in self.folds:
            costs[each.rows.index] = each.row_costs
        return self._with_cost(found, self.measured.sample.mean(self.rows.take(costs)))

    def _with_cost(self, found: NewData, cost: float) -> NewData:
        """Where the counts do not give it. The rows' own interval is stretched to where it would lie around this."""
        own = self.measured.intervals["cost_per_row"]
        interval = own.spanning(own.scaled(1, cost - self.measured.cost_per_row))
        return NewData(
            found.method, found.metrics | {"cost_per_row": cost}, found.intervals | {"cost_per_row": interval}
        )

    def out_of_bag(self) -> NewData | None:
        bootstrap, own = self.bootstrap(), self.measured.outcomes
        if bootstrap is None or bootstrap.out_of_bag is None:
            return None
        intervals = own.intervals_reaching(bootstrap.out_of_bag) | {"cost_per_row": bootstrap.cost}
        found = NewData("bootstrap", replace(own, counts=bootstrap.out_of_bag).metrics, intervals)
        return found if self.objective.is_plain else self._with_cost(found, bootstrap.out_of_bag_cost)

    @cached_property
    def projection(self) -> Projection:
        return Projection(self.measured, self.on_choosing_rows, self.new_data, self.bootstrap(), self.cheapest)

    @cached_property
    def guarantee(self) -> Guarantee:
        return guarantee_of(self.on_choosing_rows, self.measured)

    @property
    def plain_choice(self) -> BinaryAssessment | None:
        """What would be chosen if the limits only had to hold on the choosing rows; None without a promise."""
        if not (self.guarantee.promised and self.rule.origin == "chosen"):
            return None
        rule = choose(self.on_choosing_rows.ranking, replace(self.objective, confidence=None))
        return self.assess(self._typeable(rule), self.rows)

    @cached_property
    def calibration(self) -> Calibration | None:
        return calibration_of(self.measured) if self.ranking.has_probabilities else None

    def segments_of(self, column: str, groups: list[Rows]) -> Segments:
        return binary_segments(column, self.measured, [self.assess(self.rule, rows) for rows in groups])

    @property
    def conflicts(self) -> dict[str, tuple[float, Phrase]]:
        why = self.rule.conflict or self.rule.unpromised
        return {name: (each, why) for name, each in self._ends.items()} if why else {}

    @property
    def notes(self) -> list[Note]:
        name = self.ranking.name
        certain = self.ranking.has_probabilities and self.ranking.losses.certain_and_wrong
        return (
            self.measured.notes
            + self.rule_notes
            + [note("certain_and_wrong", model=name, count=certain)] * bool(certain)
        )

    @property
    def rule_notes(self) -> list[Note]:
        """How far the way that the threshold was found can be trusted."""
        name, choosing, guarantee = self.ranking.name, self.parts.choosing, self.guarantee
        is_held_out = bool(self.fitted) and self.parts.is_held_out
        found = {
            "chosen_on_training_rows": is_held_out and choosing.is_training,
            "chosen_on_one_class": is_held_out and not self.on_choosing_rows.ranking.has_both_classes,
        }
        notes = [note(code, part=choosing.name) for code, applies in found.items() if applies]
        if self.rule.tied and self.rule.origin == "chosen":
            notes.append(note("tied_thresholds", model=name, threshold=as_words(self.rule.shown), other=self.rule.tied))
        if self._is_given_but_best:
            notes.append(note("threshold_fits_rows", model=name))
        about = {"model": name, "confidence": percent(guarantee.confidence or 0), "part": self.rows.name}
        for kind in ("promised", "unproven", "contradicted", "binding"):
            if names := getattr(guarantee, kind):
                notes.append(note(f"limits_{kind}", limits=describe(self.objective, names), **about))
        return notes

    @property
    def _is_given_but_best(self) -> bool:
        """A set threshold that is also the best one here was probably picked on these rows."""
        point = self.measured.point
        if (
            self.rule.origin != "given"
            or self.rule.low is not None
            or not 0 < point.flagged < point.total
            or self.ranking.curve.has_at_most(20)
        ):
            return False
        best = (choose(self.ranking, replace(self.objective, goal=goal)) for goal in GOALS)
        return any(not each.conflict and self.ranking.curve.at(each.value).flagged == point.flagged for each in best)

    def details(self) -> dict[str, Any]:
        plain, before = self.plain_choice, self.before_recalibration
        return {
            "threshold_origin": self.rule.origin,
            "outlook": self.projection.details(),
            "assurance": vars(self.guarantee) | {"plain_choice": plain and plain.metrics},
            "calibration": self.calibration,
            "recalibration": before
            and {
                **vars(self.model.line),
                "threshold_in_file": self.raw_thresholds[0],
                "before": before.measured.metrics,
            },
            "band": None if self.rule.low is None else self._band(),
        }

    def _band(self) -> dict[str, float]:
        own, (high, low) = self.measured, map(self.ranking.in_file_units, self.rule.ends)
        reviewed = {
            "reviewed_positives": own.ends[1].tp - own.ends[0].tp,
            "reviewed_negatives": own.ends[1].fp - own.ends[0].fp,
        }
        return {
            "low": low,
            "high": high,
            "reviewed_share": own.reviewed_share,
            "cost_per_row": own.cost_per_row,
        } | reviewed
