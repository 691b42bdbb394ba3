"""Figures that reach a reader through the JSON or a report, against values that are worked out here."""

import re
from itertools import combinations
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics

import cutline
from tests.core.cases import every_matrix, pair_outcomes
from tests.data import SAMPLES, binary_frame, counts_at
from tests.screen import NUMBER, fraud_sample, numbers_in, shown


@pytest.mark.parametrize("rule", [{"threshold": 0.8}, {"threshold": 0.8, "cost_fn_column": "one"}, {"choose": "cost"}])
def test_the_ranges_of_cost_and_saving_are_those_of_the_rows(rule):
    frame = binary_frame(6000).assign(one=1)
    volume = 50_000
    text = shown("report", frame, score="score_a", cost_fn=4, volume=volume, **rule).text
    flagged = frame.score_a >= numbers_in(text, "is # or more")[0]
    truth = frame.label == 1
    cost = 4 * (truth & ~flagged) + (~truth & flagged)
    for pattern, per_row in (("the cost is # to #", cost), ("doing nothing is # to #", 4 * truth - cost)):
        low, high = numbers_in(text, pattern)
        margin = 1.96 * volume * per_row.sem()
        assert 0.92 * margin < (high - low) / 2 < 1.25 * margin
        assert (low + high) / 2 == approx(volume * per_row.mean(), abs=0.3 * margin)


def test_totals_and_savings_follow_the_volume_and_the_prevalence():
    frame = binary_frame()
    cells = counts_at(frame, 0.4)
    hits, alarms = 2000 * cells["tp"] / frame.label.sum(), 8000 * cells["fp"] / (1 - frame.label).sum()
    cost = 7 * (2000 - hits) + 2 * alarms
    text = shown("report", frame, threshold=0.4, cost_fn=7, cost_fp=2, prevalence=0.2, volume=10_000).text
    found = numbers_in(text, r"catches about # of the # .*? misses #, raises # false alarms and costs about #")
    # Each is rounded to the leading digit of its margin, but keeps two digits.
    assert found == [round(hits, -1), 2000, round(2000 - hits, -1), round(alarms, -2), round(cost, -2)]
    assert numbers_in(text, r"against flagging nothing\s+#") == [round(14_000 - cost, -2)]
    assert numbers_in(text, r"against flagging all\s+#") == [16_000 - round(cost, -2)]


def test_three_models_get_delongs_tests_and_holms_adjustment():
    frame = binary_frame(200)
    frame["score_c"] = (frame.score_a + np.random.default_rng(1).random(200) / 2) / 2
    truth, raw = frame.label.to_numpy() == 1, []
    for first, second in combinations(("score_a", "score_b", "score_c"), 2):
        gaps = pair_outcomes(truth, frame[first].to_numpy()) - pair_outcomes(truth, frame[second].to_numpy())
        variance = gaps.mean(1).var(ddof=1) / gaps.shape[0] + gaps.mean(0).var(ddof=1) / gaps.shape[1]
        raw.append(2 * stats.norm.sf(abs(gaps.mean()) / variance**0.5))
    order = np.argsort(raw)
    adjusted = np.maximum.accumulate(np.take(raw, order) * [3, 2, 1])[np.argsort(order)]
    found = cutline.evaluate(frame).to_dict()["comparisons"]
    assert [each["p_value"] for each in found] == approx(raw)
    assert [each["p_holm"] for each in found] == approx(adjusted)
    assert adjusted != approx(raw)


@pytest.mark.parametrize("prevalence", [None, 0.004, 0.4])
def test_the_cheaper_model_changes_at_the_stated_cost_ratio(prevalence):
    frame = pd.read_csv(SAMPLES / "synthetic_fraud.csv")
    truth = frame.actual == "fraud"
    share = prevalence or truth.mean()

    def least_cost(model, miss):
        fpr, tpr, _ = metrics.roc_curve(truth, frame[model])
        return (miss * share * (1 - tpr) + (1 - share) * fpr).min()

    text = fraud_sample(prevalence=f"{100 * prevalence}%" if prevalence else "").page("compare").text
    claims = re.findall(rf"“(model_.)” is cheaper when a miss costs (less|more) than {NUMBER} false", text)
    assert len(claims) == 2
    for model, side, ratio in claims:
        other, ratio = "model_a" if model == "model_b" else "model_b", float(ratio.replace(",", ""))
        inside = ratio * {"less": 0.98, "more": 1.02}[side]
        assert least_cost(model, inside) < least_cost(other, inside)
        assert least_cost(model, ratio) == approx(least_cost(other, ratio), rel=0.003)


def test_the_decision_curve_is_the_net_benefit():
    frame = binary_frame()
    page = shown("calibration", frame, score="score_a")
    for name, scores in (("score_a", frame.score_a), ("flag all", np.ones(len(frame)))):
        trace = page.trace("Decision curve", name)
        for threshold, benefit in zip(trace["x"], trace["y"], strict=True):
            cells = counts_at(frame.assign(score_a=scores), threshold)
            assert benefit == approx((cells["tp"] - cells["fp"] * threshold / (1 - threshold)) / 400, abs=1e-4)


