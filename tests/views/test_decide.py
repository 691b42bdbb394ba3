"""What Decide and the report's first screen claim of a binary rule."""

import re

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import cutline
from cutline.text import Translator
from cutline.views.rules.decide import decide_view, recommendation
from cutline.web.markup import render_blocks
from tests import tables
from tests.screen import Page, numbers_in, numbers_of, shown, visitor_with
from tests.views.oracles import (
    amounts,
    cheapest_threshold,
    counts,
    least_cost,
    percents,
    rates,
    row_costs,
    wilson,
)

FRAME = tables.one_model()
POSITIVES = FRAME.label.sum()
NEGATIVES = len(FRAME) - POSITIVES
SPLIT = tables.one_model(600).assign(split=np.resize(["validation", "test"], 600))
VALIDATION = SPLIT[SPLIT.split == "validation"]
TEST = SPLIT[SPLIT.split == "test"]


def rule_of(page):
    return page.numbers("is # or more")[0]


def in_use(frame, **options):
    """Decide's figures for the rule in use, which the report gives for a threshold that a goal chose."""
    result = visitor_with(frame, **options).workspace.binary
    t = Translator("en", result.settings.has_costs)
    return Page(render_blocks([*recommendation(result, t), *decide_view(result, t)], t))


def test_a_given_rule_is_described_by_its_own_counts_and_savings():
    page = shown("report", FRAME, threshold=0.4, cost_fn=7, cost_fp=2)
    tp, fp, fn, _ = counts(FRAME, 0.4)
    cost = 7 * fn + 2 * fp
    assert rule_of(page) == 0.4
    assert page.numbers("catches # of the #") == [tp, POSITIVES]
    assert page.numbers(r"per 300 rows \(#%") == percents(tp / POSITIVES)
    assert page.numbers("misses #, raises # false alarms and costs #") == [fn, fp, cost]
    assert page.numbers("# less than doing nothing") == [7 * POSITIVES - cost]
    assert page.stat("flagging nothing") == [7 * POSITIVES - cost, 7 * POSITIVES]
    assert page.stat("flagging all") == [2 * NEGATIVES - cost, 2 * NEGATIVES]


def test_without_costs_the_same_figures_count_mistakes():
    page = shown("report", FRAME, threshold=0.4)
    _, fp, fn, _ = counts(FRAME, 0.4)
    assert page.numbers("misses # and raises # false alarms: # mistakes") == [fn, fp, fn + fp]
    assert page.numbers("# fewer than doing nothing") == [POSITIVES - fn - fp]


def test_a_rule_that_loses_says_by_how_much():
    page = shown("report", FRAME, threshold=0.02, cost_fp=5)
    loss = row_costs(FRAME, 0.02, alarm=5) - FRAME.label
    assert page.numbers("does not beat doing nothing here: it costs # more") == [loss.sum()]
    low, high = page.numbers("# to # more than doing nothing")
    assert 0 < low < loss.sum() < high


@pytest.mark.parametrize(("threshold", "is_sure"), [(0.5, True), (0.07, False)])
def test_a_saving_is_doubted_only_if_its_range_holds_no_saving(threshold, is_sure):
    page = shown("report", FRAME, threshold=threshold, unit="€")
    low, high = page.numbers("doing nothing is (?=[-€])(?:-?€)#.*? to €#")
    assert ("may be none" not in page.text) == is_sure
    assert ("nothing is -€" not in page.text) == is_sure
    assert high > 0 < low


def test_a_rule_that_flagging_everything_beats_says_so():
    assert "does not beat flagging every case" in shown("report", FRAME, threshold=0.6, cost_fn=50).text
    assert "flagging every case" not in shown("report", FRAME, threshold=0.3, cost_fn=2).text
    assert "flagging every case" not in shown("report", FRAME, threshold=0.6, cost_fn=50, max_flagged=0.3).text


def test_flagging_nothing_is_named():
    assert in_use(FRAME, choose="cost", cost_fn=0).styled("lead")[0].startswith("Flag nothing")


@pytest.mark.parametrize("prices", [{"cost_fp": 0}, {"cost_fn": 1000, "cost_review": 0.01}])
def test_a_rule_that_clears_nothing_says_so_and_names_the_bound_that_it_saves(prices):
    frame = FRAME.copy()
    frame.loc[frame.score.idxmin(), "label"] = 1
    [lead] = in_use(frame, choose="cost", **prices).styled("lead")
    policy = cutline.evaluate(frame, choose="cost", **prices).policy
    assert numbers_of(lead)[-1] == (policy.review_from or policy.threshold) <= frame.score.min()
    assert "clears none of the cases" in lead
    assert "clears none" not in in_use(frame, choose="cost", cost_fn=2).text


