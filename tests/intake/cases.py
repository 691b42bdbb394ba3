"""One small set of predictions for each task, and ways to save and check it."""

import io
from typing import Any

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from cutline.intake.build import build_predictions
from cutline.intake.predictions import Predictions, Roles
from cutline.intake.read import File, Reading, read_files
from cutline.intake.table import Table
from cutline.text.messages import CutlineError

ROWS = 60
_random = np.random.default_rng(7)

Y = (_random.random(ROWS) < 0.4).astype(int)
P = np.clip(0.33 + 0.34 * Y + _random.normal(0, 0.19, ROWS), 0.011, 0.989).round(3)
Q = (1 - P).round(3)
DECISION = (P >= 0.5).astype(int)
CONFIDENCE = np.maximum(P, Q)
LOGIT = np.log(P / Q)

SPECIES = np.array(["setosa", "versicolor", "virginica"])
K = _random.integers(0, 3, ROWS)
LOGITS = _random.normal(0, 1, (ROWS, 3)) + 2 * np.eye(3)[K]
PROBABILITIES = np.exp(LOGITS) / np.exp(LOGITS).sum(axis=1, keepdims=True)
LARGEST = LOGITS.argmax(axis=1)

AMOUNT = _random.normal(200, 50, ROWS).round(1)
ESTIMATE = (AMOUNT + _random.normal(0, 10, ROWS)).round(2)

FEATURES = {
    "age": _random.integers(18, 90, ROWS),
    "income": _random.normal(5000, 900, ROWS).round(2),
    "utilisation": _random.random(ROWS).round(3),
    "owns_car": _random.integers(0, 2, ROWS),
    "region": _random.choice(["north", "south", "east"], ROWS),
}
ID = _random.permutation(ROWS) + 1000
FOLD = np.arange(ROWS) % 5

NOISE = np.random.default_rng(3).normal(size=(4, ROWS))
OTHER_P = np.clip(P + 0.1 * NOISE[0], 0.01, 0.99).round(3)
OTHER_ESTIMATE = (ESTIMATE + 20 * NOISE[1]).round(2)

Columns = dict[Any, Any]


def worded(flags: Any, no: str, yes: str) -> Any:
    return np.where(flags, yes, no)


def per_class(pattern: str, names: Any, scores: Any = PROBABILITIES) -> Columns:
    return {pattern.format(name): scores[:, index] for index, name in enumerate(names)}


def csv(columns: Columns, **options: Any) -> str:
    return str(pd.DataFrame(columns).to_csv(**{"index": False, "lineterminator": "\n"} | options))


def parquet(frame: pd.DataFrame) -> bytes:
    return frame.to_parquet()


def workbook(**sheets: Columns) -> bytes:
    stream = io.BytesIO()
    with pd.ExcelWriter(stream) as writer:
        for name, columns in sheets.items():
            pd.DataFrame(columns).to_excel(writer, sheet_name=name, index=False)
    return stream.getvalue()


def table(data: Columns | pd.DataFrame | str | bytes, name: str = "file", **reading: Any) -> Table:
    return read_files([file(data, name)], None, Reading(**reading))


def file(data: Columns | pd.DataFrame | str | bytes, name: str = "file") -> File:
    content = csv(data) if isinstance(data, dict) else data
    return File(name, content.encode() if isinstance(content, str) else content)


def load(data: Columns | pd.DataFrame | str | bytes | Table, **roles: Any) -> Predictions:
    """Also checks that the resolved roles, passed back in, give the same predictions."""
    source = data if isinstance(data, Table) else table(data)
    first = build_predictions(source, Roles(**roles))
    again = build_predictions(source, first.roles)
    assert (again.roles, again.classes) == (first.roles, first.classes)
    assert_array_equal(again.truth, first.truth)
    assert_array_equal(again.weight, first.weight)
    for model, twin in zip(first.models, again.models, strict=True):
        assert model.name == twin.name
        assert_array_equal(model.score, twin.score)
        assert_array_equal(model.predicted, twin.predicted)
    return first


def codes(predictions: Predictions) -> list[str]:
    return [note.code for note in predictions.notes]


def names(predictions: Predictions) -> list[str]:
    return [model.name for model in predictions.models]


def refusal(data: Columns | pd.DataFrame | str | bytes | Table, **roles: Any) -> CutlineError:
    with pytest.raises(CutlineError) as raised:
        load(data, **roles)
    return raised.value


def left_out(predictions: Predictions) -> list[str]:
    notes = (note for note in predictions.notes if note.code == "columns_not_used")
    return [item.values["column"] for note in notes for item in note.values["columns"]]


def assert_binary(predictions: Predictions, rows: Any = slice(None)) -> None:
    """The predictions are `Y` and `P`."""
    assert predictions.task == "binary"
    assert_array_equal(predictions.truth, Y[rows] == 1)
    [model] = predictions.models
    assert_allclose(np.asarray(model.score), P[rows], rtol=1e-12)
