"""Promises, clusters and folds, against SciPy, their definitions, and samples from a known population."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from benchmarks import claims, verdicts
from metrics_core import Constraints, Costs, sweep
from metrics_core.clusters import ClusteredRows
from metrics_core.delong import Placements
from metrics_core.distributions import binomial_floor, binomial_tail, student_95, student_p_value
from metrics_core.promise import Promises
from metrics_core.rate_intervals import rate_intervals
from tests.core.cases import binary_cases, every_matrix, pair_outcomes, repeated, seeds


@pytest.mark.parametrize("trials", [1, 29, 1000, 10**7])
def test_the_distributions_agree_with_scipy(trials):
    for share in (0, 0.001, 0.5, 0.9, 0.9002, 1):
        hits = int(share * trials)
        assert binomial_tail(hits, trials, 0.9) == approx(stats.binom.sf(hits - 1, trials, 0.9), rel=1e-6, abs=1e-250)
        floor = stats.binomtest(hits, trials, alternative="greater").proportion_ci(0.95).low
        assert binomial_floor(hits, trials, 0.05) == approx(floor, abs=1e-8)
    assert student_95(trials) == approx(stats.t.ppf(0.975, trials))
    assert student_p_value(-2.5, trials) == approx(2 * stats.t.sf(2.5, trials))


def promised_by_brute_force(truth, scores, name, limit, risk):
    matrices = list(every_matrix(truth, scores))
    if name != "min_precision":
        tests = {
            "min_recall": lambda tp, fp, fn, tn: (tp, tp + fn, limit),
            "min_specificity": lambda tp, fp, fn, tn: (tn, tn + fp, limit),
            "max_flagged": lambda tp, fp, fn, tn: (fn + tn, len(truth), 1 - limit),
        }
        return [
            row
            for row in matrices
            if (test := tests[name](*row[1:])) and stats.binom.sf(test[0] - 1, *test[1:]) <= risk
        ]
    ranks = [rank for rank in (16, 64, 256) if rank <= len(truth)] or [len(truth)]
    while len(ranks) > 1 and limit ** ranks[0] > risk / len(ranks):
        ranks.pop(0)
    passed, shares = [], 0
    for start in np.sort(scores)[::-1][np.array(ranks) - 1]:
        # A run counts as far as its last hit.
        shares = 1 + shares * any(row[0] <= start and is_hit for row, is_hit in passed)
        run = [row for row in matrices if row[0] <= start]
        for index, row in enumerate(run):
            if stats.binom.sf(row[1] - 1, row[1] + row[2], limit) > shares * risk / len(ranks):
                break
            passed.append((row, not index or row[1] > run[index - 1][1]))
    return sorted({row for row, _ in passed}, reverse=True)


@pytest.mark.parametrize("name", ["min_recall", "min_specificity", "max_flagged", "min_precision"])
@given(binary_cases(150), st.sampled_from([0.2, 0.5, 0.7]), st.sampled_from([0.8, 0.95]), st.sampled_from([1, 7]))
def test_the_promised_threshold_agrees_with_brute_force(name, case, limit, confidence, miss):
    allowed = promised_by_brute_force(*repeated(case[2], *case[:2]), name, limit, 1 - confidence)
    wanted = min(allowed, key=lambda row: row[2] + miss * row[3], default=[None])[0]
    found = Promises(sweep(*case), Constraints(**{name: limit}), confidence).best("cost", Costs(fn=miss))
    assert (found and found.threshold) == wanted


@pytest.mark.simulation
@pytest.mark.parametrize("name", claims.PROMISES)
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
    assert all(0.91 <= each <= 0.99 for each in coverage.values()), coverage
    assert 0.93 <= np.mean(list(coverage.values())) <= 0.97
    assert np.mean(list(claims.cluster_coverage(30, 100, None).values())) < 0.89


@pytest.mark.simulation
@pytest.mark.parametrize("method", [{"fold": "part"}, {"cluster": "cluster", "cluster_size": 5}])
def test_the_estimate_for_new_data_removes_the_optimism(method):
    found = claims.new_data_errors(80, 250, **method)
    assert found["own"] < -0.08
    assert abs(found["estimate"]) < abs(found["own"]) / 2
    assert min(found["cost"], found["recall"]) >= 0.9


@given(binary_cases(), seeds)
def test_the_clustered_variance_is_obuchowskis(case, seed):
    truth, scores, weights = case
    clusters = np.append([0, 1, 0, 2], np.random.default_rng(seed).integers(0, 7, len(truth) - 4))
    found = Placements.of(sweep(*case), truth, scores, weights, clusters).auc_interval
    truth, scores, clusters = repeated(weights, truth, scores, clusters)
    pairs = pair_outcomes(truth, scores)
    auc, (m, n) = pairs.mean(), pairs.shape
    v10, v01 = (
        np.bincount(clusters[truth], pairs.mean(1) - auc, 7),
        np.bincount(clusters[~truth], pairs.mean(0) - auc, 7),
    )
    i10, i01, i = (len(set(each)) for each in (clusters[truth], clusters[~truth], clusters))
    s10, s01, s11 = i10 / (i10 - 1) / m * v10 @ v10, i01 / (i01 - 1) / n * v01 @ v01, i / (i - 1) * v10 @ v01
    variance = s10 / m + s01 / n + 2 * s11 / (m * n)
    if variance > 1e-20:
        assert found.low == approx(max(auc - 1.959964 * variance**0.5, 0), abs=1e-6)


def test_rows_that_are_copies_within_their_cluster_count_once():
    random = np.random.default_rng(0)
    truth, scores = random.random(2000) < 0.4, random.random(2000)
    once, copies = sweep(truth, scores).at(0.5), ClusteredRows(truth, scores, np.full(2000, 6.0), np.arange(2000), 2000)
    for prevalence in (None, 0.1):
        found = rate_intervals(sweep(truth, scores, copies.weights).at(0.5), prevalence, True, copies.cells(0.5))
        for rate, wanted in rate_intervals(once, prevalence).items():
            assert vars(found[rate]) == approx(vars(wanted), abs=2e-4)


@given(binary_cases(), seeds)
def test_a_sweep_without_some_rows_is_the_sweep_of_the_rest(case, seed):
    inside = np.append([True, False], np.random.default_rng(seed).random(len(case[0]) - 2) < 0.4)
    part, rest = (sweep(*(each if each is None else each[rows] for each in case)) for rows in (inside, ~inside))
    found, wanted = sweep(*case).without(part).points(), rest.points()
    assert [list(each) for each in (found.thresholds, found.tp, found.fp)] == [
        list(each) for each in (wanted.thresholds, wanted.tp, wanted.fp)
    ]


@pytest.mark.simulation
@pytest.mark.parametrize(("kind", "case"), verdicts.CASES)
def test_a_fault_is_seldom_called_good_and_a_sound_model_seldom_poor(kind, case):
    assert verdicts.verdict_shares(kind, case, 2_000, 40)["poor" if case == "sound" else "good"] <= 0.05
    assert verdicts.verdict_shares(kind, case, 20_000, 10)["good" if case == "sound" else "poor"] >= 0.9


@pytest.mark.simulation
def test_requirements_intervals_and_pairs_seldom_claim_what_is_false():
    shares = list(verdicts.false_claims(300, 40).values())
    assert (max(shares) <= 0.1, 0 < np.mean(shares) <= 0.05) == (True, True)
