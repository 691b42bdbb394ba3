"""Many visitors on one server: each must read their own counts, and the memory must come back."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psutil  # type: ignore[import-untyped]

from benchmarks import data
from benchmarks.measure import require, timed
from benchmarks.server import serving
from benchmarks.tables import duration, heading, megabytes, row
from benchmarks.visitor import Visitor, visiting
from metrics_core.inputs import Bools

ROWS = 200_000
# Long enough that nobody's data expires while the others are served.
_IDLE_SECONDS_PER_VISITOR = 1.0


def run_classroom(visitors: int, folder: Path, port: int) -> None:
    uploads = dict(_upload(folder, number) for number in range(visitors + 1))
    first, *others = uploads
    idle_seconds = max(_IDLE_SECONDS_PER_VISITOR * visitors, 15)
    with serving(port, CUTLINE_IDLE_MINUTES=str(idle_seconds / 60)) as (url, pid), ExitStack() as connections:
        server = psutil.Process(pid)
        early, *room = (connections.enter_context(visiting(url)) for _ in uploads)
        early.upload(first)  # so that imports do not count as the visitors' memory
        early.explorer_counts()
        before = server.memory_info().rss
        start = time.perf_counter()
        with ThreadPoolExecutor(visitors) as pool:
            # All upload at once, and nobody reads before the last has finished.
            list(pool.map(Visitor.upload, room, others))
            counts = list(pool.map(Visitor.explorer_counts, room))
        seconds = time.perf_counter() - start
        loaded = server.memory_info().rss
        # The tabs stay open. The server looks for idle data four times in each idle period.
        time.sleep(1.25 * idle_seconds + 1)
        after = server.memory_info().rss
    right = sum(shown == uploads[path] for path, shown in zip(others, counts, strict=True))
    heading("Classroom", "Visitors", "Rows each", "Own counts", "Time", "Server before", "Loaded", "After expiry")
    row(visitors, ROWS, right, duration(seconds), *map(megabytes, (before, loaded, after)))
    require(right == visitors, "a visitor read counts that were not their own")
    require(after < loaded, "the server's memory did not fall")


def measure_neighbour(rows: int, folder: Path, port: int) -> None:
    """How long one visitor's page takes while another uploads a large file and opens it."""
    path = data.two_column_csv(folder, rows)
    with serving(port) as (url, _), visiting(url) as small, visiting(url) as large, ThreadPoolExecutor(1) as pool:

        def work() -> None:
            large.upload(path)
            large.explorer_counts()
            large.open_report()

        alone, _ = timed(small.explorer_counts)
        working = pool.submit(work)
        beside: list[float] = []
        while not working.done():
            beside.append(timed(small.explorer_counts, 1)[0])
            time.sleep(0.05)
        working.result()
    heading("Beside a large upload", "Its rows", "A page alone", "Beside it, median", "Slowest")
    row(rows, *map(duration, (alone, statistics.median(beside), max(beside))))


def _upload(folder: Path, number: int) -> tuple[Path, list[int]]:
    """A file and its tp, fp, fn and tn. All have one name and length, which is what a careless cache would go by."""
    truth, scores = data.binary(ROWS, prevalence=0.3, seed=number)
    flagged: Bools = scores >= 0.5
    visitor_folder = folder / f"visitor_{number}"
    visitor_folder.mkdir(exist_ok=True)
    counts = [int((actual & called).sum()) for called in (flagged, ~flagged) for actual in (truth, ~truth)]
    return data.write_csv(visitor_folder / "predictions.csv", truth, scores), counts
