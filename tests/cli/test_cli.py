import html
import json
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from pytest import approx
from sklearn import metrics

import cutline
from cutline.analysis.evaluation import Evaluation
from cutline.analysis.metrics import METRICS
from cutline.analysis.options import ReportOptions
from cutline.analysis.settings import Settings
from cutline.cli.group import cutline as command
from cutline.outputs.course.handout import course_html
from cutline.outputs.document import document
from cutline.outputs.report.document import report_html
from cutline.text import Translator
from tests.data import SAMPLES, binary_frame, counts_at

AVERAGES = " ".join(
    f"{rate}_{kind}" for rate in ("precision", "recall", "f1") for kind in ("micro", "macro", "weighted")
)
KEYS = {
    "breast_cancer": """threshold tp fp fn tn accuracy error_rate balanced_accuracy precision recall specificity npv f1
        f_beta mcc kappa flagged_share auc auc_ci_low auc_ci_high partial_auc average_precision break_even rank_loss
        rank_loss_all_pairs cost_per_row probability_cost normalized_cost cost_curve_area brier log_loss net_benefit
        ks gini lr_positive lr_negative amount_recall calibration_slope calibration_in_the_large
        observed_over_expected""",
    "digits": f"""accuracy balanced_accuracy mcc kappa f1_of_macro_means auc_ovr_macro auc_hand_till log_loss
        cost_per_row {AVERAGES}""",
    "synthetic_topics": f"subset_accuracy hamming_loss auc_macro {AVERAGES}",
    "diabetes": """mae mbe mse rmse mape_percent mape_nonzero_percent rae rse r2 nrmse_std_pred nrmse_std_true
        nrmse_mean nrmse_range nrmse_iqr cost_per_row best_shift cost_per_row_shifted""",
}


