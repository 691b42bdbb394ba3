"""An ambiguous table gets a question and an unusable one a refusal: never a silent guess."""

import numpy as np
import pytest

from cutline.text.messages import QuestionError
from tests.intake.cases import (
    AMOUNT,
    CONFIDENCE,
    DECISION,
    ESTIMATE,
    FEATURES,
    LARGEST,
    ROWS,
    SPECIES,
    K,
    P,
    Q,
    Y,
    csv,
    load,
    per_class,
    refusal,
    worded,
)

MISSPELT = ["malignnt", *worded(Y, "benign", "malignant")[1:]]
MODELS = {"forest": P, "svm": P**2, "bayes": np.sqrt(P)}

QUESTIONS = {
    "two truths": ({"actual": Y, "observed": DECISION, "score": P}, "truth", ("actual", "observed")),
    "label may be the decision": (
        {"Purchase": Y, "Label": DECISION, "Score": CONFIDENCE},
        "truth",
        ("Label", "Purchase"),
    ),
    "label may be the estimate": ({**FEATURES, "charges": AMOUNT, "Label": ESTIMATE}, "truth", ("Label", "charges")),
    "label may be the class": (
        {"species": SPECIES[K], "Label": SPECIES[LARGEST], "Score": CONFIDENCE},
        "truth",
        ("Label", "species"),
    ),
    "a feature sounds like a truth": (
        {"has_gold_card": FEATURES["owns_car"], "label": Y, "score": P},
        "truth",
        ("has_gold_card", "label"),
    ),
    "a row of means": ({"label": [*Y, Y.mean()], "score": [*P, P.mean()]}, "task", ("regression",)),
    "only a feature fits": ({"owns_car": FEATURES["owns_car"], "score": P}, "truth", ("owns_car",)),
    "only an amount fits": ({**MODELS, "radius": AMOUNT}, "truth", ("radius",)),
    "two amounts, no header": (csv({"a": AMOUNT, "b": ESTIMATE}, header=False), "truth", ("column_1", "column_2")),
    "unnamed scores": ({"label": Y, "alpha": 9 * P, "beta": 40 * P**2}, "score", ("alpha", "beta")),
    "classes from 1, predictions from 0": ({"label": K + 1, "pred": LARGEST}, "task", ("multiclass", "regression")),
    "classes from 0, predictions from 1": ({"label": K, "pred": LARGEST + 1}, "task", ("multiclass", "regression")),
    "no usual positive": ({"label": worded(Y, "dog", "cat"), "score": P}, "positive", ("cat", "dog")),
    "a misspelt class, three models": ({"label": MISSPELT, **MODELS}, "positive", ("benign", "malignant", "malignnt")),
    "a misspelt class, two models": (
        {"label": MISSPELT, "model_a": P, "model_b": P**2},
        "positive",
        ("benign", "malignant", "malignnt"),
    ),
    "a stray number, three models": ({"label": [9, *Y[1:]], **MODELS}, "positive", ("0", "1", "9")),
    "1,234": ("actual\tpredicted\n1,234\t1,250\n2,500\t2,400\n3,100\t3,300\n", "decimal", (".", ",")),
}


@pytest.mark.parametrize(("data", "option", "candidates"), QUESTIONS.values(), ids=QUESTIONS)
def test_questions(data, option, candidates):
    with pytest.raises(QuestionError) as raised:
        load(data)
    assert (raised.value.option, raised.value.candidates) == (option, candidates)


REFUSALS = {
    "only outputs": ({"predict": DECISION, "p0": Q, "p1": P}, {}, "no_truth"),
    "a feature with other labels": (
        {"sex": worded(Y, "male", "female"), "prediction_label": DECISION, "prediction_score": CONFIDENCE},
        {},
        "no_truth",
    ),
    "truth as its own prediction": ({"y": Y, "s": P}, {"truth": ("y",), "score": ("y",)}, "truth_is_prediction"),
    "-1/1 against 0/1, mostly 1": ({"label": Y, "prediction": 1 - 2 * (P > 0.7)}, {}, "labels_differ"),
    "-1/1 against 0/1, mostly -1": ({"label": Y, "prediction": 2 * (P > 0.7) - 1}, {}, "labels_differ"),
    "class numbers against names": ({"y_true": SPECIES[K], "y_pred": LARGEST}, {}, "labels_differ"),
    "class names against numbers": ({"y_true": K, "y_pred": SPECIES[LARGEST]}, {}, "labels_differ"),
    "no prediction": ({"label": Y, "region": FEATURES["region"]}, {}, "no_prediction"),
    "empty scores": ({"label": Y, "score": [None] * ROWS}, {}, "no_prediction"),
    "empty truth": ({"actual": [None] * ROWS, "score": P}, {}, "empty_column"),
    "one column": ({"score": P}, {}, "one_column"),
    "unknown column": ({"y": Y, "s": P}, {"truth": ("z",)}, "unknown_column"),
    "a class without scores": (
        {"y": SPECIES[K], **per_class("p_{}", ["setosa", "virginica", "other"])},
        {},
        "scores_unmatched",
    ),
    "infinite estimate": ({"y": AMOUNT, "pred": [np.inf, *ESTIMATE[1:]]}, {}, "infinite_value"),
    "negative weight": ({"y": Y, "s": P, "w": Y - 1}, {"weight": "w"}, "bad_weight_cell"),
}


@pytest.mark.parametrize(("data", "roles", "code"), REFUSALS.values(), ids=REFUSALS)
def test_refusals(data, roles, code):
    assert refusal(data, **roles).code == code
