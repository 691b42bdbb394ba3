"""The multiclass task."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from cutline.analysis.cache import cached, cached_property
from cutline.analysis.checks.segments import Segments
from cutline.analysis.metrics import METRICS
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.advice import Advice, paired_saving, rules_out_much_better
from cutline.analysis.rules.classes import ClassCosts, ClassRule
from cutline.analysis.rules.conditions import Condition
from cutline.analysis.settings import Settings
from cutline.analysis.tasks.binary.projection import FEW_POSITIVES
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.analysis.tasks.classes import class_notes, class_segments, rarest
from cutline.analysis.tasks.multiclass.assessment import MulticlassAssessment, assess_classes, class_scores
from cutline.analysis.tasks.required import with_requirements
from cutline.analysis.tasks.result import Baseline, ModelResult
from cutline.intake.cost_matrix import costs_by_class
from cutline.intake.predictions import Model, Predictions
from cutline.text.messages import CutlineError, Note, note
from metrics_core.inputs import Bools, Floats
from metrics_core.intervals import Estimate


@dataclass(frozen=True)
class MulticlassResult(ModelResult[ClassRule, MulticlassAssessment]):
    task = "multiclass"
    page = "multiclass"
    has_classes = True
    noun = "class"
    key_metrics = ("accuracy", "f1_macro", "auc_hand_till", "log_loss")

    @cached_property
    def _class_costs(self) -> ClassCosts | None:
        if not self.settings.cost_matrix:
            return None
        return ClassCosts.of(costs_by_class(self.settings.cost_matrix, self.rows.data))

    @property
    def costs(self) -> Floats | None:
        return self._class_costs.matrix if self._class_costs else None

    @property
    def has_probabilities(self) -> bool:
        return not np.isnan(class_scores(self.rows, self.model).log_loss)

    def choose(self, rows: Rows) -> ClassRule:
        if self._class_costs is None or self.settings.choose != "cost":
            return ClassRule(rows.data, self.model)
        if not self.has_probabilities:
            raise CutlineError("least_cost_needs_probabilities", model=self.model.name)
        return ClassRule(rows.data, self.model, self._class_costs)

    def advise(self) -> Advice[ClassRule]:
        return with_requirements(self._advice_by_cost(), self, self._figure_under)

    def _figure_under(self, condition: Condition, rule: ClassRule, rows: Rows) -> float:
        if condition.label is None:
            return self.assess(rule, rows).metrics[condition.metric]
        one_class = self._class_under(rule, condition.label, condition.metric)
        return replace(one_class, parts=replace(self.parts, measured=rows)).figure(condition.metric)

    def _advice_by_cost(self) -> Advice[ClassRule]:
        """The class of the least expected cost, if the rows show that it costs less than the model's own."""
        current = ClassRule(self.rows.data, self.model)
        if self._class_costs is None or not self.has_probabilities:
            return Advice("no_goal" if self._class_costs is None else "no_other", current, current)
        by_cost = ClassRule(self.rows.data, self.model, self._class_costs)
        evidence = self._saving(current, by_cost, self.parts.choosing)
        saving = self._saving(current, by_cost, self.rows)
        if current.origin == "default":
            if evidence.value > 0:
                return Advice("none_in_use", by_cost, current, saving)
            return Advice("default_will_do", current, current)
        if evidence.interval.low > 0:
            return Advice("worse", by_cost, current, saving)
        choosing = self.assess(current, self.parts.choosing)
        has_enough = rarest(choosing.classes, choosing.rows) >= FEW_POSITIVES
        is_sound = has_enough and rules_out_much_better(evidence.interval.high, choosing.cost_per_row)
        return Advice("sound" if is_sound else "cannot_tell", current, current)

    def _saving(self, before: ClassRule, after: ClassRule, rows: Rows) -> Estimate:
        savings = self.assess(before, rows).row_costs - self.assess(after, rows).row_costs
        return paired_saving(savings, rows.sample, float(np.ptp(np.asarray(self.costs))) / rows.cases)

    def for_class(self, name: str, key: str) -> BinaryResult:
        return self._class_under(self.rule, name, key)

    def _class_under(self, rule: ClassRule, name: str, key: str) -> BinaryResult:
        model = self.model if "scores" in METRICS[key].computed else _as_decided(self.rows.data, rule)
        return BinaryResult(self.parts, model, Settings(beta=self.settings.beta), self.rows.data.classes.index(name))

    def assess(self, rule: ClassRule, rows: Rows) -> MulticlassAssessment:
        return assess_classes(rows, rule, self._class_costs)

    @property
    def both_rules(self) -> list[MulticlassAssessment]:
        """The model's own class and, where there can be one, that of the least expected cost."""
        rules = [ClassRule(self.rows.data, self.model)]
        if self._class_costs and self.has_probabilities:
            rules.append(ClassRule(self.rows.data, self.model, self._class_costs))
        return [self.measured if rule == self.rule else self.assess(rule, self.rows) for rule in rules]

    @cached_property
    def without_model(self) -> Baseline | None:
        """Always the one class that is cheapest on the choosing rows."""
        costs = self.costs
        if costs is None:
            return None
        choosing = self.parts.choosing
        class_sizes = np.bincount(choosing.truth, choosing.weight, len(costs))
        cheapest = int((class_sizes @ costs).argmin())
        name = self.rows.data.classes[cheapest]
        return Baseline.of(name, costs[self.rows.truth, cheapest], self.measured.row_costs, self.rows.sample)

    def segments_of(self, column: str, groups: list[Rows]) -> Segments:
        return class_segments(column, "accuracy", self.measured, [self.assess(self.rule, rows) for rows in groups])

    @property
    def least_cost(self) -> float:
        return float(self.measured.cost_shares.sum())

    @property
    def right_rows(self) -> Bools:
        return self.measured.right

    def against(self, other: Self) -> dict[str, float]:
        differences = self.right_rows.astype(float) - other.right_rows
        interval = self.rows.sample.normal_interval(differences)
        return {
            "accuracy_difference": self.rows.sample.mean(differences),
            "accuracy_difference_ci_low": interval.low,
            "accuracy_difference_ci_high": interval.high,
            **self.paired_decisions(other),
        }

    @property
    def rarest_class(self) -> float:
        return rarest(self.measured.classes, self.rows)

    @property
    def notes(self) -> list[Note]:
        notes = class_notes(self.measured.classes) + self.measured.scores.notes
        for_thresholds = {"threshold", "thresholds", "goals", "prevalence"}
        if not self.rule.by_cost:
            for_thresholds.add("choose")
        if for_thresholds & self.settings.changed.keys() or self.objective.limits.active:
            notes.append(note("thresholds_unused"))
        return notes

    def details(self) -> dict[str, Any]:
        measured = self.measured
        return {
            "classes": [one.details(self.settings.beta) for one in measured.classes],
            "matrix": measured.matrix.counts,
            "mistakes": measured.mistakes,
            "commonest_share": measured.commonest_share,
            "decided_by": "cost" if self.rule.by_cost else "model",
            "without_model": self.without_model,
        }


@cached(keep=2)
def _as_decided(data: Predictions, rule: ClassRule) -> Model:
    """The rule's decisions as a model of their own."""
    return Model(rule.model.name, predicted=rule.decide(Rows(data)), sources=rule.model.sources)
