"""The course file as a student and a teacher use it: offline, by keyboard, on a phone and on paper."""

import re

import pytest
from playwright.sync_api import expect

from cutline.outputs.course.handout import course_html
from tests.browser.actions import MOVE_AND_SWITCH_LANGUAGE
from tests.browser.touch import PHONE, swipe
from tests.course.reading import numbers_in

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def course_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("course") / "course.html"
    path.write_text(course_html("en"), encoding="utf-8")
    return path.as_uri()


@pytest.fixture(scope="module")
def loaded(browser, course_file):
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.goto(course_file)
    yield page
    page.close()


@pytest.fixture
def page(loaded, course_file):
    """Loading the file takes longer than most tests, so they share it, each in a lesson or a set of its own."""
    loaded.goto(f"{course_file}#lesson=averages")
    yield loaded
    assert loaded.page_errors() == []


def sentence(page):
    return page.locator('[data-part="sentence"]')


def exercise(page, name):
    return page.locator(f'[data-exercise="{name}"]')


def check_that_a_finger_scrolls_past_a_chart_and_drags_only_sideways(page):
    chart = page.locator("canvas")
    swipe(chart, 0.3, 250, 4)
    expect(page.get_by_test_id("tp")).to_have_text("0")
    swipe(chart, 0.3, 4, -120)
    page.wait_for_function("() => scrollY > 50")
    expect(page.get_by_test_id("tp")).to_have_text("0")


def test_every_lesson_works_on_a_phone_in_chinese_with_no_request_and_nothing_stored(visitor, course_file):
    page, requests = visitor(offline=True, **PHONE), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(course_file)
    check_that_a_finger_scrolls_past_a_chart_and_drags_only_sideways(page)
    page.get_by_role("link", name="中文").tap()
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hans")
    for index in range(14):
        page.locator("[data-open]").nth(index).tap()
        before = sentence(page).inner_text() + page.locator(".cl-readout").inner_text()
        assert re.search("[一-鿿]", before)
        page.locator('input[type="range"]').first.press("Home" if index == 1 else "End")
        assert sentence(page).inner_text() + page.locator(".cl-readout").inner_text() != before
        for chart in page.locator(".cl-plot").all():
            chart.evaluate("(chart) => chart.scrollIntoView()")
            plot, sliders = chart.bounding_box(), page.locator(".cl-controls").bounding_box()
            assert -1 < plot["y"] < plot["y"] + plot["height"] < sliders["y"] < 721 - sliders["height"]
        assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert [url for url in requests if not url.startswith("data:")] == [course_file]
    assert page.context.storage_state() == {"cookies": [], "origins": []}
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0


def test_a_link_opens_its_lesson_and_sliders_and_two_quick_moves_both_count(visitor, course_file):
    page = visitor()
    page.goto(f"{course_file}?lesson=costs&c01=4.8&slide=0.5")
    expect(page.locator(".cl-readout")).to_contain_text("(1 × 12) / (5 × 8)")
    at_once = """() => {
        for (const [name, value] of [["c01", 2], ["c10", 6]]) {
            const input = Object.assign(document.querySelector(`[data-testid=${name}]`), {value});
            input.dispatchEvent(new Event("input"));
        }
        return document.querySelector(".cl-readout").textContent;
    }"""
    assert "(7 × 12) / (3 × 8)" in page.evaluate(at_once)
    expect(page).to_have_url(re.compile("#lesson=costs&c01=3&c10=7&slide=0.5$"))
    page.reload()
    expect(page.locator(".cl-readout")).to_contain_text("(7 × 12) / (3 × 8)")


def test_a_slider_that_was_moved_a_moment_ago_stays_in_the_other_language(page, course_file):
    page.goto(f"{course_file}#lesson=threshold")
    page.get_by_test_id("threshold").evaluate(MOVE_AND_SWITCH_LANGUAGE)
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hans")
    assert page.get_by_test_id("threshold").input_value() == "80"


def test_a_drag_responds_before_release(page, course_file):
    page.goto(f"{course_file}#lesson=threshold&threshold=0.8")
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


