"""The system's Chromium, and what it shows of the explorer."""

import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from playwright.async_api import Browser, Frame, Page, async_playwright

from benchmarks.measure import require
from benchmarks.server import WAIT_SECONDS


@asynccontextmanager
async def chromium() -> AsyncIterator[Browser]:
    path = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    require(path, "Chromium is not on PATH; set CHROMIUM to its path")
    async with async_playwright() as playwright, await playwright.chromium.launch(executable_path=path) as browser:
        yield browser


async def new_page(browser: Browser) -> Page:
    page = await browser.new_page(viewport={"width": 1440, "height": 900}, locale="en-US")
    page.set_default_timeout(WAIT_SECONDS * 1000)
    return page


async def shown_counts(page: Frame) -> list[int]:
    """The explorer's tp, fp, fn and tn, once it is drawn."""
    cells = [page.locator(f"[data-testid={name}]:not(:empty)") for name in ("tp", "fp", "fn", "tn")]
    return [int((await cell.inner_text()).replace(",", "")) for cell in cells]
