"""No guess harms a plain file: whatever pandas writes comes back with its own names and all its rows."""

import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from cutline.text.messages import CutlineError
from tests.intake.cases import LARGEST, ROWS, SPECIES, K, P, Y, assert_binary, codes, load, table

NAMES = [
    *("label", "predicted", "score", "y", "id", "text", "QUESTION", "ANSWER", "llm-a", "a", "b", "m", "kg", "#", "%"),
    *("P(y|x)", "size, cm", "two\nlines", "one; two", "{tag}", "PAR1", "shap.values", "columns", "data", "Total"),
    *("真实", "备注", "Model A", "(unit)"),
]
WORDS = ["owl", "cat", "dog", "emu", "true", "false", "real", "average", "total", "mean", "g", "not spam", "猫", "狗"]
SENTENCES = [
    *("post {} by @someone | <b>", "Is claim {} true?", "a; b; {}", 'he said "{}", twice', "one\ntwo {}", "x\t{}"),
    *("the total of {}", "actual score {}", "r{}", "{} | 2 | 3"),
]


def plain_column(random, rows):
    kind = random.integers(9)
    if kind < 3:  # few classes, or so many that some are rare
        return random.choice(random.permutation(WORDS)[: random.choice([2, 4, len(WORDS)])], rows)
    if kind < 5:
        sentence = random.choice(SENTENCES)
        return [sentence.format(row) for row in range(rows)]
    if kind == 5:
        return random.normal(0, 3, rows).round(4)
    if kind == 6:
        return np.arange(rows) + random.integers(2)
    return random.choice([[-1, 1], [0, 1], [1, 2]][random.integers(3)], rows)


def plain_table(seed):
    random = np.random.default_rng(seed)
    rows = random.choice([1, 2, 3, 4, 6, 12, 40, 250])
    names = random.choice(NAMES, random.integers(2, 6), replace=False).tolist()
    frame = pd.DataFrame({name: plain_column(random, rows) for name in names})
    if random.random() < 0.3:  # a model that is mostly right
        frame[names[-1]] = frame[names[-2]]
    if random.random() < 0.3 and rows > 6:
        has_gap = random.random(frame.shape) < 0.2
        has_gap[:, 0] = False
        frame = frame.mask(has_gap)
    return frame


def as_workbook(frame):
    frame.to_excel(stream := io.BytesIO(), index=False)
    return stream.getvalue()


WRITERS = {
    "commas": (lambda frame: frame.to_csv(index=False), 100),
    "an index": (lambda frame: frame.to_csv(), 40),
    "tabs": (lambda frame: frame.to_csv(index=False, sep="\t"), 40),
    "semicolons": (lambda frame: frame.to_csv(index=False, sep=";", decimal=","), 40),
    "workbook": (as_workbook, 15),
    "Parquet": (lambda frame: frame.to_parquet(), 20),
    "JSON": (lambda frame: frame.to_json(), 20),
}


def assert_comes_back(frame, writer):
    write, _ = WRITERS[writer]
    read = table(write(frame))
    index = ["column_1"] if writer == "an index" else []
    assert list(read.frame.columns) == [*index, *frame.columns]
    assert (len(read.frame), read.notes) == (len(frame), ())
    for name, cells in frame.items():
        if cells.dtype.kind in "if":
            assert_allclose(read.columns[name].numbers, cells)
        else:
            assert read.frame[name].dropna().tolist() == cells.dropna().tolist()


@pytest.mark.parametrize("writer", WRITERS)
def test_any_plain_table_comes_back_whole(writer):
    _, count = WRITERS[writer]
    for seed in range(count):
        assert_comes_back(plain_table(seed), writer)


HARMED = {
    "a rare class first": {"label": ["owl", "cat", "dog", "cat"], "predicted": ["owl", "cat", "dog", "dog"]},
    "a rare class that sounds like a heading": {"a": ["hat", *SPECIES[K]], "b": ["hat", *SPECIES[LARGEST]]},
    "two rare classes and no remarks": {"a": ["owl", *SPECIES[K]], "b": ["emu", *SPECIES[LARGEST]], "remark": None},
    "bars in every text": {"id": range(ROWS), "label": Y, "text": [f"post {row} | <b>" for row in range(ROWS)]},
    "numbers as names": {"actual": P, "2023": P, "2024": P},
    "one column of phrases": {"label": ["not spam", "spam", "not spam", "not spam", "very odd"]},
    "labels that add up to the last": {"y": [1, 1, -1, -1, 1, -1, 1, 1], "guess": [1, -1, 1, -1, 1, 1, -1, 1]},
    "a total after ids 1 and 2": {"text": ["a", "b", "a total mess", *"cdef"], "id": range(1, 8)},
    "a last class named average": {"label": ["good", "bad"] * 5 + ["average"], "score": P[:11]},
    "a word in the first row's feature": {"a": ["owl", *"xyxyx"], "b": ["emu", *"xyyyx"], "age": ["old", *"12345"]},
}


