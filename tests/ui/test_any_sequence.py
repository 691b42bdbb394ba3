"""Whatever a visitor did before, the same files, saved settings and selection give the same pages and numbers."""

import json
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from difflib import unified_diff
from itertools import cycle
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import Phase, note, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from pytest import approx

from cutline import CutlineError
from cutline.cli.group import cutline as command
from cutline.text import Translator
from tests import tables
from tests.data import SAMPLES
from tests.screen import Visitor, csv

ROWS = 120
CARRIED_OVER = re.compile(r'<p[^>]*>[^<]*</p>\s*<span[^>]*data-key="afresh.*?</span>', re.S)


@dataclass(frozen=True)
class Files:
    name: str
    predictions: bytes
    truth: bytes | None = None


def files_of(kind, month):
    """Files of one kind have the same columns, as this month's and next month's do."""
    binary = tables.two_models(ROWS, month)
    name = f"{kind}-{month}.csv"
    if kind == "truth_file":
        binary.insert(0, "id", [f"case-{row}" for row in range(ROWS)])
        return Files(name, csv(binary[["id", "score_old", "score_new"]]), csv(binary[["id", "label"]]))
    frames = {
        "binary": binary.assign(amount=np.arange(ROWS) % 17 + 1.5),
        "low_is_positive": binary.assign(score_old=1 - binary.score_old, score_new=1 - binary.score_new),
        "split": binary.assign(split=np.resize(["validation", "test"], ROWS)),
        "multiclass": tables.multiclass(ROWS, month, ("old_", "new_")),
        "multilabel": tables.multilabel(ROWS, month, with_predicted=True),
        "regression": tables.regression(ROWS, month, bias=3 - 6 * month),
    }
    return Files(name, csv(frames[kind]))


KINDS = ("binary", "low_is_positive", "truth_file", "split", "multiclass", "multilabel", "regression")
# The controls that an answer depends on most, by their names or actions.
MAIN_CONTROLS = (
    ("threshold",),
    ("goal", "choose"),
    ("advice",),
    ("cost_fn", "cost_under", "matrix"),
    ("focus",),
    ("model",),
    ("recalibrate",),
    ("select",),
    ("afresh",),
)
ANY_CONTROL = ()
TYPED = {
    "threshold": ["0.76", "0.3", "", "none"],
    "cost_fn": ["20", "4", "1"],
    "cost_review": ["0.3", ""],
    "min_recall": ["90", "", "150"],
    "min_precision": ["95", ""],
    "max_flagged": ["20", ""],
    "max_flagged_count": ["30", ""],
    "confidence": ["90", ""],
    "prevalence": ["5", ""],
    "volume": ["5000", ""],
    "at": ["0.2 0.35", "0,2", ""],
    "require": ["accuracy >= 0.6", "mae <= 5", "", "nonsense"],
}
OTHER_TYPED = ["3", "0.5", ""]
# These need a file or a text, or open other data, and have rules of their own.
NOT_PICKED = ("", "download", "upload", "paste", "sample", "remove_truth")
# For a chosen rule, the JSON gives these at the score that it was chosen at, before it is cut to a few digits.
OF_THE_EXACT_SCORE = ("threshold", "net_benefit", "best_shift")
# These judge a fitted recalibration by cross-fitting, and a saved one as it stands.
CROSS_FITTED = ("brier", "log_loss", "observed_over_expected", "calibration_slope", "calibration_in_the_large")


def upload(visitor, files):
    visitor.upload(files.predictions, files.name)
    if files.truth:
        assert visitor.is_asked, "Predictions without a truth were joined to an earlier file's"
        visitor.upload_truth(files.truth)
    return visitor


def reading_of(visitor):
    """The roles, without the names that a visitor chose to show."""
    return {role: value for role, value in visitor.results()["roles"].items() if role != "names"}


def comparable(markup):
    """The lines of a page, without those that are meant to tell how the visitor came by the data and the settings."""
    markup = re.sub(r"<a [^>]*data=.*?</a>", "", markup)
    markup = CARRIED_OVER.sub("", markup)
    markup = markup.replace(f'<p class="cl-warning">{Translator("en")("note.chosen_again")}</p>', "")
    lines = re.sub(r"</?div[^>]*>", "", markup).splitlines()
    return [line.strip() for line in lines if line.strip()]


