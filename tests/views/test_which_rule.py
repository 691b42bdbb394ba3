"""Each claim says which rule, and which model, it is about."""

import io
import json
import re
import shlex
import sqlite3
from contextlib import closing

import pandas as pd
import pytest
from click.testing import CliRunner

import cutline
from cutline.analysis.settings import SETTINGS, Settings, option_of
from cutline.cli.group import cutline as command
from cutline.outputs.report.command import setting_options
from tests import tables
from tests.screen import Page, csv, shown, visitor_with
from tests.views.oracles import least_cost

TWO_MODELS = tables.two_models()
ONE_MODEL = tables.one_model()


def flagged_by(sql, frame):
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("predictions", database, index=False)
        return (pd.read_sql(sql, database).decision.astype(int) == 1).tolist()


def test_the_menu_beside_the_rule_chooses_the_database():
    visitor = visitor_with(ONE_MODEL)
    assert visitor.page("decide").control("set", "sql_dialect").value == "portable"
    page = visitor.set(sql_dialect="mariadb").page("decide")
    assert page.control("set", "sql_dialect").value == "mariadb"
    assert "p.`score` >=" in page.styled("code")[0]


def test_decide_gives_the_sql_and_the_rows_of_both_rules_each_under_its_name():
    visitor = visitor_with(ONE_MODEL, threshold=0.8, cost_fn=4)
    page = visitor.page("decide")
    thresholds = {"recommended rule": page.numbers("is # or more")[0], "rule in use": 0.8}
    for name, threshold in thresholds.items():
        section = page.html[page.html.index(f"The {name} for “score”") :]
        expected = (ONE_MODEL.score >= threshold).tolist()
        sql = Page(section).styled("code")[0]
        assert flagged_by(sql, ONE_MODEL) == expected
        download = visitor.download(Page(section).control("download").name)
        assert (pd.read_csv(io.BytesIO(download)).decision == 1).tolist() == expected


def test_decide_gives_one_rule_once_the_recommended_one_is_in_use():
    page = shown("decide", ONE_MODEL, recommend=True, cost_fn=4)
    assert "which is in use" in page.text
    assert page.text.count("FROM predictions") == 1


def test_a_poor_threshold_brings_no_offer_of_the_model_that_is_worse_at_its_best():
    assert least_cost(TWO_MODELS, 4, score="score_new") < least_cost(TWO_MODELS, 4, score="score_old")
    poor = {"cost_fn": 4, "thresholds": {"score_new": 0.95}}
    assert "Use “score_old”" not in shown("decide", TWO_MODELS, model="score_new", **poor).text
    assert shown("decide", TWO_MODELS, model="score_old", **poor).button("Use “score_new”").value == "score_new"


@pytest.mark.parametrize(
    ("page", "frame", "options", "claim_basis", "table_basis"),
    [
        ("compare", TWO_MODELS, {"cost_fn": 4}, "at its own best threshold", "at its rule in use"),
        ("multiclass", tables.multiclass(models=("old_", "new_")), {}, "at its rule in use", "at its rule in use"),
        (
            "regression",
            tables.regression().assign(predicted_high=lambda frame: frame.actual + 30),
            {"cost_under": 4},
            "with no shift",
            "with no shift",
        ),
    ],
    ids=["binary", "multiclass", "regression"],
)
def test_a_comparison_says_at_which_rules_it_takes_the_models(page, frame, options, claim_basis, table_basis):
    screen = shown(page, frame, **options)
    assert claim_basis in screen.paragraph("” (costs|makes) .* than “")
    assert table_basis in screen.table("^Models .")[0][0]


@pytest.mark.parametrize("shift", [0, 25])
def test_a_shift_that_was_set_is_not_called_best(shift):
    frame = tables.regression()[["actual"]].assign(predicted=lambda frame: frame.actual + frame.index % 7)
    options = {"cost_under": 4, "thresholds": {"predicted: shift": shift}}
    page = shown("regression", frame, **options)
    assert page.trace("Cost by shift", "Shift in use")["x"] == [shift]
    assert "not fitted here" in page.text
    assert not re.search("[Bb]est shift|No shift of", page.html)


def test_a_verdict_on_recalibrated_scores_names_them_as_such():
    frame = ONE_MODEL.assign(score=ONE_MODEL.score**4)
    visitor = visitor_with(frame, recalibrate=True, require=["brier<=0.5"])
    assert "“score (recalibrated)”" in visitor.page("calibration").styled("lead")[0]
    assert "“score (recalibrated)” passes" in visitor.page("report").text
    assert "“score” is poorly calibrated" in shown("calibration", frame).text


def test_a_saved_recalibration_is_not_said_to_be_fitted_here():
    line = {"score: intercept": 0.5, "score: slope": 2}
    assert "cross-fitted" in shown("calibration", ONE_MODEL, recalibrate=True).text
    text = shown("calibration", ONE_MODEL, recalibrate=True, thresholds=line).text
    assert "not fitted here" in text
    assert "cross-fitted" not in text


def test_the_reports_command_repeats_a_labels_own_goal(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = tables.multilabel()
    (tmp_path / "scores.csv").write_bytes(csv(frame))
    visitor = visitor_with(frame, goals={"law": "f1"})
    report = visitor.report()
    assert "chosen for highest F1" in report.text
    arguments = shlex.split(report.paragraph("^cutline report").replace("-o review.html", ""))[2:]
    again = json.loads(CliRunner().invoke(command, ["evaluate", *arguments, "--json"]).stdout)
    assert again["models"] == visitor.results()["models"]
    assert again["models"] != cutline.evaluate(frame).to_dict()["models"]


@pytest.mark.parametrize("name", SETTINGS)
def test_every_setting_is_repeated_in_words_that_the_command_takes(name):
    setting = SETTINGS[name]
    examples = {
        "flag": True,
        "column": "a b",
        "text": "-a",
        "numbers": (0.2, -3.0),
        "texts": ("recall>=0.5", "auc>=0.7"),
        "by_name": {"a=b": "f1" if name == "goals" else 0.25},
        "matrix": {"cat": {"dog": 2.0}},
    }
    value = setting.choices[-1] if setting.choices else examples.get(setting.kind, 0.75)
    words = shlex.split(" ".join(setting_options(Settings(**{name: value}))))
    parsed = command.get_command(None, "evaluate").make_context("evaluate", ["scores.csv", *words]).params
    given = parsed[option_of(name).removeprefix("--").replace("-", "_")]
    expected = {
        "threshold": "0.75",
        "by_name": ("a=b=f1",) if name == "goals" else ("a=b=0.25",),
        "matrix": json.dumps(value),
    }
    assert given == expected.get(setting.kind, value)
