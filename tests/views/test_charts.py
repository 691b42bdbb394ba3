"""Each mark in a chart stands where the rows put it, under the right name and between the right axes."""

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics

import cutline
from tests import tables
from tests.screen import cells_of, shown, visitor_with
from tests.views.oracles import counts, rates, wilson

FRAME = tables.one_model()
TP, FP, FN, TN = counts(FRAME, 0.4)


def area(trace):
    return np.trapezoid(trace["y"], trace["x"])


def auc_of(frame):
    return metrics.roc_auc_score(frame.label, frame.score)


def ends_of(trace, axis):
    """The lows and the highs of the error bars."""
    centres = np.array(trace[axis])
    return centres - trace[f"error_{axis}"]["arrayminus"], centres + trace[f"error_{axis}"]["array"]


@pytest.mark.parametrize(
    ("page", "frame", "axes"),
    [
        ("compare", tables.two_models(), {"ROC": ("False", "Recall"), "Precision": ("Recall", "Precision")}),
        ("calibration", FRAME, {"Reliability": ("Mean pred", "Observed"), "Decision": ("Threshold", "Net benefit")}),
        ("multiclass", tables.multiclass(), {"Confusion": ("Predicted", "Actual"), "coverage": ("Share", "Accuracy")}),
        ("regression", tables.regression(), {"actual": ("Actual", "Predicted"), "^Errors": ("Predicted", "Error")}),
    ],
    ids=["compare", "calibration", "multiclass", "regression"],
)
def test_the_axes_are_named_the_right_way_round(page, frame, axes):
    page = shown(page, frame)
    for title, names in axes.items():
        layout = page.figure(title)["layout"]
        for axis, name in zip(("xaxis", "yaxis"), names, strict=True):
            assert layout[axis]["title"]["text"].startswith(name)


def test_each_models_curves_have_its_own_areas():
    frame = tables.two_models()
    page = shown("compare", frame, cost_fn=4)
    for name in ("score_old", "score_new"):
        steps = page.trace("Precision-recall", name)
        assert [np.diff(steps["x"]) @ steps["y"][1:]] == rates(
            metrics.average_precision_score(frame.label, frame[name])
        )
        fpr, tpr, _ = metrics.roc_curve(frame.label, frame[name])
        envelope = page.trace("Cost curve", name)
        assert envelope["y"] == rates(*(((1 - tpr) * x + fpr * (1 - x)).min() for x in envelope["x"]))
        assert f"AUC {metrics.roc_auc_score(frame.label, frame[name]):.3f}" in page.trace("ROC", name)["name"]
    share = frame.label.mean()
    assert page.trace("Cost curve", "your costs")["x"][:1] == rates(4 * share / (4 * share + 1 - share))
    assert page.traces("Precision-recall")[0]["y"] == rates(share, share)


def test_precision_is_drawn_at_the_prevalence_in_use():
    frame = tables.two_models()
    page = shown("compare", frame, prevalence=0.05, threshold=0.4)
    assert page.trace("Precision-recall", "score_new")["y"][-1:] == approx([0.05], abs=0.05)
    hits = 0.05 * TP / (TP + FN)
    assert page.traces("Precision-recall")[-1]["y"][1:] == rates(hits / (hits + 0.95 * FP / (FP + TN)))


def test_gain_and_lift_follow_the_scores_down():
    page = shown("decide", FRAME, choose="cost", cost_fn=4)
    hits = np.r_[0, FRAME.sort_values("score", ascending=False).label.cumsum()]
    gain, lift = (max(page.traces(title), key=lambda trace: len(trace["x"])) for title in ("gain", "Lift"))
    assert gain["y"] == rates(*(hits[round(300 * share)] / hits[-1] for share in gain["x"]))
    assert lift["y"] == approx([hits[round(300 * share)] / hits[-1] / share for share in lift["x"]], rel=1e-3)
    tp, fp, fn, _ = counts(FRAME, page.numbers("is # or more")[0])
    ring = page.traces("gain")[-1]
    assert ring["x"] + ring["y"] == rates((tp + fp) / 300, tp / (tp + fn))


def test_the_scores_of_each_class_lie_under_its_own_name():
    figure = cutline.evaluate(FRAME).figure("scores")
    for trace in figure.data:
        mean = np.average(trace.x, weights=trace.y)
        assert mean == approx(FRAME.score[FRAME.label == int(trace.name)].mean(), abs=0.06)
    assert len(figure.data) == 2


