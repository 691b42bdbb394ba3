"""The one command: `uv run --group bench python -m benchmarks`."""

import asyncio
import os
import platform
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import click

from benchmarks.advice import check_advice
from benchmarks.calibration import check_calibration
from benchmarks.claims import check_claims
from benchmarks.classroom import measure_neighbour, run_classroom
from benchmarks.command_line import compare_command_line
from benchmarks.curves import compare_curves, time_bootstrap
from benchmarks.dragging import measure_dragging, measure_frame_work
from benchmarks.engine import count_parquet
from benchmarks.features import measure_features
from benchmarks.gate import check_gate
from benchmarks.labels import check_labels
from benchmarks.pages import measure_pages
from benchmarks.periods import measure_periods
from benchmarks.picking import check_picking
from benchmarks.verdicts import check_verdicts
from benchmarks.waiting import measure_waiting

PARTS = (
    "curves",
    "bootstrap",
    "cli",
    "waiting",
    "dragging",
    "frames",
    "pages",
    "features",
    "periods",
    "engine",
    "classroom",
    "neighbour",
    "claims",
    "verdicts",
    "calibration",
    "advice",
    "labels",
    "picking",
    "gate",
)
_PACKAGES = ("numpy", "pandas", "scikit-learn", "rapidstats", "duckdb", "streamlit")


@click.command(context_settings={"show_default": True})
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option(
    "--rows",
    type=click.IntRange(100_000),
    default=10_000_000,
    help="The largest size. A tenth and a hundredth are measured too, and ten times as many on DuckDB.",
)
@click.option("--visitors", type=click.IntRange(1, 100), default=30, help="The size of the classroom.")
@click.option("--port", type=click.IntRange(1, 65535), default=8620, help="A free port on loopback.")
def main(parts: tuple[str, ...], rows: int, visitors: int, port: int) -> None:
    """Measure the given parts, or all of them, and print Markdown tables."""
    packages = ", ".join(f"{name} {version(name)}" for name in _PACKAGES)
    print(f"{_processor()}, {os.cpu_count()} cores; Python {platform.python_version()}, {packages}")
    sizes = (rows // 100, rows // 10, rows)
    with tempfile.TemporaryDirectory(prefix="cutline-benchmarks-") as scratch:
        folder = Path(scratch)
        runs: dict[str, Callable[[], None]] = {
            "curves": lambda: compare_curves(sizes[1:]),
            "bootstrap": lambda: time_bootstrap(rows // 10),
            "cli": lambda: compare_command_line(sizes[1:], folder),
            "waiting": lambda: asyncio.run(measure_waiting(folder, port)),
            "dragging": lambda: asyncio.run(measure_dragging(sizes[1:2], folder, port)),
            "frames": lambda: asyncio.run(measure_frame_work(rows // 10, folder, port)),
            "pages": lambda: measure_pages(rows, folder),
            "features": lambda: measure_features(rows),
            "periods": lambda: measure_periods(rows // 10),
            "engine": lambda: count_parquet(10 * rows, folder),
            "claims": lambda: check_claims(1_000),
            "verdicts": lambda: check_verdicts(400),
            "calibration": lambda: check_calibration(400),
            "advice": lambda: check_advice(200),
            "gate": lambda: check_gate(400),
            "labels": lambda: check_labels(400),
            "picking": lambda: check_picking(400),
            "neighbour": lambda: measure_neighbour(rows, folder, port),
            "classroom": lambda: run_classroom(visitors, folder, port),
        }
        for part in parts or PARTS:
            start = time.perf_counter()
            runs[part]()
            print(f"\n({part} took {time.perf_counter() - start:.0f} s)", file=sys.stderr)


def _processor() -> str:
    description = Path("/proc/cpuinfo")
    lines = description.read_text().splitlines() if description.exists() else []
    for line in lines:
        if line.startswith("model name"):
            return line.partition(": ")[2]
    return platform.processor()


if __name__ == "__main__":
    main()
