import numpy as np
import pytest
from pytest import approx

from benchmarks.picking import CASES, error_ratios
from metrics_core.label_design import draw_to_label, importance, labels_for_width

SCORES = np.round(np.random.default_rng(0).beta(0.5, 4, 300), 2)


@pytest.mark.parametrize("rows", [1, 7, 150, 299, 300])
@pytest.mark.parametrize("threshold", [-1, 0.3, 2])
@pytest.mark.parametrize("scores", [SCORES, np.zeros(300), np.append(SCORES[2:], [np.inf, -np.inf])])
def test_exactly_so_many_different_rows_are_drawn(scores, threshold, rows):
    draw = draw_to_label(scores, threshold, rows, seed=rows)
    assert len(set(draw.positions)) == len(draw.weights) == rows
    assert draw.weights.min() >= 1


def test_calibration_has_no_say():
    assert importance(SCORES, 0.3) == approx(importance(50 * SCORES**3 - 7, 50 * 0.3**3 - 7))


def mean_weights(first_round, samples=600):
    """Every total is unbiased if each row's weight, which is 0 when it is not drawn, is 1 on average."""
    totals = np.zeros(len(SCORES))
    for seed in range(samples):
        earlier = first_round(seed)
        draw = draw_to_label(SCORES, 0.3, 60, earlier, seed)
        assert not earlier[draw.positions[:60]].any()
        assert sorted(draw.positions[60:]) == np.flatnonzero(earlier).tolist()
        totals[draw.positions] += draw.weights
    return totals / samples


def own_round(seed):
    draw = draw_to_label(SCORES, 0.3, 60, seed=seed)
    return np.bincount(draw.positions, draw.weights, len(SCORES))


def round_by_another_column(seed):
    chances = np.where(np.arange(len(SCORES)) % 2, 0.4, 0.15)
    return (np.random.default_rng(seed).random(len(SCORES)) < chances) / chances


@pytest.mark.parametrize(
    "first_round",
    [lambda _: np.zeros(len(SCORES)), own_round, round_by_another_column, lambda _: 1.0 * (SCORES >= 0.3)],
)
def test_the_weights_are_unbiased_after_any_first_round(first_round):
    weights = mean_weights(first_round)
    groups = [*np.array_split(np.argsort(SCORES), 6), slice(0, None, 2), slice(1, None, 2)]
    assert [weights[group].mean() for group in groups] == approx([1] * len(groups), abs=0.04)


def test_picked_labels_teach_more_than_random_ones():
    precision, recall = error_ratios(CASES[0], 80)
    assert precision < 0.5
    assert recall < 0.75


def test_scores_that_know_nothing_cost_little():
    assert error_ratios(CASES[-1], 80).max() < 1.3


def test_a_fair_sample_needs_four_times_the_labels_for_half_the_width():
    assert labels_for_width(100, 0.1, 10_000, 0.01, 0.05) == approx(400)
