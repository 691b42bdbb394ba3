import io

import pandas as pd
from PIL import Image
from playwright.sync_api import expect
from pytest import approx

import cutline
from tests.browser.actions import downloaded
from tests.data import binary_frame

FORMULA = "=1+1<b>_"
PASTE = """() => new Promise((resolve) => document.addEventListener("paste", ({clipboardData}) =>
    resolve(["text/html", "text/plain"].map((type) => clipboardData.getData(type))), {once: true}))"""


def test_a_reports_table_and_figure_travel_from_a_file_on_disk(page, tmp_path):
    frame = binary_frame(600)
    first, second, *_ = frame.region.unique()
    frame["region"] = frame.region.replace({first: FORMULA, second: "x" * 190})
    review = cutline.evaluate(frame, score="score_a", group="region")
    review.save_report(tmp_path / "review.html")
    page.goto((tmp_path / "review.html").as_uri())
    section = page.locator(".cl-details", has_text=FORMULA).first
    section.get_by_text("Segments", exact=True).click()
    table = section.locator(".cl-table-frame").first
    assert table.locator(".cl-table").evaluate("table => table.scrollWidth <= table.clientWidth")

    table.get_by_label("Copy or download this table").click()
    table.get_by_role("button", name="Copy").first.click()
    expect(table.get_by_text("Copied")).to_be_visible()
    page.evaluate(f"() => {{ window.pasted = ({PASTE})(); }}")
    page.keyboard.press("ControlOrMeta+v")
    html, text = page.evaluate("window.pasted")
    assert html.count("<tr>") == 1 + frame.region.nunique()
    assert "<b>" not in html
    assert text == review.table("segments").to_csv(sep="\t", index=False).replace(FORMULA, f"'{FORMULA}")

    table.get_by_label("Copy or download this table").click()
    saved = downloaded(page, table.get_by_role("button", name="CSV").last)
    numbers = pd.read_csv(io.BytesIO(saved), dtype=str, keep_default_na=False).iloc[:, 1:]
    assert numbers.to_dict() == review.table("segments", split_intervals=True).iloc[:, 1:].to_dict()

    table.get_by_label("Copy or download this table").click()
    assert b"=1+1\\textless{}b" in downloaded(page, table.get_by_role("button", name="LaTeX").first)

    chart = section.locator(".cl-chart").first
    chart.locator("summary").click()
    image = Image.open(io.BytesIO(downloaded(page, chart.locator("[data-save=png]"))))
    assert image.info["dpi"] == approx((600, 600), abs=0.01)
    image.verify()
    chart.locator("summary").click()
    svg = downloaded(page, chart.locator("[data-save=svg]")).decode()
    assert "overall" in svg
    assert "all rows" not in svg
