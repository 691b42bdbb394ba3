"""Seeded predictions of any size."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from numpy.typing import NDArray

from cutline.intake.kinds import Task
from metrics_core.inputs import Bools, Floats

CLASSES = ("a", "b", "c")


def binary(rows: int, prevalence: float = 0.5, seed: int = 0) -> tuple[Bools, Floats]:
    """Truth and distinct probabilities, with an AUC near 0.86."""
    random = np.random.default_rng(seed)
    truth = random.random(rows) < prevalence
    return truth, _probabilities(truth, random)


def write_csv(path: Path, truth: Bools, scores: Floats) -> Path:
    pyarrow.csv.write_csv(pa.table({"y_true": truth.astype(np.int8), "y_score": scores}), path)
    return path


def two_column_csv(folder: Path, rows: int) -> Path:
    path = folder / f"binary_{rows}.csv"
    return path if path.exists() else write_csv(path, *binary(rows))


def task_parquet(folder: Path, task: Task, rows: int) -> Path:
    path = folder / f"{task}_{rows}.parquet"
    pyarrow.parquet.write_table(pa.table(_columns(task, rows)), path, compression="none", use_dictionary=False)
    return path


def _columns(task: Task, rows: int) -> dict[str, NDArray[Any]]:
    random = np.random.default_rng(0)
    region = random.integers(0, 5, rows, dtype=np.int8)
    if task == "binary":
        truth = random.random(rows) < 0.5
        models = {f"score_{name}": _probabilities(truth, random) for name in ("old", "new")}
        return {"y_true": truth, **models, "region": region}
    if task == "regression":
        amount = random.normal(100, 20, rows)
        return {"y_true": amount, "y_pred": amount + random.normal(0, 5, rows), "region": region}
    if task == "multilabel":
        labels = {name: random.random(rows) < 0.3 for name in CLASSES}
        scores = {f"score_{name}": _probabilities(truth, random) for name, truth in labels.items()}
        return {f"true_{name}": truth for name, truth in labels.items()} | scores
    classes = random.integers(0, len(CLASSES), rows, dtype=np.int8)
    raw = [_probabilities(classes == index, random) for index in range(len(CLASSES))]
    total = sum(raw)
    return {"y_true": classes} | {f"prob_{index}": score / total for index, score in enumerate(raw)}


def _probabilities(truth: Bools, random: np.random.Generator) -> Floats:
    return np.asarray(1 / (1 + np.exp(0.75 - 1.5 * truth - random.standard_normal(len(truth)))))
