from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics
from sklearn.calibration import calibration_curve

import metrics_core as core
from metrics_core.multilabel import right_decisions, subset_accuracy_of
from tests.core.cases import binary_cases, pair_outcomes, repeated, seeds


def assert_averages(averages, truth, predicted, weights):
    for average in ("micro", "macro", "weighted"):
        wanted = metrics.precision_recall_fscore_support(
            truth, predicted, average=average, sample_weight=weights, zero_division=np.nan
        )
        assert [getattr(averages, average)(rate) for rate in ("precision", "recall", "f1")] == approx(wanted[:3])


@given(seeds, st.integers(3, 6), st.booleans())
def test_multiclass_agrees_with_scikit_learn(seed, classes, weighted):
    random = np.random.default_rng(seed)
    truth = np.append(np.arange(classes), random.integers(0, classes, 40))
    votes = random.integers(1, 6, (len(truth), classes)) + 2 * np.eye(classes)[truth]
    scores = votes / votes.sum(axis=1, keepdims=True)
    predicted = scores.argmax(axis=1)
    weights = random.integers(1, 4, len(truth)) if weighted else None
    matrix = core.class_matrix(truth, predicted, classes, weights)
    assert (matrix.counts == metrics.confusion_matrix(truth, predicted, sample_weight=weights)).all()
    assert_averages(matrix.averages, truth, predicted, weights)
    assert matrix.mcc == approx(metrics.matthews_corrcoef(truth, predicted, sample_weight=weights))
    assert matrix.kappa == approx(metrics.cohen_kappa_score(truth, predicted, sample_weight=weights))
    assert core.multiclass_log_loss(truth, scores, weights) == approx(
        metrics.log_loss(truth, scores, sample_weight=weights)
    )
    wanted = metrics.roc_auc_score(*repeated(weights, truth, scores), multi_class="ovo")
    assert core.hand_till_auc(truth, scores, weights) == approx(wanted)


def test_an_undefined_class_is_left_out_of_the_average_and_named():
    matrix = core.class_matrix([0, 0, 1, 2], [0, 1, 1, 1], 3)
    assert matrix.averages.macro("precision") == approx((1 + 1 / 3) / 2)
    assert [np.isnan(counts.precision) for counts in matrix.averages.per_class] == [False, False, True]
    assert matrix.averages.f1_of_macro_means == approx(2 * (2 / 3) * 0.5 / (2 / 3 + 0.5))
    assert matrix.most_confused(5) == [(0, 1), (2, 1)]


@given(seeds)
def test_multilabel_agrees_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    truth = random.random((40, 4)) < 0.4
    predicted = truth ^ (random.random(truth.shape) < 0.2)
    weights = random.random(40)
    result = core.label_matrices(truth, predicted, weights)
    assert_averages(result.averages, truth, predicted, weights)
    assert result.hamming_loss == approx(metrics.hamming_loss(truth, predicted, sample_weight=weights))
    assert result.subset_accuracy == approx(metrics.accuracy_score(truth, predicted, sample_weight=weights))


@pytest.mark.parametrize("decimals", [2, 15])
@pytest.mark.parametrize("weighted", [False, True])
def test_working_in_blocks_on_two_cores_changes_nothing(monkeypatch, decimals, weighted):
    for constant in ("delong._SORTED_TOGETHER", "multilabel._BLOCK", "ranked._PARALLEL_FROM"):
        monkeypatch.setattr(f"metrics_core.{constant}", 7)
    random = np.random.default_rng(decimals)
    classes = random.integers(0, 3, 203)
    weights = random.integers(1, 4, 203) if weighted else None
    truth = np.eye(3, dtype=bool)[classes]
    scores = random.normal(truth).round(decimals)
    all_classes, all_scores = repeated(weights, classes, scores)
    pairs = [
        pair_outcomes(all_classes[rows] == label, all_scores[rows, label]).mean()
        for label, other in permutations(range(3), 2)
        for rows in [np.isin(all_classes, [label, other])]
    ]
    assert core.hand_till_auc(classes, scores, weights) == approx(np.mean(pairs))
    thresholds = scores[0].tolist()
    wanted = metrics.accuracy_score(truth, scores >= thresholds, sample_weight=weights)
    right = [right_decisions(*label) for label in zip(truth.T, scores.T, thresholds, strict=True)]
    assert subset_accuracy_of(right, len(truth), weights) == approx(wanted)


