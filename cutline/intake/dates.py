"""Dates as people write them, and the periods that they fall in.

A column has one order of day, month and year. A weekday, a time of day and its zone are ignored.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cutline.intake import vocabulary
from cutline.intake.column import Column
from cutline.intake.kinds import DateOrder, Every
from cutline.intake.pandas_versions import TEXT
from cutline.text.messages import CutlineError, QuestionError

Days = NDArray[np.datetime64]
Dates: TypeAlias = "pd.Series[pd.Timestamp]"

# The year may follow the time, as in "Thu Feb 1 10:00:00 2024".
_TIME_OF_DAY = r"(?i)(?:[T,:_日\s]|[上下]午)\s*(?:at )?\d\d?(?::\d\d|\s*[ap]\.?m\b|[时点]).*?(\s\d{4})?$"
# These leave a date's own fields, with one space between them.
_RESPELLINGS = (
    (r"^(\d{4}-\d\d-\d\d)/\d{4}-\d\d-\d\d$", r"\1"),  # a week, as pandas writes it
    (r"^(\d{8}|\d+[-/.]\d+[-/.]\d+)(?:[t_\s]\d.*|z|[+-]\d\d:\d\d)$", r"\1"),  # another form of time, or a zone
    (r"(\d)(?:st|nd|rd|th)\b(?: of)?", r"\1"),
    (r"(\d)([a-z])", r"\1 \2"),
    (r"([a-z])(\d)", r"\1 \2"),
    (r"\(?(?:\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?:星期|周)[一二三四五六日天])\)?|[上下]午", " "),
    (r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)\b", r"\1"),
    (r"[-/.,_'\s年月日号]+", " "),
    (r"^ | $", ""),
    (r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3"),
    (r"^(\d{4}) w (\d\d?)$", r"\1 w \2 1"),  # an ISO week stands for its Monday
    (r"^(?:q ([1-4])|([1-4]) q) (\d{4})$", r"\3 q \1\2"),
    # A quarter stands for its first month.
    *((f" q {quarter}$", f" {3 * quarter - 2}") for quarter in (1, 2, 3, 4)),
)
# A year of four digits in front, or a month's name, leaves no doubt about the order.
_EVIDENT_FORMATS = (
    "%Y %m %d",
    "%d %b %Y",
    "%b %d %Y",
    "%Y %b %d",
    "%Y %m",
    "%m %Y",
    "%b %Y",
    "%Y %b",
    "%G w %V %u",
    "%Y",
)
_ORDERED_FORMATS: dict[DateOrder, tuple[str, ...]] = {
    "dmy": ("%d %m %Y", "%d %m %y", "%d %b %y"),
    "mdy": ("%m %d %Y", "%m %d %y", "%b %d %y"),
    "ymd": ("%y %m %d",),
}
# Dates that are written as one number, such as 20240131, by their count of digits.
_DIGIT_FORMATS = {4: "%Y", 6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
# Excel's serial days, and Unix time in seconds and milliseconds, by the range of numbers that each gives.
_EPOCH_COUNTS: dict[tuple[float, float], dict[str, Any]] = {
    (20_000, 80_000): {"unit": "D", "origin": "1899-12-30"},
    (3e8, 2.2e9): {"unit": "s"},
    (3e11, 2.2e12): {"unit": "ms"},
}
_YEARS = (1900, 2200)
_DAYS_IN_ANY_MONTH = 28


def days_of(column: Column, order: DateOrder | None = None) -> Days:
    """Each row's day, or NaT where the cell is empty. `order` settles dates such as 01/02/2024."""
    cells = column.cells
    if cells.dtype.kind == "M":
        return np.asarray(pd.DatetimeIndex(cells).tz_localize(None).to_numpy().astype("datetime64[D]"))
    if not column.is_typed_number:
        cells = cells.astype(TEXT).str.strip().str.replace(_TIME_OF_DAY, r"\1", regex=True)
    codes, distinct = pd.factorize(cells.mask(column.is_missing()))
    if not len(distinct):
        raise CutlineError("empty_column", column=column.name)
    values = pd.Series(distinct)
    numbers = pd.to_numeric(values, errors="coerce")
    if numbers.notna().all():
        readings: dict[DateOrder | None, Dates] = {None: _dates_from_numbers(numbers)}
    else:
        readings = _readings(values)
    dates = _only_reading(readings, order, values, column.name)

    is_unread = np.append(dates.isna(), False)[codes]
    if is_unread.any():
        position = int(is_unread.argmax())
        is_a_date = any(pd.notna(reading[codes[position]]) for reading in readings.values())
        raise CutlineError("mixed_dates" if is_a_date else "not_a_date", column=column.name, **column.cell(position))
    # The code of a missing cell is -1, which picks the NaT at the end.
    days: Days = np.append(dates.to_numpy().astype("datetime64[D]"), np.datetime64("NaT", "D"))[codes]
    return days


