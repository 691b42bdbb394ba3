"""Requirements, pairs of models, periods and gaps, against SciPy and values that are worked out here."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import cutline
from tests.analysis.test_costs import class_rows, first_model
from tests.cli.test_cli import run
from tests.data import AWKWARD, SAMPLES, binary_frame, counts_at
from tests.outputs.test_report import words


def judged(frame, *rules, **options):
    return cutline.evaluate(frame, require=rules, **options).to_dict()["requirements"]


def test_a_requirement_passes_only_with_its_whole_interval():
    cells = counts_at(binary_frame(), 0.5)
    recall = cells["tp"] / (cells["tp"] + cells["fn"])
    low = stats.binomtest(cells["tp"], cells["tp"] + cells["fn"]).proportion_ci(method="wilson").low
    limits = low - 1e-4, low + 1e-4, recall - 0.02, recall + 1e-4
    found = judged(binary_frame(), *(f"recall >= {each}" for each in limits))
    assert [each["verdict"] for each in found] == ["pass", "unproven", "unproven", "fail"]
    assert found[0]["value"] == approx(recall)
    times = 1 + found[2]["more_rows"] / 400
    verdicts = [
        judged(binary_frame().assign(n=round(times * each)), found[2]["rule"], weight="n") for each in (0.6, 1.2)
    ]
    assert [each["verdict"] for [each] in verdicts] == ["unproven", "pass"]


def test_training_rows_and_undefined_values_never_pass():
    assert judged(binary_frame().assign(split="train"), "auc>=0.5")[0]["verdict"] == "unproven"
    assert judged(binary_frame(), "precision>=0", threshold=2)[0]["verdict"] == "unproven"


@pytest.mark.parametrize(
    ("sample", "rules"),
    [("digits", ["f1_macro>=0.5", "log_loss<=0"]), ("diabetes", ["r2>=0.1", "MAE at most 1"])],
)
def test_every_task_takes_requirements(sample, rules):
    assert [each["verdict"] for each in judged(SAMPLES / f"{sample}.csv", *rules)] == ["pass", "fail"]


def test_a_percent_sign_means_the_same_whatever_the_metrics_unit():
    assert judged(binary_frame(), "recall >= 57%")[0]["limit"] == approx(0.57)
    found = judged(SAMPLES / "diabetes.csv", "mape_percent <= 57%", "mape_percent <= 57")
    assert [each["limit"] for each in found] == [57, 57]


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("--require auc>=0.6", 0),
        ("--require auc>=0.92", 0),
        ("--require auc>=0.92 --strict", 1),
        ("--require auc>=0.6 --require auc>=0.99", 1),
        ("--require acu>=0.6", 2),
        ("--require recall>=90", 2),
        ("", 2),
    ],
)
def test_check_is_a_gate(tmp_path, options, status):
    binary_frame().to_csv(tmp_path / "scores.csv", index=False)
    assert run("check", tmp_path / "scores.csv", *options.split()).exit_code == status


def test_the_summary_for_a_pull_request_keeps_names_as_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    binary_frame().to_csv("scores.csv", index=False)
    run("check", "scores.csv", "--require", "auc>=0.6", "--name", f"score_a=@a|{AWKWARD}", "--summary", "pr.md")
    text = Path("pr.md").read_text(encoding="utf-8")
    assert "| AUC at least 0.6 |" in text
    assert not [each for each in ("<img", "](", "**b", "@a", "http://e") if each in text]


def test_two_models_decisions_are_compared_row_by_row():
    frame = binary_frame()
    [found] = cutline.evaluate(frame, cost_fn=5).to_dict()["comparisons"]
    wrong = [(frame[name] >= 0.5) != frame.label for name in ("score_a", "score_b")]
    differences = (1.0 * wrong[0] - wrong[1]) * np.where(frame.label, 5, 1)
    only = int((wrong[1] & ~wrong[0]).sum()), int((wrong[0] & ~wrong[1]).sum())
    interval = stats.norm.interval(0.95, differences.mean(), differences.sem())
    assert (found["cost_difference_ci_low"], found["cost_difference_ci_high"]) == approx(interval)
    assert (found["only_a_right"], found["only_b_right"]) == only
    assert found["mcnemar_p"] == approx(stats.binomtest(only[0], sum(only)).pvalue)


def test_regression_and_multiclass_models_are_compared_too():
    frame = pd.read_csv(SAMPLES / "diabetes.csv")
    [found] = cutline.evaluate(frame).to_dict()["comparisons"]
    test = stats.ttest_rel(*(abs(frame[found[side]] - frame.actual) for side in "ab"))
    assert (found["mae_difference_ci_low"], found["mae_difference_ci_high"]) == approx(test.confidence_interval())
    assert found["p_value"] == approx(test.pvalue)
    truth = class_rows(np.random.default_rng(0))[0].label
    frame = pd.DataFrame({"label": truth, "pred_a": truth.mask(truth.index < 30, "a"), "pred_b": truth.shift().bfill()})
    [found] = cutline.evaluate(frame).to_dict()["comparisons"]
    assert found["accuracy_difference"] == approx((frame.pred_a == truth).mean() - (frame.pred_b == truth).mean())


def dated(layout="%Y-%m-%d"):
    days = pd.Timestamp("2025-01-01") + pd.to_timedelta(np.arange(1200) // 10, "D")
    frame = binary_frame(1200).assign(date=days.strftime(layout) if layout else days)
    frame.loc[900:, ["label", "score_a"]] = np.c_[np.full(300, np.nan), frame.score_a[900:] ** 3]
    return frame


@pytest.mark.parametrize(
    "layout", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y 14:30", "%Y年%m月%d日", "%d %b %Y", "%Y%m%d", None]
)
def test_periods_hold_the_drift_also_where_the_truth_is_not_known_yet(layout):
    periods = first_model(dated(layout), score="score_a", time="date", every="month")["periods"]
    months = [rows for _, rows in dated().groupby(dated().date.str[:7])]
    edges = months[0].score_a.quantile(np.arange(1, 10) / 10)

    def shares(rows):
        return np.maximum(np.bincount(np.digitize(rows.score_a, edges), minlength=10), 0.5) / len(rows)

    for period, rows in zip(periods, months, strict=True):
        first, own = shares(months[0]), shares(rows)
        assert (period["rows"], period["psi"]) == (len(rows), approx((own - first) @ np.log(own / first)))
        assert period["metrics"]["flagged_share"] == approx((rows.score_a >= 0.5).mean())
    assert [each["drifted"] for each in periods] == [False, False, False, True]
    assert [each["metrics"]["tp"] for each in periods] == [counts_at(each, 0.5)["tp"] for each in months[:3]] + [None]


@pytest.mark.parametrize("cell", ["", "n/a", "timed out"])
def test_a_row_without_a_score_counts_in_no_period(cell):
    frame, broken = dated().astype({"score_a": str}), [5, 1000]
    frame.loc[broken, "score_a"] = cell
    found, clean = (
        first_model(each, score="score_a", time="date", every="month")["periods"]
        for each in (frame, frame.drop(broken))
    )
    assert found == clean


def test_rows_without_a_date_are_counted_in_a_note():
    frame = dated().head(900)
    found = cutline.evaluate(frame.assign(date=frame.date.mask(frame.index < 7)), time="date").to_dict()
    [note] = [each for each in found["notes"] if each["code"] == "rows_without_date"]
    assert re.findall(r"\d+", note["message"]) == ["7"]
    assert sum(each["rows"] for each in found["models"][0]["periods"]) == 893


def test_day_against_month_is_asked():
    frame = binary_frame().assign(date=["01/02/2025", "03/02/2025"] * 200)
    with pytest.raises(cutline.CutlineError, match="01/02/2025"):
        cutline.evaluate(frame, time="date")
    found = (first_model(frame, time="date", every="month", date_order=each)["periods"] for each in ("dmy", "mdy"))
    assert [[period["name"] for period in each] for each in found] == [["2025-02"], ["2025-01", "2025-03"]]


def test_gaps_between_crossed_groups():
    frame = binary_frame(2000).assign(age=["young", "old"] * 1000)
    cells = pd.DataFrame([counts_at(rows, 0.5) for _, rows in frame.groupby(["region", "age"])])
    flagged = (cells.tp + cells.fp) / cells.sum(axis=1)
    gaps = first_model(frame, group="region", cross="age")["gaps"]
    assert gaps["flagged_share_ratio"] == approx(flagged.min() / flagged.max())
    assert gaps["recall_gap"] == approx(np.ptp(cells.tp / (cells.tp + cells.fn)))
    assert gaps["fpr_gap"] == approx(np.ptp(cells.fp / (cells.fp + cells.tn)))


def test_what_credit_and_medicine_expect():
    frame = binary_frame()
    model, cells = first_model(frame), counts_at(frame, 0.5)
    positives, negatives = frame.score_a[frame.label == 1], frame.score_a[frame.label == 0]
    assert model["metrics"]["ks"] == approx(stats.ks_2samp(positives, negatives).statistic)
    for key, own, other in (("lr_positive", "tp", "fp"), ("lr_negative", "fn", "tn")):
        ratio = stats.contingency.relative_risk(cells[own], len(positives), cells[other], len(negatives))
        assert model["metrics"][key] == approx(ratio.relative_risk)
        assert list(model["intervals"][key].values()) == approx(ratio.confidence_interval(), rel=0.03)


def test_a_group_with_few_positives_is_still_judged_by_its_false_alarms():
    frame = binary_frame(6000)
    odd = (frame.label == 0) & (frame.index < 2000)
    frame.loc[odd, ["region", "score_a"]] = "west", 0.7
    review = cutline.evaluate(frame, score="score_a", group="region")
    assert review.to_dict()["models"][0]["segments_verdict"] == "poor"
    assert "“west”" in words(review.to_html()).partition("The threshold and the costs")[0]


def test_codes_are_not_binned_and_dates_give_no_all_clear():
    frame = dated().head(900).assign(store=101 + np.arange(900) % 25)
    assert len(first_model(frame, group="store")["segments"]) == 25
    assert first_model(frame, group="date")["segments_verdict"] != "good"


def test_one_confident_score_for_all_is_poorly_calibrated():
    frame = pd.DataFrame({"label": np.arange(800) < 312, "score": 0.955})
    assert first_model(frame)["calibration"]["verdict"] == "poor"


def test_a_labels_threshold_overrules_its_predicted_column():
    frame = pd.read_csv(SAMPLES / "synthetic_topics.csv")
    frame = frame.join((frame.filter(like="score_") > 0.5).rename(columns=lambda name: name.replace("score", "pred")))
    *_, travel = first_model(frame, thresholds={"travel": 0.1})["classes"]
    assert travel["tp"] + travel["fp"] == (frame.score_travel >= 0.1).sum()
