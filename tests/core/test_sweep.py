import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.integrate import trapezoid
from scipy.spatial import ConvexHull
from sklearn import metrics

from metrics_core import Costs, InputError, Undefined, confusion, sweep
from tests.core.cases import binary_cases, every_matrix, pair_outcomes, repeated


@given(binary_cases(), st.floats(0.01, 1))
def test_areas_agree_with_scikit_learn(case, max_fpr):
    truth, scores, weights = case
    curve = sweep(*case)
    assert curve.auc == approx(metrics.roc_auc_score(truth, scores, sample_weight=weights))
    assert curve.average_precision == approx(metrics.average_precision_score(truth, scores, sample_weight=weights))
    assert curve.partial_auc(max_fpr) == approx(
        metrics.roc_auc_score(truth, scores, sample_weight=weights, max_fpr=max_fpr)
    )
    fpr, tpr = curve.roc()
    recall, precision = curve.precision_recall()
    assert trapezoid(tpr, fpr) == approx(curve.auc)
    assert np.diff(recall, prepend=0) @ precision == approx(curve.average_precision)


@given(binary_cases())
def test_rates_agree_with_scikit_learn(case):
    truth, scores, weights = case
    threshold = np.median(scores)
    flagged = scores >= threshold
    point = sweep(*case).at(threshold)
    oracles = {
        "accuracy": metrics.accuracy_score,
        "precision": metrics.precision_score,
        "recall": metrics.recall_score,
        "f1": metrics.f1_score,
        "balanced_accuracy": metrics.balanced_accuracy_score,
        "kappa": metrics.cohen_kappa_score,
    }
    if not flagged.all():
        oracles["mcc"] = metrics.matthews_corrcoef
    for name, oracle in oracles.items():
        assert getattr(point, name) == approx(oracle(truth, flagged, sample_weight=weights), abs=1e-12)
    assert point.f_beta(2) == approx(metrics.fbeta_score(truth, flagged, beta=2, sample_weight=weights))
    assert confusion(truth, flagged, weights).tp == point.tp


@given(binary_cases())
def test_points_and_pairs_agree_with_brute_force(case):
    curve = sweep(*case)
    truth, scores = repeated(case[2], *case[:2])
    assert [(p.threshold, p.tp, p.fp, p.fn, p.tn) for p in curve.points()] == list(every_matrix(truth, scores))
    pairs = pair_outcomes(truth, scores)
    assert curve.rank_loss == approx(1 - pairs.mean())
    assert curve.tied_share == approx((pairs == 0.5).mean())
    assert curve.rank_loss_all_pairs == approx((pairs == 0).sum() / (len(truth) * (len(truth) - 1)))
    _, tp, fp, _, _ = np.array(list(every_matrix(truth, scores))).T
    assert curve.break_even == approx(np.interp(truth.sum(), tp + fp, tp) / truth.sum())


@given(binary_cases())
def test_delong_interval_agrees_with_its_definition(case):
    pairs = pair_outcomes(*repeated(case[2], *case[:2]))
    variance = pairs.mean(1).var(ddof=1) / pairs.shape[0] + pairs.mean(0).var(ddof=1) / pairs.shape[1]
    interval = sweep(*case).auc_interval
    if variance < 1e-20:
        assert interval.low.reason == "zero_variance"
    else:
        margin = 1.959963984540054 * math.sqrt(variance)
        assert (interval.low, interval.high) == approx((max(0, pairs.mean() - margin), min(1, pairs.mean() + margin)))


@given(binary_cases(most_rows=600))
def test_cost_curve_is_the_lower_envelope_of_every_line(case):
    curve = sweep(*case)
    points = curve.points()
    x = np.linspace(0, 1, 2001)
    envelope = (np.outer(1 - points.tpr, x) + np.outer(points.fpr, 1 - x)).min(axis=0)
    assert curve.cost_curve.at(x) == approx(envelope, abs=1e-12)
    assert curve.cost_curve_area == approx(trapezoid(envelope, x), abs=1e-6)


