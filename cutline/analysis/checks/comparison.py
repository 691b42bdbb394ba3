"""Several binary models on the same rows."""

import math
from dataclasses import dataclass, replace
from itertools import combinations

from cutline.analysis.cache import cached, cached_property
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.tasks.binary.result import BinaryResult
from metrics_core import curve_bands, holm
from metrics_core.bootstrap import Band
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
        return [result.ranking for result in self.results if result.ranking.has_scores]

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
        metrics = {}
        for result in self.results:
            if result.ranking.has_scores:
                measured = replace(result.measured, objective=replace(result.objective, max_fpr=self.max_fpr))
                metrics[result.model.name] = measured.score_metrics
        return metrics

    @property
    def tests(self) -> list[PairedTest]:
        return _paired_tests(*self.scored) if len(self.scored) > 1 else []

    @cached_property
    def cost_leads(self) -> list[CostLead]:
        """Who is cheapest when, each model at its own best threshold."""
        curves = [ranking.curve.cost_curve for ranking in self.scored if ranking.curve.cost_curve is not None]
        if len(curves) < 2 or not self.results[0].objective.is_plain:
            return []
        cost_leads = []
        for lead in leads(curves):
            end = 1.0 if lead.end > 1 - 1e-10 else lead.end
            low = cost_ratio(lead.start, self.prevalence)
            high = cost_ratio(end, self.prevalence)
            names = tuple(self.scored[index].model.name for index in lead.leaders)
            cost_leads.append(CostLead(low, high, names, lead.end - lead.start))
        return cost_leads

    @cached_property
    def least_costs(self) -> dict[str, float]:
        """Each model's cost per row at its cheapest rule within the limits; infinite if it has none."""
        return {result.model.name: result.least_cost for result in self.results}

    @property
    def cheapest_models(self) -> tuple[str, ...]:
        least = min(self.least_costs.values())
        if least == math.inf:
            return ()
        return tuple(name for name, cost in self.least_costs.items() if math.isclose(cost, least, rel_tol=1e-12))

    @property
    def bands(self) -> list[tuple[Band, Band]]:
        """For the ROC and cost curves; empty if they are withheld."""
        return [bands for bands in map(_bands, self.scored) if bands]


@cached()
def _paired_tests(*rankings: Ranking) -> list[PairedTest]:
    placements = {ranking.model.name: ranking.placements() for ranking in rankings}
    pairs = list(combinations(placements, 2))
    tests = [placements[a].against(placements[b]) for a, b in pairs]
    adjusted = holm([test.p_value for test in tests])
    return [
        PairedTest(a, b, test.difference, test.interval.low, test.interval.high, test.z, test.p_value, p_holm)
        for (a, b), test, p_holm in zip(pairs, tests, adjusted, strict=True)
    ]


@cached()
def _bands(ranking: Ranking) -> tuple[Band, Band] | None:
    if ranking.rows.all_clusters is not None and math.isnan(ranking.auc_interval.low):
        return None
    return curve_bands(ranking.curve, clusters=ranking.clustered)
