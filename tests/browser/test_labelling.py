import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.api.test_labelling import WHOLE, filled
from tests.browser.actions import settle, upload

pytestmark = pytest.mark.slow


def test_rows_are_picked_from_a_file_without_truth_and_come_back(page, server):
    page.goto(f"{server}/data")
    upload(page, "scores.csv", WHOLE)
    page.get_by_text("Label these next").click()
    page.get_by_label("Rows to label").fill("300")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the rows to label").click()
    picked = pd.read_csv(download.value.path())
    assert len(picked) == 300

    upload(page, "labelled.csv", filled(picked), "The 300 labels are weighted")
    margin = page.get_by_label("Wanted margin")
    if not margin.is_visible():
        page.get_by_text("Label these next").click()
    margin.fill("0.001")
    margin.press("Enter")
    settle(page)
    expect(page.get_by_text("Even labelling the other")).to_be_visible()
