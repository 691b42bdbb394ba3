"""What leaves the app for a paper: tables, the numbers behind a chart, and a figure's words."""

import io
import json

import pandas as pd
import pytest
from pytest import approx

import cutline
from cutline.outputs import exports
from cutline.text import Translator
from cutline.views.blocks import Cell, Field, Table
from cutline.views.sheets import sheets_of
from tests import tables
from tests.data import binary_frame
from tests.views.oracles import wilson
from tests.web.node import running_node

LONG_NAME = "<a> & a name that is far too long for any legend"
FRAME = binary_frame(600).rename(columns={"score_b": LONG_NAME})


@pytest.fixture(scope="module")
def review():
    return cutline.evaluate(FRAME, score=["score_a", LONG_NAME], model="score_a", group="region", threshold=0.5)


@pytest.fixture(scope="module")
def chart_csv():
    with running_node() as evaluate:

        def read(review, name):
            figure = json.loads(review.figure(name).to_json())
            modules = ["charts/chart_data.js", "shared/spreadsheet.js"]
            text = evaluate(modules, "({chartRows, asCsv}, figure) => asCsv(chartRows(figure, 'title'))", figure)
            return pd.read_csv(io.StringIO(text))

        yield read


@pytest.mark.parametrize(
    ("language", "to", "joined"),
    [("en", "to", "−0.012 (−0.030 to 1,200)"), ("zh", "至", "−0.012（−0.030 至 1,200）")],
)
def test_an_interval_stands_in_one_cell_or_in_three(language, to, joined):
    rows = [[Cell("a", f"here {to} there"), Cell("-0.012", f"-0.030 {to} +1,200")], ["b", "7"]]
    in_one, in_three = sheets_of(Table(["name", "change"], rows), Translator(language))
    assert [row[1:] for row in in_one["rows"]] == [[joined], ["7"]]
    assert [row[1:] for row in in_three["rows"]] == [["-0.012", "-0.030", "+1,200"], ["7", "", ""]]
    assert in_three["is_text"] == [True, False, False, False]


def test_a_table_without_intervals_has_one_layout_and_a_form_has_none():
    assert len(sheets_of(Table(["a"], [["b"]]), Translator("en"))) == 1
    assert sheets_of(Table(["a"], [[Field("b", "b", "1")]]), Translator("en")) == []


def test_python_gets_the_tables_with_each_limit_under_its_own_heading(review):
    flagged = FRAME.score_a[FRAME.label == 1] >= 0.5
    recall, low, high = (f"{value:.3f}" for value in (flagged.mean(), *wilson(flagged.sum(), len(flagged))))
    assert review.table("metrics").set_index("Metric").loc["Recall", "score_a"] == f"{recall} ({low} to {high})"
    split = review.table("metrics", split_intervals=True).set_index("Metric").loc["Recall"]
    assert split[["score_a", "score_a, lower limit", "score_a, upper limit"]].tolist() == [recall, low, high]
    assert len(review.table("segments", lang="zh")) == FRAME.region.nunique()
    with pytest.raises(cutline.CutlineError, match=r"metrics.*pairs, segments"):
        review.table("periods")


def test_the_metrics_file_adds_every_interval_after_its_other_columns(review):
    plain = exports.metrics_frame(review._evaluation)
    frame = exports.metrics_with_intervals(review._evaluation)
    pd.testing.assert_frame_equal(frame.iloc[:, : plain.shape[1]], plain)
    intervals = review.to_dict()["models"][0]["intervals"]
    assert len(intervals) > 5
    for key, ends in intervals.items():
        if ends and ends["low"] is not None:
            assert frame.loc[0, [f"{key}_ci_low", f"{key}_ci_high"]].tolist() == approx([ends["low"], ends["high"]])


def test_the_segments_csv_holds_each_groups_value_and_interval(review, chart_csv):
    table = chart_csv(review, "segments_recall")
    assert list(table) == ["series", "name", "Recall", "low", "high"]
    flagged = FRAME.score_a[FRAME.label == 1] >= 0.5
    overall, *groups = table.itertuples(index=False)
    assert (overall.series, overall.Recall) == ("overall", approx(flagged.mean()))
    assert len(groups) == FRAME.region.nunique()
    for group in groups:
        hits = flagged[FRAME.region == group.name]
        assert group[2:] == approx((hits.mean(), *wilson(hits.sum(), len(hits))), abs=1e-5)


def test_a_csv_names_each_model_in_full_and_holds_no_guide(review, chart_csv):
    assert set(chart_csv(review, "pr").series) == {"score_a", LONG_NAME, "decision threshold"}
    names = chart_csv(review, "roc").series.unique()
    assert [name.split(": AUC 0.")[0] for name in names if "AUC" in name] == ["score_a", LONG_NAME]


def test_a_matrix_keeps_every_digit_of_its_counts(chart_csv):
    frame = pd.DataFrame({"label": [1, 1, 0, 0], "prediction": [1, 0, 1, 0], "n": [12345, 1, 2, 987654]})
    assert sorted(chart_csv(cutline.evaluate(frame, weight="n"), "matrix").value) == sorted(frame.n)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_saved_figure_holds_a_word_of_the_app(review, language):
    t = Translator(language)
    app_words = {t(key) for key in t.section("paper")} - set(t.section("paper").values())
    for results in (review, cutline.evaluate(tables.regression())):
        for name in results.figure_names:
            figure = results.figure(name, lang=language)
            axes = [*figure.select_xaxes(), *figure.select_yaxes()]
            shown = {trace.name for trace in figure.data} | {axis.title.text for axis in axes}
            assert not shown & app_words
