from playwright.sync_api import expect

from tests.browser.actions import go


def test_plotly_is_fetched_once_and_ahead_of_its_use(page, server):
    page.goto(server)
    expect(page.locator(".cl-lower .main-svg").first).to_be_visible()
    fetches = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.toJSON())")
    assert [fetch["initiatorType"] for fetch in fetches if fetch["name"].endswith("/plotly.min.js")] == ["link"]


def test_a_folded_chart_is_drawn_when_it_is_unfolded(page, server):
    page.goto(server)
    go(page, "Decide")
    section = page.locator(".cl-details:has(.cl-chart)").first
    expect(page.locator(".st-key-decide .main-svg").first).to_be_visible()
    expect(section.locator(".main-svg")).to_have_count(0)
    section.locator("summary").first.click()
    expect(section.locator(".main-svg").first).to_be_visible()