def run(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def evaluated(*arguments):
    result = run("evaluate", *arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    binary_frame().to_csv("scores.csv", index=False)
    return "scores.csv"


def start_of_sample(name, rows=2000):
    """The name of a shorter copy of a sample, in the working directory."""
    lines = (SAMPLES / name).read_bytes().splitlines(keepends=True)
    Path(name).write_bytes(b"".join(lines[: rows + 1]))
    return name


@pytest.mark.parametrize("sample", KEYS)
def test_each_task_has_its_promised_keys_and_a_readable_table(sample):
    found = evaluated(SAMPLES / f"{sample}.csv")
    assert set(found["models"][0]["metrics"]) == set(KEYS[sample].split())
    assert set(found["models"][0]["metrics"]) - METRICS.keys() <= {"auc_ci_low", "auc_ci_high"}
    assert found.keys() >= {"format", "task", "rows", "rows_left_out", "positive", "notes", "models", "comparisons"}
    assert found["models"][0]["name"] in run("evaluate", SAMPLES / f"{sample}.csv", "--lang", "zh").stdout


def test_options_reach_the_numbers(file):
    frame = binary_frame()
    found = evaluated(file, "--threshold", 0.4, "--cost-fn", 7, "--cost-tn=-1", "--prevalence", 0.1, "--max-fpr", 0.2)
    own, counts = found["models"][0]["metrics"], counts_at(frame, 0.4)
    fnr, fpr = counts["fn"] / frame.label.sum(), counts["fp"] / (1 - frame.label).sum()
    assert {cell: own[cell] for cell in counts} == counts
    assert own["cost_per_row"] == approx(0.1 * fnr * 7 + 0.9 * (fpr - (1 - fpr)))
    assert own["precision"] == approx(0.1 * (1 - fnr) / (0.1 * (1 - fnr) + 0.9 * fpr))
    assert own["net_benefit"] == approx((counts["tp"] - counts["fp"] * 0.4 / 0.6) / len(frame))
    assert own["partial_auc"] == approx(metrics.roc_auc_score(frame.label, frame.score_a, max_fpr=0.2))
    difference = metrics.roc_auc_score(frame.label, frame.score_a) - metrics.roc_auc_score(frame.label, frame.score_b)
    assert found["comparisons"][0]["auc_difference"] == approx(difference)


def test_segments_agree_with_scikit_learn(file):
    segments = evaluated(file, "--group", "region")["models"][0]["segments"]
    for segment, (name, rows) in zip(segments, binary_frame().groupby("region"), strict=True):
        assert (segment["name"], segment["size"]) == (name, len(rows))
        assert segment["auc"]["value"] == approx(metrics.roc_auc_score(rows.label, rows.score_a))
        assert segment["recall"]["value"] == approx(metrics.recall_score(rows.label, rows.score_a >= 0.5))


def test_numeric_segments_are_binned_and_hold_every_row():
    frame = pd.read_csv(SAMPLES / "diabetes.csv")
    segments = cutline.evaluate(frame, group="bmi").to_dict()["models"][0]["segments"]
    lowest = frame[frame.bmi < float(segments[0]["name"].removeprefix("< "))]
    assert sum(each["size"] for each in segments) == len(frame)
    assert segments[0]["rmse"]["value"] == approx(metrics.root_mean_squared_error(lowest.actual, lowest.pred_ridge))


def test_a_capacity_in_cases_is_the_same_limit_as_its_share(file):
    limits = (["--max-flagged", 0.1], ["--max-flagged-count", 500, "--volume", 5000])
    by_share, by_count = (evaluated(file, "--choose", "f1", *each)["models"][0]["metrics"] for each in limits)
    assert by_share == by_count
    assert 0.08 < by_share["flagged_share"] <= 0.1


def test_each_label_has_its_own_threshold():
    frame = pd.read_csv(SAMPLES / "synthetic_topics.csv")
    labels = evaluated(SAMPLES / "synthetic_topics.csv", "--threshold-for", "travel=0.1")["models"][0]["classes"]
    assert [each["threshold"] for each in labels] == [0.5, 0.5, 0.5, 0.5, 0.1]
    assert labels[-1]["f1"] == approx(metrics.f1_score(frame.true_travel, frame.score_travel >= 0.1))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--truth labl", "labl"),
        ("--cost-fn=-1", "cost of a miss"),
        ("--prevalence 5", "prevalence"),
        ("--threshold nan", "threshold"),
        ("--threshold 0.5 --choose f1", "not both"),
        ("--choose cost --min-recall 0.99 --max-flagged 0.01", "recall of at least 99%, at most 1% flagged"),
        ("--positive 7", "Pass --positive"),
        ("--group nowhere", "nowhere"),
        ("--model c", "no model"),
        ("--threshold-for c=0.2", "threshold for “c”"),
        ("--settings scores.csv", "not a Cutline settings file"),
        ("--save-settings scores.csv", "overwrite"),
    ],
)
def test_a_refusal_is_one_clear_message_and_status_2(file, arguments, message):
    result = run("evaluate", file, *arguments.split())
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr


def test_saved_settings_give_the_same_review_and_options_override_them(file):
    options = ["--score", "score_b", "--threshold", "inf", "--cost-fn", 3, "--group", "region"]
    first = evaluated(file, *options, "--save-settings", "settings.json")
    assert evaluated(file, "--settings", "settings.json") == first
    assert evaluated(file, "--settings", "settings.json", "--choose", "f1")["models"][0]["metrics"]["tp"] > 0


def test_a_version_1_settings_file_still_loads(file):
    sample = start_of_sample("synthetic_fraud.csv", 4000)
    settings = Path(__file__).parents[1] / "fixtures" / "settings_v1.json"
    found = evaluated(sample, "--settings", settings)
    options = "--choose cost --cost-fn 200 --cost-fp 5 --prevalence 0.005 --max-flagged-count 4000 --group channel"
    wanted = evaluated(sample, *options.split(), "--threshold-for", "model_b=0.6", "--volume", "1e6")
    assert found["notes"].pop(0)["code"] == "chosen_again"
    assert found == wanted


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "version 3"),
        ({"settings": {"cost_fn": "lots"}}, "cost_fn"),
        ({"roles": {"colour": 1}}, "colour"),
    ],
)
def test_a_bad_settings_file_names_its_fault(file, change, message):
    Path("bad.json").write_text(json.dumps({"format": "cutline-settings", "version": 1} | change))
    assert message in run("evaluate", file, "--settings", "bad.json").stderr


