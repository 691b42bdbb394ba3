"""A rule is one thing wherever it appears, a control moves only its own, and an upload is read for itself."""

import json
import re

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

import cutline
from tests import tables
from tests.screen import Visitor, csv, numbers_in, visitor_with
from tests.views.oracles import least_cost


def uploaded(frame):
    return Visitor().upload(csv(frame))


def model_of(visitor, name):
    return next(model for model in visitor.results()["models"] if model["name"] == name)


def threshold_shown(visitor):
    return float(visitor.page("decide").control("threshold").value)


def sql_thresholds(page):
    return [numbers_in(code, ">= #")[0] for code in page.styled("code") if "CASE" in code]


@pytest.mark.parametrize("page", ["compare", "decide", "report"])
def test_a_poor_threshold_does_not_make_the_worse_model_win_at_its_best(page):
    visitor = uploaded(tables.two_models()).set(cost_fn=20).do("threshold", "score_new", 0.95)
    shown = visitor.page(page)
    for paragraph in re.findall("<p.*?</p>", shown.html):
        if re.search("“score_old” costs[^“]* less than “score_new”", paragraph):
            assert "best" not in paragraph
            assert re.search("in use|in force", paragraph)
    assert re.search("“score_new” costs[^“]* less than “score_old”", shown.text) or page == "decide"
    switches = [control.value for control in shown.controls if control.kind == "button" and control.name == "model"]
    assert "score_old" not in switches


def test_each_class_gets_its_own_comparison():
    frame = tables.multiclass(models=("old_", "new_"))
    visitor = uploaded(frame)
    for name in tables.CLASSES:
        page = visitor.set(focus=name).page("compare")
        assert page.text == uploaded(frame).set(focus=name).page("compare").text
        old, new = (roc_auc_score(frame.label == name, frame[f"{model}_prob_{name}"]) for model in ("old", "new"))
        assert numbers_in(page.table("AUC difference")[1][1], "#") == approx([old - new], abs=5e-4)
        assert not re.search(r"“(\w+)” (costs|makes)[^“]* than “\1”|“(\w+)” and “\3”", page.text)


def test_the_rule_that_is_signed_is_the_one_that_is_saved_and_used_next_month():
    visitor = uploaded(tables.one_model()).set(cost_fn=4).do("goal", "score", "cost")
    report = visitor.report()
    [signed] = report.numbers("“score” is # or more")
    assert sql_thresholds(report) == [signed]
    next_month = csv(tables.one_model(seed=1))
    by_file = Visitor().upload_settings(visitor.download("cutline-settings.json")).upload(next_month)
    assert model_of(by_file, "score")["metrics"]["threshold"] == signed
    assert model_of(visitor.upload(next_month), "score")["metrics"]["threshold"] == signed


@pytest.mark.parametrize(
    ("frame", "page", "buttons"),
    [(tables.one_model(), "report", []), (tables.multilabel(), "multilabel", ["Use it anyway"])],
)
def test_no_page_recommends_the_nearest_rule_to_limits_that_cannot_be_met(frame, page, buttons):
    shown = uploaded(frame).set(min_recall=99, max_flagged=5).page(page)
    assert [control.label for control in shown.controls if control.action == "advice"] == buttons
    assert ("these are only stopgaps" in shown.text) == bool(buttons)


def test_decide_gives_the_sql_of_the_rule_in_use():
    visitor = uploaded(tables.one_model()).set(cost_fn=4).do("threshold", "score", 0.76)
    assert 0.76 in sql_thresholds(visitor.page("decide"))


def test_a_label_that_is_decided_as_predicted_is_not_shown_at_another_rule():
    frame = tables.multilabel(with_predicted=True)
    visitor = uploaded(frame).set(focus="law")
    page = visitor.page("explore")
    assert not page.explorer["hasScores"]
    assert "“law” is decided as its predicted column says" in page.text
    assert visitor.page("segments").numbers("of # such rows") == [((frame.true_law == 1) & (frame.pred_law == 0)).sum()]


def test_low_scores_mean_positive_for_that_file_only():
    frame = tables.one_model()
    visitor = uploaded(frame.assign(score=1 - frame.score))
    visitor.press(visitor.page("explore").button("Low scores mean positive"))
    assert model_of(visitor, "score")["metrics"]["auc"] == approx(roc_auc_score(frame.label, frame.score))
    later = tables.one_model(seed=1)
    visitor.upload(csv(later))
    assert model_of(visitor, "score")["metrics"]["auc"] == approx(roc_auc_score(later.label, later.score))


def test_a_shift_from_the_last_file_is_not_called_best():
    visitor = uploaded(tables.regression(bias=-8)).set(cost_under=3)
    visitor.upload(csv(tables.regression(seed=1, bias=8)))
    model = model_of(visitor, "pred_new")["metrics"]
    assert model["cost_per_row_shifted"] > model["cost_per_row"]
    for page in (visitor.page("regression"), visitor.report()):
        assert "not fitted here" in page.text
        assert page.trace("Cost by shift", "Shift in use")["x"] == approx([model["best_shift"]], abs=0.1)


def test_what_an_upload_carries_over_is_undone_by_one_click():
    visitor = uploaded(tables.one_model()).set(cost_fn=7, min_recall=80).do("threshold", "score", 0.3)
    later = tables.one_model(seed=1)
    visitor.upload(csv(later))
    assert threshold_shown(visitor) == 0.3
    visitor.press(visitor.page("data").control("afresh"))
    assert visitor.results() == uploaded(later).results()


def test_recalibration_does_not_approve_the_raw_column():
    frame = tables.one_model(4000)
    page = visitor_with(frame.assign(score=frame.score**0.25), recalibrate=True).page("calibration")
    [lead] = page.styled("lead")
    assert "face value" in lead
    assert "recalibrat" in lead.lower()


def test_recalibration_keeps_a_threshold_that_was_set():
    frame = tables.one_model().assign(split=np.resize(["validation", "test"], 300))
    visitor = uploaded(frame.assign(score=(frame.score**0.25).round(6))).do("threshold", "score", 0.76)
    counts = []
    for value in ("", "on", ""):
        [model] = visitor.set(recalibrate=value).results()["models"]
        counts.append([model["metrics"][cell] for cell in ("tp", "fp", "fn", "tn")])
        assert model["threshold_origin"] == "given"
    assert counts[0] == counts[1] == counts[2]


def test_recalibration_is_not_refused_for_a_model_that_is_not_selected():
    frame = tables.two_models()
    frame["score_old"] = 0.1 + 0.7 * frame.label + frame.score_old / 10  # no line fits a perfect separation
    visitor = uploaded(frame).set(model="score_new", recalibrate="on")
    assert model_of(visitor, "score_new")["recalibration"] is not None


def test_a_refused_value_changes_nothing():
    visitor = uploaded(tables.one_model()).set(require="recall >= 0.5")
    before = json.loads(visitor.download("cutline-settings.json"))
    for name, value in (("cost_fn", "-3"), ("min_recall", "150"), ("cost_fp", "many")):
        with pytest.raises(cutline.CutlineError):
            visitor.do("set", name, value)
    assert json.loads(visitor.download("cutline-settings.json")) == before


def test_the_threshold_table_and_the_policy_are_of_one_model():
    frame = tables.two_models()
    review = cutline.evaluate(frame, choose="cost", cost_fn=4)
    assert "score_new" in review.policy.sql
    assert review.thresholds().cost_per_row.min() == approx(least_cost(frame, 4, score="score_new") / len(frame))
