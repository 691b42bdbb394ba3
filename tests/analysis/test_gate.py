"""A new model against a baseline."""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from pytest import approx
from scipy import special
from sklearn import metrics as oracle

import cutline
from benchmarks import gate as simulated
from cutline.analysis.metrics import METRICS
from cutline.cli.group import cutline as command
from metrics_core.means import Sample
from metrics_core.paired import matrix_difference
from tests.analysis import test_every_metric as every


def versions(rows=1500):
    random = np.random.default_rng(0)
    truth = random.random(rows) < 0.3
    evidence = random.normal(size=rows) + 1.5 * truth - 1
    scores = {
        "old": evidence,
        "same": evidence + 0.05 * random.normal(size=rows),
        "worse": evidence + 1.2 * random.normal(size=rows) - 0.5 * truth,
    }
    columns = {name: special.expit(values).round(4) for name, values in scores.items()}
    text = [f"post {number} by @someone <b>" for number in range(rows)]
    return pd.DataFrame({"id": range(rows), "label": truth.astype(int), **columns, "text": text})


FRAME = versions()
MODELS = {"truth": "label", "score": ["old", "same", "worse"]}


def gated(*require, frame=FRAME, **options):
    return cutline.evaluate(frame, **(MODELS | {"baseline": "old"} | options), require=list(require))


def test_every_other_model_is_judged_by_its_paired_difference():
    judged = gated("auc>=baseline-0.01", "auc>=0.6").requirements
    assert judged.model.tolist() == ["same", "same", "worse", "worse"]
    assert judged.verdict.tolist() == ["pass", "pass", "fail", "pass"]
    areas = {name: oracle.roc_auc_score(FRAME.label, FRAME[name]) for name in MODELS["score"]}
    first = judged.iloc[0]
    assert (first.value, first.baseline, first.limit) == approx((areas["same"], areas["old"], areas["old"] - 0.01))
    assert first.difference == approx(areas["same"] - areas["old"])
    assert first.low < first.limit, "the model's own interval could not have shown it"
    test = gated().comparisons.iloc[0]
    assert (first.difference_low, first.difference_high) == approx(
        (-test.auc_difference_ci_high, -test.auc_difference_ci_low)
    )


def test_the_interval_of_a_rate_is_that_of_paired_proportions_with_one_more_disagreement_each_way():
    truth = FRAME.label.to_numpy(bool)
    new = FRAME.worse.to_numpy() >= 0.5
    old = FRAME.old.to_numpy() >= 0.5
    gained = np.sum(truth & new & ~old)
    lost = np.sum(truth & ~new & old)
    positives = truth.sum()
    error = np.sqrt(gained + lost + 2 - (gained - lost) ** 2 / positives) / positives
    interval = matrix_difference(lambda counts: counts.recall, truth, new, old, Sample())
    centre = (gained - lost) / positives
    assert (interval.low, interval.high) == approx((centre - 1.96 * error, centre + 1.96 * error), abs=1e-4)


def test_equal_decisions_on_few_rows_prove_no_small_margin_but_equal_scores_keep_the_auc():
    twins = FRAME.head(100).assign(same=FRAME.old)
    verdicts = gated("recall>=baseline-0.01", "auc>=baseline", frame=twins).requirements.verdict
    assert verdicts.tolist()[:2] == ["unproven", "pass"]


def test_each_model_is_at_its_own_rule():
    judged = gated("recall>=baseline", thresholds={"old": 0.6, "same": 0.3}).requirements.iloc[0]
    assert judged.verdict == "pass"
    assert judged.baseline == approx(oracle.recall_score(FRAME.label, FRAME.old >= 0.6))
    assert judged.value == approx(oracle.recall_score(FRAME.label, FRAME.same >= 0.3))


@pytest.mark.parametrize("task", every.TASKS)
def test_every_metric_of_every_task_can_be_gated(task):
    old = every.table(task).assign(id=range(every.ROWS))
    new = every.table(task, 3).assign(id=range(every.ROWS))
    options = every.OPTIONS[task]
    keys = [key for key, metric in METRICS.items() if task in metric.tasks and metric.has_interval]
    review = cutline.evaluate(new, baseline=old, task=task, require=[f"{key}>=baseline" for key in keys], **options)
    judged = review.requirements.dropna(subset="value")
    assert len(judged) >= len(keys) - 1
    assert judged.difference.tolist() == approx((judged.value - judged.baseline).tolist())
    lacking = judged[~((judged.difference_low <= judged.difference) & (judged.difference <= judged.difference_high))]
    assert lacking.metric.tolist() == []
    assert set(review.changes.index.get_level_values("change")) <= {"fixed", "broken"}
    assert "baseline" in review.to_html(include_rows=True)


def test_multilabel_models_keep_their_own_labels_whatever_the_order_of_the_columns():
    old = every.table("multilabel").assign(id=range(every.ROWS))
    new = every.table("multilabel", 3).assign(id=range(every.ROWS))
    shuffled = ["score_b", "true_a", "score_a", "id", "true_b"]
    judged = cutline.evaluate(new[shuffled], baseline=old, require="recall[b]>=baseline").requirements.iloc[0]
    assert judged.value == approx(oracle.recall_score(new.true_b, new.score_b >= 0.5))
    assert judged.baseline == approx(oracle.recall_score(old.true_b, old.score_b >= 0.5))


