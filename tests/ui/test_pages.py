"""Every page on every kind of data, without a browser: each shows results or says why it cannot."""

import gc
import html
import re
import subprocess
import sys
import weakref
from dataclasses import replace

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.options import Options
from cutline.analysis.settings import Settings
from cutline.intake.read import File
from cutline.text import Translator
from cutline.ui.controls import navigation
from cutline.ui.http import server
from cutline.ui.locations import ROOT
from cutline.ui.session.dataset import Intake, attempt
from cutline.ui.session.samples import SAMPLES, sample
from cutline.ui.session.store import STORE
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit import panels
from tests import tables
from tests.data import binary_frame, odd_tables
from tests.screen import Visitor, csv, stray_spaces, text_of
from tests.ui.visits import labels_frame


def loaded(frame, **options):
    return attempt(Intake((File("table", frame),), options=Options().overridden(options)))


def visitor_on(dataset, **settings):
    visitor = Visitor()
    visitor.workspace = STORE.open(visitor.workspace.owner, dataset)
    visitor.workspace.options = dataset.options.overridden(settings)
    return visitor


def assert_well_spaced(markup):
    pieces = re.split(r"<script.*?</script>|<pre.*?</pre>|<[^>]+>", markup, flags=re.S)
    assert [fault for piece in pieces for fault in stray_spaces(html.unescape(piece))] == []


def assert_every_page_speaks(visitor, language="en"):
    for name in navigation.WORK_PAGES:
        page = visitor.page(name, language)
        markup = re.sub(r"<script.*?</script>|<[^>]+>", " ", page.bar + page.html, flags=re.S)
        markup = re.sub("&#39;(nan|inf)&#39;", "", markup)  # as the rule's Python quotes them
        assert not re.search(r"\b(nan|inf|np)\b|\{\w+\}", markup), name
        assert page.text or page.explorer, name
        if language == "zh":
            assert_well_spaced(page.bar + page.html)


@pytest.mark.parametrize("name", SAMPLES)
def test_every_page_on_every_sample(name):
    assert_every_page_speaks(visitor_on(sample(name)), "zh")


@pytest.mark.parametrize("costs", [{}, {"cost_fn": 40, "cost_fp": 10, "unit": "元", "volume": 5000}])
def test_chinese_values_leave_no_stray_space(costs):
    settings = {"require": ["auc>0.6", "recall>=0.7"], "action": "打电话", "group": "region", "threshold": 0.6}
    visitor = visitor_on(loaded(binary_frame(), **settings, **costs))
    for name in ("decide", "report"):
        page = visitor.page(name, "zh")
        assert "打电话" in page.text
        assert_well_spaced(page.bar + page.html)


@pytest.mark.parametrize("name", odd_tables())
def test_every_page_on_odd_data_with_impossible_limits(name):
    frame, options = odd_tables()[name]
    assert_every_page_speaks(visitor_on(loaded(frame, **options), min_recall=0.99, max_flagged=0.01, prevalence=0.2))


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("synthetic_loans", {"cost_review": 0.5, "max_reviewed": 0.1, "recalibrate": True, "require": "auc>=0.7"}),
        ("synthetic_fraud", {"cost_fn_column": "amount", "by_stakes": True, "cross": "amount", "model": "model_b"}),
        ("digits", {"choose": "cost", "cost_matrix": {a: {b: abs(a - b) for b in range(10)} for a in range(10)}}),
        ("diabetes", {"cost_under": 3, "require": "mae<=50"}),
    ],
)
def test_every_page_with_real_costs(name, settings):
    assert_every_page_speaks(visitor_on(sample(name), **settings))


@pytest.mark.parametrize(
    ("name", "pages"),
    [
        ("synthetic_fraud", "data explore decide compare calibration segments report"),
        ("diabetes", "data regression segments report"),
    ],
)
def test_the_navigation_follows_the_data(name, pages):
    assert navigation.pages_for(Workspace("", sample(name), Options())) == pages.split()


def test_no_page_speaks_of_savings_until_costs_are_entered():
    visitor = visitor_on(loaded(binary_frame()))
    pages = ["decide", "compare", "calibration", "report"]
    money = r"[Ss]aving|\bsaves?\b|costs (about )?\d|current costs"
    assert [name for name in pages if re.search(money, visitor.page(name).text)] == []
    visitor.set(cost_fn="$10")
    assert [name for name in pages if re.search(money, visitor.page(name).text)] == pages


def test_evicted_data_is_freed_whichever_page_was_open(monkeypatch):
    """With Streamlit's own sessions, which outlive the data."""
    monkeypatch.setattr(panels, "_COMPONENT", lambda **_: None)
    apps = []
    references = []
    for name in ("data", "explore", "decide", "compare", "calibration", "segments", "report"):
        workspace = STORE.open("tester of " + name, loaded(binary_frame(60), group="region"))
        app = AppTest.from_file(server.SCRIPT, default_timeout=60)
        app.session_state["owner"] = workspace.owner
        app.run().switch_page(str(ROOT / "pages" / f"{name}.py")).run()
        assert not app.exception, name
        assert app.session_state["workspace"] == workspace.id
        apps.append(app)
        references.append(weakref.ref(workspace.dataset.rows.data))
    del workspace
    monkeypatch.setattr(STORE, "idle_seconds", -1)
    STORE.expire()
    gc.collect()
    assert [reference() for reference in references] == [None] * len(apps)


