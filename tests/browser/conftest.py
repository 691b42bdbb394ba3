"""A server on loopback and the system's Chromium. Any request to another host, or script error, fails the test."""

import contextlib
import os
import secrets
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

from cutline.ui.http.names import COOKIE

ROOT = Path(__file__).parents[2]
WAIT_MS = 30_000
DESKTOP = {"viewport": {"width": 1440, "height": 900}, "locale": "en-US", "reduced_motion": "reduce"}
UNWANTED_FEATURES = (
    # Each window would load web pages of its own for an address bar that nobody sees.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "InitialWebUI", "PreloadTopChromeWebUI"),
    # A tab that keeps its process keeps its compiled scripts.
    *("RenderDocument", "SpareRendererForSitePerProcess", "ProactivelySwapBrowsingInstance", "BackForwardCache"),
    # This list replaces Playwright's own, which has these.
    *("PaintHolding", "HttpsUpgrades", "MediaRouter", "OptimizationHints", "NetworkTimeServiceQuerying", "AimEnabled"),
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "LensOverlay", "PreconnectToSearch"),
)
FLAGS = [
    # No name resolves, which keeps requests inside without intercepting them: that would switch the cache off.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-smooth-scrolling",
    "--disable-site-isolation-trials",
    # Pages live for seconds, too short for optimising their scripts or collecting their garbage to pay.
    "--js-flags=--no-maglev --no-turbofan --no-flush-bytecode --min-semi-space-size=64",
    f"--disable-features={','.join(UNWANTED_FEATURES)}",
]
expect.set_options(timeout=WAIT_MS)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def serving(command, port_option="--port", env=None, cwd=ROOT, health="_stcore/health", port=None):
    port = port or free_port()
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
def chromium():
    """Playwright's launcher, and the arguments for it."""
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH; set CHROMIUM to its path")
    with sync_playwright() as playwright:
        yield playwright.chromium, {"executable_path": path, "args": FLAGS}


@pytest.fixture(scope="session")
def browser(chromium):
    launcher, arguments = chromium
    launched = launcher.launch(**arguments)
    yield launched
    launched.close()


@pytest.fixture(scope="session")
def server(browser):
    with serving(
        [sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true"], "--server.port"
    ) as url:
        yield url


def open_watched_page(browser, faults, **options):
    """A page in a new browser profile, whose outside requests and script errors are added to `faults`."""
    return watched(browser.new_context(**DESKTOP | options), faults).new_page()


def watched(context, faults):
    def note_if_outside(request):
        address = urlsplit(request.url)
        if address.scheme in ("http", "https") and address.hostname != "127.0.0.1":
            faults.append(f"outside request: {request.url}")

    context.set_default_timeout(WAIT_MS)
    context.on("request", note_if_outside)
    context.on("weberror", lambda event: faults.append(f"script error: {event.error}"))
    return context


@pytest.fixture
def visitor(browser):
    """Makes pages, each in a browser profile of its own. A first visit is slow, so prefer `page`."""
    pages = []
    faults = []

    def open_page(**options):
        pages.append(open_watched_page(browser, faults, **options))
        return pages[-1]

    yield open_page
    for page in pages:
        page.context.close()
    assert not faults


@pytest.fixture(scope="session")
def shared_tab(browser):
    faults = []
    return open_watched_page(browser, faults), faults


def become_new_visitor(page):
    """The server knows a visitor by the cookie alone."""
    if page.url != "about:blank":
        page.goto("about:blank")
    cookie = {"name": COOKIE, "value": secrets.token_urlsafe(32), "url": "http://127.0.0.1", "httpOnly": True}
    page.context.add_cookies([cookie])


@pytest.fixture
def page(shared_tab):
    """A new visitor in a tab that the tests share, so that Streamlit and Plotly are fetched and compiled once."""
    page, faults = shared_tab
    faults.clear()
    become_new_visitor(page)
    yield page
    for other in page.context.pages:
        if other is not page:
            other.close()
    page.unroute_all(behavior="ignoreErrors")
    page.emulate_media(media="null")
    page.goto("about:blank")
    assert not faults
