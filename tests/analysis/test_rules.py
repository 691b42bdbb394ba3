"""A rule is one value: what is shown is what decides, what is saved and what is exported."""

import inspect
import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import cutline
from cutline.analysis.cache import cached
from cutline.analysis.rules import changes
from cutline.analysis.settings import SETTINGS, Settings
from cutline.text import Translator
from tests.data import SAMPLES, binary_frame

FRAME = binary_frame(600).drop(columns="id")
RANDOM = np.random.default_rng(0)
NUMBERS = pd.DataFrame({"actual": (y := RANDOM.normal(50, 9, 300)), "predicted": y + RANDOM.normal(size=300)})
LABELS = pd.DataFrame(
    {
        "true_a": FRAME.label,
        "true_b": 1 - FRAME.label,
        "score_a": FRAME.score_a,
        "score_b": 1 - FRAME.score_b,
        "pred_a": (FRAME.score_a > 0.2) * 1,
        "pred_b": (FRAME.score_b < 0.3) * 1,
    }
)
FITTED = {
    "threshold": (FRAME, {"choose": "cost", "cost_fn": 4}),
    "low is positive": (
        FRAME.assign(score_a=-FRAME.score_a),
        {"score": "score_a", "lower_is_positive": "score_a", "choose": "f1"},
    ),
    "split": (FRAME.assign(split=["validation", "test"] * 300), {"choose": "youden"}),
    "band": (FRAME, {"cost_fn": 9, "cost_fp": 6, "cost_review": 1}),
    "labels": (LABELS, {"choose": "f1"}),
    "shift": (NUMBERS, {"cost_under": 4}),
}


def numbers_in(text):
    return {abs(float(number)) for number in re.findall(r"\d+\.\d+", text)}


def evaluation_of(frame, **options):
    return cutline.evaluate(frame, **options)._evaluation


def changed(evaluation, settings):
    return replace(evaluation, settings=settings)


@pytest.mark.parametrize("kind", FITTED)
def test_one_number_is_said_saved_and_exported(kind, tmp_path):
    frame, options = FITTED[kind]
    review = cutline.evaluate(frame, **options)
    rule = review._evaluation.leading.rule
    review.save_settings(tmp_path / "settings.json")
    saved = json.loads((tmp_path / "settings.json").read_text())["settings"]["thresholds"]
    said = numbers_in(" ".join(map(Translator("en").write, rule.words)))
    assert said
    assert said == numbers_in(review.policy.sql) == {abs(float(saved[name])) for name in rule.saved}
    again = cutline.evaluate(frame, settings=tmp_path / "settings.json")
    assert again.policy.sql == review.policy.sql


def test_the_json_keeps_the_lowest_flagged_score_beside_the_short_rule():
    review = cutline.evaluate(FRAME, score="score_a", choose="cost", cost_fn=4)
    assert review.metrics.threshold.iloc[0] == FRAME.score_a[FRAME.score_a >= review.policy.threshold].min()
    assert review.policy.threshold == round(review.policy.threshold, 5)


def test_a_saved_recalibration_is_not_fitted_again(tmp_path):
    review = cutline.evaluate(FRAME, score="score_a", recalibrate=True, choose="cost", cost_fn=4)
    review.save_settings(tmp_path / "settings.json")
    later = binary_frame(600, seed=5)
    again = cutline.evaluate(later, settings=tmp_path / "settings.json")
    first, second = (one.to_dict()["models"][0]["recalibration"] for one in (review, again))
    assert (second["slope"], second["intercept"]) == (first["slope"], first["intercept"])
    same_rows = cutline.evaluate(FRAME, settings=tmp_path / "settings.json")
    assert same_rows.metrics.calibration_slope.iloc[0] == review.metrics.calibration_slope.iloc[0] != approx(1)


def test_the_saved_settings_name_the_model_that_was_signed(tmp_path):
    cutline.evaluate(FRAME, choose="cost", cost_fn=4).save_settings(tmp_path / "settings.json")
    swapped = FRAME.rename(columns={"score_a": "score_b", "score_b": "score_a"})
    assert cutline.evaluate(swapped, settings=tmp_path / "settings.json").policy.model == "score_a"


def test_a_poor_threshold_for_one_model_does_not_make_the_other_win():
    evaluation = evaluation_of(SAMPLES / "synthetic_fraud.csv", cost_fn=20, thresholds={"model_a": 0.76})
    contest = evaluation.contest(evaluation.models[0])
    assert (contest.winner.model.name, contest.basis) == ("model_a", "best")
    assert (contest.winner.least_cost, contest.loser.least_cost) == approx((0.244, 0.43), abs=0.005)
    assert evaluation.leading.model.name == "model_a"
    [in_use] = evaluation.pairs
    assert in_use.figures["cost_difference"] == approx(
        evaluation.models[0].measured.cost_per_row - evaluation.models[1].measured.cost_per_row
    )


