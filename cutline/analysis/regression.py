"""Regression results, and their errors reduced to a size that draws at once."""

from dataclasses import dataclass

import numpy as np

from cutline.analysis.rows import largest
from cutline.analysis.study import Study
from cutline.intake.predictions import Model
from cutline.messages import Note, note
from metrics_core import Interval, Undefined, regression_errors
from metrics_core.inputs import Floats, Ints
from metrics_core.regression import exact_mean, mean_interval

GRID = 120
LARGEST_ERRORS = 20
_HISTOGRAM_BINS = 41
_POINTS_UP_TO = 2_000
# True by definition, but a mean that is rounded to a float would miss them in the last digits.
_OF_THE_MEAN = {"mbe": 0.0, "rae": 1.0, "rse": 1.0, "r2": 0.0, "nrmse_std_true": 1.0}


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


def regression_metrics(study: Study, model: Model) -> dict[str, float]:
    data = study.predictions
    return study.memo.get(
        ("errors", model.name), lambda: vars(regression_errors(data.truth, np.asarray(model.predicted), data.weight))
    )


def baseline_metrics(study: Study) -> dict[str, float]:
    """Always guessing the mean."""
    data = study.predictions

    def compute() -> dict[str, float]:
        guess = np.full(data.rows, exact_mean(data.truth, data.weight))
        found = vars(regression_errors(data.truth, guess, data.weight))
        return found | {key: value for key, value in _OF_THE_MEAN.items() if not isinstance(found[key], Undefined)}

    return study.memo.get("baseline", compute)


def mae_interval(study: Study, model: Model) -> Interval:
    data = study.predictions
    return study.memo.get(
        ("mae", model.name), lambda: mean_interval(np.abs(model.predicted - data.truth), data.weight, 0.0)
    )


def regression_notes(study: Study) -> list[Note]:
    data = study.predictions
    metrics = regression_metrics(study, data.models[0])
    notes = [note("constant_truth")] if isinstance(metrics["r2"], Undefined) else []
    if zeros := study.memo.get("zeros", lambda: int(np.count_nonzero(data.truth == 0))):
        notes.append(note("zero_truth", count=zeros))
    return notes


def error_shapes(study: Study, model: Model) -> ErrorShapes:
    def compute() -> ErrorShapes:
        truth, weight, predicted = study.predictions.truth, study.predictions.weight, np.asarray(model.predicted)
        errors = predicted - truth
        both, reach = _span(truth, predicted), float(np.abs(errors).max()) or 1.0
        cells, centres = _binned(errors, (-reach, reach), _HISTOGRAM_BINS)
        return ErrorShapes(
            against_actual=_cloud(truth, predicted, both, both, weight),
            residuals=_cloud(predicted, errors, _span(predicted), (-reach, reach), weight),
            error_centres=centres,
            error_counts=np.bincount(cells, weight, _HISTOGRAM_BINS).astype(float),
            largest=largest(np.abs(errors), LARGEST_ERRORS),
        )

    return study.memo.get(("shapes", model.name), compute)


def _span(*arrays: Floats) -> tuple[float, float]:
    low, high = min(float(each.min()) for each in arrays), max(float(each.max()) for each in arrays)
    margin = 0 if high > low else max(abs(low) / 10, 0.5)
    return low - margin, high + margin


def _binned(values: Floats, span: tuple[float, float], bins: int) -> tuple[Ints, Floats]:
    width = (span[1] - span[0]) / bins
    return np.minimum(((values - span[0]) / width).astype(np.intp), bins - 1), span[0] + width * (np.arange(bins) + 0.5)


def _cloud(
    x: Floats, y: Floats, x_span: tuple[float, float], y_span: tuple[float, float], weight: Floats | None
) -> Cloud:
    (across, x_centres), (down, y_centres) = _binned(x, x_span, GRID), _binned(y, y_span, GRID)
    counts = np.bincount(down * GRID + across, weight, GRID * GRID).reshape(GRID, GRID).astype(float)
    return Cloud(x_centres, y_centres, counts, (x, y) if len(x) <= _POINTS_UP_TO else None)
