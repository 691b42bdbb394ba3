"""What is on screen is what is in force: after a refusal, after a link, and in a download."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.actions import downloaded, enter, explore, go, in_force, menu, settle, type_into, upload
from tests.data import binary_frame

pytestmark = pytest.mark.slow


def test_a_link_to_recent_data_opens_it_and_the_downloads_follow(page, server):
    page.goto(f"{server}/data")
    upload(page, "may.csv", binary_frame(120))
    upload(page, "june.csv", binary_frame(200))
    page.get_by_role("link", name="may.csv").click()
    expect(page.locator(".cl-lead")).to_have_text("may.csv")
    go(page, "Report")
    assert json.loads(downloaded(page, page.get_by_role("button", name="Metrics (JSON)")))["rows"] == 120


def test_nothing_downloads_while_a_refused_requirement_stands_in_its_box(page, server):
    downloads = []
    page.on("download", lambda download: downloads.append(download))
    page.goto(f"{server}/data")
    upload(page, "scores.csv", binary_frame())
    go(page, "Report")
    in_force(page, "agreed").click()
    box = page.locator("[data-action=agree]")
    button = page.get_by_role("button", name="Download the report")
    draft = "nonsense >= 1"
    box.fill(draft)
    box.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("nonsense")
    page.keyboard.press("Escape")
    button.click()
    expect(page.locator(".cl-refusal")).to_contain_text(["nonsense", "Nothing was downloaded"])

    # Another change does not make the draft right, and does not cost it.
    page.get_by_label("Title").fill("Another title")
    button.click()
    settle(page)
    expect(page.locator(".cl-refusal")).to_contain_text(["nonsense", "Nothing was downloaded"])
    expect(box).to_have_value(draft)
    assert not downloads

    in_force(page, "agreed").click()
    box.fill("recall >= 0.123")
    page.keyboard.press("Escape")
    expect(page.locator(".cl-refusal")).to_have_count(0)
    assert "0.123" in downloaded(page, page.get_by_role("button", name="Settings file")).decode()


def test_a_refused_value_leaves_its_box_and_the_refusal_goes_with_the_next_change(page, server):
    explore(page, server, binary_frame())
    refusals = page.locator(".cl-refusal, [data-part=message]:not([hidden])")
    enter(page, "costs", "Cost of a miss", "7")
    enter(page, "costs", "Cost of a miss", "seven")
    expect(refusals).to_contain_text("seven")
    expect(menu(page, "costs").get_by_label("Cost of a miss")).to_have_value("7")
    page.keyboard.press("Escape")
    type_into(page, "threshold", "0.3")
    expect(in_force(page, "threshold")).to_contain_text("0.3")
    expect(refusals).to_have_count(0)

    type_into(page, "cost-fp", "two")
    expect(refusals).to_contain_text("two")
    enter(page, "costs", "Cost of a miss", "8")
    expect(refusals).to_have_count(0)

    go(page, "Data")
    upload(page, "broken.parquet", b"PAR1\x15\x00 cut short", "damaged or cut short")
    upload(page, "next.csv", binary_frame(seed=1))
    expect(page.get_by_text("damaged or cut short")).to_have_count(0)


def test_lines_typed_in_haste_are_all_kept_and_can_be_promised_and_removed(page, server):
    explore(page, server, binary_frame())
    in_force(page, "agreed").click()
    page.locator("[data-action=agree]").click()
    page.keyboard.type("recall >= 50%\nauc > 0.99\n")
    lines = menu(page, "agreed").locator(".agreed")
    expect(lines).to_contain_text(["Recall at least 50% · ✓ pass", "AUC above 0.99 · ✗ fail"])
    expect(page.locator("[data-action=agree]")).to_have_value("")
    page.get_by_role("button", name="Ask for a promise").click()
    lines.last.get_by_role("button", name="Remove").click()
    expect(in_force(page, "agreed")).to_contain_text("Recall at least 50% · ✓ promised (95% sure)")
