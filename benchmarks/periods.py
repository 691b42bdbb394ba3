"""What periods cost beside clusters and many models. As a script, this is the process that is measured."""

import json
import sys
import time
from typing import Any

import numpy as np
import pandas as pd

import cutline
from benchmarks import data
from benchmarks.measure import run_process
from benchmarks.tables import duration, heading, row, times

_MODELS = 20
_CASES: dict[str, dict[str, Any]] = {
    "clusters": {"cluster": "customer"},
    "weeks": {"time": "day", "every": "week"},
    "clusters and weeks": {"cluster": "customer", "time": "day", "every": "week"},
    "models": {},
    "models and days": {"time": "day", "every": "day"},
}


def measure_periods(rows: int) -> None:
    def seconds(name: str, size: int) -> float:
        return float(json.loads(run_process(sys.executable, "-m", __name__, name, size).output))

    heading("Periods", "Work", "Processor time", "Against", "Its time", "Ratio")
    together = seconds("clusters and weeks", rows)
    apart = seconds("clusters", rows) + seconds("weeks", rows)
    work = f"{rows:,} rows in clusters of two, by week"
    row(work, duration(together), "The sum of each alone", duration(apart), times(together, apart))
    by_day = seconds("models and days", rows // 10)
    undated = seconds("models", rows // 10)
    work = f"{_MODELS} models on {rows // 10:,} rows, by day for a year"
    row(work, duration(by_day), "Without the days", duration(undated), times(by_day, undated))


def _frame(name: str, rows: int) -> pd.DataFrame:
    truth, scores = data.binary(rows, 0.1)
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"y_true": truth})
    if name.startswith("models"):
        for model in range(_MODELS):
            frame[f"score_{model}"] = 0.9 * scores + 0.1 * random.random(rows)
    else:
        frame["y_score"] = scores
    if "cluster" in _CASES[name]:
        frame["customer"] = random.permutation(rows) // 2
    if "time" in _CASES[name]:
        frame["day"] = np.datetime64("2025-01-01", "s") + random.integers(0, 365 * 86_400, rows)
    return frame


def _seconds(name: str, rows: int) -> float:
    """The processor's time from a table in memory to the whole JSON."""
    frame = _frame(name, rows)
    start = time.process_time()
    cutline.evaluate(frame, **_CASES[name]).to_dict()
    return time.process_time() - start


if __name__ == "__main__":
    print(_seconds(sys.argv[1], int(sys.argv[2])))
