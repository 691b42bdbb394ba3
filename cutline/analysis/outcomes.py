"""What follows from a confusion matrix alone, be it one threshold's, the sum of several folds' or an estimate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cutline.analysis.objective import Objective
from metrics_core import Confusion, Interval
from metrics_core.averages import Averages
from metrics_core.caching import cached_property
from metrics_core.inputs import Floats
from metrics_core.rate_intervals import cost_interval, rate_intervals

CELLS = ("tp", "fp", "fn", "tn")
_RATES = (
    *("accuracy", "error_rate", "balanced_accuracy", "precision", "recall", "specificity", "npv", "f1"),
    *("mcc", "kappa", "flagged_share"),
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
    def cost_per_row(self) -> float:
        return self.objective.costs.per_row(self.deployed)

    @property
    def metrics(self) -> dict[str, float]:
        deployed, costs = self.deployed, self.objective.costs
        return {
            **{cell: getattr(self.counts, cell) for cell in CELLS},
            **{name: getattr(deployed, name) for name in _RATES},
            "f_beta": deployed.f_beta(self.objective.beta),
            "cost_per_row": self.cost_per_row,
            "probability_cost": costs.probability_cost(deployed.prevalence),
            "normalized_cost": costs.normalized(deployed),
        }

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        rest = self.prevalence, self.counted, self.by_cluster
        cost = cost_interval(self.counts, self.objective.costs, *rest)
        return rate_intervals(self.counts, *rest) | {"cost_per_row": cost}

    def intervals_reaching(self, estimate: Confusion) -> dict[str, Interval]:
        """Stretched to where they would lie around an estimate of the same rows' counts that is itself uncertain."""
        tp, fp = round(estimate.tp), round(estimate.fp)
        moved = replace(self, counts=Confusion(tp, fp, self.counts.positives - tp, self.counts.negatives - fp))
        return {key: own.spanning(moved.intervals[key]) for key, own in self.intervals.items()}
