import io
import sys

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.actions import (
    choose,
    counts,
    downloaded,
    explore,
    go,
    in_force,
    settle,
    threshold,
    type_into,
    upload,
)
from tests.browser.conftest import become_new_visitor, serving
from tests.data import AWKWARD, binary_frame, counts_at


@pytest.mark.slow
def test_a_first_visit_and_what_survives_a_reload_but_not_a_copied_url(visitor, page, server):
    stranger = page
    page = visitor(locale="zh-CN")  # a first visit, so that the cookie is the server's own

    # The page is not blank while the charts load.
    held = []
    page.route("**/plotly.min.js", lambda route: held.append(route))
    page.goto(server, wait_until="commit")
    expect(page.locator(".cl-waiting").first).to_have_css("opacity", "1")
    held[0].continue_()
    expect(page.get_by_test_id("tp")).not_to_be_empty()
    expect(page.locator(".cl-waiting")).to_have_count(0)
    page.unroute_all()

    # The language follows the browser until it is switched.
    expect(page.get_by_text("混淆矩阵")).to_be_visible()
    page.get_by_text("English").click()
    expect(page.get_by_text("Confusion matrix")).to_be_visible()

    frame = binary_frame()
    go(page, "Data")
    upload(page, "private.csv", frame)
    go(page, "Explore")
    type_into(page, "threshold", "0.37")
    type_into(page, "cost-fn", "6")
    settle(page)
    go(page, "Glossary")
    page.reload()
    expect(page.get_by_role("cell", name="Precision 查准率", exact=True)).to_be_visible()
    go(page, "Explore")
    expect(page.get_by_test_id("cost-fn-value")).to_have_value("6")
    assert (threshold(page), counts(page)) == (0.37, counts_at(frame, 0.37))

    stranger.goto(page.url)
    expect(stranger.get_by_text("comes from another browser")).to_be_visible()
    expect(in_force(stranger, "data")).to_have_count(0)
    assert "private.csv" not in stranger.content()
    assert "cutline_visitor" not in page.evaluate("document.cookie")


@pytest.mark.slow
def test_a_bad_file_keeps_the_data_and_an_ambiguous_one_asks(page, server):
    frame = binary_frame()
    explore(page, server, frame)
    go(page, "Data")
    upload(page, "broken.parquet", b"PAR1\x15\x00 cut short", "damaged or cut short")
    markers = pd.DataFrame({"outcome": frame.label, "lactate": frame.score_a * 9, "urea": frame.score_b * 40})
    upload(page, "markers.csv", markers, "Which column holds the model's score")
    go(page, "Explore")
    expect(in_force(page, "data")).to_contain_text("scores.csv · 400 rows")
    expect(page.locator(".cl-warning", has_text="markers.csv")).to_contain_text("scores.csv")
    go(page, "Data")
    page.get_by_role("button", name="lactate").click()
    go(page, "Explore")
    expect(in_force(page, "data")).to_contain_text("markers.csv · 400 rows")
    expect(page.get_by_text("is not a probability")).to_be_visible()
    assert counts(page) == counts_at(markers.assign(label=frame.label), threshold(page), "lactate")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollHeight <= main.clientHeight")


def test_a_sheet_is_picked_and_the_truth_joined_from_a_second_file(page, server):
    frame, book = binary_frame(), io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        for sheet in ("May", "June"):
            frame[["id", "score_a", "score_b"]].head(300 if sheet == "June" else 9).to_excel(
                writer, sheet_name=sheet, index=False
            )
    page.goto(f"{server}/data")
    settle(page)
    upload(page, "months.xlsx", book.getvalue(), "Several sheets")
    page.get_by_role("button", name="June").click()
    upload(page, "truth.csv", frame[["id", "label"]][::-1], "100 rows of truth.csv have no match", into="truth")
    go(page, "Explore")
    expect(page.get_by_test_id("tp")).to_have_text(str(counts_at(frame.head(300), 0.5)["tp"]))


def test_files_without_an_id_are_joined_by_order_on_request(page, server):
    frame = binary_frame()
    page.goto(f"{server}/data")
    upload(page, "scores.csv", frame[["score_a", "score_b"]], "No column holds the truth")
    upload(page, "truth.csv", frame[["label"]], "Which column holds the id", into="truth")
    page.get_by_role("button", name="The rows are in the same order").click()
    page.get_by_role("link", name="Open Explore").click()
    expect(page.get_by_test_id("tp")).to_have_text(str(counts_at(frame, 0.5)["tp"]))


