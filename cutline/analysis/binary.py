"""One threshold on some rows."""

from dataclasses import dataclass

from cutline.analysis.objective import Objective
from cutline.analysis.outcomes import Outcomes
from cutline.analysis.policy import Threshold, as_words, describe
from cutline.analysis.ranking import Ranking
from cutline.messages import Note, note
from cutline.text import Phrase
from cutline.text.numbers import amount, exact, percent, rate
from metrics_core import Confusion, Interval, OperatingPoint, Undefined
from metrics_core.caching import cached_property
from metrics_core.choice import Tally
from metrics_core.undefined import Reason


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
    def outcomes(self) -> Outcomes:
        by_cluster = self.ranking.cluster_cells(self.policy.value)
        return Outcomes(self.point, self.objective, self.ranking.curve.counted, by_cluster)

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        return self.outcomes.intervals | {"auc": self.ranking.auc_interval}

    @property
    def unmet(self) -> tuple[str, ...]:
        tally = Tally.of(self.ranking.curve.points_at([self.policy.value]).at_prevalence(self.prevalence))
        return tuple(name for name, limit in self.objective.limits.active.items() if tally.shortfall(name, limit).any())

    @cached_property
    def metrics(self) -> dict[str, float]:
        return {
            "threshold": self.ranking.in_file_units(self.policy.value)
            if self.ranking.has_scores
            else Undefined("no_scores"),
            **self.outcomes.metrics,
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
            notes.append(note("youden_threshold", model=name, threshold=as_words(self.policy.shown)))
        if self.objective.prevalence is not None and self.prevalence is None:
            notes.append(note("prevalence_unused"))
        if self.prevalence is not None:
            notes.append(note("reweighted", prevalence=percent(self.prevalence)))
        if unmet := self.unmet:
            notes.append(note("constraints_unmet", model=name, limits=describe(self.objective.limits, unmet)))
        return notes


def _ranking_notes(ranking: Ranking) -> list[Note]:
    curve, name, label, is_scored = ranking.curve, ranking.name, ranking.positive, ranking.has_scores
    low, high = ranking.score_range
    column = ranking.rows.data.column_of(ranking.model) if ranking.question is None and ranking.model.sign > 0 else None
    only = Phrase("phrase.all_positive" if curve.positives.total else "phrase.no_positive", {"label": label})
    found = (
        (not ranking.has_both_classes, note("one_class", which=only)),
        (not is_scored, note("decisions_only", model=name)),
        (
            is_scored and curve.auc < 0.5,
            note("auc_below_half", model=name, auc=rate(curve.auc), label=label, column=column),
        ),
        (is_scored and curve.auc == 1 and ranking.rows.cases >= 100, note("perfect", model=name)),
        (is_scored and low == high, note("constant_scores", model=name)),
        (
            is_scored and low < high and curve.has_at_most(2) and {low, high} <= {-1, 0, 1, 2},
            note("hard_labels", model=name),
        ),
        (
            is_scored and not ranking.has_probabilities and ranking.model.sign > 0,
            note("not_probabilities", model=name, low=_range_end(low), high=_range_end(high)),
        ),
        (not curve.counted, note("fractional_weights")),
    )
    return [each for applies, each in found if applies]


def _range_end(score: float) -> str:
    """Rounded, unless the last digits are what puts a score above 1."""
    return exact(score) if amount(score) == "1" else amount(score)
