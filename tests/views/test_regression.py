"""What the Regression page claims: how far off, which way, and what a shift would do."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics

from tests import tables
from tests.screen import numbers_in, numbers_of, shown, visitor_with
from tests.views.oracles import amounts, assert_total, mean_interval, percents

FRAME = tables.regression()
ERRORS = FRAME.pred_new - FRAME.actual
OLD_ERRORS = FRAME.pred_old - FRAME.actual


def costs_of(errors, over, under):
    return over * np.maximum(errors, 0) + under * np.maximum(-errors, 0)


def cheapest_shift(errors, over, under):
    return min(-errors, key=lambda shift: costs_of(errors + shift, over, under).sum())


def test_the_average_miss_is_set_against_the_mean_and_the_other_model():
    page = shown("regression", FRAME, model="pred_old")
    mae = abs(OLD_ERRORS).mean()
    assert page.numbers("“pred_old” misses “actual” by #") == amounts(mae)
    assert page.numbers("#% less than always") == percents(1 - mae / abs(FRAME.actual - FRAME.actual.mean()).mean())
    gaps = abs(OLD_ERRORS) - abs(ERRORS)
    claim = page.numbers("“pred_new” misses by # less than “pred_old”.*?: # to #")
    assert claim == approx([gaps.mean(), *mean_interval(gaps)], abs=0.03)
    assert "could be chance" not in page.text
    assert "lean neither way" in shown("regression", FRAME, model="pred_new").text


def test_a_model_that_is_worse_than_the_mean_is_not_said_to_beat_it():
    page = shown("regression", tables.regression(bias=40))
    assert "no better than always guessing the mean" in page.text


@pytest.mark.parametrize(("bias", "english", "chinese"), [(6, "too high", "偏高"), (-6, "too low", "偏低")])
def test_the_bias_has_its_direction_and_size(bias, english, chinese):
    frame = tables.regression(bias=bias)
    visitor = visitor_with(frame, model="pred_new")
    size = abs((frame.pred_new - frame.actual).mean())
    assert visitor.page("regression").numbers(f"predicts {english}, by #") == amounts(size)
    assert chinese in visitor.page("regression", "zh").styled("body")[0]


@pytest.mark.parametrize(
    ("over", "under", "sign", "english", "chinese"), [(1, 7, 1, "Adding", "加"), (7, 2, -1, "Subtracting", "减")]
)
def test_following_the_shift_as_written_gives_the_least_cost(over, under, sign, english, chinese):
    frame = tables.regression(2001).assign(split=np.resize(["validation", "test"], 2001))
    errors = frame.pred_new - frame.actual
    visitor = visitor_with(frame, cost_over=over, cost_under=under, volume=10_000)
    advice = visitor.page("regression").paragraph("every prediction")
    [size] = numbers_in(advice, f"{english} #")
    assert sign * size == approx(cheapest_shift(errors[frame.split == "validation"], over, under), abs=0.01)
    shifted = costs_of(errors[frame.split == "test"] + sign * size, over, under)
    assert_total(numbers_in(advice, "cost to about #.*: # to #"), shifted, 10_000)
    assert "Other rows chose" in advice
    assert chinese in visitor.page("regression", "zh").paragraph(str(size))


def test_the_cost_is_set_against_the_cheapest_constant():
    page = shown("regression", FRAME, cost_under=4, volume=5000)
    costs = costs_of(ERRORS, 1, 4)
    assert_total(page.numbers("It costs about # per month.*?: # to #"), costs, 5000)
    saving, always, low, high = page.numbers(r"about # less than always answering #, per month \(.*?: # to #")
    constant = cheapest_shift(-FRAME.actual, 1, 4)
    assert costs_of(always - FRAME.actual, 1, 4).sum() == approx(
        costs_of(constant - FRAME.actual, 1, 4).sum(), rel=1e-3
    )
    assert_total([saving, low, high], costs_of(always - FRAME.actual, 1, 4) - costs, 5000)
    assert "no saving" not in page.text
    curve = page.traces("Cost by shift")[0]
    assert curve["y"] == approx([costs_of(ERRORS + shift, 1, 4).mean() for shift in curve["x"]], rel=1e-3)


def test_a_model_that_costs_more_than_a_constant_does_not_pay():
    frame = tables.regression(bias=-30)
    page = shown("regression", frame, cost_under=4)
    always, *loss = page.numbers("does not pay: always answering # costs about # less.*?: # to #")
    assert_total(loss, costs_of(frame.pred_new - frame.actual, 1, 4) - costs_of(always - frame.actual, 1, 4), 200)


def test_each_model_has_its_own_column_and_the_better_is_bold():
    page = shown("regression", FRAME)
    header, *rows = page.table("Guessing the mean")
    assert header[1:3] == ["pred_old", "pred_new"]
    figures = {row[0].split()[0]: numbers_of(" ".join(row[1:4])) for row in rows}
    bold = {name.split()[0]: columns for name, columns in page.bold("Guessing the mean").items()}
    predictions = FRAME.pred_old, FRAME.pred_new, np.full(200, FRAME.actual.mean())
    oracles = {"MAE": metrics.mean_absolute_error, "RMSE": metrics.root_mean_squared_error, "R²": metrics.r2_score}
    for name, oracle in oracles.items():
        assert figures[name] == approx([oracle(FRAME.actual, column) for column in predictions], rel=1e-3, abs=1e-3)
        assert bold[name] == [2]
    assert figures["MBE"] == amounts(OLD_ERRORS.mean(), ERRORS.mean(), 0)
    assert bold["MBE"] == [2]


def test_the_paired_test_is_of_the_absolute_errors():
    frame = FRAME.assign(pred_old=FRAME.actual + 1.1 * ERRORS.to_numpy()[::-1])
    old = abs(frame.pred_old - frame.actual)
    page = shown("regression", frame)
    names, difference, p_value = page.table("Difference in MAE")[1]
    assert names == "pred_old − pred_new"
    assert numbers_of(difference)[:1] == amounts((old - abs(ERRORS)).mean())
    assert numbers_of(p_value) == approx([stats.ttest_rel(old, abs(ERRORS)).pvalue], abs=1e-3)
    assert "could be chance" in page.paragraph("“pred_new” misses by")


def test_the_largest_errors_come_first_with_their_sign():
    rows = shown("regression", FRAME, model="pred_new").table("^Error")[1:]
    largest = ERRORS[abs(ERRORS).nlargest(len(rows)).index]
    assert [numbers_of(row[1])[0] for row in rows] == amounts(*largest)


def test_a_shift_that_all_rows_chose_is_priced_for_new_rows():
    visitor = visitor_with(FRAME.head(12), cost_under=9, volume=100_000, predicted=["pred_new"])
    [model] = visitor.results()["models"]
    expected = 100_000 * model["new_data"]["metrics"]["cost_per_row_shifted"]
    assert expected > 1.15 * 100_000 * model["metrics"]["cost_per_row_shifted"]
    assert visitor.page("regression").numbers("brings the cost to about #") == approx([expected], rel=0.07)