def test_controls_sessions_and_routes_need_no_streamlit():
    script = """
import pkgutil, importlib, sys
import cutline.ui as ui
for module in pkgutil.walk_packages(ui.__path__, "cutline.ui."):
    if not module.name.startswith("cutline.ui.streamlit"):
        importlib.import_module(module.name)
print("cutline.ui.http.api" in sys.modules, "streamlit" in sys.modules)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.split() == ["True", "False"]


def test_once_loaded_no_page_or_setting_sorts_the_rows_again(monkeypatch):
    visitor = visitor_on(sample("synthetic_fraud"))
    assert_every_page_speaks(visitor)
    monkeypatch.setattr("metrics_core.ranked.Ranked.of", pytest.fail)
    monkeypatch.setattr("metrics_core.delong.Placements.of", pytest.fail)
    workspace = visitor.workspace
    workspace.settings = replace(workspace.settings, cost_fn=77, prevalence=0.02, choose="cost", min_recall=0.9)
    assert_every_page_speaks(visitor)


def test_one_label_follows_its_recommendation_and_leaves_the_other_labels_alone():
    visitor = Visitor().upload(csv(tables.multilabel())).set(cost_fn=9, focus="law").do("threshold", "sport", 0.3)
    advised = visitor.workspace.recommendation.rule.value
    visitor.do("advice", "law")
    assert advised < 0.5
    assert [rule.value for rule in visitor.workspace.evaluation.leading.rule.labels] == [0.5, advised, 0.3]
    assert f"Threshold {advised} · recommended" in text_of(visitor.page("explore").bar)


def test_subset_accuracy_follows_one_labels_threshold_there_and_back():
    rows = sample("synthetic_topics").rows
    data = rows.data
    for threshold in (0.2, 0.7, 0.3, 0.2):
        flagged = data.models[0].score >= [0.5, 0.5, threshold, 0.5, 0.5]
        metrics = Evaluation(rows, Settings(thresholds={"sport": threshold})).leading.measured.metrics
        assert metrics["subset_accuracy"] == (flagged == data.truth).all(axis=1).mean()


def test_decisions_are_not_segmented_by_themselves_unless_asked():
    visitor = visitor_on(loaded(pd.DataFrame({"y_true": [0, 1, 1, 0] * 50, "y_pred": [0, 1, 0, 1] * 50})))
    assert "Where “" not in visitor.page("segments").text
    assert "Where “y_pred”" in visitor.set(group="y_pred").page("segments").text


def test_a_label_decided_as_predicted_is_shown_as_that_until_a_threshold_is_tried():
    frame = labels_frame()
    visitor = Visitor().upload(csv(frame)).set(focus="law")
    assert_every_page_speaks(visitor)
    page = visitor.page("explore")
    assert "“law” is decided as its predicted column says" in page.text
    assert "not scores" not in page.text
    assert (page.explorer["hasScores"], page.control("threshold").value) == (False, "")
    misses = ((frame.true_law == 1) & (frame.pred_law == 0)).sum()
    assert visitor.workspace.binary.measured.point.fn == misses
    assert visitor.download("cell").count(b"\r\n") - 1 == misses
    assert visitor.download("thresholds.csv").count(b"\r\n") > len(frame)

    page = visitor.press(page.button("Try a threshold")).page("explore")
    assert page.explorer["hasScores"]
    assert [rule.origin for rule in visitor.workspace.evaluation.leading.rule.labels] == ["decisions", "given"]
    visitor.do("goal", "law", "")
    assert visitor.workspace.binary.rule.origin == "decisions"


def test_with_a_file_for_each_model_a_label_follows_its_own_models_column():
    old = labels_frame().rename_axis("id").reset_index()
    new = old.assign(pred_law=1 - old.pred_law)
    visitor = Visitor().upload_each({"old.csv": old, "new.csv": new})
    for model, result in zip(("old", "new"), visitor.workspace.evaluation.models, strict=True):
        for label in result.every_label:
            column = f"{model}: pred_{label.ranking.positive}"
            assert Translator("en").write(label.rule.words[0]).startswith(f"Follow “{column}”")


@pytest.mark.parametrize(("name", "is_what_if"), [("digits", True), ("synthetic_topics", False)])
def test_only_a_classs_threshold_is_called_a_what_if(name, is_what_if):
    assert ("what-if" in visitor_on(sample(name)).page("explore").text) == is_what_if


def test_a_search_hides_no_column_where_there_is_no_search_box():
    visitor = Visitor().upload(csv(binary_frame()))
    before = visitor.page("data").html
    assert visitor.do("select", "columns", "score").page("data").html == before


def test_a_columns_examples_skip_its_empty_cells():
    page = Visitor().upload(b"y_true,score\n,0.1\n,0.2\nyes,0.7\n,0.3\nno,0.2\nyes,0.9\nno,0.4\n").page("data")
    assert "y_true yes, no, yes" in page.text
