"""Dates as people write them, and the periods that they fall in. A time of day and its zone are ignored."""

from typing import Literal, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cutline.intake import vocabulary
from cutline.intake.column import Column
from cutline.intake.pandas_versions import TEXT
from cutline.text.messages import CutlineError, QuestionError

DateOrder = Literal["dmy", "mdy"]
DATE_ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)
Every = Literal["day", "week", "month", "quarter", "year"]
EVERY: tuple[Every, ...] = get_args(Every)
Days = NDArray[np.datetime64]

_TIME_OF_DAY = r"(?i)(?:[T,\s]\s*|\s*[上下]午\s*)\d{1,2}:\d\d.*$"
_TWO_NUMBERS_FIRST = r"^(\d{1,2})[-/. ](\d{1,2})[-/. ](\d{4}|\d\d)$"
# For each range of numbers that can be dates: how to read them.
_COUNTED = {
    (20_000, 80_000): {"unit": "D", "origin": "1899-12-30"},
    (3e8, 5e9): {"unit": "s"},
    (3e11, 5e12): {"unit": "ms"},
}
_PACKED = {(1900, 2200): "%Y", (190_001, 220_012): "%Y%m", (19_000_101, 22_001_231): "%Y%m%d"}


def days_of(column: Column, order: DateOrder | None = None) -> Days:
    """NaT where a cell is empty."""
    cells = column.cells
    if cells.dtype.kind == "M":
        return np.asarray(pd.DatetimeIndex(cells).tz_localize(None).to_numpy().astype("datetime64[D]"))
    texts = (
        cells if column.is_typed_number else cells.astype(TEXT).str.strip().str.replace(_TIME_OF_DAY, "", regex=True)
    )
    codes, distinct = pd.factorize(texts.mask(column.is_missing()))
    if not len(distinct):
        raise CutlineError("empty_column", column=column.name)
    numbers = pd.to_numeric(pd.Series(distinct), errors="coerce")
    found = _of_numbers(numbers) if numbers.notna().all() else _of_texts(pd.Series(distinct), column.name, order)
    days = np.append(found.to_numpy().astype("datetime64[D]"), np.datetime64("NaT", "D"))[codes]
    if (unread := np.isnat(days) & (codes >= 0)).any():
        raise CutlineError("not_a_date", column=column.name, **column.cell(int(unread.argmax())))
    return days


def _of_numbers(numbers: "pd.Series[float]") -> "pd.Series[pd.Timestamp]":
    low, high = numbers.min(), numbers.max()
    for (least, most), layout in _PACKED.items():
        if least <= low <= high <= most and not (numbers % 1).any():
            return pd.to_datetime(numbers.astype(int).astype(str), format=layout, errors="coerce")
    how = next((how for (least, most), how in _COUNTED.items() if least <= low <= high <= most), None)
    return pd.to_datetime(numbers if how else numbers * np.nan, **how or {})  # type: ignore[call-overload, no-any-return]


def _of_texts(texts: "pd.Series[str]", name: str, order: DateOrder | None) -> "pd.Series[pd.Timestamp]":
    texts = texts.str.normalize("NFKC").str.replace(r"\s*[年月]\s*", "-", regex=True).str.rstrip("-日号. ")
    parts = texts.str.extract(_TWO_NUMBERS_FIRST).astype(float)
    year = parts[2].where(parts[2] >= 100, parts[2] + np.where(parts[2] < 69, 2000, 1900))
    is_open = parts[0].notna()
    readings = {
        own: pd.to_datetime(
            pd.DataFrame({"year": year, "month": parts[month], "day": parts[1 - month]}), errors="coerce"
        )
        for own, month in (("dmy", 1), ("mdy", 0))
    }
    if order is None:
        order, other = sorted(DATE_ORDERS, key=lambda each: -readings[each].count())
        differs = is_open & (readings[order] != readings[other])
        if readings[order].count() == readings[other].count() == is_open.sum() and differs.any():
            raise QuestionError(
                "which_date_order", "date_order", DATE_ORDERS, column=name, value=texts[differs].iloc[0]
            )
    # Without a year, the parser would make one up.
    spelled = texts.where(~is_open & texts.str.contains(r"\d{4}|^\d\d?[- ][A-Za-z]{3,}[- ]\d\d$"))
    return pd.to_datetime(spelled, format="mixed", errors="coerce").where(~is_open, readings[order])


def looks_like_dates(column: Column) -> bool:
    """Numbers count only if their name says so."""
    if column.cells.dtype.kind == "M":
        return True
    if column.is_numeric and not column.words & vocabulary.TIME:
        return False
    try:
        days_of(Column(column.name, column.sample.cells.dropna().head(50)))
    except CutlineError as error:
        return isinstance(error, QuestionError)
    return True


def usual_length(days: Days) -> Every:
    """The shortest kind of period that gives a chart's worth of them."""
    known = days[~np.isnat(days)]
    span = int((known.max() - known.min()).astype(int)) if len(known) else 0
    most: dict[Every, int] = {"day": 21, "week": 70, "month": 3 * 366, "quarter": 8 * 366}
    return next((every for every, limit in most.items() if span <= limit), "year")


def periods_of(days: Days, every: Every) -> tuple[list[str], NDArray[np.intp]]:
    """The periods' names in order, and each row's index among them, or -1. A week is named by its Monday."""
    codes, distinct = pd.factorize(days, sort=True)
    periods = pd.DatetimeIndex(distinct).to_period(every[0].upper())
    own, names = pd.factorize(periods.start_time.strftime("%Y-%m-%d") if every == "week" else periods.astype(str))
    return list(names), np.append(own, -1)[codes]
