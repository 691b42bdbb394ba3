"""The smooth calibration curve and O/E, against scikit-learn, their formulas and simulation."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import interpolate, special, stats
from sklearn.linear_model import LogisticRegression

import cutline
from benchmarks.calibration import POPULATIONS, Population, coverage
from tests.screen import numbers_of, shown
from tests.views.oracles import rates

ROLES = {"truth": "truth", "score": "score"}


def bent(rows, **design):
    return Population(bend=0.4, **design).sample(np.random.default_rng(0), rows)


def model_of(frame, **options):
    return cutline.evaluate(frame, **ROLES, **options).to_dict()["models"][0]


def natural_basis(scores, knots):
    """SciPy's natural cubic splines through each unit vector, continued in a straight line."""
    x = special.logit(np.asarray(scores))
    knots = special.logit(knots)
    spline = interpolate.CubicSpline(knots, np.eye(len(knots)), bc_type="natural")
    inside = np.clip(x, knots[0], knots[-1])
    return spline(inside) + spline(inside, 1) * (x - inside)[:, None]


def oracle(frame, curve, weights=None):
    """The rows' basis, the drawn points' basis, and the coefficients."""
    basis = natural_basis(frame.score, curve["knots"])
    fit = LogisticRegression(C=1e14, tol=1e-12, solver="newton-cholesky", fit_intercept=False)
    return basis, natural_basis(curve["predicted"], curve["knots"]), fit.fit(basis, frame.truth, weights).coef_[0]


@pytest.mark.parametrize(
    ("rows", "knots", "error"), [(150, 3, 1e-7), (900, 4, 1e-7), (4000, 5, 1e-7), (60_000, 7, 2e-5)]
)
def test_the_curve_is_the_logistic_regression_on_a_natural_spline(rows, knots, error):
    frame = bent(rows)
    curve = model_of(frame)["smooth_calibration"]
    _, drawn, coefficients = oracle(frame, curve)
    assert curve["observed"] == approx(special.expit(drawn @ coefficients), abs=error)
    assert len(curve["knots"]) == knots
    ends = np.quantile(frame.score, [0.01, 0.99], method="inverted_cdf")
    assert [curve["predicted"][0], curve["predicted"][-1]] == approx(ends, abs=2e-3)


@pytest.mark.parametrize("design", [{}, {"cluster_size": 10}, {"is_sampled": True}], ids=str)
def test_the_band_takes_the_larger_variance_times_the_design_effect(design):
    frame = bent(600, **design)
    curve = model_of(frame, **Population(**design).options)["smooth_calibration"]
    weights = frame.stands_for.to_numpy() if "is_sampled" in design else np.ones(600)
    basis, drawn, coefficients = oracle(frame, curve, weights)
    fitted = special.expit(basis @ coefficients)
    bread = np.linalg.inv(basis.T * (weights * fitted * (1 - fitted)) @ basis)
    influence = (basis * (frame.truth.to_numpy() - fitted)[:, None]) @ bread @ drawn.T
    sandwich = weights @ influence**2
    variance = np.maximum(sandwich, np.diag(drawn @ bread @ drawn.T))
    critical = stats.norm.ppf(0.975)
    if design:
        sums = pd.DataFrame(influence * weights[:, None]).groupby(frame.cluster).sum().to_numpy()
        variance *= np.maximum((sums**2).sum(axis=0) * len(sums) / (len(sums) - 1) / sandwich, 1)
        critical = stats.t.ppf(0.975, len(sums) - 1)
    for end, sign in (("low", -1), ("high", 1)):
        assert curve[end] == approx(special.expit(drawn @ coefficients + sign * critical * variance**0.5), abs=1e-6)


@pytest.mark.parametrize("name", ["Bent", "Clusters of 10", "Sampling weights"])
def test_the_band_and_the_interval_of_the_ratio_hold_the_truth(name):
    band, ratio = coverage(POPULATIONS[name], 400, 200)
    assert 0.92 < band.mean() < 0.985
    assert 0.88 < ratio < 1