def test_the_notebook_call_gives_the_commands_results(file):
    review = cutline.evaluate(binary_frame(), choose="cost", cost_fn=5, positive=1)
    assert review.to_dict() == evaluated(file, "--choose", "cost", "--cost-fn", 5)
    assert review.thresholds()["cost_per_row"].min() == approx(review.metrics.loc["score_a", "cost_per_row"])


def arguments_in(report):
    return shlex.split(html.unescape(re.findall(r'class="cl-code">(.*?)</p>', report)[-1]))[2:]


def test_the_command_in_a_report_makes_the_same_report(file):
    options = [
        "--choose",
        "f1",
        "--cost-tn=-1",
        "--unit",
        "$",
        "--volume",
        9000,
        "--title",
        "It's <b>",
        "--model",
        "score_b",
    ]
    assert run("report", file, "-o", "first.html", *options).exit_code == 0
    first = Path("first.html").read_text(encoding="utf-8")
    assert run("report", *arguments_in(first)).exit_code == 0
    assert Path("review.html").read_text(encoding="utf-8") == first


@pytest.mark.parametrize("name", ["synthetic_fraud.csv", "synthetic_topics.csv"])
def test_the_command_runs_when_the_app_settled_for_the_nearest_threshold(file, name):
    path = start_of_sample(name)
    limits = Settings(choose="cost", min_recall=0.99, max_flagged=0.01)
    in_app = Evaluation(cutline.evaluate(path)._evaluation.rows, limits)
    assert in_app.leading.conflicts
    arguments = arguments_in(report_html(in_app, ReportOptions(), Translator("en")))
    assert run("report", *arguments).exit_code == 0
    repeated = evaluated(path, *arguments[3:])["models"][0]
    shown = document(in_app, Translator("en"))["models"][0]
    assert repeated["rule"] == shown["rule"]
    # The command gives the rule's own number, and the app reports the lowest score that it flags.
    assert repeated["metrics"] | {"threshold": None} == shown["metrics"] | {"threshold": None}


def test_a_failed_write_leaves_an_existing_report_untouched(file, monkeypatch):
    def fail(_descriptor):
        raise OSError(28, "No space left on device")

    Path("review.html").write_text("last month's")
    monkeypatch.setattr("os.fsync", fail)
    result = run("report", file, "-o", "review.html")
    assert (result.exit_code, Path("review.html").read_text()) == (2, "last month's")
    assert "No space left" in result.stderr
    assert {path.name for path in Path().iterdir()} == {"scores.csv", "review.html"}


def test_a_value_that_fills_most_of_a_column_is_a_segment_of_its_own():
    frame = binary_frame().assign(refund=[0] * 340 + list(range(1, 61)))
    segments = cutline.evaluate(frame, group="refund").to_dict()["models"][0]["segments"]
    assert [each["size"] for each in segments] == [340, 19, 20, 21]


def test_settings_that_do_not_take_effect_say_so(file):
    def codes(*arguments):
        return [each["code"] for each in evaluated(*arguments)["notes"]]

    assert "thresholds_unused" in codes(SAMPLES / "digits.csv", "--threshold", 0.9)
    assert "constraints_unmet" in codes(SAMPLES / "synthetic_topics.csv", "--min-recall", 0.99)
    assert codes(file, "--choose", "cost", "--min-recall", 0.7, "--min-precision", 0.7) == [
        "limits_binding",
        "constraints_unmet",
    ]
    assert run("evaluate", file, "--threshold-for", "1=0.9").exit_code == 2


def test_the_table_opens_with_the_decision_per_period(file):
    options = file, "--choose", "cost", "--cost-fn", 500, "--unit", "€", "--volume", 1e6
    cost = evaluated(*options)["models"][0]["metrics"]["cost_per_row"] * 1e6
    assert re.search(f"per month .* costs €{cost:,.0f}", run("evaluate", *options).stdout, re.S)


def test_a_mistyped_command_is_not_taken_for_a_file(file):
    assert "No such command 'evalute'" in run("evalute", file).stderr


def test_the_course_is_written_in_the_language_asked_for(file):
    assert run("course", "-o", "course.html", "--lang", "zh").exit_code == 0
    assert Path("course.html").read_text(encoding="utf-8") == course_html("zh")
