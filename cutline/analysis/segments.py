"""The same threshold, or the same errors, within each group of rows."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from cutline.analysis.binary import BinaryResult
from cutline.analysis.study import Study
from cutline.intake.column import Column
from cutline.intake.labels import Codes, in_natural_order
from cutline.intake.predictions import Model
from cutline.text import Phrase
from cutline.text.numbers import exact
from metrics_core import Confusion, Interval, Sweep, Undefined, sweep
from metrics_core.inputs import Floats
from metrics_core.rate_intervals import cost_interval, rate_intervals
from metrics_core.regression import mean_interval

MOST_SEGMENTS = 30
SMALL_SEGMENT = 30
SMALL_CLASS = 10
_BINS = 5
_FEWEST_NAMED = 5
_FEW_NUMBERS = 12

SegmentName = str | Phrase


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: Interval


@dataclass(frozen=True)
class Segment:
    name: SegmentName
    size: float
    estimates: dict[str, Estimate]
    is_small: bool
    weak_in: tuple[str, ...]
    """The estimates that are worse than the whole by more than chance and by enough to matter."""


def segment_columns(study: Study) -> list[str]:
    """Columns to offer, those with a few named groups first."""
    data = study.predictions

    def rank(column: Column) -> tuple[bool, ...]:
        has_few_groups = 1 < column.sample.cells.nunique() <= MOST_SEGMENTS
        is_like_an_id = not has_few_groups and not column.sample.is_continuous
        return column.name in data.roles.truth, is_like_an_id, not is_spare(study, column.name), not has_few_groups

    return study.memo.get(
        "segment_columns", lambda: [each.name for each in sorted(data.table.columns.values(), key=rank)]
    )


def is_spare(study: Study, column: str) -> bool:
    """Whether the column is neither truth, prediction nor weight."""
    roles = study.predictions.roles
    return column not in (*roles.truth, *roles.score, *roles.predicted, roles.weight)


def binary_segments(study: Study, result: BinaryResult, group: str) -> list[Segment]:
    problem = result.problem
    names, codes = _groups(study, group)

    def sort_each() -> list[Sweep]:
        masks = (codes == index for index in range(len(names)))
        return [sweep(problem.truth[rows], problem.values[rows], _cut(problem.weight, rows)) for rows in masks]

    curves = study.segment_memo.get(("curves", problem.name, group), sort_each)
    return [_binary_segment(name, curve, result) for name, curve in zip(names, curves, strict=True)]


def _binary_segment(name: SegmentName, curve: Sweep, whole: BinaryResult) -> Segment:
    point, costs = curve.at(whole.point.threshold), whole.settings.costs
    intervals = rate_intervals(point, counted=curve.counted)
    prevalence = _deployed_prevalence(point, whole)
    no_scores = Estimate(Undefined("no_scores"), Interval.undefined("no_scores"))
    estimates = {
        "prevalence": Estimate(point.prevalence, intervals["prevalence"]),
        "auc": Estimate(curve.auc, curve.auc_interval) if whole.problem.has_scores else no_scores,
        "recall": Estimate(point.recall, intervals["recall"]),
        "fpr": Estimate(point.fpr, intervals["fpr"]),
        "cost_per_row": Estimate(
            costs.per_row(point.at_prevalence(prevalence)), cost_interval(point, costs, prevalence, curve.counted)
        ),
    }
    is_small = point.total < SMALL_SEGMENT or min(point.positives, point.negatives) < SMALL_CLASS
    worse = {
        "auc": estimates["auc"].interval.high < whole.problem.curve.auc - 0.01,
        "recall": intervals["recall"].high < whole.point.recall - 0.02,
        "fpr": intervals["fpr"].low > 1.5 * whole.point.fpr,
    }
    return Segment(
        name,
        point.total,
        estimates,
        is_small,
        tuple(key for key, is_worse in worse.items() if is_worse and not is_small),
    )


def whole_estimates(result: BinaryResult) -> dict[str, float]:
    """What the segments are compared with."""
    return {"auc": result.problem.curve.auc, "recall": result.point.recall, "fpr": result.point.fpr}


def _deployed_prevalence(point: Confusion, whole: BinaryResult) -> float | None:
    """The segment's prevalence once each class is reweighted as it is in the whole file."""
    if whole.prevalence is None or not (point.positives and point.negatives):
        return None
    positives = point.positives * whole.prevalence / whole.point.positives
    return positives / (positives + point.negatives * (1 - whole.prevalence) / whole.point.negatives)


