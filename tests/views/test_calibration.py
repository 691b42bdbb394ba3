"""What the Calibration page claims of the scores."""

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss

from tests import tables
from tests.screen import numbers_in, numbers_of, shown
from tests.views.oracles import amounts, percents, rates, row_costs, wilson

CALIBRATED = tables.one_model(4000)
TOO_HIGH = CALIBRATED.assign(score=(CALIBRATED.score**0.4).round(6))


def bins_of(frame):
    return frame.groupby(np.minimum(frame.score * 10, 9).astype(int))


def calibration_error(frame):
    bins = bins_of(frame)
    return np.average(abs(bins.score.mean() - bins.label.mean()), weights=bins.size())


def log_odds(frame):
    return np.log(frame.score / (1 - frame.score)).to_frame()


@pytest.mark.parametrize(
    ("frame", "verdict"),
    [(CALIBRATED, "face value"), (TOO_HIGH, "poorly calibrated"), (CALIBRATED.head(100), "cannot tell")],
    ids=["good", "poor", "unproven"],
)
def test_the_verdict_gives_the_mean_score_as_predicted_and_the_share_of_positives_as_observed(frame, verdict):
    [lead] = shown("calibration", frame).styled("lead")
    assert verdict in lead
    assert numbers_in(lead, "predicts #%.* and #% are positive") == percents(frame.score.mean(), frame.label.mean())
    [points] = numbers_in(lead, "# percentage points")
    if verdict == "poorly calibrated":
        assert points == approx(100 * calibration_error(frame), rel=0.03)
    else:  # a bound, which lies clearly above the estimate
        assert 105 * calibration_error(frame) < points < 400 * calibration_error(frame)


def test_the_report_warns_of_poor_calibration_only():
    [warning] = [text for text in shown("report", TOO_HIGH).styled("warning") if "calibrated" in text]
    assert numbers_in(warning, "predicts #%") == percents(TOO_HIGH.score.mean())
    assert "calibrated" not in shown("report", CALIBRATED).text


def test_the_figures_and_both_thresholds_are_priced_on_the_rows():
    page = shown("calibration", TOO_HIGH, threshold=0.6, cost_fn=3)
    assert page.stat("Brier") == rates(brier_score_loss(TOO_HIGH.label, TOO_HIGH.score))
    line = LogisticRegression(C=1e9, tol=1e-9).fit(log_odds(TOO_HIGH), TOO_HIGH.label)
    assert page.stat("slope")[:1] == rates(line.coef_.item())
    assert page.stat("in-the-large")[0] < 0
    assert page.stat("Threshold in") == amounts(0.6, row_costs(TOO_HIGH, 0.6, 3).mean())
    assert page.stat("from the costs") == amounts(0.25, row_costs(TOO_HIGH, 0.25, 3).mean())


def test_each_bin_has_its_own_rows_mean_score_and_share():
    header, *rows = shown("calibration", TOO_HIGH).table("Observed")
    assert header[2:] == ["Mean predicted probability", "Observed share"]
    for row, (tenth, members) in zip(rows, bins_of(TOO_HIGH), strict=True):
        hits = members.label.sum()
        figures = members.score.mean(), hits / len(members), *wilson(hits, len(members))
        assert numbers_of(" ".join(row)) == rates(tenth / 10, (tenth + 1) / 10, len(members), *figures)


def test_before_and_after_recalibration_stand_in_their_own_rows():
    frame = TOO_HIGH.assign(split=np.resize(["validation", "test"], 4000))
    validation, test = (frame[frame.split == part] for part in ("validation", "test"))
    line = LogisticRegression(C=1e9, tol=1e-9).fit(log_odds(validation), validation.label)
    page = shown("calibration", frame, recalibrate=True)
    briers = {row[0]: numbers_of(row[1])[0] for row in page.table("Brier")[1:]}
    expected = [
        brier_score_loss(test.label, scores) for scores in (test.score, line.predict_proba(log_odds(test))[:, 1])
    ]
    assert [briers["As in the file"], briers["Recalibrated"]] == rates(*expected)
    assert "fitted on the “validation” rows" in page.text
    assert "Measured on the “test” rows" in page.text


def test_the_smooth_chart_has_room_for_every_models_curve():
    frame = CALIBRATED.assign(score=np.linspace(0.1, 0.3, len(CALIBRATED)), score_high=TOO_HIGH.score)
    figure = shown("calibration", frame).figure("Smooth calibration")
    assert figure["layout"]["xaxis"]["range"][1] >= frame.score_high.quantile(0.99)