def test_the_changed_rows_are_those_that_one_model_alone_gets_right():
    changes = gated().changes.loc["worse"]
    is_right = {name: (FRAME[name] >= 0.5) == FRAME.label for name in ("old", "worse")}
    assert set(changes.loc["broken"].id) == set(FRAME.id[is_right["old"] & ~is_right["worse"]])
    assert set(changes.loc["fixed"].id) == set(FRAME.id[~is_right["old"] & is_right["worse"]])
    broken = changes.loc["broken"]
    assert (broken.worse - broken.old).abs().is_monotonic_decreasing


def test_a_recommendation_says_that_it_did_not_try_to_meet_a_requirement_on_the_baseline():
    review = gated("recall>=baseline", "auc>=baseline", score=["old", "worse"], recommend=True, cost_fn=2)
    assert review.requirements.verdict.tolist() == ["fail", "fail"]
    [message] = [note["message"] for note in review.to_dict()["notes"] if note["code"] == "baseline_not_followed"]
    assert "recall>=baseline" in message
    assert "auc" not in message, "no threshold has a say in it"


def test_the_page_to_sign_is_about_a_candidate_and_names_the_baseline():
    first_page = gated("auc>=baseline", score=["old", "worse"]).to_html().partition("What the verdict rests on")[0]
    assert "Do not sign" in first_page
    assert "when “worse” is 0.5 or more" in first_page
    assert "The baseline is “old”." in first_page


def test_without_a_baseline_a_warning_names_the_models_that_were_not_judged():
    notes = cutline.evaluate(FRAME, **MODELS, require="auc>=0.5").to_dict()["notes"]
    [message] = [note["message"] for note in notes if note["code"] == "models_not_judged"]
    assert "judged “old” alone, and not “same”" in message
    assert "“worse”" in message


@pytest.mark.parametrize(
    ("rule", "options", "code"),
    [
        ("auc>=baseline", {"baseline": None}, "requirement_needs_baseline"),
        ("auc>=baseline", {"baseline": "last.csv"}, "unknown_baseline"),
        ("auc>=baseline", {"score": "old"}, "baseline_alone"),
        ("threshold>=baseline", {}, "baseline_without_interval"),
        ("auc>=baseline-1.5", {}, "requirement_range"),
        ("cost_per_row<=baseline+5%", {}, "baseline_percent"),
        ("auc>=baseline*0.9", {}, "bad_requirement"),
    ],
)
def test_what_cannot_be_judged_is_refused(rule, options, code):
    with pytest.raises(cutline.CutlineError) as raised:
        gated(rule, **options)
    assert raised.value.code == code


@pytest.fixture
def weeks(tmp_path):
    """Two files of the same name, as two runs write them."""
    paths = []
    for name in ("worse", "old"):
        (tmp_path / name).mkdir()
        paths.append(str(tmp_path / name / "predictions.csv"))
        FRAME[["id", "label", name, "text"]].rename(columns={name: "score"}).to_csv(paths[-1], index=False)
    return paths


@pytest.mark.parametrize("is_listed_too", [False, True])
def test_the_baseline_may_be_a_file(weeks, is_listed_too):
    new, old = weeks
    files = [old, new] if is_listed_too else [new]
    result = CliRunner().invoke(command, ["check", *files, "--baseline", old, "--require", "auc>=baseline", "--json"])
    [judged] = json.loads(result.stdout)["requirements"]
    assert (result.exit_code, judged["verdict"]) == (1, "fail")
    assert judged["baseline"] == approx(oracle.roc_auc_score(FRAME.label, FRAME.old))


def test_the_summary_gives_the_verdict_then_what_changed_then_the_rows(weeks, tmp_path):
    new, old = weeks
    arguments = ["check", new, "--baseline", old, "--require", "recall>=baseline-2%", "--summary", str(tmp_path / "s")]
    CliRunner().invoke(command, arguments)
    assert "post " not in (tmp_path / "s").read_text()
    CliRunner().invoke(command, [*arguments, "--include-rows"])
    text = (tmp_path / "s").read_text()
    changes = gated().changes.loc["worse"]
    counts = f"fixed {len(changes.loc['fixed'])} that the baseline got wrong, and broke {len(changes.loc['broken'])} "
    worst = f"post {changes.loc['broken'].id.iloc[0]} by @\u200bsomeone &#60;b&#62;"
    places = [text.index(part) for part in ("fails 1 of 1", "baseline's minus 2 points", "| AUC |", counts, worst)]
    assert places == sorted(places)
    assert next(line for line in text.splitlines() if line.startswith("| AUC |")).endswith("| worse |")


@pytest.mark.simulation
@pytest.mark.parametrize("is_clustered", [False, True])
def test_a_model_at_the_margin_seldom_passes(monkeypatch, is_clustered):
    draw, _ = simulated.TASKS["binary"]
    monkeypatch.setitem(simulated.TASKS, "binary", (draw, ("auc", "recall", "precision", "cost_per_row")))
    passes = simulated.false_passes("binary", 500, is_clustered, 80, 300_000)
    assert np.mean(list(passes.values())) <= 0.05
