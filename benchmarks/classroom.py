"""Many visitors on one server: each must read their own counts, and the memory must come back."""

import asyncio
import time
from pathlib import Path

import psutil  # type: ignore[import-untyped]
from playwright.async_api import Browser, Page

from benchmarks import data
from benchmarks.browser import chromium, new_visitor, serving, shown_counts
from benchmarks.measure import require
from benchmarks.tables import duration, heading, megabytes, row
from metrics_core.inputs import Bools

ROWS = 200_000
# Long enough that nobody's data expires while the others are served.
_IDLE_SECONDS_PER_VISITOR = 1.5


async def run_classroom(visitors: int, folder: Path, port: int) -> None:
    uploads = dict(_upload(folder, number) for number in range(visitors + 1))
    first, *others = uploads
    idle_seconds = max(_IDLE_SECONDS_PER_VISITOR * visitors, 15)
    with serving(port, CUTLINE_IDLE_MINUTES=str(idle_seconds / 60)) as (url, pid):
        server = psutil.Process(pid)
        async with chromium() as browser:
            await _visit(browser, url, [first])  # so that imports do not count as the visitors' memory
            before, start = server.memory_info().rss, time.perf_counter()
            counts = await _visit(browser, url, others)
            seconds, loaded = time.perf_counter() - start, server.memory_info().rss
        # The server looks for idle data four times in each idle period.
        await asyncio.sleep(1.25 * idle_seconds + 1)
        after = server.memory_info().rss
    right = sum(found == uploads[path] for path, found in zip(others, counts, strict=True))
    heading("Classroom", "Visitors", "Rows each", "Own counts", "Time", "Server before", "Loaded", "After expiry")
    row(visitors, ROWS, right, duration(seconds), *map(megabytes, (before, loaded, after)))
    require(right == visitors, "a visitor read counts that were not their own")
    require(after < loaded, "the server's memory did not fall")


def _upload(folder: Path, number: int) -> tuple[Path, list[int]]:
    """A file and its tp, fp, fn and tn. All have one name and length, which is what a careless cache would go by."""
    truth, scores = data.binary(ROWS, prevalence=0.3, seed=number)
    flagged: Bools = scores >= 0.5
    (own_folder := folder / f"visitor_{number}").mkdir(exist_ok=True)
    counts = [int((actual & called).sum()) for called in (flagged, ~flagged) for actual in (truth, ~truth)]
    return data.write_csv(own_folder / "predictions.csv", truth, scores), counts


async def _visit(browser: Browser, url: str, files: list[Path]) -> list[list[int]]:
    """Everybody opens the app, then all upload at once, then all turn to the explorer."""
    pages = [await new_visitor(browser) for _ in files]
    for page in pages:
        await page.goto(f"{url}/data")
        await page.locator(".cl-lead").wait_for()
    await asyncio.gather(*map(_send, pages, files))
    await asyncio.gather(*(page.get_by_role("link", name="Explore").dispatch_event("click") for page in pages))
    return await asyncio.gather(*map(shown_counts, pages))


async def _send(page: Page, file: Path) -> None:
    await page.locator("input[type=file]").first.set_input_files(file)
    await page.locator(".cl-lead", has_text=file.name).wait_for()
