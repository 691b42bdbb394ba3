"""What makes one rule better than another."""

from dataclasses import dataclass, replace

from metrics_core import Constraints, Costs
from metrics_core.choice import Goal
from metrics_core.ledger import Prices


@dataclass(frozen=True, kw_only=True)
class ReviewStep:
    capacity: float | None = None
    high: float | None = None
    low: float | None = None
    """An end of the band that is given, and so not to be chosen."""


@dataclass(frozen=True, kw_only=True)
class Objective:
    goal: Goal | None
    """None when no threshold is to be chosen."""
    prices: Prices
    columns: tuple[tuple[str, str], ...] = ()
    """The cells that are priced by a column, each with its column."""
    review: ReviewStep | None = None
    prevalence: float | None
    limits: Constraints
    flagged_cases: float | None = None
    """The limit on the share flagged, if it was given as a number of cases."""
    confidence: float | None
    """The probability with which each limit must hold on new data."""
    volume: float
    """The number of cases that totals are for."""
    beta: float
    max_fpr: float | None

    @property
    def is_plain(self) -> bool:
        """Whether the four counts alone give the cost."""
        return not self.columns and self.review is None

    @property
    def costs(self) -> Costs:
        assert self.is_plain
        return Costs(fn=self.prices.fn, fp=self.prices.fp, tp=self.prices.tp, tn=self.prices.tn)

    @property
    def plain(self) -> "Objective":
        """The same limits, for questions that need no costs."""
        return self if self.is_plain else replace(self, prices=Prices(), columns=(), review=None)
