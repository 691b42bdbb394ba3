"""What follows from a confusion matrix alone, be it one threshold's, the sum of several folds' or an estimate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutline.analysis.objective import Objective
from cutline.analysis.settings import CELLS
from metrics_core import Confusion, Interval, Undefined
from metrics_core.averages import Averages
from metrics_core.caching import cached_property
from metrics_core.clusters import reach_of
from metrics_core.inputs import Floats
from metrics_core.intervals import Z_95
from metrics_core.rate_intervals import cost_interval, likelihood_ratio_intervals, rate_intervals

_DRAWS = 2_000
_RATES = (
    *("accuracy", "error_rate", "balanced_accuracy", "precision", "recall", "specificity", "npv", "f1"),
    *("mcc", "kappa", "flagged_share", "lr_positive", "lr_negative"),
)


@dataclass(frozen=True, eq=False)
class Outcomes:
    counts: Confusion
    objective: Objective
    counted: bool
    """False with fractional weights."""
    by_cluster: Floats | None = None

    @classmethod
    def added(cls, parts: Sequence["Outcomes"]) -> "Outcomes":
        tables = [each.by_cluster for each in parts if each.by_cluster is not None]
        counts = Averages(tuple(each.counts for each in parts)).pooled
        by_cluster = sum(tables[1:], tables[0]) if tables else None
        return cls(counts, parts[0].objective, all(each.counted for each in parts), by_cluster)

    @property
    def prevalence(self) -> float | None:
        """Reweighting needs rows of both classes."""
        return self.objective.prevalence if self.counts.positives and self.counts.negatives else None

    @property
    def deployed(self) -> Confusion:
        return self.counts.at_prevalence(self.prevalence)

    @property
    def metrics(self) -> dict[str, float]:
        deployed = self.deployed
        found = {cell: getattr(self.counts, cell) for cell in CELLS} | {
            name: getattr(deployed, name) for name in _RATES
        }
        found["f_beta"] = deployed.f_beta(self.objective.beta)
        if not self.objective.is_plain:
            return found | dict.fromkeys(
                ("cost_per_row", "probability_cost", "normalized_cost"), Undefined("costs_vary")
            )
        costs = self.objective.costs
        return found | {
            "cost_per_row": costs.per_row(deployed),
            "probability_cost": costs.probability_cost(deployed.prevalence),
            "normalized_cost": costs.normalized(deployed),
        }

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        rest = self.prevalence, self.counted, self.by_cluster
        found = rate_intervals(self.counts, *rest) | likelihood_ratio_intervals(self.counts, *rest[1:])
        if self.objective.is_plain:
            found["cost_per_row"] = cost_interval(self.counts, self.objective.costs, *rest)
        return found

    def drawn_interval(self, key: str) -> Interval:
        """For any of the metrics, from seeded draws of the four shares under Jeffreys's prior."""
        if not self.counted:
            return Interval.undefined("fractional_weights")

        def figure(counts: Confusion) -> float:
            return replace(self, counts=counts).metrics[key]

        own, z = figure(self.counts), Z_95 if self.by_cluster is None else reach_of(figure, self.by_cluster)
        if np.isnan(z):
            return Interval(z, z)
        cells = np.array([getattr(self.counts, cell) for cell in CELLS]) * (Z_95 / z) ** 2
        draws = np.random.default_rng(0).dirichlet(cells + 0.5, _DRAWS) * self.counts.total
        low, high = np.quantile([figure(Confusion(*each)) for each in draws.tolist()], [0.025, 0.975]).tolist()
        return Interval(min(low, own), max(high, own))

    def intervals_reaching(self, estimate: Confusion) -> dict[str, Interval]:
        """Stretched to where they would lie around an estimate of the same rows' counts that is itself uncertain."""
        tp, fp = round(estimate.tp), round(estimate.fp)
        moved = replace(self, counts=Confusion(tp, fp, self.counts.positives - tp, self.counts.negatives - fp))
        return {key: own.spanning(moved.intervals[key]) for key, own in self.intervals.items()}
