"""Several models on the same rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from cutline.analysis.binary import best_point, usable_prevalence
from cutline.analysis.problem import Problem
from cutline.analysis.settings import Settings
from cutline.analysis.study import Study
from metrics_core import curve_bands, holm
from metrics_core.bootstrap import Band
from metrics_core.cost_curve import cost_ratio, leads
from metrics_core.delong import AucDifference, Placements

# What the pages show while no limit for the partial AUC is set.
USUAL_MAX_FPR = 0.1


@dataclass(frozen=True)
class PairedTest:
    first: str
    second: str
    test: AucDifference
    p_holm: float


@dataclass(frozen=True)
class CostLead:
    """The models that are cheapest while a miss costs from `low` to `high` false alarms."""

    low: float
    high: float
    models: tuple[str, ...]
    width: float
    """The share of the P(+) axis that this covers."""


def scored_problems(study: Study, settings: Settings) -> list[Problem]:
    return [each for each in study.problems(settings) if each.has_scores]


def paired_tests(study: Study, problems: Sequence[Problem]) -> list[PairedTest]:
    def run() -> list[PairedTest]:
        placed = {
            each.model: Placements.of(each.curve, each.truth, np.asarray(each.values, float), each.weight)
            for each in problems
        }
        pairs = list(combinations(placed, 2))
        tests = [placed[first].against(placed[second]) for first, second in pairs]
        adjusted = holm([each.p_value for each in tests])
        return [PairedTest(*pair, test, p) for pair, test, p in zip(pairs, tests, adjusted, strict=True)]

    return study.memo.get(("paired", tuple(each.name for each in problems)), run) if len(problems) > 1 else []


def cost_leads(problems: Sequence[Problem], settings: Settings) -> list[CostLead]:
    """Who is cheapest when, each model at its own best threshold."""
    curves = [curve for each in problems if (curve := each.curve.cost_curve) is not None]
    if len(curves) < 2:
        return []
    first = problems[0]
    prevalence = usable_prevalence(first, settings) or first.curve.positives.total / first.cases
    return [
        CostLead(
            cost_ratio(lead.start, prevalence),
            cost_ratio(1.0 if lead.end > 1 - 1e-10 else lead.end, prevalence),
            tuple(problems[index].model for index in lead.leaders),
            lead.end - lead.start,
        )
        for lead in leads(curves)
    ]


def least_cost(problem: Problem, settings: Settings) -> float:
    """The cost per row at the cheapest threshold within the limits; infinite if there is none."""
    point, conflict = best_point(problem, settings, "cost")
    return math.inf if conflict else settings.costs.per_row(point.at_prevalence(usable_prevalence(problem, settings)))


def bands(problem: Problem) -> tuple[Band, Band] | None:
    return problem.memo.get("bands", lambda: curve_bands(problem.curve))
