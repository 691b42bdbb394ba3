"""A sentence about a rule's origin, a method or a doubt appears where it is true, and not where it is false."""

import numpy as np
import pytest

from tests import tables
from tests.screen import assert_says, shown

ONE = tables.one_model(150)
TWO = tables.two_models(150)
SPLIT = TWO.assign(split=np.resize(["validation", "test"], 150))
TRAINED = TWO.assign(split=np.resize(["train", "test"], 150))
VISITS = TWO.assign(visit=np.arange(150) // 3)
WEIGHTED = TWO.assign(share=np.linspace(0.5, 1.5, 150))
THREE = TWO.assign(score_third=TWO.score_old.to_numpy()[::-1])
REGRESSION = tables.regression(60)
CHOSEN = {"choose": "cost"}
BAND = {"cost_fn": 4, "choose": "cost"}

# The page, the table, the options, what it must say, and what it must not.
CASES = [
    ("report", ONE, {}, "the usual 0.5", "author set|was chosen|estimated|Limits:|A review costs|There are 150"),
    ("report", ONE, {"threshold": 0.3}, "This catches.*author set", "usual 0.5|own rows|would choose"),
    ("report", ONE, {"threshold": 0.3, "volume": 900}, "In use, it catches", "On new cases|This catches"),
    ("report", ONE.assign(score=9 * ONE.score - 3), {}, "Youden point", "usual 0.5"),
    ("report", ONE, CHOSEN | {"require": ["recall>=0.1"]}, "On new cases.*estimates for new data", "author set"),
    ("report", ONE, {"require": ["recall>=0.1"]}, "passes", "estimates for new data"),
    (
        "report",
        ONE,
        CHOSEN | {"min_recall": 1, "max_flagged": 0.05},
        "Nearest to the limits.*the nearest",
        "chosen for",
    ),
    ("report", ONE, {"threshold": 2, "cost_fn": 2}, r"does not beat doing nothing here\.", "(less|more) than doing"),
    (
        "report",
        ONE,
        CHOSEN | {"cost_fn": 2},
        "stays cheapest",
        "beyond the right call|No costs are set|not the cheapest",
    ),
    ("report", ONE, {}, "No costs are set.*count the same", "taken to cost"),
    ("report", TRAINED, {"measure_on": "train", "require": ["recall>=0.01"]}, "training rows cannot show", "✓"),
    ("report", WEIGHTED, {"weight": "share", "require": ["recall>=0.01"]}, "unproven.*No range can", "✓|more rows"),
    ("report", SPLIT, {"threshold": 0.4}, "Measured on the “test” rows", "Chosen on"),
    ("report", REGRESSION.head(10), {}, "only 10 rows", "positive"),
    ("report", REGRESSION, {}, "average miss", "are rough|every prediction"),
    ("report", tables.multilabel(), {}, "every label right", "flatters|estimated"),
    ("decide", ONE, CHOSEN | {"recommend": True}, "rows that chose the thr.*Wilson.*for new data", "as fixed|is still"),
    ("decide", SPLIT, CHOSEN | {"prevalence": 0.1}, "at the prevalence in use.*as fixed", "rows that chose the thr"),
    ("decide", ONE, CHOSEN | {"min_recall": 0.2, "confidence": 0.9}, "promise costs nothing", "For that certainty"),
    ("decide", ONE, CHOSEN | {"max_flagged": 0.2, "confidence": 0.9}, "90% confidence, at most 20%", "at least 20%"),
    ("decide", ONE, BAND | {"cost_review": 50}, "Send no case to review", "Send the|includes|Room for"),
    ("report", ONE, {"threshold": 0.5, "review_from": 0.5, "cost_review": 0.01}, "Send no case", "not worth"),
    ("decide", ONE, {"choose": "youden"}, "highest Youden.*Any drop in mistakes", "Any gain"),
    ("decide", ONE, BAND | {"cost_review": 0.2}, "Send the other cases", "Room for|Send no"),
    ("compare", TWO, {}, "^“score_new” ranks best", "Holm|ignores the limits|within the limits|flatters|Obuchowski"),
    ("compare", TWO, {"cost_fn": 2}, "^“score_new” costs.* is cheaper ", "is cheapest|no allowance|file's prev"),
    ("compare", THREE, CHOSEN, "is cheapest.*Holm.*flatters them.*no allowance", "is cheaper"),
    ("compare", TWO, CHOSEN | {"thresholds": {"score_old": 0.4}}, "rule of “score_new”, which flatters it", "rules of"),
    ("compare", TWO, {"min_recall": 0.5}, "ignores the limits.*within the limits", "cannot meet"),
    ("compare", TWO, {"max_fpr": 0.25, "prevalence": 0.1}, "up to 25% false alarms.*file's prevalence", "up to 10%"),
    ("compare", VISITS, {"cluster": "visit"}, "Obuchowski", "not tested"),
    ("compare", WEIGHTED, {"weight": "share"}, "“score_new” has the highest AUC.*not tested", "ranks best"),
    ("compare", TWO.assign(score_old=TWO.score_new / 2), {}, "share the highest AUC.*equally many", "ranks best|fewer"),
    ("calibration", ONE, {"prevalence": 0.1, "min_recall": 0.5}, "own prevalence.*ignores the limits", "cross-fitted"),
    ("calibration", ONE, {"recalibrate": True}, "cross-fitted", "was fitted on|own prevalence|ignores the limits"),
    ("calibration", TRAINED, {"measure_on": "train", "model": "score_new"}, "calibrated on new cases", "face value"),
    ("segments", ONE, {"group": "region"}, "10 points of recall", "quarter larger|weakest are shown"),
    ("segments", REGRESSION, {"group": "actual"}, "quarter larger", "threshold|points of recall"),
    ("segments", ONE.assign(date="2025-01-15"), {"time": "date", "every": "month"}, r"one period \(Month", "no truth"),
    ("regression", REGRESSION, {"cost_under": 3}, "from resampling.*with no shift", "was set|Other rows"),
    (
        "regression",
        REGRESSION,
        {"cost_under": 3, "thresholds": {"pred_new: shift": 2}},
        "Adding 2 .*was set",
        "resampl",
    ),
    ("regression", REGRESSION.assign(fold=np.arange(60) % 3), {"cost_under": 3}, "over the folds", "resampling"),
    ("regression", REGRESSION, {"cost_under": 1.01, "recommend": True}, "No shift .* is expected", "would be cheaper"),
    ("regression", tables.regression(6000), {}, "Shading shows how many rows", "on a grid"),
    ("regression", REGRESSION, {}, "Predicted against actual", "Shading|on a grid"),
    ("multiclass", tables.multiclass(), {}, "Most confused pairs", "dearest|It costs|classes with the most errors"),
    (
        "multilabel",
        tables.multilabel(with_predicted=True),
        {"thresholds": {"law": 0.3}},
        "art as predicted.*law 0.3",
        "own rows",
    ),
]


@pytest.mark.parametrize(("page", "frame", "options", "said", "unsaid"), CASES, ids=[case[3][:30] for case in CASES])
def test_a_page_says_what_applies_and_nothing_else(page, frame, options, said, unsaid):
    assert_says(shown(page, frame, **options), said, unsaid)
