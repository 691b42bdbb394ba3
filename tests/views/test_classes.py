"""What the Multiclass and Multilabel pages claim."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics

from tests import tables
from tests.screen import cells_of, numbers_in, numbers_of, shown, visitor_with
from tests.tables import CLASSES, LABELS
from tests.views.oracles import amounts, assert_total, percents, rates, wilson

FRAME = tables.multiclass(600)
PROBABILITIES = FRAME.filter(like="prob").to_numpy()
TRUTH = FRAME.label.map(CLASSES.index).to_numpy()
DECIDED = PROBABILITIES.argmax(axis=1)
MATRIX = metrics.confusion_matrix(TRUTH, DECIDED)
COSTS = np.array([[0, 1, 2], [30, 0, 1], [3, 4, 0]])
TAGGED = tables.multilabel()
TAGS = TAGGED.filter(like="true").to_numpy()
FLAGGED = TAGGED.filter(like="score").to_numpy() >= [0.5, 0.6, 0.5]


def by_name(costs):
    return pd.DataFrame(costs, CLASSES, CLASSES).to_dict("index")


def largest_mistake(matrix):
    return np.unravel_index((matrix * (1 - np.eye(3))).argmax(), (3, 3))


def test_the_answer_gives_the_accuracy_the_weakest_class_and_the_commonest_mistake():
    page = shown("multiclass", FRAME)
    assert page.numbers("one of # classes") == [3]
    shares = (TRUTH == DECIDED).mean(), np.bincount(TRUTH).max() / 600
    assert page.numbers("for #% of rows; always guessing the commonest gives #%") == percents(*shares)
    _, recall, f1, support = metrics.precision_recall_fscore_support(TRUTH, DECIDED)
    weakest = f1.argmin()
    claim = page.numbers(f"weakest is “{CLASSES[weakest]}”, with F1 #: #% of its # rows")
    assert claim[:1] == rates(f1[weakest])
    assert claim[1:] == percents(recall[weakest], support[weakest] / 100)
    actual, decided = largest_mistake(MATRIX)
    mistake = rf"commonest mistake is “{CLASSES[actual]}” taken for “{CLASSES[decided]}” \(#"
    assert page.numbers(mistake) == [MATRIX[actual, decided]]
    assert page.stat("MCC") == rates(metrics.matthews_corrcoef(TRUTH, DECIDED))


def test_the_confused_pairs_and_the_matrix_have_the_true_class_first():
    page = shown("multiclass", FRAME)
    header, *rows = page.table("Share of the class")
    assert header[:2] == ["Actual", "Predicted"]
    assert cells_of(page.traces("Confusion matrix")) == approx(MATRIX)
    for actual, decided, count, share in rows:
        row = MATRIX[CLASSES.index(actual)]
        assert int(count) == row[CLASSES.index(decided)]
        assert numbers_of(share) == percents(int(count) / row.sum())
    assert [int(row[2]) for row in rows] == sorted(MATRIX[~np.eye(3, dtype=bool)], reverse=True)


@pytest.mark.parametrize(
    ("page_name", "frame", "options", "truth", "decided"),
    [("multiclass", FRAME, {}, TRUTH, DECIDED), ("multilabel", TAGGED, {"thresholds": {"law": 0.6}}, TAGS, FLAGGED)],
    ids=["multiclass", "multilabel"],
)
def test_each_class_and_each_average_has_its_own_row(page_name, frame, options, truth, decided):
    page = shown(page_name, frame, **options)
    header, *rows = page.table("Support")
    columns = [header.index(name) for name in ("Precision", "Recall", "F1", "Support")]
    expected = np.transpose(metrics.precision_recall_fscore_support(truth, decided))
    for row, figures in zip(rows, expected, strict=True):
        assert [float(row[column]) for column in columns] == rates(*figures)
    header, *rows = page.table("^Average$")
    assert header[1:] == ["Precision", "Recall", "F1"]
    for name, *cells in rows:
        figures = metrics.precision_recall_fscore_support(truth, decided, average=name.lower())[:3]
        assert list(map(float, cells)) == rates(*figures)


def test_with_costs_the_dearest_mistake_is_named_and_the_model_is_set_against_one_answer():
    page = shown("multiclass", FRAME, cost_matrix=by_name(COSTS), volume=6000)
    costs = COSTS[TRUTH, DECIDED]
    assert_total(page.numbers("It costs about # per month.*?: # to #"), costs, 6000)
    actual, decided = largest_mistake(MATRIX * COSTS)
    assert f"dearest mistake is “{CLASSES[actual]}” taken for “{CLASSES[decided]}”" in page.text
    assert cells_of(page.traces("Cost of each confusion")) == approx(10 * MATRIX * COSTS)
    always = COSTS[TRUTH].sum(axis=0).argmin()
    loss = page.numbers(f"does not pay: always answering “{CLASSES[always]}” costs about # less.*?: # to #")
    assert_total(loss, costs - COSTS[TRUTH, always], 6000)


@pytest.mark.parametrize("choose", [None, "cost"])
def test_both_ways_to_decide_are_priced_and_the_one_in_use_is_marked(choose):
    page = shown("multiclass", FRAME, cost_matrix=by_name(COSTS), choose=choose)
    ways = {"The model's own class": DECIDED, "Least expected cost": (PROBABILITIES @ COSTS).argmin(axis=1)}
    for (name, decided), row in zip(ways.items(), page.table("Decide by")[1:], strict=True):
        assert row[0].startswith(name)
        assert [numbers_of(cell)[0] for cell in row[1:]] == amounts(
            (decided == TRUTH).mean(), COSTS[TRUTH, decided].mean()
        )
    [marked] = [name for name, columns in page.bold("Decide by").items() if columns]
    assert marked.startswith("Least") == (choose == "cost")
    assert ("decided by its least expected cost" in page.text) == (choose == "cost")


def test_a_saving_within_chance_is_doubted():
    costs = np.array([[0, 1, 1], [7, 0, 1], [1, 1, 0]])
    claim = shown("multiclass", FRAME.head(60), cost_matrix=by_name(costs)).paragraph("less than always answering")
    assert numbers_in(claim, "answering.*: # to")[0] < 0
    assert "may be no saving" in claim


def test_the_coverage_table_is_that_of_the_rows_above_each_confidence():
    for row in shown("multiclass", FRAME).table("Least confidence")[1:]:
        confidence, coverage, *accuracy, handed_over = numbers_of(" ".join(row))
        right = (TRUTH == DECIDED)[PROBABILITIES.max(axis=1) >= confidence]
        assert [coverage] == percents(len(right) / 600)
        assert accuracy == rates(right.mean(), *wilson(right.sum(), len(right)))
        assert handed_over == 600 - len(right)


def test_the_multilabel_answer_counts_whole_rows_and_single_labels():
    visitor = visitor_with(TAGGED, thresholds={"law": 0.6})
    page = visitor.page("multilabel")
    right = (TAGS == FLAGGED).all(axis=1)
    claim = page.numbers("#% of rows have all 3 labels right, and #% of single")
    assert claim == percents(right.mean(), (TAGS != FLAGGED).mean())
    assert f"weakest is “{LABELS[metrics.f1_score(TAGS, FLAGGED, average=None).argmin()]}”" in page.text
    assert [float(row[1]) for row in page.table("Support")[1:]] == [0.5, 0.6, 0.5]
    assert visitor.page("report").numbers("expect #% to #% to have every") == percents(*wilson(right.sum(), 200))


def test_chosen_label_thresholds_are_expected_to_do_worse_on_new_rows():
    visitor = visitor_with(TAGGED, choose="cost")
    page = visitor.page("multilabel")
    flagged = TAGGED.filter(like="score").to_numpy() >= [float(row[1]) for row in page.table("Support")[1:]]
    own = page.numbers("own rows.*? #% of rows have .*? and #% of single")
    assert own == percents((flagged == TAGS).all(axis=1).mean(), (flagged != TAGS).mean())
    new = page.numbers("On new rows.*? #% of single")
    estimate = visitor.results()["models"][0]["new_data"]["metrics"]
    assert new == percents(estimate["hamming_loss"])
    assert new[0] > own[1]
    assert page.stat("Hamming") == rates(estimate["hamming_loss"])
    assert "flatters" in visitor.page("report").text


def test_only_the_rare_classes_are_called_rough():
    frame = FRAME.drop(FRAME.index[FRAME.label == "dog"][10:])
    assert re.findall("“(.*?)”", shown("report", frame).paragraph("are rough")) == ["dog"]


def test_a_cost_below_zero_lies_within_its_interval():
    page = shown("multiclass", FRAME, cost_matrix=by_name(1 - 6 * np.eye(3)))
    cost, low, high = page.numbers("It costs about # per 600 rows.*?: # to #")
    assert cost == approx(np.where(TRUTH == DECIDED, -5, 1).sum(), rel=0.05)
    assert low < cost < high < 0


def test_a_class_that_is_mostly_missed_is_a_worry_and_one_that_is_mostly_found_is_not():
    is_fox = FRAME.label == "fox"
    predicted = FRAME.label.mask(is_fox & (FRAME.index % 4 > 0), "cat")
    page = shown("report", FRAME[["label"]].assign(predicted=predicted))
    assert page.numbers("finds only #% of the “fox” cases") == percents((predicted[is_fox] == "fox").mean())
    assert "finds only" not in shown("report", FRAME).text


def test_the_curves_say_so_when_only_the_weakest_classes_are_drawn():
    random = np.random.default_rng(0)
    truth = np.arange(360) % 12
    scores = random.random((360, 12)) + 0.3 * np.eye(12)[truth]
    many = pd.DataFrame(scores / scores.sum(axis=1, keepdims=True)).add_prefix("prob_").assign(label=truth)
    assert shown("multiclass", many).numbers("The # with the lowest F1 are shown") == [10]
    assert "lowest F1 are shown" not in shown("multiclass", FRAME).text
