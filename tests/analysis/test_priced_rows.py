"""Costs that differ by row, on rows that did not choose the rule, and the line that a ranking by stakes draws."""

import numpy as np
import pytest
from pytest import approx

import cutline
from cutline.analysis.tasks.binary.stakes import boundary
from tests.analysis.test_costs import ROLES, by_hand, first_model, priced_rows

PRICES = {"cost_fn": 2, "cost_fn_column": "a", "cost_fp": 15}


def cheapest(frame, options):
    return min((np.inf, *frame.p), key=lambda each: by_hand(frame, options, each, each)[0])


@pytest.mark.parametrize("seed", range(3))
def test_each_fold_is_priced_at_the_threshold_that_the_others_find_cheapest(seed):
    frame = priced_rows(np.random.default_rng(seed), 90).assign(fold=np.arange(90) % 3)
    model = first_model(frame, **ROLES, **PRICES, choose="cost")
    chosen = [cheapest(frame[frame.fold != fold], PRICES) for fold in range(3)]
    costs = [by_hand(frame[frame.fold == fold], PRICES, each, each)[0] for fold, each in enumerate(chosen)]
    assert [each["metrics"]["cost_per_row"] for each in model["folds"]] == approx(costs)
    assert model["new_data"]["metrics"]["cost_per_row"] == approx(np.mean(costs))


@pytest.mark.parametrize("false_alarm", [{"cost_fp": 1}, {"cost_fp": 0.3, "cost_fp_column": "a"}])
def test_the_cheapest_threshold_may_lie_at_a_negative_row_where_flagging_one_pays(false_alarm):
    options = false_alarm | {"cost_fn": 0.5, "cost_fn_column": "a", "cost_tn": 0.3, "cost_tn_column": "b"}
    for seed in range(8):
        frame = priced_rows(np.random.default_rng(seed))
        threshold = cheapest(frame, options)
        found = first_model(frame, **ROLES, **options, choose="cost")["metrics"]
        assert found["cost_per_row"] == approx(by_hand(frame, options, threshold, threshold)[0])


def test_amounts_that_are_all_alike_give_the_estimate_of_plain_costs():
    frame = priced_rows(np.random.default_rng(1), 3000).assign(a=7.0)
    priced, plain = (
        first_model(frame, **ROLES, **options, choose="cost")["new_data"]["metrics"]
        for options in (PRICES, {"cost_fn": 14, "cost_fp": 15})
    )
    assert (priced["tp"] + priced["fn"], priced["fp"] + priced["tn"]) == approx((frame.y.sum(), (1 - frame.y).sum()))
    for key in ("cost_per_row", "recall", "specificity"):
        assert priced[key] == approx(plain[key], rel=0.03)


@pytest.mark.parametrize("end", ["threshold", "review_from"])
def test_with_one_end_of_a_band_given_the_other_is_the_cheapest(end):
    for seed in range(5):
        frame, options = priced_rows(np.random.default_rng(seed)), PRICES | {"cost_review": 2}
        band = first_model(frame, **ROLES, **options, **{end: 0.45})["band"]
        others = [each for each in (np.inf, 0.45, *frame.p) if (each <= 0.45 if end == "threshold" else each >= 0.45)]
        costs = [by_hand(frame, options, max(each, 0.45), min(each, 0.45))[0] for each in others]
        assert band["cost_per_row"] == approx(min(costs))


def test_the_share_of_resamples_that_cannot_meet_the_limits_is_that_of_plain_costs():
    frame, limits = priced_rows(np.random.default_rng(1), 200).assign(a=7.0), {"min_recall": 0.8, "choose": "cost"}
    limits["max_flagged"] = min(
        (frame.p >= each).mean() for each in frame.p if by_hand(frame, {}, each, each)[2] >= 0.8
    )
    priced, plain = (
        cutline.evaluate(frame, **ROLES, **options, **limits)._evaluation.leading.bootstrap().infeasible_share
        for options in (PRICES, {"cost_fn": 14, "cost_fp": 15})
    )
    assert 0.2 < plain == approx(priced, abs=0.12)


@pytest.mark.parametrize("threshold", [0.2, 0.5, 0.7])
@pytest.mark.parametrize("more", [{}, {"cost_tp": 3, "cost_tn": 4}])
def test_the_line_parts_the_rows_that_the_stakes_flag(threshold, more):
    frame = priced_rows(np.random.default_rng(1), 300)
    review = cutline.evaluate(frame, **ROLES, **PRICES, **more, by_stakes=True, threshold=threshold)
    line = boundary(*review._evaluation.models)
    miss, alarm = 2 * line.amounts - more.get("cost_tp", 0), 15 - more.get("cost_tn", 0)
    chances, pays = line.scores, miss > 0
    stakes = chances * miss / (chances * miss + (1 - chances) * alarm + ~pays)
    assert stakes[pays] == approx(threshold)
    assert chances[~pays] == approx(1)
    assert (line.amounts[0], line.amounts[-1]) == approx((frame.a.min(), frame.a.max()))
    for (amounts, scores), rows in ((line.positives, frame[frame.y == 1]), (line.negatives, frame[frame.y == 0])):
        assert (list(amounts), list(scores)) == (list(rows.a), list(rows.p))
