"""What an upload takes over from the one before it, and what it never does."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from cutline.analysis.options import Options
from cutline.analysis.settings import Settings
from cutline.ui.session import loading
from cutline.ui.session.actions import ACTIONS
from tests.data import binary_frame
from tests.ui.visits import as_file, download, newcomer, remarks, upload

MAY = binary_frame().drop(columns="score_b")
JUNE = binary_frame(seed=1).drop(columns="score_b")


def auc(workspace):
    return workspace.binary.measured.metrics["auc"]


def with_rule(frame=MAY):
    workspace = upload(newcomer(), frame, "may.csv")
    ACTIONS["set"](workspace, "cost_fn", "6")
    ACTIONS["threshold"](workspace, "score_a", "0.3")
    return workspace


def numbers_frame(bias, level=100):
    random = np.random.default_rng(0)
    actual = random.normal(level, 20, 200)
    return pd.DataFrame({"actual": actual, "predicted": actual + random.normal(bias, 3, 200)})


@pytest.mark.parametrize(
    ("action", "name", "value"),
    [
        ("option", "lower_is_positive", "score_a"),
        ("option", "positive", "0"),
        ("option", "decimal", "."),
        ("option", "encoding", "cp1252"),
        ("role", "size", "weight"),
        ("role", "region", "split"),
        ("role", "region", "cluster"),
        ("rename", "score_a", "Champion"),
        ("set", "group", "region"),
        ("set", "title", "May"),
    ],
)
def test_the_next_upload_is_read_as_a_newcomers_would_be(action, name, value):
    may, june = (frame.assign(size=np.arange(400) % 3 + 1) for frame in (MAY, JUNE))
    earlier = upload(newcomer(), may)
    ACTIONS[action](earlier, name, value)
    assert earlier.intake.options != Options()
    later = upload(earlier, june)
    assert later.options == Options()
    assert auc(later) == pytest.approx(roc_auc_score(JUNE.label, JUNE.score_a))
    assert remarks(later) == []


@pytest.mark.parametrize("starts_afresh", [False, True])
def test_new_predictions_wait_for_their_own_truth_and_then_take_the_costs(starts_afresh):
    earlier = upload(newcomer(), MAY[["id", "score_a"]], "may.csv")
    earlier = loading.load_truth(earlier, as_file(MAY[["id", "label"]], "truth.csv"))
    ACTIONS["set"](earlier, "cost_fn", "6")
    if starts_afresh:
        ACTIONS["afresh"](earlier, "", "")
    waiting = upload(earlier, JUNE[["id", "score_a"]])
    assert waiting.pending.intake.truth is None
    later = loading.load_truth(waiting, as_file(JUNE[["id", "label"]], "truth.csv"))
    assert auc(later) == pytest.approx(roc_auc_score(JUNE.label, JUNE.score_a))
    assert later.settings.cost_fn == (1 if starts_afresh else 6)


def test_one_line_names_what_is_still_carried_and_one_click_undoes_it():
    earlier = with_rule()
    ACTIONS["set"](earlier, "min_recall", "80")
    ACTIONS["set"](earlier, "require", "auc >= 0.7")
    later = upload(earlier, JUNE)
    assert remarks(later) == ["Kept from may.csv: the costs, the limits, the requirements, the rule in use."]
    ACTIONS["set"](later, "min_recall", "")
    ACTIONS["threshold"](later, "score_a", "0.4")
    assert remarks(later) == ["Kept from may.csv: the costs, the requirements."]
    ACTIONS["role"](later, "score_a", "lower_is_positive")
    ACTIONS["afresh"](later, "", "")
    assert (later.settings, remarks(later)) == (Settings(), [])
    assert later.binary.model.sign == -1
    assert earlier.settings.cost_fn == 6


@pytest.mark.parametrize("frame", [MAY, JUNE], ids=["the same rows", "other rows"])
def test_a_chosen_threshold_is_carried_as_given_under_the_files_own_name(frame):
    earlier = with_rule()
    ACTIONS["rename"](earlier, "score_a", "Champion")
    ACTIONS["goal"](earlier, "Champion", "cost")
    rule = upload(earlier, frame).binary.rule
    assert (rule.origin, rule.shown) == ("given", earlier.binary.rule.shown)


def test_a_recalibrated_rule_is_the_same_rule_on_the_next_file():
    earlier = with_rule()
    ACTIONS["set"](earlier, "recalibrate", "on")
    later = upload(earlier, pd.concat([MAY, MAY[MAY.label == 0].assign(id=lambda rows: rows.id + "x")]))
    assert later.binary.measured.point.tp == earlier.binary.measured.point.tp
    assert later.binary.measured.point.fp == 2 * earlier.binary.measured.point.fp


def test_a_shift_is_carried_as_given():
    earlier = upload(newcomer(), numbers_frame(-8))
    ACTIONS["set"](earlier, "cost_under", "3")
    rule = upload(earlier, numbers_frame(8)).evaluation.leading.rule
    assert (rule.origin, rule.value) == ("given", earlier.evaluation.leading.rule.value)
    elsewhere = upload(earlier, numbers_frame(8, level=5000))
    assert elsewhere.evaluation.leading.rule.origin == "chosen"
    assert "another scale" in remarks(elsewhere)[1]


@pytest.mark.parametrize(
    ("frame", "why", "cost"),
    [
        (JUNE.rename(columns={"score_a": "score_z"}), "the models have other names", 6),
        (JUNE.assign(score_a=1000 * JUNE.score_a), "the predictions are on another scale", 6),
        (JUNE.assign(label=JUNE.label.map({1: "yes", 0: "no"})), "another class is positive", 1),
        (JUNE.rename(columns={"label": "y_true"}), "the truth is in another column", 1),
        (numbers_frame(0), "this is another kind of task", 1),
    ],
)
def test_a_rule_that_no_longer_fits_is_reported_as_dropped(frame, why, cost):
    later = upload(with_rule(), frame)
    assert later.settings == Settings(cost_fn=cost)
    assert remarks(later)[-1] == f"The rule of may.csv was dropped, because {why}."
    assert "the rule in use" not in remarks(later)[0]


def test_a_rule_is_dropped_when_the_scores_run_the_other_way():
    workspace = with_rule()
    ACTIONS["role"](workspace, "score_a", "lower_is_positive")
    assert workspace.settings.thresholds == {}
    assert remarks(workspace) == ["The rule that was set has been dropped, because the scores run the other way."]
    ACTIONS["threshold"](workspace, "score_a", "0.3")
    later = upload(workspace, JUNE)
    assert later.settings.thresholds == {}
    assert "the scores run the other way" in remarks(later)[1]


def test_only_the_rule_of_a_model_that_is_gone_is_dropped():
    earlier = with_rule(binary_frame())
    ACTIONS["threshold"](earlier, "score_b", "0.6")
    later = upload(earlier, JUNE)
    assert later.settings.thresholds == {"score_a": 0.3}
    assert ["“score_b” was dropped" in text for text in remarks(later)] == [False, True]


@pytest.mark.parametrize("is_removed", [False, True])
def test_a_settings_file_reads_the_next_upload_and_only_that(is_removed):
    author = upload(newcomer(), MAY)
    ACTIONS["role"](author, "score_a", "lower_is_positive")
    reader = loading.load_settings(newcomer(), download(author, "cutline-settings.json").encode())
    if is_removed:
        ACTIONS["remove_settings"](reader, "", "")
    first = upload(reader, JUNE)
    assert first.binary.model.sign == (1 if is_removed else -1)
    assert upload(first, JUNE).binary.model.sign == 1
