"""Splits, folds, clusters, promises and next month's data, through the Python call."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics

import cutline
from tests.core.cases import every_matrix
from tests.data import SAMPLES, binary_frame, counts_at
from tests.outputs.test_report import words
from tests.views.test_numbers import numbers_in

LOANS = SAMPLES / "synthetic_loans.csv"


def codes(found):
    return [each["code"] for each in found["notes"]]


def cheapest(frame, miss, truth="label", score="score_a"):
    matrices = every_matrix(frame[truth].to_numpy() == 1, frame[score].to_numpy())
    return min(matrices, key=lambda row: row[2] + miss * row[3])[0]


def split_frame(names=("train", "validation", "test")):
    return binary_frame(900).assign(split=np.resize(names, 900))


@pytest.mark.parametrize(
    "names", [("train", "validation", "test"), ("Training", "DEV", "hold-out"), ("训练集", "验证集", "测试集")]
)
def test_validation_chooses_and_test_measures(names):
    frame = split_frame(names)
    review = cutline.evaluate(frame, choose="cost", cost_fn=4)
    found, parts = review.to_dict(), [frame[frame.split == name] for name in names]
    model, threshold = found["models"][0], cheapest(parts[1], 4)
    assert (found["rows"], found["split"]["chosen_on"], found["split"]["measured_on"]) == (300, *names[1:])
    assert (model["metrics"]["threshold"], model["new_data"]["method"]) == (threshold, "split")
    assert model["new_data"]["metrics"] == model["metrics"] == model["parts"][2]["metrics"]
    for side, rows in zip(model["parts"], parts, strict=True):
        assert counts_at(rows, threshold).items() <= side["metrics"].items()
        assert side["metrics"]["auc"] == approx(metrics.roc_auc_score(rows.label, rows.score_a))
    text = words(review.to_html())
    assert f"Chosen on the “{names[1]}” rows and measured on the “{names[2]}” rows" in text
    [shown] = numbers_in(text, "is # or more")
    assert [counts_at(rows, shown) for rows in parts[1:]] == [counts_at(rows, threshold) for rows in parts[1:]]


@pytest.mark.parametrize(
    ("values", "measured", "chosen", "note"),
    [
        (("train", "test"), "test", "train", "chosen_on_training_rows"),
        (("train", "val"), "val", "train", "chosen_on_training_rows"),
        (("train", "test", "external"), "test", "train", "split"),
        (("train", "test", None), "test", "train", "rows_in_no_part"),
        (("train",), "train", "train", "measured_on_training_rows"),
    ],
)
def test_other_splits(values, measured, chosen, note):
    found = cutline.evaluate(split_frame(values), choose="f1").to_dict()
    assert (found["split"]["measured_on"], found["split"]["chosen_on"]) == (measured, chosen)
    assert note in codes(found)


def test_a_split_that_is_unclear_is_never_pooled_in_silence():
    assert cutline.evaluate(binary_frame().assign(is_test=[0, 0, 0, 1] * 100)).to_dict()["rows"] == 100
    numbered = split_frame((0, 1, 2))
    assert "split_unclear" in codes(cutline.evaluate(numbered).to_dict())
    assert codes(cutline.evaluate(numbered, no_split=True).to_dict()) == []
    assert cutline.evaluate(numbered, split="split", measure_on="2").to_dict()["rows"] == 300
    for frame, options in ((numbered, {"split": "split"}), (split_frame().assign(subset=["train", "test"] * 450), {})):
        with pytest.raises(cutline.CutlineError, match="Which"):
            cutline.evaluate(frame, **options)


@pytest.mark.parametrize("sample", ["digits", "diabetes", "synthetic_topics"])
def test_every_task_is_measured_on_its_test_rows_and_in_each_fold(sample):
    frame = pd.read_csv(SAMPLES / f"{sample}.csv")
    thirds = np.arange(len(frame)) % 3
    alone = [cutline.evaluate(frame[thirds == each]).to_dict()["models"][0]["metrics"] for each in range(3)]
    review = cutline.evaluate(frame.assign(set=np.take(["train", "val", "test"], thirds)))
    assert review.to_dict()["models"][0]["metrics"] == alone[2]
    assert "Measured on the “test” rows" in words(review.to_html())
    review = cutline.evaluate(frame.assign(fold=thirds))
    assert [each["metrics"] for each in review.to_dict()["models"][0]["folds"]] == alone
    assert "The 3 folds" in words(review.to_html())


def test_overfitting_is_named_for_the_model_that_has_it():
    review = cutline.evaluate(LOANS)
    assert [each["overfitted"] for each in review.to_dict()["models"]] == [True, False]
    loans = pd.read_csv(LOANS).groupby("split")
    aucs = loans.apply(lambda rows: metrics.roc_auc_score(rows.outcome == "default", rows.prob_forest))
    found = numbers_in(words(review.to_html()), "AUC is # on the “train” rows, but # on")
    assert found == approx([aucs["train"], aucs["test"]], abs=5e-4)


def test_each_fold_is_decided_by_the_others():
    frame = binary_frame().assign(fold=np.arange(400) % 4 + 9)
    review = cutline.evaluate(frame, choose="cost", cost_fn=3)
    model = review.to_dict()["models"][0]
    thresholds = [cheapest(frame[frame.fold != fold], 3) for fold in range(9, 13)]
    counts = pd.DataFrame(map(counts_at, [rows for _, rows in frame.groupby("fold")], thresholds)).sum()
    assert [each["metrics"]["threshold"] for each in model["folds"]] == thresholds
    assert list(model["fold_spread"]["threshold"].values()) == approx(np.quantile(thresholds, [0, 0.5, 1]))
    assert counts.to_dict().items() <= model["new_data"]["metrics"].items()
    assert model["metrics"]["threshold"] == cheapest(frame, 3)
    found = numbers_in(words(review.to_html()), "an estimated # of .*? costs about #")
    assert found == [counts.tp, round(counts.fp + 3 * counts.fn, -1)]


def test_each_labels_threshold_is_cross_fitted():
    frame = pd.read_csv(SAMPLES / "synthetic_topics.csv").head(300).assign(fold=np.arange(300) % 3)
    truth = frame.filter(like="true_")
    decided = truth * 0
    for name in truth:
        for fold, rows in frame.groupby("fold"):
            score = name.replace("true", "score")
            decided.loc[rows.index, name] = 1 * (rows[score] >= cheapest(frame[frame.fold != fold], 1, name, score))
    found = cutline.evaluate(frame, choose="cost").to_dict()["models"][0]["new_data"]["metrics"]
    assert found["subset_accuracy"] == approx(metrics.accuracy_score(truth, decided))
    assert found["f1_micro"] == approx(metrics.f1_score(truth, decided, average="micro"))
    own = cutline.evaluate(frame.drop(columns="fold"), choose="cost").to_dict()["models"][0]
    assert 1 < own["new_data"]["metrics"]["hamming_loss"] / own["metrics"]["hamming_loss"] < 1.3


def test_with_neither_the_estimate_leads_and_a_set_threshold_is_not_resampled(monkeypatch):
    review = cutline.evaluate(binary_frame(), choose="cost", cost_fn=3)
    model = review.to_dict()["models"][0]
    estimate, own = (400 * each["metrics"]["cost_per_row"] for each in (model["new_data"], model))
    assert (model["new_data"]["method"], model["outlook"]["cost"]) == ("bootstrap", approx(estimate))
    assert own < estimate < 1.2 * own
    found = numbers_in(words(review.to_html()), "(?s)On new cases .*? costs about #.*? own rows.*? costs #")
    assert found == approx([round(estimate), own])
    monkeypatch.setattr("cutline.analysis.tasks.binary.result.bootstrap_choice", pytest.fail)
    found = cutline.evaluate(binary_frame(), threshold=model["metrics"]["threshold"], cost_fn=3).to_dict()
    assert (found["models"][0]["new_data"], codes(found)) == (None, ["threshold_fits_rows"])


@pytest.mark.parametrize("sample", ["breast_cancer", "digits", "diabetes", "synthetic_topics"])
def test_copies_of_a_row_add_no_certainty_once_they_are_a_cluster(sample):
    frame = pd.read_csv(SAMPLES / f"{sample}.csv").rename_axis("patient_id").reset_index()
    frame["site"] = np.resize(list("abc"), len(frame))
    copies = pd.concat([frame] * 4)
    group = "site" if sample in ("breast_cancer", "diabetes") else None
    once, naive, honest = (
        cutline.evaluate(data, group=group, **options).to_dict()
        for data, options in ((frame, {}), (copies, {}), (copies, {"cluster": "patient_id"}))
    )

    def widths(value):
        if isinstance(value, dict):
            value.pop("count", None)  # bins of equal count are cut elsewhere among copies
            ends = value.get("interval", value)
            is_interval = {"low", "high"} <= ends.keys() <= {"low", "high", "value"} and ends["low"] is not None
            return [ends["high"] - ends["low"]] if is_interval else widths(list(value.values()))
        return [width for each in value for width in widths(each)] if isinstance(value, list) else []

    wanted = np.array(widths(once["models"]))
    ratios = widths(honest["models"]) / wanted
    assert (ratios.min() > 0.9, np.median(ratios)) == (True, approx(1, abs=0.03))
    assert np.median(np.array(widths(naive["models"])) / wanted) == approx(0.5, abs=0.03)
    for ours, theirs in zip(honest["comparisons"], once["comparisons"], strict=True):
        assert ours["p_value"] == approx(theirs["p_value"], rel=0.02)
    assert ["repeated_ids" in codes(each) for each in (once, naive, honest)] == [False, True, False]


def test_doubts_about_the_rows_are_noted():
    frame = split_frame().assign(patient=np.arange(900) // 4, amount=np.arange(900) % 70, n=2)
    assert "clusters_shared" in codes(cutline.evaluate(frame, cluster="patient").to_dict())
    assert "few_clusters" in codes(cutline.evaluate(frame, cluster="region").to_dict())
    assert "weights_as_counts" in codes(cutline.evaluate(frame, weight="amount").to_dict())
    assert "weights_as_counts" not in codes(cutline.evaluate(frame, weight="n").to_dict())


def test_a_promise_is_stated_with_its_price_and_a_plain_limit_with_its_risk():
    frame, options = binary_frame(1000), {"score": "score_a", "choose": "cost", "min_recall": 0.9}
    plain, promised = cutline.evaluate(frame, **options), cutline.evaluate(frame, **options, confidence=0.95)
    assert "about as likely missed as met" in words(plain.to_html())
    assert "on new data is at least" not in words(plain.to_html())
    own, other = promised.metrics.iloc[0], plain.metrics.iloc[0]
    floors = [stats.beta.ppf(0.05, own.tp - less, own.fn + less + 1) for less in (0, 1)]
    assert floors[0] >= 0.9 > floors[1]
    text = words(promised.to_html())
    assert "With 95% confidence, recall on new data is at least 90%" in text
    assert "as likely missed" not in text
    found = numbers_in(text, "For that certainty.*?raises # false.*?plain choice.*?raises #")
    assert found == [own.fp, other.fp]
    assert "limits_binding" not in codes(cutline.evaluate(frame, **options | {"min_recall": 0.3}).to_dict())


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (binary_frame(60), {"min_recall": 0.9}, f"29 rows of “1”.* {29 - binary_frame(60).label.sum()} more"),
        (binary_frame(60), {"min_specificity": 0.99}, "299 rows that are not “1”"),
        (binary_frame(), {"min_recall": 0.85, "min_specificity": 0.8}, "would take about"),
        (binary_frame(), {"min_recall": 1}, "would not help"),
        (binary_frame().assign(w=0.5), {"min_recall": 0.5, "weight": "w"}, "fractional weights"),
        (split_frame(("train", "test")), {"min_recall": 0.5}, "training rows"),
    ],
)
def test_a_promise_that_cannot_be_made_is_refused(frame, options, message):
    with pytest.raises(cutline.CutlineError, match=message):
        cutline.evaluate(frame, choose="cost", confidence=0.95, **options)


def test_no_promise_is_printed_for_a_threshold_or_test_rows_that_do_not_bear_it():
    frame, limits = split_frame(), {"score": "score_a", "min_recall": 0.8, "confidence": 0.95}
    shifted = frame.assign(score_a=frame.score_a * np.where(frame.split == "test", 0.4, 1))
    for data, rule, note in ((shifted, {"choose": "cost"}, "contradicted"), (frame, {"threshold": 0.9}, "unproven")):
        review = cutline.evaluate(data, **limits, **rule)
        assert f"limits_{note}" in codes(review.to_dict())
        assert "on new data is at least" not in words(review.to_html())


def test_saved_settings_keep_the_threshold_unless_asked_to_choose_again(tmp_path):
    review, later = cutline.evaluate(binary_frame(), choose="cost", cost_fn=4), binary_frame(seed=1)
    review.save_settings(tmp_path / "keep.json")
    review.save_settings(tmp_path / "again.json", choose_again=True)
    kept, again = (cutline.evaluate(later, settings=tmp_path / f"{name}.json") for name in ("keep", "again"))
    assert kept.metrics.threshold.iloc[0] == kept.policy.threshold == review.policy.threshold
    assert again.metrics.threshold.iloc[0] == cheapest(later, 4) != kept.metrics.threshold.iloc[0]
    assert ["chosen_again" in codes(each.to_dict()) for each in (kept, again)] == [False, True]
