"""What periods cost beside clusters and many models. As a script, this is the process that is measured."""

import json
import sys
import time
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import data
from benchmarks.measure import run_process
from benchmarks.tables import duration, heading, megabytes, row, times
from cutline.api.evaluate import evaluate
from cutline.outputs.terminal import evaluation_text
from cutline.text import Translator

_MODELS = 20
_CASES: dict[str, dict[str, Any]] = {
    "clusters": {"cluster": "customer"},
    "weeks": {"time": "day", "every": "week"},
    "clusters and weeks": {"cluster": "customer", "time": "day", "every": "week"},
    "clusters, weeks and all": {
        "cluster": "customer",
        "time": "day",
        "every": "week",
        "fold": "fold",
        "choose": "cost",
        "cost_fn_column": "amount",
        "cost_fp": 5,
        "cost_review": 1,
        "max_reviewed": 0.1,
        "require": ["recall>=0.5", "f1>=0.3", "auc>=0.8", "average_precision>=0.2"],
    },
    "models": {},
    "models and days": {"time": "day", "every": "day"},
}


def measure_periods(rows: int) -> None:
    heading("Periods", "Work", "Output", "Processor time", "Against", "Its time", "Ratio")
    for output in ("json", "text"):
        together = _run("clusters and weeks", rows, output)
        apart = _run("clusters", rows, output) + _run("weeks", rows, output)
        work = f"{rows:,} rows in clusters of two, by week"
        row(work, output, duration(together), "The sum of each alone", duration(apart), times(together, apart))
        by_day = _run("models and days", rows // 10, output)
        undated = _run("models", rows // 10, output)
        work = f"{_MODELS} models on {rows // 10:,} rows, by day for a year"
        row(work, output, duration(by_day), "Without the days", duration(undated), times(by_day, undated))
    heading("A large report", "Work", "Processor time", "Peak memory")
    process = run_process(sys.executable, "-m", __name__, "clusters, weeks and all", rows, "report")
    work = f"{rows:,} rows in clusters of two, by week, with folds, row costs, a band and four requirements"
    row(work, duration(float(process.output)), megabytes(process.peak_bytes))


def _run(name: str, rows: int, output: str) -> float:
    return float(json.loads(run_process(sys.executable, "-m", __name__, name, rows, output).output))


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
    if "fold" in _CASES[name]:
        frame["fold"] = frame["customer"] % 5
        frame["amount"] = random.gamma(2, 20, rows).round(2)
    if "time" in _CASES[name]:
        frame["day"] = np.datetime64("2025-01-01", "s") + random.integers(0, 365 * 86_400, rows)
    return frame


def _seconds(name: str, rows: int, output: str) -> float:
    """The processor's time from a table in memory to the whole JSON, the report or the terminal's text."""
    frame = _frame(name, rows)
    start = time.process_time()
    review = evaluate(frame, **_CASES[name])
    if output == "json":
        review.to_dict()
    elif output == "report":
        review.to_html()
    else:
        evaluation_text(review._evaluation, Translator("en"))
    return time.process_time() - start


if __name__ == "__main__":
    print(_seconds(sys.argv[1], int(sys.argv[2]), sys.argv[3]))
