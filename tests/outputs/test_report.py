import html
import io
import json
import re

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import cutline
from cutline.outputs.exports import csv_bytes
from tests.data import SAMPLES, binary_frame, odd_tables
from tests.screen import fraud_sample, shown, visitor_with


def words(report):
    return html.unescape(
        re.sub(r"<[^>]+>", " ", re.sub(r"<script.*?</script>", "", report.partition("<main")[2], flags=re.S))
    )


def embedded(report):
    return [json.loads(each) for each in re.findall(r'<script type="application/json">(.*?)</script>', report, re.S)]


@pytest.mark.parametrize("name", ["synthetic_fraud", "diabetes", "digits", "synthetic_topics"])
def test_every_figure_in_a_samples_report_is_valid_plotly(name):
    group = {"synthetic_fraud": "amount", "diabetes": "age"}.get(name)
    parts = embedded(cutline.evaluate(SAMPLES / f"{name}.csv", group=group).to_html(lang="zh"))
    views = [view for part in parts for view in part.get("views", [{"figures": {"": part}}])]
    figures = [figure for view in views for figure in view["figures"].values()]
    assert len([go.Figure(each) for each in figures]) >= 3


@pytest.mark.parametrize("name", odd_tables())
@pytest.mark.parametrize("settings", [{}, {"choose": "cost", "cost_fn": 0, "prevalence": 0.01}])
def test_odd_data_gets_a_report_without_a_raw_nan(name, settings):
    frame, options = odd_tables()[name]
    review = cutline.evaluate(frame, group=frame.columns[-1], **options, **settings)
    assert not re.search(r"\bnan\b(?!')|\{\w+\}", words(review.to_html(include_rows=True)))
    assert json.loads(json.dumps(review.to_dict(), allow_nan=False))["rows"] == len(frame)


def test_rows_and_ids_enter_a_report_only_on_request():
    review = cutline.evaluate(binary_frame(), group="region")
    assert "case-0" not in review.to_html()
    assert "case-0" in review.to_html(include_rows=True)
    amounts = cutline.evaluate(pd.DataFrame({"actual": [1.2345, 7.65432, 9.5], "predicted": [2.0, 6.5, 8.25]}))
    assert "7.65432" not in amounts.to_html()
    assert "7.65432" in amounts.to_html(include_rows=True)


@pytest.mark.slow
def test_a_report_stays_under_7_mb_with_many_rows_models_or_classes():
    random = np.random.default_rng(0)
    truth, classes = random.random(100_000) < 0.3, random.integers(0, 1000, 100_000)
    models = pd.DataFrame(
        {"label": truth, **{f"prob_m{index}x": random.random(100_000) ** (2 - truth) for index in range(20)}}
    )
    crowded = pd.DataFrame({"label": classes, "pred": classes[::-1]}).map(
        lambda each: f"a rather long class name {each}"
    )
    dense = pd.DataFrame({"actual": random.random(100_000), "predicted": random.random(100_000)})
    for frame in (models, crowded, dense):
        assert len(cutline.evaluate(frame).to_html().encode()) < 7_000_000


def test_the_first_screen_warns_of_what_applies_and_nothing_else():
    def opening(visitor):
        return visitor.page("report").text.partition("first screen")[2]

    fraud = pd.read_csv(SAMPLES / "synthetic_fraud.csv")
    warnings = (
        "looks better on the rows that chose it",
        "“phone”",
        "poorly calibrated",
        "positive cases, so",
        "Another rule",
        "“model_b” makes about",
    )
    cases = [
        (opening(fraud_sample(choose="cost", cost_fn=10, group="channel")), (0, 1)),
        (opening(visitor_with(fraud.assign(model_a=fraud.model_a**0.3), score="model_a")), (2, 4)),
        (opening(visitor_with(fraud.head(200), score="model_a", choose="cost")), (0, 3)),
        (opening(fraud_sample(choose="cost")), (0, 5)),
    ]
    for text, expected in cases:
        assert tuple(index for index, warning in enumerate(warnings) if warning in text) == expected


def test_a_model_that_does_not_beat_doing_nothing_is_said_not_to():
    page = shown("report", binary_frame(), score="score_b", threshold=0.3, prevalence=0.001)
    assert "does not beat doing nothing" in page.text


def test_csv_opens_in_excel_with_text_as_text_and_numbers_as_numbers():
    frame = pd.DataFrame({"=name": ["=1+1", " @SUM(A1)", "-2+3", "-2.5", "阳性", None], "n": [-1.5, 2, 3, 4, 5, 6]})
    data = csv_bytes(frame.assign(kind=frame["=name"].astype("category")))
    read = pd.read_csv(io.BytesIO(data), encoding="utf-8-sig", keep_default_na=False)
    assert data.startswith(b"\xef\xbb\xbf")
    assert read["'=name"].tolist() == read["kind"].tolist() == ["'=1+1", "' @SUM(A1)", "'-2+3", "-2.5", "阳性", ""]
    assert read["n"][0] == -1.5


def test_segmenting_by_an_id_puts_no_id_in_the_report():
    for rows in (20, 400):
        assert "case-0" not in cutline.evaluate(binary_frame(rows), group="id").to_html()


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        ({"threshold": 0.3, "prevalence": 0.001}, "more than doing nothing"),
        ({"choose": "cost", "prevalence": 1e-6, "score": "score_b"}, "from the prevalence alone"),
        ({"choose": "cost", "cost_fn": 10, "cost_tp": 8}, "beyond the right call"),
    ],
)
def test_how_sure_is_worded_for_the_case_at_hand(options, sentence):
    frame = binary_frame()
    frame.loc[frame.label.idxmin(), "score_b"] = 1.0
    assert sentence in shown("report", frame, **options).text
