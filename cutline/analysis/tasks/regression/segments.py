"""Numeric errors within each group of rows."""

import math
from collections.abc import Sequence

import numpy as np

from cutline.analysis.checks.segments import (
    SMALL_CLASS,
    SMALL_SEGMENT,
    Finding,
    Segment,
    Segments,
    estimates_of,
    standard_error,
)
from cutline.analysis.tasks.regression.assessment import ErrorAssessment
from metrics_core.gaps import judge_mean
from metrics_core.inputs import Floats

# An MAE this much above that of the other rows matters.
ERROR_GROWTH = 0.25


def error_segments(column: str, whole: ErrorAssessment, groups: Sequence[ErrorAssessment]) -> Segments:
    sizes = np.array([group.rows.cases for group in groups])
    seen = np.array([group.rows.observations for group in groups])
    means = np.array([group.metrics["mae"] for group in groups])
    standard_errors = np.array([standard_error(group.intervals["mae"]) for group in groups])
    segments = []
    for index, group in enumerate(groups):
        findings = {"mae": _against_the_rest(index, sizes, seen, means, standard_errors)}
        estimates = estimates_of(group.metrics, group.intervals)
        segments.append(
            Segment(group.rows.name, sizes[index], estimates, group.rows.observations < SMALL_SEGMENT, findings)
        )
    return Segments(column, segments, {key: whole.metrics[key] for key in ("mae", "mbe")})


def _against_the_rest(index: int, sizes: Floats, seen: Floats, means: Floats, standard_errors: Floats) -> Finding:
    other_sizes = sizes.copy()
    other_sizes[index] = 0
    if not other_sizes.any():
        return Finding("unproven", math.nan)
    shares = other_sizes / other_sizes.sum()
    mean_of_the_rest = float(shares @ means)
    gap = float(means[index]) - mean_of_the_rest
    error = math.hypot(standard_errors[index], *(shares * np.nan_to_num(standard_errors)))
    tolerance = ERROR_GROWTH * mean_of_the_rest
    verdict = judge_mean(gap, error, tolerance, len(sizes))
    # A few rows cannot show how often large errors come.
    fewest_rows = SMALL_CLASS if verdict == "poor" else SMALL_SEGMENT
    if min(seen[index], seen.sum() - seen[index]) < fewest_rows:
        verdict = "unproven"
    return Finding(verdict, gap / (tolerance or 1e-300), gap * float(sizes[index]))
