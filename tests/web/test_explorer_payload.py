"""What Python tells the explorer about the rule and the rows."""

import pytest

import cutline
from cutline.outputs.explorer.payload import explorer_payload
from cutline.text import Translator
from tests.data import binary_frame

FRAME = binary_frame()[["label", "score_a"]]


def result_of(frame, **settings):
    return cutline.evaluate(frame, **settings)._evaluation.leading


@pytest.mark.parametrize(("settings", "is_recommended"), [({"recommend": True}, True), ({"choose": "cost"}, False)])
def test_only_the_cheapest_follows_the_costs_and_only_the_recommended_is_called_so(settings, is_recommended):
    payload = explorer_payload(result_of(FRAME, cost_fn=8, **settings), Translator("en"))
    assert payload["isRecommended"] == is_recommended
    assert payload["follows"] != is_recommended


def test_decisions_have_no_tile_that_needs_scores():
    rows = binary_frame()
    scores = rows[["score_a", "score_b"]].to_numpy()
    truth = rows.assign(other=1 - rows.label)[["label", "other"]].to_numpy()
    review = cutline.evaluate(y_true=truth, y_score=scores, y_pred=(scores > 0.4).astype(int))
    result, _ = review._evaluation.one_vs_rest(None)
    assert result.is_as_predicted
    with_scores = explorer_payload(result, Translator("en"))["views"][0]["html"]
    without = explorer_payload(result.as_decisions, Translator("en"))["views"][0]["html"]
    assert ">AUC<" in with_scores
    assert ">AUC<" not in without
    assert "no scores" not in without


def test_the_cheapest_is_said_to_be_of_these_rows_only_on_the_part_that_chooses():
    result = result_of(binary_frame(900).assign(split=["train", "validation", "test"] * 300))
    views = explorer_payload(result, Translator("en"))["views"]
    named = {view["part"]: view["choosingPart"] for view in views}
    assert named == {"train": "validation", "validation": None, "test": "validation"}
