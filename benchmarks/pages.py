"""How each task's pages scale: their first run against the rows, and later runs against a small file."""

import json
import sys
from pathlib import Path
from typing import Any

from benchmarks import data
from benchmarks.measure import run_process
from benchmarks.tables import duration, heading, megabytes, row, times
from cutline.intake.kinds import TASKS, Task

SMALL = 10_000


def measure_pages(large: int, folder: Path) -> None:
    medium = large // 10
    results = {(task, rows): _run_pages(task, rows, folder) for task in TASKS for rows in {SMALL, medium, large}}

    heading("Once loaded", "Task", "Page or setting", f"{SMALL:,} rows", f"{large:,} rows", "Ratio", "Longest sort")
    for task in TASKS:
        for step, (seconds, longest_sort) in results[task, large]["again"].items():
            base, _ = results[task, SMALL]["again"][step]
            row(task, step, duration(base), duration(seconds), times(seconds, base), longest_sort)

    heading("Growth", "Task", "First run of", f"{medium:,} rows", f"{large:,} rows", "Ratio")
    for task in TASKS:
        before = results[task, medium]
        after = results[task, large]
        for step, seconds in after["first"].items():
            row(task, step, duration(before["first"][step]), duration(seconds), times(seconds, before["first"][step]))
        growth = times(after["peak"], before["peak"])
        row(task, "peak memory", megabytes(before["peak"]), megabytes(after["peak"]), growth)


def _run_pages(task: Task, rows: int, folder: Path) -> dict[str, Any]:
    path = data.task_parquet(folder, task, rows)
    finished = run_process(sys.executable, "-m", "benchmarks.page_runs", path)
    path.unlink()
    return {**json.loads(finished.output), "peak": finished.peak_bytes}
