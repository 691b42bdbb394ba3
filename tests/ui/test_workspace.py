"""What the app's controls and uploads do to a visitor's settings."""

import json
import secrets

import pytest

import cutline
from cutline.analysis.options import Options
from cutline.intake.read import File
from cutline.text import Translator
from cutline.ui.http import downloads
from cutline.ui.session import loading
from cutline.ui.session.actions import ACTIONS
from cutline.ui.session.samples import sample
from cutline.ui.session.store import STORE
from tests.data import binary_frame

VERSION_1 = {
    "format": "cutline-settings",
    "version": 1,
    "reading": {"sheet": None, "decimal": None, "truth_sheet": None, "join_on": []},
    "roles": {"task": "binary", "truth": ["label"], "score": ["score_a"], "predicted": [], "weight": None}
    | {"positive": "1", "score_is": "positive"},
    "settings": {"threshold": None, "thresholds": {"score_a": "0.3"}, "choose": None, "goal": "f1", "cost_fn": 7.0}
    | {"unit": "€", "min_recall": 0.5, "group": "region", "model": "score_a", "focus": "x"},
}


def upload(workspace, frame, name="scores.csv"):
    return loading.load_predictions(workspace, [File(name, frame.to_csv(index=False).encode())])


def download(workspace, name):
    return downloads.download(name, workspace, Translator("en"))[1]


@pytest.fixture
def newcomer():
    return STORE.open(secrets.token_hex(), sample("synthetic_fraud"))


@pytest.fixture
def own(newcomer):
    return upload(newcomer, binary_frame())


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
def test_numbers_are_read_as_people_type_them(own, name, text, value):
    ACTIONS["set"](own, name, text)
    assert getattr(own.settings, name) == value


def test_a_box_in_percent_is_refused_in_percent(own):
    with pytest.raises(cutline.CutlineError, match="100") as refusal:
        ACTIONS["set"](own, "min_recall", "150")
    assert "fraction" not in str(refusal.value)


def test_next_months_file_is_judged_at_the_threshold_in_use(own):
    ACTIONS["set"](own, "cost_fn", "6")
    ACTIONS["best"](own, "score_a", "cost")
    later = upload(own, binary_frame(seed=1), "next.csv")
    assert later.settings.cost_fn == 6
    assert later.binary.rule.value == own.binary.rule.value
    assert (later.binary.rule.origin, later.remarks[0].code) == ("given", "settings_kept")
    assert ACTIONS["afresh"](later, "", "").settings == Options().settings


@pytest.mark.parametrize(("saving", "origin"), [("keep", "given"), ("again", "chosen")])
def test_the_settings_file_keeps_the_threshold_or_chooses_again(own, saving, origin):
    ACTIONS["best"](own, "score_a", "cost")
    ACTIONS["select"](own, "saving", saving)
    stranger = STORE.open(secrets.token_hex(), sample("digits"))
    loading.load_settings(stranger, download(own, "cutline-settings.json").encode())
    later = upload(stranger, binary_frame(seed=1))
    assert later.binary.rule.origin == origin
    assert ("chosen_again" in [each.code for each in later.evaluation.notes]) == (saving == "again")


def test_names_and_the_reports_options_reach_the_report_and_the_settings_file(own):
    ACTIONS["threshold"](own, "score_a", "0.3")
    for action, name, value in [
        ("rename", "score_a", "Champion"),
        ("rename", "1", "sick"),
        ("set", "title", "May"),
        ("set", "notes", "Checked twice"),
        ("set", "include_rows", "on"),
    ]:
        ACTIONS[action](own, name, value)
    assert "as “sick” when “score_a” (“Champion”) is 0.3 or more" in download(own, "review.html")
    saved = Options.from_json(download(own, "cutline-settings.json").encode())
    assert (saved.roles.names, saved.report) == ({"score_a": "Champion", "1": "sick"}, own.options.report)
    assert (saved.report.title, saved.report.include_rows) == ("May", True)


def test_a_version_1_file_opens_whole(own, tmp_path):
    content = json.dumps(VERSION_1).encode()
    options = loading.load_settings(own, content).options
    assert (options.screen.goal, options.screen.focus, options.roles.score) == ("f1", "x", ("score_a",))
    assert options.settings.changed == {"thresholds": {"score_a": 0.3}, "cost_fn": 7, "unit": "€"} | {
        "min_recall": 0.5,
        "group": "region",
        "model": "score_a",
    }
    (tmp_path / "old.json").write_bytes(content)
    assert cutline.evaluate(binary_frame(), settings=tmp_path / "old.json").metrics.threshold.tolist() == [0.3]


def test_a_settings_file_applies_as_far_as_it_fits_and_names_the_rest(newcomer):
    own = upload(newcomer, binary_frame().rename(columns={"score_a": "score_new", "region": "area"}))
    own = loading.load_settings(own, json.dumps(VERSION_1).encode())
    assert (own.settings.cost_fn, own.settings.group) == (7, None)
    assert set(own.remarks[0].values["names"]) == {"score_a", "region"}
