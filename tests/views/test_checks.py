"""What is claimed of segments, periods, the parts of a split, folds and requirements."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

from tests import tables
from tests.screen import numbers_in, numbers_of, shown, visitor_with
from tests.views.oracles import amounts, cheapest_threshold, counts, least_cost, percents, rates, row_costs, wilson

FRAME = tables.one_model(2000)
IS_SOUTH = FRAME.region == "south"
MONTHS = np.repeat(["2025-01", "2025-02", "2025-03", "2025-04"], 500)
DATED = FRAME.drop(columns="region").assign(date=[f"{month}-15" for month in MONTHS])


def recall_and_fpr(frame, threshold=0.5):
    tp, fp, fn, tn = counts(frame, threshold)
    return tp / (tp + fn), fp / (fp + tn)


def auc_of(frame):
    return roc_auc_score(frame.label, frame.score)


def column(table, heading):
    header, *rows = table
    index = next(index for index, text in enumerate(header) if re.search(heading, text))
    return [numbers_of(row[index]) for row in rows]


def with_scores(frame, rows, power):
    """A high power lowers those rows' scores, and a low one raises them. Their order stays."""
    return frame.assign(score=frame.score.where(~rows, frame.score**power))


@pytest.mark.parametrize(("power", "claim", "rate"), [(4, "catches", 0), (0.3, "false-alarm rate is", 1)])
def test_the_weak_segment_is_named_with_its_own_rate_and_the_overall_one(power, claim, rate):
    frame = with_scores(FRAME, IS_SOUTH & (FRAME.label != rate), power)
    visitor = visitor_with(frame, group="region")
    page = visitor.page("segments")
    lead = page.styled("lead")[0]
    expected = percents(recall_and_fpr(frame[IS_SOUTH])[rate], recall_and_fpr(frame)[rate])
    assert numbers_in(lead, f"Where “region” is “south”, .*?{claim} #%, against #% overall") == expected
    standing = ("south misses more", "south more false alarms")[rate]
    assert [name for name, bold in page.bold("^region").items() if bold] == [standing]
    assert lead in visitor.page("report").styled("warning")


def test_each_segment_has_its_own_row_and_the_gaps_are_between_them():
    frame = with_scores(FRAME, IS_SOUTH, 2)
    page = shown("segments", frame, group="region", threshold=0.4)
    table = page.table("^region")
    groups = frame[~IS_SOUTH], frame[IS_SOUTH]
    for rows, size, recall in zip(groups, column(table, "Rows"), column(table, "Recall"), strict=True):
        tp, _, fn, _ = counts(rows, 0.4)
        assert size == [len(rows)]
        assert recall == rates(tp / (tp + fn), *wilson(tp, tp + fn))
    north, south = (recall_and_fpr(rows, 0.4) for rows in groups)
    assert page.stat("(?i)recall")[:1] == rates(north[0] - south[0])
    assert page.stat("(?i)false|FPR")[:1] == rates(north[1] - south[1])
    assert page.numbers("The threshold in .*? is #") == [0.4]


def test_segments_are_called_sound_only_with_enough_rows():
    few = shown("segments", FRAME.head(100), group="region")
    assert "cannot tell whether" in few.styled("lead")[0]
    assert not any(few.bold("^region").values())
    north = FRAME.head(100)[~IS_SOUTH.head(100)]
    claim = few.numbers("weakest where “region” is “north”: the false-alarm rate is #%, against #%")
    assert claim == percents(recall_and_fpr(north)[1], recall_and_fpr(FRAME.head(100))[1])
    many = pd.concat([FRAME.assign(region=name) for name in ("north", "south")] * 3)
    assert "In no group" in shown("segments", many, group="region").styled("lead")[0]


def test_a_regressions_weak_segment_is_the_one_with_the_larger_errors():
    frame = tables.regression(600)
    is_old = np.arange(600) % 3 == 0
    table = frame[["actual"]].assign(predicted=frame.pred_old.where(is_old, frame.pred_new))
    errors = abs(table.predicted - table.actual)
    page = shown("segments", table.assign(shop=np.where(is_old, "old", "new")), group="shop")
    assert page.numbers("is “old”, the typical error is #, against #") == amounts(errors[is_old].mean(), errors.mean())


