"""A file's own decisions are the rule in use, whatever threshold they were made with."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics

import cutline
from tests.intake.cases import DECISION, FEATURES, LOGIT, P, Y, left_out, load, worded

FLAG = (P >= 0.3) * 1


def evaluated(columns, **options):
    return cutline.evaluate(pd.DataFrame(columns), **options).to_dict()


def noted(result):
    return [note["code"] for note in result["notes"]]


def assert_decides(model, flagged):
    _, fp, _, tp = metrics.confusion_matrix(Y, flagged * 1).ravel()
    assert (model["metrics"]["tp"], model["metrics"]["fp"]) == (tp, fp)


CUT = {
    "named": ({"y": Y, "prob": P, "y_pred": FLAG}, {}),
    "the score alone is given": ({"y": Y, "prob": P, "y_pred": FLAG}, {"score": "prob"}),
    "both are given": ({"y": Y, "prob": P, "a": FLAG, "b": DECISION}, {"score": "prob", "predicted": "a"}),
    "unnamed": ({"y": Y, "prob": P, "action": worded(FLAG, "pay", "hold")}, {}),
    "the other way round": ({"y": Y, "prob": P, "approved": 1 - FLAG}, {}),
    "a raw score": ({"y": Y, "logit": LOGIT, "y_pred": FLAG}, {}),
    "low is positive": ({"y": Y, "score": 900 - 500 * P, "y_pred": FLAG}, {"lower_is_positive": "score"}),
    "a confidence": ({"y": Y, "prediction_label": FLAG, "prediction_score": np.where(FLAG, P, 1 - P)}, {}),
    "recalibrated": ({"y": Y, "prob": P, "y_pred": FLAG}, {"recalibrate": True}),
}


@pytest.mark.parametrize(("columns", "options"), CUT.values(), ids=CUT)
def test_the_decisions_are_kept(columns, options):
    result = evaluated(columns, **options)
    [model] = result["models"]
    assert_decides(model, FLAG)
    assert model["threshold_origin"] == "file"
    assert "threshold_from_file" in noted(result)


def test_the_threshold_is_the_roundest():
    assert load({"y": Y, "prob": P, "y_pred": FLAG}).models[0].file_threshold.value == approx(0.3)
    assert load({"y": Y, "logit": LOGIT, "y_pred": DECISION}).models[0].file_threshold.value == 0


@pytest.mark.parametrize("options", [{"threshold": 0.5}, {"choose": "f1"}, {"ignore": "y_pred"}])
def test_the_user_has_the_last_word(options):
    result = evaluated({"y": Y, "prob": P, "y_pred": FLAG}, **options)
    assert (
        result["models"][0]["metrics"]
        == evaluated({"y": Y, "prob": P}, **options | {"ignore": None})["models"][0]["metrics"]
    )
    assert "threshold_from_file" not in noted(result)


def test_a_recommendation_takes_it_for_the_rule_in_use():
    result = evaluated({"y": Y, "prob": P, "y_pred": FLAG}, recommend=True)
    assert result["models"][0]["recommendation"]["action"] == "keep"


NOT_CUT = {
    "the usual": ({"prob": P, "y_pred": DECISION}, {}, []),
    "a feature": ({"prob": P, "owns_car": FEATURES["owns_car"]}, {}, []),
    "one row that chance put on top": ({"prob": P, "vip": P.max() == P}, {}, []),
    "several": ({"prob": P, "pred_low": FLAG, "pred_usual": DECISION}, {}, ["thresholds_in_file"]),
    "rounded": ({"prob": P.round(1), "y_pred": FLAG}, {}, ["threshold_blurred"]),
    "no cut": ({"prob": P, "y_pred": FLAG | Y}, {}, ["columns_not_used"]),
    "no cut, given": ({"prob": P, "y_pred": FLAG | Y}, {"score": "prob", "predicted": "y_pred"}, ["columns_not_used"]),
}


@pytest.mark.parametrize(("columns", "options", "notes"), NOT_CUT.values(), ids=NOT_CUT)
def test_other_decisions_leave_the_default(columns, options, notes):
    result = evaluated({"y": Y, **columns}, **options)
    assert (result["models"][0]["threshold_origin"], noted(result)) == ("default", notes)


def test_decisions_belong_to_one_of_two_models_that_rank_alike():
    plain, squared = evaluated({"y": Y, "prob": P, "prob_squared": P**2, "y_pred": DECISION})["models"]
    assert plain["threshold_origin"] == squared["threshold_origin"] == "default"
    old, new = evaluated({"y": Y, "prob_old": P, "prob_new": P**2, "pred_new": FLAG})["models"]
    assert_decides(old, DECISION)
    assert_decides(new, FLAG)


@pytest.mark.parametrize(
    ("score", "column"), [("prob", "top_decile"), ("prob", "above_median"), ("prob", "split"), ("age", "elderly")]
)
def test_a_cut_that_only_describes_the_rows_is_named_and_sets_no_threshold(score, column):
    columns = {"y": Y, score: P if score == "prob" else 100 * P, column: FLAG}
    predictions = load(columns, score=() if score == "prob" else (score,))
    assert (predictions.models[0].file_threshold, left_out(predictions)) == (None, [column])
    assert load(columns, score=(score,), predicted=(column,)).models[0].file_threshold.column == column