def test_an_edited_table_plays_to_its_auc_and_reaches_the_next_lesson(page, course_file):
    page.goto(f"{course_file}#lesson=roc&cases=p0.9,n0.5")
    page.get_by_text("Edit the cases").click()
    page.get_by_label("Actual class").last.select_option("p")
    page.get_by_role("button", name="Use these cases").click()
    expect(page.get_by_text("at least one positive and one negative")).to_be_visible()
    page.get_by_role("button", name="Add a case").click()
    page.get_by_label("Actual class").last.select_option("n")
    page.get_by_label("Score", exact=True).last.fill("0,5")
    page.get_by_role("button", name="Use these cases").click()
    expect(page.locator(".cl-ranking li")).to_have_count(3)
    page.get_by_role("button", name="Play").click()
    expect(sentence(page)).to_contain_text("starts at (0, 0)")
    expect(sentence(page)).to_contain_text("the AUC is 0.750")
    page.get_by_role("button", name="4 AUC is ranking").click()
    expect(sentence(page)).to_have_text("Of 2 pairs: 1 right, 0 wrong and 1 tied.")
    page.get_by_role("button", name="Restore the example").click()
    expect(sentence(page)).to_contain_text("Of 25 pairs")


def test_reset_stops_a_play(page, course_file):
    page.goto(f"{course_file}#lesson=roc")
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_test_id("step")).not_to_have_value("3")
    page.get_by_role("button", name="Reset").click()
    expect(page.get_by_test_id("step")).to_have_value("3")
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_a_malformed_table_is_shown_as_text_to_be_corrected(page, course_file):
    page.goto(f"{course_file}#lesson=ranking&cases=p0.9,n<img src=x>,n0.95")
    expect(page.get_by_role("alert")).to_contain_text("case 2, “<img src=x>”, is not a number")
    page.get_by_label("Score", exact=True).nth(1).fill("0.5")
    page.keyboard.press("Enter")
    expect(sentence(page)).to_have_text("Of 2 pairs: 1 right, 1 wrong and 0 tied.")
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.get_by_role("button", name="Use these cases")).to_be_focused()


def test_a_student_works_by_keyboard_and_is_told_their_slips(page, course_file):
    page.goto(f"{course_file}#seed=7&view=exercises")
    expect(page.get_by_role("heading", name="Exercises")).to_be_focused()
    rates = exercise(page, "rates")
    rates.get_by_label("Recall").focus()
    page.keyboard.type("23/42")
    page.keyboard.press("Tab")
    page.keyboard.type("x\n")
    expect(rates.get_by_role("status")).to_have_text(["", re.compile("That is precision"), re.compile("Type a number")])
    page.keyboard.press("Shift+Tab")
    page.keyboard.type("0.92\n")
    expect(rates.get_by_role("status").nth(1)).to_have_text("✓ Right.")
    page.get_by_role("button", name="Next lesson").press("Enter")
    expect(page.get_by_role("heading", name="Accuracy misleads")).to_be_focused()
    page.get_by_role("button", name="3 ROC curve").press("Enter")
    expect(page.get_by_role("button", name="3 ROC curve")).to_be_focused()

    drawing = exercise(page, "draw")
    positives, negatives = (numbers_in(row) for row in drawing.locator("tr").all_inner_texts())
    drawing.locator('[data-point][tabindex="0"]').focus()
    for score in sorted({*positives, *negatives}, reverse=True):
        if score in positives:
            page.keyboard.press("ArrowUp")
        if score in positives and score in negatives:
            page.keyboard.press("Enter")
            expect(drawing.get_by_role("status")).to_contain_text("one diagonal step")
            expect(drawing.locator(".cl-answer")).to_have_attribute("data-verdict", "slip")
        if score in negatives:
            page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
    expect(drawing.get_by_role("status")).to_contain_text("The curve is complete")


