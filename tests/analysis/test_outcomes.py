"""The intervals that follow from a confusion matrix alone, against SciPy."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from cutline.analysis.settings import Settings
from cutline.analysis.tasks.binary.outcomes import Outcomes
from metrics_core import Confusion

OBJECTIVE = Settings().objective(100)


@pytest.mark.parametrize("cells", [(3, 6, 2, 30), (60, 25, 40, 300)])
def test_a_drawn_interval_is_that_of_jeffreys(cells):
    tp, _, fn, _ = cells
    found = Outcomes(Confusion(*cells), OBJECTIVE, True).drawn_interval("recall")
    assert (found.low, found.high) == approx(stats.beta.interval(0.95, tp + 0.5, fn + 0.5), abs=0.02)


def test_copies_of_a_row_in_one_cluster_do_not_narrow_a_drawn_interval():
    cells = np.array([60, 25, 40, 300])
    alone = Outcomes(Confusion(*cells), OBJECTIVE, True).drawn_interval("mcc")
    by_cluster = 5.0 * np.repeat(np.eye(4), cells, axis=0)
    copied = Outcomes(Confusion(*5 * cells), OBJECTIVE, True, by_cluster).drawn_interval("mcc")
    assert (copied.low, copied.high) == approx((alone.low, alone.high), abs=0.01)


def test_an_interval_reaches_from_the_rows_own_counts_to_those_expected_on_new_rows():
    found = Outcomes(Confusion(40, 10, 10, 90), OBJECTIVE, True).intervals_reaching(Confusion(35.8, 15.1, 14.2, 84.9))
    for key, expected, own, rows in (("recall", 36, 40, 50), ("specificity", 85, 90, 100)):
        low, high = (stats.binomtest(hits, rows).proportion_ci(method="wilson") for hits in (expected, own))
        assert (found[key].low, found[key].high) == approx((low.low, high.high))
