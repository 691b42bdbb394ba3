"""What a user sees of unevenly labelled rows: the warning, its correction, and the estimates after it."""

import html
import re
import shlex
from functools import cache

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from pytest import approx

import cutline
from cutline.cli.group import cutline as command
from cutline.text.messages import CutlineError
from tests.data import SAMPLES, binary_frame
from tests.screen import Page, Visitor, cells_of, csv, numbers_in, numbers_of

POSTS = SAMPLES / "synthetic_posts.csv"
WARNING = "describe the labelled rows alone"
ASSUMPTION = "rows labelled at random"


def around(visitor, page="explore"):
    """What stands above the page."""
    return Page(visitor.page(page).bar)


def posts():
    return Visitor().do("sample", "synthetic_posts", "en")


def recall(visitor):
    return visitor.results()["models"][0]["metrics"]["recall"]


@cache
def thinned(name, truth, by):
    """A sample in which a tenth of the rows is all labelled and the rest seldom, with the true weights."""
    frame = pd.read_csv(SAMPLES / f"{name}.csv").head(4000)
    score = frame.filter(like=by).max(axis=1)
    is_hot = score > score.quantile(0.9)
    chance = np.where(is_hot, 1, 0.13)
    is_labelled = np.random.default_rng(0).random(len(frame)) < chance
    frame = frame.assign(queue=np.where(is_hot, "hot", "cold"))
    weighted = frame.assign(sampling_weight=1 / chance)[is_labelled]
    return frame.assign(**{truth: frame[truth].astype(str).where(is_labelled)}), weighted


def weighted_fraud(column="sampling_weight"):
    _, weighted = thinned("synthetic_fraud", "actual", "model_b")
    return Visitor().upload(csv(weighted.rename(columns={"sampling_weight": column})))


def test_every_page_warns_once_until_one_click_corrects_and_another_undoes():
    visitor = posts()
    for name in visitor.pages:
        assert around(visitor, name).text.count(WARNING) == 1, name
        assert name == "report" or WARNING not in visitor.page(name).text, name
    flattered = recall(visitor)

    visitor.press(around(visitor).button("Correct for it by “score”"))
    for name in visitor.pages:
        above = around(visitor, name).text
        assert ASSUMPTION in above, name
        assert WARNING not in above, name
    assert (flattered, recall(visitor)) == approx((0.80, 0.41), abs=0.005)
    assert not visitor.page("explore").styled("warning") + visitor.page("data").styled("warning")

    visitor.press(around(visitor).button("Undo"))
    assert recall(visitor) == flattered
    assert WARNING in around(visitor).text


def test_the_offer_is_the_model_that_picked_the_rows_and_the_page_to_sign_refuses_for_the_other_too():
    frame, _ = thinned("synthetic_fraud", "actual", "model_b")
    visitor = Visitor().upload(csv(frame)).set(cost_fn=10, model="model_a")
    assert around(visitor).button("Correct for it").value == "model_b"
    page = visitor.page("report")
    assert page.styled("lead")[0].startswith("Do not sign")
    assert WARNING in page.styled("warning")[0]


def test_the_report_says_what_is_assumed_and_its_command_and_the_settings_file_correct_again():
    visitor = posts().set(labelled_by="score")
    report = visitor.report()
    assert not report.styled("lead")[0].startswith("Do not sign")
    assert report.text.index(ASSUMPTION) < report.text.index("How sure")
    assert "--labelled-by score" in report.paragraph("^cutline report")
    assert "Horvitz" in report.text
    assert "linearised" in report.text
    assert not re.search("(?i)cluster|fractional|DeLong et al", report.text)
    cells = [report.numbers(rf"\({cell}\) #")[0] for cell in ("TP", "FP", "FN", "TN")]
    assert cells == [279, 101, 402, 5218]

    again = Visitor().upload_settings(visitor.saved_settings("keep")).upload(POSTS.read_bytes())
    assert recall(again) == recall(visitor)


def test_the_next_upload_is_not_corrected_and_a_fully_labelled_one_has_no_such_controls():
    visitor = Visitor().upload(POSTS.read_bytes()).set(labelled_by="score", cost_fn=3)
    assert {"labelled_by"} <= {control.name for control in around(visitor).controls}
    visitor.upload(csv(pd.read_csv(POSTS).dropna()))
    assert visitor.workspace.settings.cost_fn == 3
    assert visitor.results()["sampling"] is None
    for fair in (visitor, Visitor().upload(csv(binary_frame()))):
        assert not {"labelled_by", "sampling_weight"} & {control.name for control in around(fair).controls}
        assert not around(fair).styled("warning")
        assert not around(fair).styled("info")


def test_a_refused_correction_leaves_the_one_in_force():
    frame = pd.read_csv(POSTS)
    visitor = Visitor().upload(csv(frame.assign(seen=np.where(frame.actual.isna(), "never", "once"))))
    visitor.set(labelled_by="score")
    with pytest.raises(CutlineError, match="Recall cannot be known"):
        visitor.set(labelled_by="seen")
    assert around(visitor).control("set", "labelled_by").value == "score"


