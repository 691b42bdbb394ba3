import os
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import serving
from tests.data import SAMPLES

INSTALLED = os.environ.get("CUTLINE_INSTALLED")


@pytest.mark.skipif(not INSTALLED, reason="set CUTLINE_INSTALLED to the command of an installed wheel, as .ci/run does")
def test_the_wheel_serves_and_reports_outside_the_checkout(page, tmp_path):
    subprocess.run([INSTALLED, "report", SAMPLES / "digits.csv", "-o", "review.html"], cwd=tmp_path, check=True)
    assert "Confusion matrix" in (tmp_path / "review.html").read_text(encoding="utf-8")
    with serving([INSTALLED, "serve", "--no-browser"], cwd=tmp_path) as url:
        page.goto(url)
        expect(page.get_by_test_id("tp")).to_have_text("419")
        expect(page.get_by_role("link", name="Upload predictions")).to_have_css("background-color", "rgb(11, 122, 114)")