@pytest.mark.parametrize("columns", HARMED.values(), ids=HARMED)
def test_tables_that_invite_a_guess(columns):
    frame = pd.DataFrame(columns)
    read = table(frame.to_csv(index=False))
    assert (list(read.frame.columns), len(read.frame), read.notes) == (list(frame.columns), len(frame), ())


@pytest.mark.parametrize(
    ("above", "below"),
    [("```csv\n", "```\n"), ("Model,mine\n", "END\n"), ("# run 7, by Ann\n", "Total,\nMade by: Ann\n")],
)
def test_lines_around_a_table_of_words_are_still_left_out(above, below):
    frame = pd.DataFrame({"label": SPECIES[K], "predicted": SPECIES[LARGEST]})
    read = table(above + frame.to_csv(index=False) + below)
    assert read.frame.to_dict("list") == frame.to_dict("list")
    assert {note.code for note in read.notes} == {"rows_above_header", "footer_row"}


CASES = "".join(f"r{row},{SPECIES[K[row]]},{P[row]}\n" for row in range(ROWS))
CLASSES = "".join(f"{SPECIES[K[row]]},{SPECIES[LARGEST[row]]}\n" for row in range(ROWS))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (f"Results, test set, v2\nid,animal,p\n{CASES}", "id animal p"),
        (f"Results, test set, v2, final\nid,label,score\n{CASES}", "id label score"),
        (f"id,label,score\nstring,string,float\n{CASES}", "id label score"),
        (f"id,label,score\n编号,标签,概率\n{CASES}", "id label score"),
        (f"id,label,score,remark\n{CASES},,,checked\n", "id label score remark"),
        ("Report,May\n\nanimal,ours\n" + "cat,dog\n" * ROWS, "animal ours"),
        (f"Results, test set\ntrue_species,predicted_species\n{CLASSES}", "true_species predicted_species"),
        (f"Model predictions, test set, v2\nanimal,ours\n{CLASSES}", "animal ours"),
        ("Title\nlabel pred\n" + "0 1\n" * ROWS, "label pred"),
    ],
    ids=[
        *("a title", "a wider title", "types", "two languages", "a remark", "an empty line"),
        *("a title over classes", "a wider title over classes", "spaces"),
    ],
)
def test_one_line_that_is_not_data_is_still_found(text, names):
    read = table(text)
    assert (list(read.frame.columns), len(read.frame), len(read.notes)) == (names.split(), ROWS, 1)


def with_formulas(header, saved=None):
    """A workbook with formulas in its last column. `saved` is the end of each such cell, in place of no value."""
    book = openpyxl.Workbook()
    book.active.append(header)
    for row, values in enumerate(zip(Y, P, strict=True), start=2):
        book.active.append([*values, f"=B{row}"])
    book.save(written := io.BytesIO())
    with zipfile.ZipFile(written) as source, zipfile.ZipFile(result := io.BytesIO(), "w") as target:
        for name in source.namelist():
            content = source.read(name)
            for no_value in (b"<v></v>", b"<v />", b"<v/>"):
                content = content.replace(no_value, saved or no_value)
            target.writestr(name, content)
    return result.getvalue()


@pytest.mark.parametrize("saved", [None, b"<v>0</v>"], ids=["nothing", "a placeholder"])
def test_formulas_without_values_are_named(saved):
    with pytest.raises(CutlineError, match="formulas without saved values, such as in cell C2"):
        table(with_formulas(["label", "raw", "score"], saved))
    predictions = load(with_formulas(["label", "score", "copy"], saved))
    assert_binary(predictions)
    assert codes(predictions) == ["formulas_not_calculated"]


def test_formulas_with_values_are_read():
    read = table(with_formulas(["label", "raw", "score"], b"<v>0.25</v>"))
    assert (set(read.frame["score"]), read.notes) == ({0.25}, ())
