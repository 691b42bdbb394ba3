"""What a visitor waits for: the start, and each change of page, against the start of the smallest Streamlit app."""

import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from playwright.async_api import Browser, Page

from benchmarks.browser import chromium, new_page, shown_counts
from benchmarks.measure import require
from benchmarks.server import running, serving
from benchmarks.tables import duration, heading, row

_ONE_CHART = """
import plotly.graph_objects as go
import streamlit as st

st.plotly_chart(go.Figure(go.Scatter(x=[0, 1, 2], y=[0, 1, 4])))
"""
_PEER = "`streamlit run` of one Plotly chart"
_START = "`cutline`, until the explorer is drawn"
_RUNS = 5
# A new window has work of its own to finish, and a visitor looks at a page before leaving it.
_PAUSE_MS = 1500

# Each page, with what only it shows. Decide's headline is the advice.
_PAGES = {
    "decide": ".st-key-headline .cl-lead",
    "compare": ".st-key-compare .cl",
    "calibration": ".st-key-calibration .cl",
    "segments": ".st-key-segments .cl",
    "explore": ".cl-explorer",
}

# Timed in the page, where Playwright's own trips do not count. The frame after the last chart has painted it.
_UNTIL_DRAWN = """async ([mark, chart, link]) => {
  const nextFrame = () => new Promise(requestAnimationFrame);
  const start = performance.now();
  if (link) document.querySelector(link).click();
  while (!document.querySelector(mark) || !document.querySelector(chart)) await nextFrame();
  await nextFrame();
  return (performance.now() - start) / 1000;
}"""


async def measure_waiting(folder: Path, port: int) -> None:
    script = folder / "one_chart.py"
    script.write_text(_ONE_CHART, encoding="utf-8")
    seconds: dict[str, list[float]] = defaultdict(list)
    async with chromium() as browser:
        # In turns, so that a slow minute slows both alike.
        for _ in range(_RUNS):
            seconds[_PEER].append(await _start_peer(browser, script, port))
            for name, taken in (await _visit_cutline(browser, port)).items():
                seconds[name].append(taken)
    heading("Waiting", "Wait", "Median", "Fastest", "Slowest", "Against the first row")
    for name, runs in seconds.items():
        share = median(runs) / median(seconds[_PEER])
        row(name, duration(median(runs)), duration(min(runs)), duration(max(runs)), f"{share:.2f}x")


async def _start_peer(browser: Browser, script: Path, port: int) -> float:
    """The seconds from the command to the drawn chart, in a browser that has cached nothing."""
    options = ("--server.headless=true", "--server.address=127.0.0.1", "--browser.gatherUsageStats=false")
    command = (sys.executable, "-m", "streamlit", "run", script, *options, "--server.port", port)
    async with await new_page(browser) as page:
        await page.wait_for_timeout(_PAUSE_MS)
        start = time.perf_counter()
        with running(command, port) as (url, _):
            await page.goto(url, wait_until="commit")
            await page.evaluate(_UNTIL_DRAWN, [".stPlotlyChart", ".main-svg .trace", None])
            return time.perf_counter() - start


async def _visit_cutline(browser: Browser, port: int) -> dict[str, float]:
    """The seconds from the command to the drawn explorer, and those of the first visit to each page."""
    async with await new_page(browser) as page:
        await page.wait_for_timeout(_PAUSE_MS)
        start = time.perf_counter()
        with serving(port) as (url, _):
            await page.goto(url, wait_until="commit")
            await page.evaluate(_UNTIL_DRAWN, [".cl-explorer", ".cl-lower > :last-child .main-svg", None])
            seconds = {_START: time.perf_counter() - start}
            require(sum(await shown_counts(page.main_frame)) > 0, "the matrix is empty")
            for name, mark in _PAGES.items():
                seconds[f"A click on {name.title()}, until its charts"] = await _change_page(page, name, mark)
            return seconds


async def _change_page(page: Page, name: str, mark: str) -> float:
    await page.wait_for_timeout(_PAUSE_MS)
    chart = ".cl-lower > :last-child .main-svg" if name == "explore" else f".st-key-{name} .main-svg"
    return float(await page.evaluate(_UNTIL_DRAWN, [mark, chart, f'nav [data-key="{name}"] a']))
