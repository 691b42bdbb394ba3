"""The recommended rule: which it is, why, and what is said to be expected of it."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import special

import cutline
from benchmarks import advice as simulated
from tests.data import SAMPLES
from tests.tables import one_model


def calibrated(rows=3000, seed=0):
    random = np.random.default_rng(seed)
    score = special.expit(random.normal(-1, 1.6, rows)).round(5)
    columns = {"amount": random.gamma(2, 5, rows), "site": random.choice(["north", "south"], rows)}
    return pd.DataFrame({"label": (random.random(rows) < score).astype(int), "score": score, **columns})


FRAME = calibrated()


def advised(frame=FRAME, **options):
    roles = {"truth": "label", "score": "score"} if "score" in frame else {}
    return cutline.evaluate(frame, recommend=True, **roles, **options).to_dict()


def recommendation(frame=FRAME, **options):
    return advised(frame, **options)["models"][0]["recommendation"]


def rates(threshold, frame=FRAME):
    flagged = frame.score >= threshold
    return {
        "recall": flagged[frame.label == 1].mean(),
        "precision": frame.label[flagged].mean(),
        "share": flagged.mean(),
    }


def test_the_rule_is_round_near_the_true_best_and_is_the_one_measured():
    model = advised(cost_fn=4)["models"][0]
    threshold = model["recommendation"]["threshold"]
    assert model["recommendation"]["action"] == "set"
    assert threshold == round(threshold, 2) == approx(0.2, abs=0.04)
    assert model["metrics"]["threshold"] == threshold
    assert model["metrics"]["recall"] == approx(rates(threshold)["recall"])
    assert f">= {threshold} " in model["rule"]["sql"]
    assert cutline.evaluate(FRAME, cost_fn=4).to_dict()["models"][0]["recommendation"] is None


def test_its_figures_are_those_of_that_rule_less_a_small_optimism():
    model = advised(cost_fn=4)["models"][0]
    expected = model["recommendation"]["metrics"]
    assert 1 < expected["cost_per_row"] / model["metrics"]["cost_per_row"] < 1.02
    assert 0 < model["metrics"]["precision"] - expected["precision"] < 0.005


def test_test_rows_judge_the_rule_and_have_no_say_in_it():
    frame = FRAME.assign(split=["validation", "test"] * 1500)
    spoilt = frame.assign(label=np.where(frame.split == "test", 1 - frame.label, frame.label))
    first = recommendation(frame, cost_fn=4, require="recall>=0.9")
    assert recommendation(spoilt, cost_fn=4, require="recall>=0.9")["threshold"] == first["threshold"]
    assert first["metrics"]["recall"] == approx(rates(first["threshold"], frame[frame.split == "test"])["recall"])


@pytest.mark.parametrize(
    ("options", "action", "reason"),
    [
        ({"cost_fn": 4, "threshold": 0.22}, "keep", "sound"),
        ({"cost_fn": 4, "threshold": 0.6}, "change", "worse"),
        ({"threshold": 0.05}, "keep", "no_goal"),
        ({"threshold": 0.05, "choose": "f1"}, "change", "worse"),
        ({"threshold": 0.5, "min_recall": 0.9}, "change", "breaks_limit"),
        ({"threshold": 0.5, "require": "recall>=0.9"}, "change", "fails_requirement"),
        ({"threshold": 0.3, "require": "auc>=0.99"}, "keep", "no_goal"),
    ],
)
def test_a_rule_in_use_is_kept_unless_there_is_cause(options, action, reason):
    advice = recommendation(**options)
    assert (advice["action"], advice["reason"]) == (action, reason)
    assert (advice["threshold"] == options["threshold"]) == (action == "keep")


def test_few_positives_cannot_call_a_rule_sound():
    assert recommendation(FRAME[:70], cost_fn=4, threshold=0.22)["reason"] == "cannot_tell"


def test_a_cut_off_implies_the_odds_of_a_case_on_it():
    assert recommendation(threshold=0.3)["implied_cost_ratio"] == approx(7 / 3)
    too_low = FRAME.assign(score=special.expit(special.logit(FRAME.score) - 2))
    risk = special.expit(special.logit(0.1) + 2)
    assert recommendation(too_low, threshold=0.1)["implied_cost_ratio"] == approx((1 - risk) / risk, rel=0.15)


def test_no_loss_is_urged_against_the_default():
    for seed in range(15):
        advice = recommendation(calibrated(500, seed))
        assert advice["threshold"] == 0.5 or advice["saving_per_row"]["value"] > 0


def test_the_saving_is_the_paired_difference_less_the_optimism():
    model = advised(cost_fn=4, threshold=0.6)["models"][0]
    before = (np.where(FRAME.label, 4, 1) * ((FRAME.score >= 0.6) != FRAME.label)).mean()
    saving = model["recommendation"]["saving_per_row"]
    assert saving["value"] == approx(before - model["recommendation"]["metrics"]["cost_per_row"])
    assert 0 < saving["low"] < saving["value"] < saving["high"]


@pytest.mark.parametrize(
    "rules", [["recall>=0.95"], ["precision>0.6"], ["f1>=0.6"], ["fpr<=20%", "recall>=0.5"], ["npv>=0.91"]]
)
@pytest.mark.parametrize("options", [{}, {"cost_fn_column": "amount", "cost_fp": 10}, {"prevalence": 0.3}])
def test_it_passes_the_requirements_where_a_rule_can(rules, options):
    result = advised(cost_fn=4, require=rules, **options)
    assert [requirement["verdict"] for requirement in result["requirements"]] == ["pass"] * len(rules)


def test_a_requirement_moves_the_rule_no_further_than_it_must():
    threshold = recommendation(cost_fn=4, require="flagged_share<=0.3")["threshold"]
    assert 0.27 < rates(threshold)["share"] < 0.3 - 1.96 * (0.3 * 0.7 / len(FRAME)) ** 0.5


def test_where_none_passes_it_fails_none():
    on_the_edge = rates(0.4)
    rules = [f"recall>={on_the_edge['recall'] - 0.01}", f"flagged_share<={on_the_edge['share'] + 0.005}"]
    assert "fail" not in [requirement["verdict"] for requirement in advised(cost_fn=9, require=rules)["requirements"]]


def test_conflicting_requirements_are_named_and_the_others_still_met():
    result = advised(cost_fn=4, require=["recall>=0.95", "specificity>=0.6", "precision>=0.8"])
    conflict = result["models"][0]["recommendation"]["conflict"]
    assert len(conflict) == 2
    assert "recall>=0.95" in conflict
    assert "requirements_conflict" in [note["code"] for note in result["notes"]]
    assert all(one["verdict"] == "pass" for one in result["requirements"] if one["rule"] not in conflict)


@pytest.mark.parametrize("seed", range(8))
def test_rounding_never_leaves_a_limit_or_a_promise(seed):
    frame = calibrated(400, seed)
    assert rates(recommendation(frame, min_recall=0.93, choose="cost")["threshold"], frame)["recall"] >= 0.93
    assert rates(recommendation(frame, cost_fn=9, max_flagged=0.21)["threshold"], frame)["share"] <= 0.21
    assert advised(frame, min_recall=0.9, confidence=0.95)["models"][0]["assurance"]["promised"] == ["min_recall"]


def test_low_scores_that_mean_positive_get_the_mirrored_rule():
    mirrored = recommendation(FRAME.assign(score=-FRAME.score), cost_fn=4, lower_is_positive="score")
    assert mirrored["threshold"] == -recommendation(cost_fn=4)["threshold"]


def test_a_score_with_a_few_levels_is_cut_at_a_level():
    assert recommendation(FRAME.assign(score=np.ceil(5 * FRAME.score)), cost_fn=1.5)["threshold"] == 3


@pytest.mark.parametrize("seed", [7, 16, 18])
def test_rounding_a_band_leaves_scarce_reviews_in_use(seed):
    band = advised(one_model(1000, seed), cost_fn=4, cost_review=0.1, max_reviewed=0.1)["models"][0]["band"]
    assert 0.096 <= round(band["reviewed_share"], 6) <= 0.1


def test_a_band_is_steady_within_its_capacity():
    costs = {"cost_fn": 10, "cost_fp": 5, "cost_review": 1}
    band = advised(**costs)["models"][0]["band"]
    assert (band["low"], band["high"]) == approx((0.1, 0.8), abs=0.08)
    assert advised(**costs, max_reviewed=0.2)["models"][0]["band"]["reviewed_share"] == approx(0.196, abs=0.0041)
    assert recommendation(**costs, threshold=0.8, review_from=0.1)["action"] == "keep"
    assert advised(**costs, require="recall>=0.98")["requirements"][0]["verdict"] == "pass"


def test_a_shift_is_round_and_a_sound_one_stays():
    random = np.random.default_rng(0)
    truth = random.normal(100, 20, 2000)
    frame = pd.DataFrame({"actual": truth, "predicted": truth + random.normal(0, 10, 2000)})
    [shift] = recommendation(frame, cost_under=4)["thresholds"].values()
    assert shift == round(shift, 1) == approx(8.4, abs=0.8)
    assert recommendation(frame, cost_under=4, thresholds={"predicted: shift": 8})["reason"] == "sound"
    assert recommendation(frame, cost_under=4, thresholds={"predicted: shift": -8})["reason"] == "worse"


def test_a_requirement_on_one_label_moves_that_label_alone():
    path = SAMPLES / "synthetic_topics.csv"
    free = cutline.evaluate(path, recommend=True).to_dict()["models"][0]["recommendation"]["thresholds"]
    bound = cutline.evaluate(path, recommend=True, require="recall[sport]>=0.95").to_dict()
    thresholds = bound["models"][0]["recommendation"]["thresholds"]
    assert bound["requirements"][0]["verdict"] == "pass"
    assert [label for label in free if thresholds[label] != free[label]] == ["sport"]


def test_classes_are_decided_by_cost_where_that_pays():
    random = np.random.default_rng(0)
    scores = random.dirichlet([1, 1, 1], 1500)
    truth = np.array(list("abc"))[(random.random((1500, 1)) > scores.cumsum(axis=1)).sum(axis=1)]
    costs = {true: {other: (true != other) * (9 if true == "a" else 1) for other in "abc"} for true in "abc"}
    model = cutline.evaluate(y_true=truth, y_score=scores, cost_matrix=costs, recommend=True).to_dict()["models"][0]
    assert (model["decided_by"], model["recommendation"]["action"]) == ("cost", "set")


def test_few_rows_cannot_call_a_class_rule_sound():
    costs = {true: {other: 2 * (true != other) for other in "abc"} for true in "abc"}

    def reason(rows_per_class):
        truth = list("abc") * rows_per_class
        scores = {f"p_{name}": [0.8 if true == name else 0.1 for true in truth] for name in "abc"}
        return recommendation(pd.DataFrame({"label": truth, "predicted": truth, **scores}), cost_matrix=costs)["reason"]

    assert (reason(3), reason(40)) == ("cannot_tell", "sound")


def test_the_saved_settings_hold_the_recommended_rule_as_a_given_one(tmp_path):
    review = cutline.evaluate(FRAME, score="score", recommend=True, cost_fn=4, threshold=0.6)
    review.save_settings(tmp_path / "settings.json")
    later = cutline.evaluate(calibrated(seed=1), settings=tmp_path / "settings.json")
    assert later.policy.sql == review.policy.sql
    again = cutline.evaluate(FRAME, settings=tmp_path / "settings.json", recommend=True, choose="cost").to_dict()
    assert again["models"][0]["recommendation"]["action"] == "keep"


@pytest.mark.simulation
def test_it_loses_less_on_new_data_than_the_exact_choice_and_foretells_its_cost():
    runs = [simulated.against_the_exact_choice(shape, 600, 10.0, 40) for shape in simulated.SHAPES]
    assert simulated.geometric_mean([run["ratio"] for run in runs]) < 0.8
    assert abs(np.mean([run["bias"] for run in runs])) < 0.04
    assert np.mean([run["covered"] for run in runs]) > 0.9


@pytest.mark.simulation
def test_a_best_rule_is_seldom_changed_and_a_dear_one_mostly():
    assert simulated.share_changed("Normal", 600, 10.0, 0.0, 50) <= 0.1
    assert simulated.share_changed("Normal", 2_000, 4.0, 0.25, 30) >= 0.9


@pytest.mark.simulation
def test_a_search_for_a_passing_threshold_seldom_passes_falsely():
    false_passes, _ = simulated.false_passes("precision", 0.201, 300, 80, is_flat=True)
    assert false_passes <= 0.075


def test_fractional_weights_get_a_steady_band_but_call_no_rule_sound():
    frame = FRAME.assign(w=np.random.default_rng(0).random(len(FRAME)))
    band = advised(frame, weight="w", cost_fn=10, cost_fp=5, cost_review=1)["models"][0]["band"]
    assert (band["low"], band["high"]) == approx((0.1, 0.8), abs=0.1)
    assert recommendation(frame, weight="w", cost_fn=4, threshold=0.2)["reason"] == "cannot_tell"