def _dates_from_numbers(numbers: "pd.Series[float]") -> Dates:
    """The dates that the numbers' digits spell or their range suggests, or else all NaT."""
    low = numbers.min()
    high = numbers.max()
    for digits, date_format in _DIGIT_FORMATS.items():
        if 10 ** (digits - 1) <= low and high < 10**digits and not (numbers % 1).any():
            dates = _parsed(numbers.astype("int64").astype(TEXT), [date_format])
            # Ten digits may also be Unix time, which rarely spells a date.
            if dates.count() >= len(dates) / 2:
                return dates
    for (earliest, latest), epoch in _EPOCH_COUNTS.items():
        if earliest <= low and high <= latest:
            return pd.to_datetime(numbers, **epoch)
    return pd.to_datetime(pd.Series(np.nan, index=numbers.index))


def _readings(texts: "pd.Series[str]") -> dict[DateOrder | None, Dates]:
    """The texts as dates under each order, and under None as dates that need no order."""
    fields = texts.str.normalize("NFKC").str.lower()
    for pattern, replacement in _RESPELLINGS:
        fields = fields.str.replace(pattern, replacement, regex=True)
    if texts.str.contains("年").any():  # only the year comes first in Chinese
        return {None: _parsed(fields, [*_EVIDENT_FORMATS, *_ORDERED_FORMATS["ymd"]])}
    readings: dict[DateOrder | None, Dates] = {None: _parsed(fields, _EVIDENT_FORMATS)}
    for order, formats in _ORDERED_FORMATS.items():
        readings[order] = _parsed(fields, formats)
    return readings


def _parsed(texts: "pd.Series[str]", formats: Sequence[str]) -> Dates:
    """The date by the first format that fits, or NaT."""
    dates = pd.Series(pd.NaT, index=texts.index, dtype="datetime64[s]")
    for date_format in formats:
        attempt = pd.to_datetime(texts[dates.isna()], format=date_format, errors="coerce")
        dates = dates.fillna(attempt[attempt.dt.year.between(*_YEARS)].astype(dates.dtype))
    return dates


def _only_reading(
    readings: dict[DateOrder | None, Dates], order: DateOrder | None, values: "pd.Series[Any]", name: str
) -> Dates:
    """The reading in the given order, or else the one that reads most. If two read all, the user is asked."""
    # An order that was given for another column has no say over dates such as 2024-01-31.
    if order and order in readings and readings[order].count():
        return readings[order]
    whole = {candidate: dates for candidate, dates in readings.items() if candidate and dates.notna().all()}
    plausible = {candidate: dates for candidate, dates in whole.items() if not _takes_days_for_years(dates)} or whole
    if not plausible:
        return max(readings.values(), key=lambda dates: dates.count())
    first, *others = plausible.values()
    for other in others:
        if not other.equals(first):
            example = values[other != first].iloc[0]
            code = "which_year_order" if "ymd" in plausible else "which_date_order"
            raise QuestionError(code, "date_order", list(plausible), column=name, value=example)
    return first


def _takes_days_for_years(dates: Dates) -> bool:
    """Whether the years run through the days of a whole month, as when 24/03/01 to 24/03/31 are read day first."""
    years = dates.dt.year
    return bool(years.between(2001, 2031).all() and years.nunique() >= _DAYS_IN_ANY_MONTH)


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
