"""Files that could be misread without anyone noticing."""

import gzip
import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from sklearn import metrics

import cutline
from cutline.intake import limits
from cutline.intake.read import Reading, read_files
from cutline.text.messages import CutlineError
from tests.core.cases import seeds
from tests.intake.cases import (
    AMOUNT,
    DECISION,
    ESTIMATE,
    FEATURES,
    ID,
    LARGEST,
    LOGIT,
    NOISE,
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
    left_out,
    load,
    names,
    parquet,
    per_class,
    refusal,
    table,
    worded,
    workbook,
)
from tests.outputs.test_report import words

MODELS = {
    "bare names": ({"y": AMOUNT, "OLS": ESTIMATE, "mine_v2": OTHER_ESTIMATE, "poor": ESTIMATE + 49}, None, []),
    "a name like a feature's": ({"y": Y, "prob_base": P, "prob_new_features": OTHER_P}, None, []),
    "unnamed probabilities": ({"y": Y, "alpha": P, "beta": OTHER_P}, None, []),
    "unnamed decisions": (
        {"y": SPECIES[K], "ours": SPECIES[LARGEST], "theirs": SPECIES[np.roll(K, 1) * (Y > 0) + K * (Y < 1)]},
        None,
        [],
    ),
    "an unnamed one follows the named": ({"y": Y, "pd": OTHER_P, "prob": P}, ["prob", "pd"], []),
    "a better probability than the named score": ({"bad": Y, "credit_score": ID, "pd": P}, ["pd"], ["credit_score"]),
    "an unnamed raw score": ({"y": Y, "prob": P, "zeta": LOGIT + NOISE[2] / 3}, ["prob"], ["zeta"]),
    "one beside a pair": ({"y": Y, "p0": Q, "p1": P, "XGBoost": OTHER_P}, ["p1", "XGBoost"], []),
    "another model's decisions": ({"y": Y, "prob_a": P, "pred_b": 1 * (OTHER_P > 0.5)}, ["prob_a"], ["pred_b"]),
    "named after the target": ({"P_Rent": ESTIMATE, "Floor": K, "Rent": AMOUNT}, ["P_Rent"], []),
    "a rounded copy": (
        {"actual": K + 3, "pred": K + 3 + NOISE[0] / 3, "pred_round": (K + 3 + NOISE[0] / 3).round()},
        None,
        [],
    ),
}


@pytest.mark.parametrize(("data", "models", "unused"), MODELS.values(), ids=MODELS)
def test_whatever_could_be_a_model_is_one_or_is_named(data, models, unused):
    predictions = load(data, **({"truth": ("bad",)} if "bad" in data else {}))
    assert (names(predictions), left_out(predictions)) == (models or list(data)[1:], unused)
    assert (predictions.task == "regression") == bool({"OLS", "Rent", "actual"} & data.keys())


@given(seeds, st.sampled_from(["binary", "regression", "multiclass"]))
def test_renaming_reordering_and_unrelated_columns_change_no_answer_in_silence(seed, task):
    random, rows = np.random.default_rng(seed), 150
    truth = {"binary": random.integers(0, 2, rows), "multiclass": random.integers(0, 4, rows)}.get(
        task, random.normal(50, 9, rows)
    )

    def model():
        noise = random.normal(0, random.uniform(0.3, 2.5), rows)
        if task == "multiclass":
            return np.where(abs(noise) < 1, truth, random.integers(0, 4, rows))
        return truth + 6 * noise if task == "regression" else 1 / (1 + np.exp(1 - 2 * truth - noise))

    plain = pd.DataFrame({"y_true": truth, "pred_a": model(), "pred_b": model(), "pred_c": model()})
    wanted = cutline.evaluate(plain).metrics
    pool = [
        "OLS",
        "XGBoost",
        "prob_new_features",
        "v2",
        "Mine",
        "pred",
        "fold_model",
        "run 7",
        "甲",
        "focal_loss",
        "age",
    ]
    renamed = dict(zip(plain.columns[1:], map(str, random.choice(pool, 3, replace=False)), strict=True))
    unrelated = {
        "height": random.normal(50, 9, rows),
        "share": random.random(rows),
        "kids": random.integers(0, 4, rows),
    }
    unrelated |= {"owner": random.integers(0, 2, rows), "town": random.choice(list("xyz"), rows), "id": np.arange(rows)}
    frame = plain.rename(columns=renamed).assign(
        **{name: each for name, each in unrelated.items() if random.random() < 0.4}
    )
    frame = frame.sample(frac=1, random_state=random).sample(frac=1, axis=1, random_state=random)
    try:
        review = cutline.evaluate(frame)
    except cutline.CutlineError as error:
        assert error.candidates  # noqa: PT017
        return
    said = " ".join(each["message"] for each in review.to_dict()["notes"])
    assert review.to_dict()["task"] == task
    for old, new in renamed.items():
        if new in review.metrics.index:
            assert review.metrics.loc[new].to_dict() == approx(wanted.loc[old].to_dict(), nan_ok=True)
        else:
            assert f"“{new}”" in said
    assert all(f"“{name}”" in said for name in set(review.metrics.index) - set(renamed.values()))


