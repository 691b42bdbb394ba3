"""Round numbers, and the price of a search, against brute force."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from metrics_core.steady import round_numbers, search_critical_value


@given(st.floats(-1e6, 1e6), st.floats(1e-6, 1e3), st.floats(1e-6, 1e3))
def test_round_numbers_stay_in_their_range(value, below, above):
    numbers = round_numbers(value, value - below, value + above)
    assert numbers
    assert all(value - below <= number <= value + above for number in numbers)


def test_the_roundest_number_comes_first():
    assert [
        round_numbers(*span)[0] for span in [(0.4372, 0.39, 0.46), (0.99931, 0.9992, 0.9994), (-1234, -1310, -1150)]
    ] == [0.4, 0.9993, -1200]


@pytest.mark.simulation
def test_a_running_mean_seldom_crosses_the_critical_value():
    sizes = np.arange(1, 801)
    z = np.random.default_rng(0).normal(size=(2000, 800)).cumsum(axis=1) / np.sqrt(sizes)
    crossed = (z[:, 15:] > search_critical_value(math.log(800 / 16), 0.05)).any(axis=1)
    assert 0.02 < crossed.mean() <= 0.05