@given(seeds)
def test_regression_agrees_with_scikit_learn_and_with_repeated_rows(seed):
    random = np.random.default_rng(seed)
    truth = random.normal(5, 3, 30)
    predicted = truth + random.normal(0.3, 1, 30)
    weights = np.append(1, random.integers(0, 4, 29))
    errors = core.regression_errors(truth, predicted, weights)
    truth, predicted = repeated(weights, truth, predicted)
    rmse = metrics.root_mean_squared_error(truth, predicted)
    assert vars(errors) == approx(
        {
            "mae": metrics.mean_absolute_error(truth, predicted),
            "mbe": np.mean(predicted - truth),
            "mse": metrics.mean_squared_error(truth, predicted),
            "rmse": rmse,
            "mape_percent": 100 * metrics.mean_absolute_percentage_error(truth, predicted),
            "mape_nonzero_percent": 100 * metrics.mean_absolute_percentage_error(truth, predicted),
            "rae": np.abs(predicted - truth).sum() / np.abs(truth - truth.mean()).sum(),
            "rse": 1 - metrics.r2_score(truth, predicted),
            "r2": metrics.r2_score(truth, predicted),
            "nrmse_std_pred": rmse / predicted.std(),
            "nrmse_std_true": rmse / truth.std(),
            "nrmse_mean": rmse / abs(truth.mean()),
            "nrmse_range": rmse / np.ptp(truth),
            "nrmse_iqr": rmse / np.ptp(np.percentile(truth, [25, 75])),
        }
    )


@pytest.mark.parametrize(
    ("truth", "predicted", "metric", "reason"),
    [
        ([0, 1, 2], [1, 1, 2], "mape_percent", "zero_truth"),
        ([0.1, 0.1, 0.1], [0.2, 0.1, 0.3], "r2", "constant_truth"),
        ([-0.1, -0.2, 0.3], [0, 0.1, 0.2], "nrmse_mean", "zero_mean"),
        ([1, 2, 3], [0.7, 0.7, 0.7], "nrmse_std_pred", "constant_prediction"),
        ([1, 2, 2, 2, 3], [1, 2, 3, 4, 5], "nrmse_iqr", "zero_iqr"),
    ],
)
def test_regression_states_why_a_metric_is_undefined(truth, predicted, metric, reason):
    assert getattr(core.regression_errors(truth, predicted), metric).reason == reason


def test_regression_keeps_precision_at_any_scale():
    assert core.regression_errors(1e9 + np.array([0, 1, 2]), 1e9 + np.array([0, 1, 3])).r2 == approx(0.5, rel=1e-14)
    assert core.regression_errors(np.uint8([200, 10]), np.uint8([100, 30])).mbe == -40
    assert core.regression_errors([0, 1e200, 2e200], [0, 1e200, 3e200]).r2 == approx(0.5)


@given(binary_cases())
def test_calibration_agrees_with_scikit_learn(case):
    truth, scores, weights = case
    scores = 0.0031 + 0.99 * scores  # off the bin edges, which scikit-learn closes on the other side
    curve = core.sweep(truth, scores, weights)
    losses = core.probability_losses(curve)
    assert losses.brier == approx(metrics.brier_score_loss(truth, scores, sample_weight=weights))
    assert losses.log_loss == approx(metrics.log_loss(truth, scores, sample_weight=weights))
    observed, predicted = calibration_curve(*repeated(weights, truth, scores), n_bins=10)
    bins = core.reliability(curve).bins
    assert [bin_.observed for bin_ in bins] == approx(observed)
    assert [bin_.mean_score for bin_ in bins] == approx(predicted)
    assert sum(bin_.rows for bin_ in core.reliability(curve, binning="count").bins) == curve.at(0).total


def test_a_certain_and_wrong_row_makes_log_loss_infinite():
    losses = core.probability_losses(core.sweep([1, 0, 0], [0, 1, 0.2]))
    assert (losses.log_loss, losses.certain_and_wrong) == (np.inf, 2)


def test_only_miscalibrated_scores_are_called_poor():
    random = np.random.default_rng(0)
    risk = random.beta(1, 4, 5000)
    truth = random.random(5000) < risk
    assert not core.reliability(core.sweep(truth, risk)).is_poor
    assert core.reliability(core.sweep(truth, np.sqrt(risk))).is_poor