def test_where_only_alarms_have_labels_nothing_is_offered():
    frame = pd.read_csv(POSTS)
    above = around(Visitor().upload(csv(frame.assign(actual=frame.actual.where(frame.score >= 0.5)))), "decide")
    assert "Recall cannot be known" in above.text
    assert "Correct for it" not in above.text
    assert "choose it under" not in above.text


@pytest.mark.parametrize("column", ["ipw", "weight"])
def test_a_likely_sampling_weight_is_one_click_from_use(column):
    visitor = weighted_fraud(column)
    assert visitor.results()["sampling"] is None
    if column == "weight":  # taken as counts, its fractions point to the other meaning
        visitor.do("role", column, "weight")
    visitor.press(visitor.page("explore").button("as a sampling weight"))
    assert visitor.results()["models"] == weighted_fraud().results()["models"]
    assert visitor.page("data").control("role", column).value == "sampling_weight"
    visitor.press(around(visitor).button("Undo"))
    assert visitor.results()["sampling"] is None


def test_the_weight_that_needs_no_asking_can_be_turned_off_and_on():
    visitor = weighted_fraud()
    visitor.press(around(visitor).button("Undo"))
    assert visitor.results()["sampling"] is None
    assert "sampling_weight" in around(visitor).control("set", "sampling_weight").options
    assert visitor.set(sampling_weight="sampling_weight").results()["sampling"]
    assert visitor.do("role", "sampling_weight", "ignore").results()["sampling"] is None


def test_estimated_counts_are_whole_and_sum_to_all_rows():
    visitor = posts().set(labelled_by="score", group="forum")
    segments = visitor.page("segments")
    for page, heading in ((segments, "^forum"), (visitor.page("calibration"), "estimated")):
        header, *rows = page.table(heading)
        sizes = [numbers_of(row[header.index("Rows (estimated)")])[0] for row in rows]
        assert sum(sizes) == 6000
        assert all(size.is_integer() for size in sizes)
    assert segments.numbers("Only labelled rows can be listed: # are shown, of an estimated #") == [25, 402]
    assert visitor.page("explore").explorer["isEstimated"]


def test_classes_are_counted_in_estimates_but_judged_by_the_rows_that_were_seen():
    frame, weighted = thinned("digits", "label", "prob_")
    visitor = Visitor().upload(csv(frame))
    assert "choose it under “Rows”" in around(visitor, "multiclass").text
    page = visitor.set(labelled_by="queue").page("multiclass")
    matrix = cells_of(page.traces("Confusion matrix"))
    assert matrix.sum() == len(frame)
    assert (matrix % 1 == 0).all()
    assert "too few cases" in visitor.page("report").text

    *_, everything = page.table("(?i)confidence")
    intervals = visitor.results()["models"][0]["intervals"]
    assert numbers_of(everything[2])[1:] == approx(list(intervals["accuracy"].values()), abs=0.001)
    assert numbers_in(around(visitor, "multiclass").text, "The # labels") == [len(weighted)]


def test_a_few_heavy_rows_are_still_few():
    frame = pd.read_csv(SAMPLES / "diabetes.csv").head(12).assign(sampling_weight=50.5)
    assert "only 12 rows" in Visitor().upload(csv(frame)).page("report").text


def test_the_terminal_starts_with_the_warning_and_an_option_that_works(tmp_path):
    path = tmp_path / "posts.csv"
    pd.read_csv(POSTS).rename(columns={"score": "spam score"}).to_csv(path, index=False)

    def first_line(*options):
        return CliRunner().invoke(command, ["evaluate", str(path), *options]).output.splitlines()[0]

    warning, option = first_line().split("To correct for it, add ")
    assert WARNING in warning
    assert ASSUMPTION in first_line(*shlex.split(option))


def test_the_notebook_warns_before_the_explorer_and_names_the_argument():
    cell = html.unescape(html.unescape(cutline.evaluate(POSTS)._repr_html_()))
    assert "add labelled_by='score'" in cell
    assert cell.count(WARNING) == 1
    assert ASSUMPTION in " ".join(str(cutline.evaluate(POSTS, labelled_by="score")).split())


def test_with_a_file_for_each_model_the_scores_that_are_offered_correct_as_in_one_file():
    frame, _ = thinned("synthetic_fraud", "actual", "model_b")
    frame = frame.assign(id=frame.index, model_b=frame.model_b.round(1))
    frame.loc[frame.actual.isna().idxmax(), "model_b"] = 0.05  # as a stratum of its own, it would have no label
    files = {
        f"{name}.csv": frame[["id", "actual", name]].rename(columns={name: "score"}) for name in ("model_a", "model_b")
    }
    apart = Visitor().upload_each(files)
    assert apart.page("explore").control("set", "labelled_by").options[1:3] == ("model_a", "model_b")
    together = Visitor().upload(csv(frame[["actual", "model_a", "model_b"]]))
    assert recall(apart.set(labelled_by="model_b")) == recall(together.set(labelled_by="model_b"))