def test_a_weight_is_that_many_rows_and_a_fractional_one_gives_no_band():
    frame = bent(300).assign(w=np.resize([1, 2, 4], 300))
    weighted = model_of(frame, weight="w")
    repeated = model_of(frame.loc[frame.index.repeat(frame.w)])
    for key, values in repeated["smooth_calibration"].items():
        assert weighted["smooth_calibration"][key] == approx(values)
    intervals = [model["calibration"]["line"]["observed_over_expected"]["interval"] for model in (weighted, repeated)]
    assert intervals[0] == approx(intervals[1])
    assert set(model_of(frame.assign(w=frame.w / 1.5), weight="w")["smooth_calibration"]["low"]) == {None}


@pytest.mark.parametrize(
    ("frame", "why"),
    [
        (bent(15), "too few rows"),
        (bent(300).assign(score=np.resize([0.2, 0.6], 300)), "too few different scores"),
        (bent(30_000).assign(score=np.resize([0.2, 0.6], 30_000)), "too few different scores"),
        (bent(300).assign(truth=lambda frame: frame.score > 0.3), "do not overlap"),
    ],
    ids=["few rows", "two scores", "two grouped scores", "separated"],
)
def test_rows_that_cannot_give_a_curve_say_why(frame, why):
    assert model_of(frame)["smooth_calibration"] is None
    [remark] = [text for text in shown("calibration", frame[["truth", "score"]]).styled("caption") if "smooth" in text]
    assert why in remark


def test_the_ratio_is_positives_over_summed_scores_and_can_be_required():
    frame = bent(5000)
    ratio = frame.truth.sum() / frame.score.sum()
    margin = 1.96 * np.linalg.norm(frame.truth - ratio * frame.score) / frame.score.sum()
    limits = (ratio - 2 * margin, ratio - margin / 2, ratio + margin / 2)
    review = cutline.evaluate(frame, **ROLES, require=[f"observed_over_expected>={limit:.4f}" for limit in limits])
    assert review.metrics.observed_over_expected.item() == approx(ratio)
    assert review.requirements.verdict.tolist() == ["pass", "unproven", "fail"]
    assert review.requirements[["low", "high"]].iloc[0].tolist() == approx([ratio - margin, ratio + margin], abs=2e-3)


def test_each_segment_has_its_own_ratio_and_slope():
    frame = bent(1200)[["truth", "score"]].assign(site=np.resize(["north", "south"], 1200))
    frame.loc[frame.site == "south", "score"] **= 0.5
    values = cutline.evaluate(frame, **ROLES, group="site").segments.set_index(["segment", "metric"]).value
    table = {name: cells for name, *cells in shown("segments", frame, group="site").table("O/E")[1:]}
    for site, rows in frame.groupby("site"):
        fit = LogisticRegression(C=1e12, tol=1e-10).fit(special.logit(rows[["score"]].to_numpy()), rows.truth)
        expected = [rows.truth.sum() / rows.score.sum(), fit.coef_.item()]
        assert [values[site, "observed_over_expected"], values[site, "calibration_slope"]] == approx(expected, rel=1e-5)
        assert [numbers_of(cell)[0] for cell in table[site]] == rates(*expected)


def test_each_models_curve_histogram_and_ratio_stand_under_its_own_name():
    sample = Population().sample(np.random.default_rng(0), 4000)
    frame = pd.DataFrame({"label": sample.truth, "score_sound": sample.score, "score_high": sample.score**0.5})
    page = shown("calibration", frame)
    traces = {trace["name"]: trace for trace in page.traces("Smooth")}
    ratios = {name: numbers_of(ratio)[0] for name, ratio, *_ in page.table("O/E")[1:]}
    for name, power in (("score_sound", 1), ("score_high", 2)):
        curve = traces[name]
        assert curve["y"] == approx(np.power(curve["x"], power), abs=0.05)
        assert np.less(traces[f"{name}: lower 95% limit"]["y"], curve["y"]).all()
        assert np.greater(traces[f"{name}: upper 95% limit"]["y"], curve["y"]).all()
        histogram = traces[f"{name}: share of predictions"]
        assert np.dot(histogram["x"], histogram["y"]) == approx(frame[name].mean(), abs=0.005)
        assert [ratios[name]] == rates(frame.label.sum() / frame[name].sum())
    assert traces["score_sound"]["line"]["dash"] != traces["score_high"]["line"]["dash"]
