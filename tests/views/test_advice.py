"""What the advice claims, and what its button does."""

import json
import re

import numpy as np
import pytest
from pytest import approx

from cutline.outputs.terminal import evaluation_text
from cutline.text import LANGUAGES, Translator
from cutline.text.glossary import metric_name
from cutline.views.methods import methods
from cutline.views.rules.advice import action_sentence, advice_sentence
from cutline.views.summary import metric_keys
from tests import tables
from tests.screen import Visitor, csv, numbers_in, shown, text_of, visitor_with
from tests.views.oracles import row_costs

ENGLISH = Translator("en")
FRAME = tables.one_model(2000)
FEW = tables.one_model(60)
SPLIT = FRAME.assign(split=np.resize(["validation", "test"], 2000))
TEST = SPLIT[SPLIT.split == "test"]


def rule_of(page):
    return page.numbers("is # or more")[0]


def offers(page):
    return [control for control in page.controls if control.action == "advice"]


def found_by(visitor):
    return re.search(r'data-action="goal".*?<option value="(\w*)" selected', visitor.page("decide").bar, re.S)[1]


def test_a_poor_rule_is_changed_for_the_saving_that_the_test_rows_show():
    page = shown("decide", SPLIT, threshold=0.8, cost_fn=4, volume=5000)
    new = rule_of(page)
    assert page.numbers("Change to #: .*? beats # on the “validation” rows") == [new, 0.8]
    saving, low, high = page.numbers(r"Against 0.8, that saves about # per month \(95% interval: # to #")
    expected = 5000 * (row_costs(TEST, 0.8, 4) - row_costs(TEST, new, 4)).mean()
    assert saving == approx(expected, rel=0.05)
    assert 0 < low < expected < high
    assert page.numbers("in force is still #") == [0.8]


@pytest.mark.parametrize(("frame", "words"), [(FRAME, "Keep 0.2: it is sound"), (FEW, "too few to rule one out")])
def test_a_rule_that_nothing_beats_is_left_alone_and_only_many_rows_call_it_sound(frame, words):
    page = shown("decide", frame, threshold=0.2, cost_fn=4)
    assert rule_of(page) == 0.2
    assert words in page.text
    assert not offers(page)


@pytest.mark.parametrize(
    ("threshold", "words"),
    [(0.3, "a miss costs about 2.3 false alarms"), (0.8, "a false alarm costs about 4 misses"), (0.5, "the same")],
)
def test_without_costs_a_cut_off_is_explained_and_not_overruled(threshold, words):
    random = np.random.default_rng(0)
    risk = random.random(len(FRAME))
    page = shown("decide", FRAME.assign(score=risk, label=(random.random(len(risk)) < risk) * 1), threshold=threshold)
    assert rule_of(page) == threshold
    assert words in page.paragraph("It is right if")
    assert not offers(page)


def test_a_saving_that_could_be_chance_is_not_claimed():
    page = shown("decide", tables.one_model(), cost_fn=4)
    assert "Any saving against 0.5 could be chance" in page.text
    assert "that saves" not in page.text


def test_a_rule_that_is_better_beyond_chance_is_not_also_put_down_to_chance():
    advice = shown("decide", tables.one_model(300, 3), threshold=0.4, cost_fn=4).paragraph("beyond chance")
    assert "could be chance" not in advice
    assert "gain on new cases is not sure" in advice


def test_a_rule_that_was_only_moved_into_a_limit_is_not_said_to_make_the_fewest_mistakes():
    visitor = visitor_with(tables.one_model(), threshold=0.9, min_recall=0.3, recommend=True)
    result = visitor.workspace.binary
    assert result.measured.cost_per_row > 1.2 * result.least_cost
    text = visitor.report().text
    assert not re.search("for (the )?fewest mistakes|averag\\w+ over resamples", text)
    assert text.count("moved until it met") == 2  # how sure it is, and the methods


@pytest.mark.parametrize(
    ("agreed", "words"),
    [
        ({"min_recall": 0.95}, "breaks a limit: recall of at least 95%"),
        ({"require": ["recall>=0.95"]}, "fails “rec"),
    ],
)
def test_a_forced_change_names_its_cause_and_what_it_costs(agreed, words):
    page = shown("decide", SPLIT, threshold=0.5, cost_fp=2, **agreed)
    assert f"because 0.5 {words}" in page.text
    more = (row_costs(TEST, rule_of(page), alarm=2) - row_costs(TEST, 0.5, alarm=2)).sum()
    assert page.numbers("Against 0.5, that costs about # more per 1,000 rows") == approx([more], rel=0.1)


