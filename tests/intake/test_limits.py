"""Input past a limit is refused before it is read."""

import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from cutline.intake import limits
from tests.intake.cases import ID, ROWS, P, Y, csv, load, parquet, refusal, workbook

PLAIN = {"label": Y, "score": P}
FRAME = pd.DataFrame(PLAIN)
FORMS = {
    "csv": csv(PLAIN),
    "parquet": parquet(FRAME),
    "json": FRAME.to_json(orient="records"),
    "xlsx": workbook(a=PLAIN),
}


@pytest.mark.parametrize("data", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize(
    ("limit", "value", "code"),
    [("FILE_BYTES", 100, "file_too_large"), ("ROWS", ROWS - 1, "too_many_rows"), ("COLUMNS", 1, "too_many_columns")],
)
def test_size_limits(monkeypatch, data, limit, value, code):
    monkeypatch.setattr(limits, limit, value)
    assert refusal(data).code == code


@pytest.mark.parametrize("data", [gzip.compress(b"0,0.5\n" * 1000), FORMS["xlsx"]], ids=["gzip", "xlsx"])
def test_the_unpacked_size_is_capped(monkeypatch, data):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 5_000)
    assert refusal(data).code == "unpacked_too_large"


@pytest.mark.parametrize("tag", [b'<c r="CV400000"', b'<c s="0" r="CV400000"', b"<c r='CV400000'"])
def test_one_far_cell(tag):
    book = openpyxl.Workbook()
    saved = io.BytesIO()
    edited = io.BytesIO()
    book.active["A1"] = book.active["CV400000"] = 1
    book.save(saved)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(edited, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b'<c r="CV400000"', tag))
    assert refusal(edited.getvalue()).code == "too_many_cells"


def test_too_many_classes():
    names = [f"class {number}" for number in range(limits.CLASSES + 1)]
    assert refusal({"actual": names, "predicted": names[::-1]}).code == "too_many_classes"


def test_too_many_models():
    assert refusal({"label": Y, **{f"model_{number}": P for number in ID}}).code == "too_many_models"


def test_as_many_classes_as_the_limit():
    scores = np.random.default_rng(0).dirichlet(np.ones(limits.CLASSES), limits.CLASSES)
    predictions = load(pd.DataFrame(scores).add_prefix("p").assign(label=np.arange(limits.CLASSES)))
    np.testing.assert_array_equal(predictions.models[0].score, scores)
