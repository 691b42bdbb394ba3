"""The course in the app: its address, and the ways to and from it."""

import re

import pytest
from playwright.sync_api import expect

from cutline.outputs.course.handout import course_html
from tests.browser.actions import MOVE_AND_SWITCH_LANGUAGE, downloaded, go
from tests.browser.conftest import DESKTOP
from tests.browser.touch import PHONE, swipe

pytestmark = pytest.mark.slow


def sentence(page):
    return page.locator('.cl-lesson [data-part="sentence"]')


def test_two_sliders_moved_by_keyboard_both_count(server, page):
    page.goto(f"{server}/learn?lesson=costs&slide=0.5")
    expect(sentence(page)).to_contain_text("Keep sliding")
    page.get_by_test_id("c01").press("End")
    page.get_by_test_id("c10").press("ArrowRight")
    expect(page.locator(".cl-worked").first).to_contain_text("(2 × 12) / (10 × 8)")
    expect(page).to_have_url(re.compile("c01=10&c10=2"))
    expect(page.get_by_role("link", name="中文")).to_have_attribute("href", re.compile("c01=10&c10=2"))
    page.get_by_role("link", name="中文").click()
    expect(sentence(page)).to_contain_text("请继续平移")
    expect(page.locator(".cl-worked").first).to_contain_text("(2 × 12) / (10 × 8)")
    page.get_by_role("button", name="7 AUC").click()
    expect(page).to_have_url(re.compile("lesson=crossing&lang=zh"))
    page.go_back()
    expect(page.get_by_test_id("c10")).to_have_value("1")


def test_a_slider_that_was_moved_a_moment_ago_stays_in_the_other_language(server, page):
    page.goto(f"{server}/learn?lesson=threshold")
    page.get_by_test_id("threshold").evaluate(MOVE_AND_SWITCH_LANGUAGE)
    expect(sentence(page)).to_contain_text(re.compile("[一-鿿]"))
    assert page.get_by_test_id("threshold").input_value() == "80"
    expect(page).to_have_url(re.compile("threshold=0.8&lang=zh$"))


def test_a_page_leads_to_its_lesson_and_what_was_typed_outlasts_other_pages(server, page):
    page.goto(server)
    page.get_by_role("link", name="Lesson: Threshold").click()
    page.get_by_label("Hits (TP)").fill("99")
    page.get_by_role("button", name="3 ROC curve").click()
    page.get_by_text("Edit the cases").click()
    page.get_by_label("Score", exact=True).first.fill("0.05")
    page.get_by_role("button", name="Use these cases").click()
    page.get_by_label("Score", exact=True).last.fill("0.123")
    go(page, "Glossary")
    page.get_by_label("Search").fill("PPV")
    expect(page.locator("tbody td strong")).to_have_text(["Precision"])
    go(page, "Learn")
    expect(page).to_have_url(re.compile("lesson=roc&cases=p0.05,p0.8"))
    expect(page.get_by_label("Score", exact=True).last).to_have_value("0.123")
    page.get_by_role("link", name="Learn").click()
    expect(page.get_by_label("Hits (TP)")).to_have_value("99")
    page.get_by_role("button", name="4 AUC is ranking").click()
    expect(page).to_have_url(re.compile("lesson=ranking&cases=p0.05,p0.8"))
    assert downloaded(page, page.get_by_role("link", name="Download the course")).decode() == course_html("en")


def test_the_theme_menu_is_on_the_screen_and_covers_no_link(server, page):
    page.goto(f"{server}/learn")
    expect(sentence(page)).to_be_visible()
    expect(page.get_by_role("button", name="Main menu")).to_be_in_viewport(ratio=1)
    left = sentence(page).bounding_box()["x"]
    page.get_by_role("button", name="Main menu").focus()
    assert sentence(page).bounding_box()["x"] == left
    page.get_by_role("link", name="中文").click(trial=True)
    page.get_by_role("button", name="Main menu").click()
    expect(page.get_by_role("menu")).to_be_in_viewport(ratio=1)


def test_a_scroll_that_starts_on_one_of_the_apps_sliders_leaves_it_alone(server, visitor):
    page = visitor(**PHONE)
    page.goto(server)
    slider = page.get_by_test_id("threshold")
    box = page.get_by_test_id("threshold-value")
    expect(box).not_to_have_value("")
    slider.scroll_into_view_if_needed()
    before = box.input_value()
    swipe(slider, 0.2, 3, -120)
    assert box.input_value() == before
    slider.scroll_into_view_if_needed()
    swipe(slider, 0.2, 60, 3)
    expect(box).not_to_have_value(before)


def test_on_a_phone_every_page_and_the_whole_lesson_link_are_in_sight(server, page):
    page.goto(f"{server}/calibration")
    lesson = page.get_by_role("link", name="Lesson: Calibration")
    expect(lesson).to_be_visible()
    try:
        for width in (390, 320):
            page.set_viewport_size({"width": width, "height": 720})
            for link in page.locator(".cl-top a").all():
                expect(link).to_be_in_viewport(ratio=0.99)
            assert lesson.evaluate("link => link.scrollWidth <= link.clientWidth")
    finally:
        page.set_viewport_size(DESKTOP["viewport"])
