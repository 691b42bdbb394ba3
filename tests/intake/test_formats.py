"""However a table is saved, it gives the same predictions; a file that cannot be read says why."""

import gzip
import io
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

from cutline.intake.numbers import parse_numbers
from cutline.text.messages import CutlineError, QuestionError
from tests.intake.cases import (
    AMOUNT,
    ID,
    ROWS,
    P,
    Q,
    Y,
    assert_binary,
    codes,
    csv,
    load,
    parquet,
    table,
    worded,
    workbook,
)

PLAIN = {"label": Y, "score": P}
FRAME = pd.DataFrame(PLAIN)
TEXT = csv(PLAIN)
HEADER, BODY = TEXT.split("\n", 1)
CHINESE = csv({"真实标签": worded(Y, "阴性", "阳性"), "预测概率": P})


def spark_vectors(rows):
    return [{"type": 1, "size": None, "indices": None, "values": list(row)} for row in rows]


SAVED = {
    "semicolons and decimal commas": csv(PLAIN, sep=";", decimal=","),
    "quoted decimal commas": csv(PLAIN, decimal=","),
    "pasted from a spreadsheet": csv(PLAIN, sep="\t").replace("\n", "\r\n").strip(),
    "spaces": csv(PLAIN, sep=" "),
    "R's row names": csv(PLAIN, sep=" ", index=True, index_label=False),
    "percentages": csv({"label": Y, "score": [f"{100 * score:.1f}%" for score in P]}),
    "old Mac line ends": TEXT.replace("\n", "\r"),
    "trailing separators": TEXT.replace("\n", ",,\n") + ",,,\n\n",
    "case and spaces": csv({" LABEL ": [f" {label} " for label in worded(Y, "NO", "yes")], "Score ": P}),
    "a long text cell": csv({"text": ["word " * 40_000] + ["short"] * (ROWS - 1), **PLAIN}),
    "line breaks in cells": csv({"text": ['one, "two"\nthree'] * ROWS, **PLAIN}),
    "a text that starts like a total": csv({"text": ["fine"] * (ROWS - 1) + ["Total waste of money"], **PLAIN}),
    "UTF-8 with BOM": CHINESE.encode("utf-8-sig"),
    "UTF-16": CHINESE.encode("utf-16"),
    "GBK": CHINESE.encode("gbk"),
    "Windows-1252": csv({**PLAIN, "région": "Besançon"}).encode("cp1252"),
    "gzip": gzip.compress(TEXT.encode()),
    "workbook": workbook(results=PLAIN),
    "JSON records": FRAME.to_json(orient="records"),
    "JSON columns": FRAME.to_json(),
    "JSON split": FRAME.to_json(orient="split"),
    "JSON lists": json.dumps(FRAME.to_dict("list")),
    "JSON Lines": FRAME.to_json(orient="records", lines=True),
    "JSON in a code fence": f"```json\n{FRAME.to_json(orient='records', indent=1)}\n```\n",
    "Parquet": parquet(FRAME.set_index(ID)),
    "Parquet, narrow types": parquet(FRAME.astype({"label": "uint8", "score": "float32"})),
    "Parquet, lists": parquet(pd.DataFrame({"label": Y, "probs": list(np.float32([Q, P]).T)})),
    "Parquet, Spark vectors": parquet(
        pd.DataFrame(
            {
                "features": spark_vectors(np.ones((ROWS, 5_001))),
                "label": Y * 1.0,
                "probability": spark_vectors(zip(Q, P, strict=True)),
            }
        )
    ),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_the_same_predictions_and_no_notes(data):
    predictions = load(data)
    assert_binary(predictions)
    is_guessed = data in (SAVED["GBK"], SAVED["Windows-1252"])
    assert codes(predictions) == (["encoding_guessed"] if is_guessed else [])


@pytest.mark.parametrize(
    ("label", "score"),
    [
        ("bool", "float32"),
        ("boolean", "Float32"),
        ("Int64", "Float64"),
        ("category", "category"),
        ("object", "object"),
        ("string", "string"),
        ("float16", "float64"),
        (pd.ArrowDtype(pa.int8()), pd.ArrowDtype(pa.float32())),
        (pd.SparseDtype(int), pd.SparseDtype(float)),
    ],
    ids=str,
)
def test_dataframe_types(label, score):
    frame = FRAME.astype({"label": label, "score": score}).set_axis([0] * ROWS)
    frame["band"], frame["month"] = pd.cut(P, 3), pd.period_range("2020-01", periods=ROWS, freq="M")
    assert_binary(load(frame))


@pytest.mark.parametrize("kind", ["Int64", "boolean", "category", "object"])
def test_a_missing_truth_in_a_dataframe(kind):
    frame = FRAME.astype({"label": kind})
    frame.loc[0, "label"] = None
    assert_binary(load(frame), slice(1, None))


EXTRA_ROWS = {
    "title": (f"Validation run\n\n{TEXT}", "rows_above_header", "3"),
    "units": (f"{HEADER}\n(class),(share)\n{BODY}", "units_row", "2"),
    "total": (f"{TEXT}Total,{P.sum()}\n", "footer_row", "62"),
    "bare sums": (f"{TEXT}{Y.sum()},{P.sum()}\n", "sum_row", "62"),
    "repeated header": (f"{TEXT}{HEADER}\n", "repeated_header", "62"),
    "stray word": (f"{TEXT}1,pending\n", "stray_text", "62"),
    **{word: (f"{TEXT}1,{word}\n", "rows_left_out", "62") for word in ("", "NA", "#N/A", "?", "NaN", "#DIV/0!")},
}


@pytest.mark.parametrize(("data", "code", "row"), EXTRA_ROWS.values(), ids=EXTRA_ROWS)
def test_a_row_that_is_not_data_is_left_out_and_named(data, code, row):
    predictions = load(data)
    assert_binary(predictions)
    assert (predictions.notes[0].code, predictions.notes[0].values["row"]) == (code, row)


def test_totals_among_the_rows_are_left_out_only_if_they_add_up():
    def with_totals(first, second):
        return load(
            f"shop,actual,predicted\nTotal,{first},9\na,1.5,1\nb,2,2\nc,3,4\nSubtotal,{second},7\n" + "d,1,1\n" * 4
        )

    assert_array_equal(with_totals(10.5, 6.5).truth, [1.5, 2, 3, 1, 1, 1, 1])
    assert with_totals(4, 5).rows == 9


def test_an_infinite_score_is_kept():
    assert load(f"{HEADER}\n1,inf\n{BODY}").models[0].score[0] == np.inf


def test_rare_positives_and_a_stray_word_far_down():
    lines = ["0,0.25\n"] * 1_000_000
    lines[499_998] = "0,oops\n"
    lines[700_000] = "1,0.75\n"
    predictions = load("label,score\n" + "".join(lines))
    assert_array_equal(predictions.models[0].score[predictions.truth], [0.75])
    assert predictions.rows == 999_999
    assert predictions.notes[0].values == {"count": 1, "column": "score", "row": "500000", "value": "oops"}


def test_rare_positives_do_not_hide_a_second_truth():
    rows = np.arange(200_000)
    with pytest.raises(QuestionError):
        load(pd.DataFrame({"actual": rows == 5, "observed": rows == 6, "score": rows / len(rows)}))


def test_sheets():
    assert_binary(load(workbook(about={"run": [1, 2], "amount": [3, 4]}, results=PLAIN)))
    two = workbook(train={"label": Y, "score": Q}, test=PLAIN)
    with pytest.raises(QuestionError) as raised:
        table(two)
    assert raised.value.candidates == ("train", "test")
    assert_binary(load(table(two, "two.xlsx", sheet="test")))


def test_a_workbook_named_csv_is_read_with_a_note():
    assert codes(load(table(workbook(results=PLAIN), "file.csv"))) == ["misnamed"]


def other_archive():
    stream = io.BytesIO()
    FRAME.to_csv(stream, compression="zip")
    return stream.getvalue()


UNREADABLE = {
    "empty": (b" \n", "a.csv", "empty_file"),
    "header only": (b"label,score\n", "a.csv", "no_rows"),
    "cut gzip": (SAVED["gzip"][:-20], "a.csv.gz", "bad_gzip"),
    "cut workbook": (SAVED["workbook"][:-200], "a.xlsx", "bad_workbook"),
    "cut Parquet": (SAVED["Parquet"][:-20], "a.parquet", "bad_parquet"),
    "cut JSON": (SAVED["JSON records"][:-20], "a.json", "bad_json"),
    "cut quote": (f'{TEXT}1,"0.', "a.csv", "open_quote"),
    "long row": (f"{TEXT}1,0,5\n", "a.csv", "ragged_row"),
    "long row far down": (f"{TEXT}{BODY * 5}1,0,5\n", "a.csv", "ragged_row"),
    "image": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "a.csv", "binary_file"),
    "web page": (b"<!DOCTYPE html><html></html>", "a.csv", "not_a_table"),
    "zip": (other_archive(), "a.zip", "not_xlsx"),
    "text named xlsx": (TEXT, "a.xlsx", "misnamed"),
    "JSON that is no table": ('{"a": 1, "b": 2}', "a.json", "json_shape"),
}


@pytest.mark.parametrize(("data", "name", "code"), UNREADABLE.values(), ids=UNREADABLE)
def test_unreadable_files(data, name, code):
    with pytest.raises(CutlineError) as raised:
        table(data, name)
    assert raised.value.code == code


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1 234,5", 1234.5),
        ("(2.5)", -2.5),
        ("−3", -3),
        ("$4", 4),
        ("7 %", 0.07),
    ],
)
def test_numbers_as_people_write_them(text, value):
    assert parse_numbers([text]).values[0] == value


def test_numbers_keep_every_digit():
    values = AMOUNT / 7
    assert_array_equal(load({"actual": AMOUNT, "predicted": values}).models[0].predicted, values)


@pytest.mark.parametrize("separator", [",", " "])
def test_both_parsers_keep_every_digit(separator):
    """Arrow reads the commas, and pandas the spaces."""
    scores = np.random.default_rng(0).random(400) ** 5
    lines = [f"{at % 2}{separator}{score!r}" for at, score in enumerate(scores.tolist())]
    assert_array_equal(load("\n".join([f"label{separator}score", *lines])).models[0].score, scores)