def test_with_low_scores_positive_the_rule_points_down():
    frame = FRAME.assign(score=(1 - FRAME.score).round(6))
    page = in_use(frame, lower_is_positive=["score"], choose="cost", cost_fn=4)
    [threshold] = page.numbers("is # or less")
    assert list(frame.score <= threshold) == list(FRAME.score >= cheapest_threshold(FRAME, 4))
    low, high = page.numbers("would choose from # to #")
    assert low < threshold < high


def test_with_a_split_one_part_chooses_and_the_other_is_counted():
    page = shown("report", SPLIT, choose="cost", cost_fn=4)
    tp, fp, fn, _ = counts(TEST, rule_of(page))
    assert page.numbers("catches # of the #.*?misses #, raises #") == [tp, tp + fn, fn, fp]
    assert "Chosen on the “validation” rows and measured on the “test” rows" in page.text
    assert "The “validation” rows chose the threshold, so the “test” rows judge it" in page.text


def test_a_rule_chosen_on_all_rows_is_expected_to_do_worse_than_on_them():
    visitor = visitor_with(FRAME, choose="cost", cost_fn=4)
    page = in_use(FRAME, choose="cost", cost_fn=4)
    tp, *_ = counts(FRAME, cheapest_threshold(FRAME, 4))
    own_recall, own_cost = page.numbers("own rows.*? catches #% and costs #")
    assert [own_recall] == percents(tp / POSITIVES)
    assert own_cost == least_cost(FRAME, 4)
    new_data = visitor.results()["models"][0]["new_data"]["metrics"]
    recall, cost = page.numbers(r"On new cases.*?\(#%\).*?costs about #")
    assert [recall] == percents(new_data["recall"])
    assert cost == approx(300 * new_data["cost_per_row"], abs=5)
    assert cost > own_cost
    assert visitor.page("explore").numbers("an estimated #% and costs about #") == [recall, cost]
    assert page.stat("^Recall")[:1] == rates(new_data["recall"])
    low, high = page.numbers("would choose from # to #")
    assert low < rule_of(page) < high


def test_with_folds_each_fold_is_decided_by_the_others():
    frame = FRAME.assign(fold=np.arange(300) % 3)
    page = in_use(frame, choose="cost", cost_fn=4)
    thresholds = [cheapest_threshold(frame[frame.fold != fold], 4) for fold in range(3)]
    hits = sum(counts(frame[frame.fold == fold], thresholds[fold])[0] for fold in range(3))
    assert page.numbers("each of the # folds") == [3]
    assert page.numbers(r"On new cases.*?\(#%\)") == percents(hits / POSITIVES)
    assert page.numbers("thresholds run from # to #") == approx([min(thresholds), max(thresholds)], abs=0.01)


def test_the_choice_stays_cheapest_over_just_the_stated_costs():
    page = in_use(FRAME, choose="cost", cost_fn=4)
    low, high = page.numbers("stays cheapest when a miss costs from # to #")
    misses = (0.98 * low, 1.02 * low, 0.98 * high, 1.02 * high)
    is_chosen = [cheapest_threshold(FRAME, miss) == cheapest_threshold(FRAME, 4) for miss in misses]
    assert is_chosen == [False, True, True, False]


def test_the_report_states_the_costs_prevalence_volume_and_limits_that_were_used():
    page = shown("report", FRAME, cost_fn=7, cost_fp=2)
    assert page.numbers("miss is taken to cost # and a false alarm #") == [7, 2]
    assert page.numbers("As in the file, #% of cases") == percents(POSITIVES / 300)
    options = {"cost_fn": 7, "cost_fp": 2, "cost_tp": 1, "cost_tn": 0.5, "min_recall": 0.8, "max_flagged": 0.6}
    page = shown("report", FRAME, prevalence=0.02, volume=9000, period="week", choose="f1", **options)
    assert page.numbers("miss is taken to cost #, a false alarm #, a hit # and a correct rejection #") == [7, 2, 1, 0.5]
    assert page.numbers("In use, #% of cases are taken to be “1”") == [2]
    assert page.numbers("There are # cases per week") == [9000]
    assert page.numbers("of the # “1” cases per week") == [180]
    assert page.numbers("Limits: .*?recall[^.]*?least #%") == [80]
    assert page.numbers("Limits: .*?most #%") == [60]
    assert "chosen for the highest F1" in page.text


@pytest.mark.parametrize(("label", "kind"), [(1, "positive"), (0, "negative")])
def test_the_class_with_few_rows_is_named_and_counted(label, kind):
    frame = FRAME.drop(FRAME.index[FRAME.label == label][12:])
    assert re.findall(r"only (\d+) (\w+) cases", shown("report", frame, positive="1").text) == [("12", kind)]


