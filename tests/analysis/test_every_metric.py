"""One set of invariances, over every metric in the list."""

import math
from functools import cache

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import cutline
from cutline.analysis.metrics import METRICS
from cutline.intake.kinds import TASKS

ROWS = 300
REPORTED = {key: metric for key, metric in METRICS.items() if "required_rates" not in metric.computed}
CASES = [(task, key) for task in TASKS for key, metric in REPORTED.items() if task in metric.tasks]
every_metric = pytest.mark.parametrize(("task", "key"), CASES)
CLASSES = ["a", "b", "c"]
OPTIONS = {
    "binary": {"truth": "y", "score": "p", "threshold": 0.5, "cost_fn": 3, "max_fpr": 0.3, "beta": 2},
    "multiclass": {"truth": "y", "cost_matrix": {a: {b: 2.0 * (a != b) for b in CLASSES} for a in CLASSES}},
    "multilabel": {"truth": ["true_a", "true_b"], "score": ["score_a", "score_b"]},
    "regression": {"truth": "y", "predicted": "p", "cost_over": 1, "cost_under": 3},
}


def table(task, skill=1.0):
    random = np.random.default_rng(0)
    noise = random.normal(size=(ROWS, 3))
    if task == "regression":
        truth = random.normal(20, 4, ROWS)
        return pd.DataFrame({"y": truth, "p": truth + (noise[:, 0] + 0.5) / skill})
    if task == "multiclass":
        truth = random.integers(3, size=ROWS)
        odds = np.exp(noise + skill * np.eye(3)[truth])
        scores = pd.DataFrame(odds / odds.sum(axis=1, keepdims=True), columns=[f"p_{name}" for name in CLASSES])
        return scores.assign(y=np.array(CLASSES)[truth])
    truth = random.random((ROWS, 2)) < 0.4
    scores = 1 / (1 + np.exp(-noise[:, :2] - skill * (truth - 0.5)))
    if task == "binary":
        return pd.DataFrame({"y": truth[:, 0].astype(int), "p": scores[:, 0], "amount": random.gamma(2, size=ROWS)})
    return pd.DataFrame(
        {"true_a": truth[:, 0], "true_b": truth[:, 1], "score_a": scores[:, 0], "score_b": scores[:, 1]}
    )


def metrics_of(task, frame, **options):
    metrics = cutline.evaluate(frame, task=task, **OPTIONS[task], **options).metrics.iloc[0].to_dict()
    if task == "binary":
        priced = cutline.evaluate(frame, cost_fn_column="amount", **OPTIONS[task], **options)
        metrics["amount_recall"] = priced.metrics.amount_recall.iloc[0]
    return metrics


@cache
def variants(task):
    frame = table(task)
    weights = np.random.default_rng(1).integers(1, 4, ROWS)
    ignored = pd.concat([frame.assign(w=1), table(task, 3).assign(w=0)])
    return {
        "plain": metrics_of(task, frame),
        "shuffled": metrics_of(task, frame.sample(frac=1, random_state=0)),
        "weighted": metrics_of(task, frame.assign(w=weights), weight="w"),
        "repeated": metrics_of(task, frame.loc[frame.index.repeat(weights)]),
        "with_weightless_rows": metrics_of(task, ignored, weight="w"),
        "better": metrics_of(task, table(task, 3)),
    }


@pytest.mark.parametrize("task", TASKS)
def test_a_task_has_just_the_metrics_that_the_list_gives_it(task):
    listed = {key for tested_task, key in CASES if tested_task == task}
    assert variants(task)["plain"].keys() - {"auc_ci_low", "auc_ci_high"} == listed


@every_metric
def test_a_metric_is_within_its_bounds_and_ignores_order_and_weightless_rows(task, key):
    value = variants(task)["plain"][key]
    least, most = METRICS[key].bounds
    assert math.isfinite(value)
    assert least <= value <= most
    assert variants(task)["shuffled"][key] == approx(value)
    assert variants(task)["with_weightless_rows"][key] == approx(value)


@every_metric
def test_a_weight_is_that_many_rows(task, key):
    assert variants(task)["weighted"][key] == approx(variants(task)["repeated"][key])


@pytest.mark.parametrize(("task", "key"), [case for case in CASES if METRICS[case[1]].direction in ("higher", "lower")])
def test_a_better_model_moves_a_metric_in_its_direction(task, key):
    gain = variants(task)["better"][key] - variants(task)["plain"][key]
    assert gain > 0 if METRICS[key].direction == "higher" else gain < 0
