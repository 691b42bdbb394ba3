"""Picking rows, labelling them and bringing them back, in Python, on the command line and in the app."""

import io

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import cutline
from cutline.ui.controls.labelling import label_next
from cutline.ui.session import loading
from cutline.ui.session.actions import ACTIONS
from tests.cli.test_cli import evaluated, run
from tests.ui.visits import ENGLISH, as_file, download, newcomer, upload

ROWS = 6_000
RANDOM = np.random.default_rng(0)
TRUTH = pd.Series(RANDOM.random(ROWS) < 0.1).astype(int)
WHOLE = pd.DataFrame(
    {
        "id": [f"@{number}" for number in range(ROWS)],
        "text": "=1+1",
        "score": np.round(1 / (1 + np.exp(4.2 - 2 * RANDOM.normal(2 * TRUTH))), 12),
    }
)


def filled(picked):
    return picked.assign(truth=TRUTH[picked["id"].str.lstrip("'@").astype(int)].to_numpy())


def weighted_recall(labelled):
    positives = labelled[labelled["truth"] == 1]
    return np.average(positives["score"] >= 0.5, weights=positives["sampling_weight"])


def codes(review):
    return {note["code"] for note in review.to_dict()["notes"]}


def test_a_frame_keeps_its_columns_and_index_and_the_seed_decides():
    whole = WHOLE.set_axis(WHOLE.index[::-1] * 2)
    picked = cutline.sample_to_label(whole, rows=300)
    assert picked.drop(columns="sampling_weight").equals(whole.loc[picked.index])
    assert len(picked) == 300
    assert picked["sampling_weight"].sum() == approx(ROWS, rel=0.01)
    assert picked.equals(cutline.sample_to_label(whole, rows=300))
    assert not picked.equals(cutline.sample_to_label(whole, rows=300, seed=1))


@pytest.mark.parametrize("truth", [np.nan, TRUTH])
def test_an_empty_or_a_full_truth_changes_nothing(truth):
    picked = cutline.sample_to_label(WHOLE.assign(truth=truth), rows=100)
    assert picked.index.equals(cutline.sample_to_label(WHOLE, rows=100).index)


def test_a_sparse_remark_is_not_taken_for_labels():
    remarks = pd.Series(["late", "early"] * 50).reindex(WHOLE.index)
    assert len(cutline.sample_to_label(WHOLE.assign(remark=remarks), rows=100)) == 100


def test_a_reversed_score_picks_the_same_rows():
    picked = cutline.sample_to_label(WHOLE.assign(score=-WHOLE["score"]), 100, -0.5, lower_is_positive="score")
    assert picked.index.equals(cutline.sample_to_label(WHOLE, rows=100).index)


@pytest.mark.parametrize(
    ("table", "options", "code"),
    [
        (WHOLE, {"rows": ROWS + 1}, "bad_sample_size"),
        (WHOLE, {"rows": 0}, "bad_sample_size"),
        (WHOLE, {"rows": 1.5}, "bad_setting"),
        (WHOLE, {"threshold": float("nan")}, "bad_setting"),
        (WHOLE, {"score": "text"}, "not_numbers"),
        (WHOLE.assign(score_b=WHOLE["score"] / 2), {}, "which_score"),
        (WHOLE[["id", "text"]], {}, "nothing_to_pick_by"),
        (WHOLE.assign(sampling_weight=2.0), {}, "sample_of_sample"),
        (WHOLE, {"truth_file": WHOLE.head(9).assign(id="x", sampling_weight=2.0)}, "sample_unmatched"),
    ],
)
def test_refusals(table, options, code):
    with pytest.raises(cutline.CutlineError) as refusal:
        cutline.sample_to_label(table, **options)
    assert refusal.value.code == code


@pytest.mark.parametrize("columns", [["id", "text", "score"], ["text", "score"], ["id", "score", "truth"]])
def test_two_rounds_on_the_command_line(columns, tmp_path):
    whole, first, second = (tmp_path / f"{name}.csv" for name in ("whole", "first", "second"))
    WHOLE.assign(truth=np.nan)[columns].to_csv(whole, index=False)

    def fill(path):
        picked = pd.read_csv(path)
        picked["truth"] = TRUTH.set_axis(WHOLE["score"])[picked["score"]].to_numpy()
        picked.to_csv(path, index=False)
        return picked

    assert run("sample", whole, "--rows", 300, "-o", first).exit_code == 0
    assert ",=1+1" not in first.read_text(encoding="utf-8")
    labelled = fill(first)
    for files in ([first], [first, whole], [whole, "--truth-file", first]):
        [model] = evaluated(*files)["models"]
        assert model["metrics"]["recall"] == approx(weighted_recall(labelled))

    assert "300 rows with a label" in run("sample", whole, first, "--rows", 200, "-o", second).stdout
    assert pd.read_csv(second)["truth"].isna().tolist() == [True] * 200 + [False] * 300
    both = fill(second)
    assert both["score"].is_unique
    assert both["sampling_weight"].sum() == approx(ROWS, rel=0.02)
    assert evaluated(whole, second)["models"][0]["metrics"]["recall"] == approx(weighted_recall(both))

    before = first.read_bytes()
    assert run("sample", whole, first, "--rows", 200, "-o", first).exit_code == 2
    assert first.read_bytes() == before


