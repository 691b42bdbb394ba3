"""Check what callers pass in, once, and give it a known type."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Ints = NDArray[np.intp]


class InputError(ValueError):
    """An argument that no metric is defined for. `code` names the cause."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code = code


def as_flags(values: ArrayLike, name: str) -> Bools:
    array = np.asarray(values)
    if array.dtype == np.bool_:
        return array
    flags: Bools = array == 1
    if not np.all(flags | (array == 0)):
        raise InputError("not_binary", f"{name} must hold booleans or 0 and 1; pass `labels == positive`")
    return flags


def as_scores(values: ArrayLike, name: str) -> NDArray[np.floating[Any]]:
    """Floats without NaN. float32 stays float32, so that 0.7 still means the 0.7 that the user sees."""
    array = np.asarray(values)
    if array.dtype != np.float32:
        array = array.astype(np.float64, copy=False)
    if array.size and np.isnan(array.min()):
        raise InputError("missing_values", f"{name} holds NaN")
    return array


def as_classes(values: ArrayLike, n_classes: int, name: str) -> Ints:
    array = np.asarray(values)
    if array.dtype.kind not in "biu" or (array.size and (array.min() < 0 or array.max() >= n_classes)):
        raise InputError("not_class_indices", f"{name} must hold class indices from 0 to {n_classes - 1}")
    return array.astype(np.intp, copy=False)


def as_weights(values: ArrayLike | None, rows: int) -> Floats | None:
    if values is None:
        return None
    weights = np.asarray(values, dtype=np.float64)
    if weights.shape != (rows,):
        raise InputError("shape_mismatch", "sample_weight needs one value per row")
    heaviest = weights.max(initial=0)
    if not (weights.min(initial=0) >= 0 and heaviest < np.inf):
        raise InputError("bad_weight", "weights must be finite and not negative")
    if not heaviest:
        raise InputError("no_rows", "every weight is 0")
    return weights


def are_counts(weights: Floats | None) -> bool:
    """Whether the weights can be read as numbers of rows, which intervals and tests need."""
    if weights is None:
        return True
    # The first few settle most fractional cases without a pass over all.
    return all(np.array_equal(part, np.floor(part)) for part in (weights[:100], weights))


def require_same_shape(first: NDArray[Any], second: NDArray[Any], dimensions: int = 1) -> None:
    if first.shape != second.shape or first.ndim != dimensions:
        raise InputError("shape_mismatch", f"expected equal {dimensions}-d shapes, got {first.shape}, {second.shape}")
    if not first.size:
        raise InputError("no_rows", "there are no rows")


def require_share(value: float | None, name: str) -> None:
    if value is not None and not 0 <= value <= 1:
        raise InputError("not_a_share", f"{name} must be from 0 to 1")


def shown_value(score: np.floating[Any]) -> float:
    """The number that a score prints as; for float32 that is not its widened value."""
    return float(str(score))