def assert_same(ours, fresh, what):
    difference = [line[:400] for line in unified_diff(fresh, ours, "fresh", "ours", n=0, lineterm="")]
    assert not difference, "\n".join([f"{what} depends on what was done before", *difference[:20]])


def lines_of(value):
    return json.dumps(value, indent=0, ensure_ascii=False).splitlines()


def assert_same_page(ours, fresh, name):
    if name == "data":  # it says why each column has its role, and a saved role is no guess
        assert ours.paragraph("^Task") == fresh.paragraph("^Task")
        return
    assert_same(comparable(ours.bar), comparable(fresh.bar), f"The bar on {name}")
    assert_same(comparable(ours.html), comparable(fresh.html), name)
    if ours.explorer != fresh.explorer:
        payloads = [{**page.explorer, "identity": "", "version": 0} for page in (ours, fresh)]
        if payloads[0] != payloads[1]:
            assert_same(*map(lines_of, payloads), "The explorer")


def run_command(files, saved):
    with TemporaryDirectory() as folder:
        predictions = Path(folder, files.name)
        predictions.write_bytes(files.predictions)
        settings_file = Path(folder, "settings.json")
        settings_file.write_bytes(saved)
        arguments = ["evaluate", str(predictions), "--settings", str(settings_file), "--json"]
        if files.truth:
            truth = Path(folder, "truth.csv")
            truth.write_bytes(files.truth)
            arguments += ["--truth-file", str(truth)]
        return CliRunner().invoke(command, arguments, catch_exceptions=False)


