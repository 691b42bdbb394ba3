"""`cutline evaluate` on a two-column CSV, as a whole process, against pandas with scikit-learn."""

import json
import math
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks import data
from benchmarks.measure import CUTLINE, Finished, require, run_process
from benchmarks.tables import duration, heading, megabytes, row, times

# Each peer prints the AUC, to check ours against.
_READ = """
import sys
import pandas as pd
from sklearn import metrics
table = pd.read_csv(sys.argv[1])
truth, scores = table["y_true"], table["y_score"]
print(metrics.roc_auc_score(truth, scores))
"""
_OTHER_CALLS = """
metrics.roc_curve(truth, scores)
metrics.precision_recall_curve(truth, scores)
metrics.average_precision_score(truth, scores)
metrics.confusion_matrix(truth, scores >= 0.5)
"""
_PEERS = {"pandas, scikit-learn's five calls": _READ + _OTHER_CALLS, "pandas, scikit-learn's AUC alone": _READ}
_OUR_RUNS = 3


def compare_command_line(sizes: Sequence[int], folder: Path) -> None:
    heading("Command line", "Rows", "Process", "Time", "Peak memory", "Cutline is faster")
    for rows in sizes:
        path = data.two_column_csv(folder, rows)
        runs = [run_process(CUTLINE, "evaluate", path, "--json") for _ in range(_OUR_RUNS)]
        ours = sorted(runs, key=lambda each: each.seconds)[_OUR_RUNS // 2]
        row(rows, "cutline evaluate", duration(ours.seconds), megabytes(max(each.peak_bytes for each in runs)), "")
        for name, script in _PEERS.items():
            peer = run_process(sys.executable, "-c", script, path)
            require(math.isclose(_auc(ours), float(peer.output)), f"the AUC differs from that of {name}")
            row(rows, name, duration(peer.seconds), megabytes(peer.peak_bytes), times(peer.seconds, ours.seconds))


def _auc(evaluation: Finished) -> float:
    return float(json.loads(evaluation.output)["models"][0]["metrics"]["auc"])
