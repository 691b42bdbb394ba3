"""What each lesson says is true of its data."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from cutline.learn import accuracy, averages, cost_curve, costs, crossing, ranking, regression, roc, threshold
from cutline.learn.cases import TWENTY_CASES, WORKED_EXAMPLE, Cases
from cutline.text import Translator
from metrics_core import Costs

t = Translator("en")
TABLES = [WORKED_EXAMPLE, TWENTY_CASES, *map(Cases.parse, ["p1,n1", "p-3,n2", "n5,p5,p5,n4,n4,p4,p0"])]


def stops(lesson):
    return {slider.name: slider.stops for slider in lesson.sliders()}


def test_a_higher_threshold_never_raises_recall_and_can_lower_precision():
    points = [TWENTY_CASES.curve.at(cut) for cut in stops(threshold.ThresholdLesson(t))["threshold"]]
    assert all(low.recall >= high.recall for low, high in pairwise(points))
    before, after = map(TWENTY_CASES.curve.at, threshold.QUIZ_THRESHOLDS)
    assert after.precision < before.precision
    assert after.fp == before.fp == 1


def test_rare_positives_flatter_always_negative_leave_roc_and_sink_precision():
    even, rare = accuracy.model_at(accuracy.EVEN), accuracy.model_at(accuracy.RARE)
    assert accuracy.always_negative(even).accuracy < even.at(accuracy.THRESHOLD).accuracy
    point = rare.at(accuracy.THRESHOLD)
    assert accuracy.always_negative(rare).accuracy > point.accuracy
    assert point.fp > point.tp
    curves = [accuracy.model_at(each) for each in stops(accuracy.AccuracyLesson(t))["prevalence"]]
    for rarer, commoner in pairwise(curves):
        np.testing.assert_allclose(rarer.roc(), commoner.roc(), atol=1e-12)
        assert rarer.average_precision < commoner.average_precision


def test_a_higher_beta_trades_precision_for_recall():
    sliders = stops(accuracy.AccuracyLesson(t))
    for prevalence in sliders["prevalence"]:
        best = [accuracy.best_for_beta(accuracy.model_at(prevalence), beta) for beta in sliders["beta"]]
        assert all(low.recall <= high.recall and low.precision >= high.precision for low, high in pairwise(best))
        assert best[0].recall < best[-1].recall


@pytest.mark.parametrize("cases", TABLES, ids=str)
def test_the_trapezoids_sum_to_the_auc(cases):
    lesson = roc.RocLesson(t, cases)
    x, y = lesson.points.fpr, lesson.points.tpr
    assert lesson.trapezoids == pytest.approx(np.diff(x) * (y[:-1] + y[1:]) / 2)
    assert [bool(each) for each in lesson.trapezoids] == list((np.diff(x) > 0) & (y[1:] > 0))
    truth, scores = zip(*((row.is_positive, row.score) for row in cases.rows), strict=True)
    assert sum(lesson.trapezoids) == pytest.approx(roc_auc_score(truth, scores))


def test_the_example_steps_up_right_and_diagonally():
    lesson = roc.RocLesson(t)
    said = {step: lesson.frame({"step": step}).sentence for step in (1, 3, 5)}
    assert "go up by 1/5" in said[1]
    assert "go right by 1/5" in said[3]
    assert "diagonal" in said[5]


@pytest.mark.parametrize("cases", TABLES, ids=str)
def test_the_grid_of_pairs_gives_the_auc_and_both_rank_losses(cases):
    lesson = ranking.RankingLesson(t, cases)
    for score in stops(lesson)["score"]:
        shown = Counter(mark.text for mark in lesson.frame({"score": score}).marks["pairs"])
        right, wrong, tied = shown[ranking.RIGHT], shown[ranking.WRONG], shown[ranking.TIED]
        curve, rows = lesson.moved(score).curve, len(cases.rows)
        assert curve.auc == pytest.approx((right + tied / 2) / (right + wrong + tied))
        assert curve.rank_loss == pytest.approx(1 - curve.auc)
        assert curve.rank_loss_all_pairs == pytest.approx(wrong / (rows * (rows - 1)))


def test_drawing_level_gains_half_a_pair_and_passing_gains_the_rest():
    lesson = ranking.RankingLesson(t)
    aucs = [lesson.moved(score).curve.auc for score in (0.25, 0.35, 0.4, 0.45)]
    half = float(lesson.quiz_values()["half"])
    assert np.diff(aucs) == pytest.approx([0, half, half])


def test_dear_misses_lower_the_threshold_and_the_cost_but_add_errors():
    before, after = TWENTY_CASES.curve.cheapest(Costs()), TWENTY_CASES.curve.cheapest(costs.QUIZ_COSTS)
    assert after.threshold < before.threshold
    assert after.error_rate > before.error_rate
    assert costs.QUIZ_COSTS.per_row(after) < costs.QUIZ_COSTS.per_row(before)


@pytest.mark.parametrize("prices", [Costs(), Costs(fn=5), Costs(fp=10), Costs(fn=10, fp=3)])
def test_the_iso_cost_line_first_touches_the_cheapest_point(prices):
    points, best = TWENTY_CASES.curve.points(), TWENTY_CASES.curve.cheapest(prices)

    def heights(slide, fpr):
        line = costs.iso_cost_line(prices, best, slide)
        return np.interp(fpr, line.x, line.y)

    assert heights(0, 0) == pytest.approx(1, abs=1e-3)
    assert (heights(0.95, points.fpr) > points.tpr).all()
    assert (heights(1, points.fpr) >= points.tpr - 1e-3).all()
    assert heights(1, best.fpr) == pytest.approx(best.recall, abs=1e-3)


def test_the_envelope_is_the_lowest_line_and_only_hull_corners_form_it():
    points, x = cost_curve.POINTS, np.linspace(0.0005, 0.9995, 997)
    lines = np.outer(points.fpr, 1 - x) + np.outer(1 - points.tpr, x)
    for count in range(1, len(points) + 1):
        np.testing.assert_allclose(cost_curve.envelope(count).at(x), lines[:count].min(axis=0), atol=1e-12)
    lowest = set(points.thresholds[lines.argmin(axis=0)])
    assert lowest <= set(TWENTY_CASES.curve.hull.thresholds)
    assert len(lowest) == cost_curve.CostCurveLesson(t).quiz_values()["useful"] < len(points)
    assert cost_curve.envelope(len(points)).area == pytest.approx(TWENTY_CASES.curve.cost_curve_area)


def test_the_lower_auc_is_cheaper_above_the_crossing():
    assert crossing.MODELS["A"].auc > crossing.MODELS["B"].auc
    turn = crossing.break_even_miss_cost()
    assert 1 < turn < crossing.QUIZ_COSTS.fn
    for miss in [*stops(crossing.CrossingLesson(t))["c01"], 0.99 * turn, 1.01 * turn]:
        least = crossing.least_costs(Costs(fn=miss))
        assert min(least, key=least.get) == ("A" if miss < turn else "B")


def test_macro_f1_notices_the_rare_class_and_micro_f1_is_accuracy():
    before, after = map(averages.matrix_with, (averages.MOST_FOUND, averages.FEWEST_FOUND))
    assert 0 < before.averages.micro("f1") - after.averages.micro("f1") < 0.02
    assert before.averages.macro("f1") - after.averages.macro("f1") > 0.2
    assert after.averages.micro("f1") == pytest.approx(after.accuracy)


def growth(**moved):
    start, now = regression.metrics_at(regression.START), regression.metrics_at({**regression.START, **moved})
    return {key: now[key] / start[key] for key in start if key != "mbe"}


def test_an_outlier_moves_the_squared_errors_most():
    grown = growth(outlier=regression.QUIZ_OUTLIER)
    assert 1 < grown["mae"] < grown["rmse"] < grown["mse"]


def test_the_ratios_ignore_the_scale():
    unmoved = {key for key, factor in growth(scale=10).items() if math.isclose(factor, 1)}
    assert unmoved == {"rae", "rse", "mape_percent", "nrmse_std_pred"}


def test_mape_soars_near_zero_and_alone_breaks_at_zero():
    assert growth(smallest=0.1)["mape_percent"] > 10
    assert [key for key, factor in growth(smallest=0).items() if math.isnan(factor)] == ["mape_percent"]


def test_mbe_reads_the_bias_with_its_sign():
    for bias in (-6, 0, 6):
        assert regression.metrics_at({**regression.START, "bias": bias})["mbe"] == bias
