"""The table at given cut-offs, and all models on one decision curve."""

import json

import numpy as np
import pytest
from pytest import approx

import cutline
from cutline.text.messages import CutlineError
from metrics_core import Confusion
from metrics_core.clusters import ClusterCells
from metrics_core.means import Sample
from metrics_core.net_benefit import net_benefit_difference, net_benefit_interval
from tests import tables
from tests.cli.test_cli import run
from tests.data import AWKWARD, binary_frame, counts_at, odd_tables
from tests.screen import numbers_of, visitor_with

ROWS = 400
TWO_MODELS = {"truth": "label", "score": ["score_a", "score_b"]}
WITH_INDEX = {"truth": "label", "score": ["score_a", "points", "call"], "thresholds": {"points": 4}}


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(1)
    frame = binary_frame(ROWS)
    return frame.assign(
        points=(10 * frame.score_b).round(),
        call=((frame.label + random.normal(size=ROWS)) > 0.6).astype(int),
        site=random.integers(0, 25, ROWS),
        drawn=random.choice([1.0, 2.5, 9.0], ROWS),
        half=np.resize(["early", "late"], ROWS),
    )


def benefit(frame, flagged, risk):
    """Row by row."""
    gains = [1 if label else -risk / (1 - risk) for label, flag in zip(frame.label, flagged, strict=True) if flag]
    return sum(gains) / len(frame)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"cluster": "site"},
        {"sampling_weight": "drawn"},
        {"weight": "drawn"},
        {"prevalence": 0.05, "cost_fn": 4},
        {"cost_fn_column": "drawn"},
        {"split": "half", "choose_on": "early", "measure_on": "late"},
        {"recalibrate": True},
        {"lower_is_positive": "score_b"},
        {"score": ["points", "call"]},
        {"score": None, "predicted": "call"},
    ],
    ids=str,
)
def test_a_cutoff_gives_what_that_threshold_gives_and_changes_nothing_else(frame, options):
    options = TWO_MODELS | options
    models = cutline.evaluate(frame, choose="f1", at=[0.35, 0.2], **options).to_dict()["models"]
    for index, threshold in enumerate([0.35, 0.2]):
        given = cutline.evaluate(frame, threshold=threshold, **options).to_dict()["models"]
        expected = [
            {"threshold": threshold, "metrics": model["metrics"], "intervals": model["intervals"]} for model in given
        ]
        assert [model["cutoffs"][index] for model in models] == expected
    without = cutline.evaluate(frame, choose="f1", **options).to_dict()["models"]
    assert [model | {"cutoffs": []} for model in models] == without


def test_no_case_goes_to_review_at_a_cutoff(frame):
    review = cutline.evaluate(frame, truth="label", score="score_a", cost_fn=5, cost_fp=2, cost_review=0.3)
    row = review.thresholds(at=0.6).iloc[0]
    assert row[["tp", "fp", "fn", "tn"]].to_dict() == counts_at(frame, 0.6)


def test_the_frame_has_a_row_for_each_model_and_cutoff(frame):
    review = cutline.evaluate(frame, at=0.9, **TWO_MODELS)
    table = review.thresholds(at=np.array([0.2, 0.5, 0.2]))
    assert list(zip(table.model, table.threshold, strict=True)) == [
        (name, threshold) for name in TWO_MODELS["score"] for threshold in (0.2, 0.5)
    ]
    for row in table.itertuples():
        assert row.net_benefit == approx(benefit(frame, frame[row.model] >= row.threshold, row.threshold))
        assert row.net_benefit_low < row.net_benefit < row.net_benefit_high
    assert review.thresholds().equals(cutline.evaluate(frame, **TWO_MODELS).thresholds())
    assert review.thresholds(at=()).empty


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"at": [0.2, np.inf]}, "bad_cutoffs"),
        ({"at": range(101)}, "bad_cutoffs"),
        ({"at": "high"}, "bad_setting"),
        ({"max_risk": 30}, "bad_risk_range"),
        ({"min_risk": -0.1}, "bad_risk_range"),
        ({"min_risk": 0.3, "max_risk": 0.3}, "bad_risk_range"),
    ],
)
def test_bad_cutoffs_and_ranges_are_refused(frame, options, code):
    with pytest.raises(CutlineError) as refusal:
        cutline.evaluate(frame, **TWO_MODELS, **options)
    assert refusal.value.code == code


def test_other_tasks_say_that_cutoffs_are_not_used():
    results = cutline.evaluate(tables.regression(50, 0), at=0.2).to_dict()
    assert any("--at" in note["message"] for note in results["notes"])


def test_every_model_is_on_the_curve_and_a_score_that_is_no_probability_keeps_its_decisions(frame):
    review = cutline.evaluate(frame, min_risk=0.05, max_risk=0.4, **WITH_INDEX)
    traces = {trace.name: trace for trace in review.figure("decision_curve").data}
    decisions = {
        "flag all": lambda risk: np.ones(ROWS, bool),
        "flag nothing": lambda risk: np.zeros(ROWS, bool),
        "score_a": lambda risk: frame.score_a >= risk,
        "points ≥ 4": lambda risk: frame.points >= 4,
        "call": lambda risk: frame.call == 1,
    }
    assert traces.keys() == decisions.keys()
    for name, trace in traces.items():
        assert (trace.x[0], trace.x[-1]) == (0.05, 0.4)
        assert list(trace.y) == approx([benefit(frame, decisions[name](risk), risk) for risk in trace.x], abs=1e-5)

    decisions["points"] = decisions["points ≥ 4"]
    table = review.net_benefits
    assert set(table.against[table.model == "score_a"]) == {"flag nothing", "points", "call", "flag all"}
    assert sorted(set(table.risk)) == [0.1, 0.2, 0.3, 0.4]
    for row in table.itertuples():
        ours, theirs = (benefit(frame, decisions[name](row.risk), row.risk) for name in (row.model, row.against))
        assert row.value == approx(ours - theirs)
        assert row.low < row.value < row.high


