"""One model at one threshold."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from cutline.analysis.problem import Problem
from cutline.analysis.settings import Settings
from cutline.messages import Note, note
from cutline.text import Phrase
from cutline.text.numbers import exact, percent, rate
from metrics_core import Confusion, Constraints, InfeasibleError, Interval, OperatingPoint, Undefined
from metrics_core.choice import Goal, Tally
from metrics_core.rate_intervals import rate_intervals
from metrics_core.undefined import Reason

Origin = Literal["given", "chosen", "default", "youden", "decisions"]

_RATES = (
    *("accuracy", "error_rate", "balanced_accuracy", "precision", "recall", "specificity", "npv", "f1"),
    *("mcc", "kappa", "flagged_share"),
)


@dataclass(frozen=True, eq=False)
class BinaryResult:
    problem: Problem
    settings: Settings
    point: OperatingPoint
    """The file's own counts."""
    origin: Origin
    conflict: tuple[str, ...] = ()
    """Constraints that cannot hold together; `point` is then the nearest to meeting them."""

    @property
    def prevalence(self) -> float | None:
        return usable_prevalence(self.problem, self.settings)

    @property
    def deployed(self) -> Confusion:
        """The matrix at the deployment prevalence."""
        return self.point.at_prevalence(self.prevalence)

    @property
    def constraints(self) -> Constraints:
        return self.settings.constraints(self.problem.cases)

    @property
    def shown_threshold(self) -> str:
        if self.origin in ("given", "default"):
            return exact(self.point.threshold)
        return self.problem.shown_thresholds(np.array([self.point.threshold]))[0]

    @property
    def cost_per_row(self) -> float:
        return self.settings.costs.per_row(self.deployed)

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        return rate_intervals(self.point, self.prevalence, self.problem.curve.counted)

    @property
    def unmet(self) -> tuple[str, ...]:
        tally = Tally.of(self.problem.curve.points_at([self.point.threshold]).at_prevalence(self.prevalence))
        return tuple(name for name, limit in self.constraints.active.items() if tally.shortfall(name, limit).any())

    def describe(self, constraints: tuple[str, ...]) -> tuple[Phrase, ...]:
        limits = self.constraints.active
        return tuple(Phrase(f"constraint.{name}", {"limit": percent(limits[name])}) for name in constraints)

    @cached_property
    def metrics(self) -> dict[str, float]:
        point, deployed, costs = self.point, self.deployed, self.settings.costs
        return {
            "threshold": point.threshold if self.problem.has_scores else Undefined("no_scores"),
            **{cell: getattr(point, cell) for cell in ("tp", "fp", "fn", "tn")},
            **{name: getattr(deployed, name) for name in _RATES},
            "f_beta": deployed.f_beta(self.settings.beta),
            "cost_per_row": self.cost_per_row,
            "probability_cost": costs.probability_cost(deployed.prevalence),
            "normalized_cost": costs.normalized(deployed),
            **ranking_metrics(self.problem, self.settings.max_fpr),
            **self._probability_metrics(),
        }

    def _probability_metrics(self) -> dict[str, float]:
        if not self.problem.has_probabilities:
            reason: Reason = "not_probabilities" if self.problem.has_scores else "no_scores"
            return dict.fromkeys(("brier", "log_loss", "net_benefit"), Undefined(reason))
        losses = self.problem.losses
        net_benefit = self.point.net_benefit(self.point.threshold)
        return {"brier": losses.brier, "log_loss": losses.log_loss, "net_benefit": net_benefit}

    @property
    def notes(self) -> list[Note]:
        notes = _problem_notes(self.problem)
        if self.origin == "youden":
            notes.append(note("youden_threshold", model=self.problem.name, threshold=self.shown_threshold))
        if self.settings.prevalence is not None and self.prevalence is None:
            notes.append(note("prevalence_unused"))
        if self.prevalence is not None:
            notes.append(note("reweighted", prevalence=percent(self.prevalence)))
        if unmet := self.unmet:
            notes.append(note("constraints_unmet", model=self.problem.name, limits=self.describe(unmet)))
        return notes


def binary_result(problem: Problem, settings: Settings) -> BinaryResult:
    curve = problem.curve
    if not problem.has_scores:
        return BinaryResult(problem, settings, curve.at(1), "decisions")
    if (given := settings.thresholds.get(problem.name, settings.threshold)) is not None:
        return BinaryResult(problem, settings, curve.at(given), "given")
    if settings.choose is not None:
        point, conflict = best_point(problem, settings, settings.choose)
        return BinaryResult(problem, settings, point, "chosen", conflict)
    if curve.are_probabilities:
        return BinaryResult(problem, settings, curve.at(0.5), "default")
    return BinaryResult(problem, settings, curve.best("youden"), "youden")


def best_point(problem: Problem, settings: Settings, goal: Goal) -> tuple[OperatingPoint, tuple[str, ...]]:
    """The best point under the constraints, or the nearest with those that conflict."""
    arguments = goal, settings.costs, usable_prevalence(problem, settings), settings.constraints(problem.cases)

    def search() -> tuple[OperatingPoint, tuple[str, ...]]:
        try:
            return problem.curve.best(*arguments), ()
        except InfeasibleError as error:
            return error.nearest, error.conflict

    return problem.memo.get(("best", arguments), search)


def usable_prevalence(problem: Problem, settings: Settings) -> float | None:
    return settings.prevalence if problem.curve.missing_class is None else None


def ranking_metrics(problem: Problem, max_fpr: float | None) -> dict[str, float]:
    """What does not depend on the threshold."""
    curve = problem.curve
    partial: float = Undefined("not_requested")
    if max_fpr is not None:
        partial = problem.memo.get(("partial_auc", max_fpr), lambda: curve.partial_auc(max_fpr))
    metrics = {
        "auc": curve.auc,
        "auc_ci_low": curve.auc_interval.low,
        "auc_ci_high": curve.auc_interval.high,
        "partial_auc": partial,
        "average_precision": curve.average_precision,
        "break_even": curve.break_even,
        "rank_loss": curve.rank_loss,
        "rank_loss_all_pairs": curve.rank_loss_all_pairs,
        "cost_curve_area": curve.cost_curve_area,
    }
    return metrics if problem.has_scores else dict.fromkeys(metrics, Undefined("no_scores"))


def _problem_notes(problem: Problem) -> list[Note]:
    curve, name = problem.curve, problem.name
    low, high = curve.score_range
    is_scored = problem.has_scores
    found = (
        (not curve.positives.total, note("one_class", which=Phrase("phrase.no_positive", {"label": problem.positive}))),
        (
            not curve.negatives.total,
            note("one_class", which=Phrase("phrase.all_positive", {"label": problem.positive})),
        ),
        (not is_scored, note("decisions_only", model=name)),
        (
            is_scored and curve.auc < 0.5,
            note("auc_below_half", model=name, auc=rate(curve.auc), label=problem.positive),
        ),
        (is_scored and curve.auc == 1 and problem.cases >= 100, note("perfect", model=name)),
        (is_scored and curve.has_at_most(2) and {low, high} <= {-1, 0, 1, 2}, note("hard_labels", model=name)),
        (
            is_scored and not curve.are_probabilities,
            note("not_probabilities", model=name, low=_without_noise(low), high=_without_noise(high)),
        ),
        (not curve.counted, note("fractional_weights")),
    )
    return [each for applies, each in found if applies]


def _without_noise(score: float) -> str:
    """Without the last digits that float arithmetic leaves, unless they are what puts a score above 1."""
    rounded = float(f"{score:.12g}")
    return exact(score if rounded == 1 else rounded)
