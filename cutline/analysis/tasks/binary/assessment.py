"""One threshold, or one band of two, on some rows."""

from dataclasses import dataclass, replace

import numpy as np

from cutline.analysis.objective import Objective
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.kinds import Threshold, as_words
from cutline.analysis.rules.limits import describe
from cutline.analysis.scores import pricing
from cutline.analysis.scores.notes import ranking_notes
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.tasks.binary.outcomes import Outcomes
from cutline.text.messages import Note, note
from cutline.text.numbers import percent
from metrics_core import Confusion, Interval, OperatingPoint, Undefined
from metrics_core.caching import cached_property
from metrics_core.choice import Tally
from metrics_core.inputs import Bools, Floats
from metrics_core.ledger import Ledger, Prices
from metrics_core.means import Sample
from metrics_core.points import Points
from metrics_core.rate_intervals import cost_interval
from metrics_core.undefined import Reason, ratio


@dataclass(frozen=True, eq=False)
class BinaryAssessment:
    rule: Threshold
    ranking: Ranking
    objective: Objective

    @property
    def rows(self) -> Rows:
        return self.ranking.rows

    def at(self, threshold: float) -> "BinaryAssessment":
        """Another threshold on the same rows, with no review."""
        return replace(self, rule=Threshold(threshold, "", "given"))

    @cached_property
    def ends(self) -> Points:
        return self.ranking.curve.points_at(self.rule.ends)

    @cached_property
    def point(self) -> OperatingPoint:
        """The rows' own counts, once those that are reviewed have been decided rightly."""
        high, low = self.ends[0], self.ends[1]
        return OperatingPoint(low.tp, high.fp, low.fn, high.tn, float(self.rule.value))

    @property
    def prevalence(self) -> float | None:
        return self.ranking.usable(self.objective.prevalence)

    @property
    def deployed(self) -> Confusion:
        """The matrix at the deployment prevalence."""
        return self.point.at_prevalence(self.prevalence)

    @cached_property
    def ledger(self) -> Ledger:
        return pricing.ledger_at(self.ranking, self.objective, self.ends)

    @property
    def cost_per_row(self) -> float:
        if self.objective.is_plain:
            return self.objective.costs.per_row(self.deployed)
        return self.ledger.per_row(self.prevalence).band_cost(self.objective.prices, 0, 1)

    @property
    def reviewed_share(self) -> float:
        return float(np.diff(self.ends.at_prevalence(self.prevalence).flagged_share)[0])

    @property
    def amount_recall(self) -> float:
        """The share of the positives' amounts that is caught."""
        if "fn" not in dict(self.objective.columns):
            return Undefined("not_requested")
        whole = float(self.at(np.nan).ledger.amounts["fn"][0])
        return ratio(whole - float(self.ledger.amounts["fn"][1]), whole, "no_positives")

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
        values, (high, low) = self.ranking.values, self.rule.ends
        return values >= high if self.rule.low is None else values >= np.where(self.ranking.truth, low, high)

    @property
    def reviewed(self) -> Bools:
        return (self.ranking.values >= self.rule.ends[1]) & ~(self.ranking.values >= self.rule.value)

    @property
    def right(self) -> Bools:
        return np.asarray(self.flagged == self.ranking.truth)

    @property
    def row_costs(self) -> Floats:
        cells, truth, flagged = pricing.cell_costs(self.rows, self.objective), self.ranking.truth, self.flagged
        costs = np.full(len(truth), cells["tn"], dtype=float)
        for cell, rows in (("fp", flagged), ("fn", truth), ("tp", truth & flagged)):
            np.copyto(costs, cells[cell], where=rows)
        return costs if self.rule.low is None else costs + self.objective.prices.review * self.reviewed

    def priced_interval(self, costs: Floats) -> Interval:
        """Of the mean of these rows' costs, or savings."""
        cells = pricing.cell_costs(self.rows, self.objective)
        return self._by_class.skewed_interval(costs, (cells["fn"] - cells["tp"], cells["fp"] - cells["tn"]))

    @property
    def saving_interval(self) -> Interval:
        """For each row, against flagging nothing."""
        if not self.objective.is_plain:
            key = "saving", *self.rule.ends, self.objective
            return self.ranking.memo.get(key, lambda: self.priced_interval(self.at(np.nan).row_costs - self.row_costs))
        own, prices = self.outcomes, self.objective.prices
        savings = Prices(tp=prices.fn - prices.tp, fp=prices.tn - prices.fp, fn=0.0)
        return cost_interval(own.counts, savings, own.prevalence, own.counted, own.by_cluster)

    @cached_property
    def outcomes(self) -> Outcomes:
        by_cluster = self.ranking.cluster_cells(self.rule.value)
        if by_cluster is not None and self.rule.low is not None:
            by_cluster = np.where(
                [True, False, True, False], np.asarray(self.ranking.cluster_cells(self.rule.low)), by_cluster
            )
        return Outcomes(self.point, self.objective, self.ranking.curve.counted, by_cluster)

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        auc = self.ranking.auc_interval
        found = self.outcomes.intervals | {"auc": auc, "gini": auc.scaled(2, -1)}
        if not self.objective.is_plain:
            key = "cost_interval", *self.rule.ends, self.objective
            found["cost_per_row"] = self.ranking.memo.get(key, self._cost_interval)
        return found

    def _cost_interval(self) -> Interval:
        cells = pricing.cell_costs(self.rows, self.objective).values()
        can_gain = any(np.min(each) < 0 for each in cells)
        return self.priced_interval(self.row_costs).within(-np.inf if can_gain else 0.0)

    @property
    def unmet(self) -> tuple[str, ...]:
        own = self.deployed
        tally = Tally(np.array([own.tp]), np.array([own.fp]), own.positives, own.negatives)
        return tuple(name for name, limit in self.objective.limits.active.items() if tally.shortfall(name, limit).any())

    @cached_property
    def metrics(self) -> dict[str, float]:
        ranking = self.ranking
        return {
            "threshold": ranking.in_file_units(self.rule.value) if ranking.has_scores else Undefined("no_scores"),
            **self.outcomes.metrics,
            "cost_per_row": self.cost_per_row,
            "amount_recall": self.amount_recall,
            **ranking.metrics(self.objective.max_fpr),
            **self._probability_metrics(),
        }

    def _probability_metrics(self) -> dict[str, float]:
        keys = "brier", "log_loss", "net_benefit", "calibration_slope", "calibration_in_the_large"
        if not self.ranking.has_probabilities:
            reason: Reason = "not_probabilities" if self.ranking.has_scores else "no_scores"
            return dict.fromkeys(keys, Undefined(reason))
        losses, (line, offset) = self.ranking.losses, self.ranking.calibration_line
        slope, net_benefit = (
            line if isinstance(line, Undefined) else line.slope,
            self.ends[0].net_benefit(self.rule.value),
        )
        return dict(zip(keys, (losses.brier, losses.log_loss, net_benefit, slope, offset), strict=True))

    @property
    def notes(self) -> list[Note]:
        notes, name, review = ranking_notes(self.ranking), self.ranking.name, self.objective.review
        if self.rule.origin == "youden":
            notes.append(note("youden_threshold", model=name, threshold=as_words(self.rule.shown)))
        if self.objective.prevalence is not None and self.prevalence is None:
            notes.append(note("prevalence_unused"))
        if self.prevalence is not None:
            notes.append(note("reweighted", prevalence=percent(self.prevalence)))
        if unmet := self.unmet:
            notes.append(note("constraints_unmet", model=name, limits=describe(self.objective, unmet)))
        if review and review.capacity is not None and self.reviewed_share > review.capacity + 1e-12:
            shares = {"share": percent(self.reviewed_share), "capacity": percent(review.capacity)}
            notes.append(note("over_capacity", model=name, **shares))
        return notes + [note("after_review")] * bool(review)