def test_the_tables_on_the_pages_say_who_leads_and_the_report_repeats_the_cutoffs(frame):
    visitor = visitor_with(frame, truth=["label"], score=["score_a", "points"], model="points").set(at="20% 4")
    column = {row[0]: numbers_of(row[2]) for row in visitor.page("decide").table("^points$")[1:]}
    assert column["Misses (FN)"] == [counts_at(frame, 4, "points")["fn"]]
    assert "“points” was chosen on these same cases" in visitor.page("calibration").text

    visitor.do("threshold", "points", "4")
    lead = benefit(frame, frame.points >= 4, 0.2) - benefit(frame, frame.score_a >= 0.2, 0.2)
    report = visitor.report()
    for page in (visitor.page("calibration"), report):
        _, row = page.table("points ≥ 4 minus score_a")
        assert numbers_of(row[1])[0] == approx(lead, abs=5e-4)
        assert "flatters" not in page.text
    assert report.table("^points$") == visitor.page("decide").table("^points$")
    assert "--at 0.2 --at 4" in report.paragraph("^cutline report")
    assert json.loads(visitor.saved_settings("keep"))["settings"]["at"] == [0.2, 4]
    with pytest.raises(CutlineError, match="one number or several"):
        visitor.set(at="0,2")


def test_the_terminal_says_which_side_is_flagged_and_that_decisions_have_no_cutoff(frame, tmp_path):
    frame[["label", "score_a", "call"]].to_csv(tmp_path / "scores.csv", index=False)
    command = ["evaluate", tmp_path / "scores.csv", "--at", "0.2"]
    assert "≤ 0.2" in run(*command, "--score", "score_a", "--lower-is-positive", "score_a").stdout
    assert "its own decisions, at any cut-off" in run(*command, "--predicted", "call", "--ignore", "score_a").stdout


@pytest.mark.parametrize("role", ["predicted", "score"])
def test_a_column_of_decisions_decides_alike_at_every_risk(frame, role):
    trace = cutline.evaluate(frame[["label", "call"]], **{role: "call"}).figure("decision_curve").data[-1]
    assert trace.x[0] == 0
    assert list(trace.y) == approx([benefit(frame, frame.call == 1, risk) for risk in trace.x], abs=1e-3)


def test_a_name_stays_text_in_the_legend(frame):
    review = cutline.evaluate(frame, names={"points": AWKWARD[-20:]}, truth="label", score="points")
    assert "<" not in review.figure("decision_curve").data[-1].name


@pytest.mark.parametrize(
    "name", ["no positives", "all zero", "two rows", "infinite", "fractional weights", "decisions"]
)
def test_odd_data_has_its_tables_and_its_curve(name):
    table, options = odd_tables()[name]
    review = cutline.evaluate(table, at=[0, 0.3, 1], **options)
    assert review.thresholds(at=0.3).tp.notna().all()
    assert review.net_benefits.value.notna().all()
    assert "no interval: <" not in review.to_html()


def test_the_quick_difference_is_that_of_all_rows(frame):
    decisions = (frame.label.to_numpy() == 1, frame.score_a.to_numpy() > 0.3, frame.call.to_numpy() == 1)
    quick = net_benefit_difference(*decisions, 0.3, Sample())
    by_row = net_benefit_difference(*decisions, 0.3, Sample(np.ones(ROWS)))
    assert vars(quick.interval) == approx(vars(by_row.interval))


@pytest.mark.parametrize(("rows", "risk", "cluster_size"), [(80, 0.1, 1), (600, 0.4, 1), (400, 0.2, 10)])
def test_the_intervals_cover(rows, risk, cluster_size):
    random = np.random.default_rng(0)

    def draw(size):
        clusters = np.arange(size) // cluster_size
        logit = (random.normal(size=size)[clusters] + random.normal(size=size)) - 1
        truth = random.random(size) < 1 / (1 + np.exp(-logit))
        other = logit + 1.5 * random.normal(size=size)[clusters]
        return truth, logit >= np.log(risk / (1 - risk)), other >= -1, clusters

    truth, first, second, _ = draw(1_000_000)
    gains = np.where(truth, 1, -risk / (1 - risk))
    true_benefit = np.mean(gains * first)
    true_difference = true_benefit - np.mean(gains * second)
    covered = []
    for _ in range(600):
        truth, first, second, clusters = draw(rows)
        cells = np.bincount(4 * clusters + 2 * ~first + ~truth, minlength=4 * rows // cluster_size).reshape(-1, 4)
        is_clustered = cluster_size > 1
        by_cluster = ClusterCells.of(cells.astype(float)) if is_clustered else None
        single = net_benefit_interval(Confusion(*cells.sum(axis=0)), risk, True, by_cluster)
        paired = net_benefit_difference(truth, first, second, risk, Sample(clusters=clusters if is_clustered else None))
        covered.append(
            [single.low <= true_benefit <= single.high, paired.interval.low <= true_difference <= paired.interval.high]
        )
    assert np.mean(covered, axis=0) == approx([0.96, 0.96], abs=0.035)
