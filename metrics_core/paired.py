"""The difference between two models' figures on the same rows, with a 95% interval that holds when few rows differ."""

import math
from collections.abc import Callable

import numpy as np

from metrics_core.clusters import totals, typical_size
from metrics_core.confusion import Confusion
from metrics_core.inputs import Bools, Floats
from metrics_core.intervals import Z_95, Interval
from metrics_core.means import Sample

# A row's cell is 4 x negative + 2 x cleared by the first + cleared by the second.
_CELL_OF_FIRST = np.array([0, 0, 2, 2, 1, 1, 3, 3])
_CELL_OF_SECOND = np.array([0, 2, 0, 2, 1, 3, 1, 3])
_IS_DISCORDANT = _CELL_OF_FIRST != _CELL_OF_SECOND


def with_more_differing_rows(difference: float, half_width: float, steps: Floats, sample: Sample) -> Interval:
    """Widened as if each kind of disagreement had been seen once more (Bonett and Price, 2012).

    `steps` are what one such row would add to the difference. With clusters, a whole cluster may disagree.
    """
    rows = 1.0 if sample.clusters is None else typical_size(totals(sample.clusters, sample.weights))
    margin = math.hypot(half_width, Z_95 * rows * float(np.linalg.norm(steps)))
    return Interval(difference - margin, difference + margin)


def mean_difference(differences: Floats, largest: float, sample: Sample) -> Interval:
    """Of a mean over rows, such as accuracy or a cost. On one row the models can differ by `largest`."""
    interval = sample.normal_interval(differences)
    if math.isnan(interval.low):
        return interval
    step = largest / sample.count(np.ones(len(differences), dtype=bool))
    half_width = (interval.high - interval.low) / 2
    return with_more_differing_rows(sample.mean(differences), half_width, np.array([step, step]), sample)


def matrix_difference(
    figure: Callable[[Confusion], float], truth: Bools, first: Bools, second: Bools, sample: Sample
) -> Interval:
    """Of any smooth function of a confusion matrix, by the delta method on the two models' joint table."""
    cells = 4 * ~truth + 2 * ~first + ~second
    counts = np.bincount(cells, sample.weights, 8).astype(float)

    def difference(joint: Floats) -> float:
        of_first = figure(Confusion(*np.bincount(_CELL_OF_FIRST, joint).tolist()))
        return of_first - figure(Confusion(*np.bincount(_CELL_OF_SECOND, joint).tolist()))

    value = difference(counts)
    nudge = 1e-6 * counts.sum()
    slopes = np.array([difference(moved) - value for moved in counts + nudge * np.eye(8)]) / nudge
    if not np.isfinite([value, *slopes]).all():
        return Interval.undefined("not_estimated")
    linear = sample.normal_interval(slopes[cells] * counts.sum())
    if math.isnan(linear.low):
        return linear
    return with_more_differing_rows(value, (linear.high - linear.low) / 2, slopes[_IS_DISCORDANT], sample)
