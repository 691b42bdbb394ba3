"""Frames a second while each slider is held, in the app, a report and a notebook's cell."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from statistics import median_low

import numpy as np
import pandas as pd
from playwright.async_api import Browser, CDPSession, Frame

from benchmarks import data
from benchmarks.browser import chromium, new_page, shown_counts
from benchmarks.measure import require
from benchmarks.server import serving
from benchmarks.tables import duration, heading, percent, row
from cutline import evaluate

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
_MOVE_IN_EACH_FRAME = """async (slider, moves) => {
  for (let step = 0; step < moves; step += 1) {
    slider.value = Number(slider.min) + (slider.max - slider.min) * (0.15 + (0.7 * step) / moves);
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise(requestAnimationFrame);
  }
}"""


async def measure_dragging(sizes: Sequence[int], folder: Path, port: int) -> None:
    heading("Dragging, in frames a second", "Rows", "Where", "CPU slowed", *SLIDERS, "Slowest drag")
    async with chromium() as browser:
        for rows in sizes:
            path = data.two_column_csv(folder, rows)
            report = folder / "page.html"
            with serving(port, path) as (url, _):
                for slowed in (1, 2):
                    row(rows, "app", f"{slowed}x", *await _drag_all(browser, url, rows, slowed))
            frame = pd.read_csv(path).assign(amount=np.random.default_rng(0).lognormal(3, 1, rows))
            pages = {
                "report": evaluate(frame).to_html(),
                "report, row costs": evaluate(frame, cost_fn_column="amount", cost_fp=30).to_html(),
                "report, band": evaluate(frame, cost_fn=9, cost_fp=5, cost_review=1, threshold=0.7).to_html(),
                "notebook cell": evaluate(frame)._repr_html_(),
            }
            for name, html in pages.items():
                report.write_text(html, encoding="utf-8")
                row(rows, name, "1x", *await _drag_all(browser, report.as_uri(), rows, 1))


async def measure_frame_work(rows: int, folder: Path, port: int) -> None:
    """Unlike a frame rate, this changes little with what else the machine is doing."""
    heading("The main thread's processor time in one frame of a drag", "Slider", "Time", "Of a frame at 60 a second")
    async with chromium() as browser, await new_page(browser) as page:
        with serving(port, data.two_column_csv(folder, rows)) as (url, _):
            await page.goto(url)
            await page.locator(".cl-lower .main-svg").last.wait_for(state="attached")
            devtools = await page.context.new_cdp_session(page)
            await devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
            for name in SLIDERS:
                slider = page.get_by_test_id(name)
                await slider.focus()
                await asyncio.sleep(4 * _SETTLE_SECONDS)  # the slider before it has just been let go
                before = await _thread_seconds(devtools)
                await slider.evaluate(_MOVE_IN_EACH_FRAME, _MOVES)
                seconds = (await _thread_seconds(devtools) - before) / _MOVES
                row(name, duration(seconds), percent(60 * seconds))


async def _thread_seconds(devtools: CDPSession) -> float:
    metrics = (await devtools.send("Performance.getMetrics"))["metrics"]
    return float(next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime"))


async def _drag_all(browser: Browser, url: str, rows: int, slowed: int) -> list[int]:
    """Each slider's median rate, then the rate of the slowest single drag."""
    async with await new_page(browser) as page:
        await page.goto(url)
        frame = page.frames[-1]
        require(0 < sum(await shown_counts(frame)) <= rows, "the matrix does not hold the rows")
        await frame.locator(".cl-lower .main-svg").last.wait_for(state="attached")
        await (await page.context.new_cdp_session(page)).send("Emulation.setCPUThrottlingRate", {"rate": slowed})
        rates = [[round(await _frame_rate(frame, name)) for _ in range(_DRAGS)] for name in SLIDERS]
        return [*map(median_low, rates), min(map(min, rates))]


async def _frame_rate(frame: Frame, name: str) -> float:
    page = frame.page
    slider = frame.get_by_test_id(name)
    await slider.evaluate("slider => slider.scrollIntoView({block: 'start'})")
    await asyncio.sleep(_SETTLE_SECONDS)
    box = await slider.bounding_box()
    assert box is not None
    left = box["x"] + 0.15 * box["width"]
    length = 0.7 * box["width"]
    y = box["y"] + box["height"] / 2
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
    frames: list[float] = await frame.evaluate("window.benchmarkFrames")
    await page.mouse.up()
    require(len(frames) > 1, f"the {name} slider did not follow the mouse")
    return 1000 * (len(frames) - 1) / (frames[-1] - frames[0])