def test_a_refused_paste_stays_and_a_pasted_confidence_is_converted_and_can_be_undone(page, server):
    rows = [
        "label\tprediction_label\tprediction_score",
        "1\t1\t0.9",
        "1\t0\t0.6",
        "0\t1\t0.7",
        "0\t0\t0.95",
        "0\t0\t0.8",
    ]
    page.goto(f"{server}/data")
    page.get_by_text("Paste a table").click()
    refused = 'label,score\n1,0.9\n0,"0.2\n1,0.7'
    page.locator("textarea").fill(refused)
    page.get_by_role("button", name="Use this table").dblclick()
    expect(page.get_by_role("alert")).to_have_count(1)
    settle(page)
    expect(page.locator("textarea")).to_have_value(refused)

    page.locator("textarea").fill("\n".join(rows))
    page.get_by_role("button", name="Use this table").click()
    expect(page.get_by_text("It was converted")).to_be_visible()
    settle(page)
    choose(page, "The score is", "For the positive class")
    expect(page.get_by_text("It was converted")).to_have_count(0)
    go(page, "Explore")
    expect(page.get_by_test_id("fp")).to_have_text("3")


@pytest.mark.slow
def test_a_settings_file_gives_next_months_file_the_same_review(page, server):
    explore(page, server, binary_frame())
    type_into(page, "cost-fn", "42")
    settle(page)
    go(page, "Report")
    settings = downloaded(page, page.get_by_role("button", name="Settings file"))

    become_new_visitor(page)
    page.goto(f"{server}/data")
    settle(page)
    upload(page, "settings.json", settings, "A settings file is loaded", into="settings")
    upload(page, "next.csv", binary_frame(seed=1))
    go(page, "Explore")
    expect(page.get_by_test_id("cost-fn-value")).to_have_value("42")

    # The same holds when last month's file, which the settings fit, is still open.
    go(page, "Data")
    upload(page, "settings.json", settings, "next.csv", into="settings")
    expect(page.get_by_text("A settings file is loaded")).to_be_visible()
    upload(page, "after.csv", binary_frame(seed=2))
    go(page, "Explore")
    expect(page.get_by_test_id("cost-fn-value")).to_have_value("42")


@pytest.mark.slow
def test_awkward_names_appear_as_typed_on_every_page_and_fetch_nothing(page, server):
    frame = binary_frame()
    frame = frame.assign(
        label=frame.label.map({1: AWKWARD, 0: "no"}), region=frame.region.replace("north", "=<b>$x$</b>%{y}")
    )
    frame = frame.rename(columns={"score_a": f"prob {AWKWARD} a", "score_b": "prob <i>b</i>"})
    explore(page, server, frame, "**a** <b>.csv")
    for name in ("Explore", "Data", "Decide", "Compare", "Calibration", "Report", "Segments"):
        go(page, name)
        expect(page.get_by_text("**a** <b>.csv").first).to_be_visible()
        if name != "Segments":
            expect(page.locator(".cl p", has_text=AWKWARD).first).to_be_visible()
        expect(page.get_by_test_id("stMain").locator("img, b, i")).to_have_count(0)
    expect(page.locator(".ytick text", has_text="=<b>$x$</b>%{y}").first).to_be_visible()
    assert b"'=<b>" in downloaded(page, page.get_by_role("button", name="Download all these rows"))

    go(page, "Data")
    names = ["<b>x</b>", "%{z} $a$", "![i](//example.invalid)"]
    upload(page, "classes.csv", pd.DataFrame({"label": names * 3, "pred": [*names * 2, *names[::-1]]}))
    page.get_by_role("link", name="Open Multiclass").click()
    expect(page.locator(".xtick text")).to_have_text(sorted(names))


@pytest.mark.slow
def test_a_deep_link_as_the_first_request_and_data_that_expires(page, tmp_path):
    binary_frame(77).to_csv(tmp_path / "start.csv", index=False)
    command = [sys.executable, "-m", "cutline", "start.csv", "--no-browser"]
    with serving(command, env={"CUTLINE_IDLE_MINUTES": "0.1"}, cwd=tmp_path) as url:
        page.goto(f"{url}/compare")
        expect(page.get_by_text("start.csv · 77 rows")).to_be_visible()
        expect(page.locator(".cl-lead")).to_contain_text("AUC")
        go(page, "Data")
        upload(page, "mine.csv", binary_frame())
        go(page, "Report")
        page.wait_for_timeout(8000)
        page.get_by_role("button", name="Download the report").click()
        expect(page.get_by_text("has expired").first).to_be_visible()
