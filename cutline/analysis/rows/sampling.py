"""How the labelled rows were sampled, as the settings and the file say, and what the reader is told of it."""

from dataclasses import dataclass, replace

import numpy as np

from cutline.analysis.rows import weights
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rows.unlabelled import unevenness, unlabelled_rows
from cutline.analysis.settings import Settings
from cutline.intake.predictions import Predictions
from cutline.text.messages import CutlineError, Note, note
from metrics_core.blocks import random_folds
from metrics_core.sampling import effective_size

# Up to here each row is a unit of the variance. Beyond, random blocks of rows are as exact and much quicker.
_MOST_UNITS = 20_000
_BLOCKS = 4_000


@dataclass(frozen=True)
class Sampling:
    """One of the two columns is set."""

    weight_column: str | None = None
    labelled_by: str | None = None


def sampling_of(data: Predictions, settings: Settings) -> Sampling | None:
    """None if the labelled rows count as a fair sample. The column that `cutline sample` writes needs no asking."""
    if settings.labelled_by and settings.sampling_weight:
        raise CutlineError("two_corrections")
    if (settings.labelled_by or settings.sampling_weight) and data.roles.weight:
        raise CutlineError("sampling_with_counts", column=data.roles.weight)
    if settings.labelled_by:
        return Sampling(labelled_by=data.table.column(settings.labelled_by).name)
    if settings.sampling_weight:
        return Sampling(weight_column=data.table.column(settings.sampling_weight).name)
    is_own_sample = weights.OWN_COLUMN in data.table.columns and data.is_spare(weights.OWN_COLUMN)
    if settings.sampling_weight is None and is_own_sample and not data.roles.weight:
        return Sampling(weight_column=weights.OWN_COLUMN)
    return None


def weighted(rows: Rows, sampling: Sampling, split_column: str | None) -> Rows:
    """A row that stands for many cases is still one observation, just as a cluster is. So each becomes a cluster."""
    if sampling.labelled_by:
        sampling_weights = weights.labelling_weights(rows.data, sampling.labelled_by, split_column)
    else:
        sampling_weights = weights.given_weights(rows.data, sampling.weight_column or "")
    units = rows.all_clusters
    if units is None:
        units = np.arange(len(rows)) if len(rows) <= _MOST_UNITS else random_folds(len(rows), None, _BLOCKS)
    return replace(rows, all_sampling_weights=sampling_weights, all_clusters=units)


def sampling_notes(
    measured: Rows, sampling: Sampling | None, split_column: str | None, settings: Settings
) -> list[Note]:
    data = measured.data
    if sampling is not None:
        worth = float(f"{effective_size(np.asarray(measured.weight)):.2g}")
        sizes = {"labels": len(measured), "cases": round(measured.cases), "worth": min(round(worth), len(measured))}
        if sampling.labelled_by:
            return [note("labelled_by", column=sampling.labelled_by, **sizes)]
        return [note("sampling_weight", column=sampling.weight_column, **sizes), *_unfinished(data, sampling)]
    notes = list(unevenness(data, split_column, settings.time))
    if settings.sampling_weight is None:
        for column in data.table.columns.values():
            is_free = data.is_spare(column.name) and not data.roles.weight
            if is_free and weights.is_named_like_sampling_weight(column):
                notes.append(Note("sampling_weight_unused", {"column": column.name}, is_urgent=True))
                break
    return notes


def _unfinished(data: Predictions, sampling: Sampling) -> list[Note]:
    """A warning if rows that `cutline sample` picked are still without their truth."""
    unlabelled = unlabelled_rows(data).table
    if sampling.weight_column != weights.OWN_COLUMN or weights.OWN_COLUMN not in unlabelled.columns:
        return []
    count = int(np.count_nonzero(unlabelled.columns[weights.OWN_COLUMN].numbers > 0))
    return [Note("sample_unfinished", {"count": count, "rows": count + data.rows}, is_urgent=True)] if count else []
