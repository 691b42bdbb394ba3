"""What a threshold means in use: its totals, what it saves, and how sure that is."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cutline.analysis.objective import ReviewStep
from cutline.analysis.rules.kinds import Threshold
from cutline.analysis.rules.priced_choice import cheapest_ends
from cutline.analysis.scores.axis import live_points
from cutline.analysis.scores.pricing import ledger_at
from cutline.analysis.settings import CELLS
from cutline.analysis.tasks.binary.assessment import BinaryAssessment
from cutline.analysis.tasks.result import NewData
from metrics_core import Confusion, Interval
from metrics_core.bootstrap import ChoiceBootstrap
from metrics_core.caching import cached_property
from metrics_core.inputs import Floats
from metrics_core.points import Points

FEW_POSITIVES = 30
_TABLE_SHARES = np.array([0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, *(np.arange(2, 11) / 10)])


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

    @cached_property
    def totals(self) -> Confusion:
        """The matrix to expect for one period's new cases."""
        expected = self.new_data or self.measured
        return self._for_period(Confusion(*(expected.metrics[cell] for cell in CELLS)))

    @property
    def on_own_rows(self) -> Alternative:
        """The same threshold on the measured rows, which flatter it if they chose it."""
        return self.against(self.measured, self.measured.rule.shown)

    @cached_property
    def cost(self) -> float:
        per_row = self.new_data.metrics["cost_per_row"] if self.new_data else self.measured.cost_per_row
        return per_row * self.measured.objective.volume

    def against(self, other: BinaryAssessment, threshold: str = "") -> Alternative:
        cost = other.cost_per_row * self.measured.objective.volume
        saving = cost - self.cost
        return Alternative(
            threshold, self._for_period(other.point), cost, saving * (abs(saving) > 1e-12 * abs(self.cost))
        )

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
        return self.against(replace(self.measured, rule=Threshold(np.nan, "", "given", low=-np.inf)))

    @property
    def cheaper_threshold(self) -> Alternative | None:
        """The cheapest threshold within the limits, if it is clearly cheaper than this one."""
        if self.cheapest is None:
            return None
        found, own = self.against(self.cheapest, self.cheapest.rule.shown), self.on_own_rows.cost
        return replace(found, saving=found.cost - own) if own - found.cost > 0.01 * abs(own) else None

    @property
    def threshold_range(self) -> Interval | None:
        """What other samples like this one would choose, in the file's units."""
        return self.bootstrap.threshold.scaled(self.measured.ranking.model.sign) if self.bootstrap else None

    @property
    def cost_interval(self) -> Interval:
        if self.new_data is None and self.bootstrap:
            return self.bootstrap.cost  # withheld, with the reason
        return (self.new_data or self.measured).intervals["cost_per_row"].scaled(self.measured.objective.volume)

    @property
    def saving_interval(self) -> Interval:
        """Against flagging nothing."""
        own = self.measured
        if self.bootstrap and own.objective.is_plain:
            return self.bootstrap.saving.scaled(own.objective.volume)
        found = own.saving_interval.scaled(own.objective.volume)
        return found.spanning(found.scaled(1, self.on_own_rows.cost - self.cost))

    @property
    def stable_cost_ratios(self) -> Interval | None:
        own, fitted = self.choosing, self.choosing.rule.objective
        if (
            fitted is None
            or not fitted.is_plain
            or fitted.goal != "cost"
            or own.rule.conflict
            or not own.ranking.has_both_classes
        ):
            return None
        arguments = own.rule.value, own.prevalence, fitted.limits
        return own.ranking.memo.get(("ratios", arguments), lambda: own.ranking.curve.stable_cost_ratios(*arguments))

    @property
    def few_rows(self) -> dict[str, float]:
        """The kinds of rows that are too few for more than rough figures."""
        point = self.measured.point
        few = {kind: rows for kind in ("positives", "negatives") if 0 < (rows := getattr(point, kind)) < FEW_POSITIVES}
        is_thin = 0 < point.flagged < FEW_POSITIVES and self.measured.ranking.curve.counted
        return few or ({"flagged": point.flagged} if is_thin else {})

    @property
    def ladder(self) -> list[Alternative]:
        """A few thresholds by the share that they flag, with this one among them."""
        ranking, rule = self.measured.ranking, self.measured.rule
        points = ranking.chart_points.at_prevalence(self.measured.prevalence)
        rungs = points.thresholds[np.minimum(np.searchsorted(points.flagged_share, _TABLE_SHARES), len(points) - 1)]
        rungs = rungs[~np.isnan(rungs)]
        shown = dict(zip(rungs.tolist(), ranking.shown_thresholds(rungs), strict=True))
        shown |= {rule.value: rule.shown} if self.measured.point.flagged and rule.low is None else {}
        order = sorted(shown, reverse=True) if ranking.has_scores else []
        return [self.against(self.measured.at(each), shown[each]) for each in order]

    @property
    def deciles(self) -> list[Confusion]:
        """The rows' own counts from the top down to each tenth of them. Tied scores stay together."""
        curve = self.measured.ranking.curve
        return [
            curve.at(each)
            for each in self.measured.ranking.memo.get(
                "deciles", lambda: curve.thresholds_flagging(np.arange(1, 11) / 10)
            )
        ]

    def cost_by_share(self) -> tuple[Points, Floats]:
        own, points = self.measured, live_points(self.measured.ranking)
        costs = ledger_at(own.ranking, own.objective, points).per_row(own.prevalence).cost(own.objective.prices)
        return points.at_prevalence(own.prevalence), costs * own.objective.volume

    @cached_property
    def cost_by_capacity(self) -> tuple[Floats, Floats]:
        """The total of the cheapest band that the choosing rows find at each capacity, on the measured rows."""
        own, fitted = self.measured, self.choosing.rule.objective or self.choosing.objective
        points = live_points(self.choosing.ranking)
        ledger = ledger_at(self.choosing.ranking, fitted, points).per_row(self.choosing.prevalence)
        judge = ledger_at(own.ranking, fitted, own.ranking.curve.points_at(points.thresholds)).per_row(own.prevalence)

        def ends(capacity: float | None) -> tuple[int, int] | None:
            return cheapest_ends(ledger, points.thresholds, replace(fitted, review=ReviewStep(capacity=capacity)))

        high, low = ends(None) or (0, 0)
        most = min(1.25 * max(ledger.flagged[low] - ledger.flagged[high], own.reviewed_share, 0.01), 1.0)
        capacities = np.linspace(0, most, 41)
        costs = [judge.band_cost(fitted.prices, *found) if (found := ends(each)) else np.nan for each in capacities]
        return capacities, np.array(costs) * own.objective.volume

    def details(self) -> dict[str, Any]:
        names = "totals", "cost", "cost_interval", "saving_interval", "on_own_rows", "flag_nothing", "flag_all"
        found = {name: getattr(self, name) for name in (*names, "cheaper_threshold", "stable_cost_ratios", "ladder")}
        return found | {"bootstrap": self.bootstrap and vars(self.bootstrap) | {"threshold": self.threshold_range}}

    def _for_period(self, counts: Confusion) -> Confusion:
        deployed, scale = counts.at_prevalence(self.measured.prevalence), self.measured.objective.volume / counts.total
        return Confusion(deployed.tp * scale, deployed.fp * scale, deployed.fn * scale, deployed.tn * scale)
