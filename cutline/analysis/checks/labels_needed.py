"""About how many more labels would make the main interval as narrow as wanted."""

import math
from dataclasses import dataclass

import numpy as np

from cutline.analysis.checks.requirements import expected, more_rows_for
from cutline.analysis.rows.unlabelled import unlabelled_rows
from cutline.analysis.tasks.result import AnyResult
from cutline.intake.read.returned import is_a_sample
from cutline.text.messages import CutlineError
from metrics_core.label_design import labels_for_width
from metrics_core.sampling import effective_size


@dataclass(frozen=True)
class LabelsNeeded:
    """Half-widths are those of 95% intervals, in the metric's own unit."""

    metric: str
    half_width: float
    """As it is now."""
    more: int
    """Labels to add, picked as those so far were. It is at most `available`."""
    available: int
    """The rows without a label."""
    narrowest: float
    """The half-width with all of them labelled."""
    rows_lacking: int | None
    """Labelled rows that it would take beyond those. 0 if they are enough, and None if no number would be."""


def main_metric(result: AnyResult) -> str:
    return "recall" if result.task == "binary" else result.key_metrics[0]


def half_width_of(result: AnyResult) -> float:
    """NaN if the main metric has no interval."""
    interval = expected(main_metric(result), result).interval
    return (interval.high - interval.low) / 2


def labels_needed(result: AnyResult, wanted: float) -> LabelsNeeded:
    if not 0 < wanted < math.inf:
        raise CutlineError("bad_half_width")
    half_width = half_width_of(result)
    if math.isnan(half_width):
        raise CutlineError("no_interval_to_narrow")
    labels, rows = _labels_and_rows(result)
    available = rows - labels
    narrowest = half_width * math.sqrt(_variance_left(result, labels / rows))
    more = 0
    rows_lacking: int | None = 0
    if wanted < narrowest:
        more = available
        rows_lacking = more_rows_for(rows, wanted, narrowest)
    elif wanted < half_width:
        exact = labels_for_width(labels, half_width, rows, narrowest, wanted) - labels
        more = min(math.ceil(float(f"{exact:.2g}")), available)
    return LabelsNeeded(main_metric(result), half_width, more, available, narrowest, rows_lacking)


def _labels_and_rows(result: AnyResult) -> tuple[int, int]:
    """Of all parts of a split, since new labels spread over them. A sample on its own has its weights to go by."""
    data = result.rows.data
    unlabelled = unlabelled_rows(data)
    labels = data.rows if data.weight is None else round(data.weight.sum())
    rows = labels + round(unlabelled.weights.sum())
    if result.rows.all_sampling_weights is not None and is_a_sample(data.table):
        rows = max(rows, round(result.rows.all_sampling_weights.sum()))
    return labels, rows


def _variance_left(result: AnyResult, labelled_share: float) -> float:
    """The variance with every row labelled, over today's. Recall rests on the positives alone."""
    rows = result.rows
    if not rows.is_sampled or labelled_share == 1:
        return labelled_share
    weights = np.asarray(rows.weight)
    scale = len(rows) / labelled_share / weights.sum()
    if result.task == "binary":
        weights = weights[rows.truth]
    return float(min(effective_size(weights) / (scale * weights.sum()), 1.0))
