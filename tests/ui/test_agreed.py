"""What the list of what was agreed does to the settings."""

import pytest

from cutline.text.messages import CutlineError
from cutline.ui.session.actions import ACTIONS
from tests.analysis.test_agreed import labels_frame
from tests.data import binary_frame
from tests.ui.visits import newcomer, upload


@pytest.fixture
def workspace():
    return upload(newcomer(), binary_frame())


def after(workspace, action, value):
    ACTIONS[action](workspace, "", value)
    return workspace.settings.changed


def test_a_line_is_a_requirement_and_a_promise_makes_it_a_limit_too(workspace):
    text = "fpr <= 30%"
    written = {"require": (text,)}
    promised = written | {"min_specificity": 0.7, "confidence": 0.95}
    assert after(workspace, "agree", text) == written
    assert after(workspace, "agree", text) == written
    assert after(workspace, "promise", text) == promised
    assert after(workspace, "unpromise", text) == written
    assert after(workspace, "promise", text) == promised
    assert after(workspace, "disagree", text) == {}
    assert after(workspace, "disagree", text) == {}


def test_a_refused_line_and_an_impossible_promise_change_nothing(workspace):
    after(workspace, "agree", "auc > 0.7")
    for text in ("nonsense > 1", "recall >= 90", "recall_gap < 0.1"):
        with pytest.raises(CutlineError):
            after(workspace, "agree", text)
    assert after(workspace, "promise", "auc > 0.7") == {"require": ("auc > 0.7",)}


def test_a_promise_loses_no_earlier_limit(workspace):
    ACTIONS["set"](workspace, "min_recall", "80")
    after(workspace, "agree", "recall>=0.6")
    assert after(workspace, "promise", "recall>=0.6")["require"] == ("recall>=0.6", "recall >= 0.8")


def test_a_rate_without_a_label_limits_every_label():
    workspace = upload(newcomer(), labels_frame())
    assert after(workspace, "agree", "recall >= 80%") == {"min_recall": 0.8}
    assert after(workspace, "disagree", "min_recall") == {}


@pytest.mark.parametrize("name", ["prevalence", "max_reviewed", "min_recall"])
def test_a_share_in_a_percent_box_is_queried(workspace, name):
    with pytest.raises(CutlineError, match=r"For 90%, enter 90\..*0\.9%"):
        ACTIONS["set"](workspace, name, "0.9")
    ACTIONS["set"](workspace, name, "0.9%")
    assert getattr(workspace.settings, name) == 0.009
