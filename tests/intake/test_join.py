"""Truth and predictions in two files."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from cutline.intake.read.join import join
from cutline.text.messages import CutlineError, QuestionError
from tests.intake.cases import DECISION, FEATURES, ID, P, Q, Y, assert_binary, codes, load, table


def shuffled(columns):
    return table(pd.DataFrame(columns).sample(frac=1, random_state=0).to_csv(index=False), "truth.csv")


PAIRS = {
    "a submission named after the truth": ({"id": ID, "target": P}, {"id": ID, "target": Y}, ()),
    "a solution with a usage column": ({"Id": ID, "Exited": P}, {"id": ID, "Exited": Y, "Usage": "Public"}, ()),
    "another case": ({"id": ID, "Target": P}, {"id": ID, "target": Y}, ()),
    "the whole test set": ({"PassengerId": ID, "Survived": P}, {"PassengerId": ID, **FEATURES, "Survived": Y}, ()),
    "text ids": (
        {"file": [f"{number}.png" for number in ID], "score": P},
        {"file": [f"{number}.png" for number in ID], "y": Y},
        (),
    ),
    "ids named differently": ({"case": ID, "score": P}, {"number": ID * 1.0, "label": Y}, ("case", "number")),
}


@pytest.mark.parametrize(("predictions", "truth", "on"), PAIRS.values(), ids=PAIRS)
def test_rows_are_matched_by_id(predictions, truth, on):
    assert_binary(load(join(table(predictions), shuffled(truth), on)))


def test_several_labels():
    joined = join(table({"id": ID, "toxic": P, "threat": Q}), shuffled({"id": ID, "threat": DECISION, "toxic": Y}))
    predictions = load(joined)
    assert predictions.classes == ("threat", "toxic")
    assert_array_equal(predictions.truth, np.column_stack([DECISION, Y]))
    assert_array_equal(predictions.models[0].score, np.column_stack([Q, P]))


def test_unmatched_and_duplicate_ids_are_left_out_and_named():
    truth = shuffled({"id": [*ID[1:], ID[1]], "label": [*Y[1:], 0]})
    predictions = load(join(table({"id": ID, "score": P}), truth))
    assert_binary(predictions, slice(2, None))
    assert codes(predictions) == ["unmatched_ids", "duplicate_ids"]
    assert [note.values["ids"] for note in predictions.notes] == [(str(ID[0]),), (str(ID[1]),)]
    assert predictions.rows_left_out == 2


def test_no_shared_id_is_a_question():
    with pytest.raises(QuestionError) as raised:
        join(table({"case": ID, "score": P}), table({"number": ID, "label": Y}))
    assert raised.value.option == "join_on"


def test_no_matching_ids():
    with pytest.raises(CutlineError) as raised:
        join(table({"id": ID, "score": P}), table({"id": -ID, "label": Y}))
    assert raised.value.code == "no_matching_ids"
