import io
import json

import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import auc

import cutline
from cutline.text import numbers
from tests.browser.actions import (
    CELLS,
    counts,
    downloaded,
    enter,
    explore,
    go,
    hold_and_move,
    settle,
    threshold,
    type_into,
)
from tests.data import binary_frame, counts_at


@pytest.mark.parametrize(("rows", "scale"), [(100, 1), (30_000, 1e-4)])
def test_counts_are_exact_during_a_drag_and_for_a_typed_threshold(page, server, rows, scale):
    frame = binary_frame(rows)[["label", "score_a"]]
    frame["score_a"] *= scale
    explore(page, server, frame)
    charts = [
        page.locator(f"[data-chart={name}] canvas")
        for name in ("histogram", "roc", "precisionRecall", "costByThreshold", "costCurve")
    ]
    for target in (page.get_by_test_id("threshold"), *charts):
        seen = set()
        for _ in hold_and_move(page, target, (0.25, 0.45, 0.8), height=0.3):
            assert counts(page) == counts_at(frame, threshold(page))
            seen.add(threshold(page))
        assert len(seen) > 1
    typed = 0.4321 * scale
    type_into(page, "threshold", repr(typed))
    settle(page)
    assert (threshold(page), counts(page)) == (typed, counts_at(frame, typed))
    page.get_by_test_id("threshold").press("ArrowLeft")
    assert threshold(page) < typed
    assert counts(page) == counts_at(frame, threshold(page))


def test_the_app_its_downloads_and_the_notebook_call_agree(page, server):
    frame = binary_frame(3000)
    explore(page, server, frame)
    for name, text in (("cost-fn", "12"), ("prevalence", "8")):
        type_into(page, name, text)
    page.locator(".cl-explorer").get_by_text("Costs of right calls").click()
    type_into(page, "cost-tp", "0,5")
    page.get_by_role("button", name="Go to the cheapest").click()
    wanted = cutline.evaluate(frame, choose="cost", cost_fn=12, cost_tp=0.5, prevalence=0.08).metrics.loc["score_a"]
    assert counts(page) == {cell: wanted[cell] for cell in ("tp", "fp", "fn", "tn")}
    for rate in ("recall", "precision", "specificity", "f1", "accuracy"):
        expect(page.locator(f"[data-rate={rate}]")).to_have_text(numbers.rate(wanted[rate]))
    expect(page.locator("[data-rate=cost_per_row]")).to_have_text(numbers.amount(wanted["cost_per_row"]))
    settle(page)
    go(page, "Report")
    found = json.loads(downloaded(page, page.get_by_role("button", name="Metrics (JSON)")))["models"][0]["metrics"]
    assert [found[key] for key in ("tp", "fp", "cost_per_row", "auc")] == wanted[
        ["tp", "fp", "cost_per_row", "auc"]
    ].tolist()
    assert b"Flag a case as" in downloaded(page, page.get_by_role("button", name="Download the report"))


def test_the_cheapest_stays_within_the_limits_and_follows_the_costs(page, server):
    frame = binary_frame(3000)
    explore(page, server, frame)
    enter(page, "agreed", "Write what was agreed", "recall >= 90%")
    page.locator("[data-key=agreed] > summary").click()
    page.get_by_role("button", name="Ask for a promise").click()
    enter(page, "agreed", "Confidence", "")
    expect(page.locator("[data-part=comparison]")).to_contain_text("breaks the limits")
    page.get_by_role("button", name="Go to the cheapest").click()
    for cost in (1, 40):
        type_into(page, "cost-fn", str(cost))
        wanted = cutline.evaluate(frame, choose="cost", cost_fn=cost, min_recall=0.9).metrics.loc["score_a"]
        assert counts(page) == {cell: wanted[cell] for cell in CELLS}
        settle(page)
        assert counts(page) == counts_at(frame, threshold(page)) == {cell: wanted[cell] for cell in CELLS}


