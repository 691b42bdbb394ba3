"""A model's results at cut-offs that the user names, whatever its rule is."""

from dataclasses import dataclass

from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.analysis.tasks.result import AnyResult
from metrics_core import Interval

# What a table shows beside the counts, each with its interval.
ESTIMATES = ("recall", "specificity", "precision", "npv", "lr_positive", "lr_negative", "flagged_share", "net_benefit")


@dataclass(frozen=True)
class Cutoff:
    threshold: float
    """As it was given, in the file's units."""
    metrics: dict[str, float]
    intervals: dict[str, Interval]


def cutoffs_of(result: AnyResult) -> list[Cutoff]:
    """On the measured rows, with no review. A model without scores has its own decisions at every cut-off."""
    if not isinstance(result, BinaryResult):
        return []
    ranking = result.ranking
    cutoffs = []
    for threshold in dict.fromkeys(result.settings.at):
        assessment = result.measured
        if ranking.has_scores:
            assessment = assessment.at(ranking.in_file_units(threshold))
        cutoffs.append(Cutoff(threshold, assessment.metrics, assessment.intervals))
    return cutoffs
