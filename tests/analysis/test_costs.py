"""Row costs, review bands, class costs and shifts, against brute force."""

import re
from dataclasses import astuple
from itertools import combinations_with_replacement

import duckdb
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import special

import cutline
from tests.data import AWKWARD, SAMPLES, binary_frame
from tests.outputs.test_report import words
from tests.views.test_numbers import numbers_in

SEEDS = range(25)
ROLES = {"truth": "y", "score": "p", "task": "binary"}


def first_model(data, **options):
    return cutline.evaluate(data, **options).to_dict()["models"][0]


def priced_rows(random, rows=40):
    truth = np.append([1, 0], random.random(rows - 2) < 0.4)
    scores = special.expit(random.normal(1.5 * truth - 0.7)).round(random.integers(1, 4))
    columns = {name: random.lognormal(2, 1.5, rows).round(2) for name in "ab"}
    return pd.DataFrame({"y": truth, "p": scores, **columns, "w": random.integers(1, 4, rows)})


def random_terms(random):
    options = {"cost_fn": random.choice([0.5, 2, 9]), "cost_fp": random.choice([1, 6, 30])}
    options |= {f"cost_{cell}_column": name for cell, name in (("fn", "a"), ("fp", "b")) if random.random() < 0.6}
    options |= {"cost_tn": 0.1, "cost_tn_column": "a"} if random.random() < 0.3 else {}
    options |= {"prevalence": 0.1} if random.random() < 0.4 else {}
    return options | ({"weight": "w"} if random.random() < 0.4 else {})


def by_hand(frame, options, high, low):
    """The cost per row, the share reviewed and the recall."""
    truth, weight = frame.y.to_numpy() == 1, frame.w.to_numpy() if "weight" in options else np.ones(len(frame))
    share = options.get("prevalence") or weight[truth].sum() / weight.sum()
    weight = np.where(truth, share * weight / weight[truth].sum(), (1 - share) * weight / weight[~truth].sum())
    fn, fp, tn = (
        options.get(f"cost_{cell}", 0) * np.asarray(frame.get(options.get(f"cost_{cell}_column"), 1))
        for cell in ("fn", "fp", "tn")
    )
    flagged, cleared = frame.p.to_numpy() >= high, frame.p.to_numpy() < low
    reviewed = ~flagged & ~cleared
    cost = np.where(truth, fn * cleared, np.where(flagged, fp, tn)) + options.get("cost_review", 0) * reviewed
    return weight @ cost, weight @ reviewed, weight @ (truth & ~cleared) / share


@pytest.mark.parametrize("seed", SEEDS)
def test_the_cheapest_threshold_with_row_costs_is_that_of_brute_force(seed):
    random = np.random.default_rng(seed)
    frame, options = priced_rows(random), random_terms(random) | {"min_recall": random.choice([0, 0.7])}
    found = cutline.evaluate(frame, **ROLES, **options, choose="cost").metrics.iloc[0]
    outcomes = [by_hand(frame, options, each, each) for each in (np.inf, *frame.p)]
    least = min(cost for cost, _, recall in outcomes if recall >= options["min_recall"] - 1e-12)
    assert found.cost_per_row == approx(least) == by_hand(frame, options, found.threshold, found.threshold)[0]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_cheapest_band_is_that_of_brute_force(seed):
    random = np.random.default_rng(seed)
    frame, capacity = priced_rows(random, 25), random.choice([0, 0.1, 0.3, 1])
    options = random_terms(random) | {"cost_review": random.choice([0.2, 1, 4])}
    band = first_model(frame, **ROLES, **options, max_reviewed=capacity)["band"]
    pairs = combinations_with_replacement([np.inf, *sorted(set(frame.p), reverse=True)], 2)
    outcomes = [by_hand(frame, options, *each) for each in pairs]
    assert band["cost_per_row"] == approx(min(cost for cost, share, _ in outcomes if share <= capacity + 1e-12))
    own = by_hand(frame, options, float(band["high"]), float(band["low"]))
    assert (band["cost_per_row"], band["reviewed_share"]) == approx(own[:2])


