"""The intervals of numeric errors: from a formula, and from leaving rows out where there is none."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import cutline
from tests.analysis.test_sign_off import judged


def numeric_rows(rows):
    random = np.random.default_rng(0)
    actual = random.normal(500, 60, rows)
    return pd.DataFrame({"actual": actual, "predicted": actual + random.normal(0, 30, rows)})


def required(frame, rule, **options):
    [found] = judged(frame, rule, **options)
    return found["interval"]["low"], found["interval"]["high"]


def test_on_many_rows_the_interval_of_the_rmse_is_the_usual_one():
    frame = numeric_rows(5000)
    squares = (frame.predicted - frame.actual) ** 2
    usual = np.sqrt(stats.norm.interval(0.95, squares.mean(), squares.sem()))
    assert required(frame, "rmse <= 31") == approx(usual, rel=0.002)


@pytest.mark.parametrize("key", ["r2", "rse"])
def test_a_metric_without_a_formula_has_the_jackknifes_interval(key):
    # With as many clusters as hands, each hand is one cluster.
    frame = numeric_rows(200).assign(who=np.arange(200) % 40)

    def figure(rows):
        share = ((rows.predicted - rows.actual) ** 2).mean() / rows.actual.var(ddof=0)
        return share if key == "rse" else 1 - share

    own, values = figure(frame), np.array([figure(frame[frame.who != each]) for each in range(40)])
    reach, bias = stats.t.ppf(0.975, 39) * np.sqrt(39 * values.var()), 39 * (values.mean() - own)
    low, high = own - reach, own**2 / (own - reach) if key == "rse" else own + reach
    expected = min(low, low - bias), max(high, high - bias)
    assert required(frame, f"{key} <= 1", cluster="who") == approx(expected, rel=1e-4)


def test_a_constant_truth_lies_in_the_middle_of_its_chart():
    review = cutline.evaluate(pd.DataFrame({"actual": [2.5] * 3, "predicted": [2.5] * 3}), task="regression")
    centres = review._evaluation.leading.measured.shapes.against_actual.x_centres
    assert centres[0] < centres.mean() == approx(2.5)
