"""Intervals and tests, against their definitions and by seeded simulation from a known population."""

from collections import Counter
from dataclasses import replace
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given
from pytest import approx
from scipy import stats

import metrics_core as core
from benchmarks.claims import few_clusters
from metrics_core.delong import Placements
from metrics_core.means import Sample
from metrics_core.rate_intervals import cost_interval, rate_intervals
from tests.core.cases import binary_cases, pair_outcomes, repeated, seeds

PHI = NormalDist().cdf
SHIFT = 1.5
SHARE = 0.3
COSTS = core.Costs(fn=4, fp=1)


def draw(random, rows):
    truth = random.random(rows) < SHARE
    return truth, random.normal(SHIFT * truth)


def population(threshold, share=SHARE):
    tpr = PHI(SHIFT - threshold)
    fpr = PHI(-threshold)
    return core.Confusion(share * tpr, (1 - share) * fpr, share * (1 - tpr), (1 - share) * (1 - fpr))


@given(binary_cases(), seeds)
def test_paired_delong_agrees_with_its_definition(case, seed):
    truth, first, weights = case
    second = np.round(first + np.random.default_rng(seed).normal(0, 0.3, len(truth)), 1)
    result = core.delong_test(truth, first, second, weights)
    truth, first, second = repeated(weights, truth, first, second)
    gaps = pair_outcomes(truth, first) - pair_outcomes(truth, second)
    variance = gaps.mean(1).var(ddof=1) / gaps.shape[0] + gaps.mean(0).var(ddof=1) / gaps.shape[1]
    assert result.difference == approx(gaps.mean(), abs=1e-12)
    if variance < 1e-20:
        assert result.p_value.reason == "zero_variance"
    else:
        assert result.p_value == approx(2 * stats.norm.sf(abs(gaps.mean()) / variance**0.5))


def test_wilson_agrees_with_scipy():
    for successes in (0, 1, 17, 40):
        wanted = stats.binomtest(successes, 40).proportion_ci(method="wilson")
        assert vars(core.wilson(successes, 40)) == approx(wanted._asdict())


def test_closed_form_intervals_cover_about_95_percent():
    random = np.random.default_rng(1)
    covered = Counter()
    trials = 1000
    for _ in range(trials):
        truth, scores = draw(random, 500)
        curve = core.sweep(truth, scores)
        covered["auc"] += PHI(SHIFT / 2**0.5) in curve.auc_interval
        noisy = scores + random.normal(size=500)
        covered["difference"] += PHI(SHIFT / 2**0.5) - PHI(SHIFT / 2) in core.delong_test(truth, scores, noisy).interval
        covered["mean"] += SHIFT * SHARE in Sample().normal_interval(scores)
        covered["cost"] += COSTS.per_row(population(1, 0.05)) in cost_interval(curve.at(1), COSTS, 0.05)
        for prevalence in (None, 0.05):
            intervals = rate_intervals(curve.at(1), prevalence)
            for rate in ("recall", "specificity", "precision", "npv", "accuracy", "flagged_share"):
                covered[rate, prevalence] += getattr(population(1, prevalence or SHARE), rate) in intervals[rate]
    assert all(0.93 <= count / trials <= 0.97 for count in covered.values()), covered


@pytest.mark.simulation
@pytest.mark.slow
def test_bootstrap_covers_the_true_cost_and_removes_the_optimism():
    random = np.random.default_rng(2)
    covered = Counter()
    trials = 200
    tuned_bias = 0
    out_of_bag_bias = 0
    true_best = SHIFT / 2 + np.log((1 - SHARE) / (SHARE * COSTS.fn)) / SHIFT
    for _ in range(trials):
        curve = core.sweep(*draw(random, 400))
        chosen = curve.cheapest(COSTS)
        result = core.bootstrap_choice(curve, "cost", COSTS, resamples=300)
        true_cost = COSTS.per_row(population(chosen.threshold))
        roc_band, cost_band = core.curve_bands(curve, resamples=100)
        covered["cost"] += true_cost in result.cost
        covered["saving"] += SHARE * COSTS.fn - true_cost in result.saving
        covered["threshold"] += true_best in result.threshold
        covered["roc"] += roc_band.low[20] <= PHI(SHIFT + NormalDist().inv_cdf(0.2)) <= roc_band.high[20]
        covered["cost band"] += cost_band.low[50] <= PHI(-SHIFT / 2) <= cost_band.high[50]
        tuned_bias += (COSTS.per_row(chosen) - true_cost) / trials
        out_of_bag_bias += (result.out_of_bag_cost - true_cost) / trials
    assert all(0.9 <= count / trials <= 0.99 for count in covered.values()), covered
    assert tuned_bias < -0.015
    assert abs(out_of_bag_bias) < abs(tuned_bias) / 2


