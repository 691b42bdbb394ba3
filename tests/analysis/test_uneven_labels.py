"""Files in which only some rows have a truth: the warning, the correction, and what is refused."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics as oracle

import cutline
from benchmarks import labels as simulated

ROLES = {"truth": "truth", "score": "score", "threshold": 0.5}


def population(rows=6000, seed=0):
    random = np.random.default_rng(seed)
    frame = simulated.drawn(random, rows).astype({"truth": int})
    return frame.assign(
        queue=np.where(frame.score >= 0.3, "alarm", "quiet"),
        site=random.choice(["north", "south"], rows),
        amount=random.gamma(2, 5, rows),
    )


def labelled(frame, chances, seed=1):
    """The truth is blank on the rows that were not picked."""
    is_picked = np.random.default_rng(seed).random(len(frame)) < chances
    return frame.assign(truth=frame.truth.where(is_picked), w=1 / np.maximum(chances, 1e-9))


ALL = population()
PART = labelled(ALL, np.where(ALL.queue == "alarm", 0.8, 0.1))
SEEN = PART.dropna(subset="truth")


def document(frame=PART, **options):
    return cutline.evaluate(frame, **(ROLES | options)).to_dict()


def codes(frame=PART, **options):
    return {note["code"] for note in document(frame, **options)["notes"]}


def refusal(frame=PART, **options):
    with pytest.raises(cutline.CutlineError) as raised:
        document(frame, **options)
    return raised.value


def assert_binary_metrics_are_weighted(metrics, weights):
    flagged = SEEN.score >= 0.5
    for key, function, predicted in (
        ("recall", oracle.recall_score, flagged),
        ("precision", oracle.precision_score, flagged),
        ("mcc", oracle.matthews_corrcoef, flagged),
        ("auc", oracle.roc_auc_score, SEEN.score),
        ("average_precision", oracle.average_precision_score, SEEN.score),
        ("brier", oracle.brier_score_loss, SEEN.score),
    ):
        assert metrics[key] == approx(function(SEEN.truth, predicted, sample_weight=weights)), key


def test_given_weights_give_the_weighted_metrics_whatever_their_scale():
    result = document(sampling_weight="w")
    assert_binary_metrics_are_weighted(result["models"][0]["metrics"], SEEN.w)
    assert result["rows"] == len(SEEN)
    assert result["sampling"]["effective_rows"] == approx(SEEN.w.sum() ** 2 / (SEEN.w**2).sum())
    for scale in (1e-3, 1e3):
        scaled = document(PART.assign(w=PART.w * scale), sampling_weight="w")["models"][0]
        assert scaled["intervals"]["recall"] == approx(result["models"][0]["intervals"]["recall"], abs=0.002)


def test_a_stratum_weighs_its_rows_over_its_labelled_rows():
    weights = SEEN.queue.map(PART.queue.value_counts() / SEEN.queue.value_counts())
    result = document(labelled_by="queue")
    assert_binary_metrics_are_weighted(result["models"][0]["metrics"], weights)
    assert result["sampling"]["cases"] == approx(len(PART))


def test_correcting_by_the_score_finds_what_all_the_labels_would_say():
    true = document(ALL)["models"][0]["metrics"]
    naive = document()["models"][0]
    corrected = document(labelled_by="score")["models"][0]
    assert naive["intervals"]["recall"]["low"] > true["recall"]
    assert corrected["intervals"]["recall"]["low"] < true["recall"] < corrected["intervals"]["recall"]["high"]
    assert corrected["metrics"]["flagged_share"] == approx(true["flagged_share"])


def test_segments_row_costs_and_comparisons_are_weighted():
    result = document(score=["score", "rival"], sampling_weight="w", group="site", cost_fn_column="amount")

    def costs(model):
        flagged = SEEN[model] >= 0.5
        return np.where(SEEN.truth == 1, ~flagged * SEEN.amount, flagged)

    assert result["models"][0]["metrics"]["cost_per_row"] == approx(np.average(costs("score"), weights=SEEN.w))
    difference = np.average(costs("score") - costs("rival"), weights=SEEN.w)
    assert result["comparisons"][0]["cost_difference"] == approx(difference)
    for segment in result["models"][0]["segments"]:
        rows = SEEN[SEEN.site == segment["name"]]
        recall = oracle.recall_score(rows.truth, rows.score >= 0.5, sample_weight=rows.w)
        assert segment["recall"]["value"] == approx(recall)


def test_the_other_tasks_are_weighted():
    random = np.random.default_rng(0)
    weights = random.choice([1.5, 9.5], 400)
    truth = random.integers(0, 3, 400)
    guess = np.where(random.random(400) < 1.5 / weights, truth, random.integers(0, 3, 400))
    frame = pd.DataFrame({"y": truth, "guess": guess, "w": weights})

    def metrics(frame, **options):
        return cutline.evaluate(frame, sampling_weight="w", **options).to_dict()["models"][0]["metrics"]

    classes = metrics(frame, task="multiclass", truth="y", predicted="guess")
    assert classes["f1_macro"] == approx(oracle.f1_score(truth, guess, average="macro", sample_weight=weights))
    errors = metrics(frame, task="regression", truth="y", predicted="guess")
    assert errors["mae"] == approx(oracle.mean_absolute_error(truth, guess, sample_weight=weights))
    assert errors["r2"] == approx(oracle.r2_score(truth, guess, sample_weight=weights))
    flags = pd.DataFrame({"true_a": truth > 0, "true_b": truth > 1, "pred_a": guess > 0, "pred_b": guess > 1})
    labels = metrics(flags.assign(w=weights), truth=["true_a", "true_b"], predicted=["pred_a", "pred_b"])
    expected = oracle.f1_score(flags.iloc[:, :2], flags.iloc[:, 2:], average="micro", sample_weight=weights)
    assert labels["f1_micro"] == approx(expected)


def test_heavy_weights_are_not_taken_for_more_observations():
    even = SEEN.assign(w=50)
    weighted = document(even, sampling_weight="w")["models"][0]["intervals"]["recall"]
    assert weighted == approx(document(SEEN)["models"][0]["intervals"]["recall"], abs=0.005)


def test_uneven_labels_are_noticed_until_they_are_corrected():
    assert "uneven_labels" in codes()
    assert {"uneven_labels", "labelled_by"} & codes(labelled_by="score") == {"labelled_by"}


def several_classes(count=4, rows=4000):
    random = np.random.default_rng(0)
    scores = random.dirichlet(np.ones(count), rows)
    truth = (random.random((rows, 1)) > scores.cumsum(axis=1)).sum(axis=1)
    names = np.array([f"c{index}" for index in range(count)])
    return pd.DataFrame(scores, columns=[f"p_{name}" for name in names]).assign(truth=names[truth])


def class_warnings(frame, chances):
    notes = cutline.evaluate(labelled(frame, chances).drop(columns="w"))._evaluation.parts.notes
    return [note.values["column"] for note in notes if note.code == "uneven_labels"]


def test_labels_that_went_by_one_class_are_noticed_though_the_largest_score_hides_it():
    frame = several_classes()
    is_largest = frame.filter(like="p_").idxmax(axis=1) == "p_c2"
    assert class_warnings(frame, np.where(is_largest, 0.6, 0.2)) == ["p_c2"]
    assert class_warnings(frame, np.full(len(frame), 0.3)) == []


def test_labels_that_went_by_the_largest_score_are_blamed_on_no_class():
    frame = several_classes()
    assert class_warnings(frame, np.where(frame.filter(like="p_").max(axis=1) < 0.45, 0.6, 0.1)) == [None]


def test_sentences_count_the_rows_that_were_seen_and_not_their_weights():
    frame = SEEN.assign(score=SEEN.score.mask(SEEN.index == SEEN.index[SEEN.truth == 1][0], 0.0), w=7.5)
    recall = oracle.recall_score(frame.truth, frame.score >= 0.5)
    result = document(frame, sampling_weight="w", require=f"recall>={recall - 0.02}")
    assert result["requirements"][0]["rests_on"] == ["positives", frame.truth.sum()]
    [message] = [note["message"] for note in result["notes"] if note["code"] == "certain_and_wrong"]
    assert " 1 row gives" in message


@pytest.mark.parametrize("seed", range(1, 9))
def test_labels_at_random_raise_no_alarm(seed):
    assert "uneven_labels" not in codes(labelled(ALL, np.full(len(ALL), 0.02 * seed), seed))


@pytest.mark.parametrize("options", [{"time": "day"}, {}])
def test_truth_that_has_not_arrived_raises_no_alarm_even_if_the_scores_moved(options):
    day = pd.Timestamp("2026-01-01") + pd.to_timedelta(np.arange(len(ALL)) // 50, "D")
    is_late = day >= "2026-04-01"
    frame = ALL.assign(day=day, truth=ALL.truth.mask(is_late), score=ALL.score.mask(is_late, ALL.score**0.3))
    assert "uneven_labels" not in codes(frame, **options)


def test_recall_cannot_be_known_from_the_flagged_rows_alone():
    alarms = labelled(ALL, np.where(ALL.queue == "alarm", 1.0, 0.0))
    assert {"uneven_labels", "recall_unknown"} <= codes(alarms)
    assert refusal(alarms, labelled_by="score").code == "only_flagged_labelled"
    assert "quiet" in str(refusal(alarms, labelled_by="queue"))


def test_a_range_of_scores_without_labels_is_refused():
    frame = labelled(ALL, np.where(ALL.score.between(0.02, 0.1), 0.0, 0.3))
    assert refusal(frame, labelled_by="score").code == "range_without_labels"


@pytest.mark.parametrize(
    ("frame", "options", "code"),
    [
        (PART, {"labelled_by": "score", "sampling_weight": "w"}, "two_corrections"),
        (PART, {"labelled_by": "score", "weight": "w"}, "sampling_with_counts"),
        (PART, {"labelled_by": "truth"}, "labelled_by_truth"),
        (PART.assign(w=PART.w - 2), {"sampling_weight": "w"}, "bad_sampling_weight"),
        (PART.assign(w=PART.w**30), {"sampling_weight": "w"}, "sampling_weights_apart"),
    ],
)
def test_what_has_no_meaning_is_refused_by_name(frame, options, code):
    assert refusal(frame, **options).code == code


def test_only_our_own_weight_column_is_used_without_asking():
    ours = SEEN.rename(columns={"w": "sampling_weight"})
    assert document(ours)["sampling"]["weight_column"] == "sampling_weight"
    assert document(ours, sampling_weight="")["sampling"] is None
    assert "sampling_weight_unused" in codes(SEEN.rename(columns={"w": "ipw"}))


@pytest.mark.simulation
@pytest.mark.parametrize("correction", [{"sampling_weight": "weight"}, {"labelled_by": "score"}])
def test_intervals_hold_under_steep_sampling(correction):
    covered = simulated.coverage("Steep", 300, correction, 40)
    assert min(covered.values()) >= 0.85
    assert np.mean(list(covered.values())) >= 0.94


@pytest.mark.simulation
def test_a_promise_is_made_and_holds():
    made, broken = simulated.broken_promises("Smooth", 1_500, 30)
    assert made > 0.3
    assert broken <= 0.1
