"""Who is said to win, by how much, and how surely."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score

from tests import tables
from tests.screen import numbers_in, numbers_of, shown
from tests.views.oracles import (
    amounts,
    assert_total,
    cheapest_threshold,
    counts,
    least_cost,
    mean_interval,
    rates,
    row_costs,
)

FRAME = tables.two_models()
MODELS = ("score_old", "score_new")
AUC = {name: roc_auc_score(FRAME.label, FRAME[name]) for name in MODELS}
NOISE = np.random.default_rng(5).normal(size=300)
CLOSE = FRAME.assign(
    score_old=(FRAME.score_new ** np.exp(0.3 * NOISE[::-1])).round(6),
    score_new=(FRAME.score_new ** np.exp(0.3 * NOISE)).round(6),
)


def names_in(text):
    return re.findall("“(.*?)”", text)


def sentence(page, pattern):
    return next(part for part in re.split(r"(?<=\.) ", page.paragraph(pattern)) if re.search(pattern, part))


def costs_at_best(frame, score, miss):
    return row_costs(frame, cheapest_threshold(frame, miss, score=score), miss, score=score)


@pytest.mark.parametrize("columns", [MODELS, MODELS[::-1]])
def test_the_model_with_the_highest_auc_ranks_best(columns):
    verdict = sentence(shown("compare", FRAME[["label", *columns]]), "ranks best")
    assert names_in(verdict) == ["score_new", "score_old"]
    assert numbers_of(verdict)[:2] == rates(AUC["score_new"], AUC["score_old"])
    assert "p < 0.001" in verdict


def test_of_three_models_the_best_is_set_against_the_second():
    verdict = sentence(shown("compare", CLOSE.assign(score_bad=FRAME.score_old)), "highest AUC")
    aucs = {name: roc_auc_score(CLOSE.label, CLOSE[name]) for name in MODELS}
    assert names_in(verdict) == sorted(aucs, key=aucs.get, reverse=True)
    assert numbers_of(verdict)[:2] == rates(*sorted(aucs.values(), reverse=True))


def test_a_gap_that_holms_adjustment_leaves_open_is_not_called_clear():
    second = (FRAME.score_new ** np.exp(0.12 * NOISE)).round(6)
    page = shown("compare", FRAME.assign(score_old=second, score_twin=second * 0.99))
    rows = [row for row in page.table("Holm")[1:] if "score_new" in row[0]]
    p_value, adjusted = numbers_of(" ".join(rows[0][-2:]))
    assert p_value < 0.05 < adjusted
    assert page.numbers(r"could be chance \(p = #, Holm") == [adjusted]


@pytest.mark.parametrize("rule", [{"choose": "cost"}, {"threshold": 0.9}])
def test_the_contest_says_that_it_takes_each_model_at_its_best(rule):
    page = shown("compare", FRAME, cost_fn=4, **rule)
    saving = costs_at_best(FRAME, "score_old", 4) - costs_at_best(FRAME, "score_new", 4)
    assert_total(numbers_in(page.styled("lead")[0], "about # less.*: # to #"), saving, 300)
    assert "own best" in page.styled("lead")[0]


def test_decisions_without_scores_are_compared_at_their_rules_in_use():
    frame = FRAME[["label"]].assign(pred_old=1 * (FRAME.score_old > 0.5), pred_new=1 * (FRAME.score_new > 0.5))
    verdict = shown("compare", frame, cost_fn=4).paragraph("“pred_new” costs")
    assert "in use" in verdict
    assert "best" not in verdict


def test_a_gap_within_chance_names_no_best():
    page = shown("compare", CLOSE, cost_fn=2)
    assert "ranks best" not in page.text
    assert numbers_in(sentence(page, "highest AUC"), r"could be chance \(p = #")[0] > 0.05
    assert "could be chance" in sentence(page, "less than “")


@pytest.mark.parametrize("page_name", ["compare", "report"])
def test_the_cheaper_model_saves_the_stated_amount_for_the_volume(page_name):
    page = shown(page_name, FRAME, choose="cost", cost_fn=4, volume=30_000)
    verdict = sentence(page, "less than “")
    assert names_in(verdict) == ["score_new", "score_old"]
    assert "per month" in verdict
    assert "chance" not in verdict
    saving = costs_at_best(FRAME, "score_old", 4) - costs_at_best(FRAME, "score_new", 4)
    assert_total(numbers_in(verdict, "about # less.*: # to #"), saving, 30_000)


def test_decide_offers_the_other_model_only_if_it_is_cheaper():
    page = shown("decide", FRAME, cost_fn=4, model="score_old")
    assert names_in(page.styled("warning")[-1])[:2] == ["score_new", "score_old"]
    assert page.button("Use “").value == "score_new"
    assert "Use “" not in shown("decide", FRAME, cost_fn=4, model="score_new").text


@pytest.mark.parametrize(("model", "is_beaten"), [("score_old", True), ("score_new", False)])
def test_the_report_warns_only_when_its_model_is_beaten(model, is_beaten):
    page = shown("report", FRAME, choose="cost", cost_fn=4, model=model)
    assert (page.paragraph("less than “") in page.styled("warning")) == is_beaten


def test_the_table_gives_each_model_its_own_figures_and_marks_the_better():
    thresholds = {"score_old": 0.3, "score_new": 0.9}
    page = shown("compare", FRAME, thresholds=thresholds, cost_fn=4)
    header, *rows = page.table("Average precision")
    for name, *cells in rows:
        by_heading = {heading: numbers_of(cell) for heading, cell in zip(header[1:], cells, strict=True)}

        def under(start, figures=by_heading):
            return next(figure for heading, figure in figures.items() if heading.startswith(start))

        auc, low, high = under("AUC")
        assert [auc] == rates(AUC[name])
        assert low < auc < high
        assert under("Partial") == rates(roc_auc_score(FRAME.label, FRAME[name], max_fpr=0.1))
        assert under("Average") == rates(average_precision_score(FRAME.label, FRAME[name]))
        in_use = row_costs(FRAME, thresholds[name], 4, score=name).mean()
        assert under("Cost per row") == amounts(in_use, thresholds[name])
        assert under("Least")[:1] == amounts(least_cost(FRAME, 4, score=name) / 300)
    bold = page.bold("Average precision")
    assert bold["score_old"] == []
    assert len(bold["score_new"]) >= 5


def test_differences_are_the_first_model_minus_the_second():
    page = shown("compare", FRAME, threshold=0.4, cost_fn=4)
    names, difference, z, _ = page.table("AUC difference")[1]
    assert names == "score_old − score_new"
    gap, low, high = numbers_of(difference)
    assert [gap] == rates(AUC["score_old"] - AUC["score_new"])
    assert numbers_of(z) == approx([gap / (high - low) * 2 * 1.96], rel=0.02)
    old, new = (row_costs(FRAME, 0.4, 4, score=name) for name in MODELS)
    header, row = page.table("McNemar")
    assert row[0] == "score_old − score_new"
    assert numbers_of(row[1]) == amounts((old - new).mean(), *mean_interval(old - new))
    assert header[2:4] == ["Only the first is right", "Only the second is right"]
    assert numbers_of(" ".join(row[2:4])) == [((old == 0) & (new > 0)).sum(), ((old > 0) & (new == 0)).sum()]


def test_mcnemars_p_is_the_exact_binomial_one():
    old, new = (row_costs(CLOSE, 0.4, score=name) for name in MODELS)
    test = stats.binomtest(int((old < new).sum()), int((old != new).sum()))
    assert numbers_of(shown("compare", CLOSE, threshold=0.4).table("McNemar")[1][-1]) == rates(test.pvalue)


def test_the_rings_stand_at_each_models_rule():
    page = shown("compare", FRAME, threshold=0.4)
    tp, fp, fn, tn = np.transpose([counts(FRAME, 0.4, name) for name in MODELS])
    for title, x, y in (("ROC", fp / (fp + tn), tp / (tp + fn)), ("Precision-recall", tp / (tp + fn), tp / (tp + fp))):
        rings = page.traces(title)[-1]
        assert (rings["x"], rings["y"]) == (rates(*x), rates(*y))
    for name in MODELS:
        curve = page.trace("ROC", name)
        assert [np.trapezoid(curve["y"], curve["x"])] == rates(AUC[name])


def test_ranking_by_the_stakes_is_said_to_pay_when_it_does():
    frame = tables.one_model(2000)
    frame["amount"] = np.random.default_rng(1).choice([0.1, 30], 2000)
    page = shown("decide", frame, choose="cost", cost_fn_column="amount", by_stakes=True)
    winner, loser = names_in(sentence(page, "less than “"))
    assert "stake" in winner
    assert loser == "score"
    level, falling = (
        next(line for line in page.traces("draws the line") if line["name"] == name) for name in (loser, winner)
    )
    assert len(set(level["y"])) == 1
    assert falling["y"][0] > falling["y"][-1]


def test_the_weaker_multiclass_model_makes_the_stated_number_more_mistakes():
    frame = tables.multiclass(1000, models=("old_", "new_"))
    wrong = pd.DataFrame()
    for model in ("old", "new"):
        wrong[model] = np.take(tables.CLASSES, frame.filter(like=model).to_numpy().argmax(axis=1)) != frame.label
    page = shown("multiclass", frame)
    verdict = sentence(page, "fewer mistakes")
    assert names_in(verdict) == ["new_prob", "old_prob"]
    saving = wrong.old.astype(int) - wrong.new
    assert_total(numbers_in(verdict, "about # fewer.*: # to #"), saving, 1000)
    assert numbers_of(page.table("Difference in accuracy")[1][1])[:1] == amounts(-saving.mean())


def test_a_rival_that_wins_only_within_chance_is_no_warning():
    for model in MODELS:
        page = shown("report", CLOSE, choose="cost", cost_fn=2, model=model)
        assert page.paragraph("could be chance") not in page.styled("warning")


def test_of_many_crossings_the_widest_are_named_first():
    more = {f"score_{shift}": (FRAME.score_new ** np.exp(0.3 * np.roll(NOISE, shift))).round(6) for shift in (1, 2)}
    page = shown("compare", CLOSE.assign(**more))
    share = CLOSE.label.mean()

    def width(claim):
        """In probability cost."""
        ratios = numbers_of(claim)
        ends = [share * ratio / (share * ratio + 1 - share) for ratio in ratios]
        if len(ends) == 2:
            return ends[1] - ends[0]
        return ends[0] if "less than" in claim else 1 - ends[0]

    claims = r"“[^.]*? when a miss costs .*? false alarms?"
    summary, listed = (
        re.findall(claims, text) for text in (page.paragraph("narrower"), page.text.partition("Who wins")[2])
    )
    assert set(summary) == set(sorted(listed, key=width)[-3:])
    assert page.numbers("# narrower") == [len(listed) - len(summary)]
