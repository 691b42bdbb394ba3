import re

from playwright.sync_api import expect

import cutline
from tests.browser.actions import counts, hold_and_move, threshold, type_into
from tests.data import AWKWARD, binary_frame, counts_at


def test_a_report_works_offline_with_exact_counts(visitor, tmp_path):
    frame, path = binary_frame(50_000), tmp_path / "review.html"
    review = cutline.evaluate(frame, choose="cost", cost_fn=4, group="region", unit="</script>")
    review.save_report(path, title=AWKWARD, notes=AWKWARD)
    page, requests = visitor(offline=True), []
    page.on("request", lambda request: request.url.startswith("data:") or requests.append(request.url))
    page.goto(path.as_uri())
    expect(page.locator("h1")).to_have_text(AWKWARD)
    authors = {cell: review.metrics.loc["score_a", cell] for cell in ("tp", "fp", "fn", "tn")}
    assert counts(page) == authors
    assert page.locator("[hidden]:visible").count() == 0

    for _ in hold_and_move(page, page.get_by_test_id("threshold"), (0.1, 0.5, 0.9)):
        assert counts(page) == counts_at(frame, threshold(page)) != authors
    type_into(page, "threshold", "0.25")
    assert (threshold(page), counts(page)) == (0.25, counts_at(frame, 0.25))
    type_into(page, "threshold", "0.25431")
    expect(page.get_by_role("alert")).to_contain_text("holds no counts for 0.25431")
    assert 0 < abs(threshold(page) - 0.25431) < 0.002
    assert counts(page) == counts_at(frame, threshold(page))

    type_into(page, "cost-fn", "90")
    page.get_by_role("button", name="Reset to the author's choice").click()
    assert counts(page) == authors
    expect(page.get_by_test_id("cost-fn-value")).to_have_value("4")
    assert requests == [path.as_uri()]


def test_on_paper_it_is_short_and_every_opened_chart_fits_a4_without_controls(page, tmp_path):
    path = tmp_path / "review.html"
    cutline.evaluate(binary_frame(), group="region").save_report(path, lang="zh")
    page.goto(path.as_uri())
    pdf = page.pdf(prefer_css_page_size=True)
    assert 3 <= len(re.findall(rb"/Type /Page\b", pdf)) <= 6
    width, height = re.search(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)", pdf).groups()
    assert (round(float(width)), round(float(height))) == (595, 842)
    expect(page.locator("[data-part=changed]")).to_be_hidden()
    type_into(page, "cost-fn", "90")
    page.locator(".cl-details").evaluate_all("all => all.forEach(details => { details.open = true; })")
    page.evaluate("window.dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    expect(page.locator("[data-part=changed]:visible")).to_contain_text("90")
    expect(page.locator("input:visible, button:visible")).to_have_count(0)
    edges = page.locator(".cl-plot").evaluate_all(
        "all => all.map(each => each.querySelector('svg').getBoundingClientRect().right)"
    )
    assert len(edges) > 10
    assert max(edges) <= 182 / 25.4 * 96 + 1


def test_both_ends_of_a_band_move_with_exact_counts(page, tmp_path):
    frame, path = binary_frame(), tmp_path / "review.html"
    cutline.evaluate(frame, score="score_a", cost_fn=6, cost_fp=4, cost_review=1).save_report(path)
    page.goto(path.as_uri())
    for handle in ("threshold", "review-from"):
        for _ in hold_and_move(page, page.get_by_test_id(handle), (0.7, 0.3, 0.5)):
            high = counts_at(frame, threshold(page))
            low = counts_at(frame, float(page.get_by_test_id("review-from-value").input_value()))
            assert counts(page) == low | {"tp": high["tp"], "fp": high["fp"]}
            expect(page.get_by_test_id("reviewed-positives")).to_have_text(str(low["tp"] - high["tp"]))
