"""Columns that pass for what they are not, and notes that come only where there is something to say."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from cutline.intake.labels import label_key, usual_positive
from tests.intake.cases import (
    AMOUNT,
    CONFIDENCE,
    DECISION,
    ESTIMATE,
    FEATURES,
    ID,
    LARGEST,
    LOGIT,
    NOISE,
    OTHER_ESTIMATE,
    OTHER_P,
    ROWS,
    K,
    P,
    Y,
    codes,
    left_out,
    load,
    names,
    refusal,
    worded,
)

CHANCE = FEATURES["utilisation"]
GENES = {f"G{index}": values for index, values in enumerate(np.random.default_rng(5).normal(size=(9, ROWS)))}
PYCARET = {"prediction_label": DECISION, "prediction_score": CONFIDENCE}
PRICES = {"actual_price": AMOUNT, "predicted_price": ESTIMATE}

MODELS = {
    "a distribution": ({"y": Y, "grain_distribution": 9 * CHANCE, "rf_score": P}, ["rf_score"], ["grain_distribution"]),
    "a propensity": ({"y": Y, "buy_propensity": CHANCE, "rf_score": P}, ["rf_score"], ["buy_propensity"]),
    "chance beside decisions": (
        {"Risk": 40 * CHANCE, "Trend_Score": CHANCE, "actual": Y, "RF_Predicted": DECISION},
        ["RF_Predicted"],
        ["Risk", "Trend_Score"],
    ),
    "a sibling at chance follows": ({"y": Y, "trend_score": CHANCE, "rf_score": P}, ["rf_score", "trend_score"], []),
    "a useless challenger": ({"y": Y, "new_score": CHANCE, "old_score": P}, ["new_score", "old_score"], []),
    "a useless model": ({"y": Y, "prob_new": CHANCE, "prob_old": P}, ["prob_new", "prob_old"], []),
    "genes beside PyCaret's": (
        {"ETS1": LOGIT + NOISE[1], "CD4": OTHER_P, "target": Y, **PYCARET},
        ["prediction_score"],
        ["ETS1", "CD4"],
    ),
    "one of many features": ({**GENES, "CD4": OTHER_P, "y": Y, "prob": P}, ["prob"], ["CD4"]),
    "models among features": ({**GENES, "xgboost": OTHER_P, "y": Y, "prob": P}, ["xgboost", "prob"], []),
    "a weak model of a fold": ({"y": Y, "prob": P, "fold_model": CHANCE}, ["prob"], ["fold_model"]),
    "another target, without its truth": ({**PRICES, "pred_volume": ID * 1.5}, ["predicted_price"], ["pred_volume"]),
    "another model": ({**PRICES, "pred_mine": OTHER_ESTIMATE}, ["predicted_price", "pred_mine"], []),
}


@pytest.mark.parametrize(("data", "models", "unused"), MODELS.values(), ids=MODELS)
def test_a_feature_is_no_model(data, models, unused):
    predictions = load(data)
    assert (names(predictions), left_out(predictions)) == (models, unused)


def test_a_poor_prediction_of_another_truth_is_no_model():
    data = {**PRICES, "actual_direction": Y, "pred_direction": FEATURES["owns_car"]}
    predictions = load(data, truth=("actual_price",))
    assert (names(predictions), left_out(predictions)) == (["predicted_price"], ["pred_direction"])


@pytest.mark.parametrize(
    ("data", "is_noted"),
    [
        ({"Mild_sarcasm": DECISION, "Real_sarcasm": Y}, True),
        ({"gold_member": FEATURES["owns_car"], "score": P}, True),
        ({"true_sarcasm": Y, "ours": DECISION}, False),
        ({"sarcasm_label": Y, "score": P}, False),
        ({"real_price": AMOUNT, "pred_price": ESTIMATE}, False),
    ],
)
def test_a_weak_guess_of_the_truth_is_noted(data, is_noted):
    assert ("truth_guessed" in codes(load(data))) == is_noted


@pytest.mark.parametrize("score", ["target", "isFraud", "score", "v2"])
@pytest.mark.parametrize("ids", [{"id": ID}, {"TransactionNo": ID}, {"image": [f"{number}.png" for number in ID]}])
def test_an_id_and_a_score_lack_the_truth(ids, score):
    assert refusal({**ids, score: P}).code in ("no_truth", "which_truth_if_any")


@pytest.mark.parametrize(
    ("no", "yes"),
    [("HPV-", "HPV+"), ("ER (−)", "ER (+)"), ("her2-negative", "her2-positive"), ("HPV阴性", "HPV阳性")],
)
def test_a_sign_says_which_class_is_positive(no, yes):
    assert load({"label": worded(Y, no, yes), "score": P}).classes == (yes, no)


def test_signs_on_different_names_say_nothing():
    assert usual_positive([label_key("A+"), label_key("B-")]) is None


def twins(classes, stray, side):
    columns = {"y": np.array(classes, dtype=object)[K], "pred": np.array(classes, dtype=object)[LARGEST]}
    columns[side][0] = stray
    notes = [note for note in load(columns).notes if note.code == "twin_classes"]
    return [tuple(pair.values.values()) for note in notes for pair in note.values["pairs"]]


@pytest.mark.parametrize("side", ["y", "pred"])
def test_a_stray_class_is_named_with_its_twin(side):
    classes = ["billing", "tech support", "sales"]
    for stray, twin in [("billing.", "billing"), ("biling", "billing"), ("tech_support", "tech support")]:
        assert twins(classes, stray, side) == [(stray, twin)]
    assert twins(classes, "refund", side) == []
    assert twins(["A", "A+", "C"], "A-", side) == []
    assert twins(["hepatitis a", "hepatitis b", "none of them"], "hepatitis c", side) == []


def test_ordinary_files_get_no_note():
    assert codes(load({"label": K, "pred": LARGEST})) == []
    assert codes(load({"y": K, "pred": LARGEST})) == ["read_as_classes"]
    assert codes(load({"doors": K + 2, "Weight": AMOUNT * 7, "y": Y, "score": P})) == []
    assert codes(load({"doors": K + 2, "Weight": K + 1, "y": Y, "score": P})) == ["weight_unused"]
    assert codes(load({"Weight": AMOUNT * 7, "y": Y, "score": P})) == ["weight_unused"]


def tasks(rates, **key):
    """The scores know each task's share of positives, and nothing else."""
    random = np.random.default_rng(1)
    parts = [
        pd.DataFrame({"assay": f"t{index}", **key, "y": 1 * (random.random(ROWS) < rate), "prob": rate + CHANCE / 20})
        for index, rate in enumerate(rates)
    ]
    return pd.concat(parts)


def test_stacked_tasks_are_not_pooled_in_silence_whatever_their_column_is_called():
    frame = tasks([0.1, 0.5, 0.9], patient_id=ID)
    assert refusal(frame).candidates == ("t0", "t1", "t2")
    assert_array_equal(load(frame, target="t1").truth, frame.y[frame.assay == "t1"])
    assert load(frame, target="").rows == 3 * ROWS
    without_ids = tasks([0.1, 0.5, 0.9])
    assert codes(load(without_ids)) == ["maybe_targets"]
    assert load(without_ids, target="t1").rows == ROWS


def test_repeated_measures_are_pooled():
    assert codes(load(tasks([0.1, 0.5, 0.9], patient_id=ID).rename(columns={"assay": "month"}))) == []
    eyes = {"patient_id": ID // 2, "eye": worded(ID % 2, "left", "right"), "y": Y, "prob": P}
    assert codes(load(eyes)) == []
