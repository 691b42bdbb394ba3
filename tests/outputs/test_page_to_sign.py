"""What the report's first page tells someone who must sign it."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from cutline.text import numbers
from tests import tables
from tests.screen import Page, numbers_of, text_of, visitor_with
from tests.views.oracles import counts, row_costs

FRAME = tables.one_model(1000)
PRICED = {"threshold": 0.2, "cost_fn": 4}
JUST_MET = f"recall>={(FRAME.score[FRAME.label == 1] >= 0.2).mean() - 0.005:.3f}"
MATRIX = {
    "cat": {"cat": 0, "dog": 1, "fox": 2},
    "dog": {"cat": 3, "dog": 0, "fox": 4},
    "fox": {"cat": 9, "dog": 5, "fox": 0},
}


def pages(frame, **options):
    """The page to sign and the one behind it, as the app shows them."""
    markup = visitor_with(frame, **options).page("report").html.partition("cl-sign")[2].partition(">")[2]
    first, _, second = markup.partition('<details class="cl-details"')
    return Page(first), Page(second)


def picture(page):
    """Each outcome's count, which must be its number of marks too."""
    legend = [text_of(item).split(" ", 1) for item in re.findall("<li>(.*?)</li>", page.html, re.S)]
    shares = {label: int(count.replace(",", "")) for count, label in legend}
    paths = re.findall(r' d="([^"]*)"', page.html.partition("<ul>")[0])
    assert [path.count("M") for path in paths] == list(shares.values())
    assert len(set(re.findall(r"M\d+ \d+", "".join(paths)))) == sum(shares.values()) == 1000
    return shares


def with_a_weak_group(frame, score):
    is_weakened = (frame.region == "south") & (frame.label == 1) & (frame.index % 2 == 0)
    return frame.assign(**{score: frame[score].mask(is_weakened, 0.01)})


def test_a_full_page_keeps_to_160_words_and_30_numbers():
    frame = with_a_weak_group(tables.two_models(600), "score_old")
    options = {"cost_fn": 40, "cost_fp": 10, "unit": "$", "volume": 20_000, "prevalence": 0.2, "group": "region"}
    require = ["recall>=0.3", "precision>=0.3", "auc>=0.6"]
    visitor = visitor_with(frame, model="score_old", threshold=0.7, action="send an offer", require=require, **options)
    first = Page(visitor.report().html.partition(">")[2].partition("</section>")[0])
    assert "Send an offer when “score_old” is 0.7 or more" in first.text
    assert len(first.styled("warning")) == 3
    assert len(first.text.split()) <= 160
    assert len(numbers_of(first.text)) <= 30


@pytest.mark.parametrize(
    ("options", "verdict"),
    [
        (PRICED | {"require": ["recall>=0.5"]}, "Ready to sign"),
        (PRICED | {"require": [JUST_MET]}, "Sign with care. 1 requirement is not yet proven"),
        (PRICED | {"require": ["recall>=0.99", JUST_MET]}, "Do not sign. 1 requirement is not met"),
        (PRICED | {"min_recall": 0.99}, "Do not sign"),
        ({"threshold": 0.02, "cost_fp": 5}, "Do not sign.*no better than doing nothing"),
        ({"threshold": 0.6, "cost_fn": 50}, "Do not sign.*no better than flagging every case"),
        ({"threshold": 0.02, "cost_fp": 5, "require": ["recall>=0.9"]}, "Sign with care.*It loses"),
        ({"threshold": 0.3}, "Sign with care.*Nobody has set costs"),
    ],
)
def test_the_verdict_follows_the_requirements_and_the_gravest_finding(options, verdict):
    assert re.match(verdict, pages(FRAME, **options)[0].text)


def test_the_picture_and_the_worth_are_those_of_the_rule():
    first, second = pages(FRAME, volume=5000, period="week", **PRICED)
    tp, fp, fn, tn = counts(FRAME, 0.2)
    assert picture(first) == {"“1” caught": tp, "“1” missed": fn, "flagged by mistake": fp, "rightly left alone": tn}
    saving, low, high = first.numbers(r"saves about # per week \(likely # to #")
    assert saving == approx(5 * (4 * tp - fp), rel=0.02)
    assert low < saving < high
    assert second.stat("flagging nothing")[0] == saving


def test_a_band_shows_its_reviews_apart():
    first, _ = pages(FRAME, thresholds={"score": 0.7, "score: review": 0.2}, cost_fn=4, cost_review=0.3)
    tp, fp, _, _ = counts(FRAME, 0.7)
    _, _, fn, tn = counts(FRAME, 0.2)
    assert list(picture(first).values()) == [tp, fn, fp, 1000 - tp - fp - fn - tn, tn]
    assert first.numbers("is # or more.*is # or more.*review costs #") == [0.7, 0.2, 0.3]


def test_another_rule_is_named_only_when_it_is_advised():
    first, second = pages(FRAME, threshold=0.8, cost_fn=4)
    [saving] = first.numbers("Another rule saves about # more per 1,000 cases")
    assert saving == approx(row_costs(FRAME, 0.8, 4).sum() - row_costs(FRAME, 0.2, 4).sum(), rel=0.1)
    assert saving in numbers_of(second.styled("warning")[0])
    for options in (PRICED, {"threshold": 0.3}, {"choose": "cost", "cost_fn": 4}, {"recommend": True, "cost_fn": 4}):
        assert "Another rule" not in pages(FRAME, **options)[0].text


