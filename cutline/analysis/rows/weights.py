"""Sampling weights: read from a column, or worked out from which rows have a label."""

import numpy as np
import pandas as pd

from cutline.analysis.cache import cached
from cutline.analysis.rows.unlabelled import Unlabelled, is_least_suspect, unlabelled_rows
from cutline.intake import vocabulary
from cutline.intake.column import Column
from cutline.intake.predictions import Predictions
from cutline.text import Phrase, numbers
from cutline.text.messages import CutlineError
from metrics_core.inputs import Bools, Floats, Ints
from metrics_core.sampling import score_strata, stratum_weights, unlabelled_range

# The column that `cutline sample` writes.
OWN_COLUMN = vocabulary.SAMPLING_WEIGHT

_SAMPLING_WORDS = frozenset({"sampling", "sample", "survey", "design", "inverse", "propensity", "抽样"})
_SAMPLING_NAMES = frozenset({"ipw", "iptw", "pweight", "pwt", "抽样权重"})
_MOST_STRATUM_NUMBERS = 30
_HEAVIEST = 1e12


def is_named_like_sampling_weight(column: Column) -> bool:
    words = column.words
    is_named = words & _SAMPLING_NAMES or (words & _SAMPLING_WORDS and words & {"weight", "weights", "wt", "权重"})
    return bool(is_named and words <= _SAMPLING_NAMES | _SAMPLING_WORDS | vocabulary.WEIGHT and column.is_numeric)


@cached()
def given_weights(data: Predictions, name: str) -> Floats:
    """No row can stand for less than itself, so smaller weights are scaled up. That changes no rate."""
    column = data.table.column(name)
    weights = data.used(column.checked_numbers())
    is_bad = ~((weights > 0) & np.isfinite(weights))
    if is_bad.any():
        first = is_bad.argmax() if data.positions is None else data.positions[is_bad.argmax()]
        raise CutlineError("bad_sampling_weight", column=column.name, **column.cell(int(first)))
    if weights.max() / _HEAVIEST > min(weights.min(), 1.0):
        raise CutlineError("sampling_weights_apart", column=column.name)
    return np.asarray(weights / min(weights.min(), 1.0), dtype=float)


@cached()
def labelling_weights(data: Predictions, name: str, split_column: str | None) -> Floats:
    """Each part of a split has its own strata, since the parts are seldom labelled alike."""
    unlabelled = unlabelled_rows(data)
    column = unlabelled.column_of_all(name)
    if column.name in data.roles.truth:
        raise CutlineError("labelled_by_truth", column=column.name)
    is_labelled = unlabelled.is_labelled
    parts = np.zeros(len(is_labelled), np.intp)
    if split_column:
        parts = unlabelled.column_of_all(split_column).labels.codes.astype(np.intp)
    weights = np.ones(data.rows)
    for part in np.unique(parts[is_labelled]):
        in_part = parts == part
        strata = _strata(unlabelled, column, in_part)
        weights[in_part[: data.rows]] = stratum_weights(strata, is_labelled[in_part])
    return weights


def _strata(unlabelled: Unlabelled, column: Column, in_part: Bools) -> Ints:
    data = unlabelled.data
    is_labelled = unlabelled.is_labelled[in_part]
    is_score = column.name in data.score_columns or column.sample.cells.nunique() > _MOST_STRATUM_NUMBERS
    if column.is_numeric and is_score:
        return _strata_of_score(data, column, column.numbers[in_part], is_labelled)
    if column.has_labels:
        codes = column.labels.codes[in_part].astype(np.intp)
        names: list[str | Phrase] = [column.labels.names[key] for key in column.labels.keys]
    else:
        codes, values = pd.factorize(column.cells[in_part])
        names = list(map(str, values))
    strata = np.where(codes < 0, len(names), codes).astype(np.intp)
    without_labels = np.setdiff1d(strata, strata[is_labelled])
    if len(without_labels):
        names.append(Phrase("segments.missing"))
        share = numbers.percent(float(np.isin(strata, without_labels).mean()))
        code = "stratum_without_labels_binary" if data.task == "binary" else "stratum_without_labels"
        raise CutlineError(code, column=column.name, names=tuple(names[at] for at in without_labels), share=share)
    return strata


def _strata_of_score(data: Predictions, column: Column, scores: Floats, is_labelled: Bools) -> Ints:
    """Rows without a value are one more stratum."""
    has_value = ~np.isnan(scores)
    for rows in (has_value, ~has_value):
        if rows.any() and not is_labelled[rows].any():
            share = numbers.percent(float(rows.mean()))
            names = (Phrase("segments.missing"),) if rows is not has_value else (column.name,)
            raise CutlineError("stratum_without_labels", column=column.name, names=names, share=share)
    strata = np.zeros(len(scores), np.intp)
    if not has_value.any():
        return strata
    gap = unlabelled_range(scores[has_value], is_labelled[has_value])
    if gap is not None:
        low, high, share_of_rows = gap
        model = next((model for model in data.models if data.column_of(model) == column.name), None)
        hides_misses = model is not None and is_least_suspect(data, model, scores[has_value], gap)
        raise CutlineError(
            "only_flagged_labelled" if hides_misses else "range_without_labels",
            column=column.name,
            low=numbers.amount(low),
            high=numbers.amount(high),
            share=numbers.percent(share_of_rows),
        )
    strata[has_value] = 1 + score_strata(scores[has_value], is_labelled[has_value])
    return strata
