"""Numeric errors, reduced to a size that draws at once."""

from dataclasses import dataclass

import numpy as np

from metrics_core.inputs import Floats, Ints

GRID = 120
_HISTOGRAM_BINS = 41
_POINTS_UP_TO = 2_000

Span = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Cloud:
    """Rows counted on a square grid; small data keeps its exact points too."""

    x_centres: Floats
    y_centres: Floats
    counts: Floats
    """y down, x across."""
    points: tuple[Floats, Floats] | None


@dataclass(frozen=True, eq=False)
class ErrorShapes:
    against_actual: Cloud
    residuals: Cloud
    error_centres: Floats
    error_counts: Floats
    largest: Ints
    largest_errors: Floats

    @classmethod
    def of(cls, truth: Floats, predicted: Floats, weight: Floats | None, largest: Ints) -> "ErrorShapes":
        errors = predicted - truth
        largest_error = float(np.abs(errors).max()) or 1.0
        error_span = (-largest_error, largest_error)
        shared_span = _span(truth, predicted)
        bins, centres = _binned(errors, error_span, _HISTOGRAM_BINS)
        return cls(
            against_actual=_cloud(truth, predicted, shared_span, shared_span, weight),
            residuals=_cloud(predicted, errors, _span(predicted), error_span, weight),
            error_centres=centres,
            error_counts=np.bincount(bins, weight, _HISTOGRAM_BINS).astype(float),
            largest=largest,
            largest_errors=errors[largest],
        )


def _span(*arrays: Floats) -> Span:
    low = min(float(values.min()) for values in arrays)
    high = max(float(values.max()) for values in arrays)
    margin = 0 if high > low else max(abs(low) / 10, 0.5)
    return low - margin, high + margin


def _binned(values: Floats, span: Span, count: int) -> tuple[Ints, Floats]:
    """Each value's bin, and the bins' centres."""
    low, high = span
    width = (high - low) / count
    bins = np.minimum(((values - low) / width).astype(np.intp), count - 1)
    return bins, low + width * (np.arange(count) + 0.5)


def _cloud(x: Floats, y: Floats, x_span: Span, y_span: Span, weight: Floats | None) -> Cloud:
    across, x_centres = _binned(x, x_span, GRID)
    down, y_centres = _binned(y, y_span, GRID)
    counts = np.bincount(down * GRID + across, weight, GRID * GRID).reshape(GRID, GRID).astype(float)
    return Cloud(x_centres, y_centres, counts, (x, y) if len(x) <= _POINTS_UP_TO else None)
