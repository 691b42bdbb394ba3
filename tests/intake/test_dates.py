"""A column of dates is read whole in one order, or it is asked about."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from cutline.intake.column import Column
from cutline.intake.dates import days_of, looks_like_dates
from cutline.text.messages import CutlineError, QuestionError

TIMES = pd.date_range("2023-12-25 15:04:05", periods=140)


def column(cells):
    return Column("date", pd.Series(list(cells), index=range(2, len(cells) + 2)))


def read(cells, order=None):
    return days_of(column(cells), order).astype(str).tolist()


LAYOUTS = [
    *("%Y-%m-%d", "%Y-%m-%dT%H:%M:%S+08:00", "%Y/%m/%d %H", "%Y-%m-%dT%H", "%Y%m%dT%H%M%S", "%Y-%m-%d %A", "%Y-%m-%dZ"),
    *("%a %d/%m/%Y", "%d. %m. %Y", "%d/%m/%Y %I %p", "%d.%m.%Y %H.%M", "%A, %m/%d/%Y", "%m-%d-%Y %I%p"),
    *("%y/%m/%d", "%d/%m/%y", "%m/%d/%y %H:%M", "%d-%b-%y", "%d%b%Y:%H:%M:%S", "%B %d, %Y at %I:%M %p"),
    *("%a %b %d %H:%M:%S %Y", "%a, %d %b %Y %H:%M:%S +0100", "%dth of %B %Y"),
    *("%Y年%m月%d日 星期四", "%y年%m月%d日", "%Y年%m月%d日%H时%M分", "%Y/%m/%d 下午 %I:%M"),
    *("%Y%m%d", "%Y%m%d%H", "%Y%m%d%H%M", "%Y%m%d%H%M%S"),
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_column_is_read_in_the_one_order_that_fits_it(layout):
    assert read(TIMES.strftime(layout)) == list(TIMES.strftime("%Y-%m-%d"))


@pytest.mark.parametrize("layout", ["%a %d/%m/%Y", "%d. %m. %Y", "%d/%m/%Y %I %p"])
def test_day_against_month_is_asked_whatever_stands_around_them(layout):
    cells = pd.to_datetime(["2024-02-01", "2024-03-05"]).strftime(layout)
    with pytest.raises(QuestionError) as raised:
        read(cells)
    assert raised.value.candidates == ("dmy", "mdy")
    assert read(cells, "dmy") == ["2024-02-01", "2024-03-05"]
    assert read(cells, "mdy") == ["2024-01-02", "2024-05-03"]


def test_a_short_year_may_stand_at_either_end():
    cells = ["24/03/01", "24/03/15"]
    with pytest.raises(QuestionError) as raised:
        read(cells)
    assert raised.value.candidates == ("dmy", "ymd")
    assert read(cells, "ymd") == ["2024-03-01", "2024-03-15"]
    assert read(cells, "dmy") == ["2001-03-24", "2015-03-24"]
    assert read(["2024-03-01"], "dmy") == ["2024-03-01"]


@pytest.mark.parametrize("length", ["W", "W-SAT", "M", "Q", "Y"])
def test_a_period_as_pandas_writes_it_is_its_first_day(length):
    periods = TIMES.to_period(length)
    assert read(periods.astype(str)) == list(periods.start_time.strftime("%Y-%m-%d"))


def test_weeks_quarters_and_counts():
    assert read(["2024-W05", "2025-W01"]) == ["2024-01-29", "2024-12-30"]
    assert read(["Q3 2024", "4Q2024", None]) == ["2024-07-01", "2024-10-01", "NaT"]
    days = TIMES.to_numpy().astype("datetime64[D]")
    seconds = TIMES.to_numpy().astype("datetime64[s]").astype(np.int64)
    for numbers in (seconds, 1000 * seconds, seconds / 86_400 + 25_569):
        assert_array_equal(days_of(column(numbers)), days)


@pytest.mark.parametrize(
    ("cells", "order", "code"),
    [
        (["13/02/2024", "14/02/2024", "02/15/2024"], None, "mixed_dates"),
        (["2024-02-13", "2024-02-14", "01/02/2024"], None, "mixed_dates"),
        (["01/02/2024", "02/02/2024", "02/13/2024"], "dmy", "mixed_dates"),
        (["13/02/2024", "14/02/2024", "30/02/2024"], None, "not_a_date"),
        (["2024-02-13", "2024-02-14", "soon"], None, "not_a_date"),
        ([2024021310, 2024021410, 2024023010], None, "not_a_date"),
    ],
)
def test_a_cell_that_does_not_fit_is_named(cells, order, code):
    with pytest.raises(CutlineError) as raised:
        read(cells, order)
    assert (raised.value.code, raised.value.values["row"]) == (code, "4")


@pytest.mark.parametrize("cells", [["10:20:30", "11:21:31"], ["Mon", "Tue"], ["1-1000", "2-3000"], ["May", "June"]])
def test_other_text_is_no_date(cells):
    assert not looks_like_dates(column(cells))
