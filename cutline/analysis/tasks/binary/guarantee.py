"""Whether a threshold's limits can be relied on for new data."""

from dataclasses import dataclass

from cutline.analysis.rules.limits import LIMITED_RATES
from cutline.analysis.rules.promises import promises_of, why_no_promise
from cutline.analysis.tasks.binary.assessment import BinaryAssessment

# A rate within this share of its interval's half-width, about one standard error, could as well lie across the limit.
_CLOSE = 0.5
_CLOSE_WITHOUT_INTERVAL = 0.01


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
    unconfirmed: tuple[str, ...] = ()
    """Those of the promised that the held-out rows break, but by no more than chance."""

    @property
    def upheld(self) -> tuple[str, ...]:
        """The promises that a reader is told of."""
        return tuple(name for name in self.promised if name not in self.unconfirmed)


def guarantee_of(choosing: BinaryAssessment, measured: BinaryAssessment) -> Guarantee:
    objective = choosing.objective
    limits = objective.limits.active
    if objective.confidence is None:
        if choosing.rule.origin not in ("chosen", "recommended") or choosing.rule.conflict or choosing.rows.is_training:
            return Guarantee(None)
        return Guarantee(None, binding=tuple(name for name in limits if _is_close(choosing, name)))
    if why_no_promise(choosing.decider):
        return Guarantee(objective.confidence, unproven=tuple(limits))

    promises = promises_of(choosing.decider, objective)
    promised = []
    unproven = []
    contradicted = []
    for name in limits:
        at_high_end, at_low_end = promises.holds(name, choosing.ends)
        if not (at_low_end if name == "min_recall" else at_high_end):
            unproven.append(name)
        elif _is_clearly_broken(measured, name):
            contradicted.append(name)
        else:
            promised.append(name)
    unconfirmed = tuple(name for name in promised if name in measured.unmet)
    return Guarantee(
        objective.confidence, tuple(promised), tuple(unproven), tuple(contradicted), unconfirmed=unconfirmed
    )


def _is_close(assessment: BinaryAssessment, name: str) -> bool:
    value = getattr(assessment.deployed, LIMITED_RATES[name])
    gap = abs(value - assessment.objective.limits.active[name])
    if not assessment.outcomes.counted:
        return bool(gap <= _CLOSE_WITHOUT_INTERVAL)
    interval = assessment.outcomes.intervals[LIMITED_RATES[name]]
    half_width = interval.high - value if name == "max_flagged" else value - interval.low
    return bool(gap <= _CLOSE * half_width)


def _is_clearly_broken(assessment: BinaryAssessment, name: str) -> bool:
    interval = assessment.outcomes.intervals[LIMITED_RATES[name]]
    limit = assessment.objective.limits.active[name]
    return interval.low > limit if name == "max_flagged" else interval.high < limit