def test_requirements_that_conflict_are_named_once():
    page = shown("decide", FRAME, cost_fn=4, require=["recall>=0.95", "precision>=0.9"])
    assert page.text.count("“recall>=0.95”, “precision>=0.9” together") == 1


def test_a_plain_file_is_not_urged_to_leave_the_default_and_has_little_to_read():
    page = shown("decide", tables.one_model(2000, 1).assign(score=lambda frame: frame.score.round(1)))
    assert "Stay with 0.5" in page.text
    assert not offers(page)
    without_menus = re.sub(r'<details class="cl-downloads.*?</details>', "", page.html, flags=re.S)
    unopened = re.sub(r"</summary>.*?</details>", "", without_menus, flags=re.S)
    assert len(text_of(unopened).split()) < 120


@pytest.mark.parametrize("options", [{}, {"volume": 26_540}, {"volume": 30, "prevalence": 0.1}, {"max_flagged": 0.1}])
def test_the_numbers_of_a_sentence_add_up(options):
    page = shown("decide", FRAME, **options)
    caught, positives, missed, alarms = page.numbers("# of the # .*?misses # and raises # false")
    assert caught + missed == approx(positives)
    assert page.numbers("(?:about |: )# mistakes? in all") == approx([missed + alarms])
    if caught > alarms:
        assert page.numbers("That is (?:about )?# fewer") == approx([caught - alarms])


def test_the_rule_follows_the_settings_from_the_button_until_it_is_moved():
    visitor = visitor_with(FRAME, cost_fn=4)
    page = visitor.page("decide")
    visitor.press(page.button("Use this threshold"))
    assert (visitor.workspace.binary.rule.value, found_by(visitor)) == (rule_of(page), "recommended")
    assert not offers(visitor.page("decide"))
    assert "optimism" in methods(visitor.workspace.evaluation, ENGLISH)
    assert visitor.set(cost_fn=12).workspace.binary.rule.value < rule_of(page)
    visitor.do("threshold", "score", "0.9").set(cost_fn=4)
    assert (visitor.workspace.binary.rule.value, found_by(visitor)) == (0.9, "given")
    assert visitor.do("goal", "score", "recommended").workspace.binary.rule.value == rule_of(page)


def test_a_saved_or_carried_rule_is_the_recommended_one_as_a_given_one():
    visitor = visitor_with(FRAME, cost_fn=4, recommend=True)
    threshold = rule_of(visitor.page("decide"))
    saved = json.loads(visitor.saved_settings("keep"))["settings"]
    assert (float(saved["thresholds"]["score"]), saved.get("recommend", False)) == (threshold, False)
    rule = visitor.upload(csv(tables.one_model(500, 3))).workspace.binary.rule
    assert (rule.value, rule.origin) == (threshold, "given")


def test_the_screens_goal_is_the_one_advised_and_adopted():
    document = {"format": "cutline-settings", "version": 2, "screen": {"goal": "youden"}}
    visitor = Visitor().upload_settings(json.dumps(document).encode()).upload(csv(FRAME))
    page = visitor.page("decide")
    assert "highest Youden" in page.text
    assert visitor.press(page.button("Use this")).workspace.binary.rule.value == rule_of(page)


def test_one_labels_advice_leaves_the_others_and_the_pages_advice_sets_all():
    visitor = visitor_with(tables.multilabel(600), cost_fn=9)
    page = visitor.page("decide")
    first, *others = visitor.press(page.button("Use this")).workspace.evaluation.leading.rule.labels
    assert (first.value, {other.value for other in others}) == (rule_of(page), {0.5})
    page = visitor.page("multilabel")
    _, *others = visitor.press(page.button("Follow")).workspace.evaluation.leading.rule.labels
    for rule in others:
        assert numbers_in(page.paragraph("Set these"), f"“{rule.ranking.positive}” #") == [rule.value]
    assert not offers(visitor.page("multilabel"))


def test_a_shift_is_advised_only_with_costs_and_the_advice_ends_with_them():
    visitor = visitor_with(tables.regression(400, bias=3))
    assert "ground to change" not in visitor.page("regression").text
    page = visitor.set(cost_over=4).page("regression")
    [shift] = page.numbers("Use a shift of #")
    result = visitor.press(page.button("Follow")).workspace.evaluation.leading
    assert result.rule.value == shift < 0
    assert numbers_in(action_sentence(result, ENGLISH), "Subtract # from") == [-shift]
    assert not visitor.set(cost_over="", cost_under="").workspace.settings.recommend


