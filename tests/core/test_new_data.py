"""Promises, clusters and folds, against SciPy, their definitions, and samples from a known population."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from benchmarks import claims, verdicts
from metrics_core import Constraints, Costs, sweep
from metrics_core.clusters import ClusterCells, ClusteredRows
from metrics_core.delong import Placements
from metrics_core.distributions import binomial_tail, clopper_pearson_lower, student_p_value, t_critical_95
from metrics_core.promise import Promises
from metrics_core.rate_intervals import rate_intervals
from tests.core.cases import binary_cases, every_matrix, pair_outcomes, repeated, seeds


@pytest.mark.parametrize("trials", [1, 29, 1000, 10**7])
def test_the_distributions_agree_with_scipy(trials):
    for share in (0, 0.001, 0.5, 0.9, 0.9002, 1):
        hits = int(share * trials)
        assert binomial_tail(hits, trials, 0.9) == approx(stats.binom.sf(hits - 1, trials, 0.9), rel=1e-6, abs=1e-250)
        floor = stats.binomtest(hits, trials, alternative="greater").proportion_ci(0.95).low
        assert clopper_pearson_lower(hits, trials, 0.05) == approx(floor, abs=1e-8)
    assert t_critical_95(trials) == approx(stats.t.ppf(0.975, trials))
    assert student_p_value(-2.5, trials) == approx(2 * stats.t.sf(2.5, trials))


def promised_by_brute_force(truth, scores, name, limit, risk):
    """The rows of `every_matrix` at which an exact binomial test proves the limit."""
    matrices = list(every_matrix(truth, scores))
    _, tp, fp, fn, tn = np.array(matrices).T
    successes, trials, floor = {
        "min_recall": (tp, tp + fn, limit),
        "min_specificity": (tn, tn + fp, limit),
        "max_flagged": (fn + tn, len(truth), 1 - limit),
        "min_precision": (tp, tp + fp, limit),
    }[name]
    p_values = dict(zip(matrices, stats.binom.sf(successes - 1, trials, floor), strict=True))
    if name != "min_precision":
        return [row for row in matrices if p_values[row] <= risk]
    ranks = [rank for rank in (16, 64, 256) if rank <= len(truth)]
    if not ranks:
        ranks = [len(truth)]
    while len(ranks) > 1 and limit ** ranks[0] > risk / len(ranks):
        ranks.pop(0)
    passed = []
    risk_shares = 0
    for start in np.sort(scores)[::-1][np.array(ranks) - 1]:
        # A run counts as far as its last hit.
        if any(row[0] <= start and is_hit for row, is_hit in passed):
            risk_shares += 1
        else:
            risk_shares = 1
        run = [row for row in matrices if row[0] <= start]
        for index, row in enumerate(run):
            if p_values[row] > risk_shares * risk / len(ranks):
                break
            passed.append((row, index == 0 or row[1] > run[index - 1][1]))
    return sorted({row for row, _ in passed}, reverse=True)


@pytest.mark.parametrize("name", ["min_recall", "min_specificity", "max_flagged", "min_precision"])
@given(binary_cases(150), st.sampled_from([0.2, 0.5, 0.7]), st.sampled_from([0.8, 0.95]), st.sampled_from([1, 7]))
def test_the_promised_threshold_agrees_with_brute_force(name, case, limit, confidence, miss):
    allowed = promised_by_brute_force(*repeated(case[2], *case[:2]), name, limit, 1 - confidence)
    best = Promises(sweep(*case), Constraints(**{name: limit}), confidence).best("cost", Costs(fn=miss))
    if allowed:
        assert best.threshold == min(allowed, key=lambda row: row[2] + miss * row[3])[0]
    else:
        assert best is None


@pytest.mark.simulation
@pytest.mark.parametrize("name", claims.PROMISES)
@pytest.mark.slow
def test_a_promise_is_seldom_broken_where_a_plain_limit_often_is(name):
    promised = claims.promise_outcomes(name, 120, 0.8)
    assert promised["made"] > 0.9
    assert promised["broken"] <= 0.2 + 0.03
    assert claims.promise_outcomes(name, 30, None)["broken"] > 0.3


@pytest.mark.simulation
def test_promises_are_not_timid_and_hold_with_clusters():
    assert claims.promise_outcomes("recall 0.9", 100, 0.95)["fpr"] < 0.525
    assert claims.promise_outcomes("precision 0.6", 100, 0.95)["recall"] > 0.365
    assert claims.promise_outcomes("recall 0.9", 60, 0.8, cluster_size=5)["broken"] <= 0.2


@pytest.mark.simulation
def test_intervals_cover_with_clusters_and_not_without():
    coverage = claims.cluster_coverage(200, 100)
    assert all(0.91 <= share <= 0.99 for share in coverage.values()), coverage
    assert 0.93 <= np.mean(list(coverage.values())) <= 0.97
    assert np.mean(list(claims.cluster_coverage(30, 100, None).values())) < 0.89


@pytest.mark.simulation
@pytest.mark.parametrize("method", [{"fold": "part"}, {"cluster": "cluster", "cluster_size": 5}])
@pytest.mark.slow
def test_the_estimate_for_new_data_removes_the_optimism(method):
    errors = claims.new_data_errors(80, 250, **method)
    assert errors["own"] < -0.08
    assert abs(errors["estimate"]) < abs(errors["own"]) / 2
    assert min(errors["cost"], errors["recall"]) >= 0.9


@given(binary_cases(), seeds)
def test_the_clustered_variance_is_obuchowskis(case, seed):
    truth, scores, weights = case
    clusters = np.append([0, 1, 0, 2], np.random.default_rng(seed).integers(0, 7, len(truth) - 4))
    interval = Placements.of(sweep(*case), truth, scores, weights, clusters).auc_interval
    truth, scores, clusters = repeated(weights, truth, scores, clusters)
    pairs = pair_outcomes(truth, scores)
    auc = pairs.mean()
    (m, n) = pairs.shape
    v10 = np.bincount(clusters[truth], pairs.mean(1) - auc, 7)
    v01 = np.bincount(clusters[~truth], pairs.mean(0) - auc, 7)
    i10, i01, i = (len(set(members)) for members in (clusters[truth], clusters[~truth], clusters))
    s10 = i10 / (i10 - 1) / m * v10 @ v10
    s01 = i01 / (i01 - 1) / n * v01 @ v01
    s11 = i / (i - 1) * v10 @ v01
    variance = s10 / m + s01 / n + 2 * s11 / (m * n)
    if variance > 1e-20:
        assert interval.low == approx(max(auc - stats.t.ppf(0.975, min(i10, i01) - 1) * variance**0.5, 0), abs=1e-6)


def test_rows_that_are_copies_within_their_cluster_count_once():
    random = np.random.default_rng(0)
    truth = random.random(2000) < 0.4
    scores = random.random(2000)
    once = sweep(truth, scores).at(0.5)
    copies = ClusteredRows(truth, scores, np.full(2000, 6.0), np.arange(2000), 2000)
    for prevalence in (None, 0.1):
        cells = ClusterCells.of(copies.cells(0.5))
        intervals = rate_intervals(sweep(truth, scores, copies.weights).at(0.5), prevalence, True, cells)
        for rate, wanted in rate_intervals(once, prevalence).items():
            assert vars(intervals[rate]) == approx(vars(wanted), abs=2e-4)


@given(binary_cases(), seeds)
def test_a_sweep_without_some_rows_is_the_sweep_of_the_rest(case, seed):
    inside = np.append([True, False], np.random.default_rng(seed).random(len(case[0]) - 2) < 0.4)

    def sweep_of(rows):
        return sweep(*(None if column is None else column[rows] for column in case))

    points = sweep(*case).without(sweep_of(inside)).points()
    wanted = sweep_of(~inside).points()
    assert list(points.thresholds) == list(wanted.thresholds)
    assert list(points.tp) == list(wanted.tp)
    assert list(points.fp) == list(wanted.fp)


@pytest.mark.simulation
@pytest.mark.parametrize(("kind", "case"), verdicts.CASES)
@pytest.mark.slow
def test_a_fault_is_seldom_called_good_and_a_sound_model_seldom_poor(kind, case):
    assert verdicts.verdict_shares(kind, case, 2_000, 40)["poor" if case == "sound" else "good"] <= 0.05
    assert verdicts.verdict_shares(kind, case, 20_000, 10)["good" if case == "sound" else "poor"] >= 0.9


@pytest.mark.simulation
@pytest.mark.slow
def test_requirements_intervals_and_pairs_seldom_claim_what_is_false():
    shares = list(verdicts.false_claims(300, 40).values())
    assert max(shares) <= 0.1
    assert 0 < np.mean(shares) <= 0.05
