"""What the app's controls and uploads do to a visitor's settings."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.analysis.options import Options
from cutline.ui.session import loading
from cutline.ui.session.actions import ACTIONS
from tests.data import binary_frame, counts_at
from tests.ui.visits import download, labels_frame, newcomer, upload

VERSION_1 = {
    "format": "cutline-settings",
    "version": 1,
    "reading": {"sheet": None, "decimal": None, "truth_sheet": None, "join_on": []},
    "roles": {"task": "binary", "truth": ["label"], "score": ["score_a"], "predicted": [], "weight": None}
    | {"positive": "1", "score_is": "positive"},
    "settings": {"threshold": None, "thresholds": {"score_a": "0.3"}, "choose": None, "goal": "f1", "cost_fn": 7.0}
    | {"unit": "€", "min_recall": 0.5, "group": "region", "model": "score_a", "focus": "x"},
}


@pytest.fixture
def workspace():
    return upload(newcomer(), binary_frame())


def counts(result):
    return {cell: getattr(result.measured.point, cell) for cell in ("tp", "fp", "fn", "tn")}


def decisions(workspace, name="decisions.csv"):
    return pd.read_csv(io.BytesIO(download(workspace, name)))


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("cost_fn", "0,5", 0.5),
        ("cost_fn", "$10", 10),
        ("cost_fn", "１２", 12),
        ("volume", "1,000,000", 1e6),
        ("prevalence", "5%", 0.05),
        ("min_recall", "92,5", 0.925),
    ],
)
def test_numbers_are_read_as_people_type_them(workspace, name, text, value):
    ACTIONS["set"](workspace, name, text)
    assert getattr(workspace.settings, name) == value


def test_a_box_in_percent_is_refused_in_percent(workspace):
    with pytest.raises(cutline.CutlineError, match="100") as refusal:
        ACTIONS["set"](workspace, "min_recall", "150")
    assert "fraction" not in str(refusal.value)


@pytest.mark.parametrize(("saving", "origin"), [("keep", "given"), ("again", "chosen")])
def test_the_settings_file_keeps_the_threshold_or_chooses_again(workspace, saving, origin):
    ACTIONS["goal"](workspace, "score_a", "cost")
    ACTIONS["select"](workspace, "saving", saving)
    stranger = newcomer("diabetes")
    loading.load_settings(stranger, download(workspace, "cutline-settings.json").encode())
    later = upload(stranger, binary_frame(seed=1))
    assert later.binary.rule.origin == origin
    assert ("chosen_again" in [each.code for each in later.remarks]) == (saving == "again")


def test_names_and_the_reports_options_reach_the_report_and_the_settings_file(workspace):
    ACTIONS["threshold"](workspace, "score_a", "0.3")
    for action, name, value in [
        ("rename", "score_a", "Champion"),
        ("rename", "1", "sick"),
        ("set", "title", "May"),
        ("set", "notes", "Checked twice"),
        ("set", "include_rows", "on"),
    ]:
        ACTIONS[action](workspace, name, value)
    assert "as “sick” when “score_a” (“Champion”) is 0.3 or more" in download(workspace, "review.html")
    saved = Options.from_json(download(workspace, "cutline-settings.json").encode())
    assert (saved.roles.names, saved.report) == ({"score_a": "Champion", "1": "sick"}, workspace.options.report)
    assert (saved.report.title, saved.report.include_rows) == ("May", True)


def test_a_version_1_file_opens_whole(workspace, tmp_path):
    content = json.dumps(VERSION_1).encode()
    options = loading.load_settings(workspace, content).options
    assert (options.screen.goal, options.screen.focus, options.roles.score) == ("f1", "x", ("score_a",))
    assert options.settings.changed == {"thresholds": {"score_a": 0.3}, "cost_fn": 7, "unit": "€"} | {
        "min_recall": 0.5,
        "group": "region",
        "model": "score_a",
    }
    (tmp_path / "old.json").write_bytes(content)
    assert cutline.evaluate(binary_frame(), settings=tmp_path / "old.json").metrics.threshold.tolist() == [0.3]


def test_a_settings_file_applies_as_far_as_it_fits_and_names_the_rest():
    workspace = upload(newcomer(), binary_frame().rename(columns={"score_a": "score_new", "region": "area"}))
    workspace = loading.load_settings(workspace, json.dumps(VERSION_1).encode())
    assert (workspace.settings.cost_fn, workspace.settings.group) == (7, None)
    assert set(workspace.remarks[0].values["names"]) == {"score_a", "region"}


def test_clearing_one_models_threshold_leaves_the_others(workspace):
    settings = {"format": "cutline-settings", "version": 2, "settings": {"threshold": 0.3}}
    loading.load_settings(workspace, json.dumps(settings).encode())
    ACTIONS["threshold"](workspace, "score_a", "")
    assert [result.rule.value for result in workspace.evaluation.models] == [0.5, 0.3]
    ACTIONS["threshold"](workspace, "score_a", "0.7")
    ACTIONS["threshold"](workspace, "score_b", "")
    assert [result.rule.value for result in workspace.evaluation.models] == [0.7, 0.5]


def test_a_threshold_can_flag_nothing_in_either_direction(workspace):
    for role in ("score", "lower_is_positive"):
        ACTIONS["role"](workspace, "score_a", role)
        ACTIONS["threshold"](workspace, "score_a", "none")
        assert workspace.binary.measured.point.flagged == 0


def test_one_labels_goal_leaves_the_other_labels_alone():
    workspace = upload(newcomer(), labels_frame().drop(columns=["pred_art", "pred_law"]))
    ACTIONS["set"](workspace, "cost_fn", "9")
    ACTIONS["goal"](workspace, "law", "cost")
    art, law = workspace.evaluation.leading.rule.labels
    assert (art.value, art.origin, law.origin) == (0.5, "default", "chosen")
    assert law.value < 0.5
    ACTIONS["goal"](workspace, "art", "f1")
    ACTIONS["goal"](workspace, "art", "")
    assert [rule.value for rule in workspace.evaluation.leading.rule.labels] == [0.5, law.value]


def test_one_classs_goal_leaves_the_multiclass_decisions_and_the_other_classes_alone():
    workspace = newcomer("digits")
    ACTIONS["matrix"](workspace, "1 8", "50")
    before = workspace.evaluation.leading.measured.decided
    ACTIONS["set"](workspace, "focus", "1")
    ACTIONS["goal"](workspace, workspace.binary.ranking.name, "cost")
    assert workspace.binary.rule.origin == "chosen"
    assert np.array_equal(workspace.evaluation.leading.measured.decided, before)
    ACTIONS["set"](workspace, "focus", "2")
    assert workspace.binary.rule.origin == "default"


def test_deciding_by_cost_leaves_a_classs_threshold_alone():
    workspace = newcomer("digits")
    name = workspace.binary.ranking.name
    ACTIONS["threshold"](workspace, name, "0.2")
    ACTIONS["matrix"](workspace, "1 8", "50")
    ACTIONS["set"](workspace, "choose", "cost")
    assert workspace.evaluation.leading.rule.by_cost
    assert workspace.binary.rule.value == 0.2


def test_recalibration_keeps_a_threshold_that_was_set(workspace):
    ACTIONS["threshold"](workspace, "score_a", "0.76")
    for value in ("on", ""):
        ACTIONS["set"](workspace, "recalibrate", value)
        assert workspace.binary.rule.origin == "given"
        assert (workspace.binary.model.raw is not None) == (value == "on")
        assert counts(workspace.binary) == counts_at(binary_frame(), 0.76)


def test_each_download_gives_the_rule_that_it_names(workspace):
    ACTIONS["set"](workspace, "cost_fn", "20")
    ACTIONS["threshold"](workspace, "score_a", "0.76")
    recommended = float(workspace.recommendation.rule.shown)
    assert recommended < 0.5
    for name, threshold in (("decisions.csv", 0.76), ("recommended-decisions.csv", recommended)):
        rows = decisions(workspace, name)
        assert rows["decision"].tolist() == (rows["score_a"] >= threshold).astype(int).tolist()


@pytest.mark.parametrize(("action", "leading"), [("set", "score_a"), ("slide", "score_b")])
def test_the_cheapest_model_leads_but_is_not_swapped_under_a_slider(action, leading):
    workspace = upload(newcomer(), binary_frame()[["label", "score_b", "score_a"]])
    ACTIONS[action](workspace, "cost_fn", "5")
    assert workspace.binary.model.name == leading
    saved = download(workspace, "cutline-settings.json").encode()
    assert loading.load_settings(workspace, saved).binary.model.name == leading
