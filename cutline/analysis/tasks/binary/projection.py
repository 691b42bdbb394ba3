"""What a threshold means in use: its totals, what it saves, and how sure that is."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cutline.analysis.cache import cached, cached_property
from cutline.analysis.objective import ReviewStep
from cutline.analysis.rules.priced_choice import cheapest_ends
from cutline.analysis.rules.threshold import AsPredicted, Band
from cutline.analysis.scores.axis import live_points
from cutline.analysis.scores.pricing import ledger_at
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.settings import CELLS
from cutline.analysis.tasks.binary.assessment import BinaryAssessment
from cutline.analysis.tasks.result import NewData
from metrics_core import Confusion, Constraints, Interval
from metrics_core.bootstrap import ChoiceBootstrap
from metrics_core.inputs import Floats
from metrics_core.points import Points

FEW_POSITIVES = 30
_TABLE_SHARES = np.array([0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, *(np.arange(2, 11) / 10)])
_CLEARLY_CHEAPER = 0.01


@dataclass(frozen=True)
class Alternative:
    """Another rule, for one period's cases."""

    threshold: str
    totals: Confusion
    cost: float
    saving: float
    """What the rule in force saves against this one."""


@dataclass(frozen=True, eq=False)
class Projection:
    measured: BinaryAssessment
    choosing: BinaryAssessment
    new_data: NewData | None
    bootstrap: ChoiceBootstrap | None
    cheapest: BinaryAssessment | None

    @property
    def _volume(self) -> float:
        return self.measured.objective.volume

    @cached_property
    def totals(self) -> Confusion:
        """The matrix to expect for one period's new cases."""
        expected = self.new_data or self.measured
        return self._for_period(Confusion(*(expected.metrics[cell] for cell in CELLS)))

    @property
    def on_own_rows(self) -> Alternative:
        """The same threshold on the measured rows, where it looks too good if they chose it."""
        return self.against(self.measured, self.measured.rule.shown)

    @cached_property
    def cost(self) -> float:
        per_row = self.new_data.metrics["cost_per_row"] if self.new_data else self.measured.cost_per_row
        return per_row * self._volume

    def against(self, other: BinaryAssessment, threshold: str = "") -> Alternative:
        cost = other.cost_per_row * self._volume
        saving = cost - self.cost
        if abs(saving) <= 1e-12 * abs(self.cost):
            saving = 0.0
        return Alternative(threshold, self._for_period(other.point), cost, saving)

    @property
    def flag_nothing(self) -> Alternative:
        return self.against(self.measured.at(np.nan))

    @property
    def flag_all(self) -> Alternative:
        return self.against(self.measured.at(-np.inf))

    @property
    def review_all(self) -> Alternative | None:
        """Only where the reviewers could take every case."""
        review = self.measured.objective.review
        if review is None or review.capacity not in (None, 1):
            return None
        return self.against(replace(self.measured, rule=Band(self.measured.ranking, np.nan, review_from=-np.inf)))

    @property
    def cheaper_threshold(self) -> Alternative | None:
        """The cheapest threshold within the limits, if it is clearly cheaper than this one."""
        if self.cheapest is None:
            return None
        cheapest = self.against(self.cheapest, self.cheapest.rule.shown)
        cost = self.on_own_rows.cost
        if cost - cheapest.cost <= _CLEARLY_CHEAPER * abs(cost):
            return None
        return replace(cheapest, saving=cheapest.cost - cost)

    @property
    def threshold_range(self) -> Interval | None:
        """What other samples like this one would choose, in the file's units."""
        return self.bootstrap.threshold.scaled(self.measured.ranking.model.sign) if self.bootstrap else None

    @property
    def cost_interval(self) -> Interval:
        if self.new_data is None and self.bootstrap:
            return self.bootstrap.cost  # withheld, with the reason
        return (self.new_data or self.measured).intervals["cost_per_row"].scaled(self._volume)

    @property
    def saving_interval(self) -> Interval:
        """Against flagging nothing."""
        if self.bootstrap and self.measured.objective.is_plain and not self.measured.rows.is_sampled:
            return self.bootstrap.saving.scaled(self._volume)
        interval = self.measured.saving_interval.scaled(self._volume)
        return interval.stretched(self.on_own_rows.cost - self.cost)

    @property
    def stable_cost_ratios(self) -> Interval | None:
        """The costs of a miss, in false alarms, for which a threshold that was chosen by cost stays the cheapest."""
        choosing = self.choosing
        fitted = choosing.rule.objective
        if fitted is None or not fitted.is_plain or fitted.goal != "cost":
            return None
        if choosing.rule.conflict or not choosing.ranking.has_both_classes:
            return None
        return _stable_cost_ratios(choosing.ranking, choosing.rule.value, choosing.prevalence, fitted.limits)

    @property
    def few_rows(self) -> dict[str, float]:
        """The kinds of rows that are too few for more than rough figures."""
        measured = self.measured
        classes = rows_seen(measured)
        flagged = classes.pop("flagged")
        few = {kind: rows for kind, rows in classes.items() if 0 < rows < FEW_POSITIVES}
        if not few and 0 < flagged < FEW_POSITIVES and measured.ranking.curve.counted:
            return {"flagged": flagged}
        return few

    @property
    def ladder(self) -> list[Alternative]:
        """A few thresholds by the share that they flag, with this one among them."""
        ranking = self.measured.ranking
        rule = self.measured.rule
        if not ranking.has_scores:
            return []
        points = ranking.chart_points.at_prevalence(self.measured.prevalence)
        rungs = points.thresholds[np.minimum(np.searchsorted(points.flagged_share, _TABLE_SHARES), len(points) - 1)]
        rungs = rungs[~np.isnan(rungs)]
        shown = dict(zip(rungs.tolist(), ranking.shown_thresholds(rungs), strict=True))
        if self.measured.point.flagged and rule.low is None and not isinstance(rule, AsPredicted):
            shown[self.measured.point.threshold] = rule.shown
        return [self.against(self.measured.at(rung), shown[rung]) for rung in sorted(shown, reverse=True)]

    @property
    def deciles(self) -> list[Confusion]:
        """The rows' own counts from the top down to each tenth of them. Tied scores stay together."""
        return _deciles(self.measured.ranking)

    def cost_by_share(self) -> tuple[Points, Floats]:
        measured = self.measured
        points = live_points(measured.ranking)
        ledger = ledger_at(measured.ranking, measured.objective, points).per_row(measured.prevalence)
        return points.at_prevalence(measured.prevalence), ledger.cost(measured.objective.prices) * self._volume

    @cached_property
    def cost_by_capacity(self) -> tuple[Floats, Floats]:
        """The total of the cheapest band that the choosing rows find at each capacity, on the measured rows."""
        choosing = self.choosing
        measured = self.measured
        fitted = choosing.rule.objective or choosing.objective
        points = live_points(choosing.ranking)
        choosing_ledger = ledger_at(choosing.ranking, fitted, points).per_row(choosing.prevalence)
        measured_points = measured.ranking.curve.points_at(points.thresholds)
        measured_ledger = ledger_at(measured.ranking, fitted, measured_points).per_row(measured.prevalence)

        def ends_at(capacity: float | None) -> tuple[int, int] | None:
            objective = replace(fitted, review=ReviewStep(capacity=capacity))
            return cheapest_ends(choosing_ledger, points.thresholds, objective)

        high, low = ends_at(None) or (0, 0)
        unlimited_share = choosing_ledger.flagged[low] - choosing_ledger.flagged[high]
        most = min(1.25 * max(unlimited_share, measured.reviewed_share, 0.01), 1.0)
        capacities = np.linspace(0, most, 41)
        costs = []
        for capacity in capacities:
            ends = ends_at(capacity)
            costs.append(np.nan if ends is None else measured_ledger.band_cost(fitted.prices, *ends))
        return capacities, np.array(costs) * self._volume

    def details(self) -> dict[str, Any]:
        names = ["totals", "cost", "cost_interval", "saving_interval", "on_own_rows", "flag_nothing", "flag_all"]
        names += ["cheaper_threshold", "stable_cost_ratios", "ladder"]
        bootstrap = vars(self.bootstrap) | {"threshold": self.threshold_range} if self.bootstrap else None
        return {name: getattr(self, name) for name in names} | {"bootstrap": bootstrap}

    def _for_period(self, counts: Confusion) -> Confusion:
        deployed = counts.at_prevalence(self.measured.prevalence)
        scale = self._volume / counts.total
        return Confusion(deployed.tp * scale, deployed.fp * scale, deployed.fn * scale, deployed.tn * scale)


def rows_seen(assessment: BinaryAssessment) -> dict[str, float]:
    """The positive, negative and flagged cases that were really seen, however many they stand for."""
    positives, negatives = assessment.ranking.observed
    flagged = assessment.point.flagged
    if assessment.rows.is_sampled:
        flagged = assessment.rows.observations_among(assessment.flagged)
    return {"positives": positives, "negatives": negatives, "flagged": flagged}


@cached(keep=8)
def _stable_cost_ratios(ranking: Ranking, threshold: float, prevalence: float | None, limits: Constraints) -> Interval:
    return ranking.curve.stable_cost_ratios(threshold, prevalence, limits)


@cached()
def _deciles(ranking: Ranking) -> list[Confusion]:
    return [ranking.curve.at(threshold) for threshold in ranking.curve.thresholds_flagging(np.arange(1, 11) / 10)]
