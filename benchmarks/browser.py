"""A Cutline server on loopback, and the system's Chromium to visit it."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from playwright.async_api import Browser, Page, async_playwright

from benchmarks.measure import CUTLINE, require

HOST = "127.0.0.1"
WAIT_SECONDS = 120


@contextmanager
def serving(port: int, *arguments: object, **environment: str) -> Iterator[tuple[str, int]]:
    """The server's URL and process id."""
    _require_free(port)
    command = [str(each) for each in (CUTLINE, "serve", *arguments, "--port", port, "--no-browser")]
    with subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + WAIT_SECONDS
            while not _is_listening(port):
                require(server.poll() is None and time.monotonic() < deadline, "the server did not start")
                time.sleep(0.1)
            yield f"http://{HOST}:{port}", server.pid
        finally:
            server.kill()


@asynccontextmanager
async def chromium() -> AsyncIterator[Browser]:
    path = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    require(path, "Chromium is not on PATH; set CHROMIUM to its path")
    async with async_playwright() as playwright, await playwright.chromium.launch(executable_path=path) as browser:
        yield browser


async def new_visitor(browser: Browser) -> Page:
    """A page with cookies of its own."""
    page = await browser.new_page(viewport={"width": 1440, "height": 900}, locale="en-US")
    page.set_default_timeout(WAIT_SECONDS * 1000)
    return page


async def shown_counts(page: Page) -> list[int]:
    """The explorer's tp, fp, fn and tn, once it is drawn."""
    cells = [page.locator(f"[data-testid={name}]:not(:empty)") for name in ("tp", "fp", "fn", "tn")]
    return [int((await each.inner_text()).replace(",", "")) for each in cells]


def _require_free(port: int) -> None:
    """Raises OSError rather than measure somebody else's server."""
    socket.create_server((HOST, port)).close()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
