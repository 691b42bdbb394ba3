"""`cutline evaluate` on a two-column CSV, as a whole process, against only reading it and against scikit-learn."""

import json
import math
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks import data
from benchmarks.measure import CUTLINE, Finished, require, run_process
from benchmarks.tables import duration, heading, megabytes, row, times

_SCIKIT_LEARN = """
import sys
import pandas as pd
from sklearn import metrics
table = pd.read_csv(sys.argv[1])
print(metrics.roc_auc_score(table["y_true"], table["y_score"]))
"""
_PEERS = {
    "import pandas": "import pandas",
    "pyarrow.csv.read_csv": "import sys, pyarrow.csv; pyarrow.csv.read_csv(sys.argv[1])",
    "pandas and scikit-learn's AUC": _SCIKIT_LEARN,
}
_RUNS = 5


def compare_command_line(sizes: Sequence[int], folder: Path) -> None:
    heading("Command line", "Rows", "Process", "Time", "Processor time", "Peak memory", "Cutline's JSON takes")
    for rows in (4, *sizes):
        path = data.two_column_csv(folder, rows)
        commands: dict[str, tuple[object, ...]] = {"cutline evaluate --json": (CUTLINE, "evaluate", path, "--json")}
        commands["cutline evaluate"] = CUTLINE, "evaluate", path
        commands |= {name: (sys.executable, "-c", script, path) for name, script in _PEERS.items()}
        # In turns, so that a slow minute slows all alike.
        runs: dict[str, list[Finished]] = {name: [] for name in commands}
        for _ in range(_RUNS):
            for name, command in commands.items():
                runs[name].append(run_process(*command))
        medians = {name: sorted(runs[name], key=lambda run: run.seconds)[_RUNS // 2] for name in commands}
        ours, *_, scikit_learn = medians.values()
        require(math.isclose(_auc(ours), float(scikit_learn.output)), "the AUC differs from scikit-learn's")
        for name, run in medians.items():
            durations = duration(run.seconds), duration(run.processor_seconds)
            row(rows, name, *durations, megabytes(run.peak_bytes), times(ours.seconds, run.seconds))


def _auc(evaluation: Finished) -> float:
    return float(json.loads(evaluation.output)["models"][0]["metrics"]["auc"])