def test_classes_are_decided_by_cost_from_the_button_until_the_choice_is_made_by_hand():
    visitor = visitor_with(tables.multiclass(600))
    assert not offers(visitor.page("multiclass"))
    page = visitor.do("matrix", "0 1", "40").page("multiclass")
    assert "Use the class of the least expected cost" in page.text
    assert visitor.press(page.button("Follow")).workspace.evaluation.leading.rule.by_cost
    assert not visitor.set(choose="").workspace.evaluation.leading.rule.by_cost


@pytest.mark.parametrize(
    ("threshold", "sentence"),
    [(0.13, "Send an offer when “score” is 0.13 or more."), ("none", "Do not send an offer in any case.")],
)
def test_the_action_is_in_the_users_words(threshold, sentence):
    result = visitor_with(FRAME, threshold=threshold, action="send an offer").workspace.binary
    assert action_sentence(result, ENGLISH) == sentence


def test_a_band_is_named_by_both_ends():
    visitor = visitor_with(FRAME, threshold=0.95, review_from=0.9, cost_review=0.2, cost_fn=4)
    page = visitor.page("decide")
    assert page.numbers("in force is still # with review from #") == [0.95, 0.9]
    ends = page.numbers("Change to # with review from #")
    assert visitor.press(page.button("Use this")).workspace.binary.rule.ends == ends


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("frame", [FRAME, tables.multiclass(), tables.multilabel(), tables.regression()])
def test_the_terminal_opens_with_the_advice_and_drops_no_metric(frame, language):
    t = Translator(language, has_costs=False)
    evaluation = visitor_with(frame, recommend=True).workspace.evaluation
    text = evaluation_text(evaluation, t)
    if evaluation.settings.recommend and evaluation.data.task in ("binary", "multilabel"):
        assert text.splitlines()[:2] == [action_sentence(evaluation.leading, t), advice_sentence(evaluation.leading, t)]
    assert 0 < text.index(t("terminal.main")) < text.index(t("terminal.reading"))
    for key in metric_keys(evaluation):
        assert metric_name(key, t) in text


def test_the_nearest_threshold_to_conflicting_limits_is_not_called_a_recommendation():
    page = shown("decide", FRAME, min_recall=0.99, max_flagged=0.05)
    assert [offer.label for offer in offers(page)] == ["Use it anyway"]
    assert "This is a recommendation" not in page.text


def test_a_limit_that_no_requirement_repeats_has_its_line_in_the_terminal():
    evaluation = visitor_with(FRAME, threshold=0.9, min_recall=0.9).workspace.evaluation
    assert re.search("Recall at least 90%.*✗", evaluation_text(evaluation, ENGLISH))


def test_a_promise_that_the_test_rows_just_miss_is_not_stated_beside_their_failure():
    options = {"choose": "cost", "min_recall": 0.9, "confidence": 0.95}
    threshold = visitor_with(SPLIT, **options).results()["models"][0]["metrics"]["threshold"]
    positives = TEST[TEST.label == 1].score.nsmallest(int(0.11 * TEST.label.sum()))
    frame = SPLIT.assign(score=SPLIT.score.mask(SPLIT.index.isin(positives.index), threshold / 2))
    text = shown("report", frame, **options).text
    assert re.search("Recall at least 90% [^✓]*✗", text)
    assert "the “test” rows fall short" in text
    assert not re.search("With 95% confidence[^.]*at least 90%", text)


@pytest.mark.parametrize("goal", ["", "f1"])
@pytest.mark.parametrize("frame", [tables.multilabel(), tables.multiclass()], ids=["label", "class"])
def test_one_label_or_class_has_the_same_figures_once_its_advice_is_followed(frame, goal):
    visitor = visitor_with(frame, cost_fn=4)
    workspace = visitor.workspace
    name = workspace.binary.ranking.name
    advised = visitor.do("goal", name, goal).workspace.recommendation
    followed = visitor.do("advice", name).workspace.binary
    assert (followed.rule.value, followed.rule.origin) == (advised.rule.value, "recommended")
    assert followed.projection.cost == workspace.recommendation.projection.cost == advised.projection.cost
    assert advised.projection.cost > advised.projection.on_own_rows.cost
    assert found_by(visitor) == "recommended"
    saved = workspace.settings_to_save
    assert (saved.thresholds, saved.goals) == ({name: advised.rule.value}, {})
    assert visitor.do("goal", name, "given").workspace.binary.rule == advised.rule.as_given
    assert visitor.do("threshold", name, "0.9").workspace.binary.rule.value == 0.9


def test_a_threshold_that_comes_out_at_the_default_is_not_compared_with_itself():
    result = visitor_with(tables.multilabel(), cost_fn=4).workspace.binary
    assert advice_sentence(result, ENGLISH) == "Use 0.5, for the lowest cost."


