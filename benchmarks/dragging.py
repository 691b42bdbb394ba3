"""Frames a second while each slider is held, in the app and in a report."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from statistics import median_low

from playwright.async_api import Browser, Page

from benchmarks import data
from benchmarks.browser import chromium, new_page, shown_counts
from benchmarks.measure import CUTLINE, require, run_process
from benchmarks.server import serving
from benchmarks.tables import heading, row

SLIDERS = ("threshold", "cost-fn", "cost-fp", "prevalence")
_DRAGS = 3
_MOVES = 125
# A usual mouse reports 125 times a second, whether or not the page keeps up.
_MOVE_SECONDS = 0.008
_SETTLE_SECONDS = 0.5

# A frame counts only if the slider moved in it: an idle page also reaches 60 a second.
_COUNT_FRAMES = """slider => {
  const frames = (window.benchmarkFrames = []);
  let moved = false;
  slider.addEventListener("input", () => (moved = true));
  const tick = (now) => {
    if (moved) frames.push(now);
    moved = false;
    if (frames === window.benchmarkFrames) requestAnimationFrame(tick);
  };
  requestAnimationFrame(tick);
}"""


async def measure_dragging(sizes: Sequence[int], folder: Path, port: int) -> None:
    heading("Dragging, in frames a second", "Rows", "Where", *SLIDERS, "Slowest drag")
    async with chromium() as browser:
        for rows in sizes:
            path, report = data.two_column_csv(folder, rows), folder / "report.html"
            with serving(port, path) as (url, _):
                row(rows, "app", *await _drag_all(browser, url, rows))
            run_process(CUTLINE, "report", path, "-o", report)
            row(rows, "report", *await _drag_all(browser, report.as_uri(), rows))


async def _drag_all(browser: Browser, url: str, rows: int) -> list[int]:
    """Each slider's median rate, then the rate of the slowest single drag."""
    async with await new_page(browser) as page:
        await page.goto(url)
        require(sum(await shown_counts(page)) == rows, "the matrix does not hold every row")
        await page.locator(".cl-lower .main-svg").last.wait_for(state="attached")
        rates = [[round(await _frame_rate(page, name)) for _ in range(_DRAGS)] for name in SLIDERS]
        return [*map(median_low, rates), min(map(min, rates))]


async def _frame_rate(page: Page, name: str) -> float:
    slider = page.get_by_test_id(name)
    await slider.evaluate("slider => slider.scrollIntoView({block: 'start'})")
    await asyncio.sleep(_SETTLE_SECONDS)
    box = await slider.bounding_box()
    assert box is not None
    left, length, y = box["x"] + 0.15 * box["width"], 0.7 * box["width"], box["y"] + box["height"] / 2
    await page.mouse.move(left, y)
    await page.mouse.down()
    await slider.evaluate(_COUNT_FRAMES)
    # Playwright's own mouse waits for each move to be handled, which caps the rate.
    devtools = await page.context.new_cdp_session(page)

    async def move(step: int) -> None:
        await asyncio.sleep(step * _MOVE_SECONDS)
        event = {"type": "mouseMoved", "x": left + length * step / _MOVES, "y": y, "button": "left", "buttons": 1}
        await devtools.send("Input.dispatchMouseEvent", event)

    await asyncio.gather(*map(move, range(_MOVES + 1)))
    frames: list[float] = await page.evaluate("window.benchmarkFrames")
    await page.mouse.up()
    require(len(frames) > 1, f"the {name} slider did not follow the mouse")
    return 1000 * (len(frames) - 1) / (frames[-1] - frames[0])
