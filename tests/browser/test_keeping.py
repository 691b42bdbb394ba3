"""Coming back to a review: after a restart, in a browser that was closed, in two tabs, and without storage."""

import contextlib
import json
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.actions import counts, downloaded, enter, go, in_force, menu, settle, upload
from tests.browser.conftest import DESKTOP, free_port, serving, watched
from tests.data import binary_frame, counts_at

KEPT_SETTINGS = """async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open("cutline"));
    const all = (name) => done(database.transaction(name).objectStore(name).getAll());
    const [reviews, contents] = [await all("reviews"), await all("contents")];
    database.close();
    return [reviews.map((review) => JSON.parse(review.settings).settings.cost_fn), contents.length];
}"""


def wait_until_kept(page, costs):
    """Until the browser holds one review, with its files, for each of these costs of a miss."""
    for _ in range(200):
        if page.evaluate(KEPT_SETTINGS) == [costs, len(costs)]:
            return
        page.wait_for_timeout(50)
    pytest.fail(f"The browser holds {page.evaluate(KEPT_SETTINGS)}")


@pytest.mark.slow
def test_a_review_outlasts_a_restart_under_two_tabs_and_then_the_browser(chromium, tmp_path):
    launcher, arguments = chromium
    frame = binary_frame().drop(columns="score_b")
    port = free_port()
    faults = []

    def server():
        return serving([sys.executable, "-m", "cutline", "serve", "--no-browser"], port=port)

    def open_browser():
        return watched(launcher.launch_persistent_context(tmp_path, **arguments, **DESKTOP), faults)

    with contextlib.closing(open_browser()) as context:
        page = context.pages[0]
        with server() as url:
            page.goto(f"{url}/data")
            expect(page.get_by_text("Or try a sample")).to_be_visible()
            expect(page.get_by_test_id("keep-in-browser")).to_have_count(0)
            upload(page, "mine.csv", frame)
            wait_until_kept(page, [])
            page.get_by_test_id("keep-in-browser").check()
            go(page, "Report")
            report_link = page.url
            other = context.new_page()
            other.goto(report_link)
            enter(other, "costs", "Cost of a miss", "25")
            in_force(page, "threshold").click()
            menu(page, "threshold").get_by_role("textbox").fill("0.3")
            page.keyboard.press("Enter")
            expect(in_force(page, "threshold")).to_contain_text("0.3")
            wait_until_kept(page, [25])
        expect(page.get_by_text("Connection error")).to_be_visible()
        with server():
            for tab in (page, other):
                expect(tab.get_by_text("Connection error")).to_have_count(0)
                settle(tab)
                expect(in_force(tab, "threshold")).to_contain_text("0.3")
            enter(other, "costs", "Cost of a miss", "8")
            wait_until_kept(page, [8])
            context.close()

            with contextlib.closing(open_browser()) as reopened:
                page = reopened.pages[0]
                page.goto(url)
                expect(in_force(page, "data")).to_contain_text("mine.csv")
                expect(page.get_by_test_id("cost-fn-value")).to_have_value("8")
                assert counts(page) == counts_at(frame, 0.3, "score_a")
                go(page, "Data")
                expect(page.get_by_test_id("keep-in-browser")).to_be_checked()
                page.get_by_role("button", name="Forget mine.csv").click()
                expect(page.get_by_text("You told Cutline to forget it")).to_be_visible()
                wait_until_kept(page, [])
    assert not faults


@pytest.fixture
def keeper(page, server):
    """The shared tab, whose storage is cleared afterwards."""
    yield page
    page.goto("about:blank")
    clearing = {"origin": server, "storageTypes": "indexeddb"}
    page.context.new_cdp_session(page).send("Storage.clearDataForOrigin", clearing)


def lose_on_server(page):
    """As two idle hours would, unknown to the page."""
    address, _, data = page.url.partition("?data=")
    url = f"{address.rpartition('/')[0]}/cutline-api/{data.partition('&')[0]}/forget"
    assert page.request.post(url, headers={"x-cutline-visitor": ""}).ok


def test_a_page_that_looks_live_restores_for_a_download_and_without_a_copy_shows_nothing(keeper, server):
    page = keeper
    page.goto(f"{server}/data")
    upload(page, "<b>mine.csv", binary_frame(77))
    page.get_by_test_id("keep-in-browser").check()
    expect(page.get_by_role("link", name="<b>mine.csv")).to_contain_text("kept")
    go(page, "Report")
    lose_on_server(page)
    assert json.loads(downloaded(page, page.get_by_role("button", name="Metrics (JSON)")))["rows"] == 77

    go(page, "Data")
    page.get_by_test_id("keep-in-browser").uncheck()
    wait_until_kept(page, [])
    go(page, "Report")
    lose_on_server(page)
    page.get_by_role("button", name="Metrics (JSON)").click()
    expect(page.get_by_text("no longer here")).to_be_visible()
    expect(page.get_by_role("button", name="Download the report")).to_have_count(0)
    upload(page, "again.csv", binary_frame(60))
    expect(page.locator("h1")).to_have_text("Data")


def test_storage_that_is_refused_or_full_loses_nothing(keeper, server):
    page = keeper
    page.goto(f"{server}/data")
    upload(page, "first.csv", binary_frame(77))
    switch = page.get_by_test_id("keep-in-browser")
    page.evaluate("() => { indexedDB.open = () => { throw new DOMException('', 'SecurityError'); }; }")
    switch.click()
    expect(page.get_by_text("refuses to store")).to_be_visible()
    expect(switch).not_to_be_checked()

    page.evaluate("delete indexedDB.open")
    switch.check()
    wait_until_kept(page, [1])
    page.evaluate(
        "() => { IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError'); }; }"
    )
    upload(page, "second.csv", binary_frame(60), "second.csv is not kept")
    expect(page.locator(".cl-lead")).to_have_text("second.csv")
    wait_until_kept(page, [1])
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Forget all").click()
    wait_until_kept(page, [])


def test_a_number_typed_without_enter_survives_a_reload(page, server):
    page.goto(server)
    page.get_by_test_id("threshold-value").fill("0.125")
    page.reload()
    expect(page.get_by_test_id("threshold-value")).to_have_value("0.125")
    in_force(page, "costs").click()
    menu(page, "costs").get_by_label("Cost of a miss").fill("33")
    page.reload()
    expect(in_force(page, "costs")).to_contain_text("miss 33")
