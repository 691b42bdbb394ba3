"""Every page on every kind of data, without a browser: each shows results or says why it cannot."""

from dataclasses import replace

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.settings import Settings
from cutline.intake.read import read_frame
from cutline.options import Options, Screen
from cutline.ui import navigation, panels, server
from cutline.ui.dataset import Intake, Upload, attempt
from cutline.ui.locations import ROOT
from cutline.ui.samples import SAMPLES, sample
from cutline.ui.store import STORE, Workspace
from tests.data import odd_tables

PAGES = [name for name in (*navigation.MAIN_PAGES, *navigation.TASK_PAGES) if name not in ("learn", "glossary")]


@pytest.fixture
def shown(monkeypatch):
    """What the pages send to the browser."""
    sent = []
    monkeypatch.setattr(panels, "_COMPONENT", lambda data, **_: sent.append(data["content"]))
    return sent


def opened(dataset, settings, language="en"):
    workspace = Workspace("tester", dataset, settings)
    STORE.put(workspace)
    app = AppTest.from_file(server.SCRIPT, default_timeout=60)
    app.session_state["owner"], app.session_state["workspace"] = workspace.owner, workspace.id
    app.session_state["language"] = language
    return app.run(), workspace


def visit(app, name):
    app.switch_page(str(ROOT / "pages" / f"{name}.py")).run()
    assert not app.exception, (name, app.exception[0].stack_trace, app.exception[0].message)
    return app


def assert_every_page_speaks(app, shown):
    titles = set()
    for name in PAGES:
        shown.clear()
        titles.add(visit(app, name).title[0].value)
        assert shown or (app.info and app.button), name
    assert len(titles) == len(PAGES)


@pytest.mark.parametrize("name", SAMPLES)
def test_every_page_on_every_sample(name, shown):
    assert_every_page_speaks(opened(*sample(name), "zh")[0], shown)


@pytest.mark.parametrize("name", odd_tables())
def test_every_page_on_odd_data_with_impossible_limits(name, shown):
    frame, options = odd_tables()[name]
    dataset = attempt(Intake(Upload(name, read_frame(frame, name)), roles=Options().overridden(options).roles))
    assert_every_page_speaks(opened(dataset, Settings(min_recall=0.99, max_flagged=0.01, prevalence=0.2))[0], shown)


def test_a_setting_made_on_one_page_shows_on_the_others(shown):
    app, workspace = opened(*sample("synthetic_fraud"))
    visit(app, "decide").number_input(key="setting_prevalence_en").set_value(0.5).run()
    app.number_input(key="setting_cost_fn_en").set_value(-3).run()
    assert any("cannot be less" in each["html"] for each in shown)
    assert (workspace.settings.prevalence, workspace.settings.cost_fn) == (0.005, 10)
    visit(app, "explore")
    assert [each["state"]["prevalence"] for each in shown if "state" in each][-1] == 0.005


def test_once_loaded_no_page_or_setting_sorts_the_rows_again(shown, monkeypatch):
    app, workspace = opened(*sample("synthetic_fraud"))
    assert_every_page_speaks(app, shown)
    monkeypatch.setattr("metrics_core.ranked.Ranked.of", pytest.fail)
    monkeypatch.setattr("metrics_core.delong.Placements.of", pytest.fail)
    workspace.settings = replace(workspace.settings, cost_fn=77, prevalence=0.02, choose="cost", min_recall=0.9)
    assert_every_page_speaks(app, shown)


def test_using_one_labels_recommendation_leaves_the_other_labels_alone(shown):
    dataset, _ = sample("synthetic_topics")
    app, workspace = opened(dataset, Settings(thresholds={"sport": 0.2}, cost_fn=9))
    workspace.screen = Screen(focus="travel")
    next(each for each in visit(app, "decide").button if "Use this threshold" in each.label).click().run()
    thresholds = [each.value for each in workspace.evaluation.in_focus.policy]
    assert thresholds[:4] == [0.5, 0.5, 0.2, 0.5]
    assert thresholds[4] < 0.3


def test_subset_accuracy_follows_one_labels_threshold_there_and_back():
    rows = sample("synthetic_topics")[0].rows
    data = rows.data
    for threshold in (0.2, 0.7, 0.3, 0.2):
        flagged = data.models[0].score >= [0.5, 0.5, threshold, 0.5, 0.5]
        found = Evaluation(rows, Settings(thresholds={"sport": threshold})).in_focus.measured.metrics["subset_accuracy"]
        assert found == (flagged == data.truth).all(axis=1).mean()


def test_decisions_are_not_segmented_by_themselves_unless_asked(shown):
    frame = pd.DataFrame({"y_true": [0, 1, 1, 0] * 50, "y_pred": [0, 1, 0, 1] * 50})
    app, _ = opened(attempt(Intake(Upload("two", read_frame(frame, "two")))), Settings())
    visit(app, "segments")
    assert not any("Where “" in each.get("html", "") for each in shown)
    app.selectbox(key="setting_group_en").set_value("y_pred").run()
    assert any("Where “y_pred”" in each.get("html", "") for each in shown)
