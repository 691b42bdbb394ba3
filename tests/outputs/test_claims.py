"""What the report's reference pages, its command, the terminal and the tables to download claim."""

import hashlib
import io
import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.metrics import roc_auc_score

import cutline
from cutline.cli.group import cutline as command
from tests import tables
from tests.screen import Page, cells_of, csv, numbers_in, numbers_of, visitor_with
from tests.views.oracles import counts, least_cost, rates, row_costs

FRAME = tables.two_models()
SPLIT = FRAME.assign(split=np.resize(["validation", "test", "test"], 300))
REPORTS = {
    "low scores mean positive": (
        FRAME.assign(score_old=1 - FRAME.score_old),
        {"lower_is_positive": ["score_old"], "thresholds": {"score_old": 0.6}, "model": "score_old"},
    ),
    "the other class, with weights": (
        FRAME.assign(times=np.arange(300) % 3 + 1),
        {"positive": "0", "weight": "times", "score": ["score_new"], "cost_fp": 3, "prevalence": 0.1},
    ),
    "limits and requirements": (
        SPLIT,
        {"choose": "cost", "min_recall": 0.8, "confidence": 0.9, "group": "region", "require": ["auc>=0.8"]},
    ),
    "a band": (FRAME, {"choose": "cost", "cost_fn": 4, "cost_review": 0.2, "max_reviewed": 0.1, "volume": 900}),
    "labels": (tables.multilabel(), {"thresholds": {"law": 0.3}, "beta": 2}),
    "a shift": (tables.regression(), {"cost_under": 4}),
}


