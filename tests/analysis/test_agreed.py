"""Requirements as people write them, and the one list that they make with the limits."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics

import cutline
from cutline.analysis.checks.agreed import agreed_lines
from cutline.text import Translator
from cutline.text.messages import CutlineError
from cutline.views.checks import segments
from cutline.views.checks.requirements import promises_not_passed, requirements_table
from tests.data import binary_frame, counts_at

FRAME = binary_frame(600).drop(columns="score_b")
EN = Translator("en")


def evaluated(frame=FRAME, **options):
    return cutline.evaluate(frame, **options)._evaluation


def table(frame=FRAME, **options):
    """Each line's words, verdict and cause."""
    rows = requirements_table(evaluated(frame, **options), EN).rows
    return [(words, verdict.text, verdict.detail) for words, _, verdict in rows]


def classes_frame():
    random = np.random.default_rng(0)
    names = ["cat", "dog", "owl"]
    truth = random.integers(0, 3, 300)
    odds = np.exp(random.normal(1.5 * np.eye(3)[truth]))
    scores = pd.DataFrame(odds / odds.sum(axis=1, keepdims=True), columns=[f"p_{name}" for name in names])
    return scores.assign(label=np.array(names)[truth])


def labels_frame():
    random = np.random.default_rng(0)
    columns = {}
    for name, shift in (("cat", 3), ("dog", 1)):
        truth = random.random(300) < 0.4
        columns[f"true_{name}"] = truth.astype(int)
        columns[f"score_{name}"] = 1 / (1 + np.exp(shift / 2 - random.normal(shift * truth)))
    return pd.DataFrame(columns)


@pytest.mark.parametrize(
    ("text", "metric", "limit", "words"),
    [
        ("sensitivity > 90%", "recall", 0.9, "Recall above 90%"),
        ("查全率不低于９０％", "recall", 0.9, "Recall at least 90%"),
        ("召回率≥0.9", "recall", 0.9, "Recall at least 90%"),
        ("fpr<0.05", "fpr", 0.05, " below 5%"),
        ("False positive rate at most 0.9%", "fpr", 0.009, " at most 0.9%"),
        ("AUC >= .8", "auc", 0.8, "AUC at least 0.8"),
    ],
)
def test_a_requirement_is_read_and_shown_as_it_was_meant(text, metric, limit, words):
    [requirement] = evaluated(require=text).requirements
    assert (requirement.metric, requirement.limit) == (metric, approx(limit))
    assert table(require=text)[0][0].endswith(words)


def test_a_figure_right_on_a_strict_limit_fails():
    hits = counts_at(FRAME, 0.5)["tp"]
    for sign in "<>":
        assert evaluated(require=f"tp {sign} {hits}").requirements[0].verdict == "fail"
        assert evaluated(require=f"tp {sign}= {hits}").requirements[0].verdict != "fail"


def test_a_gap_is_that_between_the_groups():
    recalls = [metrics.recall_score(rows.label, rows.score_a >= 0.5) for _, rows in FRAME.groupby("region")]
    [gap] = evaluated(require="recall gap <= 50%", group="region").requirements
    assert (gap.value, gap.verdict) == (approx(np.ptp(recalls)), "pass")


def test_one_class_has_its_own_figures_and_is_named():
    frame = classes_frame()
    is_dog = frame.label == "dog"
    says_dog = frame.filter(like="p_").idxmax(axis=1) == "p_dog"
    rules = ["recall[dog]>=0.8", "precision[Dog]>50%", "auc[dog]>=0.7"]
    assert [requirement.value for requirement in evaluated(frame, require=rules).requirements] == approx(
        [
            metrics.recall_score(is_dog, says_dog),
            metrics.precision_score(is_dog, says_dog),
            metrics.roc_auc_score(is_dog, frame.p_dog),
        ]
    )
    assert table(frame, require=rules)[1][0] == "Precision of “dog” above 50%"


def test_one_label_has_its_own_figure_and_a_limit_is_judged_by_the_weakest():
    frame = labels_frame()
    recalls = {
        name: metrics.recall_score(frame[f"true_{name}"], frame[f"score_{name}"] >= 0.5) for name in ("cat", "dog")
    }
    written, limit = agreed_lines(evaluated(frame, require="recall[cat]>=0.8", min_recall=0.8))
    assert (written.requirement.value, written.verdict) == (approx(recalls["cat"]), "pass")
    assert (limit.requirement.value, limit.verdict) == (approx(recalls["dog"]), "fail")