def test_a_promise_says_its_limit_its_confidence_and_its_price():
    page = shown("decide", SPLIT, choose="cost", min_recall=0.8, confidence=0.95, cost_fp=2)
    assert page.numbers("With #% confidence, recall on new data is at least #%") == [95, 80]
    figures = page.numbers(r"certainty.*?catches #%, raises # .*?costs #, .*?\(#\) catches #%, raises # and costs #")
    plain = figures.pop(3)
    assert plain > rule_of(page)
    expected = []
    for threshold in (rule_of(page), plain):
        tp, fp, fn, _ = counts(TEST, threshold)
        expected += [100 * tp / (tp + fn), fp, fn + 2 * fp]
    assert figures == approx(expected, abs=0.051)


def test_costs_by_row_give_the_share_of_the_amount_that_is_caught():
    frame = FRAME.assign(amount=(100 * (1 - FRAME.score)).round())
    page = shown("report", frame, threshold=0.5, cost_fn_column="amount", cost_fn=0.5)
    positives = frame[frame.label == 1]
    caught = positives.score >= 0.5
    shares = caught.mean(), positives.amount[caught].sum() / positives.amount.sum()
    assert page.numbers("catches #% of the cases and #% of their “amount”") == percents(*shares)
    assert numbers_in(page.paragraph("A miss is taken"), "cost # . “amount”") == [0.5]


def test_a_band_says_its_ends_its_reviews_and_its_saving():
    options = {"threshold": 0.7, "review_from": 0.2, "cost_review": 0.25, "cost_fn": 4}
    page = shown("report", FRAME, **options)
    reviewed = FRAME.score.between(0.2, 0.7, inclusive="left").sum()
    cost = 4 * counts(FRAME, 0.2)[2] + counts(FRAME, 0.7)[1] + 0.25 * reviewed
    assert page.numbers("Flag .*? is # or more.*?review when .*? is # or more") == [0.7, 0.2]
    assert page.numbers("includes # reviews") == [reviewed]
    assert shown("report", FRAME, volume=3000, **options).numbers("includes # reviews per month") == [10 * reviewed]
    assert page.numbers(r"\(#% of the cases") == percents(reviewed / 300)
    assert page.numbers("A review costs #") == [0.25]
    assert page.stat("reviewing all") == amounts(75 - cost, 75)
    assert "does not beat reviewing every case" not in page.text
    assert "does not beat reviewing every case" in shown("report", FRAME, **options | {"cost_review": 0.01}).text
    assert page.numbers("catches # of the #") == [counts(FRAME, 0.2)[0], POSITIVES]


def cheapest_band_cost(frame, miss, review, most_reviewed):
    """Per row, by trying every pair of ends."""
    truth = frame.sort_values("score").label.to_numpy()
    misses_below = np.r_[0, truth.cumsum()]
    alarms_from = (1 - truth).sum() - np.r_[0, (1 - truth).cumsum()]
    ends = np.arange(len(truth) + 1)
    reviewed = ends - ends[:, None]
    costs = miss * misses_below[:, None] + alarms_from + review * reviewed
    return costs[(reviewed >= 0) & (reviewed <= most_reviewed * len(truth) + 1e-9)].min() / len(truth)


def test_the_cost_of_each_review_capacity_is_for_the_whole_volume():
    frame = tables.one_model(1000)
    page = in_use(frame, choose="cost", cost_fn=4, cost_review=0.1, max_reviewed=0.1, volume=50_000)
    curve, *_, band = page.traces("review capacity")
    expected = [50_000 * cheapest_band_cost(frame, 4, 0.1, capacity) for capacity in curve["x"][::5]]
    assert curve["y"][::5] == approx(expected, rel=0.02)
    assert band["y"] == approx([50_000 * cheapest_band_cost(frame, 4, 0.1, 0.1)], rel=1e-3)
    more, saving = page.numbers("Room for # more reviews per month would save about #")
    costs = [50_000 * cheapest_band_cost(frame, 4, 0.1, share) for share in (0.1, 0.1 + more / 50_000)]
    assert saving == approx(costs[0] - costs[1], rel=0.2)


def test_the_cost_by_share_flagged_is_for_the_whole_volume():
    page = shown("decide", FRAME, choose="cost", cost_fn=4, volume=3000)
    curve = max(page.traces("by share flagged"), key=lambda trace: len(trace["x"]))
    ranked = FRAME.score.sort_values(ascending=False).to_numpy()
    for share, cost in list(zip(curve["x"], curve["y"], strict=True))[1::20]:
        assert cost == approx(10 * row_costs(FRAME, ranked[round(300 * share) - 1], 4).sum(), rel=1e-3)


