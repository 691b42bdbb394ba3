"""Sentences that only unusual data or settings call for: each is said where it is true, and with the right names."""

import numpy as np
import pandas as pd
import pytest

from tests import tables
from tests.analysis.test_over_time import BY_MONTH, scored
from tests.screen import assert_says, shown

ONE = tables.one_model(600)
LOW = ONE.assign(score=(1 - ONE.score).round(6))
DECISIONS = pd.DataFrame({"label": ONE.label, "predicted": (ONE.score >= 0.5) * 1})
LABELS = tables.multilabel(1500)
FEW_LABELS = tables.multilabel(40)
ANIMALS = tables.multiclass(600)[["label"]].assign(region=ONE.region)
ALL_WRONG = ANIMALS.assign(predicted=ANIMALS.label.map({"cat": "dog", "dog": "fox", "fox": "cat"}))
ONLY_CATS_IN_THE_SOUTH = ANIMALS.assign(predicted=ANIMALS.label.mask(ANIMALS.region == "south", "cat"))
REGRESSION = tables.regression(60)
MONTHS = scored([2.0] * 3, rows=200)
# Every flagged row has a label, and of the others every fourth.
CHANCE = np.where(MONTHS.score >= 0.5, 1, 0.25)
SAMPLED = MONTHS.assign(label=MONTHS.label.where((CHANCE == 1) | (MONTHS.index % 4 == 0)).astype("Int64"))
UNLABELLED = SAMPLED.label.isna().sum()
DOWNWARDS = {"lower_is_positive": ["score"]}
CONFLICT = {"min_recall": 1, "max_flagged": 0.05}
SPORT = {"thresholds": {"sport": 0.95}}

# The page, the table, the options, what it must say, and what it must not.
CASES = [
    ("report", LOW, DOWNWARDS | {"threshold": 0.4, "action": "call"}, "Call when “score” is 0.4 or less", "or more"),
    ("report", DECISIONS, {"action": "call"}, "Call when “predicted” says “1”", "or more"),
    (
        "report",
        LOW,
        DOWNWARDS | {"threshold": 0.3, "review_from": 0.6, "cost_review": 0.2},
        "is 0.3 or less.*review when “score” is 0.6 or less",
        "or more",
    ),
    ("report", ONE, CONFLICT | {"threshold": 0.3, "recommend": True}, "Keep 0.3 for now", "stopgap"),
    ("report", ONE, CONFLICT | {"recommend": True}, "is only a stopgap", "for now"),
    (
        "decide",
        ONE,
        {"max_flagged": 0.05, "require": ["recall>=0.9"]},
        "meets.*recall>=0.9.* within the limits",
        "leaves them aside",
    ),
    ("multilabel", LABELS, SPORT | {"min_recall": 0.5}, "To keep to the limits, change to “sport”", "Keep what is set"),
    ("multilabel", LABELS, SPORT | {"cost_fn": 3}, "beyond chance, so change to them: “sport”", "Keep what is set"),
    (
        "multilabel",
        LABELS,
        SPORT | {"require": ["recall[sport]>=0.5"]},
        "fails a requirement, so change to “sport”",
        "Keep",
    ),
    ("multilabel", LABELS, {"thresholds": {"art": 0.46}, "cost_fn": 3}, "set for “art”: it is sound", "too few"),
    ("multilabel", FEW_LABELS, {"thresholds": {"law": 0.5}, "cost_fn": 3}, "“law”: the rows are too few", "is sound"),
    (
        "report",
        ONE,
        {"threshold": 0.001, "group": "region"},
        "many false alarms, whatever the “region”",
        "seldom right",
    ),
    (
        "report",
        ALL_WRONG,
        {"group": "region", "truth": ["label"]},
        "seldom right, whatever the “region”",
        "Where “region”",
    ),
    ("report", ONLY_CATS_IN_THE_SOUTH, {"group": "region"}, "Where “region” is “south”, only [45]\\d", "is “north”"),
    (
        "regression",
        REGRESSION.assign(pred_new=REGRESSION.pred_old),
        {},
        "miss by the same on average",
        "misses by .* less",
    ),
    (
        "segments",
        MONTHS.assign(label=MONTHS.label.where(MONTHS.index < 200).astype("Int64")),
        BY_MONTH,
        "fewer than two periods can be measured",
        "has got",
    ),
    (
        "segments",
        scored([2.5, 0.0] * 2 + [2.5] * 3 + [0.0, 2.5, 0.0, 2.5, 0.0]),
        BY_MONTH,
        "in 5 periods, most recently [^.]*2025-12",
        "recently 2025-02",
    ),
    (
        "segments",
        SAMPLED,
        BY_MONTH | {"labelled_by": "score"},
        f"count all rows, also the {UNLABELLED} without",
        "sampling weights stand",
    ),
    (
        "segments",
        SAMPLED.assign(w=1 / CHANCE),
        BY_MONTH | {"sampling_weight": "w"},
        f"{UNLABELLED} rows without a truth are left out",
        "count all rows",
    ),
    (
        "segments",
        MONTHS.assign(split=np.repeat(["validation", "test", "test"], 200)),
        BY_MONTH,
        "every part of the split. 2025-01 has rows of “validation”",
        "2025-02 has",
    ),
]


@pytest.mark.parametrize(("page", "frame", "options", "said", "unsaid"), CASES, ids=[case[3][:30] for case in CASES])
def test_it_is_said_where_it_is_true(page, frame, options, said, unsaid):
    assert_says(shown(page, frame, **options), said, unsaid)
