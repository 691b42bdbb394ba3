"""The lessons in a browser: addresses, dragging, playing and the table of cases."""

import re

from cutline.learn.course import LESSONS
from playwright.sync_api import expect


def sentence(page):
    return page.locator('.cl-lesson [data-part="sentence"]')


def test_a_link_opens_its_state_and_a_drag_responds_before_release(server, page):
    page.goto(f"{server}/learn?lesson=threshold&threshold=0.8")
    expect(page.get_by_test_id("tp")).to_have_text("2")
    expect(page.locator(".cl-lesson .main-svg").first).to_be_visible()
    chart = page.locator(".cl-lesson canvas").bounding_box()
    middle = chart["y"] + chart["height"] / 2
    page.mouse.move(chart["x"] + 0.8 * chart["width"], middle)
    page.mouse.down()
    page.mouse.move(chart["x"] + 1, middle, steps=4)
    expect(page.get_by_test_id("tp")).to_have_text("8")
    assert "threshold=0.8" in page.url
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"threshold=0(&|$)"))
    page.get_by_role("button", name="Reset").click()
    expect(page.get_by_test_id("tp")).to_have_text("6")


def test_two_sliders_moved_by_keyboard_both_count(server, page):
    page.goto(f"{server}/learn?lesson=costs")
    page.get_by_test_id("c01").press("End")
    page.get_by_test_id("c10").press("ArrowRight")
    expect(page.locator(".cl-worked")).to_contain_text("(2 × 12) / (10 × 8)")
    expect(page).to_have_url(re.compile("c01=10&c10=2"))


def test_an_edited_table_plays_to_its_auc_and_reaches_the_next_lesson(server, page):
    page.goto(f"{server}/learn?lesson=roc&cases=p0.9,n0.5")
    page.get_by_text("Edit the cases").click()
    page.get_by_label("Actual class").last.select_option("p")
    page.get_by_role("button", name="Use these cases").click()
    expect(page.get_by_text("at least one positive and one negative")).to_be_visible()
    page.get_by_role("button", name="Add a case").click()
    page.get_by_label("Actual class").last.select_option("n")
    page.get_by_label("Score", exact=True).last.fill("0.5")
    page.get_by_role("button", name="Use these cases").click()
    expect(page.locator(".cl-ranking li")).to_have_count(3)
    page.get_by_role("button", name="Play").click()
    expect(sentence(page)).to_contain_text("starts at (0, 0)")
    expect(sentence(page)).to_contain_text("the AUC is 0.750")
    page.get_by_role("button", name="AUC is ranking").click()
    expect(sentence(page)).to_have_text("Of 2 pairs: 1 right, 0 wrong and 1 tied.")
    page.get_by_role("button", name="Restore the example").click()
    expect(sentence(page)).to_contain_text("Of 25 pairs")


def test_every_lesson_opens_and_responds_in_chinese(server, page):
    page.goto(f"{server}/learn?lang=zh")
    for key in LESSONS:
        page.locator(f'[data-open="{key}"]').click()
        expect(page.locator(f'[data-lesson="{key}"] .main-svg').first).to_be_visible()
        before = sentence(page).inner_text()
        assert re.search("[一-鿿]", before)
        page.locator('.cl-lesson input[type="range"]').first.press("Home" if key == "accuracy" else "End")
        expect(sentence(page)).not_to_have_text(before)
    assert "lang=zh" in page.url


def test_reset_stops_a_play_that_python_has_not_heard_of(server, page):
    page.goto(f"{server}/learn?lesson=roc")
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_test_id("step")).not_to_have_value("3")
    page.get_by_role("button", name="Reset").click()
    expect(page.get_by_test_id("step")).to_have_value("3")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
