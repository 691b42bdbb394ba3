"""What the plain-language sentences claim is true of the file, and they agree with each other."""

import re

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.text import Translator, numbers
from cutline.views.cells import span
from metrics_core import Interval
from tests.intake.cases import (
    AMOUNT,
    CONFIDENCE,
    DECISION,
    LARGEST,
    LOGIT,
    PROBABILITIES,
    SPECIES,
    K,
    P,
    Q,
    Y,
    per_class,
)
from tests.screen import fraud_sample, visitor_with

ENGLISH = Translator("en")
RULES = {
    "a plain score": ({"y": Y, "p0": Q, "p1": P}, None, "“p1”", P),
    "a confidence": (
        {"y": Y, "pred": DECISION, "confidence": CONFIDENCE},
        None,
        "its probability of that class (“confidence” if “pred” picks the class, otherwise 1 minus “confidence”)",
        P,
    ),
    "two logits": (
        {"y": Y, "logit_0": AMOUNT, "logit_1": AMOUNT + LOGIT},
        None,
        "“logit_1” minus “logit_0”",
        AMOUNT + LOGIT - AMOUNT,
    ),
    "a class": (
        {"y": SPECIES[K], "pred": SPECIES[LARGEST], **per_class("prob_{}", SPECIES)},
        "versicolor",
        "“prob_versicolor”",
        PROBABILITIES[:, 1],
    ),
    "a label": ({"true_a": Y, "true_b": 1 - Y, "score_b": Q, "score_a": P}, "b", "“score_b”", Q),
}


def opening_and_comparison(visitor):
    return f"{visitor.page('report').text} {visitor.page('compare').text}"


@pytest.mark.parametrize(("columns", "focus", "source", "values"), RULES.values(), ids=RULES)
def test_following_the_rule_as_written_flags_the_rows_that_are_counted(columns, focus, source, values):
    visitor = visitor_with(pd.DataFrame(columns), cost_fn=3)
    if focus:
        visitor.set(focus=focus)
    page = visitor.page("decide")
    named, threshold = re.search(r"when (.+) is (\S+) or more", page.styled("lead")[0]).groups()
    assert named == source
    [row] = [row for row in page.table("^Threshold") if row[0] == threshold]
    hits, _, false_alarms = map(int, row[5:8])
    assert np.count_nonzero(values >= float(threshold)) == hits + false_alarms


def test_with_costs_the_cheapest_model_leads_unless_one_is_named():
    free = opening_and_comparison(fraud_sample(choose="cost", cost_fn=10))
    assert re.search("Flag .* when “model_a” is", free)
    assert len(set(re.findall(r"“model_a” costs about (\S+) less than “model_b”", free))) == 1
    for named, leader in (("", "model_b"), ("model_a", "model_a")):
        limited = opening_and_comparison(fraud_sample(choose="cost", cost_fn=10, max_flagged=2, model=named))
        assert re.search("Flag .*? when “(.*?)” is", limited)[1] == leader
        assert re.findall(r"“(model_.)” costs about \S+ less than", limited) == ["model_b"] * 2


def test_conflicting_limits_keep_the_warning_and_point_to_a_model_that_meets_them():
    text = opening_and_comparison(fraud_sample(choose="cost", min_recall=80, min_precision=25, model="model_b"))
    assert "same rows that judge it" in text
    assert "“model_a” can meet the limits, and “model_b” cannot" in text
    assert "cannot meet the limits" in text
    assert "chosen for the lowest cost" not in text
    assert (
        "No model can meet the limits" in fraud_sample(choose="cost", min_recall=99, max_flagged=1).page("report").text
    )


def test_a_choice_that_every_sample_makes_is_not_called_flattering():
    text = opening_and_comparison(fraud_sample(choose="cost", cost_fn=0))
    assert "Flag nothing" in text
    assert "flatters" not in text
    assert "less than 0 false alarms" not in text


def test_figures_say_which_prevalence_they_are_at():
    text = fraud_sample(prevalence="0.5%", group="channel", unit="€").report().text
    assert text.count("€, at 0.5% prevalence") == 2  # the segments, and the table of every metric
    assert "at the file's prevalence" in text
    assert "reweighted to a prevalence of 0.5%" in text


def test_guessing_the_mean_has_no_rounding_residue():
    for seed in range(10):
        actual = np.random.default_rng(seed).normal(-3, 2, 300)
        baseline = cutline.evaluate(pd.DataFrame({"actual": actual, "predicted": actual + 1})).to_dict()["baseline"]
        assert [baseline[key] for key in ("r2", "mbe", "rae")] == [0, 0, 1]


def test_small_rates_and_narrow_intervals_keep_their_digits():
    assert span(Interval(0.00341, 0.00468), numbers.rate, ENGLISH) == "0.0034 to 0.0047"
    assert span(Interval(0.99661, 0.99704), numbers.rate, ENGLISH) == "0.99661 to 0.99704"