def test_the_share_of_the_amounts_stands_beside_the_share_of_the_cases():
    frame = priced_rows(np.random.default_rng(0), 300)
    review, positives = cutline.evaluate(frame, **ROLES, cost_fn_column="a"), frame[frame.y == 1]
    share = positives.a[positives.p >= 0.5].sum() / positives.a.sum()
    assert review.metrics.amount_recall.item() == approx(share)
    assert f"{100 * share:.1f}%" in words(review.to_html())


@pytest.mark.parametrize("seed", range(8))
def test_by_stakes_at_a_half_takes_the_least_expected_cost_on_each_row(seed):
    frame = priced_rows(np.random.default_rng(seed), 200)
    options = {"cost_fn": 2, "cost_fn_column": "a", "cost_fp": 15, "cost_tp": 3}
    found = cutline.evaluate(frame, **ROLES, **options, by_stakes=True, threshold=0.5).metrics.iloc[1]
    flagged = frame.p * 2 * frame.a >= frame.p * 3 + (1 - frame.p) * 15
    cost = np.where(frame.y == 1, np.where(flagged, 3, 2 * frame.a), 15 * flagged)
    assert (found.tp + found.fp, found.cost_per_row) == (flagged.sum(), approx(cost.mean()))


def class_rows(random, names=("a", "b", "c")):
    chances = random.dirichlet(np.ones(3), 150)
    truth = [random.choice(names, p=each) for each in chances]
    frame = pd.DataFrame({"label": truth, **{f"prob_{name}": chances[:, at] for at, name in enumerate(names)}})
    return frame, pd.DataFrame(random.integers(1, 20, (3, 3)) * (1 - np.eye(3)), names, names)


@pytest.mark.parametrize("seed", range(8))
def test_classes_are_decided_by_least_expected_cost(seed):
    frame, costs = class_rows(np.random.default_rng(seed))
    chances, by_row = frame.filter(like="prob").to_numpy(), costs.loc[frame.label].to_numpy()
    for choose, decided in ((None, chances.argmax(1)), ("cost", (chances @ costs.to_numpy()).argmin(1))):
        found = first_model(frame, cost_matrix=costs.iloc[::-1, [1, 2, 0]], choose=choose)
        assert found["metrics"]["cost_per_row"] == approx(by_row[np.arange(150), decided].mean())
        assert found["metrics"]["accuracy"] == approx(np.mean(costs.columns[decided] == frame.label))
        assert found["without_model"]["cost_per_row"] == approx(by_row.mean(axis=0).min())


def test_both_rules_are_priced_side_by_side():
    frame, costs = class_rows(np.random.default_rng(0))
    own, cheapest = (first_model(frame, cost_matrix=costs, choose=each)["metrics"] for each in (None, "cost"))
    rules = cutline.evaluate(frame, cost_matrix=costs)._evaluation.leading.both_rules
    assert [each.metrics["cost_per_row"] for each in rules] == [own["cost_per_row"], cheapest["cost_per_row"]]


def test_without_costs_a_wrong_class_costs_one():
    frame, _ = class_rows(np.random.default_rng(0))
    wrong = frame.filter(like="prob").idxmax(axis=1).str[-1] != frame.label
    assert list(cutline.evaluate(frame)._evaluation.leading.measured.row_costs) == list(1.0 * wrong)


def test_a_mistake_has_its_share_of_the_true_class_and_of_the_cost_per_row():
    frame, costs = class_rows(np.random.default_rng(0))
    matrix = pd.crosstab(frame.label, costs.columns[frame.filter(like="prob").to_numpy().argmax(1)])
    mistakes = cutline.evaluate(frame, cost_matrix=costs)._evaluation.leading.measured.mistakes
    per_row = matrix * costs / len(frame)
    assert astuple(mistakes[0])[:2] == per_row.stack().idxmax()
    for truth, decided, *figures in map(astuple, mistakes):
        rows = matrix.loc[truth, decided]
        assert figures == approx([rows, rows / (frame.label == truth).sum(), per_row.loc[truth, decided]])


