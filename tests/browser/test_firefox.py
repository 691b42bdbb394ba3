"""The main path in a second browser engine."""

import os
import shutil

import pytest

from tests.browser.actions import CELLS
from tests.browser.firefox import running, until
from tests.data import binary_frame, counts_at


@pytest.fixture
def firefox(tmp_path):
    path = shutil.which("firefox-esr")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("firefox-esr is not on PATH")
    with running(path, tmp_path) as browser:
        yield browser


def shown(firefox):
    """The explorer's threshold and counts, once its charts are drawn."""
    firefox.find("[data-chart=histogram] .main-svg")
    firefox.find("[data-testid=tp]:not(:empty)")
    threshold = firefox.evaluate("document.querySelector('[data-testid=threshold-value]').value")
    text = "document.querySelector(`[data-testid=${arguments[0]}]`).textContent"
    return float(threshold), {cell: int(firefox.evaluate(text, cell)) for cell in CELLS}


def drag(firefox, frame, pixels):
    """From the slider's middle, with the counts checked before it is let go. Returns the new threshold."""
    before, _ = shown(firefox)
    slider = firefox.find("[data-testid=threshold]")
    firefox.evaluate("arguments[0].scrollIntoView({block: 'center'})", slider)
    move = {"type": "pointerMove", "origin": slider, "x": 0, "y": 0}
    firefox.mouse(move, {"type": "pointerDown", "button": 0}, move | {"x": pixels, "duration": 100})
    threshold, counts = shown(firefox)
    assert threshold != before
    assert counts == counts_at(frame, threshold)
    firefox.mouse({"type": "pointerUp", "button": 0})
    return threshold


@pytest.mark.slow
def test_upload_drag_and_open_the_report_from_disk(server, firefox, tmp_path):
    frame = binary_frame()
    frame.to_csv(tmp_path / "scores.csv", index=False)
    firefox.call("Navigate", url=f"{server}/data")
    firefox.type(firefox.find("input[data-name=predictions]"), str(tmp_path / "scores.csv"))
    firefox.find("//p[contains(., 'scores.csv')]", "xpath")
    firefox.click(firefox.find("Explore", "link text"))
    assert shown(firefox) == (0.5, counts_at(frame, 0.5))
    threshold = drag(firefox, frame, 60)

    firefox.click(firefox.find("Report", "link text"))
    firefox.click(firefox.find("button[data-name='review.html']"))
    [report] = until(lambda: [path for path in tmp_path.glob("*.html") if path.stat().st_size])
    until(lambda: not list(tmp_path.glob("*.part")))
    firefox.call("Navigate", url=report.as_uri())
    assert shown(firefox) == (threshold, counts_at(frame, threshold))
    drag(firefox, frame, -60)