def test_labels_on_the_alarms_alone_are_built_on():
    is_flagged = WHOLE["score"] >= 0.5
    picked = cutline.sample_to_label(WHOLE.assign(truth=TRUTH.where(is_flagged)), rows=1_000)
    assert len(picked) == 1_000 + is_flagged.sum()
    assert weighted_recall(filled(picked)) == approx(is_flagged[TRUTH == 1].mean(), abs=0.06)


def test_a_table_of_ids_and_labels_is_a_first_round():
    labels = filled(WHOLE.sample(200, random_state=0))[["id", "truth"]]
    picked = cutline.sample_to_label(WHOLE, rows=100, truth_file=labels)
    assert set(picked["id"][100:]) == set(labels["id"])
    assert picked["truth"].isna().sum() == 100


def test_a_half_filled_sample_is_warned_of():
    labelled = filled(cutline.sample_to_label(WHOLE, rows=400))
    assert "sample_unfinished" not in codes(cutline.evaluate([WHOLE, labelled]))
    half = labelled.assign(truth=labelled["truth"].where(np.arange(400) < 200))
    assert "sample_unfinished" in codes(cutline.evaluate(half)) & codes(cutline.evaluate([WHOLE, half]))


def test_the_labels_said_to_be_needed_give_about_that_width():
    widths = []
    for seed in range(6):
        first = filled(cutline.sample_to_label(WHOLE, rows=500, seed=seed))
        more = cutline.evaluate(first).labels_needed(0.06).more
        both = filled(cutline.sample_to_label(WHOLE, rows=more, seed=seed, truth_file=first))
        widths.append(cutline.evaluate(both).labels_needed(0.06).half_width)
    assert np.mean(widths) == approx(0.06, rel=0.15)


def test_no_more_labels_are_asked_for_than_there_are_rows():
    review = cutline.evaluate(WHOLE.assign(truth=TRUTH.where(WHOLE.index < 1_000)))
    needed = review.labels_needed(0.01)
    assert (needed.metric, needed.more, needed.available) == ("recall", 5_000, 5_000)
    assert needed.rows_lacking > 50_000
    assert review.labels_needed(needed.half_width / 2).more == 3_000
    assert review.labels_needed(0.5).more == 0


def test_the_app_offers_rows_until_all_have_labels():
    workspace = upload(newcomer(), WHOLE)
    ACTIONS["label"](workspace, "label_rows", "400")
    picked = pd.read_csv(io.BytesIO(download(workspace, "to_label.csv")))
    assert picked["truth"].isna().tolist() == [True] * 400

    workspace = loading.load_predictions(workspace, [as_file(WHOLE, "all.csv"), as_file(filled(picked), "first.csv")])
    ACTIONS["label"](workspace, "label_half_width", "0.001")
    assert "other 5,600 rows" in label_next(workspace, ENGLISH)[0].blocks[0].text
    assert pd.read_csv(io.BytesIO(download(workspace, "to_label.csv")))["truth"].notna().sum() == 400

    assert label_next(upload(workspace, filled(WHOLE)), ENGLISH) == []


def test_labels_that_went_by_another_column_keep_their_correction():
    """The queue knows more than the score does, so weights by the score alone would count too many positives."""
    random = np.random.default_rng(1)
    is_reported = random.random(ROWS) < 0.05 + 0.6 * TRUTH
    is_labelled = is_reported | (random.random(ROWS) < 0.1)
    frame = WHOLE.assign(queue=np.where(is_reported, "reported", "other"), truth=TRUTH.where(is_labelled))
    workspace = upload(newcomer(), frame)
    ACTIONS["set"](workspace, "labelled_by", "queue")
    in_app = pd.read_csv(io.BytesIO(download(workspace, "to_label.csv")))
    in_python = cutline.sample_to_label(frame.assign(w=np.where(is_reported, 1, 10)), sampling_weight="w")
    for picked in map(filled, (in_app, in_python)):
        assert np.average(picked["truth"], weights=picked["sampling_weight"]) == approx(TRUTH.mean(), abs=0.015)

    # The next file has its own weights, and the correction of this one must not replace them.
    assert upload(workspace, filled(in_app), "both.csv").evaluation.parts.measured.cases == approx(ROWS, rel=0.05)
    assert loading.load_truth(workspace, as_file(filled(in_app), "both.csv")).settings.labelled_by is None


def test_new_labels_replace_a_marker_for_none():
    whole = WHOLE.assign(label=TRUTH.where(WHOLE.index < 200, -1))
    picked = cutline.sample_to_label(whole, rows=100)
    assert cutline.evaluate([whole, picked.assign(label=TRUTH)]).to_dict()["rows"] == 300