def test_the_table_of_thresholds_is_that_of_the_policys_model():
    review = cutline.evaluate(FRAME[["label", "score_b", "score_a"]], choose="cost", cost_fn=4)
    assert review.policy.model == "score_a"
    assert set(review.thresholds().threshold[1:]) == set(FRAME.score_a)


def test_each_class_gets_its_own_paired_test():
    random = np.random.default_rng(0)
    truth = random.integers(3, size=300)
    frames = []
    for skill in ([3, 1, 1], [0.3, 1, 1]):
        odds = np.exp(random.normal(size=(300, 3)) + np.diag(skill)[truth])
        frames.append(pd.DataFrame(odds / odds.sum(axis=1, keepdims=True), columns=["p_a", "p_b", "p_c"]))
    names = np.array(["a", "b", "c"])[truth]
    scores = {"first": frames[0].to_numpy(), "second": frames[1].to_numpy()}
    used = cutline.evaluate(y_true=names, y_score=scores)._evaluation
    for name in "abc":
        fresh = cutline.evaluate(y_true=names, y_score=scores)._evaluation
        result, comparison = used.one_vs_rest(name)
        assert comparison.tests == fresh.one_vs_rest(name)[1].tests
        contest = used.contest(result, comparison.results)
        assert {contest.winner.model.name, contest.loser.model.name} == {"first", "second"}


def test_a_goal_for_one_label_leaves_the_others_as_predicted():
    evaluation = evaluation_of(LABELS)
    assert evaluation.one_vs_rest("a")[0].measured.point.flagged == LABELS.pred_a.sum()
    chosen = changed(evaluation, changes.with_goal(evaluation, "a", "f1"))
    assert [rule.origin for rule in chosen.leading.rule.labels] == ["chosen", "decisions"]
    assert evaluation_of(LABELS, goals={"a": "f1"}).leading.rule.saved == chosen.leading.rule.saved


def test_clearing_one_threshold_keeps_the_shared_one_of_the_others():
    evaluation = evaluation_of(FRAME, threshold=0.3)
    cleared = changed(evaluation, changes.with_threshold(evaluation, "score_a", None))
    assert [result.rule.shown for result in cleared.models] == ["0.5", "0.3"]


@pytest.mark.parametrize("sign", [1, -1])
def test_a_set_threshold_flags_the_same_rows_across_recalibration(sign):
    options = {"lower_is_positive": "score_a"} if sign < 0 else {}
    before = evaluation_of(FRAME.assign(score_a=sign * FRAME.score_a), score="score_a", threshold=sign * 0.3, **options)
    after = changed(before, changes.with_recalibration(before, True))
    back = changed(after, changes.with_recalibration(after, False))
    assert after.leading.model.raw is not None
    assert np.array_equal(after.leading.measured.flagged, before.leading.measured.flagged)
    assert after.leading.formula.outputs["decision"] == before.leading.formula.outputs["decision"]
    assert back.leading.rule.shown == before.leading.rule.shown


def test_only_the_selected_model_can_stop_a_recalibration():
    frame = FRAME.assign(score_b=1 - FRAME.score_b)
    options = {"score": ["score_a", "score_b"], "recalibrate": True}
    notes = cutline.evaluate(frame, **options).to_dict()["notes"]
    [message] = [note["message"] for note in notes if note["code"] == "not_recalibrated"]
    assert "score_b" in message
    with pytest.raises(cutline.CutlineError, match="score_b"):
        cutline.evaluate(frame, model="score_b", **options)


def test_every_setting_is_a_python_argument():
    assert SETTINGS.keys() <= inspect.signature(cutline.evaluate).parameters.keys()


def test_the_cache_keys_on_the_owner_and_every_argument():
    calls = []

    class Owner:
        @cached(keep=2)
        def total(self, first, second=0):
            calls.append((first, second))
            return first + second

    owner = Owner()
    assert [owner.total(1), owner.total(1, second=2), owner.total(1), Owner().total(1)] == [1, 3, 1, 1]
    assert len(calls) == 3
    owner.total(5)
    owner.total(1, second=2)
    assert len(calls) == 5


def test_stacked_multilabel_models_are_each_evaluated():
    scores = LABELS[["true_a", "true_b", "score_a", "score_b"]]
    reversed_scores = scores.assign(score_a=1 - scores.score_a, score_b=1 - scores.score_b)
    areas = cutline.evaluate(pd.concat([scores.assign(model="x"), reversed_scores.assign(model="z")])).metrics.auc_macro
    alone = cutline.evaluate(scores).metrics.auc_macro.iloc[0]
    assert areas.to_dict() == approx({"x": alone, "z": 1 - alone})


@pytest.mark.parametrize("old", ["score", "new.csv: score"])
def test_all_that_is_saved_for_a_model_follows_its_new_name(old):
    endings = ["", ": review", ": intercept", ": slope", ": by stakes: review", ": shift", ": sport"]
    settings = Settings(thresholds={old + ending: 0.5 for ending in [*endings, "2"]})
    assert list(changes.renamed(settings, old, "Mine").thresholds) == [*(f"Mine{end}" for end in endings), f"{old}2"]
