"""An impatient visitor: no Enter, the Back button, a second tab."""

import json

import pytest
from playwright.sync_api import expect

import cutline
from tests.browser.actions import (
    choose,
    counts,
    downloaded,
    enter,
    explore,
    go,
    hold_and_move,
    in_force,
    menu,
    settle,
    threshold,
    type_into,
    upload,
)
from tests.browser.touch import PHONE
from tests.data import binary_frame, counts_at

pytestmark = pytest.mark.slow


def test_a_threshold_typed_without_enter_survives_a_drag_of_a_cost(page, server):
    page.goto(server)
    page.get_by_test_id("threshold-value").fill("0.125")
    for _ in hold_and_move(page, page.get_by_test_id("cost-fn"), (0.5, 0.6, 0.7)):
        page.wait_for_timeout(300)
    settle(page)
    cost = page.get_by_test_id("cost-fn-value").input_value()
    assert (threshold(page), float(cost) > 100) == (0.125, True)
    expect(in_force(page, "threshold")).to_contain_text("0.125")
    expect(in_force(page, "costs")).to_contain_text(f"miss {cost}")


def test_samples_never_displace_an_upload_and_back_returns_to_it(page, server):
    explore(page, server, binary_frame(), "mine.csv")
    for index, name in enumerate(("Breast cancer", "Diabetes", "Loans")):
        go(page, "Data")
        page.get_by_role("button", name=name).click()
        expect(in_force(page, "data")).to_be_visible()
        if not index:
            page.go_back()
            expect(page.locator(".cl-lead")).to_have_text("mine.csv")
    in_force(page, "data").click()
    menu(page, "data").get_by_role("link", name="mine.csv").click()
    expect(page.get_by_test_id("tp")).to_have_text(str(counts_at(binary_frame(), 0.5)["tp"]))


@pytest.mark.parametrize("moment", ["change", "popstate"], ids=["before the answer", "before the next drawing"])
def test_a_link_that_is_clicked_during_an_upload_leads_to_the_new_data(page, server, moment):
    page.goto(f"{server}/data")
    settle(page)
    page.get_by_role("navigation").get_by_role("link", name="Explore").evaluate(
        "(link, moment) => addEventListener(moment, () => link.click(), {once: true})", moment
    )
    file = {"name": "scores.csv", "mimeType": "text/csv", "buffer": binary_frame().to_csv().encode()}
    page.locator("input[data-name=predictions]").set_input_files(file)
    expect(page.locator("h1")).to_have_text("Explore")
    settle(page)
    assert "scores.csv" in in_force(page, "data").inner_text()
    assert counts(page) == counts_at(binary_frame(), 0.5)


def test_a_file_that_is_sent_right_behind_an_upload_reaches_the_new_data(page, server, tmp_path):
    frame = binary_frame()
    cutline.evaluate(frame, threshold=0.3).save_settings(tmp_path / "settings.json")
    page.goto(f"{server}/data")
    settle(page)
    page.evaluate(
        """files => Object.entries(files).forEach(([name, text]) => {
            const [input, picked] = [document.querySelector(`input[data-name=${name}]`), new DataTransfer()];
            picked.items.add(new File([text], `${name}.csv`));
            input.files = picked.files;
            input.dispatchEvent(new Event("change", {bubbles: true}));
        })""",
        {"predictions": frame.to_csv(), "settings": (tmp_path / "settings.json").read_text()},
    )
    go(page, "Explore")
    assert counts(page) == counts_at(frame, 0.3)


def test_the_same_file_next_months_and_one_more_model_keep_the_settings(page, server):
    explore(page, server, binary_frame().drop(columns="score_b"))
    type_into(page, "threshold", "0.37")
    type_into(page, "cost-fn", "6")
    for index, frame in enumerate([binary_frame().drop(columns="score_b"), binary_frame(), binary_frame(seed=1)]):
        go(page, "Data")
        upload(page, f"file{index}.csv", frame)
        go(page, "Explore")
        expect(in_force(page, "costs")).to_contain_text("miss 6")
        assert counts(page) == counts_at(frame, 0.37)


def test_an_older_tab_does_not_undo_a_newer_one(page, server):
    explore(page, server, binary_frame())
    newer = page.context.new_page()
    newer.goto(page.url)
    enter(newer, "costs", "Cost of a miss", "25")
    type_into(page, "threshold", "0.2")
    expect(page.get_by_test_id("cost-fn-value")).to_have_value("25")
    go(newer, "Decide")
    expect(in_force(newer, "threshold")).to_contain_text("0.2")
    expect(in_force(newer, "costs")).to_contain_text("miss 25")


def test_the_report_keeps_its_choices_holds_the_last_edit_and_is_its_owners_alone(page, visitor, server):
    explore(page, server, binary_frame())
    go(page, "Report")
    page.get_by_role("radio", name="中文").check()
    go(page, "Segments")
    go(page, "Report")
    expect(page.get_by_role("combobox", name="Segment by")).to_have_value("")
    page.get_by_label("Title").fill("Typed a moment ago")
    report = downloaded(page, page.get_by_role("button", name="Download the report")).decode()
    assert "Typed a moment ago" in report
    assert "混淆矩阵" in report

    stranger = visitor()
    assert stranger.request.get(server).ok  # which gives the stranger a cookie
    with page.expect_request("**/download*") as asked:
        assert json.loads(downloaded(page, page.get_by_role("button", name="Metrics (JSON)")))["rows"] == 400
    url, header = asked.value.url, {"x-cutline-visitor": ""}
    assert [each.request.post(url, headers=header).status for each in (page, stranger)] == [200, 410]
    assert page.request.post(url).status == 403


def test_a_truth_file_is_named_replaced_and_removed(page, server):
    frame = binary_frame().assign(ticket=range(5000, 5400))
    page.goto(f"{server}/data")
    upload(page, "scores.csv", frame[["id", "ticket", "score_a"]])
    upload(page, "by-id.csv", frame[["id", "label"]], into="truth")
    choose(page, "Id in the predictions", "id")
    upload(page, "by-ticket.csv", frame[["ticket", "label"]][::-1], into="truth")
    expect(page.get_by_role("combobox", name="Id in the predictions", exact=True)).to_have_value("ticket")
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("by-ticket.csv")).to_have_count(0)


def test_on_a_phone_the_question_is_in_view_and_a_finger_moves_the_threshold(visitor, server):
    page = visitor(**PHONE)
    frame = binary_frame()
    markers = frame[["label"]].assign(lactate=frame.score_a * 9, urea=frame.score_b * 40)
    page.goto(f"{server}/data")
    upload(page, "markers.csv", markers, "Which column")
    expect(page.get_by_role("button", name="lactate")).to_be_in_viewport()
    page.get_by_role("button", name="lactate").tap()
    page.get_by_role("link", name="Open Explore").tap()
    expect(page.get_by_test_id("tp")).not_to_be_empty()
    settle(page)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    touch = page.context.new_cdp_session(page)
    for target in (page.get_by_test_id("threshold"), page.locator("[data-chart=histogram] canvas")):
        target.scroll_into_view_if_needed()
        box, before = target.bounding_box(), threshold(page)
        shares = (0.5, 0.6, 0.7, 0.8) if before < 5 else (0.8, 0.6, 0.4, 0.3)
        for index, share in enumerate(shares):
            finger = {"x": box["x"] + share * box["width"], "y": box["y"] + box["height"] / 2}
            kind = "touchMove" if index else "touchStart"
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        settle(page)
        assert threshold(page) != before
        assert counts(page) == counts_at(markers, threshold(page), "lactate")
