"""How often a new model passes when it is exactly at the margin, on synthetic data."""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd

import cutline
from benchmarks.tables import heading, percent, row
from cutline.analysis.metrics import METRICS

_ROWS_PER_CLUSTER = 5


def _noise(random: np.random.Generator, shape: tuple[int, ...], is_clustered: bool) -> np.ndarray:
    """Standard normal. In clusters, half of its variance is shared."""
    noise = random.normal(size=shape)
    if not is_clustered:
        return noise
    shared = random.normal(size=(shape[0] // _ROWS_PER_CLUSTER, *shape[1:])).repeat(_ROWS_PER_CLUSTER, axis=0)
    return np.asarray((noise + shared) / np.sqrt(2))


def _binary(random: np.random.Generator, rows: int, is_clustered: bool) -> pd.DataFrame:
    truth = _noise(random, (rows,), is_clustered) > 0.7
    old = _noise(random, (rows,), is_clustered) + 1.5 * truth - 1
    new = old + 0.4 * _noise(random, (rows,), is_clustered) - 0.1 * truth
    return pd.DataFrame({"truth": truth, "old": 1 / (1 + np.exp(-old)), "new": 1 / (1 + np.exp(-new))})


def _multiclass(random: np.random.Generator, rows: int, is_clustered: bool) -> pd.DataFrame:
    truth = _noise(random, (rows, 3), is_clustered).argmax(axis=1)
    old = _noise(random, (rows, 3), is_clustered) + 1.5 * np.eye(3)[truth]
    new = old + 0.4 * _noise(random, (rows, 3), is_clustered)
    return pd.DataFrame({"truth": truth, "old": old.argmax(axis=1), "new": new.argmax(axis=1)})


def _regression(random: np.random.Generator, rows: int, is_clustered: bool) -> pd.DataFrame:
    truth = random.normal(20, 3, rows)
    old = truth + _noise(random, (rows,), is_clustered)
    return pd.DataFrame({"truth": truth, "old": old, "new": old + 0.4 * _noise(random, (rows,), is_clustered)})


TASKS: dict[str, tuple[Callable[[np.random.Generator, int, bool], pd.DataFrame], tuple[str, ...]]] = {
    "binary": (_binary, ("auc", "recall", "precision", "f1", "cost_per_row", "average_precision", "brier")),
    "multiclass": (_multiclass, ("accuracy", "f1_macro")),
    "regression": (_regression, ("mae", "rmse")),
}


def _review(task: str, frame: pd.DataFrame, require: list[str], is_clustered: bool = False) -> cutline.Review:
    models = ["old", "new"]
    is_binary = task == "binary"
    return cutline.evaluate(
        frame.assign(unit=np.arange(len(frame)) // _ROWS_PER_CLUSTER),
        task=task,  # type: ignore[arg-type]
        truth="truth",
        score=models if is_binary else None,
        predicted=None if is_binary else models,
        cost_fn=5 if is_binary else None,
        threshold=0.5 if is_binary else None,
        cluster="unit" if is_clustered else None,
        baseline="old",
        require=require,
    )


@cache
def _at_the_margin(task: str, population: int) -> list[str]:
    draw, keys = TASKS[task]
    metrics = _review(task, draw(np.random.default_rng(0), population, False), []).metrics
    rules = []
    for key in keys:
        sign = ">=" if METRICS[key].direction == "higher" else "<="
        rules.append(f"{key}{sign}baseline{metrics[key]['new'] - metrics[key]['old']:+.8f}")
    return rules


def false_passes(task: str, rows: int, is_clustered: bool, samples: int, population: int) -> dict[str, float]:
    draw, keys = TASKS[task]
    random = np.random.default_rng([rows, is_clustered])
    rules = _at_the_margin(task, population)
    passes = np.zeros(len(keys))
    for _ in range(samples):
        review = _review(task, draw(random, rows, is_clustered), rules, is_clustered)
        passes += (review.requirements["verdict"] == "pass").to_numpy()
    return dict(zip(keys, (passes / samples).tolist(), strict=True))


def check_gate(samples: int) -> None:
    heading("Passes at the margin", "Metric", "300 rows", "2,000 rows", "60 clusters", "400 clusters")
    for task, (_, keys) in TASKS.items():
        columns = []
        for is_clustered in (False, True):
            columns += [false_passes(task, rows, is_clustered, samples, 2_000_000) for rows in (300, 2_000)]
        for key in keys:
            row(f"`{key}`, {task}", *(percent(column[key]) for column in columns))
