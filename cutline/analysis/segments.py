"""The same policy within each group of rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cutline.analysis.binary import BinaryAssessment
from cutline.analysis.errors import ErrorAssessment
from cutline.analysis.grouping import GroupName
from metrics_core import Confusion, Interval

SMALL_SEGMENT = 30
SMALL_CLASS = 10


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: Interval


@dataclass(frozen=True)
class Segment:
    name: GroupName
    size: float
    estimates: dict[str, Estimate]
    is_small: bool
    weak_in: tuple[str, ...]
    """The estimates that are worse than the whole by more than chance and by enough to matter."""


@dataclass(frozen=True)
class Segments:
    column: str
    groups: list[Segment]
    whole: dict[str, float]
    """What the groups are compared with; the first two are charted."""


def binary_segments(column: str, whole: BinaryAssessment, groups: Sequence[BinaryAssessment]) -> Segments:
    overall = {"recall": whole.point.recall, "fpr": whole.point.fpr, "auc": whole.ranking.curve.auc}
    return Segments(column, [_binary_segment(each, whole) for each in groups], overall)


def _binary_segment(group: BinaryAssessment, whole: BinaryAssessment) -> Segment:
    point = group.point
    own, deployed = (
        replace(group, objective=replace(group.objective, prevalence=each)) for each in (None, _share(point, whole))
    )
    values = {"prevalence": point.prevalence, "auc": group.ranking.auc, "recall": point.recall, "fpr": point.fpr}
    estimates = {key: Estimate(value, own.intervals[key]) for key, value in values.items()}
    estimates["cost_per_row"] = Estimate(deployed.cost_per_row, deployed.intervals["cost_per_row"])
    is_small = point.total < SMALL_SEGMENT or min(point.positives, point.negatives) < SMALL_CLASS
    worse = {
        "auc": own.intervals["auc"].high < whole.ranking.curve.auc - 0.01,
        "recall": own.intervals["recall"].high < whole.point.recall - 0.02,
        "fpr": own.intervals["fpr"].low > 1.5 * whole.point.fpr,
    }
    weak_in = tuple(key for key, is_worse in worse.items() if is_worse and not is_small)
    return Segment(group.ranking.rows.name, point.total, estimates, is_small, weak_in)


def _share(point: Confusion, whole: BinaryAssessment) -> float | None:
    """The segment's prevalence once each class is reweighted as it is in the whole file."""
    if whole.prevalence is None or not (point.positives and point.negatives):
        return None
    positives = point.positives * whole.prevalence / whole.point.positives
    share = positives / (positives + point.negatives * (1 - whole.prevalence) / whole.point.negatives)
    return share if 0 < share < 1 else whole.prevalence  # it can round to either end


def error_segments(column: str, whole: ErrorAssessment, groups: Sequence[ErrorAssessment]) -> Segments:
    def segment(group: ErrorAssessment) -> Segment:
        estimates = {key: Estimate(group.metrics[key], interval) for key, interval in group.intervals.items()}
        is_small = group.rows.cases < SMALL_SEGMENT
        is_weak = not is_small and group.intervals["mae"].low > 1.1 * whole.metrics["mae"]
        return Segment(group.rows.name, group.rows.cases, estimates, is_small, ("mae",) * is_weak)

    return Segments(column, [segment(each) for each in groups], {key: whole.metrics[key] for key in ("mae", "mbe")})
