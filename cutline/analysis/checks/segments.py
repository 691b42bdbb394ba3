"""The same rule within each group of rows, and whether any group does worse than the others.

Each task measures its own groups. These are the findings that they share.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from cutline.analysis.rows.grouping import OTHERS, GroupName
from metrics_core import Interval
from metrics_core.gaps import Share, Verdict, judge_rate
from metrics_core.intervals import Z_95, Estimate

SMALL_SEGMENT = 30
SMALL_CLASS = 10
# Estimated for each group where the scores are probabilities, and no part of the verdict.
SEGMENT_CALIBRATION = ("observed_over_expected", "calibration_slope")

Failure = Literal["catches_too_little", "flags_too_much", "too_seldom_right"]


def rare_error_gap(others: float) -> float:
    """The gap in an error rate that matters: a doubling, but from 1 to 5 points."""
    return min(max(others, 0.01), 0.05)


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    severity: float
    """The gap to the other rows, where 1 is a gap that matters."""
    harm: float = 0.0
    """What the group loses in all, by not doing as well as the other rows: in errors, or in their cost."""

    @property
    def badness(self) -> tuple[bool, bool, float, float]:
        """To sort by. Among proven faults, the one that does the most harm is the worst."""
        severity = -math.inf if math.isnan(self.severity) else self.severity
        is_poor = self.verdict == "poor"
        return is_poor, self.verdict == "unproven", self.harm if is_poor else 0.0, severity


@dataclass(frozen=True)
class Segment:
    name: GroupName
    size: float
    estimates: dict[str, Estimate]
    is_small: bool
    findings: dict[str, Finding]

    @property
    def weak_in(self) -> tuple[str, ...]:
        return tuple(key for key, finding in self.findings.items() if finding.verdict == "poor")

    @property
    def worst(self) -> str:
        """The metric of its worst finding."""
        return max(self.findings, key=lambda key: self.findings[key].badness)


@dataclass(frozen=True)
class Segments:
    column: str
    groups: list[Segment]
    whole: dict[str, float]
    """The same figures for all rows. The first two are charted."""
    gaps: dict[str, Estimate] = field(default_factory=dict)
    failure: Failure | None = None
    """Set when the model does so badly overall that no group could do worse by a gap that matters."""

    @property
    def verdict(self) -> Verdict:
        verdicts = {finding.verdict for group in self.groups for finding in group.findings.values()}
        if "poor" in verdicts:
            return "poor"
        # Groups that were pooled for their number could hide a fault.
        is_pooled = any(group.name == OTHERS for group in self.groups)
        return "unproven" if "unproven" in verdicts or is_pooled or self.failure else "good"

    @property
    def worst_first(self) -> list[Segment]:
        return sorted(self.groups, key=lambda group: group.findings[group.worst].badness, reverse=True)


def rate_finding(rate: Share, of_the_rest: Share, tolerance: float, tests: int, at_stake: float) -> Finding:
    """`at_stake` is the harm if every row that the rate is a share of were wrong."""
    gap = rate.value - of_the_rest.value
    return Finding(judge_rate(rate, of_the_rest, tolerance, tests), gap / tolerance, gap * at_stake)


def leaves_no_room(error_rate: float) -> bool:
    """Whether an error rate is so high that none can lie above it by a gap that matters."""
    return error_rate + rare_error_gap(error_rate) > 1


def estimates_of(metrics: Mapping[str, float], intervals: Mapping[str, Interval]) -> dict[str, Estimate]:
    return {key: Estimate(metrics[key], interval) for key, interval in intervals.items()}


def standard_error(interval: Interval) -> float:
    return (interval.high - interval.low) / 2 / Z_95