def test_the_same_seed_prints_as_a_worksheet_and_as_a_separate_key(page, course_file):
    page.goto(f"{course_file}#lesson=costs")
    page.get_by_label("Set", exact=True).fill(" Week  3")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"seed=Week\+3"))
    statements = page.locator(".cl-exercise :is(h3, h3 + p, table)")
    on_screen = statements.all_inner_texts()
    page.get_by_role("button", name="Worksheet").click()
    assert statements.all_inner_texts() == on_screen
    expect(page.locator(".cl-worked")).to_have_count(0)
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) == 1
    page.get_by_role("button", name="Worked key").click()
    assert statements.all_inner_texts() == on_screen
    answer = exercise(page, "cost").locator("dd span").last.inner_text()
    page.get_by_label("3 ROC curve").check()
    expect(page.locator(".cl-exercise")).to_have_count(6)
    page.get_by_role("button", name="Back to the lesson").click()
    exercise(page, "cost").get_by_role("textbox").fill(answer.lstrip("=≈"))
    exercise(page, "cost").get_by_role("button", name="Check").click()
    expect(exercise(page, "cost").get_by_role("status")).to_have_text("✓ Right.")


def test_the_glossary_finds_the_standard_names_in_both_languages(page, course_file):
    first = {
        "false positive rate": "False-alarm rate",
        "False-Positive Rate": "False-alarm rate",
        "mean absolute error": "MAE",
        "PPV": "Precision",
        "AP": "Average precision",
        "r^2": "R²",
        "LR-": "Negative likelihood ratio (LR−)",
        "LR+": "Positive likelihood ratio (LR+)",
        "sensitiv": "Recall",
        "envelope": "Lower envelope",
        "召回率": "Recall",
        "精确率": "Precision",
        "混淆矩阵": "Confusion matrix",
    }
    page.goto(f"{course_file}#view=glossary")
    search, names = page.get_by_label("Search"), page.locator("#glossary td strong")
    search.fill("(<zz")
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    for text, name in first.items():
        search.fill(text)
        assert names.first.inner_text() == name
    page.get_by_role("link", name="Lesson: Threshold").first.press("Enter")
    expect(page.get_by_role("heading", name="A threshold turns scores")).to_be_focused()


def test_a_finger_scrolls_past_a_pinned_slider_and_still_drags_and_taps_it(visitor, course_file):
    page = visitor(**PHONE)
    page.goto(course_file)
    slider = page.get_by_test_id("threshold")
    swipe(slider, 0.85, 3, -120)
    page.wait_for_function("() => scrollY > 50")
    expect(slider).to_have_value("50")
    expect(page.get_by_test_id("tp")).to_have_text("6")
    page.reload()
    swipe(slider, 0.5, 180, 3)
    expect(page.get_by_test_id("tp")).to_have_text("0")
    slider.tap(position={"x": 3, "y": 12})
    expect(page.get_by_test_id("tp")).to_have_text("8")
    expect(page).to_have_url(re.compile("threshold=0$"))


def test_a_sheet_is_never_of_another_set_than_the_box_names(page, course_file):
    page.goto(f"{course_file}#lesson=crossing")
    box = page.get_by_label("Set", exact=True)
    box.fill("The third week of the spring term")
    page.get_by_role("button", name="Worksheet").click()
    expect(page.get_by_text("1 to 24 characters")).to_be_visible()
    expect(box).to_be_focused()
    box.fill("Week 3")
    page.get_by_role("button", name="Worksheet").click()
    expect(page.get_by_role("heading", name="Worksheet")).to_have_text("Worksheet · set Week 3")


def test_feedback_waits_for_the_click_that_left_the_box(page, course_file):
    page.goto(f"{course_file}#lesson=labels&seed=press")
    card = exercise(page, "one_weight")
    card.get_by_role("textbox").last.fill("0,5x")
    card.get_by_text("Show the working").hover()
    page.mouse.down()
    assert card.get_by_role("status").last.inner_text() == ""
    page.mouse.up()
    expect(card.get_by_role("status").last).to_contain_text("Type a number")
    expect(card.locator(".cl-worked")).to_be_visible()
