"""Which of two models is called cheaper, by how much, and how surely."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy import special, stats

import cutline
from tests.data import binary_frame


def evaluation(frame, **options):
    return cutline.evaluate(frame, cost_fn=5, **options)._evaluation


def row_costs(frame, name, threshold):
    return ((frame[name] >= threshold) != frame.label) * np.where(frame.label, 5, 1)


@pytest.mark.parametrize("models", [2, 3])
def test_a_model_is_surely_cheaper_only_beyond_the_chance_of_all_pairs(models):
    verdicts = set()
    for seed in range(20):
        frame = binary_frame(150, seed)
        frame = frame.assign(score_c=frame.score_b**2) if models == 3 else frame
        pair = evaluation(frame, threshold=0.4).pairs[0]
        differences = row_costs(frame, "score_a", 0.4) - row_costs(frame, "score_b", 0.4)
        p_value = 2 * stats.norm.sf(abs(differences.mean()) / differences.sem()) * math.comb(models, 2)
        assert pair.cheaper == (None if p_value > 0.05 else "score_a" if differences.mean() < 0 else "score_b")
        verdicts.add(pair.cheaper)
    assert verdicts == {None, "score_a"}


def test_the_saving_is_that_of_rows_which_chose_neither_threshold():
    frame = binary_frame(200)
    found = evaluation(frame, choose="cost")
    first, second = (each.new_data.metrics["cost_per_row"] for each in found.models)
    contest = found.contest(found.models[1])
    assert (contest.winner.model.name, contest.saving.value) == ("score_a", approx(second - first))
    assert contest.saving.value in contest.saving.interval


def test_the_winner_is_the_cheaper_on_new_rows_even_if_it_is_dearer_on_its_own():
    upsets = 0
    for seed in range(25, 35):
        frame = binary_frame(80, seed)
        noise = np.random.default_rng([seed, 1]).normal(size=80)
        found = evaluation(frame.assign(score_b=special.expit(2 * frame.label - 1 + noise)), choose="cost")
        contest = found.contest(found.models[0])
        costs = [each.new_data.metrics["cost_per_row"] for each in (contest.winner, contest.loser)]
        assert costs[0] <= costs[1]
        upsets += contest.winner.least_cost > contest.loser.least_cost
    assert upsets