class Visit(RuleBasedStateMachine):
    """After each step the visitor looks at every page, so that whatever a page keeps is there for the next."""

    def __init__(self, first_kind):
        super().__init__()
        self.first_kind = first_kind
        self.visitor = Visitor()
        self.files_by_id = {}
        self.pages = {}

    @property
    def files(self):
        return self.files_by_id[self.visitor.data_id]

    def do(self, action, name="", value=""):
        """A refusal, or a question that is dismissed, must leave no trace either."""
        note(f"    do({action!r}, {name!r}, {value!r})")
        files = self.files
        with suppress(CutlineError):
            self.visitor.do(action, name, value)
        if self.visitor.is_asked:
            self.visitor.do("discard")
        self.files_by_id[self.visitor.data_id] = files

    def use(self, control):
        if control.kind in ("button", "radio"):
            values = [control.value]
        elif control.kind == "checkbox":
            values = ["on", ""]
        elif control.kind == "select":
            values = control.options
        else:
            values = TYPED.get(control.name) or TYPED.get(control.action) or OTHER_TYPED
        new_values = [value for value in values if value != control.value]
        self.do(control.action, control.name, self.random.choice(new_values or values))

    @initialize(dice=st.integers(0, 10**6))
    def arrive(self, dice):
        # Hypothesis prefers the first of any options, and a short run must reach the others too.
        self.random = Random(f"{self.first_kind} {dice}")
        kinds = [*MAIN_CONTROLS, ANY_CONTROL, ANY_CONTROL]
        self.random.shuffle(kinds)
        self.kinds_of_control = cycle(kinds)
        self.upload_predictions(self.first_kind, 0)

    @rule()
    def change_something(self):
        """Each kind of control in turn, in an order that is shuffled for each visit."""
        controls = list(dict.fromkeys(control for page in self.pages.values() for control in page.controls))
        for names in self.kinds_of_control:
            if names == ANY_CONTROL:
                candidates = [control for control in controls if control.action not in NOT_PICKED]
            else:
                candidates = [control for control in controls if control.name in names or control.action in names]
            if candidates:
                self.use(self.random.choice(candidates))
                return

    @rule()
    def change_three_things(self):
        for _ in range(3):
            self.change_something()
            self.look()

    @rule(kind=st.sampled_from(KINDS), month=st.integers(0, 1))
    def upload_predictions(self, kind, month):
        files = files_of(kind, month)
        upload(self.visitor, files)
        self.files_by_id[self.visitor.data_id] = files
        assert reading_of(self.visitor) == reading_of(upload(Visitor(), files)), "The last file's reading was inherited"
        if kind == "low_is_positive":
            self.do("option", "lower_is_positive", "score_old")
            self.do("option", "lower_is_positive", "score_new")

    @precondition(lambda self: self.files_by_id and "-" in self.files.name)
    @rule()
    def upload_next_months_file(self):
        kind, month = self.files.name.removesuffix(".csv").split("-")
        self.upload_predictions(kind.replace("low_is_positive", "binary"), 1 - int(month))

    @rule(name=st.sampled_from(["breast_cancer", "diabetes"]))
    def open_sample(self, name):
        self.visitor.do("sample", name, "en")
        self.files_by_id[self.visitor.data_id] = Files(f"{name}.csv", (SAMPLES / f"{name}.csv").read_bytes())

    def look(self):
        self.pages = {name: self.visitor.page(name) for name in self.visitor.pages}

    @invariant()
    def every_page_is_a_fresh_one(self):
        fresh = upload(Visitor(), self.files)
        fresh.upload_settings(self.visitor.saved_settings("again"))
        for name, value in self.visitor.selection.items():
            fresh.do("select", name, value)
        assert self.visitor.pages == fresh.pages
        self.look()
        # In the opposite order, so that one page cannot leave the same thing behind for the next in both.
        for name in reversed(fresh.pages):
            assert_same_page(self.pages[name], fresh.page(name), name)

    def teardown(self):
        if self.pages and not sys.exception():
            self.the_command_gives_the_same_numbers()
            self.the_saved_rule_is_the_one_shown()

    def the_command_gives_the_same_numbers(self):
        run = run_command(self.files, self.visitor.saved_settings("again"))
        if run.exit_code:  # where the app settles for the nearest threshold, the command refuses
            assert re.search("limits|promise", run.stderr), run.stderr
            return
        documents = [self.visitor.results(), json.loads(run.stdout)]
        for document in documents:  # these tell what was guessed, and the settings file leaves less to guess
            del document["notes"], document["roles"]["ignore"]
        assert_same(*map(lines_of, documents), "The JSON")

    def the_saved_rule_is_the_one_shown(self):
        run = run_command(self.files, self.visitor.saved_settings("keep"))
        assert run.exit_code == 0, run.stderr
        ours = self.visitor.results()
        kept = json.loads(run.stdout)
        assert kept["leading_model"] == ours["leading_model"]
        for model, kept_model in zip(ours["models"], kept["models"], strict=True):
            assert kept_model["rule"] == model["rule"]
            skipped = OF_THE_EXACT_SCORE + CROSS_FITTED if model.get("recalibration") else OF_THE_EXACT_SCORE
            metrics = {key: value for key, value in model["metrics"].items() if key not in skipped}
            assert {key: kept_model["metrics"][key] for key in metrics} == approx(metrics)
        leading = next(model for model in kept["models"] if model["name"] == kept["leading_model"])
        if kept["task"] == "binary" and leading["threshold_origin"] == "given":
            shown = self.visitor.page("report").control("threshold", leading["name"]).value
            if shown:  # the box is empty for "flag nothing"
                assert float(shown) == leading["metrics"]["threshold"]


SLOW_KINDS = ("split", "truth_file", "low_is_positive", "multiclass", "multilabel")


@pytest.mark.parametrize(
    "first_kind", [pytest.param(kind, marks=[pytest.mark.slow] if kind in SLOW_KINDS else []) for kind in KINDS]
)
def test_any_sequence_gives_the_pages_of_a_fresh_start(first_kind):
    # Shrinking would take minutes, and the sequences are short as they are.
    length = settings(max_examples=2, stateful_step_count=6, phases=[Phase.generate])
    run_state_machine_as_test(seed(KINDS.index(first_kind))(lambda: Visit(first_kind)), settings=length)
