from functools import cache

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score

from cutline import CutlineError, evaluate
from cutline.api.counts import count_scores


@pytest.fixture(params=["duckdb", "pandas", "arrow", "polars", "dask", pytest.param("spark", marks=pytest.mark.spark)])
def on_engine(request):
    """Columns as a table of the engine. Arrow carries them, since it keeps null and NaN apart."""
    if request.param == "spark":
        convert = request.getfixturevalue("spark").createDataFrame
    elif request.param == "polars":
        convert = pytest.importorskip("polars").from_arrow
    elif request.param == "dask":
        dask = pytest.importorskip("dask.dataframe")
        return lambda **columns: dask.from_pandas(in_pandas(pa.table(columns)), npartitions=2)
    else:
        convert = {"duckdb": duckdb.from_arrow, "pandas": in_pandas, "arrow": pa.table}[request.param]
    return lambda **columns: convert(pa.table(columns))


def in_pandas(table):
    return table.to_pandas(date_as_object=False)


def in_duckdb(**columns):
    return duckdb.from_arrow(pa.table(columns))


def predictions(rows=3000):
    random = np.random.default_rng(0)
    truth = (random.random(rows) < 0.3).astype(int)
    return truth, 1 / (1 + np.exp(1 - truth - random.standard_normal(rows))), random.random(rows) * 3


def metrics_of(counts, **options):
    return evaluate(counts.table, truth="y", score="p", weight=counts.weight, **options).metrics.iloc[0]


@pytest.mark.parametrize("weighted", [False, True])
def test_counts_give_the_metrics_of_the_rows(on_engine, weighted):
    truth, scores, weights = predictions()
    scores, weights = scores.round(2), weights if weighted else None
    frame = on_engine(y=truth, p=scores, w=np.ones(len(truth)) if weights is None else weights)
    counts = count_scores(frame, "y", "p", weight="w" if weighted else None)

    assert len(counts.table) == len(set(zip(truth, scores, strict=True)))
    assert (counts.rows_left_out, counts.max_auc_error) == (0, 0)
    found = metrics_of(counts, threshold=0.4)
    assert found["auc"] == pytest.approx(roc_auc_score(truth, scores, sample_weight=weights), abs=1e-12)
    assert found["average_precision"] == pytest.approx(average_precision_score(truth, scores, sample_weight=weights))
    matrix = confusion_matrix(truth, scores >= 0.4, sample_weight=weights)
    assert found[["tn", "fp", "fn", "tp"]].tolist() == pytest.approx(matrix.ravel())


def test_null_and_nan_are_left_out_and_counted(on_engine):
    frame = on_engine(
        y=[1.0, 0.0, 0.0, None, np.nan, 1.0, 1.0, 0.0, 0.0],
        p=[0.9, 0.2, 0.2, 0.5, 0.5, None, np.nan, 0.2, 0.2],
        w=[2.0, 1.0, 3.0, 1.0, 1.0, 1.0, 1.0, None, np.nan],
    )
    counts = count_scores(frame, "y", "p", weight="w", decimals=3)
    assert counts.rows_left_out == 6
    assert counts.table.to_dict("list") == {"y": [0, 1], "p": [0.2, 0.9], "w": [4, 2]}


def test_text_labels(on_engine):
    truth, scores, _ = predictions()
    labels = [None, *np.where(truth, "fraud", "fine")[1:].tolist()]
    counts = count_scores(on_engine(y=labels, p=scores), "y", "p")
    assert counts.rows_left_out == 1
    assert metrics_of(counts, positive="fraud")["auc"] == pytest.approx(roc_auc_score(truth[1:], scores[1:]))


@pytest.mark.parametrize("decimals", [0, 1, 3])
@pytest.mark.parametrize("weight", [None, "w"])
def test_rounding_stays_within_its_bound(on_engine, decimals, weight):
    truth, scores, weights = predictions()
    counts = count_scores(on_engine(y=truth, p=scores, w=weights), "y", "p", weight=weight, decimals=decimals)
    weights = weights if weight else np.ones(len(truth))

    error = metrics_of(counts)["auc"] - roc_auc_score(truth, scores, sample_weight=weights)
    assert 0 < abs(error) <= counts.max_auc_error
    rounded, positive = scores.round(decimals), truth == 1
    tied = weights[positive] @ (rounded[positive, None] == rounded[~positive]) @ weights[~positive]
    assert counts.max_auc_error == pytest.approx(tied / weights[positive].sum() / weights[~positive].sum() / 2)


def test_a_table_as_long_as_the_rows_is_exact():
    truth, scores, weights = predictions(300_000)
    found = metrics_of(count_scores(in_duckdb(y=truth, p=scores, w=weights), "y", "p", weight="w"))
    assert found["auc"] == pytest.approx(roc_auc_score(truth, scores, sample_weight=weights), abs=1e-12)


