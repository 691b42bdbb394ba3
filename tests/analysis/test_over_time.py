"""Whether the model has got worse: the verdict, the rows that it covers, and drift with clusters and weights."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

import cutline
from cutline.outputs.terminal import evaluation_text
from cutline.text import Translator
from cutline.views.checks.periods import headline
from tests.analysis.test_costs import first_model
from tests.screen import shown

BY_MONTH = {"time": "date", "every": "month"}


def dates(months):
    return [f"2025-{month + 1:02}-15" for month in months]


def scored(separations, shifts=0.0, rows=600, seed=0):
    """A month for each separation of the classes. A shift moves all of a month's scores, which keeps its AUC."""
    random = np.random.default_rng(seed)
    months = np.arange(len(separations)).repeat(rows)
    label = random.random(len(months)) < 0.3
    logit = (label - 0.5) * np.array(separations)[months] + random.normal(size=len(months))
    logit += np.broadcast_to(shifts, len(separations))[months]
    return pd.DataFrame({"date": dates(months), "label": label.astype(int), "score": 1 / (1 + np.exp(-logit))})


def patients(random, separations, shift=0.0, stay=1):
    """60 new patients a month with 10 visits each, spread over `stay` months. Their visits are much alike."""
    count = 60 * len(separations)
    patient = np.arange(count).repeat(10)
    months = (patient // 60 + random.integers(0, stay, len(patient))) % len(separations)
    label = (random.random(count) < 0.3)[patient]
    logit = (label - 0.5) * np.array(separations)[months] + random.normal(size=count)[patient]
    logit += random.normal(0, 0.3, len(patient)) + shift * (months == months.max())
    columns = {"date": dates(months), "patient": patient, "label": label.astype(int)}
    return pd.DataFrame(columns | {"score": 1 / (1 + np.exp(-logit))})


def timeline_of(frame, **options):
    return cutline.evaluate(frame, truth="label", score="score", **BY_MONTH, **options)._evaluation.timeline


def lead(frame, **options):
    """The page's text from its first words on the periods."""
    page = shown("segments", frame, **BY_MONTH, **options)
    return page.text[page.text.index(page.styled("lead")[-1]) :]


def recall(frame):
    return (frame.score[frame.label == 1] >= 0.5).mean()


def test_a_falling_auc_leads_every_medium():
    frame = scored([2.3, 2.0, 1.75, 1.45])
    over_time = first_model(frame, **BY_MONTH)["over_time"]
    aucs = [roc_auc_score(rows.label, rows.score) for _, rows in frame.groupby("date")]
    ends = np.polyval(np.polyfit(range(4), aucs, 1), [0, 3])
    trend = over_time["trends"][0]
    assert (over_time["verdict"], over_time["metric"]) == ("worse", "auc")
    assert [trend["start"], trend["end"]] == approx(ends, abs=0.003)
    assert trend["interval"]["low"] < trend["change"] < trend["interval"]["high"] < 0

    words = f"The model has got worse: the trend of the AUC goes from {trend['start']:.3f} in 2025-01 to"
    assert lead(frame).startswith(words)
    assert words in evaluation_text(cutline.evaluate(frame, **BY_MONTH)._evaluation, Translator("en"))
    warnings = shown("report", frame, **BY_MONTH)
    assert any(text.startswith(words) for text in warnings.styled("warning"))
    assert "It is getting worse: the trend of the AUC" in warnings.text


def test_an_improving_model_is_called_better_and_its_early_periods_are_no_worry():
    frame = scored([1.0, 1.75, 2.0, 2.3])
    assert lead(frame).startswith("The model has got better: the trend of the AUC")
    assert not timeline_of(frame).has_got_worse


def test_a_steady_model_cannot_be_told_and_the_scores_come_second():
    text = lead(scored([2.0] * 4))
    assert text.startswith("These rows cannot tell whether the model is getting better or worse.")
    assert "spread much as" in text


def test_a_fall_in_recall_leads_though_the_auc_stays():
    text = lead(scored([2.0] * 4, shifts=[0, -0.3, -0.6, -0.9]))
    assert text.startswith("The model has got worse: the trend of the share caught")
    assert "In one way it has got better: the trend of the false-alarm rate" in text


def test_a_proven_change_that_is_too_small_to_matter_is_slight():
    timeline = timeline_of(scored([2.0, 1.88], rows=30_000))
    assert headline(timeline, Translator("en")).startswith("The model has got slightly worse")
    assert not timeline.has_got_worse


def test_weak_periods_are_listed_in_time_order():
    frame = scored([2.5, 2.5, 1.2, 2.5, 2.5, 2.5, 0.6, 2.5, 2.5, 2.5])
    july = frame[frame.date == "2025-07-15"]
    text = lead(frame)
    assert text.index("2025-03") < text.index("2025-07")
    assert f"In 2025-07 the AUC is {roc_auc_score(july.label, july.score):.3f}, clearly worse" in text


def other_task(task, noises):
    random = np.random.default_rng(0)
    months = np.arange(len(noises)).repeat(400)
    noise = np.array(noises)[months]
    size = len(months)
    if task == "regression":
        actual = random.normal(size=size)
        columns = {"actual": actual, "predicted": actual + random.normal(0, noise)}
    elif task == "multiclass":
        label = random.choice(list("abc"), size)
        columns = {"label": label, "predicted": np.where(random.random(size) < noise, np.roll(label, 1), label)}
    else:
        columns = {}
        for name in ("cat", "dog"):
            truth = random.random(size) < 0.4
            columns |= {f"true_{name}": truth.astype(int), f"pred_{name}": 1 * (truth ^ (random.random(size) < noise))}
    return pd.DataFrame({"date": dates(months), **columns})


@pytest.mark.parametrize(
    ("task", "metric"), [("regression", "mae"), ("multiclass", "accuracy"), ("multilabel", "subset_accuracy")]
)
def test_every_task_says_which_way_its_main_metric_goes(task, metric):
    for noises, verdict in (([0.1, 0.2, 0.3], "worse"), ([0.3, 0.2, 0.1], "better"), ([0.2] * 3, "unproven")):
        over_time = first_model(other_task(task, noises), **BY_MONTH)["over_time"]
        assert (over_time["metric"], over_time["verdict"]) == (metric, verdict)
    assert lead(other_task(task, [0.1, 0.1, 0.4])).startswith("The model has got worse")


def split_by_date(parts):
    frame = scored([2.0] * 6, shifts=[0, 0, 0, 0, -1.2, -1.2])
    return frame.assign(split=np.repeat(parts, 600))


@pytest.mark.parametrize("last", ["test", None])
def test_the_periods_cover_every_row_that_did_not_train_the_model(last):
    frame = split_by_date(["train", "train", "validation", "validation", "test", last])
    model = first_model(frame, **BY_MONTH)
    over_time = model["over_time"]
    months = [rows for _, rows in frame.groupby("date")]
    assert (over_time["verdict"], over_time["covers"]) == ("worse", "all_but_training")
    assert [period["metrics"]["recall"] for period in over_time["periods"]] == approx(list(map(recall, months[2:])))
    assert [period["choosing_rows"] for period in over_time["periods"]] == [600, 600, 0, 0]
    assert sum(period["rows"] for period in model["periods"]) == (frame.split == "test").sum()

    page = shown("segments", frame, **BY_MONTH)
    assert "every row that did not train the model. Periods from 2025-03 to 2025-04 have rows of" in page.text
    assert ["validation" in row[0] for row in page.table("PSI")[1:]] == [True, True, False, False]


def test_a_fall_since_the_training_rows_is_told_only_if_they_are_older():
    frame = split_by_date(["train"] * 4 + ["test"] * 2)
    page = shown("segments", frame, **BY_MONTH)
    assert "The periods hold only the rows of “test”." in page.text
    claim = page.numbers("older rows of “train” the share caught is #%, against #% on “test”")
    assert claim == approx([100 * recall(frame[:2400]), 100 * recall(frame[2400:])], abs=0.06)
    one_period = first_model(frame[:3000], **BY_MONTH)["over_time"]
    assert one_period["training_gap"]["metric"] == "recall"
    assert timeline_of(frame.assign(date=frame.date.to_numpy()[::-1])).training_gap is None


def test_too_many_periods_in_the_other_parts_leave_the_measured_ones():
    days = pd.date_range("2023-01-01", periods=600).strftime("%Y-%m-%d")
    frame = scored([2.0]).assign(date=days, split=np.repeat(["validation", "test"], [590, 10]))
    model = first_model(frame, time="date", every="day")
    assert (len(model["periods"]), model["over_time"]["covers"]) == (10, "measured")


def unevenly_labelled():
    """All of the frame, and the same with a truth for a fifth of the low scores."""
    frame = scored([2.0] * 3, shifts=[0, 0, 0.8], rows=1500)
    chance = np.where(frame.score > 0.5, 1.0, 0.2)
    is_labelled = np.random.default_rng(1).random(len(frame)) < chance
    return frame, frame.assign(label=frame.label.where(is_labelled), w=1 / chance, high=frame.score > 0.5)


def test_with_labelled_by_each_row_counts_once():
    whole, partly = unevenly_labelled()
    for found, wanted in zip(timeline_of(partly, labelled_by="high").periods, timeline_of(whole).periods, strict=True):
        assert (found.rows, found.drifted) == (wanted.rows, wanted.drifted)
        assert [found.psi, found.metrics["flagged_share"]] == approx([wanted.psi, wanted.metrics["flagged_share"]])


def test_with_sampling_weights_the_unlabelled_rows_are_not_counted_again():
    _, partly = unevenly_labelled()
    found, wanted = (timeline_of(frame, sampling_weight="w").periods for frame in (partly, partly.dropna()))
    assert [period.psi for period in found] == [period.psi for period in wanted]
    assert [period.drifted for period in found] == [False, False, True]
    shares = [np.average(rows.high, weights=rows.w) for _, rows in partly.dropna().groupby("date")]
    assert [period.metrics["flagged_share"] for period in found] == approx(shares)


def test_a_periods_intervals_are_those_of_its_rows_alone():
    frame = patients(np.random.default_rng(0), [2.0] * 3, stay=2)
    periods = first_model(frame, cluster="patient", **BY_MONTH)["periods"]
    alone = first_model(frame[frame.date == "2025-02-15"], cluster="patient")["intervals"]
    for key, interval in alone.items():
        assert periods[1]["intervals"][key] == approx(interval)


@pytest.mark.simulation
@pytest.mark.slow
def test_patients_seldom_pass_for_drift_or_a_trend_even_without_a_truth():
    random = np.random.default_rng(0)
    drifts = 0
    trends = 0
    for _ in range(40):
        frame = patients(random, [2.0] * 4)
        timeline = timeline_of(frame.assign(label=frame.label.mask(frame.date == "2025-04-15")), cluster="patient")
        drifts += any(period.drifted for period in timeline.periods)
        trends += timeline.history.verdict != "unproven"
    assert drifts <= 3
    assert trends <= 3


def test_real_drift_and_a_real_fall_are_found_among_patients():
    random = np.random.default_rng(0)
    drifting = timeline_of(patients(random, [2.0] * 4, shift=1.8), cluster="patient")
    assert [period.drifted for period in drifting.periods] == [False, False, False, True]
    assert timeline_of(patients(random, [3, 2.5, 2, 1.5, 1, 0.5], stay=2), cluster="patient").history.verdict == "worse"