def test_a_recalibrated_rule_is_also_given_on_the_files_own_scale():
    frame = SPLIT.assign(score=(SPLIT.score**0.4).round(6))
    page = shown("report", frame, recalibrate=True, threshold=0.3)
    log_odds = np.log(frame.score / (1 - frame.score)).to_frame()
    line = LogisticRegression(C=1e9, tol=1e-9).fit(log_odds.loc[VALIDATION.index], VALIDATION.label)
    [raw] = page.numbers("own scale, that is #")
    assert list(frame.score >= raw) == list(line.predict_proba(log_odds)[:, 1] >= 0.3)


def test_the_rates_are_those_of_the_rule_with_wilsons_intervals():
    page = shown("decide", SPLIT, choose="cost", cost_fn=4)
    tp, fp, fn, tn = counts(TEST, rule_of(page))
    fractions = {"^Recall": (tp, fn), "^Precision": (tp, fp), "^Specificity": (tn, fp), "^Negative pred": (tn, fn)}
    for label, (right, wrong) in fractions.items():
        assert page.stat(label) == rates(right / (right + wrong), *wilson(right, right + wrong))


def test_each_row_of_the_threshold_table_is_its_thresholds():
    page = shown("decide", FRAME, choose="cost", cost_fn=4)
    header, *rows = page.table("^Threshold")
    assert re.search("flagged.*Recall.*Precision.*F1.*(Hit|TP).*(Miss|FN).*(alarm|FP).*Cost", " ".join(header))
    rows = [numbers_of(" ".join(row)) for row in rows if re.fullmatch(r"[\d.]+", row[0])]
    assert len(rows) > 4
    for threshold, *figures in rows:
        tp, fp, fn, _ = counts(FRAME, threshold)
        assert figures[:4] == rates((tp + fp) / 300, tp / POSITIVES, tp / (tp + fp), 2 * tp / (2 * tp + fp + fn))
        assert figures[4:] == [tp, fn, fp, 4 * fn + fp]
    assert [float(name) for name, columns in page.bold("^Threshold").items() if columns] == [rule_of(page)]


def test_the_deciles_run_from_the_highest_scores_down():
    page = shown("decide", FRAME, choose="cost")
    truth = FRAME.sort_values("score", ascending=False).label.to_numpy().reshape(10, 30)
    for decile, row in enumerate(page.table("Top share")[1:]):
        share, size, hits, rate, lift, recall, fpr, gap = numbers_of(" ".join(row))
        so_far = truth[: decile + 1]
        assert [size, hits] == [30, truth[decile].sum()]
        shares = (decile + 1) / 10, hits / 30, so_far.sum() / POSITIVES, (1 - so_far).sum() / NEGATIVES
        assert [share, rate, recall, fpr] == percents(*shares)
        assert [lift] == amounts(hits / 30 / truth.mean())
        assert [gap] == rates(shares[2] - shares[3])
    assert page.stat("Gini")[:1] == rates(2 * roc_auc_score(FRAME.label, FRAME.score) - 1)


def test_the_ring_stands_at_the_share_flagged_and_the_cost_in_use():
    page = shown("decide", FRAME, choose="cost", cost_fn=20, prevalence=0.05)
    tp, fp, fn, _ = counts(FRAME, rule_of(page))
    ring = page.traces("by share flagged")[-1]
    assert ring["x"] == rates(0.05 * tp / POSITIVES + 0.95 * fp / NEGATIVES)
    assert ring["y"] == amounts(300 * (20 * 0.05 * fn / POSITIVES + 0.95 * fp / NEGATIVES))


def test_the_share_of_resamples_that_cannot_meet_the_limits():
    page = in_use(FRAME, choose="cost", min_recall=0.8, min_precision=0.62)
    ranked = FRAME.sort_values("score", ascending=False).label.to_numpy()
    draws = np.random.default_rng(0).multinomial(300, np.full(300, 1 / 300), 2000)
    hits = (draws * ranked).cumsum(axis=1)
    can_meet = ((hits >= 0.8 * hits[:, -1:]) & (hits >= 0.62 * draws.cumsum(axis=1))).any(axis=1)
    assert page.numbers("In #% of them no threshold") == approx([100 * (1 - can_meet.mean())], abs=8)


def test_a_promise_that_moves_only_the_start_of_review_is_not_called_free():
    options = {"choose": "cost", "cost_review": 0.3, "min_recall": 0.9}
    plain = visitor_with(FRAME, **options).workspace.binary.rule
    page = in_use(FRAME, **options, confidence=0.95)
    assert rule_of(page) == plain.value
    assert page.numbers(r"plain choice \(# with review from #\)") == plain.ends
