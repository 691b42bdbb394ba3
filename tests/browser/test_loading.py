from playwright.sync_api import expect

from tests.browser.actions import go


def test_a_folded_chart_is_drawn_when_it_is_unfolded(page, server):
    page.goto(server)
    go(page, "Decide")
    section = page.locator(".cl-details:has(.cl-chart)").first
    expect(page.locator(".st-key-decide .main-svg").first).to_be_visible()
    expect(section.locator(".main-svg")).to_have_count(0)
    section.locator("summary").first.click()
    expect(section.locator(".main-svg").first).to_be_visible()
