"""The one piece of advice that Cutline gives: which rule to use, and why. Each task works out its own."""

import math
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

import numpy as np

from cutline.analysis.rules.kinds import Rule
from metrics_core import Interval
from metrics_core.inputs import Floats
from metrics_core.intervals import Z_95, Estimate
from metrics_core.means import Sample

Action = Literal["keep", "change", "set"]
Reason = Literal[
    "none_in_use",  # set: there was only a default
    "default_will_do",  # set: nothing is expected to do better than the default
    "breaks_limit",  # change
    "fails_requirement",  # change
    "worse",  # change: another rule is better beyond chance
    "sound",  # keep: the rows rule out a much better rule
    "cannot_tell",  # keep: they show no better one, but are too few to rule it out
    "other_fails",  # keep, or set for a default: the cheaper rule fails a requirement that this one does not
    "no_goal",  # keep: without costs or a goal, no rule is worse than another
    "no_other",  # keep: there is nothing to choose from, or no rule does better on the limits
]
_ACTIONS: dict[Reason, Action] = {
    "none_in_use": "set",
    "default_will_do": "set",
    "breaks_limit": "change",
    "fails_requirement": "change",
    "worse": "change",
}
# A rule that costs this share more than the best has a fault that matters.
_DEARER_THAT_MATTERS = 0.25
_STANDARD_ERRORS = 2.0

RuleKind = TypeVar("RuleKind", bound=Rule)


@dataclass(frozen=True, eq=False)
class Advice(Generic[RuleKind]):
    reason: Reason
    rule: RuleKind
    current: RuleKind
    """The rule in use, or else the default."""
    saving: Estimate | None = None
    """Per row on new data, against `current`. None if the rule stays, and below 0 if a requirement costs something."""
    unmet: tuple[str, ...] = ()
    """The names of the limits, or else the requirements, for which `current` is changed or kept."""
    fails: tuple[str, ...] = ()
    """Requirements that a class rule or a shift fails on the measured rows, though it is advised."""
    conflict: tuple[str, ...] = ()
    """Requirements that no rule within the limits meets together."""
    on_baseline: tuple[str, ...] = ()
    """Requirements that the rule has a say in, but that were not tried for, since they move with the baseline."""
    implied_cost_ratio: float | None = None
    """Without costs: how many false alarms a miss must be worth for `current` to be right."""

    @property
    def action(self) -> Action:
        if self.reason == "other_fails" and self.current.origin == "default":
            return "set"
        return _ACTIONS.get(self.reason, "keep")

    @property
    def is_saving_sure(self) -> bool:
        """No saving may be claimed otherwise."""
        return self.saving is not None and self.saving.interval.low > 0


def rules_out_much_better(largest_saving: float, cost: float) -> bool:
    """Whether a rule of this cost is within a share that matters of the best, if no more than this can be saved."""
    return bool(cost <= (cost - largest_saving) * (1 + _DEARER_THAT_MATTERS))


def paired_saving(savings: Floats, sample: Sample, dearest_error: float, optimism: float = 0.0) -> Estimate:
    """The mean of what one rule saves against another on each row, less its optimism.

    Two rules often differ on a few rows only, and those can lack the rare, dear error by chance. The interval therefore
    allows for one more of those. `dearest_error` is what it would add to the mean.
    """
    mean = sample.mean(savings)
    interval = sample.normal_interval(savings)
    if math.isnan(interval.low):
        return Estimate(mean - optimism, interval)
    standard_error = (interval.high - interval.low) / 2 / Z_95
    if np.any(savings):
        standard_error = math.hypot(standard_error, dearest_error)
    margin = _STANDARD_ERRORS * standard_error
    return Estimate(mean - optimism, Interval(mean - optimism - margin, mean + margin))
