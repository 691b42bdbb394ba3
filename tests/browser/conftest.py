"""A server on loopback and the system's Chromium. Any request to another host, or script error, fails the test."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
WAIT_MS = 30_000
expect.set_options(timeout=WAIT_MS)


@contextlib.contextmanager
def serving(command, port_option="--port", env=None, cwd=ROOT, health="_stcore/health"):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    process = subprocess.Popen([*command, port_option, str(port)], cwd=cwd, env=os.environ | (env or {}))
    try:
        for _ in range(300):
            with contextlib.suppress(OSError), urllib.request.urlopen(f"{url}/{health}", timeout=1):
                break
            time.sleep(0.2)
        yield url
    finally:
        process.kill()
        process.wait()


@pytest.fixture(scope="session")
def browser():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH; set CHROMIUM to its path")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def server(browser):
    with serving(
        [sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true"], "--server.port"
    ) as url:
        yield url


@pytest.fixture
def visitor(browser):
    """Makes pages, each in a browser profile of its own."""
    contexts, faults = [], []

    def is_outside(url):
        return urlsplit(url).scheme in ("http", "https") and urlsplit(url).hostname != "127.0.0.1"

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    def open_page(**options):
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1440, "height": 900}, "locale": "en-US"} | options)
        )
        contexts[-1].set_default_timeout(WAIT_MS)
        contexts[-1].route(is_outside, refuse)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(visitor):
    return visitor()