def test_the_reliability_diagram_marks_the_threshold_and_keeps_the_raw_bins_apart():
    frame = tables.one_model(2000)
    frame["score"] = (frame.score**0.4).round(6)
    bins = frame.groupby(np.minimum(frame.score * 10, 9).astype(int))
    page = shown("calibration", frame, threshold=0.3)
    assert page.trace("Reliability", "threshold")["x"] == [0.3, 0.3]
    assert page.traces("Reliability")[-1]["y"] == list(bins.size())
    lows, highs = ends_of(page.trace("Reliability", "observed"), "y")
    assert [lows[3], highs[3]] == rates(*wilson(bins.label.sum().iloc[3], bins.size().iloc[3]))
    raw = shown("calibration", frame, recalibrate=True).trace("Reliability", "As in the file")
    assert (raw["x"], raw["y"]) == (rates(*bins.score.mean()), rates(*bins.label.mean()))


def test_each_segment_and_period_has_its_own_dot():
    frame = FRAME.assign(date=np.repeat(["2025-01-15", "2025-02-15", "2025-03-15"], 100))
    page = shown("segments", frame, group="region", time="date", every="month", threshold=0.4)
    overall, dots = page.traces("Recall")
    assert overall["x"][:1] == rates(TP / (TP + FN))
    assert page.figure("Recall")["layout"]["yaxis"]["ticktext"] == ["north", "south"]
    for index, (_, rows) in enumerate(frame.groupby("region")):
        tp, _, fn, _ = counts(rows, 0.4)
        lows, highs = ends_of(dots, "x")
        assert [dots["x"][index], lows[index], highs[index]] == rates(tp / (tp + fn), *wilson(tp, tp + fn))
    months = page.traces("AUC")[-1]
    assert months["text"] == ["2025-01", "2025-02", "2025-03"]
    assert months["y"] == rates(*(auc_of(rows) for _, rows in frame.groupby("date")))


def test_each_part_and_fold_has_its_own_curve():
    frame = FRAME.assign(split=np.resize(["validation", "test"], 300))
    page = shown("decide", frame)
    for name, rows in frame.groupby("split"):
        assert [area(page.trace("ROC", name))] == rates(auc_of(rows))
    frame = FRAME.assign(fold=np.arange(300) % 3)
    _, *curves = shown("decide", frame).traces("ROC")
    assert list(map(area, curves)) == rates(*(auc_of(rows) for _, rows in frame.groupby("fold")), auc_of(frame))


def test_each_label_has_its_own_rates_and_curve():
    frame = tables.multilabel()
    page = shown("multilabel", frame)
    names = page.figure("by label")["layout"]["yaxis"]["ticktext"]
    oracles = {"Precision": metrics.precision_score, "Recall": metrics.recall_score, "F1": metrics.f1_score}
    for rate, oracle in oracles.items():
        expected = [oracle(frame[f"true_{name}"], frame[f"score_{name}"] >= 0.5) for name in names]
        assert page.trace("by label", rate)["x"] == rates(*expected)
    for name in tables.LABELS:
        assert [area(page.trace("ROC", name))] == rates(
            metrics.roc_auc_score(frame[f"true_{name}"], frame[f"score_{name}"])
        )


@pytest.mark.parametrize(("scale", "normalize"), [("rows", "true"), ("columns", "pred")])
def test_the_matrix_gives_shares_of_the_row_or_of_the_column(scale, normalize):
    frame = tables.multiclass()
    decided = np.take(tables.CLASSES, frame.filter(like="prob").to_numpy().argmax(axis=1))
    page = visitor_with(frame).do("select", "scale", scale).page("multiclass")
    expected = 100 * metrics.confusion_matrix(frame.label, decided, normalize=normalize)
    assert cells_of(page.traces("Confusion")) == approx(expected, abs=0.051)
    assert page.traces("coverage")[0]["y"][:1] == rates((decided == frame.label).mean())


def test_the_errors_are_predicted_minus_actual():
    frame = tables.regression(bias=6)
    errors = frame.pred_new - frame.actual
    page = shown("regression", frame, cost_under=2)
    for title, x, y in (("against actual", frame.actual, frame.pred_new), ("^Errors", frame.pred_new, errors)):
        dots = page.traces(title)[0]
        assert (dots["x"], dots["y"]) == (approx(list(x), abs=0.01), approx(list(y), abs=0.01))
    bars = page.traces("Distribution")[0]
    assert np.average(bars["x"], weights=bars["y"]) == approx(errors.mean(), abs=0.2)
    assert page.trace("by shift", "Shift")["x"] == approx([-page.numbers("Subtracting #")[0]], abs=0.01)
    assert page.trace("by shift", "no shift")["y"] == approx([np.maximum(errors, -2 * errors).mean()], rel=0.01)


def test_the_lift_is_at_the_prevalence_in_use_and_the_capacity_is_marked():
    page = shown("decide", FRAME, choose="cost", cost_fn=20, prevalence=0.05, max_flagged=0.15, min_recall=0.1)
    lift = max(page.traces("Lift"), key=lambda trace: len(trace["x"]))
    assert max(lift["y"]) == approx(1 / 0.05)  # the highest score is a positive's
    assert page.trace("by share flagged", "most flagged")["x"] == [0.15, 0.15]
