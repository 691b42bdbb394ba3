"""Every model's net benefit over a range of risks, at the file's own prevalence.

Probabilities flag the rows from each risk up. Any other model is one fixed set of decisions, those of its rule in use.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cutline.analysis.cache import cached
from cutline.analysis.evaluation import Evaluation
from cutline.analysis.rows.selection import Rows
from cutline.analysis.settings import Settings
from cutline.analysis.tasks.binary.assessment import BinaryAssessment
from cutline.analysis.tasks.binary.result import BinaryResult
from metrics_core import Confusion
from metrics_core.inputs import Floats
from metrics_core.intervals import Estimate
from metrics_core.net_benefit import net_benefit_difference

_POINTS = 100
_HIGHEST_RISK = 0.99
_MOST_ROUND_RISKS = 6


@dataclass(frozen=True, eq=False)
class DecisionCurves:
    risks: Floats
    flag_all: Floats
    models: dict[str, Floats]


@dataclass(frozen=True)
class NetBenefits:
    """At one risk. Differences are the leading model's net benefit minus the other's."""

    risk: float
    flag_all: Estimate
    models: dict[str, Estimate]
    over_flag_all: Estimate
    over_models: dict[str, Estimate]


def is_asked_for(settings: Settings) -> bool:
    """Whether the user has named a risk, or a range of them."""
    return bool(_given_risks(settings)) or settings.min_risk is not None or settings.max_risk is not None


def _given_risks(settings: Settings) -> list[float]:
    return [cutoff for cutoff in dict.fromkeys(settings.at) if 0 < cutoff < 1]


def risk_range(results: Sequence[BinaryResult]) -> tuple[float, float]:
    """As it is set; otherwise from 0 to just above the highest probability."""
    settings = results[0].settings
    low = settings.min_risk or 0.0
    if settings.max_risk is not None:
        return low, settings.max_risk
    highest_scores = [result.ranking.curve.score_range[1] for result in results if result.ranking.has_probabilities]
    for high in (min(1.05 * max(highest_scores, default=0.0), _HIGHEST_RISK), _HIGHEST_RISK):
        if high > low:
            return low, high
    return low, (low + 1) / 2


def decision_curves(results: Sequence[BinaryResult]) -> DecisionCurves:
    risks = np.linspace(*risk_range(results), _POINTS)

    def curve(matrices: Sequence[Confusion]) -> Floats:
        return np.array([matrix.net_benefit(risk) for matrix, risk in zip(matrices, risks, strict=True)])

    models = {}
    for result in results:
        if result.ranking.has_probabilities:
            # A score of 0 is never flagged, so that a column of 0s and 1s decides alike at every risk.
            points = result.ranking.curve.points_at(np.maximum(risks, np.finfo(float).tiny))
            models[result.model.name] = curve([points[index] for index in range(_POINTS)])
        else:
            models[result.model.name] = curve([result.measured.ends[0]] * _POINTS)
    counts = results[0].measured.point
    return DecisionCurves(risks, curve([Confusion(counts.positives, counts.negatives, 0, 0)] * _POINTS), models)


def net_benefits(leading: BinaryResult, results: Sequence[BinaryResult]) -> list[NetBenefits]:
    """At the user's cut-offs that can be risks; without any, at round risks across the range."""
    risks = _given_risks(leading.settings) or round_risks(*risk_range(results))
    essentials = tuple(result.essential for result in results)
    return _net_benefits(leading.rows, leading.model.name, essentials, tuple(risks))


def net_benefits_of(evaluation: Evaluation) -> list[NetBenefits]:
    """Empty unless the truth is binary."""
    if evaluation.comparison is None:
        return []
    return net_benefits(evaluation.leading, evaluation.comparison.results)


def round_risks(low: float, high: float) -> list[float]:
    """A few multiples of 1, 2 or 5 times a power of ten, above 0 and within the range.

    >>> round_risks(0.05, 0.3), round_risks(0, 0.99)
    ([0.05, 0.1, 0.15, 0.2, 0.25, 0.3], [0.2, 0.4, 0.6, 0.8])
    """
    power = 10.0 ** (math.floor(math.log10(high - low)) - 1)
    for step in (factor * power for factor in (1, 2, 5, 10, 20)):
        multiples = range(math.floor(low / step), math.ceil(high / step) + 1)
        rounded = dict.fromkeys(float(f"{multiple * step:.12g}") for multiple in multiples)
        risks = [risk for risk in rounded if risk > 0 and low <= risk <= high]
        if len(risks) <= _MOST_ROUND_RISKS:
            break
    return risks


@cached(keep=2)
def _net_benefits(
    rows: Rows, leading: str, results: tuple[BinaryResult, ...], risks: tuple[float, ...]
) -> list[NetBenefits]:
    return [_at_risk(rows, leading, results, risk) for risk in risks]


def _at_risk(rows: Rows, leading: str, results: Sequence[BinaryResult], risk: float) -> NetBenefits:
    decisions = {result.model.name: _decisions(result, risk) for result in results}
    everyone = decisions[leading].at(-math.inf)
    truth = everyone.ranking.truth
    flagged = decisions[leading].rule.flags(rows)

    def lead_over(other: BinaryAssessment) -> Estimate:
        return net_benefit_difference(truth, flagged, other.rule.flags(rows), risk, rows.sample)

    return NetBenefits(
        risk=risk,
        flag_all=everyone.net_benefit_at(risk),
        models={name: assessment.net_benefit_at(risk) for name, assessment in decisions.items()},
        over_flag_all=lead_over(everyone),
        over_models={name: lead_over(assessment) for name, assessment in decisions.items() if name != leading},
    )


def _decisions(result: BinaryResult, risk: float) -> BinaryAssessment:
    return result.measured.at(risk) if result.ranking.has_probabilities else result.measured