def test_a_model_that_follows_the_advice_alone_is_reported_as_when_all_do():
    alone = pages(FRAME, goals={"score": "recommended"}, cost_fn=4)
    together = pages(FRAME, recommend=True, cost_fn=4)
    assert alone[0].text == together[0].text
    assert alone[1].styled("info") == together[1].styled("info") != []


def test_worries_beyond_three_are_counted_and_listed_behind_the_gravest():
    frame = with_a_weak_group(tables.two_models(80), "score_old")
    first, second = pages(frame, model="score_old", threshold=0.6, cost_fn=50, group="region")
    worries = first.styled("warning")
    assert len(worries) == 3
    assert "no better than flagging every case" in worries[0]
    further = Page(second.html.partition("Further worries")[2].partition("<h2")[0])
    assert first.numbers("# more follows? overleaf") == [len(further.styled("warning") + further.styled("info"))]


def test_classes_show_their_cost_matrix_and_their_dearest_mistake():
    frame = tables.multiclass(1000)
    first, _ = pages(frame, cost_matrix=MATRIX)
    decided = frame.filter(like="prob_").idxmax(axis=1).str.removeprefix("prob_")
    assert first.table("Cost if")[1:] == [[name, *map(str, row.values())] for name, row in MATRIX.items()]
    shares = picture(first)
    assert shares["get the right class"] == (decided == frame.label).sum()
    assert shares["“fox” taken for “cat”"] == ((frame.label == "fox") & (decided == "cat")).sum()
    fewer = (decided == frame.label).sum() - (frame.label == "cat").sum()
    assert pages(frame)[0].numbers("avoids about # mistakes.*answering “cat”") == approx([fewer], rel=0.03)


def test_every_labels_threshold_is_named_and_their_savings_add_up():
    random = np.random.default_rng(0)
    truth = random.random((100, 10)) < 0.3
    scores = (0.3 * truth + 0.7 * random.random((100, 10))).round(4)
    names = list("abcdefghij")
    frame = pd.DataFrame(truth.astype(int), columns=names).add_prefix("true_")
    frame = frame.join(pd.DataFrame(scores, columns=names).add_prefix("score_"))
    thresholds = {name: (45 + index) / 100 for index, name in enumerate(names)}
    first, _ = pages(frame, thresholds=thresholds, cost_fn=3)
    assert all(f"“{name}” {threshold}" in first.text for name, threshold in thresholds.items())
    given = scores >= list(thresholds.values())
    cells = [int(cell.sum()) for cell in (given & truth, ~given & truth, given & ~truth, ~given & ~truth)]
    assert list(picture(first).values()) == cells
    assert first.numbers("saves about #") == approx([3 * cells[0] - cells[2]], rel=0.03)


def test_numbers_are_signed_with_their_costs_and_their_shift():
    frame = tables.regression(1000).drop(columns="pred_old")
    first, _ = pages(frame, cost_under=4, cost_over=2, thresholds={"pred_new: shift": 1.5})
    assert first.numbers("Add # .*too high costs #, each unit too low #") == [1.5, 2, 4]
    errors = frame.pred_new + 1.5 - frame.actual
    [margin] = first.numbers("within # of")
    assert list(picture(first).values())[::2] == [(errors < -margin).sum(), (errors > margin).sum()]
    saving, always = first.numbers("saves about # .*always answering #")
    guessed = always - frame.actual
    assert saving == approx((np.maximum(2 * guessed, -4 * guessed) - np.maximum(2 * errors, -4 * errors)).sum(), 0.02)


def test_a_total_keeps_two_digits_and_parts_sum_to_their_whole():
    random = np.random.default_rng(0)
    for value, reach in 10 ** random.uniform(-3, 9, (300, 2)):
        assert numbers.supported(value, reach) == approx(value, rel=0.05)
    for sizes in random.dirichlet([0.2] * 5, 300):
        parts = numbers.apportioned(list(sizes), 1000)
        assert sum(parts) == 1000
        assert parts == approx(1000 * sizes, abs=1)


@pytest.mark.parametrize("costs", [{"cost_fn": 1.3}, {"cost_fn": 4}, {"cost_fn": 37, "cost_fp": 3}])
def test_the_cost_and_the_saving_make_up_the_cost_of_doing_nothing(costs):
    first, second = pages(FRAME, threshold=0.2, volume=51_300, **costs)
    [cost] = second.numbers("and costs about #")
    saving, whole = second.stat("flagging nothing")
    assert cost + saving == whole == approx(costs["cost_fn"] * FRAME.label.mean() * 51_300, rel=0.02)
    assert first.numbers("saves about #") == second.numbers("about # less than doing nothing") == [saving]


def test_the_second_page_leads_from_the_unshifted_saving_to_that_of_the_first():
    first, second = pages(tables.regression(bias=-8), cost_under=3)
    [signed] = first.numbers("saves about #")
    assert second.numbers("With the shift, it saves about #") == [signed]
    assert second.numbers("Before any shift: .*? That is about # less")[0] < signed
