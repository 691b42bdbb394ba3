"""Any bytes give either results or Cutline's own error."""

import gzip
import io
import json
import zipfile

import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import cutline
from cutline.text import Translator
from tests.intake.cases import DECISION, P, Y, csv, parquet, workbook

COLUMNS = {"id": range(12), "label": Y[:12], "pred": DECISION[:12], "score": P[:12]}
FRAME = pd.DataFrame(COLUMNS)
VALID = {
    "csv": csv(COLUMNS).encode(),
    "utf-16": csv(COLUMNS, sep=";", decimal=",").encode("utf-16"),
    "gzip": gzip.compress(csv(COLUMNS).encode(), mtime=0),
    "json": FRAME.to_json(orient="records").encode(),
    "jsonl": FRAME.to_json(orient="records", lines=True).encode(),
    "parquet": parquet(FRAME),
    "xlsx": workbook(results=COLUMNS),
}
NAMES = [
    "label",
    "y_true",
    "pred",
    "score",
    "p0",
    "p1",
    "p2",
    "true_a",
    "true_b",
    "score_a",
    "score_b",
    "count",
    "x",
    "",
]
ODD = [
    None,
    "",
    "NA",
    "-",
    "Total",
    "inf",
    "-inf",
    1e308,
    -1e308,
    10**30,
    "1,234",
    "5%",
    "[0.2,0.8]",
    [],
    [1],
    {"a": 1},
]
KINDS = [
    [0, 1],
    [0, 1, 2],
    ["yes", "no"],
    ["a", "b", "None"],
    [True, False],
    [0.1, 0.25, 0.5, 0.75, 0.9],
    [-3.5, 2, 70],
]


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    path = tmp_path_factory.mktemp("bytes") / "file"

    def evaluate(data):
        path.write_bytes(data)
        try:
            json.dumps(cutline.evaluate(path).to_dict("zh"), allow_nan=False)
        except cutline.CutlineError as error:
            assert error.text(Translator("zh"))  # noqa: PT017

    return evaluate


@st.composite
def mutated(draw, data):
    inserts = st.binary(max_size=3) | st.sampled_from([b",", b'"', b"\n", b"9", b"-", b"e", b"[", b"null", b"\0"])
    for _ in range(draw(st.integers(1, 3))):
        position = draw(st.integers(0, len(data)))
        inserted = draw(inserts)
        removed = draw(st.sampled_from([len(inserted), len(inserted), 0, 9, len(data)]))
        data = data[:position] + inserted + data[position + removed :]
    return data


@st.composite
def tables(draw):
    rows = draw(st.integers(1, 8))
    columns = {}
    for name in draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=5, unique=True)):
        values = draw(st.sampled_from(KINDS)) * 2 + draw(st.lists(st.sampled_from(ODD), max_size=2))
        columns[name] = draw(st.lists(st.sampled_from(values), min_size=rows, max_size=rows))
    return columns


@given(data=st.binary(max_size=200) | st.text('01.,;\t\n "-e[]{}:ay%', max_size=60).map(str.encode))
@example(data=b':a\n,\nay":')
@example(data=b'% y\r\r1,;a"{\t')
def test_random_bytes(check, data):
    check(data)


@pytest.mark.parametrize("valid", VALID.values(), ids=VALID)
@given(data=st.data())
@pytest.mark.slow
def test_damaged_files(check, valid, data):
    check(data.draw(mutated(valid)))


def test_damaged_parquet_statistics_do_not_end_the_process(check):
    damaged = VALID["parquet"].replace(b"\x00<)\x06", b"\x00<)-", 1)
    if damaged == VALID["parquet"]:
        pytest.skip("this version of Arrow writes no size statistics")
    check(damaged)


@given(data=st.data())
def test_damage_inside_a_workbook(check, data):
    """Outer damage stops at the archive's checksum, and never reaches the sheet."""
    edited = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(VALID["xlsx"])) as source, zipfile.ZipFile(edited, "w") as target:
        for name in source.namelist():
            part = source.read(name)
            target.writestr(name, data.draw(mutated(part)) if "sheet1" in name else part)
    check(edited.getvalue())


@pytest.mark.parametrize("save", [csv, json.dumps], ids=["csv", "json"])
@settings(max_examples=40)
@given(columns=tables())
def test_odd_tables(check, save, columns):
    check(save(columns).encode())
