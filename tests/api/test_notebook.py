"""Arrays and other libraries' tables in, and tables, figures and a policy out."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pytest import approx
from sklearn import metrics
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression

import cutline
from tests.analysis.test_sign_off import dated
from tests.data import AWKWARD, SAMPLES, binary_frame, counts_at

FRAME = binary_frame()
Y, A, B = FRAME.label, FRAME.score_a, FRAME.score_b
AUC = metrics.roc_auc_score(Y, A)
FORMS = {
    "arrays": {"y_true": Y.to_numpy(), "y_score": A.to_numpy()},
    "lists": {"y_true": Y.tolist(), "y_score": A.tolist()},
    "Series": {"y_true": Y[::-1], "y_score": A[::-1]},
    "booleans and a column": {"y_true": Y == 1, "y_score": A.to_numpy()[:, None]},
    "predict_proba": {"y_true": Y, "y_score": np.c_[1 - A, A]},
    "predict_proba as lists": {"y_true": Y, "y_score": np.c_[1 - A, A].tolist()},
    "positive sorts first": {"y_true": Y.map({1: "fraud", 0: "ok"}), "y_score": np.c_[A, 1 - A], "positive": "fraud"},
    "named classes": {"y_true": Y, "y_score": np.c_[A, 1 - A], "classes": [1, 0]},
    "headed columns": {"y_true": Y, "y_score": pd.DataFrame({1: A, 0: 1 - A})},
    "Arrow arrays": {"y_true": pa.array(Y), "y_score": pa.chunked_array([A.to_numpy()])},
    "a dict of columns": {"data": {"label": Y.tolist(), "score": A.to_numpy()}},
    "a nested Arrow table": {"data": pa.table({"label": Y, "score": A, "tags": [["a", "b"]] * 400})},
    "a table and its scores": {"data": FRAME[["label", "region"]], "y_score": A.to_numpy()},
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_figures(name):
    [found] = cutline.evaluate(**FORMS[name]).metrics.to_dict("records")
    assert found["auc"] == approx(AUC)
    assert counts_at(FRAME, 0.5).items() <= found.items()


def test_polars_tables_and_series():
    polars = pytest.importorskip("polars")
    table = polars.from_pandas(FRAME)
    for arguments in ({"data": table}, {"data": table.lazy()}, {"y_true": table["label"], "y_score": table["score_a"]}):
        assert cutline.evaluate(**arguments).metrics.auc.iloc[0] == approx(AUC)


def test_a_dict_holds_models_and_roles_can_be_arrays():
    weight, amount = np.arange(400) % 3 + 1, np.arange(400.0)
    found = cutline.evaluate(
        y_true=Y, y_score={"a": A, "b": B}, group=FRAME.region, weight=weight, cost_fn_column=amount.tolist()
    )
    table = FRAME.assign(a=A, b=B, w=weight, amount=amount)
    wanted = cutline.evaluate(table, score=["a", "b"], group="region", weight="w", cost_fn_column="amount")
    pd.testing.assert_frame_equal(found.segments, wanted.segments)
    assert list(found.metrics.index) == ["a", "b"]


def test_other_tasks_from_arrays():
    features, truth = load_iris(return_X_y=True)
    names = np.array(["rose", "Lily", "iris"])[truth]
    models = {f"C {each}": LogisticRegression(C=each, max_iter=999).fit(features, names) for each in (0.01, 1)}
    review = cutline.evaluate(
        y_true=names, y_score={name: each.predict_proba(features) for name, each in models.items()}
    )
    assert list(review.metrics.accuracy) == approx([each.score(features, names) for each in models.values()])
    first = models[review.policy.model]
    assert list(review.policy.decide(first.predict_proba(features))) == list(first.predict(features))
    assert cutline.evaluate(y_true=A, y_pred=B).metrics.mae.item() == approx(metrics.mean_absolute_error(A, B))
    labels, scores = np.c_[Y, A > 0.3], np.c_[A, B]
    found = cutline.evaluate(y_true=labels, y_score=scores).metrics.f1_micro.item()
    assert found == approx(metrics.f1_score(labels, scores >= 0.5, average="micro"))


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"y_true": Y[::-1], "y_score": A}, "indexes_differ"),
        ({"data": FRAME, "group": FRAME.region.sample(frac=1, random_state=0)}, "indexes_differ"),
        ({"data": {"label": Y, "score": A.set_axis(A.index + 1)}}, "indexes_differ"),
        ({"y_true": Y, "y_score": A.to_numpy()[1:]}, "lengths_differ"),
        ({"y_true": Y.map({0: "a", 1: "b"}), "y_score": np.c_[A, A, A]}, "array_classes"),
        ({"y_true": Y, "y_score": np.ones((400, 2, 2))}, "not_an_array"),
        ({"data": SAMPLES / "digits.csv", "group": Y}, "arrays_with_file"),
        ({"data": A.to_numpy()}, "not_a_frame"),
    ],
)
def test_what_cannot_be_lined_up_is_refused(arguments, code):
    with pytest.raises(cutline.CutlineError) as refusal:
        cutline.evaluate(**arguments)
    assert refusal.value.code == code


def test_the_policy_decides_new_rows_in_the_truths_own_values():
    policy, later = cutline.evaluate(FRAME, choose="cost", cost_fn=4).policy, binary_frame(seed=1).set_index("id")
    wanted = (later.score_a >= policy.threshold).astype(int).rename("decision")
    assert (policy.model, policy.costs["cost_fn"]) == ("score_a", 4)
    pd.testing.assert_series_equal(policy.decide(later[["score_a"]]), wanted)
    assert list(policy.decide(later.score_a.to_numpy())) == list(wanted)
    assert policy.decide([None, 0.99, 0.0]).tolist() == approx([np.nan, 1, 0], nan_ok=True)
    policy = cutline.evaluate(**FORMS["positive sorts first"]).policy
    assert list(policy.decide(np.array([[0.9, 0.1], [0.2, 0.8]]))) == ["fraud", "ok"]
    with pytest.raises(cutline.CutlineError, match="amount"):
        cutline.evaluate(
            FRAME.assign(amount=2), cost_fn_column="amount", by_stakes=True, model="score_a: by stakes"
        ).policy.decide(A)


@pytest.mark.parametrize("kind", [int, float, bool])
def test_the_policy_gives_a_class_that_the_truth_lacks_in_the_truths_type(kind):
    decided = cutline.evaluate(y_true=np.zeros(4, kind), y_score=[0.1, 0.9, 0.6, 0.2]).policy.decide([0.2, 0.8])
    pd.testing.assert_series_equal(decided, pd.Series([0, 1], dtype=kind, name="decision"))


def test_the_policy_takes_a_matrix_only_as_its_own_models_classes():
    matrix = np.array([[0.9, 0.1], [0.2, 0.8]])
    review = cutline.evaluate(y_true=Y.map({1: "is_fraud", 0: "ok"}), y_score=np.c_[A, 1 - A], positive="is_fraud")
    assert list(review.policy.decide(matrix)) == ["is_fraud", "ok"]
    with pytest.raises(cutline.CutlineError, match="score_a"):
        cutline.evaluate(FRAME, model="score_a").policy.decide(matrix)


def test_the_tables_hold_what_the_json_holds():
    review = cutline.evaluate(dated().assign(fold=np.arange(1200) % 3), group="region", time="date", require="auc>=0.5")
    found = review.to_dict()
    model = found["models"][1]
    for table, kind in ((review.periods, "period"), (review.folds, "fold")):
        own, wanted = table.query("model == 'score_b' and metric == 'recall'").iloc[1], model[f"{kind}s"][1]
        assert (own[kind], own.rows, own.value) == (wanted["name"], wanted["rows"], wanted["metrics"]["recall"])
        assert {"low": own.low, "high": own.high} == wanted["intervals"]["recall"]
    last = review.segments.query("metric == 'fpr'").iloc[-1]
    assert last[["value", "low", "high"]].to_dict() == model["segments"][-1]["fpr"]
    assert review.comparisons.mcnemar_p.item() == found["comparisons"][0]["mcnemar_p"]
    assert review.requirements[["value", "verdict"]].to_numpy().tolist() == [[review.metrics.auc.iloc[0], "pass"]]
    assert list(cutline.evaluate(FRAME).folds) == ["model", "fold", "rows", "metric", "value", "low", "high"]


def test_the_text_form_is_short():
    text = str(cutline.evaluate(FRAME, choose="cost", cost_fn=4))
    assert f"{AUC:.3f}" in text
    assert text.startswith("Flag a case")
    assert len(text.splitlines()) < 25


def test_the_roc_figure_names_each_models_auc_and_differs_in_grey():
    review = cutline.evaluate(y_true=Y, y_score={"a": A, AWKWARD: B})
    own, other = (each for each in review.figure("roc").data if "AUC" in each.name)
    low, high = review.metrics.loc["a", ["auc_ci_low", "auc_ci_high"]]
    assert own.name == f"a: AUC {AUC:.3f} ({low:.3f} to {high:.3f})"
    assert metrics.auc(own.x, own.y) == approx(AUC, abs=1e-3)
    assert (own.line.dash != other.line.dash, "<img" in other.name) == (True, False)


def test_the_cost_and_matrix_figures_hold_the_rows_figures():
    review = cutline.evaluate(y_true=Y, y_score=A, cost_fn=4)
    curve = review.figure("cost").data[0]
    for threshold, cost in list(zip(curve.x, curve.y, strict=True))[1::40]:
        cells = counts_at(FRAME, threshold - 1e-6)
        assert cost == approx((4 * cells["fn"] + cells["fp"]) / 400)
    assert review.figure("matrix").data[-1].text == tuple(
        str(counts_at(FRAME, 0.5)[each]) for each in ("tp", "fn", "fp", "tn")
    )
    assert [sum(each.y[:-1]) for each in review.figure("scores").data] == approx([1, 1], abs=1e-4)


@pytest.mark.parametrize("sample", ["breast_cancer", "digits", "diabetes", "synthetic_topics"])
def test_every_named_figure_is_drawn(sample):
    review = cutline.evaluate(SAMPLES / f"{sample}.csv")
    assert all(name and review.figure(name).data for name in review.figure_names)
    with pytest.raises(cutline.CutlineError, match=review.figure_names[0]):
        review.figure("pie")


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"score": "score_a"}, "Wilson Zou DeLong Cox Vickers"),
        ({"choose": "cost", "cost_fn": 3}, "Efron Wilson Zou DeLong Cox Vickers McNemar"),
        (
            {"score": "score_a", "choose": "f1", "min_recall": 0.8, "confidence": 0.9},
            "Efron Clopper Wilson Zou DeLong Cox Vickers",
        ),
        ({"score": "score_a", "cluster": np.arange(400) // 4}, "Wilson Zou Obuchowski Cox Vickers"),
        ({"weight": np.full(400, 0.5)}, "Cox Vickers"),
    ],
)
def test_the_methods_name_only_what_was_computed(options, named):
    text = cutline.evaluate(FRAME, **options).methods()
    sources = ["Efron", "Clopper", "Wilson", "Zou", "Fay", "DeLong", "Obuchowski", "Cox", "Vickers", "Holm", "McNemar"]
    assert [source for source in sources if source in text] == named.split()


def test_importing_loads_no_engine_and_evaluating_no_app_or_notebook_package():
    script = """
import sys, cutline, cutline.api.counts
print(*sys.modules)
str(cutline.evaluate(y_true=[0, 1], y_score=[0.2, 0.7]))
print(*sys.modules)
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    after_importing, after_evaluating = printed.splitlines()
    assert {"duckdb", "polars", "dask", "pyspark"}.isdisjoint(after_importing.split())
    assert {"streamlit", "IPython", "ipywidgets", "anywidget", "plotly"}.isdisjoint(after_evaluating.split())
