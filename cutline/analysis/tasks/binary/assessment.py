"""One threshold, or one band of two, on some rows."""

from dataclasses import dataclass, replace

import numpy as np

from cutline.analysis.cache import cached, cached_property
from cutline.analysis.metrics import measure, withheld
from cutline.analysis.objective import Objective
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.kinds import as_words
from cutline.analysis.rules.limits import describe
from cutline.analysis.rules.threshold import AsPredicted, Threshold
from cutline.analysis.scores import pricing
from cutline.analysis.scores.notes import ranking_notes
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.tasks.binary.outcomes import Outcomes
from cutline.text.messages import Note, note
from cutline.text.numbers import percent
from metrics_core import Confusion, Interval, OperatingPoint, Undefined
from metrics_core.choice import Tally
from metrics_core.inputs import Bools, Floats
from metrics_core.intervals import Estimate
from metrics_core.ledger import Ledger, Prices
from metrics_core.means import Sample
from metrics_core.net_benefit import net_benefit_interval
from metrics_core.points import Points
from metrics_core.rate_intervals import cost_interval
from metrics_core.undefined import ratio

# Among tp, fp, fn and tn.
_IS_POSITIVE_CELL = [True, False, True, False]


@dataclass(frozen=True, eq=False)
class BinaryAssessment:
    rule: Threshold
    ranking: Ranking
    objective: Objective

    @property
    def rows(self) -> Rows:
        return self.ranking.rows

    @property
    def decider(self) -> Ranking:
        """What the rule reads on these rows: the scores, or a predicted column beside them."""
        return self.ranking if self.rule.ranking.model is self.ranking.model else self.rule.ranking.on(self.rows)

    def at(self, threshold: float) -> "BinaryAssessment":
        """Another threshold on the same rows, with no review."""
        return replace(self, rule=Threshold(self.ranking, threshold))

    @cached_property
    def ends(self) -> Points:
        return self.decider.curve.points_at(self.rule.ends)

    @cached_property
    def point(self) -> OperatingPoint:
        """The rows' own counts, once those that are reviewed have been decided rightly."""
        high = self.ends[0]
        low = self.ends[1]
        return OperatingPoint(low.tp, high.fp, low.fn, high.tn, float(self.rule.candidate_ends[0]))

    @property
    def threshold(self) -> float:
        """In the file's units. For a chosen rule, the score at which the search stopped."""
        if isinstance(self.rule, AsPredicted):
            return Undefined("no_scores")
        return self.ranking.in_file_units(self.point.threshold)

    @property
    def prevalence(self) -> float | None:
        return self.ranking.usable(self.objective.prevalence)

    @property
    def deployed(self) -> Confusion:
        """The matrix at the deployment prevalence."""
        return self.point.at_prevalence(self.prevalence)

    @cached_property
    def ledger(self) -> Ledger:
        return pricing.ledger_at(self.decider, self.objective, self.ends)

    @property
    def cost_per_row(self) -> float:
        if self.objective.is_plain:
            return self.objective.costs.per_row(self.deployed)
        return self.ledger.per_row(self.prevalence).band_cost(self.objective.prices, 0, 1)

    @property
    def reviewed_share(self) -> float:
        flagged, reached = self.ends.at_prevalence(self.prevalence).flagged_share
        return float(reached - flagged)

    @property
    def is_over_capacity(self) -> bool:
        review = self.objective.review
        return review is not None and review.capacity is not None and self.reviewed_share > review.capacity + 1e-12

    @property
    def amount_recall(self) -> float:
        """The share of the positives' amounts that is caught."""
        if "fn" not in dict(self.objective.columns):
            return Undefined("not_requested")
        whole = float(self.at(np.nan).ledger.amounts["fn"][0])
        return ratio(whole - float(self.ledger.amounts["fn"][1]), whole, "no_positives")

    @property
    def partial_auc(self) -> float:
        return self.ranking.partial_auc(self.objective.max_fpr)

    @property
    def net_benefit(self) -> float:
        return self.ends[0].net_benefit(self.point.threshold)

    def net_benefit_at(self, risk: float) -> Estimate:
        """Of the rows that are flagged without a review, at this risk's odds and the file's own prevalence."""
        outcomes = self.outcomes if self.rule.low is None else self.at(self.rule.value).outcomes

        def interval_of(outcomes: Outcomes) -> Interval:
            return net_benefit_interval(outcomes.counts, risk, outcomes.counted, outcomes.clusters)

        return Estimate(outcomes.counts.net_benefit(risk), outcomes.allowing_for_heavy_rows(interval_of))

    @property
    def sample(self) -> Sample:
        """As differences between two rules are averaged."""
        return self._by_class if self.prevalence else self.rows.sample

    @property
    def _by_class(self) -> Sample:
        return replace(self.rows.sample, truth=self.ranking.truth, prevalence=self.prevalence)

    @property
    def flagged(self) -> Bools:
        """In the end, after any review."""
        flagged = self.rule.flags(self.rows)
        if self.rule.low is not None:
            flagged |= self.reviewed & self.ranking.truth
        return flagged

    @property
    def reviewed(self) -> Bools:
        return self.rule.reviews(self.rows)

    @property
    def right(self) -> Bools:
        return np.asarray(self.flagged == self.ranking.truth)

    @property
    def row_costs(self) -> Floats:
        cells = pricing.cell_costs(self.rows, self.objective)
        truth = self.ranking.truth
        flagged = self.flagged
        costs = np.full(len(truth), cells["tn"], dtype=float)
        np.copyto(costs, cells["fp"], where=flagged)
        np.copyto(costs, cells["fn"], where=truth)
        np.copyto(costs, cells["tp"], where=truth & flagged)
        if self.rule.low is not None:
            costs += self.objective.prices.review * self.reviewed
        return costs

    def priced_interval(self, costs: Floats) -> Interval:
        """Of the mean of these rows' costs, or savings."""
        cells = pricing.cell_costs(self.rows, self.objective)
        return self._by_class.skewed_interval(costs, (cells["fn"] - cells["tp"], cells["fp"] - cells["tn"]))

    @property
    def saving_interval(self) -> Interval:
        """For each row, against flagging nothing."""
        if not self.objective.is_plain:
            return _priced_saving_interval(self.ranking, self.rule.as_given, self.objective)
        prices = self.objective.prices
        savings = Prices(tp=prices.fn - prices.tp, fp=prices.tn - prices.fp, fn=0.0)

        def interval_of(outcomes: Outcomes) -> Interval:
            return cost_interval(outcomes.counts, savings, outcomes.prevalence, outcomes.counted, outcomes.clusters)

        return self.outcomes.allowing_for_heavy_rows(interval_of)

    @cached_property
    def outcomes(self) -> Outcomes:
        by_cluster = self.decider.cluster_cells(self.rule.value)
        if by_cluster is not None and self.rule.low is not None:
            by_cluster = np.where(_IS_POSITIVE_CELL, np.asarray(self.decider.cluster_cells(self.rule.low)), by_cluster)
        return Outcomes(self.point, self.objective, self.ranking.curve.counted, by_cluster, self._heavy_weights)

    @property
    def _heavy_weights(self) -> tuple[float, float]:
        if not self.rows.is_sampled:
            return 0.0, 0.0
        is_flagged = self.rule.flags(self.rows)
        return self.rows.heavy_weight(~is_flagged & ~self.reviewed), self.rows.heavy_weight(is_flagged)

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        auc = self.ranking.auc_interval
        intervals = self.outcomes.intervals | {"auc": auc, "gini": auc.scaled(2, -1)}
        if self.ranking.has_probabilities:
            intervals["net_benefit"] = self.net_benefit_at(self.point.threshold).interval
        else:
            intervals["net_benefit"] = Interval.undefined("not_probabilities")
        if not self.objective.is_plain:
            intervals["cost_per_row"] = _priced_cost_interval(self.ranking, self.rule.as_given, self.objective)
        return intervals

    @property
    def unmet(self) -> tuple[str, ...]:
        """The limits that these rows break."""
        deployed = self.deployed
        tally = Tally(np.array([deployed.tp]), np.array([deployed.fp]), deployed.positives, deployed.negatives)
        return tuple(name for name, limit in self.objective.limits.active.items() if tally.shortfall(name, limit).any())

    @cached_property
    def metrics(self) -> dict[str, float]:
        return {**self.decision_metrics, **self.score_metrics, **self._probability_metrics}

    @cached_property
    def decision_metrics(self) -> dict[str, float]:
        """What depends on the threshold."""
        return {**measure("threshold", self), **self.outcomes.metrics, **measure("amounts", self)}

    @property
    def score_metrics(self) -> dict[str, float]:
        """What does not depend on the threshold."""
        ranking = self.ranking
        metrics = measure("scores", self) if ranking.has_scores else withheld("scores", Undefined("no_scores"))
        interval = ranking.auc_interval
        return {"auc": ranking.auc, "auc_ci_low": interval.low, "auc_ci_high": interval.high} | metrics

    @property
    def _probability_metrics(self) -> dict[str, float]:
        if self.ranking.has_probabilities:
            return measure("probabilities", self)
        return withheld("probabilities", Undefined("not_probabilities" if self.ranking.has_scores else "no_scores"))

    @property
    def notes(self) -> list[Note]:
        name = self.ranking.name
        notes = ranking_notes(self.ranking)
        if self.rule.origin == "youden":
            notes.append(note("youden_threshold", model=name, threshold=as_words(self.rule.shown)))
        if self.prevalence is not None:
            notes.append(note("reweighted", prevalence=percent(self.prevalence)))
        elif self.objective.prevalence is not None:
            notes.append(note("prevalence_unused"))
        if self.unmet:
            notes.append(note("constraints_unmet", model=name, limits=describe(self.objective, self.unmet)))
        review = self.objective.review
        if review is not None:
            if review.capacity is not None and self.is_over_capacity:
                shares = {"share": percent(self.reviewed_share), "capacity": percent(review.capacity)}
                notes.append(note("over_capacity", model=name, **shares))
            notes.append(note("after_review"))
        return notes


@cached(keep=16)
def _priced_cost_interval(ranking: Ranking, rule: Threshold, objective: Objective) -> Interval:
    assessment = BinaryAssessment(rule, ranking, objective)
    can_gain = any(np.min(costs) < 0 for costs in pricing.cell_costs(ranking.rows, objective).values())
    return assessment.priced_interval(assessment.row_costs).within(-np.inf if can_gain else 0.0)


@cached(keep=16)
def _priced_saving_interval(ranking: Ranking, rule: Threshold, objective: Objective) -> Interval:
    assessment = BinaryAssessment(rule, ranking, objective)
    return assessment.priced_interval(assessment.at(np.nan).row_costs - assessment.row_costs)