def stacked(column, key=None, **models):
    parts = [pd.DataFrame({**(key or {}), column: name, "y": Y, "score": scores}) for name, scores in models.items()]
    return pd.concat(parts)


@pytest.mark.parametrize(
    "frame",
    [
        stacked("Model", old=P, new=OTHER_P),
        stacked("system", {"case": ID}, old=P, new=OTHER_P).iloc[[*range(ROWS), *range(2 * ROWS - 1, ROWS - 1, -1)]],
        stacked("model_name", {"shop": ID % 6, "week": ID // 6}, old=P, new=OTHER_P).sort_values("shop", kind="stable"),
        stacked("model", forest=P, null=OTHER_P),
        stacked("who", xgboost=P, lasso=OTHER_P),
    ],
)
def test_a_row_for_each_case_and_model(frame):
    predictions = load(csv(frame))
    rows = sorted(zip(predictions.truth, *(model.score for model in predictions.models), strict=True))
    assert rows == sorted(zip(Y == 1, P, OTHER_P, strict=True))
    assert codes(predictions) == ["models_stacked"]


def test_rows_that_may_be_stacked_are_never_pooled_in_silence():
    frame = stacked("run", a=P, b=OTHER_P)
    assert codes(load(frame)) == ["maybe_stacked"]
    assert names(load(frame, model_column="run")) == ["a", "b"]
    frame = stacked("Model", a=P, b=OTHER_P)
    assert (load(frame, model_column="").rows, cutline.evaluate(frame, group="Model").to_dict()["rows"]) == (120, 120)
    assert codes(load(frame.sample(frac=1, random_state=0))) == ["maybe_stacked"]
    assert refusal(frame.sample(frac=1, random_state=0), model_column="Model").code == "which_case"


def test_stacked_targets_are_a_question():
    frame = pd.DataFrame(
        {"target": ["mass"] * ROWS + ["age"] * ROWS, "y": [*AMOUNT, *AMOUNT / 9], "pred": [*ESTIMATE, *K]}
    )
    assert refusal(frame).candidates == ("age", "mass")
    assert_array_equal(load(frame, target="mass").models[0].predicted, ESTIMATE)
    assert load(frame, target="").rows == 2 * ROWS


def two_row_header(merged):
    book = openpyxl.Workbook()
    book.active.append(["train", None if merged else "train", "test", None if merged else "test"])
    for row in [("actual", "pred") * 2, *zip(AMOUNT[::-1], ESTIMATE[::-1], AMOUNT, ESTIMATE, strict=True)]:
        book.active.append(row)
    for cells in ("A1:B1", "C1:D1") * merged:
        book.active.merge_cells(cells)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize(
    ("data", "truths"),
    [
        (two_row_header(True), ("train actual", "test actual")),
        (two_row_header(False), ("train actual", "test actual")),
        (
            {"y_true_1": AMOUNT[::-1], "y_true_2": AMOUNT, "y_pred_1": ESTIMATE[::-1], "y_pred_2": ESTIMATE},
            ("y_true_1", "y_true_2"),
        ),
        (
            {"girth": AMOUNT[::-1], "mass": AMOUNT, "pred_girth": ESTIMATE[::-1], "pred_mass": ESTIMATE},
            ("girth", "mass"),
        ),
    ],
    ids=["merged", "repeated", "numbered", "subjects"],
)
def test_two_truths_are_a_question_and_each_keeps_its_own_predictions(data, truths):
    assert refusal(data).candidates == truths
    predictions = load(data, truth=truths[1:])
    [model] = predictions.models
    assert_array_equal(model.predicted, ESTIMATE)
    assert len(left_out(predictions)) == 1


@pytest.mark.parametrize(
    ("truth", "outputs", "marker"),
    [
        (Y, {"score": P}, -1),
        (Y, {"pred": DECISION}, -100),
        (K, per_class("p{}", range(3)), -1),
        (K, {"pred": LARGEST}, 255),
        (AMOUNT, {"pred": ESTIMATE}, -9999),
    ],
)
def test_a_marker_for_no_label_is_missing(truth, outputs, marker):
    predictions = load({"label": np.where(np.arange(ROWS) < 9, marker, truth), **outputs})
    assert_array_equal(predictions.truth, truth[9:])
    assert codes(predictions)[0] == "unlabelled_marker"


def test_minus_one_is_a_class_where_the_predictions_give_it():
    for outputs in ({"pred": LARGEST - 1}, per_class("prob_{}", (-1, 0, 1))):
        assert load({"label": K - 1, **outputs}).classes == ("-1", "0", "1")


def joined(predictions, truth, *on):
    return load(read_files([file(predictions)], file(truth), Reading(join_on=on)))


def test_ids_join_however_they_are_stored():
    large = pa.array([None, *(2**60 + ID[1:]).tolist()])
    pq.write_table(pa.table({"id": large, "score": P}), stream := io.BytesIO())
    assert_binary(joined(stream.getvalue(), {"id": (2**60 + ID)[::-1], "y": Y[::-1]}), slice(1, None))
    ids = [f"{number:04}" for number in range(1400, 900, -1)]
    assert joined({"id": ids, "score": np.resize(P, 500)}, {"id": ids[::-1], "y": np.resize(Y, 500)[::-1]}).rows == 500
    assert_binary(
        joined({"id": [f"00{number}" for number in ID], "score": P}, parquet(pd.DataFrame({"id": ID, "y": Y})))
    )
    with pytest.raises(CutlineError, match="holds the id"):
        joined(csv({"id": ID, "score": P}, index=True), csv({"case": ID[::-1], "y": Y[::-1]}, index=True))


def test_new_labels_replace_the_old():
    predictions = joined({"id": ID, "label": np.roll(Y, 1), "score": P}, {"id": ID, "label": Y})
    assert_binary(predictions)
    assert codes(predictions) == ["column_replaced"]


def test_a_file_for_each_model_and_a_folder_of_parts(tmp_path):
    first = pd.DataFrame({"id": ID, "y": Y, "score": P})
    second = pd.DataFrame({"id": ID, "prob": OTHER_P})[::-1]
    for other in (second, second.rename(columns={"prob": "score"}).assign(y=Y[::-1])):
        predictions = load(read_files([file(csv(first), "champion.csv"), file(parquet(other), "challenger.parquet")]))
        assert names(predictions) == ["champion", "challenger"]
        assert_array_equal([predictions.truth, *(model.score for model in predictions.models)], [Y, P, OTHER_P])
    files = [file(csv(first.drop(columns="y")), "a.csv"), file(csv(second), "b.csv")]
    assert load(read_files(files, file({"id": ID, "y": Y}))).rows == ROWS
    assert refusal(read_files([file(csv(first)), file(csv(first.assign(y=np.roll(Y, 1))))])).code == "truths_differ"
    first.assign(region=FEATURES["region"]).to_parquet(tmp_path / "parts", partition_cols=["region"])
    model = cutline.evaluate(tmp_path / "parts", group="region").to_dict()["models"][0]
    assert (model["metrics"]["auc"], len(model["segments"])) == (approx(metrics.roc_auc_score(Y, P)), 3)


def test_a_dot_that_may_group_thousands_is_a_question():
    amounts = (AMOUNT * 50).round(-1).astype(int) - 9000
    text = csv({"y": Y, "score": [f"{abs(amount):,}".replace(",", ".") for amount in amounts]}, sep=";")
    assert refusal(text).option == refusal(text.replace(";", "\t")).option == "decimal"
    assert_array_equal(load(table(text, decimal=",")).models[0].score, abs(amounts))
    assert_array_equal(load(csv({"y": Y, "score": P + 1}, float_format="%.3f")).models[0].score, (P + 1).round(3))


def test_summary_and_hidden_sheets_are_passed_over_and_merged_cells_are_filled():
    book = openpyxl.load_workbook(
        io.BytesIO(
            workbook(
                summary={"model": ["a", "b"], "score": [0.7, 0.8]},
                old={"label": Y, "score": Q},
                cases={"ward": np.repeat(["east", "west"], 30), "outcome": Y, "s100b": P},
            )
        )
    )
    book["old"].sheet_state = "hidden"
    book["cases"].merge_cells("A2:A31")
    book.save(stream := io.BytesIO())
    assert_binary(predictions := load(stream.getvalue()))
    assert predictions.table.frame["ward"].value_counts().tolist() == [30, 30]


@pytest.mark.parametrize(
    ("encoding", "no", "yes"), [("gbk", "阴性", "阳性"), ("big5", "陰性", "陽性"), ("cp1251", "здоров", "болен")]
)
def test_an_encoding_is_named_when_guessed_and_can_be_given(encoding, no, yes):
    data = csv({"label": worded(Y, no, yes), "score": P}).encode(encoding)
    assert table(data).notes[0].code == "encoding_guessed"
    assert load(table(data, encoding=encoding), positive=yes).classes == (yes, no)
    with pytest.raises(CutlineError, match="no text encoding"):
        table(data, encoding="hex")


def test_names_keep_their_punctuation_and_their_zeros():
    labels = ("<18", "C++", "A+", "A-", ".NET")
    columns = {f"{role}_{label}": values for label in labels for role, values in (("true", Y), ("score", P))}
    assert load(columns).classes == labels
    languages = np.array([".NET", "C++", "C"])
    assert_allclose(load({"y": languages[K], **per_class("prob_{}", languages)}).models[0].score, PROBABILITIES)
    assert load(parquet(pd.DataFrame({"y": worded(Y, b"no", b"yes").tolist(), "score": P}))).classes == ("yes", "no")
    frame = pd.DataFrame({"y": Y, "score": P, "agent": ["007", "7", "012"] * 20})
    segments = cutline.evaluate(frame, group="agent").to_dict()["models"][0]["segments"]
    assert sorted(segment["name"] for segment in segments) == ["007", "012", "7"]


def test_yes_and_no_predicted_for_two_words():
    data = {"Status": worded(Y, "LOST", "WON"), "RF_Predicted": DECISION == 1}
    assert refusal(data).option == "positive"
    assert_array_equal(load(data, positive="WON").models[0].predicted, DECISION)
    assert refusal(data, positive="LOST").code == "labels_differ"


def test_refusals_name_the_cause():
    assert (
        refusal({"Run": ["a", "b"], "Predictions": [str(DECISION.tolist())] * 2, "Labels": [str(Y.tolist())] * 2}).code
        == "list_cells"
    )
    assert refusal({"Id": ID, "Linear": ESTIMATE, "Lasso": OTHER_ESTIMATE, "Ours": AMOUNT}).code == "which_truth_if_any"


def test_low_scores_can_be_positive():
    frame = pd.DataFrame({"bad": Y, "credit_score": (800 - 400 * P).round()})
    options = {"truth": "bad", "lower_is_positive": "credit_score"}
    review = cutline.evaluate(frame, choose="cost", cost_fn=3, **options)
    costs = {
        cutoff: 3 * (Y[frame.credit_score > cutoff]).sum() + (1 - Y[frame.credit_score <= cutoff]).sum()
        for cutoff in sorted(frame.credit_score)
    }
    chosen = review.metrics.iloc[0]
    assert (chosen.threshold, chosen.auc) == (
        min(costs, key=costs.get),
        approx(metrics.roc_auc_score(Y, -frame.credit_score)),
    )
    assert f"is {chosen.threshold:g} or less" in words(review.to_html())
    assert cutline.evaluate(frame, threshold=chosen.threshold, **options).metrics.tp.iloc[0] == chosen.tp
    assert review.thresholds().query("tp == @chosen.tp and fp == @chosen.fp").threshold.tolist() == [chosen.threshold]


def test_plain_notes_on_odd_scores():
    def noted(columns, **options):
        return [note["code"] for note in cutline.evaluate(pd.DataFrame(columns), **options).to_dict()["notes"]]

    assert noted({"y": Y, "score": 0.4}) == ["constant_scores"]
    assert noted({"y": [1, 0, 1, 0], "score": [0.9, 0.7, 0.5, 0.1]}, choose="cost") == ["tied_thresholds"]
    assert noted({"y": K, **per_class("p{}", range(3), PROBABILITIES / 2)}) == ["sum_not_one"]
    assert noted({"y": Y, "prob_0": Q / 2, "prob_1": P}) == ["sum_not_one"]


@pytest.mark.slow
def test_input_past_a_limit_is_refused_by_that_limit(monkeypatch):
    nested = "\n".join(json.dumps({"y": 1, "extra": {f"k{row}": 1}}) for row in range(limits.COLUMNS))
    assert refusal(nested).code == "too_many_columns"
    assert refusal(",".join(["1"] * 10**6)).code == "too_many_columns"
    labels = {f"{role}_t{index}": values for index in range(1001) for role, values in (("true", Y), ("score", P))}
    assert refusal(labels).code == "too_many_labels"
    monkeypatch.setattr(limits, "ROWS", 1000)
    assert refusal(gzip.compress(b"1,0\n" * 2000)).code == "too_many_rows"
