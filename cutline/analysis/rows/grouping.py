"""A column as groups of rows, and which columns make good groups."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cutline.analysis.cache import cached
from cutline.intake import dates, vocabulary
from cutline.intake.column import Column
from cutline.intake.kinds import DateOrder
from cutline.intake.labels import Codes, in_natural_order
from cutline.intake.predictions import Predictions
from cutline.text import Phrase
from cutline.text.numbers import exact
from metrics_core.inputs import Floats

MOST_SEGMENTS = 200
OTHERS = Phrase("segments.other")
_FEW_GROUPS = 30
_FEW_CODES = 60
_BINS = 5
_FEWEST_NAMED = 5
_FEW_NUMBERS = 12

GroupName = str | Phrase
Take = Callable[[NDArray[Any]], NDArray[Any]]


def groups_of(column: Column, take: Take, order: DateOrder | None = None) -> tuple[list[GroupName], Codes]:
    """The groups' names, and each row's index among them. `take` cuts a value per row of the table to those in use."""
    names: Sequence[GroupName]
    if column.sample.cells.nunique() > _FEW_NUMBERS and dates.looks_like_dates(column):
        days = take(dates.days_of(column, order))
        names, periods = dates.periods_of(days, dates.usual_length(days))
        codes = periods.astype(np.int32)
    elif is_quantity(column):
        names, codes = _binned(take(column.numbers))
    else:
        names, codes = _by_value(column, take)
    return [*names, Phrase("segments.missing")], np.where(codes < 0, len(names), codes)


def is_quantity(column: Column) -> bool:
    """Whether neighbouring numbers belong together, as ages do and store numbers do not."""
    distinct = column.sample.cells.nunique()
    if not column.is_numeric or distinct <= _FEW_NUMBERS:
        return False
    if column.is_continuous or column.words & (vocabulary.QUANTITY | vocabulary.AMOUNT | vocabulary.SCORE):
        return True
    return distinct > _FEW_CODES and not column.words & (vocabulary.CODE | vocabulary.IDENTIFIER)


@cached()
def segment_columns(data: Predictions) -> list[str]:
    """Columns to offer, those with a few named groups first."""

    def rank(column: Column) -> tuple[bool, ...]:
        has_few_groups = 1 < column.sample.cells.nunique() <= _FEW_GROUPS
        is_like_an_id = not has_few_groups and not column.sample.is_continuous
        return column.name in data.roles.truth, is_like_an_id, not data.is_spare(column.name), not has_few_groups

    return [column.name for column in sorted(data.table.columns.values(), key=rank)]


def _binned(values: Floats) -> tuple[list[GroupName], Codes]:
    """About equal counts, between round edges."""
    finite = values[np.isfinite(values)]
    edges = _edges(finite) if len(finite) else [0.0]
    shown = [exact(edge) for edge in edges]
    middle = (f"[{low}, {high})" for low, high in pairwise(shown))
    codes = np.where(np.isnan(values), -1, np.searchsorted(edges, values, "right")).astype(np.int32)
    return [f"< {shown[0]}", *middle, f"≥ {shown[-1]}"], codes


def _edges(values: Floats) -> list[float]:
    cuts, repeats = np.unique(np.quantile(values, np.arange(_BINS) / _BINS), return_counts=True)
    commonest = cuts[repeats.argmax()]
    above = values[values > commonest]
    if repeats.max() > 1 and len(above):
        # One value, such as an amount of 0, fills whole bins: it gets one to itself.
        thirds = np.quantile(above, [0, 1 / 3, 2 / 3], method="lower")
        return list(np.union1d(cuts[cuts <= commonest], thirds)[1:].tolist())
    if len(cuts) > 1:
        cuts = cuts[1:]
    slack = 0.1 * np.diff(cuts).min() if len(cuts) > 1 else 0
    roundings = ([float(f"{cut:.{digits}g}") for cut in cuts] for digits in range(2, 18))
    return next(edges for edges in roundings if np.abs(np.subtract(edges, cuts)).max() <= slack)


def _by_value(column: Column, take: Take) -> tuple[list[GroupName], Codes]:
    """The largest groups by name, and the rest together."""
    if column.has_labels:
        codes = take(column.labels.codes)
        texts = pd.Index([column.labels.names[key] for key in column.labels.keys])
    else:
        all_codes, texts = pd.factorize(column.cells)
        codes = take(all_codes.astype(np.int32))
    sizes = np.bincount(codes[codes >= 0], minlength=len(texts))
    most_named = MOST_SEGMENTS if len(texts) <= MOST_SEGMENTS else MOST_SEGMENTS - 1
    largest = np.argsort(-sizes, kind="stable")[:most_named]
    if len(texts) > min(_FEW_GROUPS, len(codes) / 2):
        largest = largest[sizes[largest] >= _FEWEST_NAMED]  # these may be ids, which a report must not carry
    by_name = {str(texts[index]): index for index in largest}
    names = in_natural_order(by_name)
    lookup = np.append(np.full(len(texts), len(names)), -1).astype(np.int32)
    lookup[[by_name[name] for name in names]] = np.arange(len(names))
    return [*names, OTHERS], lookup[codes]
