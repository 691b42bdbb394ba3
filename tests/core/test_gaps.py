"""The intervals of shares, and of the gaps between groups, against SciPy and by simulation."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from metrics_core.gaps import Share, largest_gap, smallest_ratio


@pytest.mark.parametrize(("hits", "rows"), [(0, 12), (3, 12), (70, 90), (40, 40)])
def test_a_shares_bounds_are_wilsons(hits, rows):
    wilson = stats.binomtest(hits, rows).proportion_ci(0.9, method="wilson")
    assert Share(hits / rows, rows).bounds(stats.norm.ppf(0.95)) == approx(wilson, abs=1e-12)


def test_the_gap_between_two_groups_has_newcombes_interval():
    # The worked example of Newcombe (1998), Statistics in Medicine 17, table II, method 10.
    gap = largest_gap([Share(48 / 80, 80), Share(56 / 70, 70)])
    assert (gap.value, gap.interval.low, gap.interval.high) == approx((0.2, 0.0524, 0.3339), abs=5e-5)


@pytest.mark.simulation
@pytest.mark.parametrize("rates", [(0.3, 0.5), (0.2, 0.2, 0.2, 0.2), (0.1, 0.25, 0.3, 0.6)])
def test_the_largest_gap_and_the_smallest_ratio_are_covered(rates):
    sizes = np.array([60, 200, 90, 400][: len(rates)])
    draws = np.random.default_rng(0).binomial(sizes, rates, (1000, len(rates))) / sizes
    samples = [list(map(Share, draw, sizes)) for draw in draws]
    assert np.mean([np.ptp(rates) in largest_gap(shares).interval for shares in samples]) > 0.935
    assert np.mean([min(rates) / max(rates) in smallest_ratio(shares).interval for shares in samples]) > 0.935
