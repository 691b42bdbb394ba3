"""Every page on every kind of data, without a browser: each shows results or says why it cannot."""

import gc
import re
import weakref
from dataclasses import replace

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.options import Options, Screen
from cutline.analysis.settings import Settings
from cutline.intake.read import File
from cutline.ui.controls import navigation
from cutline.ui.http import server
from cutline.ui.locations import ROOT
from cutline.ui.session.actions import ACTIONS
from cutline.ui.session.dataset import Intake, attempt
from cutline.ui.session.samples import SAMPLES, sample
from cutline.ui.session.store import STORE
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit import panels
from tests.data import binary_frame, odd_tables


@pytest.fixture
def shown(monkeypatch):
    """What the pages send to the browser."""
    sent = []
    monkeypatch.setattr(panels, "_COMPONENT", lambda data, **_: sent.append(data["content"]))
    return sent


def loaded(frame, **options):
    return attempt(Intake((File("table", frame),), options=Options().overridden(options)))


def opened(dataset, language="en", **settings):
    workspace = Workspace("tester", dataset, dataset.options.overridden(settings))
    STORE.put(workspace)
    app = AppTest.from_file(server.SCRIPT, default_timeout=60)
    app.session_state["owner"], app.session_state["workspace"] = workspace.owner, workspace.id
    app.session_state["language"] = language
    return app.run(), workspace


def visit(app, name):
    app.switch_page(str(ROOT / "pages" / f"{name}.py")).run()
    assert not app.exception, (name, app.exception[0].stack_trace, app.exception[0].message)
    return app


def text_of(app, name, shown):
    shown.clear()
    visit(app, name)
    return re.sub(r"<script.*?</script>|<[^>]+>", " ", " ".join(each.get("html", "") for each in shown), flags=re.S)


def assert_every_page_speaks(app, shown):
    for name in navigation.WORK_PAGES:
        assert not re.search(r"\b(nan|inf|np)\b|\{\w+\}", text_of(app, name, shown)), name
        assert len(shown) > 1, name


@pytest.mark.parametrize("name", SAMPLES)
def test_every_page_on_every_sample(name, shown):
    assert_every_page_speaks(opened(sample(name), "zh")[0], shown)


@pytest.mark.parametrize("name", odd_tables())
def test_every_page_on_odd_data_with_impossible_limits(name, shown):
    frame, options = odd_tables()[name]
    app, _ = opened(loaded(frame, **options), min_recall=0.99, max_flagged=0.01, prevalence=0.2)
    assert_every_page_speaks(app, shown)


@pytest.mark.parametrize(
    ("name", "pages"),
    [
        ("synthetic_fraud", "data explore decide compare calibration segments report"),
        ("diabetes", "data regression segments report"),
    ],
)
def test_the_navigation_follows_the_data(name, pages):
    assert navigation.pages_for(Workspace("", sample(name), Options())) == pages.split()


def test_no_page_speaks_of_savings_until_costs_are_entered(shown):
    app, workspace = opened(loaded(binary_frame()))
    pages, money = (
        ("decide", "compare", "calibration", "report"),
        r"[Ss]aving|\bsaves?\b|costs (about )?\d|current costs",
    )
    assert [name for name in pages if re.search(money, text_of(app, name, shown))] == []
    ACTIONS["set"](workspace, "cost_fn", "$10")
    assert all(re.search(money, text_of(app, name, shown)) for name in pages)


def test_evicted_data_is_freed_whichever_page_was_open(shown, monkeypatch):
    apps, alive = [], []
    for name in ("data", "explore", "decide", "compare", "calibration", "segments", "report"):
        app, workspace = opened(loaded(binary_frame()), group="region")
        apps.append(visit(app, name))
        alive.append(weakref.ref(workspace.dataset.rows.data))
    del workspace
    monkeypatch.setattr(STORE, "idle_seconds", -1)
    STORE.expire()
    gc.collect()
    assert [each() for each in alive] == [None] * len(apps)


def test_once_loaded_no_page_or_setting_sorts_the_rows_again(shown, monkeypatch):
    app, workspace = opened(sample("synthetic_fraud"))
    assert_every_page_speaks(app, shown)
    monkeypatch.setattr("metrics_core.ranked.Ranked.of", pytest.fail)
    monkeypatch.setattr("metrics_core.delong.Placements.of", pytest.fail)
    workspace.settings = replace(workspace.settings, cost_fn=77, prevalence=0.02, choose="cost", min_recall=0.9)
    assert_every_page_speaks(app, shown)


def test_using_one_labels_recommendation_leaves_the_other_labels_alone():
    options = Options(settings=Settings(thresholds={"sport": 0.2}, cost_fn=9), screen=Screen(focus="travel"))
    workspace = Workspace("", sample("synthetic_topics"), options)
    ACTIONS["best"](workspace, "travel", "cost")
    thresholds = [each.value for each in workspace.evaluation.leading.rule]
    assert thresholds[:4] == [0.5, 0.5, 0.2, 0.5]
    assert thresholds[4] < 0.3


def test_subset_accuracy_follows_one_labels_threshold_there_and_back():
    rows = sample("synthetic_topics").rows
    data = rows.data
    for threshold in (0.2, 0.7, 0.3, 0.2):
        flagged = data.models[0].score >= [0.5, 0.5, threshold, 0.5, 0.5]
        found = Evaluation(rows, Settings(thresholds={"sport": threshold})).leading.measured.metrics["subset_accuracy"]
        assert found == (flagged == data.truth).all(axis=1).mean()


def test_decisions_are_not_segmented_by_themselves_unless_asked(shown):
    frame = pd.DataFrame({"y_true": [0, 1, 1, 0] * 50, "y_pred": [0, 1, 0, 1] * 50})
    app, workspace = opened(loaded(frame))
    assert "Where “" not in text_of(app, "segments", shown)
    ACTIONS["set"](workspace, "group", "y_pred")
    assert "Where “y_pred”" in text_of(app, "segments", shown)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("synthetic_loans", {"cost_review": 0.5, "max_reviewed": 0.1, "recalibrate": True, "require": "auc>=0.7"}),
        ("synthetic_fraud", {"cost_fn_column": "amount", "by_stakes": True, "cross": "amount", "model": "model_b"}),
        ("digits", {"choose": "cost", "cost_matrix": {a: {b: abs(a - b) for b in range(10)} for a in range(10)}}),
        ("diabetes", {"cost_under": 3, "require": "mae<=50"}),
    ],
)
def test_every_page_with_real_costs(name, settings, shown):
    assert_every_page_speaks(opened(sample(name), **settings)[0], shown)