def run(*arguments):
    result = CliRunner().invoke(command, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(("frame", "options"), REPORTS.values(), ids=REPORTS)
def test_the_reports_command_gives_the_reports_numbers(frame, options, folder):
    (folder / "scores.csv").write_bytes(csv(frame))
    visitor = visitor_with(frame, **options)
    arguments = shlex.split(visitor.report().paragraph("^cutline report").replace("-o review.html", ""))[2:]
    again = json.loads(run("evaluate", *arguments, "--json"))
    for key in ("models", "requirements", "leading_model", "positive"):
        assert again[key] == visitor.results()[key]


def test_the_table_of_every_metric_has_each_model_in_its_column_and_the_better_in_bold():
    report = visitor_with(FRAME, threshold=0.4, cost_fn=4).report()
    header, *rows = report.table("^Metric$")
    assert header[1:] == ["score_old", "score_new"]
    figures = {row[0]: [numbers_of(cell)[:1] for cell in row[1:]] for row in rows}
    for index, model in enumerate(header[1:]):
        tp, fp, fn, _ = counts(FRAME, 0.4, model)
        shown = [figures[name][index][0] for name in ("Threshold", "Recall", "Precision", "AUC", "Cost per row")]
        auc = roc_auc_score(FRAME.label, FRAME[model])
        assert shown == rates(0.4, tp / (tp + fn), tp / (tp + fp), auc, (4 * fn + fp) / 300)
    bold = report.bold("^Metric$")
    assert [bold[name] for name in ("Threshold", "AUC", "Cost per row", "Brier score")] == [[], [2], [2], [2]]


def test_the_rows_in_a_report_are_the_mistakes_that_their_heading_names():
    report = visitor_with(FRAME, model="score_new").set(include_rows="on").report()
    sections = re.findall(
        "<summary>(.*?)</summary>(.*?)</details>", report.html.partition("confident mistakes")[2], re.S
    )
    for title, markup in sections[:2]:
        header, *rows = Page(markup).table("label")
        listed = pd.DataFrame(rows, columns=header)
        is_miss = "iss" in title
        wrong = FRAME[(FRAME.label == is_miss) & ((FRAME.score_new < 0.5) == is_miss)]
        assert list(listed.score_new.astype(float)) == sorted(wrong.score_new, reverse=not is_miss)[: len(rows)]
    assert len(sections) >= 2


def test_the_methods_name_the_parts_the_confidence_and_the_prevalence_that_were_used():
    methods = cutline.evaluate(SPLIT, choose="f1", min_recall=0.7, confidence=0.9, prevalence=0.05).methods()
    assert numbers_in(methods, "for # rows.*held at #% confidence.*prevalence of #%") == [200, 90, 5]
    assert re.search("from the “test” part.*highest F1.*made on the “validation” part", methods)
    assert not re.search("Holm|Obuchowski|bootstrap|recalibrated|fixed-sequence", methods)
    folded = cutline.evaluate(FRAME.assign(fold=np.arange(300) % 4), choose="cost", score="score_new").methods()
    assert numbers_in(folded, "over # folds") == [4]
    assert not re.search("McNemar|paired t", folded)


def test_the_terminal_is_about_the_cheaper_model_and_each_column_is_its_own(folder):
    (folder / "scores.csv").write_bytes(csv(FRAME))
    text = run("evaluate", "scores.csv", "--choose", "cost", "--cost-fn", "4")
    [threshold] = numbers_in(text, "when “score_new” is # or more")
    assert row_costs(FRAME, threshold, 4, score="score_new").sum() == least_cost(FRAME, 4, score="score_new")
    assert re.search("“score_new” costs .* less than “score_old”", text)
    assert re.search(r"Metric +score_old +score_new", text)
    aucs = [roc_auc_score(FRAME.label, FRAME[model]) for model in ("score_old", "score_new")]
    assert numbers_in(text, r"\n +AUC +# \(.*?\) +#") == rates(*aucs)


def test_the_downloaded_decisions_and_thresholds_are_those_of_the_model_and_rule_on_screen():
    visitor = visitor_with(FRAME, cost_fn=4, thresholds={"score_new": 0.3})
    decisions = pd.read_csv(io.BytesIO(visitor.download("decisions.csv")))
    assert list(decisions.iloc[:, -1].astype(int)) == list((FRAME.score_new >= 0.3).astype(int))
    table = pd.read_csv(io.BytesIO(visitor.download("thresholds.csv")))
    for row in table.iloc[1::40].itertuples():
        tp, fp, fn, tn = counts(FRAME, row.threshold, "score_new")
        assert [row.tp, row.fp, row.fn, row.tn] == [tp, fp, fn, tn]
        expected = tp / (tp + fn), fp / (fp + tn), tp / (tp + fp), 2 * tp / (2 * tp + fp + fn), (tp + fp) / 300
        assert [row.recall, row.fpr, row.precision, row.f1, row.flagged_share] == rates(*expected)


def test_the_binary_figures_by_name_show_the_rule_in_use():
    review = cutline.evaluate(FRAME, score="score_new", threshold=0.3, cost_fn=4)
    tp, fp, fn, tn = counts(FRAME, 0.3, "score_new")
    assert cells_of(review.figure("matrix").data).tolist() == [[tp, fn], [fp, tn]]
    ring = review.figure("cost").data[-1]
    assert [*ring["x"], *ring["y"]] == rates(0.3, (4 * fn + fp) / 300)


@pytest.mark.parametrize(
    ("options", "named", "not_named"),
    [
        ({"cost_fn": 4}, "Zou.*DeLong.*paired test.*exact form of McNemar", "gamma|Obuchowski"),
        ({"cost_fn_column": "amount"}, "gamma interval, adapted", "mean cost combines"),
        ({}, "slope and the intercept.*O/E.*cubic spline.*knots: [345].*Wald band.*Vickers", "cluster"),
        ({"prevalence": 0.1}, "other rates at that prevalence were combined by MOVER", "Proportions have"),
        ({"baseline": "score_old", "require": "f1>=baseline"}, "paired difference", "Jeffreys"),
        ({"require": "f1>=0.5"}, "Jeffreys", "paired difference"),
        ({"cluster": np.arange(300) // 30}, "clusters are few", "DeLong"),
        ({"cluster": "visit"}, "Obuchowski.*adapted to the clusters.*“visit”", "DeLong|exact form|clusters are few"),
        ({"choose": "cost", "min_precision": 0.3, "confidence": 0.9}, "out-of-bag.*fixed-sequence", "Clopper"),
    ],
)
def test_the_methods_name_only_the_intervals_and_tests_that_were_used(options, named, not_named):
    frame = FRAME.assign(amount=np.arange(300) % 7 + 1.5, visit=np.arange(300) // 3)
    methods = cutline.evaluate(frame, score=["score_old", "score_new"], **options).methods()
    assert re.search(named, methods)
    assert not re.search(not_named, methods)


@pytest.mark.parametrize(
    ("columns", "options", "named"),
    [
        ({}, {"score": "score_new"}, {"slope of a line", "stability index", "Vickers"}),
        ({"date": "2025-01-15"}, {"score": "score_new"}, {"Vickers"}),
        ({"pred": FRAME.score_new > 0.5}, {"predicted": "pred"}, {"slope of a line"}),
        (
            {"score_new": 9 * FRAME.score_new},
            {"score": "score_new", "min_risk": 0.1},
            {"slope of a line", "stability index", "Vickers"},
        ),
    ],
    ids=["probabilities", "one period", "decisions", "net benefit of raw scores"],
)
def test_the_methods_name_trends_drift_and_net_benefit_only_if_they_were_computed(columns, options, named):
    frame = FRAME.assign(date=np.resize(["2025-01-15", "2025-02-15", "2025-03-15"], 300)).assign(**columns)
    methods = cutline.evaluate(frame, time="date", every="month", **options).methods()
    assert set(re.findall("slope of a line|stability index|Vickers", methods)) == named


@pytest.mark.parametrize("frame", [tables.multiclass(), tables.multilabel()], ids=["multiclass", "multilabel"])
def test_a_report_that_names_segments_says_that_it_holds_their_names(frame):
    report = visitor_with(frame.assign(region=np.resize(["north", "south"], len(frame))), group="region").report()
    assert "north" in report.text
    assert "segment names" in report.paragraph("The report holds")


def test_the_terminal_gives_each_model_its_own_tables_and_the_verdicts_of_the_leading_one(folder):
    (folder / "scores.csv").write_bytes(csv(FRAME))
    text = run("evaluate", "scores.csv", "--group", "region", "--model", "score_new", "--require", "auc>=0.85")
    for model in ("score_old", "score_new"):
        north = FRAME[FRAME.region == "north"]
        tp, _, fn, _ = counts(north, 0.5, model)
        row = re.search(rf"(?s)\n{model} *\n.*?(north[^\n]*)", text)[1]
        assert numbers_of(row)[0] == len(north)
        assert f"{tp / (tp + fn):.3f} (" in row
    assert "“score_new” passes 1 of 1" in text


def test_the_report_names_its_file_and_says_whether_it_holds_rows():
    visitor = visitor_with(FRAME, cost_fn=4)
    facts = dict(visitor.report().table("^Item"))
    assert (facts["File"], facts["SHA-256"]) == ("scores.csv", hashlib.sha256(csv(FRAME)).hexdigest())
    assert facts["Settings"] == "--cost-fn 4"
    assert "holds no table rows" in visitor.page("report").text
    assert "also holds the worst mistakes" in visitor.set(include_rows="on").page("report").text