def test_each_part_of_a_split_shows_its_own_counts_at_one_threshold(page, server):
    frame = binary_frame(900).assign(split=["train", "validation", "test"] * 300)
    explore(page, server, frame)
    type_into(page, "cost-fn", "3")
    page.get_by_role("button", name="Go to the cheapest").click()
    settle(page)
    chosen = cutline.evaluate(frame[frame.split == "validation"], choose="cost", cost_fn=3).metrics.threshold.iloc[0]
    for part in ("test", "train", "validation"):
        page.get_by_role("button", name=part, exact=True).click()
        assert counts(page) == counts_at(frame[frame.split == part], chosen)


def test_cost_sliders_are_logarithmic_take_zero_and_refuse_nonsense(page, server):
    page.goto(server)
    slider, box = page.get_by_test_id("cost-fn"), page.get_by_test_id("cost-fn-value")
    expect(box).to_have_value("10")
    for position, cost in (("0", "1"), ("3", "1,000")):
        slider.fill(position)
        expect(box).to_have_value(cost)
    slider.press("ArrowRight")
    slider.press("ArrowRight")
    expect(box).to_have_value("1,100")
    type_into(page, "cost-fn", "0")
    expect(page.locator("[data-part=comparison]")).to_contain_text("The cheapest on these rows, flag nothing")
    type_into(page, "cost-fp", "0")
    expect(page.get_by_role("alert")).to_contain_text("At least one kind of error")
    expect(page.get_by_test_id("cost-fp-value")).to_have_value("1")


def chart_as(page, chart, extension):
    page.locator(f"[data-chart={chart}] summary").click()
    return downloaded(page, page.locator(f"[data-chart={chart}] [data-save={extension}]"))


def test_it_fits_the_window_and_its_charts_download_and_are_marked_rightly(page, server):
    page.goto(f"{server}/?lang=zh")
    expect(page.locator("[data-chart=costCurve] svg").first).to_be_visible()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollHeight <= main.clientHeight")
    svg = chart_as(page, "costCurve", "svg").decode()
    assert "归一化代价" in svg
    assert "P(+) = " in svg
    png = chart_as(page, "roc", "png")
    assert png.startswith(b"\x89PNG")
    assert int.from_bytes(png[16:20]) / 600 * 25.4 == pytest.approx(89, abs=0.5)
    table = pd.read_csv(io.BytesIO(chart_as(page, "roc", "csv")))
    curve = table[table.series.str.contains("AUC")]
    assert f"AUC {auc(curve.iloc[:, 1], curve.iloc[:, 2]):.3f}" in curve.series.iloc[0]

    buttons = page.locator("[data-chart=roc]").get_by_role("button")
    for leave in (lambda: page.keyboard.press("Escape"), page.locator(".cl-lead").click):
        page.locator("[data-chart=roc] summary").press("Enter")
        page.keyboard.press("Tab")
        expect(buttons).to_have_text(["SVG", "PNG", "CSV"])
        expect(buttons.first).to_be_focused()
        leave()
        expect(buttons).to_have_count(0)

    # The marks stand where Plotly draws the same values.
    expect(page.locator("[data-chart=roc] .scatterlayer path.js-line").first).to_be_attached()
    diagonal = page.locator("[data-chart=roc] .scatterlayer path.js-line").first.bounding_box()
    page.get_by_test_id("threshold").press("Home")
    page.evaluate("new Promise(requestAnimationFrame)")
    ink = page.locator("[data-chart=roc] canvas").evaluate(
        """(canvas, [x, y]) => {
            const box = canvas.getBoundingClientRect();
            return canvas.getContext("2d").getImageData(x - box.x - 1, y - box.y + 1, 1, 1).data[3];
        }""",
        [diagonal["x"] + diagonal["width"], diagonal["y"]],
    )
    assert diagonal["width"] == pytest.approx(diagonal["height"], abs=1)
    assert ink > 200
