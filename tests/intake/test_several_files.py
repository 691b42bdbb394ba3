"""A file for each model gives each its own model on the right rows, or is refused by name."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from sklearn import metrics

import cutline
from cutline.intake.read import Reading, read_files
from cutline.text.messages import CutlineError
from tests.intake.cases import (
    AMOUNT,
    DECISION,
    ESTIMATE,
    FEATURES,
    ID,
    LARGEST,
    LOGIT,
    OTHER_ESTIMATE,
    OTHER_P,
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
    file,
    load,
    names,
    per_class,
)
from tests.outputs.test_report import words

NEW = {"id": ID, "y_true": Y, "score": P}


def shuffled(columns):
    return pd.DataFrame(columns).sample(frac=1, random_state=0)


def both(new, old, truth=None, **reading):
    files = [file(csv(new), "new.csv"), file(csv(old), "old.csv")]
    return read_files(files, truth and file(truth, "truth.csv"), Reading(**reading))


def refusal(*files, **reading):
    with pytest.raises(CutlineError) as raised:
        load(both(*files, **reading))
    return raised.value


OLD = {
    "no truth": ({"id": ID, "score": OTHER_P}, {}),
    "another truth name": ({"id": ID, "actual": Y, "score": OTHER_P}, {}),
    "other names, and booleans": ({"ID": ID, "label": Y == 1, "prob": OTHER_P}, {}),
    "an unnamed score": ({"id": ID, "v1": OTHER_P}, {}),
    "a score named as a truth": ({"id": ID, "target": OTHER_P}, {}),
    "other columns": ({"id": ID, **FEATURES, "pred": OTHER_P}, {}),
    "a column for each class": ({"id": ID, "p0": 1 - OTHER_P, "p1": OTHER_P}, {}),
    "the new file's roles are given": (
        {"id": ID, "label": Y, "prob": OTHER_P},
        {"truth": ("y_true",), "score": ("score",)},
    ),
    "both truths are given": ({"id": ID, "sick": Y, "prob": OTHER_P}, {"truth": ("y_true", "sick")}),
}


@pytest.mark.parametrize(("old", "roles"), OLD.values(), ids=OLD)
def test_the_old_file_may_differ(old, roles):
    predictions = load(both(NEW, shuffled(old)), **roles)
    assert [name.partition(":")[0] for name in names(predictions)] == ["new", "old"]
    assert_array_equal(predictions.truth, Y)
    assert_allclose([model.score for model in predictions.models], [P, OTHER_P])


def test_only_the_second_file_has_the_truth():
    predictions = load(both({"id": ID, "score": P}, shuffled({"id": ID, "y": Y, "prob": OTHER_P})))
    assert_array_equal([predictions.truth, *(model.score for model in predictions.models)], [Y, P, OTHER_P])


def test_ids_with_different_names():
    old = shuffled({"case": ID, "score": OTHER_P})
    assert refusal(NEW, old).option == refusal(NEW, old, join_on=("id",)).option == "join_on"
    assert_array_equal(load(both(NEW, old, join_on=("id", "case"))).models[1].score, OTHER_P)


def test_truths_with_different_names_are_compared():
    error = refusal(NEW, {"id": ID, "label": 1 - Y, "score": OTHER_P})
    assert (error.code, error.values["file"]) == ("truths_differ", "new")
    predictions = load(both({"actual": AMOUNT, "pred": ESTIMATE}, {"y": AMOUNT, "yhat": OTHER_ESTIMATE}))
    assert_array_equal([model.predicted for model in predictions.models], [ESTIMATE, OTHER_ESTIMATE])
    assert codes(predictions) == ["truth_renamed"]


def test_a_score_for_the_other_class_is_refused_until_it_is_turned():
    old = {"id": ID, "prob_0": 1 - OTHER_P}
    assert refusal(NEW, old).code == "score_of_other_class"
    turned = load(both(NEW, old), lower_is_positive=("prob_0",)).models[1]
    assert metrics.roc_auc_score(Y, turned.score) == approx(metrics.roc_auc_score(Y, OTHER_P))


def test_a_file_without_a_model_is_named():
    error = refusal(NEW, {"id": ID, "y_true": Y, "region": FEATURES["region"]})
    assert (error.code, error.values["file"]) == ("file_without_model", "old")


@pytest.mark.parametrize("column", ["y_pred", "label"])
def test_decisions_stand_beside_scores(column):
    old = shuffled({"id": ID, column: 1 * (OTHER_P > 0.6)})
    review = cutline.evaluate(pd.DataFrame(NEW), baseline=old, require="recall>=baseline-0.1", cost_fn=3)
    recalls = [metrics.recall_score(Y, DECISION), metrics.recall_score(Y, OTHER_P > 0.6)]
    assert review.metrics.recall.tolist() == approx(recalls)
    assert review.to_dict()["requirements"][0]["baseline"] == approx(recalls[1])
    assert "baseline" in words(review.to_html())


def test_each_file_keeps_its_own_threshold():
    old = shuffled({"id": ID, "logit": LOGIT, "alert": P >= 0.7})
    review = cutline.evaluate(pd.DataFrame({**NEW, "alert": P >= 0.3}), baseline=old)
    assert review.metrics.recall.tolist() == approx([metrics.recall_score(Y, cut <= P) for cut in (0.3, 0.7)])


def test_classes_in_one_file_and_probabilities_in_the_other():
    new = {"id": ID, "y": SPECIES[K], **per_class("prob_{}", SPECIES)}
    labels_first = load(both({"id": ID, "pred": SPECIES[K[::-1]]}, new))
    labels, scores = labels_first.models
    assert labels.score is scores.predicted is None
    assert_array_equal(labels.predicted, K[::-1])
    assert_allclose(scores.score, PROBABILITIES)
    assert refusal(new, {"id": ID, **per_class("p{}", range(3))}).code == "file_without_model"
    numbered = {"id": ID, "y": SPECIES[K], **per_class("p{}", range(3))}
    assert names(load(both(numbered, numbered))) == ["new", "old"]


def test_each_label_keeps_its_own_score():
    new = {"id": ID, "true_a": Y, "true_b": DECISION, "score_a": P, "score_b": Q}
    old = load(both(new, shuffled({"id": ID, "score_b": P, "prob_a": OTHER_P}))).models[1]
    assert_array_equal(old.score.T, [OTHER_P, P])


def test_files_sorted_by_class_without_an_id_get_a_warning():
    order = Y.argsort()
    assert codes(load(both({"y": Y, "score": P}, {"y": Y, "score": Q}))) == []
    assert codes(load(both({"y": Y[order], "score": P[order]}, {"y": Y[order], "score": Q[order]}))) == [
        "order_assumed"
    ]


def test_files_are_joined_by_order_only_on_request():
    new = {"y": Y, "score": P}
    old = {"prob": OTHER_P}
    assert refusal(new, old).option == "join_on"
    assert_array_equal(load(both(new, old, join_by_order=True)).models[1].score, OTHER_P)
    predictions = load(both({"score": P}, old, {"y": Y}, join_by_order=True))
    assert_array_equal([predictions.truth, *(model.score for model in predictions.models)], [Y, P, OTHER_P])
    assert_binary(load(read_files([file({"target": P})], file({"target": Y}), Reading(join_by_order=True))))


def test_an_order_that_cannot_be_right_is_refused():
    assert refusal(NEW, {"prob": P[1:]}, join_by_order=True).code == "row_counts_differ"
    assert refusal(NEW, shuffled({"id": ID, "prob": P}), join_by_order=True).code == "orders_differ"
    assert refusal(NEW, shuffled({"y_true": Y, "prob": P}), join_by_order=True).code == "truths_differ"


def test_joining_by_order_is_saved_and_repeated(tmp_path):
    tables = {"data": pd.DataFrame({"pred": LARGEST}), "truth_file": pd.DataFrame({"label": K})}
    review = cutline.evaluate(**tables, join_by_order=True)
    assert review.metrics.accuracy.iloc[0] == approx((K == LARGEST).sum() / ROWS)
    assert "--join-by-order" in review.to_html()
    review.save_settings(tmp_path / "settings.json")
    assert cutline.evaluate(**tables, settings=tmp_path / "settings.json").metrics.equals(review.metrics)
    with pytest.raises(CutlineError, match="not both"):
        cutline.evaluate(**tables, join_by_order=True, join_on="id")


OTHER_CASES = np.roll(ID, 7)
REVISED = AMOUNT + 30 * (np.arange(ROWS) < 4)
RIVALS = {
    "other cases": ({"id": OTHER_CASES, "sick": Y, "prob": OTHER_P}, Y, P),
    "other amounts": ({"id": OTHER_CASES, "charges": AMOUNT, "pred": OTHER_ESTIMATE}, AMOUNT, ESTIMATE),
    "revised amounts": ({"id": ID, "charges": REVISED, "pred": OTHER_ESTIMATE}, AMOUNT, ESTIMATE),
}


def with_borrowed_truth(columns, truth, outputs):
    """The file beside another model's that has the truth, and joined to a truth file."""
    return [
        load(both({"id": ID, "actual": truth, "pred": outputs}, columns)),
        load(read_files([file(columns, "old.csv")], file({"id": ID, "actual": truth}))),
    ]