def test_too_many_requirements_are_refused():
    with pytest.raises(CutlineError, match="at most 100"):
        evaluated(require=["auc>=0.5"] * 101)


def test_a_promised_recall_has_one_line_and_one_verdict():
    rules = ["recall>=80%", "fnr<=0.2", "recall>=0.79", "recall>=0.82"]
    evaluation = evaluated(require=rules, min_recall=0.8, confidence=0.9, choose="cost")
    lines = agreed_lines(evaluation)
    assert [(len(line.texts), line.verdict) for line in lines] == [(2, "promised"), (1, "promised"), (1, "unproven")]
    assert evaluation.requirements[0].verdict == "unproven"
    assert "“Recall at least 80%” is promised, but --strict" in promises_not_passed(evaluation, EN)[0]


def test_a_promise_that_cannot_be_made_is_not_shown_as_a_pass():
    bound = evaluated(require="recall>=0.5").requirements[0].interval.low - 0.001
    options = {"require": f"recall>={bound}", "min_recall": bound}
    assert table(**options)[0][1] == "✓ pass"
    [(_, verdict, cause)] = table(**options, confidence=0.999)
    assert (verdict, cause) == ("? unproven", "these rows cannot promise it with 99.9% confidence")


def test_an_unproven_line_gives_its_cause():
    counts = counts_at(FRAME, 0.5)
    positives = counts["tp"] + counts["fn"]
    recall = counts["tp"] / positives

    def cause(rule, frame=FRAME, **options):
        [(_, verdict, detail)] = table(frame, require=rule, **options)
        assert verdict == "? unproven"
        return detail

    assert cause("precision>=0.5", threshold=2) == "it has no value: nothing is flagged"
    assert "fractional" in cause("recall>=0.1", FRAME.assign(w=np.linspace(0.1, 1, 600)), weight="w")
    assert "training rows" in cause("recall>=0.1", FRAME.assign(split=["train", "test"] * 300), measure_on="train")
    assert "too close" in cause(f"recall>={recall - 0.0001}")
    assert f"rests on {positives} positive rows" in cause(f"recall>={recall - 0.02}")
    as_if_given = evaluated(choose="f1").leading.interval("f1").low
    assert "also chose the rule" in cause(f"f1>={as_if_given - 0.0001}", choose="f1")


def sites_frame(**sites):
    """Each site is given as its tp, fn, fp and tn."""
    rows = []
    for site, counts in sites.items():
        for (label, score), count in zip([(1, 0.9), (1, 0.1), (0, 0.9), (0, 0.1)], counts, strict=True):
            rows += [(label, score, site)] * count
    return pd.DataFrame(rows, columns=["label", "score", "site"])


def test_the_group_with_the_most_harm_is_named_and_the_others_are_counted():
    frame = sites_frame(tiny=(5, 45, 5, 95), big=(600, 400, 50, 950), noisy=(1900, 100, 500, 1500))

    def sentence(**costs):
        return segments.verdict(evaluated(frame, group="site", threshold=0.5, **costs).leading.segments, EN)

    assert sentence(cost_fn=5).startswith("Where “site” is “big”, the model catches 60%")
    assert sentence(cost_fp=5).startswith("Where “site” is “noisy”, the false-alarm rate is 25%")
    assert sentence(cost_fn=5).endswith("overall. The table shows how the other 2 groups differ.")


@pytest.mark.parametrize(("threshold", "words"), [(0.95, "catches little or nothing"), (0.05, "flags all")])
def test_a_rule_that_decides_all_alike_gets_no_all_clear(threshold, words):
    frame = sites_frame(a=(1800, 200, 100, 1900), b=(1800, 200, 100, 1900))
    assert evaluated(frame, group="site", threshold=0.5).leading.segments.verdict == "good"
    groups = evaluated(frame, group="site", threshold=threshold).leading.segments
    assert groups.verdict == "unproven"
    assert words in segments.verdict(groups, EN)


def test_classes_that_are_all_wrong_get_no_all_clear():
    frame = pd.DataFrame({"actual": list("abc") * 1000, "predicted": list("bca") * 1000, "site": list("xy") * 1500})
    assert evaluated(frame, group="site").leading.segments.verdict == "unproven"