def test_the_bound_can_be_reached():
    counts = count_scores(in_duckdb(y=[False, True, True], p=[0.51, 0.52, 0.9]), "y", "p", decimals=1)
    assert counts.max_auc_error == 1 - metrics_of(counts)["auc"] == 0.25


def test_the_bound_reads_labels_as_evaluate_does():
    frame = in_duckdb(y=["no", "Yes", "yes ", ""], p=[0.51, 0.52, 0.9, 0.9])
    assert count_scores(frame, "y", "p", decimals=1).max_auc_error == 0.25


def test_the_bound_covers_any_class_against_the_rest():
    frame = in_duckdb(y=["a", "b", "c", "c"], p=[0.51, 0.52, 0.9, 0.8])
    assert count_scores(frame, "y", "p", decimals=1).max_auc_error == pytest.approx(1 / 6)


def test_one_class_has_no_pairs_to_tie():
    assert count_scores(in_duckdb(y=[1, 1], p=[0.51, 0.52]), "y", "p", decimals=1).max_auc_error == 0


def test_float32_scores_keep_the_value_that_they_print_as(on_engine):
    counts = count_scores(on_engine(y=[1, 0, 0], p=np.float32([0.7, 0.1, 0.2])), "y", "p")
    assert metrics_of(counts, threshold=0.7)["tp"] == 1


def test_infinite_scores_survive_rounding(on_engine):
    counts = count_scores(on_engine(y=[0, 0, 1], p=[-np.inf, 0.26, np.inf]), "y", "p", decimals=1)
    assert counts.table["p"].tolist() == [-np.inf, 0.3, np.inf]


def test_columns_may_be_named_like_the_results():
    counts = count_scores(in_duckdb(score=[1, 0, 0], count=[7, 2, 2]), "score", "count")
    expected = pd.DataFrame({"score": [0, 1], "count": [2.0, 7.0], counts.weight: [2, 1]})
    pd.testing.assert_frame_equal(counts.table, expected)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"score": "absent"}, "unknown_column"),
        ({"score": "y"}, "truth_is_prediction"),
        ({"score": "empty"}, "no_usable_rows"),
        ({"weight": "p"}, "bad_setting"),
        ({"weight": "cancelling"}, "bad_setting"),
        ({"weight": "endless"}, "bad_setting"),
        ({"weight": "zero"}, "all_weights_zero"),
        ({"decimals": -1}, "bad_setting"),
        ({"decimals": 1.5}, "bad_setting"),
    ],
)
def test_refusals(arguments, code):
    frame = in_duckdb(
        y=[1, 1], p=[0.5, 0.5], empty=[np.nan, None], cancelling=[3, -1], endless=[1, np.inf], zero=[0, 0]
    )
    with pytest.raises(CutlineError) as refusal:
        count_scores(frame, **({"truth": "y", "score": "p"} | arguments))
    assert refusal.value.code == code


def test_a_nested_column_that_is_not_used_does_no_harm(on_engine):
    frame = on_engine(y=[1, 0], p=[0.9, 0.2], tags=[["a"], []], meta=[{"a": 1}, {"a": 2}])
    assert count_scores(frame, "y", "p").table.to_dict("list") == {"y": [0, 1], "p": [0.2, 0.9], "count": [1, 1]}


DETAILED_OPTIONS = {
    "truth": "y",
    "score": "p",
    "split": "part",
    "group": "region",
    "time": "day",
    "every": "month",
    "choose": "cost",
    "cost_fn_column": "amount",
    "cost_fp": 20,
}


def detailed_columns():
    truth, scores, _ = predictions(6000)
    random = np.random.default_rng(1)
    return {
        "y": pa.array(truth, mask=np.arange(6000) >= 5500),
        "p": scores.round(1),
        "w": random.integers(1, 4, 6000),
        "part": random.choice(["validation", "test"], 6000),
        "region": random.choice(["north", "south"], 6000),
        "day": np.datetime64("2025-01-01") + np.arange(6000) // 50,
        "amount": random.lognormal(3, 1, 6000),
    }


@cache
def review_of_the_rows(weight):
    return evaluate(detailed_columns(), weight=weight, **DETAILED_OPTIONS)


@pytest.mark.parametrize("weight", [None, "w"])
def test_splits_segments_periods_and_amounts_give_the_answer_of_the_rows(on_engine, weight):
    counts = count_scores(
        on_engine(**detailed_columns()),
        "y",
        "p",
        weight=weight,
        by=["part", "region"],
        time="day",
        every="month",
        amounts="amount",
    )
    found = evaluate(counts.table, weight=counts.weight, **DETAILED_OPTIONS)
    wanted = review_of_the_rows(weight)
    assert counts.rows_left_out == 500
    pd.testing.assert_frame_equal(found.metrics, wanted.metrics)
    for ours, theirs in ((found.segments, wanted.segments), (found.periods, wanted.periods)):
        pd.testing.assert_series_equal(ours.value, theirs.value)
        pd.testing.assert_series_equal(ours.low, theirs.low)
        pd.testing.assert_series_equal(ours.high, theirs.high, rtol=0.1)
    with pytest.raises(CutlineError, match="only their sums"):
        evaluate(counts.table, weight=counts.weight, **DETAILED_OPTIONS, by_stakes=True)


