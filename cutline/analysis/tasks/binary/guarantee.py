"""Whether a threshold's limits can be relied on for new data."""

from dataclasses import dataclass

from cutline.analysis.rules.limits import LIMITED_RATES
from cutline.analysis.rules.promises import promises_of, why_no_promise
from cutline.analysis.tasks.binary.assessment import BinaryAssessment

# A rate within this share of its interval's half-width, about one standard error, could as well lie across the limit.
_CLOSE = 0.5


@dataclass(frozen=True)
class Guarantee:
    """Each field names limits."""

    confidence: float | None
    promised: tuple[str, ...] = ()
    """Each holds on new data with that confidence."""
    unproven: tuple[str, ...] = ()
    """Confidence was asked for, but these rows cannot give it."""
    contradicted: tuple[str, ...] = ()
    """The choosing rows would promise these, but the held-out rows clearly break them."""
    binding: tuple[str, ...] = ()
    """Met so narrowly that new data is about as likely to miss them."""


def guarantee_of(choosing: BinaryAssessment, measured: BinaryAssessment) -> Guarantee:
    objective, ranking = choosing.objective, choosing.ranking
    limits = objective.limits.active
    if objective.confidence is None:
        is_chosen = choosing.rule.origin == "chosen" and not choosing.rule.conflict and not ranking.rows.is_training
        return Guarantee(None, binding=tuple(name for name in limits if is_chosen and _is_close(choosing, name)))
    if why_no_promise(ranking):
        return Guarantee(objective.confidence, unproven=tuple(limits))
    promises = promises_of(ranking, objective)
    held = [name for name in limits if promises.holds(name, choosing.ends)[int(name == "min_recall")]]
    broken = tuple(name for name in held if _is_clearly_broken(measured, name))
    promised, unproven = (name for name in held if name not in broken), (name for name in limits if name not in held)
    return Guarantee(objective.confidence, tuple(promised), tuple(unproven), broken)


def _is_close(assessment: BinaryAssessment, name: str) -> bool:
    rate, limit = LIMITED_RATES[name], assessment.objective.limits.active[name]
    interval, value = assessment.outcomes.intervals[rate], getattr(assessment.deployed, rate)
    reach = interval.high - value if name == "max_flagged" else value - interval.low
    return bool(abs(value - limit) <= (_CLOSE * reach if assessment.outcomes.counted else 0.01))


def _is_clearly_broken(assessment: BinaryAssessment, name: str) -> bool:
    interval, limit = assessment.outcomes.intervals[LIMITED_RATES[name]], assessment.objective.limits.active[name]
    return interval.low > limit if name == "max_flagged" else interval.high < limit
