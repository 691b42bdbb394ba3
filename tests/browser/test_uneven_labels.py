from playwright.sync_api import expect

from tests.browser.actions import counts, go, settle


def test_one_click_corrects_uneven_labels_and_one_undoes_it(page, server):
    page.goto(f"{server}/data")
    page.get_by_role("button", name="Posts (synthetic)").click()
    expect(page.get_by_role("button", name="Correct for it")).to_be_visible()
    settle(page)
    go(page, "Explore")
    labelled = counts(page)
    assert sum(labelled.values()) == 853

    page.get_by_role("button", name="Correct for it").click()
    expect(page.get_by_text("estimated counts", exact=True)).to_be_visible()
    assert counts(page) == {"tp": 279, "fp": 101, "fn": 402, "tn": 5218}

    page.get_by_role("button", name="Undo the weighting").click()
    expect(page.get_by_test_id("tp")).to_have_text(str(labelled["tp"]))
