"""The calibration line and recalibrated scores, against scikit-learn."""

import numpy as np
import pandas as pd
from pytest import approx
from scipy import optimize, special
from sklearn.linear_model import LogisticRegression

from tests.analysis.test_costs import ROLES, first_model
from tests.data import binary_frame


def test_recalibration_is_the_logistic_regression_of_the_choosing_rows():
    frame = binary_frame(3000).assign(split=["validation", "test"] * 1500)
    choosing, measured = frame[::2], frame[1::2]

    def fit(rows):
        return LogisticRegression(C=1e12, tol=1e-12).fit(special.logit(rows[["score_a"]].to_numpy()), rows.label)

    logits = special.logit(measured[["score_a"]].to_numpy())
    before, after = (first_model(frame, score="score_a", recalibrate=each)["metrics"] for each in (False, True))
    offset = optimize.brentq(lambda each: special.expit(each + logits).mean() - measured.label.mean(), -5, 5)
    assert before["calibration_slope"] == approx(fit(measured).coef_.item(), rel=1e-5)
    assert before["calibration_in_the_large"] == approx(offset)
    assert after["brier"] == approx(np.mean((fit(choosing).predict_proba(logits)[:, 1] - measured.label) ** 2), 1e-5)


def test_a_calibration_line_from_condensed_rows_is_that_of_all_the_rows():
    random = np.random.default_rng(0)
    logits = random.normal(0, 0.3, 300_000)
    truth = random.random(len(logits)) < special.expit(0.7 * logits + 0.2)
    found = first_model(pd.DataFrame({"y": truth, "p": special.expit(logits)}), **ROLES)["metrics"]
    fit = LogisticRegression(C=1e12, tol=1e-12, solver="newton-cholesky").fit(logits[:, None], truth)
    assert found["calibration_slope"] == approx(fit.coef_.item(), rel=1e-7)


def test_without_a_split_recalibration_is_judged_on_rows_that_did_not_fit_it():
    found = first_model(binary_frame(200), score="score_b", recalibrate=True)["metrics"]
    assert 0.6 < found["calibration_slope"] < 0.99
