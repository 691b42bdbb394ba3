"""The stability index and the trend test, against brute force and SciPy, and by simulation."""

import math
from collections import Counter

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from metrics_core.distributions import t_critical_95
from metrics_core.drift import Histogram, decile_edges, differ_beyond_chance, stability_index
from metrics_core.trend import Series, trend_line


def psi(first, later, first_weights=None, later_weights=None):
    edges = decile_edges(first, first_weights)
    return stability_index(
        Histogram.of(first, edges, first_weights).counts, Histogram.of(later, edges, later_weights).counts
    )


def brute_force_psi(first, later):
    deciles = np.quantile(first, np.arange(1, 10) / 10).tolist()

    def bin_of(score):
        if deciles.count(score) > 1:
            return "at", score
        return "above", sum(score >= decile for decile in deciles)

    before = Counter(map(bin_of, first))
    after = Counter(map(bin_of, later))
    total = 0.0
    for name in before | after:
        p = (before[name] or 0.5) / len(first)
        q = (after[name] or 0.5) / len(later)
        total += (q - p) * math.log(q / p)
    return total


@pytest.mark.parametrize("sign", [1, -1])
def test_a_move_away_from_a_common_score_shows_in_either_direction(sign):
    first = sign * np.repeat([0.0, 0.8], [950, 50])
    later = sign * np.repeat([0.0, 0.8], [300, 700])
    assert psi(first, later) == approx(2.46, abs=0.005)


def test_one_score_throughout_is_no_change_whatever_the_sizes():
    assert psi(np.zeros(20), np.zeros(1000)) == 0


@pytest.mark.parametrize("seed", range(40))
def test_the_index_is_that_of_brute_force_with_ties_and_counts(seed):
    random = np.random.default_rng(seed)
    levels = random.normal(size=random.integers(1, 30))
    first, later = (
        random.choice(levels, random.integers(3, 200), p=random.dirichlet(np.full(len(levels), 0.3))) for _ in range(2)
    )
    assert psi(first, later) == approx(brute_force_psi(first, later))
    first_counts, later_counts = (random.integers(1, 4, len(scores)) for scores in (first, later))
    expected = brute_force_psi(first.repeat(first_counts), later.repeat(later_counts))
    assert psi(first, later, first_counts.astype(float), later_counts.astype(float)) == approx(expected)


def drift_rate(clusters, noise, shift, samples=300):
    """The share of samples in which a second period is said to differ. Each cluster has about 20 rows."""
    random = np.random.default_rng(0)
    alarms = 0
    for _ in range(samples):
        histograms = []
        for mean in (0, shift):
            members = np.arange(clusters).repeat(random.geometric(1 / 20, clusters))
            scores = random.normal(mean, 1, clusters)[members] + random.normal(0, noise, len(members))
            if not histograms:
                edges = decile_edges(scores, None)
            histograms.append(Histogram.of(scores, edges, clusters=members))
        alarms += differ_beyond_chance(*histograms, tests=1)
    return alarms / samples


@pytest.mark.simulation
@pytest.mark.parametrize("clusters", [3, 10, 60])
@pytest.mark.parametrize("noise", [0.0, 0.3, 1.5])
def test_clusters_seldom_pass_for_drift(clusters, noise):
    assert drift_rate(clusters, noise, shift=0) <= 0.06


@pytest.mark.simulation
def test_real_drift_is_found_among_clusters():
    assert drift_rate(60, 0.5, shift=1.2, samples=100) >= 0.9


def test_the_trend_is_the_least_squares_line_and_counts_are_repeated_rows():
    random = np.random.default_rng(0)
    periods = np.sort(random.choice([1, 2, 3, 6], 3000))
    values = (random.random(3000) < 0.5 + 0.01 * periods).astype(float)
    counts = random.integers(1, 4, 3000)
    fit = stats.linregress(periods.repeat(counts), values.repeat(counts))
    line = trend_line([Series(periods, values, counts.astype(float))])
    assert (line.first, line.last) == (1, 6)
    assert [line.start, line.end] == approx([fit.intercept + fit.slope, fit.intercept + 6 * fit.slope])
    assert stats.norm.isf(line.p_value / 2) == approx(abs(fit.slope) / fit.stderr, rel=0.01)


def test_one_period_has_no_trend_and_one_cluster_no_test():
    ones = np.ones(4)
    assert trend_line([Series(np.zeros(4, int), np.arange(4.0), ones)]) is None
    assert math.isnan(trend_line([Series(np.arange(4), np.arange(4.0), ones, np.zeros(4, int))]).p_value)


@pytest.mark.simulation
@pytest.mark.parametrize("clusters", [6, 20, 100])
@pytest.mark.parametrize("stay", [1, 4, 12])
@pytest.mark.parametrize("kind", ["rare", "skewed"])
def test_clusters_that_stay_for_several_periods_seldom_pass_for_a_trend(clusters, stay, kind):
    random = np.random.default_rng(1)
    alarms = 0
    for _ in range(300):
        members = np.arange(clusters).repeat(random.geometric(1 / 20, clusters))
        periods = random.integers(0, 13 - stay, clusters)[members] + random.integers(0, stay, len(members))
        level = random.normal(size=clusters)[members] + random.normal(size=len(members))
        values = (level > 2.3).astype(float) if kind == "rare" else np.exp(level)
        line = trend_line([Series(periods, values, np.ones(len(members)), members)])
        alarms += line is not None and line.p_value < 0.05
    assert alarms / 300 <= 0.07


@pytest.mark.parametrize("freedom", [299, 300, 5_000, 2_000_000])
def test_the_critical_value_for_many_clusters_is_students(freedom):
    assert t_critical_95(freedom) == approx(stats.t.ppf(0.975, freedom), rel=1e-11)