def test_the_calibration_figures_are_those_of_ten_equal_bins():
    frame = binary_frame(2000)
    bins = frame.groupby((frame.score_a * 10).astype(int))
    predicted, observed = bins.score_a.mean(), bins.label.mean()
    page = shown("calibration", frame, score="score_a", cost_fn=3)
    dots = page.trace("Reliability", "observed")
    assert (dots["x"], dots["y"]) == (approx(list(predicted)), approx(list(observed)))
    error = np.average(abs(predicted - observed), weights=bins.size())
    assert page.numbers(r"Calibration error\s+#") == approx([error], abs=5e-4)
    assert page.numbers(r"Threshold from the costs\s+#") == [0.25]


@pytest.mark.parametrize("prevalence", [None, 0.02])
def test_a_segments_cost_weighs_each_class_as_the_whole_file_does(prevalence):
    frame = binary_frame(1000)
    frame.loc[(frame.label == 1) & (frame.index % 3 == 0), "region"] = "north"
    own, truth, flagged = frame.label.mean(), frame.label == 1, frame.score_a >= 0.5
    share = prevalence or own
    frame["weight"] = np.where(truth, share / own, (1 - share) / (1 - own))
    frame["cost"] = 6 * (truth & ~flagged) + 2 * (~truth & flagged)
    review = cutline.evaluate(frame.iloc[:, :5], group="region", cost_fn=6, cost_fp=2, prevalence=prevalence)
    for segment, (_, rows) in zip(review.to_dict()["models"][0]["segments"], frame.groupby("region"), strict=True):
        cost, cells = segment["cost_per_row"], counts_at(rows, 0.5)
        assert cost["value"] == approx(np.average(rows.cost, weights=rows.weight))
        assert 0.6 * cost["value"] < cost["low"] < cost["value"] < cost["high"] < 1.6 * cost["value"]
        wilson = stats.binomtest(cells["fp"], cells["fp"] + cells["tn"]).proportion_ci(method="wilson")
        assert (segment["fpr"]["low"], segment["fpr"]["high"]) == approx(wilson)


@pytest.mark.parametrize(("no", "yes"), [(0, 1), ("no", "yes")])
def test_decisions_give_the_matrix_that_scikit_learn_gives(no, yes):
    frame = binary_frame()
    decided = (frame.score_a > 0.6).astype(int)
    table = pd.DataFrame({"actual": frame.label.map({0: no, 1: yes}), "predicted": decided.map({0: no, 1: yes})})
    found = cutline.evaluate(table).metrics.iloc[0]
    assert list(found[["tn", "fp", "fn", "tp"]]) == list(metrics.confusion_matrix(frame.label, decided).ravel())


def test_each_class_is_ranked_by_its_own_column():
    frame = pd.read_csv(SAMPLES / "digits.csv")
    found = cutline.evaluate(frame[frame.columns[::-1]]).to_dict()["models"][0]
    for each in found["classes"]:
        truth, scores = frame.label == int(each["name"]), frame[f"prob_{each['name']}"]
        assert each["auc"] == approx(metrics.roc_auc_score(truth, scores))
        assert each["average_precision"] == approx(metrics.average_precision_score(truth, scores))
    assert found["metrics"]["auc_ovr_macro"] == approx(
        metrics.roc_auc_score(
            frame.label, frame.filter(like="prob").apply(lambda row: row / row.sum(), axis=1), multi_class="ovr"
        ),
        abs=1e-5,
    )


def test_each_label_is_ranked_by_its_own_column():
    frame = pd.read_csv(SAMPLES / "synthetic_topics.csv")
    for each in cutline.evaluate(frame).to_dict()["models"][0]["classes"]:
        truth, scores = frame[f"true_{each['name']}"], frame[f"score_{each['name']}"]
        assert each["auc"] == approx(metrics.roc_auc_score(truth, scores))
        assert each["recall"] == approx(metrics.recall_score(truth, scores >= 0.5))


def test_the_threshold_table_holds_every_matrix():
    frame = binary_frame(80)
    table = cutline.evaluate(frame, cost_fn=3).thresholds()
    wanted = np.array(list(every_matrix(frame.label.to_numpy() == 1, frame.score_a.to_numpy())))
    assert table[["threshold", "tp", "fp", "fn", "tn"]].to_numpy() == approx(wanted)
    assert table.cost_per_row.to_numpy() == approx((wanted[:, 2] + 3 * wanted[:, 3]) / 80)


def test_the_ranges_of_accuracy_and_of_the_mean_error():
    digits, diabetes = (pd.read_csv(SAMPLES / f"{name}.csv") for name in ("digits", "diabetes"))
    right = int((digits.filter(like="prob").to_numpy().argmax(axis=1) == digits.label).sum())
    wilson = stats.binomtest(right, len(digits)).proportion_ci(method="wilson")
    found = shown("report", digits).numbers("expect #% to #%")
    assert found == approx(100 * np.array(wilson), abs=0.051)
    errors = abs(diabetes.pred_ridge - diabetes.actual)
    margin = NormalDist().inv_cdf(0.975) * errors.sem()
    found = shown("report", diabetes).numbers("average miss of # to #")
    assert found == approx([errors.mean() - margin, errors.mean() + margin], abs=0.051)
