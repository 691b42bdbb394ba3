"""One threshold on some rows."""

from dataclasses import dataclass

from cutline.analysis.objective import Objective
from cutline.analysis.policy import Threshold, describe
from cutline.analysis.ranking import Ranking
from cutline.messages import Note, note
from cutline.text import Phrase
from cutline.text.numbers import exact, percent, rate
from metrics_core import Confusion, Interval, OperatingPoint, Undefined
from metrics_core.caching import cached_property
from metrics_core.choice import Tally
from metrics_core.rate_intervals import cost_interval, rate_intervals
from metrics_core.undefined import Reason

CELLS = ("tp", "fp", "fn", "tn")
_RATES = (
    *("accuracy", "error_rate", "balanced_accuracy", "precision", "recall", "specificity", "npv", "f1"),
    *("mcc", "kappa", "flagged_share"),
)


@dataclass(frozen=True, eq=False)
class BinaryAssessment:
    policy: Threshold
    ranking: Ranking
    objective: Objective

    @cached_property
    def point(self) -> OperatingPoint:
        """The rows' own counts."""
        return self.ranking.curve.at(self.policy.value)

    @property
    def prevalence(self) -> float | None:
        return self.ranking.usable(self.objective.prevalence)

    @property
    def deployed(self) -> Confusion:
        """The matrix at the deployment prevalence."""
        return self.point.at_prevalence(self.prevalence)

    @property
    def cost_per_row(self) -> float:
        return self.objective.costs.per_row(self.deployed)

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        curve = self.ranking.curve
        return rate_intervals(self.point, self.prevalence, curve.counted) | {
            "cost_per_row": cost_interval(self.point, self.objective.costs, self.prevalence, curve.counted),
            "auc": curve.auc_interval if self.ranking.has_scores else Interval.undefined("no_scores"),
        }

    @property
    def unmet(self) -> tuple[str, ...]:
        tally = Tally.of(self.ranking.curve.points_at([self.policy.value]).at_prevalence(self.prevalence))
        return tuple(name for name, limit in self.objective.limits.active.items() if tally.shortfall(name, limit).any())

    @cached_property
    def metrics(self) -> dict[str, float]:
        deployed, costs = self.deployed, self.objective.costs
        return {
            "threshold": self.policy.value if self.ranking.has_scores else Undefined("no_scores"),
            **{cell: getattr(self.point, cell) for cell in CELLS},
            **{name: getattr(deployed, name) for name in _RATES},
            "f_beta": deployed.f_beta(self.objective.beta),
            "cost_per_row": self.cost_per_row,
            "probability_cost": costs.probability_cost(deployed.prevalence),
            "normalized_cost": costs.normalized(deployed),
            **self.ranking.metrics(self.objective.max_fpr),
            **self._probability_metrics(),
        }

    def _probability_metrics(self) -> dict[str, float]:
        if not self.ranking.has_probabilities:
            reason: Reason = "not_probabilities" if self.ranking.has_scores else "no_scores"
            return dict.fromkeys(("brier", "log_loss", "net_benefit"), Undefined(reason))
        losses, net_benefit = self.ranking.losses, self.point.net_benefit(self.policy.value)
        return {"brier": losses.brier, "log_loss": losses.log_loss, "net_benefit": net_benefit}

    @property
    def notes(self) -> list[Note]:
        notes, name = _ranking_notes(self.ranking), self.ranking.name
        if self.policy.origin == "youden":
            notes.append(note("youden_threshold", model=name, threshold=self.policy.shown))
        if self.objective.prevalence is not None and self.prevalence is None:
            notes.append(note("prevalence_unused"))
        if self.prevalence is not None:
            notes.append(note("reweighted", prevalence=percent(self.prevalence)))
        if unmet := self.unmet:
            notes.append(note("constraints_unmet", model=name, limits=describe(self.objective.limits, unmet)))
        return notes


def _ranking_notes(ranking: Ranking) -> list[Note]:
    curve, name, label, is_scored = ranking.curve, ranking.name, ranking.positive, ranking.has_scores
    low, high = curve.score_range
    only = Phrase("phrase.all_positive" if curve.positives.total else "phrase.no_positive", {"label": label})
    found = (
        (not ranking.has_both_classes, note("one_class", which=only)),
        (not is_scored, note("decisions_only", model=name)),
        (is_scored and curve.auc < 0.5, note("auc_below_half", model=name, auc=rate(curve.auc), label=label)),
        (is_scored and curve.auc == 1 and ranking.rows.cases >= 100, note("perfect", model=name)),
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