def psi(first, other):
    edges = np.quantile(first, np.arange(1, 10) / 10)
    before, after = (np.bincount(np.searchsorted(edges, rows, "right"), minlength=10) for rows in (first, other))
    before, after = np.maximum(before, 0.5) / len(first), np.maximum(after, 0.5) / len(other)
    return ((after - before) * np.log(after / before)).sum()


def test_drift_names_the_period_that_moved_and_the_first():
    frame = with_scores(DATED, MONTHS == "2025-03", 3)
    visitor = visitor_with(frame, time="date", every="month")
    page = visitor.page("segments")
    months = [rows for _, rows in frame.groupby(MONTHS)]
    claim = page.numbers(r"drifted: in 2025-03 they differ clearly from those of 2025-01 \(PSI #")
    assert claim == approx([psi(months[0].score, months[2].score)], rel=0.05)
    table = page.table("PSI")
    assert [figures[0] for figures in column(table, "AUC")] == rates(*map(auc_of, months))
    assert [figures[0] for figures in column(table, "PSI")] == rates(*(psi(months[0].score, m.score) for m in months))
    assert any("drifted" in text for text in visitor.page("report").styled("warning"))


def test_steady_scores_are_called_steady_and_rows_without_a_truth_are_counted():
    frame = DATED.assign(label=DATED.label.astype("Int64").mask(DATED.index >= 1880))
    page = shown("segments", frame, time="date", every="month")
    claim = page.numbers(r"of 2025-04 are spread much as those of 2025-01 were \(PSI #")
    assert claim == approx([psi(frame.score[:500], frame.score[1500:])], rel=0.05)
    assert page.numbers("# rows have no truth yet") == [120]
    assert column(page.table("PSI"), "Rows")[-1] == [500, 380]


def test_overfitting_gives_each_part_its_own_auc():
    frame = FRAME.assign(split=np.resize(["train", "validation", "test", "test"], 2000))
    assert "overfitted" not in shown("report", frame).text
    frame["score"] = tables.two_models(2000).score_old.where(frame.split != "train", frame.score)
    parts = {name: frame[frame.split == name] for name in ("train", "validation", "test")}
    visitor = visitor_with(frame, choose="cost")
    for page in (visitor.page("report"), visitor.page("decide")):
        claim = page.numbers("AUC is # on the “train” rows, but # on the “test” rows")
        assert claim == rates(auc_of(parts["train"]), auc_of(parts["test"]))
    table = page.table("^split")
    assert [row[0] for row in table[1:]] == ["train", "validation chooses", "test measured"]
    assert column(table, "Rows") == [[500], [500], [1000]]
    assert [figures[0] for figures in column(table, "AUC")] == rates(*map(auc_of, parts.values()))


def test_the_folds_run_from_the_lowest_to_the_highest():
    frame = FRAME.assign(fold=np.arange(2000) % 5)
    page = shown("decide", frame)
    aucs = [auc_of(rows) for _, rows in frame.groupby("fold")]
    header, *rows = page.table("Median")
    row = dict(zip(header, next(row for row in rows if row[0] == "AUC"), strict=True))
    figures = [float(row[heading]) for heading in ("All folds pooled", "Lowest", "Median", "Highest")]
    assert figures == rates(auc_of(frame), min(aucs), np.median(aucs), max(aucs))
    assert [figures[0] for figures in column(page.table("^Fold"), "AUC")] == rates(*aucs)


def test_each_requirement_has_its_direction_its_figure_and_its_verdict():
    tp, fp, fn, tn = counts(FRAME, 0.5)
    close = round(tp / (tp + fn) - 0.015, 2)
    rules = ["recall>=0.5", f"recall>={close}", "precision>=0.95", "flagged_share<=0.1", "flagged_share<=0.5"]
    page = shown("report", FRAME, require=rules)
    rows = page.table("interval")[1:]
    assert [re.search("at (least|most) .*", row[0])[0] for row in rows] == [
        "at least 50%",
        f"at least {close:.0%}",
        "at least 95%",
        "at most 10%",
        "at most 50%",
    ]
    assert [row[2].split()[:2] for row in rows] == [
        ["✓", "pass"],
        ["?", "unproven"],
        ["✗", "fail"],
        ["✗", "fail"],
        ["✓", "pass"],
    ]
    assert numbers_of(rows[0][1]) == percents(tp / (tp + fn), *wilson(tp, tp + fn))
    assert numbers_of(rows[3][1]) == percents((tp + fp) / 2000, *wilson(tp + fp, tp + fp + fn + tn))
    positives, more = numbers_of(rows[1][2])
    assert positives == tp + fn
    times = 1 + more / 2000
    assert wilson(tp * times, (tp + fn) * times)[0] == approx(close, abs=0.004)
    assert page.numbers("fails # of #") == [2, 5]
    assert shown("report", FRAME, require=rules[:2]).numbers("fails none, but # of #") == [1, 2]
    assert shown("report", FRAME, require=rules[::4]).numbers("passes # of #") == [2, 2]