def regression_segments(study: Study, model: Model, group: str) -> list[Segment]:
    def build() -> list[Segment]:
        data = study.predictions
        names, codes = _groups(study, group)
        errors = np.asarray(model.predicted) - data.truth
        whole_mae = float(np.average(np.abs(errors), weights=data.weight))
        masks = (codes == index for index in range(len(names)))
        return [
            _error_segment(name, errors[rows], _cut(data.weight, rows), whole_mae)
            for name, rows in zip(names, masks, strict=True)
        ]

    return study.memo.get(("error_segments", model.name, group), build)


def _error_segment(name: SegmentName, errors: Floats, weight: Floats | None, whole_mae: float) -> Segment:
    def mean(values: Floats, least: float) -> Estimate:
        return Estimate(float(np.average(values, weights=weight)), mean_interval(values, weight, least))

    size = float(len(errors) if weight is None else weight.sum())
    scale = float(np.abs(errors).max()) or 1.0
    mae, squared = mean(np.abs(errors), 0.0), mean((errors / scale) ** 2, 0.0)
    ends = squared.interval
    rmse = Estimate(
        scale * squared.value**0.5,
        ends if np.isnan(ends.low) else Interval(scale * ends.low**0.5, scale * ends.high**0.5),
    )
    is_small = size < SMALL_SEGMENT
    is_weak = not is_small and mae.interval.low > 1.1 * whole_mae
    return Segment(name, size, {"mae": mae, "mbe": mean(errors, -np.inf), "rmse": rmse}, is_small, ("mae",) * is_weak)


def _cut(weight: Floats | None, rows: np.ndarray) -> Floats | None:
    return None if weight is None else weight[rows]


def _groups(study: Study, group: str) -> tuple[list[SegmentName], Codes]:
    """The segments that have rows, and each row's index among them."""

    def build() -> tuple[list[SegmentName], Codes]:
        data = study.predictions
        column = data.table.column(group)
        is_amount = column.is_numeric and column.sample.cells.nunique() > _FEW_NUMBERS
        names, codes = _binned(data.used(column.numbers)) if is_amount else _by_value(column, study)
        names, codes = [*names, Phrase("segments.missing")], np.where(codes < 0, len(names), codes)
        has_rows = np.bincount(codes, minlength=len(names)) > 0
        return [name for name, kept in zip(names, has_rows, strict=True) if kept], (has_rows.cumsum() - 1).astype(
            np.int32
        )[codes]

    return study.segment_memo.get(("groups", group), build)


def _binned(values: Floats) -> tuple[list[SegmentName], Codes]:
    """About equal counts, between round edges."""
    finite = values[np.isfinite(values)]
    edges = _edges(finite) if len(finite) else [0.0]
    shown = [exact(edge) for edge in edges]
    middle = (f"[{low}, {high})" for low, high in pairwise(shown))
    codes = np.where(np.isnan(values), -1, np.searchsorted(edges, values, "right")).astype(np.int32)
    return [f"< {shown[0]}", *middle, f"≥ {shown[-1]}"], codes


def _edges(values: Floats) -> list[float]:
    cuts, repeats = np.unique(np.quantile(values, np.arange(_BINS) / _BINS), return_counts=True)
    if repeats.max() > 1 and len(rest := values[values > cuts[repeats.argmax()]]):
        # One value, such as an amount of 0, fills whole bins: it gets one to itself.
        return list(
            np.union1d(cuts[cuts <= cuts[repeats.argmax()]], np.quantile(rest, [0, 1 / 3, 2 / 3], method="lower"))[
                1:
            ].tolist()
        )
    cuts = cuts[len(cuts) > 1 :]
    slack = 0.1 * np.diff(cuts).min() if len(cuts) > 1 else 0
    rounded = ([float(f"{cut:.{digits}g}") for cut in cuts] for digits in range(2, 18))
    return next(each for each in rounded if np.abs(np.subtract(each, cuts)).max() <= slack)


def _by_value(column: Column, study: Study) -> tuple[list[SegmentName], Codes]:
    """The largest groups by name, and the rest together."""
    if column.has_labels:
        codes, texts = column.labels.codes, pd.Index([column.labels.names[key] for key in column.labels.keys])
    else:
        found, texts = pd.factorize(column.cells)
        codes = found.astype(np.int32)
    codes = study.predictions.used(codes)
    sizes = np.bincount(codes[codes >= 0], minlength=len(texts))
    largest = np.argsort(-sizes, kind="stable")[: MOST_SEGMENTS - (len(texts) > MOST_SEGMENTS)]
    if len(texts) > min(MOST_SEGMENTS, len(codes) / 2):
        largest = largest[sizes[largest] >= _FEWEST_NAMED]  # these may be ids, which a report must not carry
    by_name = {str(texts[index]): index for index in largest}
    names = in_natural_order(by_name)
    lookup = np.append(np.full(len(texts), len(names)), -1).astype(np.int32)
    lookup[[by_name[name] for name in names]] = np.arange(len(names))
    return [*names, Phrase("segments.other")], lookup[codes]
