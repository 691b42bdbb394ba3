"""Dates as people write them, and the periods that they fall in. A time of day and its zone are ignored."""

from typing import Any, Literal, get_args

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
# Excel's serial days, and Unix time in seconds and milliseconds, by the range of numbers that each gives.
_EPOCH_COUNTS: dict[tuple[float, float], dict[str, Any]] = {
    (20_000, 80_000): {"unit": "D", "origin": "1899-12-30"},
    (3e8, 5e9): {"unit": "s"},
    (3e11, 5e12): {"unit": "ms"},
}
# Dates that are written as one number, such as 20240131.
_DIGIT_FORMATS = {(1900, 2200): "%Y", (190_001, 220_012): "%Y%m", (19_000_101, 22_001_231): "%Y%m%d"}


def days_of(column: Column, order: DateOrder | None = None) -> Days:
    """Each row's day, or NaT where the cell is empty. `order` settles dates such as 01/02/2024."""
    cells = column.cells
    if cells.dtype.kind == "M":
        return np.asarray(pd.DatetimeIndex(cells).tz_localize(None).to_numpy().astype("datetime64[D]"))
    if not column.is_typed_number:
        cells = cells.astype(TEXT).str.strip().str.replace(_TIME_OF_DAY, "", regex=True)
    codes, distinct = pd.factorize(cells.mask(column.is_missing()))
    if not len(distinct):
        raise CutlineError("empty_column", column=column.name)
    values = pd.Series(distinct)
    numbers = pd.to_numeric(values, errors="coerce")
    dates = _dates_from_numbers(numbers) if numbers.notna().all() else _dates_from_texts(values, column.name, order)
    # The code of a missing cell is -1, which picks the NaT at the end.
    days = np.append(dates.to_numpy().astype("datetime64[D]"), np.datetime64("NaT", "D"))[codes]
    is_unreadable = np.isnat(days) & (codes >= 0)
    if is_unreadable.any():
        raise CutlineError("not_a_date", column=column.name, **column.cell(int(is_unreadable.argmax())))
    return days


def _dates_from_numbers(numbers: "pd.Series[float]") -> "pd.Series[pd.Timestamp]":
    """The dates that the numbers' range suggests, or all NaT if it suggests none."""
    low = numbers.min()
    high = numbers.max()
    for (least, most), digits in _DIGIT_FORMATS.items():
        if least <= low and high <= most and not (numbers % 1).any():
            return pd.to_datetime(numbers.astype(int).astype(str), format=digits, errors="coerce")
    for (earliest, latest), epoch in _EPOCH_COUNTS.items():
        if earliest <= low and high <= latest:
            return pd.to_datetime(numbers, **epoch)
    return pd.to_datetime(pd.Series(np.nan, index=numbers.index))


def _dates_from_texts(texts: "pd.Series[str]", name: str, order: DateOrder | None) -> "pd.Series[pd.Timestamp]":
    """The dates, or NaT where a text is none. If day and month can be read both ways, the user is asked."""
    texts = texts.str.normalize("NFKC").str.replace(r"\s*[年月]\s*", "-", regex=True).str.rstrip("-日号. ")
    parts = texts.str.extract(_TWO_NUMBERS_FIRST).astype(float)
    century = np.where(parts[2] < 69, 2000, 1900)
    year = parts[2].where(parts[2] >= 100, parts[2] + century)
    needs_order = parts[0].notna()
    day_first = pd.to_datetime(pd.DataFrame({"year": year, "month": parts[1], "day": parts[0]}), errors="coerce")
    month_first = pd.to_datetime(pd.DataFrame({"year": year, "month": parts[0], "day": parts[1]}), errors="coerce")
    if order is None:
        both_read_all = day_first.count() == month_first.count() == needs_order.sum()
        differs = needs_order & (day_first != month_first)
        if both_read_all and differs.any():
            example = texts[differs].iloc[0]
            raise QuestionError("which_date_order", "date_order", DATE_ORDERS, column=name, value=example)
        order = "dmy" if day_first.count() >= month_first.count() else "mdy"
    # Without a year, the parser would make one up.
    has_year = texts.str.contains(r"\d{4}|^\d\d?[- ][A-Za-z]{3,}[- ]\d\d$")
    other_dates = pd.to_datetime(texts.where(~needs_order & has_year), format="mixed", errors="coerce")
    return other_dates.where(~needs_order, day_first if order == "dmy" else month_first)


def looks_like_dates(column: Column) -> bool:
    """Whether the first values read as dates. Numbers count only if the column's name says so."""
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
    most_days: dict[Every, int] = {"day": 21, "week": 70, "month": 3 * 366, "quarter": 8 * 366}
    for every, limit in most_days.items():
        if span <= limit:
            return every
    return "year"


def periods_of(days: Days, every: Every) -> tuple[list[str], NDArray[np.intp]]:
    """The periods' names in order, and each row's index among them, or -1. A week is named by its Monday."""
    codes, distinct = pd.factorize(days, sort=True)
    periods = pd.DatetimeIndex(distinct).to_period(every[0].upper())
    name_of_day = periods.start_time.strftime("%Y-%m-%d") if every == "week" else periods.astype(str)
    period_of_day, names = pd.factorize(name_of_day)
    return list(names), np.append(period_of_day, -1)[codes]