def test_bootstrap_is_seeded_and_withheld_for_fractional_weights():
    truth, scores = draw(np.random.default_rng(3), 200)
    curve = core.sweep(truth, scores)
    assert core.bootstrap_choice(curve, "f1", COSTS) == core.bootstrap_choice(curve, "f1", COSTS)
    withheld = core.bootstrap_choice(core.sweep(truth, scores, np.full(200, 0.5)), "f1", COSTS)
    assert withheld.out_of_bag_cost.reason == "fractional_weights"


@pytest.mark.parametrize("constraints", [None, core.Constraints(min_precision=0.9, min_recall=0.3)])
def test_the_size_of_a_batch_changes_no_result(monkeypatch, constraints):
    curve = core.sweep(*draw(np.random.default_rng(3), 40))
    results = []
    for size in (1, 7, 300):  # a batch of one can have no resample that meets the limits
        monkeypatch.setattr("metrics_core.bootstrap._BATCH", size)
        results.append(core.bootstrap_choice(curve, "cost", COSTS, constraints=constraints, resamples=300))
    assert results[0] == results[1] == results[2]
    assert (results[0].infeasible_share > 0) == (constraints is not None)


@pytest.mark.parametrize(("positives", "negatives", "prevalence", "miss"), [(100, 1900, 0.005, 1), (40, 70, 0.01, 5)])
def test_bootstrap_covers_the_cost_when_the_sample_shows_no_false_alarm(positives, negatives, prevalence, miss):
    random = np.random.default_rng(4)
    costs = core.Costs(fn=miss)
    covered = 0
    trials = 150
    truth = np.arange(positives + negatives) < positives
    for _ in range(trials):
        curve = core.sweep(truth, random.normal(SHIFT * truth))
        result = core.bootstrap_choice(curve, "cost", costs, prevalence, resamples=100)
        true_cost = costs.per_row(population(curve.cheapest(costs, prevalence).threshold, prevalence))
        covered += result.cost.low - 1e-12 <= true_cost <= result.cost.high + 1e-12
    assert covered / trials >= 0.93


@pytest.mark.simulation
def test_five_clusters_keep_the_aucs_interval_and_test_honest():
    covered, differing = few_clusters(300, 5)
    assert covered >= 0.9
    assert differing <= 0.08


def test_with_sampling_weights_the_aucs_interval_allows_for_one_more_heavy_positive():
    truth, scores = draw(np.random.default_rng(5), 200)
    weights = np.where(scores > 0.5, 1.0, 12.0)
    curve = core.sweep(truth, scores, weights)
    placements = Placements.of(curve, truth, scores, weights, np.arange(200))
    plain = placements.auc_interval
    sampled = replace(placements, is_sampled=True).auc_interval

    # It is like a negative that is drawn by its weight squared. Negatives with no positive between them count as tied.
    of_negatives = weights[~truth]
    positives_above = (scores[truth] > scores[~truth][:, None]).sum(axis=1)
    outranks = (positives_above > positives_above[:, None]) + 0.5 * (positives_above == positives_above[:, None])
    own_auc = np.average(outranks @ of_negatives / of_negatives.sum(), weights=of_negatives**2)
    heavy = (of_negatives**2).sum() / of_negatives.sum()
    drop = heavy / (weights[truth].sum() + heavy) * (curve.auc - own_auc)
    z = NormalDist().inv_cdf(0.975)
    assert sampled.low == approx(curve.auc - drop - np.hypot(curve.auc - plain.low, z * drop))
    assert sampled.low < plain.low
