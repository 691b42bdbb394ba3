"""Files as the usual tools write them give the right predictions, with a note for each guess and no others."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.intake.cases import (
    AMOUNT,
    CONFIDENCE,
    DECISION,
    ESTIMATE,
    FEATURES,
    FOLD,
    ID,
    LARGEST,
    LOGIT,
    LOGITS,
    PROBABILITIES,
    ROWS,
    SPECIES,
    K,
    P,
    Q,
    Y,
    assert_binary,
    codes,
    csv,
    load,
    per_class,
    worded,
)

NO_YES = worded(Y, "No", "Yes")
SAID = worded(DECISION, "No", "Yes")
ROW = np.arange(1, ROWS + 1)


def vectors(*columns, gap=","):
    return [f"[{gap.join(map(str, row))}]" for row in zip(*columns, strict=True)]


BINARY = {
    "scikit-learn": ({"y_true": Y, "y_pred": DECISION, "y_proba": P}, []),
    "y_pred holds scores": ({"y_test": Y, "y_pred": P}, []),
    "predict_proba": ({"y_true": Y, "proba_0": Q, "proba_1": P}, []),
    "pandas numbered columns": ({"label": Y, 0: Q, 1: P}, []),
    "pandas index": (csv({"label": Y, "score": P}, index=True), []),
    "numpy array in a cell": ({"y_true": Y, "y_prob": vectors(Q, P, gap=" ")}, []),
    "among other columns": (
        {"id": ID, "fold": FOLD, **FEATURES, "credit_score": ID, "target": Y, "oof_pred": P, "residual": Y - P},
        ["columns_not_used"],
    ),
    "outcome by name": ({**FEATURES, "is_fraud": Y, "fraud_probability": P}, ["columns_not_used"]),
    "pycaret 3": (
        {**FEATURES, "Purchase": NO_YES, "prediction_label": SAID, "prediction_score": CONFIDENCE},
        ["truth_guessed", "columns_not_used", "confidence_score"],
    ),
    "pycaret 3 raw scores": (
        {"target": Y, "prediction_label": DECISION, "prediction_score_0": Q, "prediction_score_1": P},
        [],
    ),
    "pycaret 2": (
        {**FEATURES, "actual": Y, "Label": DECISION, "Score": CONFIDENCE},
        ["columns_not_used", "confidence_score"],
    ),
    "h2o": ({"predict": DECISION, "p0": Q, "p1": P, "response": Y}, []),
    "h2o with words": ({"predict": SAID, "No": Q, "Yes": P, "Churn": NO_YES}, []),
    "spark": (
        {
            "features": vectors(P, AMOUNT),
            "label": Y * 1.0,
            "rawPrediction": vectors(-LOGIT, LOGIT),
            "probability": vectors(Q, P),
            "prediction": DECISION * 1.0,
        },
        ["columns_not_used"],
    ),
    "caret": ({"pred": SAID, "obs": NO_YES, "No": Q, "Yes": P, "rowIndex": ID, "mtry": 2, "Resample": "Fold1"}, []),
    "tidymodels": (
        {
            "id": "Fold1",
            ".pred_class": SAID,
            ".pred_Yes": P,
            ".pred_No": Q,
            ".row": ID,
            "churn": NO_YES,
            ".config": "a",
        },
        [],
    ),
    "tidymodels, any outcome": (
        {"id": "Fold1", ".pred_No": Q, ".pred_Yes": P, ".row": ID, ".pred_class": SAID, "Attrition": NO_YES},
        ["truth_guessed"],
    ),
    "mlr3": ({"row_ids": ROW, "truth": NO_YES, "response": SAID, "prob.Yes": P, "prob.No": Q}, []),
    "weka": (
        {
            "inst#": ROW,
            "actual": worded(Y, "1:no", "2:yes"),
            "predicted": worded(DECISION, "1:no", "2:yes"),
            "error": worded(Y != DECISION, "", "+"),
            "prediction": CONFIDENCE,
        },
        ["confidence_score"],
    ),
    "ml.net": (
        {"Instance": ROW, "Label": Y, "Score": LOGIT, "Probability": P, "Assigned": DECISION},
        ["columns_not_used"],
    ),
    "knime": ({"Churn": NO_YES, "P (Churn=No)": Q, "P (Churn=Yes)": P, "Prediction (Churn)": SAID}, []),
    "chinese": (
        {"编号": ID, "真实标签": worded(Y, "否", "是"), "预测标签": worded(DECISION, "否", "是"), "预测概率": P},
        [],
    ),
    "chinese outcome": ({"年龄": FEATURES["age"], "是否违约": Y, "违约概率": P}, []),
    "no header": (csv({"a": Y, "b": P}, header=False), ["truth_guessed", "prediction_guessed"]),
    "no header, score first": (csv({"b": P, "a": NO_YES}, header=False), ["truth_guessed", "prediction_guessed"]),
    "the positive class first": ({"y": Y, "prob_fraud": P, "prob_legit": Q}, ["matched_by_position"]),
    "the positive class last": ({"y": Y, "prob_neg": Q, "prob_pos": P}, ["matched_by_position"]),
    "a feature that sounds like a truth": ({"actual_weight": AMOUNT, "label": Y, "score": P}, []),
    "numpy.savetxt": ("# label score\n" + csv({"a": Y, "b": P}, sep=" ", header=False), []),
    "arrays of one": ({"label": vectors(Y), "score": vectors(P)}, []),
    "pandas without names": ({0: Y, 1: P}, ["numbered_header", "truth_guessed", "prediction_guessed"]),
    "1 and 2": ({"label": Y + 1, "score": P}, []),
    "-1 and 1": ({"label": 2 * Y - 1, "score": P}, []),
    "booleans": ({"label": Y == 1, "score": P}, []),
    "negated word": ({"label": worded(Y, "not toxic", "toxic"), "score": P}, []),
    "a class in the score's name": ({"label": worded(Y, "dog", "cat"), "prob_cat": P}, []),
}


@pytest.mark.parametrize(("data", "notes"), BINARY.values(), ids=BINARY)
def test_binary(data, notes):
    predictions = load(data)
    assert_binary(predictions)
    assert codes(predictions) == notes


@pytest.mark.parametrize("truth", ["Purchase", "target"])
def test_a_label_that_is_the_decision_is_used_once_the_truth_is_named(truth):
    assert_binary(load({**FEATURES, truth: Y, "Label": DECISION, "Score": CONFIDENCE}, truth=(truth,)))


def test_a_confidence_conversion_can_be_undone():
    predictions = load({"y": Y, "prediction_label": DECISION, "prediction_score": CONFIDENCE}, score_is="positive")
    assert_array_equal(predictions.models[0].score, CONFIDENCE)


def test_a_confidence_beside_another_model():
    predictions = load({"y": Y, "pred": DECISION, "confidence": CONFIDENCE, "prob_forest": P})
    for model in predictions.models:
        assert_allclose(model.score, P)


def test_a_model_with_raw_scores_stands_beside_one_with_probabilities():
    predictions = load({"y": Y, "forest_prob": P, "svm_score": LOGIT + FEATURES["utilisation"]})
    assert [model.name for model in predictions.models] == ["forest_prob", "svm_score"]


def test_a_weaker_feature_from_0_to_1_does_not_put_a_raw_score_in_doubt():
    assert [model.name for model in load({**FEATURES, "y": Y, "score": LOGIT}).models] == ["score"]


def test_a_lone_score_for_the_usual_negative_class_says_so():
    predictions = load({"y": Y, "p0": Q})
    assert (predictions.classes, codes(predictions)) == (("0", "1"), ["positive_from_name"])


def test_two_logits_rank_by_their_difference():
    predictions = load({"label": Y, "logit_0": AMOUNT, "logit_1": AMOUNT + LOGIT})
    assert_allclose(predictions.models[0].score, LOGIT, atol=1e-9)


@pytest.mark.parametrize("label", [0, 1])
def test_one_class(label):
    assert_binary(load({"label": Y[label == Y], "score": P[label == Y]}), label == Y)


def test_a_table_of_counts_is_weighted():
    predictions = load("actual,predicted,count\n1,1,40\n1,0,10\n0,1,5\n0,0,45\n")
    assert_array_equal(predictions.weight, [40, 10, 5, 45])


ODD_NAMES = np.array(["![x](y.png)", "<b>%{x}</b>", "=SUM(A1)*$2"])
MULTICLASS = {
    "scikit-learn": ({"y_true": K, "y_pred": LARGEST, **per_class("proba_{}", range(3))}, "012", []),
    "pandas numbered columns": ({"label": K, **per_class("{}", range(3))}, "012", []),
    "pandas index": (csv({**per_class("{}", range(3)), "label": K}, index=True), "012", []),
    "numbered from 0 for classes from 1": (
        {"label": K + 1, **per_class("p{}", range(3))},
        "123",
        ["matched_by_position"],
    ),
    "numbered for words": ({"label": SPECIES[K], **per_class("p{}", range(3))}, SPECIES, ["matched_by_position"]),
    "h2o": (
        {"predict": SPECIES[LARGEST], **per_class("{}", SPECIES), "Species": SPECIES[K]},
        SPECIES,
        ["truth_guessed"],
    ),
    "spark": ({"label": K * 1.0, "probability": vectors(*PROBABILITIES.T), "prediction": LARGEST * 1.0}, "012", []),
    "tidymodels": (
        {".pred_class": SPECIES[LARGEST], **per_class(".pred_{}", SPECIES), ".row": ID, "class": SPECIES[K]},
        SPECIES,
        [],
    ),
    "no header": (
        csv({"y": K, **per_class("{}", range(3))}, header=False),
        "012",
        ["truth_guessed", "matched_by_position"],
    ),
    "markup in names": ({"label": ODD_NAMES[K], **per_class("prob_{}", ODD_NAMES)}, ODD_NAMES, []),
}


@pytest.mark.parametrize(("data", "classes", "notes"), MULTICLASS.values(), ids=MULTICLASS)
def test_multiclass(data, classes, notes):
    predictions = load(data)
    order = [predictions.classes.index(name) for name in classes]
    assert_array_equal(predictions.truth, np.take(order, K))
    [model] = predictions.models
    assert_allclose(model.score[:, order], PROBABILITIES)
    assert codes(predictions) == notes


def test_numbered_logits_match_words_by_position():
    predictions = load({"label": SPECIES[K], **per_class("logit_{}", range(3), LOGITS)})
    assert_allclose(predictions.models[0].score, LOGITS)
    assert codes(predictions) == ["matched_by_position"]


@pytest.mark.parametrize(
    ("label", "score", "roles"),
    [("prediction_label", "prediction_score", {}), ("Label", "Score", {"truth": ("species",)})],
)
def test_multiclass_with_a_confidence(label, score, roles):
    predictions = load({"species": SPECIES[K], label: SPECIES[LARGEST], score: PROBABILITIES.max(axis=1)}, **roles)
    assert_array_equal(predictions.truth, K)
    assert_array_equal(predictions.models[0].predicted, LARGEST)


def test_classes_that_sound_like_a_header():
    names = np.array(["LABEL_0", "LABEL_1", "LABEL_2"])
    predictions = load({"y_true": names[K], "y_pred": names[LARGEST]})
    assert_array_equal(predictions.truth, K)
    assert codes(predictions) == []


def test_a_class_that_is_written_in_two_ways_gets_a_warning():
    predicted = np.array(["setosa", "versicolour", "virginica"])[LARGEST]
    [warning] = load({"y": SPECIES[K], "pred": predicted}).notes
    assert warning.is_warning
    assert (warning.values["labels"], warning.values["never"]) == (("versicolour",), ("versicolor",))


def test_a_class_is_shown_in_its_commonest_spelling():
    assert load({"y": ["YES", "NO", *NO_YES[2:]], "score": P}).classes == ("Yes", "No")


def test_none_is_a_class_when_the_predictions_use_it():
    names = np.array(["Mild", "None", "Severe"])
    assert load({"y": names[K], "pred": names[LARGEST]}).classes == tuple(names)


REGRESSION = {
    "scikit-learn": ({"y_test": AMOUNT, "y_pred": ESTIMATE, "residual": AMOUNT - ESTIMATE, "fold": FOLD}, {}, []),
    "same subject": ({**FEATURES, "price": AMOUNT, "predicted_price": ESTIMATE}, {}, []),
    "pycaret 3": ({**FEATURES, "charges": AMOUNT, "prediction_label": ESTIMATE}, {}, ["truth_guessed"]),
    "pycaret 2": ({**FEATURES, "charges": AMOUNT, "Label": ESTIMATE}, {"truth": ("charges",)}, ["prediction_guessed"]),
    "tidymodels": ({"id": "Fold1", ".pred": ESTIMATE, ".row": ID, "Sale_Price": AMOUNT}, {}, ["truth_guessed"]),
    "prophet": (
        {"y": AMOUNT, "yhat": ESTIMATE, "yhat_lower": ESTIMATE - 9, "yhat_upper": ESTIMATE + 9},
        {},
        ["columns_not_used"],
    ),
    "ml.net": ({"Label": AMOUNT, "Score": ESTIMATE}, {}, []),
    "chinese": ({"实际值": AMOUNT, "预测值": ESTIMATE, "误差": ESTIMATE - AMOUNT}, {}, []),
    "a feature that sounds like a prediction": (
        {"estimated_salary": ID * 50, "y": AMOUNT, "pred": ESTIMATE},
        {},
        ["columns_not_used"],
    ),
    "unnamed prediction": ({"actual": AMOUNT, "orion": ESTIMATE}, {}, ["prediction_guessed"]),
}


@pytest.mark.parametrize(("data", "roles", "notes"), REGRESSION.values(), ids=REGRESSION)
def test_regression(data, roles, notes):
    predictions = load(data, **roles)
    assert_array_equal(predictions.truth, AMOUNT)
    [model] = predictions.models
    assert_array_equal(model.predicted, ESTIMATE)
    assert codes(predictions) == notes


def test_multilabel_columns_pair_by_name_and_an_unpaired_label_is_named():
    predictions = load({"true_a": Y, "true_b": 1 - Y, "true_c": DECISION, "score_b": Q, "score_a": P})
    assert predictions.classes == ("a", "b")
    assert_array_equal(predictions.models[0].score, np.column_stack([P, Q]))
    assert codes(predictions) == ["labels_unused"]


@pytest.mark.parametrize(
    ("name", "task", "models"),
    [
        ("breast_cancer", "binary", 3),
        ("synthetic_fraud", "binary", 2),
        ("diabetes", "regression", 2),
        ("digits", "multiclass", 1),
        ("synthetic_topics", "multilabel", 1),
    ],
)
def test_the_samples_need_no_options(name, task, models):
    predictions = load((Path(__file__).parents[2] / "sample_data" / f"{name}.csv").read_bytes())
    assert (predictions.task, len(predictions.models)) == (task, models)
    assert codes(predictions) == (["columns_not_used"] if name == "breast_cancer" else [])
