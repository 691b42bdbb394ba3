"""How each way of judging grows with the rows. As a script, this is the process that is measured."""

import json
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import cutline
from benchmarks import data
from benchmarks.measure import run_process, timed
from benchmarks.tables import duration, heading, megabytes, row, times

_FEATURES: dict[str, dict[str, Any]] = {
    "plain": {},
    "weights": {"weight": "cases"},
    "sampling weights": {"sampling_weight": "cases"},
    "row costs": {"cost_fn_column": "amount", "cost_fp": 30},
    "review band": {"cost_fp": 5, "cost_review": 1, "max_reviewed": 0.1},
    "split": {"split": "part"},
    "folds": {"fold": "round"},
    "clusters": {"cluster": "customer"},
    "periods": {"time": "day", "every": "month"},
}


def measure_features(large: int) -> None:
    small = large // 10
    heading("Features", "Feature", f"{small:,} rows", f"{large:,} rows", "Growth", "Peak memory", "Growth")
    for name in _FEATURES:
        small_run = run_process(sys.executable, "-m", __name__, name, small)
        large_run = run_process(sys.executable, "-m", __name__, name, large)
        small_seconds = json.loads(small_run.output)
        large_seconds = json.loads(large_run.output)
        row(
            name,
            duration(small_seconds),
            duration(large_seconds),
            times(large_seconds, small_seconds),
            megabytes(large_run.peak_bytes),
            times(large_run.peak_bytes, small_run.peak_bytes),
        )


def _seconds(name: str, rows: int) -> float:
    """From a table in memory to the whole JSON, with the cheapest rule chosen."""
    truth, scores = data.binary(rows, 0.1)
    random = np.random.default_rng(1)
    options = _FEATURES[name]
    columns: dict[str, Callable[[], Any]] = {
        "cases": lambda: random.integers(1, 4, rows),
        "amount": lambda: random.lognormal(3, 1, rows),
        "part": lambda: pd.Categorical.from_codes(random.integers(0, 3, rows), pd.Index(["train", "val", "test"])),
        "round": lambda: random.integers(0, 5, rows),
        "customer": lambda: random.integers(0, rows // 5, rows),
        "day": lambda: np.datetime64("2025-01-01", "s") + random.integers(0, 365 * 86_400, rows),
    }
    frame = pd.DataFrame({"y_true": truth, "y_score": scores})
    frame = frame.assign(**{key: make() for key, make in columns.items() if key in options.values()})
    return timed(lambda: cutline.evaluate(frame, choose="cost", cost_fn=5, **options).to_dict(), 1)[0]


if __name__ == "__main__":
    print(_seconds(sys.argv[1], int(sys.argv[2])))