@pytest.mark.parametrize(("old", "truth", "outputs"), RIVALS.values(), ids=RIVALS)
def test_a_files_own_truth_is_compared_whatever_its_name(old, truth, outputs):
    beside, joined = with_borrowed_truth(old, truth, outputs)
    assert (len(beside.models), len(joined.models)) == (2, 1)
    for predictions in (beside, joined):
        [warning] = predictions.notes
        assert (warning.code, warning.is_warning, warning.values["column"]) == ("rival_truth", True, list(old)[1])


def test_a_named_truth_is_compared_with_the_truth_file():
    def joined(own_truth):
        return load(read_files([file({**NEW, "y_true": own_truth})], file({"id": ID, "label": Y})))

    assert codes(joined(Y)) == codes(joined(np.where(ID % 2, Y, np.nan))) == []
    assert joined(Y ^ (np.arange(ROWS) < 4)).notes[0].values["count"] == 4


@pytest.mark.parametrize(
    "old",
    [{"id": ID, "smoker": Y ^ (ID % 9 == 0), "prob": OTHER_P}, {"id": OTHER_CASES, "alert": P > 0.3, "prob": P}],
    ids=["a strong feature", "a useless model's decisions"],
)
def test_other_columns_are_no_rival_to_the_truth(old):
    for predictions in with_borrowed_truth(old, Y, P):
        assert "rival_truth" not in codes(predictions)


@pytest.mark.parametrize("models", [("new", "null"), ("a", "A"), ("1.0", "2.0")])
def test_a_model_has_its_files_very_name(models):
    files = [file({**NEW, "score": score}, f"{name}.csv") for name, score in zip(models, (P, OTHER_P), strict=True)]
    assert names(load(read_files(files))) == list(models)
