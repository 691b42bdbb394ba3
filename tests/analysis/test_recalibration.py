"""The calibration line and recalibrated scores, against scikit-learn."""

import io

import duckdb
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import optimize, special
from sklearn.linear_model import LogisticRegression

import cutline
from tests.analysis.test_costs import ROLES, first_model
from tests.data import binary_frame
from tests.screen import visitor_with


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


def margins_and_probabilities():
    """Rows with scores that are no probabilities, and scikit-learn's probabilities for them."""
    random = np.random.default_rng(1)
    margins = random.normal(0, 2, 400).round(3)
    truth = (random.random(400) < special.expit(0.6 * margins - 0.5)).astype(int)
    fit = LogisticRegression(C=1e12, tol=1e-12).fit(margins[:, None], truth)
    return pd.DataFrame({"y": truth, "p": margins}), fit.predict_proba(margins[:, None])[:, 1]


@pytest.mark.parametrize(("origin", "unit"), [(1.7e9, 1), (-1.7e12, 1e3), (0, 1e-170), (0, 1e170)])
def test_recalibration_ignores_the_origin_and_the_unit_of_the_scores(origin, unit, tmp_path):
    frame, expected = margins_and_probabilities()
    frame["p"] = origin + unit * frame.p
    review = cutline.evaluate(frame, recalibrate=True, **ROLES)
    assert review.policy.probabilities(frame).tolist() == approx(expected, abs=1e-5)
    review.save_settings(tmp_path / "settings.json")
    later = cutline.evaluate(frame[:200], settings=tmp_path / "settings.json")
    assert later.policy.probabilities(frame.p.to_numpy()).tolist() == approx(expected, abs=1e-5)


@pytest.mark.parametrize("scale", [lambda margins: margins, special.expit], ids=["margins", "probabilities"])
def test_the_rule_and_the_download_give_the_recalibrated_probability_beside_the_decision(scale):
    predictions, expected = margins_and_probabilities()
    predictions["p"] = scale(predictions.p)
    policy = cutline.evaluate(predictions, recalibrate=True, threshold=0.4, **ROLES).policy
    visitor = visitor_with(predictions.rename(columns={"y": "label", "p": "score"}), recalibrate=True, threshold=0.4)
    for table in (duckdb.sql(policy.sql).df(), pd.read_csv(io.BytesIO(visitor.download("decisions-in-use.csv")))):
        assert table.recalibrated_probability.tolist() == approx(expected, abs=1e-6)
        assert table.decision.astype(int).tolist() == list(expected >= 0.4)
    names = {"row": predictions.iloc[0]}
    exec(policy.python, names)
    assert (names["probability"], int(names["decision"])) == (approx(expected[0], abs=1e-6), expected[0] >= 0.4)


def test_a_row_without_a_score_and_a_model_that_is_not_recalibrated_get_no_probability():
    frame, _ = margins_and_probabilities()
    policy = cutline.evaluate(frame, recalibrate=True, **ROLES).policy
    assert policy.probabilities(pd.DataFrame({"p": [0.0, None, 1.0]})).isna().tolist() == [False, True, False]
    with pytest.raises(cutline.CutlineError, match="not recalibrated"):
        cutline.evaluate(frame, **ROLES).policy.probabilities(frame)