@pytest.mark.parametrize("seed", range(8))
def test_the_best_shift_and_the_best_constant_are_those_of_brute_force(seed):
    random = np.random.default_rng(seed)
    actual, weight, (over, under) = random.normal(50, 9, 60), random.integers(1, 4, 60), random.integers(1, 9, 2)
    frame = pd.DataFrame({"actual": actual, "predicted": actual + random.standard_t(3, 60), "w": weight})

    def cost(predicted):
        return np.average(np.maximum(over * (predicted - actual), under * (actual - predicted)), weights=weight)

    model = first_model(frame, weight="w", cost_over=over, cost_under=under)
    found, least = model["metrics"], min(cost(frame.predicted + each) for each in actual - frame.predicted)
    assert found["cost_per_row"] == approx(cost(frame.predicted))
    assert found["cost_per_row_shifted"] == approx(least) == cost(frame.predicted + found["best_shift"])
    assert model["without_model"]["cost_per_row"] == approx(min(map(cost, actual)))
    assert model["new_data"]["metrics"]["cost_per_row_shifted"] > least


@pytest.mark.parametrize(("over", "under", "shift"), [(0, 1, 7), (1, 0, -2)])
def test_where_one_kind_of_error_is_free_the_shift_just_removes_the_other(over, under, shift):
    frame = pd.DataFrame({"actual": [10.5, 20.5, 30.5, 40.5], "predicted": [12.5, 19.5, 23.5, 40.5]})
    found = first_model(frame, cost_over=over, cost_under=under)["metrics"]
    assert (found["best_shift"], found["cost_per_row_shifted"]) == (shift, 0)


def test_a_model_that_costs_more_than_a_constant_is_said_to():
    actual = np.random.default_rng(0).normal(50, 1, 300)
    review = cutline.evaluate(pd.DataFrame({"actual": actual, "predicted": actual[::-1] + 9}), cost_over=2)
    model = review.to_dict()["models"][0]
    loss = 300 * (model["metrics"]["cost_per_row"] - model["without_model"]["cost_per_row"])
    assert numbers_in(words(review.to_html()), r"about # (?:more|less)") == approx([loss], rel=0.02)


ODD = f"""it's "{AWKWARD}" \\"""


def odd_rules():
    frame = priced_rows(np.random.default_rng(3), 200)
    frame = frame.assign(y=frame.y.map({1: "o'k", 0: "review"})).rename(columns={"p": ODD, "a": "decision"})
    roles = {"truth": "y", "score": ODD, "positive": "o'k", "choose": "cost"}
    priced = roles | {"cost_fn_column": "decision", "cost_fp": 9}
    classes, costs = class_rows(np.random.default_rng(0), ("o'k", 'say "a"', "C++"))
    return {
        "threshold": (frame, roles),
        "low is positive": (frame.assign(**{ODD: -frame[ODD]}), roles | {"lower_is_positive": ODD}),
        "band": (frame, priced | {"cost_review": 2}),
        "by stakes": (frame, priced | {"by_stakes": True}),
        "recalibrated": (frame, priced | {"recalibrate": True, "by_stakes": True}),
        "largest score": (classes, {}),
        "least expected cost": (classes, {"cost_matrix": costs, "choose": "cost"}),
    }


def run_both(rule, frame):
    predictions = frame  # noqa: F841  # the table that the query names
    by_sql = duckdb.sql(rule["sql"]).df().iloc[:, -1].tolist()
    scopes = [{"row": row} for row in frame.to_dict("records")]
    for scope in scopes:
        exec(rule["python"], scope)
    assert [scope["decision"] for scope in scopes] == approx(by_sql)
    return pd.Series(by_sql)


@pytest.mark.parametrize("name", odd_rules())
def test_the_lines_of_sql_and_python_reproduce_the_matrix(name):
    frame, options = odd_rules()[name]
    for model in cutline.evaluate(frame, **options).to_dict()["models"]:
        decided, truth = run_both(model["rule"], frame), frame.iloc[:, 0]
        if "matrix" in model:
            names = [each["name"] for each in model["classes"]]
            assert [[((truth == a) & (decided == b)).sum() for b in names] for a in names] == model["matrix"]
            continue
        decided = decided.mask(decided == "review_", truth)
        found = [((truth == a) & (decided == b)).sum() for a in ("o'k", "review") for b in ("o'k", "review")]
        assert found == [model["metrics"][cell] for cell in ("tp", "fn", "fp", "tn")]


