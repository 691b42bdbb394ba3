"""The `cutline` command."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from cutline import exports, review
from cutline.analysis.document import document
from cutline.analysis.evaluation import Evaluation
from cutline.analysis.settings import PERIODS
from cutline.intake.predictions import SCORE_MEANINGS, TASKS
from cutline.messages import CutlineError, QuestionError
from cutline.options import Options
from cutline.terminal import print_evaluation, printable
from cutline.text import LANGUAGES, Language, Translator
from metrics_core.choice import GOALS

REFUSED = 2
_PATH = click.Path(path_type=Path)
_COLUMNS = {"multiple": True, "metavar": "COLUMN"}
_NUMBER = {"type": float, "metavar": "NUMBER"}
_SHARE = {"type": float, "metavar": "FRACTION"}

_SHARED_OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "--truth": ("The true values; repeat for multilabel data. Roles that are left out are guessed.", _COLUMNS),
    "--score": ("Scores or probabilities; repeat for several models or classes.", _COLUMNS),
    "--predicted": ("Predicted labels or numbers; can repeat.", _COLUMNS),
    "--weight": ("How many cases each row stands for.", {"metavar": "COLUMN"}),
    "--group": ("Give results for each segment of this column.", {"metavar": "COLUMN"}),
    "--task": ("Override the guess.", {"type": click.Choice(TASKS)}),
    "--positive": ("The positive class.", {"metavar": "LABEL"}),
    "--score-is": (
        "The score is for the positive class, or for the predicted one.",
        {"type": click.Choice(SCORE_MEANINGS)},
    ),
    "--lower-is-positive": ("Small values of this score mean positive; can repeat.", _COLUMNS),
    "--ignore": ("Never guess a role for this column; can repeat.", _COLUMNS),
    "--model-column": ("The file has a row for each case and model (guessed if left out).", {"metavar": "COLUMN"}),
    "--target": ("The target to take from a file with a row for each case and target.", {"metavar": "NAME"}),
    "--name": ("What to call a model or class in the results; can repeat.", {"multiple": True, "metavar": "OWN=SHOWN"}),
    "--threshold": ("Flag rows with a score of at least this.", {"metavar": "NUMBER"}),
    "--threshold-for": (
        "The threshold of one model or label; can repeat.",
        {"multiple": True, "metavar": "NAME=NUMBER"},
    ),
    "--choose": ("Use the best threshold by this goal.", {"type": click.Choice(GOALS)}),
    "--cost-fn": ("Cost of a miss, c01 (default 1).", _NUMBER),
    "--cost-fp": ("Cost of a false alarm, c10 (default 1).", _NUMBER),
    "--cost-tp": ("Cost of a hit, c00 (default 0).", _NUMBER),
    "--cost-tn": ("Cost of a correct rejection, c11 (default 0).", _NUMBER),
    "--unit": ("The currency or unit of the costs.", {}),
    "--prevalence": ("The share of positives in deployment.", _SHARE),
    "--volume": ("Cases per period in deployment.", _NUMBER),
    "--period": ("The period of --volume (default month).", {"type": click.Choice(PERIODS)}),
    "--min-recall": ("A constraint on --choose.", _SHARE),
    "--min-precision": ("A constraint on --choose.", _SHARE),
    "--min-specificity": ("A constraint on --choose.", _SHARE),
    "--max-flagged": ("A constraint on --choose.", _SHARE),
    "--max-flagged-count": ("The same as a number of cases per period.", _NUMBER),
    "--confidence": ("Each limit must hold on new data with this probability.", _SHARE),
    "--beta": ("For F-beta (default 1).", _NUMBER),
    "--max-fpr": ("The false-alarm limit of the partial AUC.", _SHARE),
    "--model": ("The model that a report or the app starts on (default the first).", {"metavar": "NAME"}),
    "--split": ("The column that says train, validation or test (guessed if left out).", {"metavar": "COLUMN"}),
    "--no-split": ("Pool all rows.", {"is_flag": True, "default": None}),
    "--choose-on": ("The part of the split that fits the rule.", {"metavar": "PART"}),
    "--measure-on": ("The part of the split that judges it.", {"metavar": "PART"}),
    "--fold": ("Cross-validation folds (guessed if left out).", {"metavar": "COLUMN"}),
    "--cluster": ("Rows that share a value are not independent: one patient, one customer.", {"metavar": "COLUMN"}),
    "--sheet": ("The sheet of a workbook.", {"metavar": "NAME"}),
    "--decimal": ("The decimal mark, where the file leaves it open.", {"type": click.Choice([".", ","])}),
    "--encoding": ("The text encoding, such as gbk or cp1251 (guessed if left out).", {"metavar": "NAME"}),
    "--truth-file": ("A second file with the truth, joined on an id column.", {"type": _PATH, "metavar": "FILE"}),
    "--truth-sheet": ("The sheet of --truth-file.", {"metavar": "NAME"}),
    "--join-on": ("The id column; repeat if --truth-file names it differently.", _COLUMNS),
    "--settings": ("A settings file; other options override it.", {"type": _PATH, "metavar": "FILE"}),
    "--save-settings": ("Write the roles and settings that were used.", {"type": _PATH, "metavar": "FILE"}),
    "--choose-again": ("Save the goal instead of the chosen thresholds.", {"is_flag": True, "default": None}),
}
_language_option = click.option(
    "--lang", type=click.Choice(LANGUAGES), default="en", help="The language of the output."
)


def _shared_options(command: Callable[..., None]) -> Callable[..., None]:
    for flag, (summary, details) in reversed(_SHARED_OPTIONS.items()):
        command = click.option(flag, help=summary, **details)(command)
    return command


class _ServeByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        first = args[0] if args else ""
        # A bare word that is no file is a mistyped command.
        is_explicit = first in (*self.commands, "--help", "-h", "--version") or (
            first.isalpha() and not (len(first) < 60 and Path(first).exists())
        )
        return super().parse_args(ctx, args if is_explicit else ["serve", *args])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (CutlineError, MemoryError) as error:
            refusal = error if isinstance(error, CutlineError) else CutlineError("out_of_memory")
            click.echo(_explain(refusal, Translator(ctx.meta.get("language", "en"))), err=True)
            ctx.exit(REFUSED)


def _explain(error: CutlineError, t: Translator) -> str:
    known = {"no_prediction": "score", "bad_encoding": "encoding"}
    option = error.option if isinstance(error, QuestionError) else known.get(error.code)
    advice = t("cli.pass_option", option=f"--{option.replace('_', '-')}") if option else ""
    advice = t("cli.pass_truth") if error.code in ("no_truth", "which_truth_if_any") else advice
    return printable(t.sentences(error.text(t), advice))


@click.group(cls=_ServeByDefault, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cutline")
def cutline() -> None:
    """Turn a file of predictions into a decision. Without a command, open the dashboard."""


@cutline.command()
@click.argument("files", type=_PATH, nargs=-1)
@_shared_options
@click.option("--port", type=click.IntRange(1, 65535), help="The port (default 8501, or the next free one).")
@click.option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="The address to listen on.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def serve(files: tuple[Path, ...], port: int | None, host: str, no_browser: bool, **given: Any) -> None:
    """Open the dashboard, on FILES if any are given."""
    # Streamlit takes a second to import, and only this command needs it.
    from cutline.ui.dataset import Intake
    from cutline.ui.launch import launch

    if not files and any(value not in (None, ()) for value in given.values()):
        raise CutlineError("options_without_file")
    if given["save_settings"]:
        _run(files, "en", dict(given))
    launch(
        Intake(*review.inputs(files, *_sources(given), given)) if files else None,
        host,
        port,
        open_browser=not no_browser,
        goal_is_saved=given["choose"] is None,
    )


@cutline.command()
@click.argument("files", type=_PATH, nargs=-1, required=True)
@_shared_options
@_language_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def evaluate(files: tuple[Path, ...], lang: Language, as_json: bool, **given: Any) -> None:
    """Print every metric of FILES: one file, or one for each model."""
    results, _ = _run(files, lang, given)
    if as_json:
        click.echo(exports.json_text(document(results, Translator(lang))), nl=False)
    else:
        print_evaluation(results, Translator(lang))


@cutline.command()
@click.argument("files", type=_PATH, nargs=-1, required=True)
@click.option("-o", "--output", type=_PATH, required=True, metavar="FILE", help="The HTML file to write.")
@_shared_options
@_language_option
@click.option("--title", default="", help="The report's title.")
@click.option("--notes", default="", help="The author's notes, shown under the title.")
@click.option("--include-rows", is_flag=True, help="Add the worst mistakes, with their other columns.")
def report(
    files: tuple[Path, ...], output: Path, lang: Language, title: str, notes: str, include_rows: bool, **given: Any
) -> None:
    """Write a review of FILES as one HTML file."""
    _require_not_input(output, [*files, given["truth_file"], given["settings"], given["save_settings"]])
    is_given = click.get_current_context().get_parameter_source("lang") != click.core.ParameterSource.DEFAULT
    own = {"title": title, "notes": notes, "include_rows": include_rows, "language": lang if is_given else None}
    review.Review(*_run(files, lang, given | {name: each for name, each in own.items() if each})).save_report(output)
    click.echo(printable(Translator(lang)("cli.wrote", file=str(output))))


def _run(files: Sequence[Path], language: Language, given: dict[str, Any]) -> tuple[Evaluation, Options]:
    click.get_current_context().meta["language"] = language
    save_to, choose_again = given["save_settings"], bool(given["choose_again"])
    truth_file, settings = _sources(given)
    if save_to:
        _require_not_input(save_to, [*files, truth_file])
    results, options = review.run(files, truth_file, settings, given)
    if save_to:
        review.Review(results, options).save_settings(save_to, choose_again=choose_again)
    return results, options


def _sources(given: dict[str, Any]) -> tuple[Path | None, Path | None]:
    """The truth file and the settings file. What stays in `given` are the options as Python names them."""
    del given["save_settings"], given["choose_again"]
    given["thresholds"] = dict(each.rpartition("=")[::2] for each in given.pop("threshold_for")) or None
    given["names"] = dict(each.partition("=")[::2] for each in given.pop("name")) or None
    return given.pop("truth_file"), given.pop("settings")


def _require_not_input(output: Path, others: Sequence[Path | None]) -> None:
    for other in filter(None, others):
        is_same = os.path.realpath(output) == os.path.realpath(other)
        with suppress(OSError):
            is_same = is_same or output.samefile(other)
        if is_same:
            raise CutlineError("output_is_input", file=str(output))


def main() -> None:
    # A pipe on Windows would lose Chinese names, and an unbuffered stream ignores a short write.
    sys.stdout, sys.stderr = (
        open(number, "w", 1, "utf-8", "replace", closefd=False)  # noqa: SIM115
        for number in (1, 2)
    )
    try:
        cutline()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would try again as it exits
        click.echo(CutlineError("cannot_print", reason=error.strerror).text(Translator("en")), err=True)
        sys.exit(REFUSED)
