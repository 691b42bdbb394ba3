"""Parquet through DuckDB under a memory limit. As a script, this is the process that is measured."""

import json
import sys
from pathlib import Path

import duckdb

from benchmarks.measure import require, run_process
from benchmarks.tables import duration, heading, megabytes, row
from cutline import evaluate
from cutline.api.counts import count_scores

MEMORY_LIMIT = "2GB"
DECIMALS = 5

# Scores have a density of 2p among positives and 2(1 - p) among negatives, so the AUC is 5/6.
_ROWS = "SELECT random() < p AS y, p FROM (SELECT random() AS p FROM range({rows}))"


def count_parquet(rows: int, folder: Path) -> None:
    path = folder / "engine.parquet"
    with duckdb.connect(config={"preserve_insertion_order": False}) as connection:
        connection.sql(_ROWS.format(rows=rows)).write_parquet(str(path))
    finished = run_process(sys.executable, "-m", __name__, path)
    counted, table_rows, auc, error = json.loads(finished.output)
    require(counted == rows and abs(auc - 5 / 6) < 3 / rows**0.5, f"{counted} rows have an AUC of {auc}")
    title = f"DuckDB, limited to {MEMORY_LIMIT}, at {DECIMALS} decimals"
    heading(title, "Rows", "File", "Table rows", "Largest AUC error", "Time", "Peak memory")
    size = megabytes(path.stat().st_size)
    peak = megabytes(finished.peak_bytes)
    row(rows, size, table_rows, f"{error:.1e}", duration(finished.seconds), peak)


def _count_and_evaluate(path: Path) -> None:
    with duckdb.connect(config={"memory_limit": MEMORY_LIMIT, "temp_directory": str(path.parent)}) as connection:
        connection.execute("SET enable_progress_bar = false")
        counts = count_scores(connection.read_parquet(str(path)), "y", "p", decimals=DECIMALS)
    auc = evaluate(counts.table, truth="y", score="p", weight=counts.weight).metrics["auc"].item()
    print(json.dumps([int(counts.table[counts.weight].sum()), len(counts.table), auc, counts.max_auc_error]))


if __name__ == "__main__":
    _count_and_evaluate(Path(sys.argv[1]))