@pytest.mark.parametrize("names", [["cat", "dog", "owl"], [3, 5, 7]])
def test_counted_classes_give_the_answer_of_the_rows(on_engine, names):
    random = np.random.default_rng(0)
    truth = random.choice(names, 600).tolist()
    guess = np.where(random.random(600) < 0.7, truth, random.choice(names, 600)).tolist()
    counts = count_scores(on_engine(y=[*truth, names[0]], p=[*guess, None]), "y", predicted="p")
    assert (len(counts.table), counts.rows_left_out, counts.max_error) == (9, 1, 0)
    roles = {"truth": "y", "predicted": "p", "task": "multiclass"}
    [counted] = evaluate(counts.table, weight=counts.weight, **roles).to_dict()["models"]
    [from_rows] = evaluate({"y": truth, "p": guess}, **roles).to_dict()["models"]
    assert counted["matrix"] == from_rows["matrix"]
    assert counted["metrics"] == pytest.approx(from_rows["metrics"])
    assert counted["intervals"]["accuracy"] == pytest.approx(from_rows["intervals"]["accuracy"])


@pytest.mark.parametrize("decimals", [None, 0, -1])
def test_counted_errors_are_within_their_bound_of_the_rows(on_engine, decimals):
    random = np.random.default_rng(0)
    truth = random.normal(200, 30, 2000)
    guess = truth + random.normal(5, 20, 2000)
    counts = count_scores(on_engine(y=truth, p=guess), "y", predicted="p", decimals=decimals)
    assert counts.max_error == {None: 0, 0: 1, -1: 10}[decimals]
    assert decimals != -1 or len(counts.table) < 400
    review = evaluate(counts.table, truth="y", predicted="p", weight=counts.weight, task="regression")
    errors = guess - truth
    expected = {"mae": np.abs(errors).mean(), "rmse": np.sqrt((errors**2).mean()), "mbe": errors.mean()}
    assert review.metrics.iloc[0][list(expected)].to_dict() == pytest.approx(expected, abs=counts.max_error / 10 + 1e-9)


@pytest.mark.parametrize("outputs", [{}, {"score": "p", "predicted": "p"}])
def test_one_output_must_be_named(outputs):
    with pytest.raises(CutlineError, match="either"):
        count_scores(in_duckdb(y=[0, 1], p=[0, 1]), "y", **outputs)


def around_midnight(zone):
    """Two rows in the last hour of January, and four in the first of February, by the clocks of that zone."""
    times = pd.to_datetime(["2024-01-31 23:30"] * 2 + ["2024-02-01 00:30"] * 4).tz_localize(zone)
    return {"y": [0, 1] * 3, "p": [0.2, 0.7] * 3, "at": times}


def rows_by_month(counts, time="at"):
    review = evaluate(counts.table, truth="y", score="p", weight=counts.weight, time=time, every="month")
    names = [period["name"] for period in review.to_dict()["models"][0]["periods"]]
    return counts.table.groupby(counts.table[time].dt.month)[counts.weight].sum().tolist(), names


@pytest.mark.parametrize("stored_in", ["UTC", "America/New_York"])
def test_every_engine_cuts_periods_in_the_given_zone(on_engine, stored_in, request):
    if request.node.get_closest_marker("spark"):
        pytest.skip("Spark takes only its session's zone")
    columns = around_midnight("Asia/Shanghai")
    columns["at"] = columns["at"].tz_convert(stored_in)
    counts = count_scores(on_engine(**columns), "y", "p", time="at", every="month", time_zone="Asia/Shanghai")
    assert rows_by_month(counts) == ([2, 4], ["2024-01", "2024-02"])


def test_periods_are_cut_in_the_columns_zone_and_never_in_the_connections():
    counts = count_scores(pa.table(around_midnight("Asia/Shanghai")), "y", "p", time="at", every="month")
    assert rows_by_month(counts) == ([2, 4], ["2024-01", "2024-02"])
    connection = duckdb.connect()
    connection.sql("SET TimeZone = 'America/New_York'")
    rows = connection.from_arrow(pa.table(around_midnight("UTC")).rename_columns(["y", "p", "seen at"]))
    with pytest.warns(UserWarning, match="cut in UTC"):
        counts = count_scores(rows, "y", "p", time="seen at", every="month")
    assert rows_by_month(counts, "seen at") == ([2, 4], ["2024-01", "2024-02"])
    with pytest.raises(CutlineError, match="time_zone"):
        count_scores(rows, "y", "p", time="seen at", time_zone="Nowhere'")
