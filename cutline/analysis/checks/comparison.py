"""Several binary models on the same rows."""

import math
from dataclasses import dataclass
from functools import partial
from itertools import combinations

from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.tasks.binary.result import BinaryResult
from metrics_core import curve_bands, holm
from metrics_core.bootstrap import Band
from metrics_core.caching import cached_property
from metrics_core.cost_curve import cost_ratio, leads

# What the pages show while no limit for the partial AUC is set.
USUAL_MAX_FPR = 0.1


@dataclass(frozen=True)
class PairedTest:
    a: str
    b: str
    auc_difference: float
    auc_difference_ci_low: float
    auc_difference_ci_high: float
    z: float
    p_value: float
    p_holm: float


@dataclass(frozen=True)
class CostLead:
    """The models that are cheapest while a miss costs from `low` to `high` false alarms."""

    low: float
    high: float
    models: tuple[str, ...]
    width: float
    """The share of the P(+) axis that this covers."""


@dataclass(frozen=True, eq=False)
class Comparison:
    results: list[BinaryResult]

    @cached_property
    def scored(self) -> list[Ranking]:
        return [each.ranking for each in self.results if each.ranking.has_scores]

    @property
    def prevalence(self) -> float:
        """The one in use, or else the rows' own."""
        return self.results[0].measured.prevalence or self.results[0].ranking.prevalence

    @property
    def probability_cost(self) -> float:
        objective = self.results[0].objective
        return objective.costs.probability_cost(self.prevalence) if objective.is_plain else math.nan

    @property
    def max_fpr(self) -> float:
        return self.results[0].objective.max_fpr or USUAL_MAX_FPR

    @cached_property
    def ranking_metrics(self) -> dict[str, dict[str, float]]:
        return {each.model.name: each.metrics(self.max_fpr) for each in self.scored}

    @property
    def tests(self) -> list[PairedTest]:
        key = "paired", tuple(each.model.key for each in self.scored)
        return self.scored[0].rows.memo.get(key, self._test) if len(self.scored) > 1 else []

    def _test(self) -> list[PairedTest]:
        placed = {each.model.name: each.placements() for each in self.scored}
        tests = {(first, second): placed[first].against(placed[second]) for first, second in combinations(placed, 2)}
        return [
            PairedTest(*pair, test.difference, test.interval.low, test.interval.high, test.z, test.p_value, p)
            for (pair, test), p in zip(tests.items(), holm([each.p_value for each in tests.values()]), strict=True)
        ]

    @cached_property
    def cost_leads(self) -> list[CostLead]:
        """Who is cheapest when, each model at its own best threshold."""
        curves = [curve for each in self.scored if (curve := each.curve.cost_curve) is not None]
        return [
            CostLead(
                cost_ratio(lead.start, self.prevalence),
                cost_ratio(1.0 if lead.end > 1 - 1e-10 else lead.end, self.prevalence),
                tuple(self.scored[index].model.name for index in lead.leaders),
                lead.end - lead.start,
            )
            for lead in (leads(curves) if len(curves) > 1 and self.results[0].objective.is_plain else ())
        ]

    @cached_property
    def least_costs(self) -> dict[str, float]:
        """Each model's cost per row at its cheapest rule within the limits; infinite if it has none."""
        return {each.model.name: each.cheapest.cost_per_row if each.cheapest else math.inf for each in self.results}

    @property
    def cheapest_models(self) -> tuple[str, ...]:
        least = min(self.least_costs.values())
        tied = (name for name, cost in self.least_costs.items() if math.isclose(cost, least, rel_tol=1e-12))
        return () if least == math.inf else tuple(tied)

    @property
    def bands(self) -> list[tuple[Band, Band]]:
        """For the ROC and cost curves; empty if they are withheld."""
        found = (each.memo.get("bands", partial(_bands, each)) for each in self.scored)
        return [each for each in found if each]


def _bands(ranking: Ranking) -> tuple[Band, Band] | None:
    is_sound = ranking.rows.all_clusters is None or not math.isnan(ranking.auc_interval.low)
    return curve_bands(ranking.curve, clusters=ranking.clustered) if is_sound else None
