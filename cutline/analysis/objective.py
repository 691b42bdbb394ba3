"""What makes one rule better than another."""

from dataclasses import dataclass

from metrics_core import Constraints, Costs
from metrics_core.choice import Goal


@dataclass(frozen=True)
class Objective:
    goal: Goal | None
    """None when no threshold is to be chosen."""
    costs: Costs
    prevalence: float | None
    limits: Constraints
    confidence: float | None
    """The probability with which each limit must hold on new data."""
    volume: float
    """The number of cases that totals are for."""
    beta: float
    max_fpr: float | None