def test_the_requirements_are_judged_on_the_model_that_is_named():
    for model, verdict in (("score_old", "fails"), ("score_new", "passes")):
        page = shown("report", tables.two_models(), require=["auc>=0.85"], model=model)
        assert f"“{model}” {verdict} 1 of 1" in page.text


def test_the_data_page_counts_the_rows_used_and_left_out():
    frame = FRAME.assign(score=FRAME.score.mask(FRAME.index < 7))
    reading = shown("data", frame).paragraph("^Task")
    assert numbers_in(reading, "# used, # left out") == [1993, 7]
    assert "Truth: “label” · Score: “score” · Positive class: “1”" in reading


def test_one_weak_segment_is_named_and_the_rest_are_counted():
    frame = tables.one_model(6000).assign(region=[f"shop {row % 15}" for row in range(6000)])
    is_weak = frame.index % 15 < 5
    page = shown("segments", with_scores(frame, is_weak & (frame.label == 1), 30), group="region")
    assert page.styled("lead")[0].count("Where “region”") == 1
    assert page.numbers("# more are marked") == [4]
    assert sum(map(bool, page.bold("^region").values())) == 5


def test_a_large_psi_on_few_rows_is_called_neither_steady_nor_drifted():
    page = shown("segments", DATED.iloc[::25], time="date", every="month")
    assert page.numbers(r"2025-04 differ from those of 2025-01 \(PSI #\), but .* could be chance")[0] > 0.25


def test_folds_that_flag_nothing_say_so_in_words():
    frame = FRAME.head(300).assign(fold=np.arange(300) % 3, score=FRAME.score.head(300).where(FRAME.label == 0, 0.01))
    table = shown("decide", frame, choose="cost").table("^Fold")
    assert [row[table[0].index("Threshold")] for row in table[1:]] == ["flag nothing"] * 3


def test_the_cross_fitted_column_holds_what_the_other_folds_rules_give():
    frame = FRAME.head(300).assign(fold=np.arange(300) % 3)
    header, *rows = visitor_with(frame, choose="cost", cost_fn=4).report().table("Cross-fitted")
    cost = dict(zip(header, next(row for row in rows if row[0].startswith("Cost")), strict=True))
    totals = []
    for fold, members in frame.groupby("fold"):
        totals.append(row_costs(members, cheapest_threshold(frame[frame.fold != fold], 4), 4).sum())
    figures = [float(cost["All folds pooled"]), float(cost["Cross-fitted"])]
    assert figures == amounts(least_cost(frame, 4) / 300, sum(totals) / 300)


def test_drift_is_of_the_latest_period_that_moved_and_warns_even_if_no_decision_changes():
    has_moved = np.isin(MONTHS, ["2025-02", "2025-03"]) & (DATED.score < 0.2)
    frame = DATED.assign(score=DATED.score.mask(has_moved, DATED.score / 50))
    page = shown("report", frame, time="date", every="month")
    assert page.paragraph("drifted: in 2025-03") in page.styled("warning")
    assert "Where “" not in page.text


def test_of_many_segments_the_weakest_are_shown():
    frame = FRAME.assign(region=[f"shop {row % 7}" for row in range(2000)], day=[f"d{row % 6}" for row in range(2000)])
    is_weak = (frame.index % 42 == 0) & (frame.label == 1)
    page = shown("segments", with_scores(frame, is_weak, 200), group="region", cross="day")
    assert page.numbers("Of the # groups, the # weakest") == [42, 30]
    assert page.table("^region")[1][0].startswith("shop 0 × d0")