def test_the_lines_apply_the_shift():
    frame = pd.read_csv(SAMPLES / "diabetes.csv")
    model = first_model(frame, cost_under=4)
    shown = float(f"{model['metrics']['best_shift']:.4g}")
    assert list(run_both(model["rule"], frame)) == approx(list(frame.pred_ridge + shown))


@pytest.mark.parametrize(
    ("amounts", "options", "message"),
    [
        ([5, -1, 3, 2], {}, "row 2 of “a”"),
        ([None, 1, 3, 2], {}, "row 1 of “a”"),
        (["x", "y", "z", "w"], {}, "“a”"),
        ([1, 2, 3, 4], {"cost_review": 1, "choose": "f1"}, "review"),
        ([1, 2, 3, 4], {"cost_review": 1, "min_precision": 0.5}, "precision"),
    ],
)
def test_a_bad_amount_or_combination_is_named(amounts, options, message):
    frame = pd.DataFrame({"y": [1, 0, 1, 0], "p": [0.9, 0.2, 0.4, 0.6], "a": amounts})
    with pytest.raises(cutline.CutlineError, match=re.compile(message, re.I)):
        cutline.evaluate(frame, **ROLES, cost_fn_column="a", **options)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",a,b\na,0,1\nb,1,0\n", "“c”"),
        (",a,b,c\na,0,1,1\nb,1,0,lots\nc,1,1,0\n", "“b”.*“c”"),
        (",a,b,c\na,0,1,1\nA,1,0,1\nc,1,1,0\n", "“a”"),
        ("predicted,a,b,c\na,0,1,1\nb,1,0,1\nc,1,1,0\n", "“predicted”"),
    ],
)
def test_a_bad_cost_matrix_names_its_class(tmp_path, text, message):
    (tmp_path / "costs.csv").write_text(text)
    with pytest.raises(cutline.CutlineError, match=message):
        cutline.evaluate(class_rows(np.random.default_rng(0))[0], cost_matrix=tmp_path / "costs.csv")


def test_conflicting_limits_give_way_in_the_units_that_were_typed():
    frame, options = binary_frame(), {"score": "score_a", "choose": "cost", "volume": 5000}
    with pytest.raises(cutline.CutlineError) as refusal:
        cutline.evaluate(frame, **options, min_recall=0.95, max_flagged_count=500)
    recall, cases = (re.findall(each, str(refusal.value)) for each in (r"least ([\d.]+)%", r"most ([\d,]+) of 5,000"))
    assert (recall[0], cases[0]) == ("95", "500")
    least, most = float(recall[1]) / 100, int(cases[1].replace(",", ""))
    for floor, cap, higher, lower in ((least, 500, 0.01, 0), (0.95, most, 0, 13)):
        cutline.evaluate(frame, **options, min_recall=floor, max_flagged_count=cap)
        with pytest.raises(cutline.CutlineError):
            cutline.evaluate(frame, **options, min_recall=floor + higher, max_flagged_count=cap - lower)


@pytest.mark.parametrize(
    "options", [{}, {"cluster": "who"}, {"cost_fn_column": "amount"}, {"cost_fn_column": "amount", "choose": "cost"}]
)
def test_with_few_rows_a_costs_interval_stays_among_the_possible_costs(options):
    for seed in SEEDS:
        random, truth = np.random.default_rng(seed), np.arange(8) % 2
        scores = special.expit(random.normal(3 * truth - 1.5))
        frame = pd.DataFrame({"y": truth, "p": scores, "amount": random.lognormal(3, 1.5, 8), "who": np.arange(8) // 2})
        interval = first_model(frame, **ROLES, **options)["intervals"]["cost_per_row"]
        assert (interval["low"] or 0) >= 0
        assert "cost_fn_column" in options or (interval["high"] or 0) <= 1