def test_moving_one_label_leaves_the_others_recommended():
    visitor = visitor_with(tables.multilabel(), cost_fn=4, recommend=True)
    _, *before = visitor.workspace.evaluation.leading.every_label
    moved, *after = visitor.do("threshold", "art", "0.9").workspace.evaluation.leading.every_label
    assert (moved.rule.value, moved.rule.origin) == (0.9, "given")
    assert [label.new_data.metrics["cost_per_row"] for label in after] == [
        label.new_data.metrics["cost_per_row"] for label in before
    ]


def test_one_labels_advice_meets_its_requirement_in_every_fold():
    frame = tables.multilabel().assign(fold=np.arange(200) % 4)
    goals = {"art": "recommended", "law": "f1"}
    result = visitor_with(frame, goals=goals, require=("recall[art]>=0.95",)).workspace.evaluation.leading
    assert result.every_label[0].measured.point.recall >= 0.95
    assert {fold.rule.labels[0].value for fold in result.folds} == {result.rule.labels[0].value}


def test_labels_whose_limits_conflict_get_only_stopgaps_wherever_the_advice_stands():
    visitor = visitor_with(tables.multilabel(), min_recall=0.99, max_flagged=0.05, recommend=True)
    terminal = evaluation_text(visitor.workspace.evaluation, ENGLISH)
    for text in (visitor.page("multilabel").text, visitor.page("report").text, terminal):
        assert "so these are only stopgaps: “art”" in text
        assert "Set these" not in text


def test_decide_says_that_the_advice_leaves_the_baseline_aside():
    visitor = visitor_with(tables.two_models(), baseline="score_old", require=("recall>=baseline",), cost_fn=4)
    assert "agreed in mind" not in visitor.page("decide").text
    assert visitor.page("decide").text.count("what depends on the baseline: “recall>=baseline”") == 1
    assert "depends on the baseline" not in visitor.set(require="auc>=baseline").page("decide").text


DEAR_CATS = {
    true: {other: (true != other) * (40 if true == "cat" else 1) for other in tables.CLASSES} for true in tables.CLASSES
}
PRICED = {
    "multiclass": (tables.multiclass(), {"cost_matrix": DEAR_CATS}),
    "regression": (tables.regression()[["actual", "pred_new"]], {"cost_under": 20}),
}


@pytest.mark.parametrize(
    ("task", "rule"), [("multiclass", "accuracy>=0.65"), ("multiclass", "recall[dog]>=0.5"), ("regression", "mae<=4")]
)
def test_a_cheaper_rule_that_would_fail_a_requirement_is_not_advised(task, rule):
    frame, costs = PRICED[task]
    result = visitor_with(frame, **costs, require=(rule,), recommend=True).workspace.evaluation.leading
    assert result.rule == result.advice.current
    assert re.match(f"Keep .* would fail “{re.escape(rule)}”.$", advice_sentence(result, ENGLISH))


@pytest.mark.parametrize(("task", "rule"), [("multiclass", "accuracy>=0.99"), ("regression", "mae<=1")])
def test_advice_that_fails_a_requirement_as_the_rule_in_use_does_says_so(task, rule):
    frame, costs = PRICED[task]
    visitor = visitor_with(frame, **costs, require=(rule,), recommend=True)
    terminal = evaluation_text(visitor.workspace.evaluation, ENGLISH)
    for text in (visitor.page(task).text, visitor.page("report").text, terminal):
        assert re.search(f"(advised rule fails|shifted, the predictions fail) “{rule}”", text)
    assert visitor.results()["models"][0]["recommendation"]["fails"] == [rule]


def test_the_page_to_sign_tells_of_a_requirement_that_only_the_unshifted_predictions_meet():
    frame, costs = PRICED["regression"]
    assert "Once shifted, the predictions fail “mae<=4”" in shown("report", frame, **costs, require=("mae<=4",)).text


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"threshold": 0.95}, "is 0.95 or more."),
        ({"threshold": 0.05}, "is 0.05 or more."),
        ({"threshold": 0.97, "review_from": 0.95, "cost_review": 0.2}, "review when “score” is 0.95 or more"),
        ({"threshold": 0.5, "review_from": 0.05, "cost_review": 0.2}, "review when “score” is 0.05 or more"),
    ],
)
def test_a_given_threshold_beyond_every_score_is_said_as_its_sql_decides(options, words):
    result = visitor_with(FEW.assign(score=FEW.score.clip(0.1, 0.9)), **options).workspace.binary
    assert words in action_sentence(result, ENGLISH)