@pytest.mark.parametrize("decimals", [3, 15])
def test_large_input_is_exact_across_blocks_and_threads(decimals):
    random = np.random.default_rng(0)
    truth = random.random(300_000) < 0.5
    scores = np.round(random.normal(truth), decimals)
    curve = sweep(truth, scores)
    assert curve.auc == approx(metrics.roc_auc_score(truth, scores), rel=1e-12)
    assert curve.partial_auc(0.6) == approx(metrics.roc_auc_score(truth, scores, max_fpr=0.6), rel=1e-12)
    assert curve.average_precision == approx(metrics.average_precision_score(truth, scores), rel=1e-12)
    fpr, tpr, _ = metrics.roc_curve(truth, scores)
    hull_area = ConvexHull(np.column_stack([[*fpr, 1], [*tpr, 0]])).volume
    assert trapezoid(curve.hull.tpr, curve.hull.fpr) == approx(hull_area, rel=1e-12)

    thinned = curve.points(2000)
    assert 1000 < len(thinned) <= 2002
    assert set(curve.hull.thresholds) <= set(thinned.thresholds)
    for point in list(thinned)[::97]:
        assert point.tp == (truth & (scores >= point.threshold)).sum()


def test_float32_flags_the_rows_that_show_the_threshold():
    curve = sweep([1, 1, 0], np.array([0.9, 0.7, 0.2], dtype=np.float32))
    assert curve.at(0.7).tp == 2
    assert curve.at(0.700000001).tp == 1
    assert curve.cheapest(Costs()).threshold == 0.7


def test_infinite_scores_rank_first_and_last_and_can_stay_unflagged():
    curve = sweep([0, 0, 1, 0], [np.inf, np.inf, 1, -np.inf])
    assert curve.auc == approx(1 / 3)
    assert curve.at(np.inf).fp == 2
    assert curve.at(curve.cheapest(Costs()).threshold).flagged == 0


def test_one_class_gives_reasons_and_what_can_still_be_computed():
    curve = sweep([0, 0, 0], [0.1, 0.6, 0.3])
    for value in (curve.auc, curve.average_precision, curve.cost_curve_area, curve.at(0.5).recall, curve.rank_loss):
        assert value.reason == "no_positives"
    assert curve.at(0.5).specificity == approx(2 / 3)
    assert curve.cheapest(Costs()).flagged == 0
    assert sweep([1, 1], [0.2, 0.4]).average_precision == 1


def test_zero_weights_are_ignored_and_fractional_ones_withhold_the_interval():
    assert sweep([0, 1, 0], [0.9, 0.5, 0.1], [0, 1, 1]).score_range == (0.1, 0.5)
    assert sweep([1, 1, 0, 0], [4, 2, 3, 1], [1.5, 1.5, 2, 2]).auc_interval.low.reason == "fractional_weights"


def test_undefined_survives_pickling():
    assert pickle.loads(pickle.dumps(Undefined("no_rows"))).reason == "no_rows"


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (([1, 2], [0.1, 0.2]), "not_binary"),
        ((["a", "b"], [0.1, 0.2]), "not_binary"),
        (([1, 0], [np.nan, 0.2]), "missing_values"),
        (([1, 0], [0.1]), "shape_mismatch"),
        (([], []), "no_rows"),
        (([1, 0], [0.1, 0.2], [1, -1]), "bad_weight"),
    ],
)
def test_bad_input_names_its_cause(arguments, code):
    with pytest.raises(InputError) as caught:
        sweep(*arguments)
    assert caught.value.code == code


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_weights_follow_scores_that_differ_only_in_their_last_bits(dtype):
    random = np.random.default_rng(0)
    centres = random.choice([-np.inf, -0.3, -0.0, 0.0, 5e-324, 0.3, 0.7, np.inf], 3000)
    scores = (centres * (1 + random.integers(0, 5000, 3000) * 2.0**-52)).astype(dtype)
    weights = random.random(3000)
    ranked = sweep(np.ones(3000), scores, weights).positives
    assert list(ranked.scores) == sorted(scores)
    assert sorted(zip(ranked.scores, ranked.weights, strict=True)) == sorted(zip(scores, weights, strict=True))
