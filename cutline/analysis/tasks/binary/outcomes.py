"""What follows from a confusion matrix alone, be it one threshold's, the sum of several folds' or an estimate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutline.analysis.cache import cached_property
from cutline.analysis.metrics import METRICS, measure
from cutline.analysis.objective import Objective
from cutline.analysis.settings import CELLS
from metrics_core import Confusion, Interval, Undefined
from metrics_core.averages import Averages
from metrics_core.clusters import ClusterCells
from metrics_core.inputs import Floats
from metrics_core.intervals import Z_95
from metrics_core.rate_intervals import cost_interval, likelihood_ratio_intervals, rate_intervals

_DRAWS = 2_000
_COSTS_VARY = Undefined("costs_vary")


def follows_from_counts(key: str) -> bool:
    return key in METRICS and bool(METRICS[key].computed.keys() & {"counts", "required_rates"})


def of_counts(key: str) -> "Callable[[Outcomes], float]":
    computed = METRICS[key].computed
    return computed["counts"] if "counts" in computed else computed["required_rates"]


@dataclass(frozen=True, eq=False)
class Outcomes:
    counts: Confusion
    objective: Objective
    counted: bool
    """False with fractional weights."""
    by_cluster: Floats | None = None
    heavy_weights: tuple[float, float] = (0.0, 0.0)
    """With sampling weights: that of one more row among the cleared, and among the flagged."""

    @classmethod
    def added(cls, parts: Sequence["Outcomes"]) -> "Outcomes":
        counts = Averages(tuple(part.counts for part in parts)).pooled
        tables = [part.by_cluster for part in parts if part.by_cluster is not None]
        by_cluster = sum(tables[1:], tables[0]) if tables else None
        cleared, flagged = np.max([part.heavy_weights for part in parts], axis=0).tolist()
        return cls(counts, parts[0].objective, all(part.counted for part in parts), by_cluster, (cleared, flagged))

    @cached_property
    def clusters(self) -> ClusterCells | None:
        return None if self.by_cluster is None else ClusterCells.of(self.by_cluster)

    @property
    def prevalence(self) -> float | None:
        """Reweighting needs rows of both classes."""
        return self.objective.prevalence if self.counts.positives and self.counts.negatives else None

    @cached_property
    def deployed(self) -> Confusion:
        return self.counts.at_prevalence(self.prevalence)

    @property
    def f_beta(self) -> float:
        return self.deployed.f_beta(self.objective.beta)

    @property
    def cost_per_row(self) -> float:
        return self.objective.costs.per_row(self.deployed) if self.objective.is_plain else _COSTS_VARY

    @property
    def probability_cost(self) -> float:
        if not self.objective.is_plain:
            return _COSTS_VARY
        return self.objective.costs.probability_cost(self.deployed.prevalence)

    @property
    def normalized_cost(self) -> float:
        return self.objective.costs.normalized(self.deployed) if self.objective.is_plain else _COSTS_VARY

    @property
    def metrics(self) -> dict[str, float]:
        return measure("counts", self)

    def figure(self, key: str) -> float:
        return of_counts(key)(self)

    def allowing_for_heavy_rows(self, interval_of: "Callable[[Outcomes], Interval]") -> Interval:
        """Few rows with a heavy weight are seen, and those can lack a mistake by chance. This allows for one more."""
        interval = interval_of(self)
        for scenario in self._with_one_more_mistake:
            interval = interval.spanning(interval_of(scenario))
        return interval

    @cached_property
    def _with_one_more_mistake(self) -> list["Outcomes"]:
        if self.by_cluster is None or not any(self.heavy_weights):
            return []
        cleared, flagged = self.heavy_weights
        scenarios = []
        for extra in ([0.0, 0.0, cleared, 0.0], [0.0, flagged, 0.0, 0.0]):
            by_cluster = np.vstack([self.by_cluster, extra])
            counts = Confusion(*(getattr(self.counts, cell) + more for cell, more in zip(CELLS, extra, strict=True)))
            scenarios.append(Outcomes(counts, self.objective, self.counted, by_cluster))
        return scenarios

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        intervals = self._plain_intervals
        for scenario in self._with_one_more_mistake:
            intervals = {key: interval.spanning(scenario._plain_intervals[key]) for key, interval in intervals.items()}
        return intervals

    @cached_property
    def _plain_intervals(self) -> dict[str, Interval]:
        intervals = rate_intervals(self.counts, self.prevalence, self.counted, self.clusters)
        intervals |= likelihood_ratio_intervals(self.counts, self.counted, self.clusters)
        if self.objective.is_plain:
            intervals["cost_per_row"] = cost_interval(
                self.counts, self.objective.costs, self.prevalence, self.counted, self.clusters
            )
        return intervals

    def drawn_interval(self, key: str) -> Interval:
        """For any of the metrics, from seeded draws of the four shares under Jeffreys's prior."""
        return self.allowing_for_heavy_rows(lambda outcomes: outcomes._drawn_interval(key))

    def _drawn_interval(self, key: str) -> Interval:
        if not self.counted:
            return Interval.undefined("fractional_weights")

        def figure(counts: Confusion) -> float:
            return Outcomes(counts, self.objective, self.counted).figure(key)

        z = Z_95 if self.clusters is None else self.clusters.critical_value_of(figure)
        if np.isnan(z):
            return Interval(z, z)
        effective_cells = np.array([getattr(self.counts, cell) for cell in CELLS]) * (Z_95 / z) ** 2
        draws = np.random.default_rng(0).dirichlet(effective_cells + 0.5, _DRAWS) * self.counts.total
        low, high = np.quantile([figure(Confusion(*cells)) for cells in draws.tolist()], [0.025, 0.975]).tolist()
        value = figure(self.counts)
        return Interval(min(low, value), max(high, value))

    def intervals_reaching(self, estimate: Confusion) -> dict[str, Interval]:
        """Stretched to where they would lie around an estimate of the same rows' counts that is itself uncertain."""
        tp = min(round(estimate.tp), self.counts.positives)
        fp = min(round(estimate.fp), self.counts.negatives)
        moved = replace(self, counts=Confusion(tp, fp, self.counts.positives - tp, self.counts.negatives - fp))
        return {key: interval.spanning(moved.intervals[key]) for key, interval in self.intervals.items()}
