"""The binary task, which also serves a class or a label against the rest."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from cutline.analysis.assurance import Assurance, assurance_of
from cutline.analysis.binary import BinaryAssessment
from cutline.analysis.calibration import Calibration, calibration_of
from cutline.analysis.outcomes import CELLS, Outcomes
from cutline.analysis.outlook import Outlook
from cutline.analysis.policy import (
    LIMITED_RATES,
    Threshold,
    allowed,
    as_words,
    candidates,
    choose,
    describe,
    threshold_for,
)
from cutline.analysis.ranking import Ranking
from cutline.analysis.result import ModelResult, NewData
from cutline.analysis.rows import Rows
from cutline.analysis.segments import Segments, binary_segments
from cutline.messages import Note, note
from cutline.text import Phrase
from cutline.text.numbers import percent
from metrics_core import bootstrap_choice
from metrics_core.bootstrap import ChoiceBootstrap
from metrics_core.caching import cached_property
from metrics_core.choice import GOALS
from metrics_core.inputs import Bools, Floats
from metrics_core.points import Points

RESAMPLES = 1_000
THRESHOLD_OPTIONS = frozenset(
    {"threshold", "thresholds", "choose", "prevalence", "confidence", "max_flagged_count", "beta", *LIMITED_RATES}
    | {f"cost_{cell}" for cell in CELLS}
)


@dataclass(frozen=True, eq=False)
class BinaryResult(ModelResult[Threshold, BinaryAssessment]):
    question: int | None = None

    page = "explore"
    key_metrics = ("auc", "recall", "precision", "flagged_share", "cost_per_row")
    options = THRESHOLD_OPTIONS | {"group", "max_fpr", "volume", "period", "unit"}

    def choose(self, rows: Rows) -> Threshold:
        ranking = self.ranking.on(rows)
        policy = threshold_for(ranking, self.objective, self.settings.threshold_for(ranking.name))
        if policy.unpromised and rows.rest_of and self.policy.objective:
            # The other folds alone are too few to promise, so they choose as strictly as all rows did.
            return choose(ranking, self.policy.objective)
        return self._typeable(policy) if rows is self.parts.choosing else policy

    def _typeable(self, policy: Threshold) -> Threshold:
        return replace(policy, shown=self.shown_thresholds(np.array([policy.value]))[0]) if policy.objective else policy

    def shown_thresholds(self, thresholds: Floats) -> list[str]:
        """Each with enough digits for every part of the split."""
        return self.ranking.shown_thresholds(thresholds, [self.ranking.on(each) for each in self.parts.sides])

    def allows(self, thresholds: Floats) -> Bools:
        """Which of these falling thresholds meet the limits, or can promise them, on the choosing rows."""
        ranking = self.ranking.on(self.parts.choosing)
        return allowed(ranking, self.objective, ranking.curve.points_at(thresholds))

    @property
    def candidates(self) -> Points:
        """The points of the choosing rows that are the cheapest within the limits at some costs."""
        return candidates(self.ranking.on(self.parts.choosing), self.objective)

    def assess(self, policy: Threshold, rows: Rows) -> BinaryAssessment:
        return BinaryAssessment(policy, self.ranking.on(rows), self.objective)

    @property
    def ranking(self) -> Ranking:
        return Ranking.of(self.rows, self.model, self.question)

    @cached_property
    def on_choosing_rows(self) -> BinaryAssessment:
        return self.assess(self.policy, self.parts.choosing) if self.parts.is_held_out else self.measured

    @property
    def fitted(self) -> dict[str, float]:
        return {self.ranking.name: self.ranking.in_file_units(self.policy.value)} if self.policy.objective else {}

    @cached_property
    def cheapest(self) -> BinaryAssessment | None:
        """The rule that is cheapest within the limits on the choosing rows, whatever threshold is set; if any is."""
        if not self.ranking.has_scores:
            return None if self.measured.unmet else self.measured
        policy = choose(self.on_choosing_rows.ranking, replace(self.objective, goal="cost"))
        return None if policy.conflict or policy.unpromised else self.assess(self._typeable(policy), self.rows)

    def bootstrap(self, resamples: int = RESAMPLES) -> ChoiceBootstrap | None:
        """Only for a threshold that was chosen on the measured rows, with no folds to check it."""
        fitted, ranking = self.policy.objective, self.ranking
        if fitted is None or self.parts.is_held_out or self.parts.folds or self.policy.conflict:
            return None
        arguments = fitted.goal or "cost", fitted.costs, ranking.usable(self.objective.prevalence), fitted.limits
        resample = partial(bootstrap_choice, ranking.curve, *arguments, resamples=resamples, chosen=self.measured.point)
        return ranking.memo.get(("bootstrap", arguments, resamples), lambda: resample(clusters=ranking.clustered))

    def cross_fitted(self) -> NewData:
        added = Outcomes.added([each.outcomes for each in self.folds])
        # The folds' thresholds differ from the one to be used, so their own intervals alone would cover too seldom.
        own = self.measured.outcomes.intervals
        return NewData("folds", added.metrics, {key: each.spanning(own[key]) for key, each in added.intervals.items()})

    def out_of_bag(self) -> NewData | None:
        bootstrap, own = self.bootstrap(), self.measured.outcomes
        if bootstrap is None or bootstrap.out_of_bag is None:
            return None
        intervals = own.intervals_reaching(bootstrap.out_of_bag) | {"cost_per_row": bootstrap.cost}
        return NewData("bootstrap", replace(own, counts=bootstrap.out_of_bag).metrics, intervals)

    @cached_property
    def outlook(self) -> Outlook:
        return Outlook(self.measured, self.on_choosing_rows, self.new_data, self.bootstrap(), self.cheapest)

    @cached_property
    def assurance(self) -> Assurance:
        return assurance_of(self.on_choosing_rows, self.measured)

    @property
    def plain_choice(self) -> BinaryAssessment | None:
        """What would be chosen if the limits only had to hold on the choosing rows; None without a promise."""
        if not (self.assurance.promised and self.policy.origin == "chosen"):
            return None
        policy = choose(self.on_choosing_rows.ranking, replace(self.objective, confidence=None))
        return self.assess(self._typeable(policy), self.rows)

    @cached_property
    def calibration(self) -> Calibration | None:
        return calibration_of(self.measured) if self.ranking.has_probabilities else None

    @cached_property
    def segments(self) -> Segments | None:
        if not (column := self.settings.group):
            return None
        return binary_segments(column, self.measured, [self.assess(self.policy, rows) for rows in self.rows.by(column)])

    @property
    def conflicts(self) -> dict[str, tuple[float, Phrase]]:
        why = self.policy.conflict or self.policy.unpromised
        return {self.ranking.name: (self.ranking.in_file_units(self.policy.value), why)} if why else {}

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
        name, choosing, assurance = self.ranking.name, self.parts.choosing, self.assurance
        is_held_out = bool(self.fitted) and self.parts.is_held_out
        found = {
            "chosen_on_training_rows": is_held_out and choosing.is_training,
            "chosen_on_one_class": is_held_out and not self.on_choosing_rows.ranking.has_both_classes,
        }
        notes = [note(code, part=choosing.name) for code, applies in found.items() if applies]
        if self.policy.tied and self.policy.origin == "chosen":
            notes.append(
                note("tied_thresholds", model=name, threshold=as_words(self.policy.shown), other=self.policy.tied)
            )
        if self._is_given_but_best:
            notes.append(note("threshold_fits_rows", model=name))
        about = {"model": name, "confidence": percent(assurance.confidence or 0), "part": self.rows.name}
        for kind in ("promised", "unproven", "contradicted", "binding"):
            if names := getattr(assurance, kind):
                notes.append(note(f"limits_{kind}", limits=describe(self.objective.limits, names), **about))
        return notes

    @property
    def _is_given_but_best(self) -> bool:
        """A set threshold that is also the best one here was probably picked on these rows."""
        point = self.measured.point
        if self.policy.origin != "given" or not 0 < point.flagged < point.total or self.ranking.curve.has_at_most(20):
            return False
        best = (choose(self.ranking, replace(self.objective, goal=goal)) for goal in GOALS)
        return any(not each.conflict and self.ranking.curve.at(each.value).flagged == point.flagged for each in best)

    def details(self) -> dict[str, Any]:
        plain = self.plain_choice
        return {
            "threshold_origin": self.policy.origin,
            "outlook": self.outlook.details(),
            "assurance": vars(self.assurance) | {"plain_choice": plain and plain.metrics},
            "calibration": self.calibration,
        }
