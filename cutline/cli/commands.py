"""The `cutline` command. Each part imports what only it needs, since imports are most of a small file's time."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from cutline.analysis.evaluation import Evaluation
from cutline.api.sources import Sources
from cutline.cli.options import PATH, language_option, shared_options
from cutline.cli.progress import progress
from cutline.outputs import exports
from cutline.outputs.document import document
from cutline.text import Language, Translator, printable
from cutline.text.messages import CutlineError, QuestionError

FAILED = 1
REFUSED = 2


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
@click.argument("files", type=PATH, nargs=-1)
@shared_options
@click.option("--port", type=click.IntRange(1, 65535), help="The port (default 8501, or the next free one).")
@click.option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="The address to listen on.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def serve(files: tuple[Path, ...], port: int | None, host: str, no_browser: bool, **given: Any) -> None:
    """Open the dashboard, on FILES if any are given."""
    from cutline.ui.streamlit.launch import launch

    if not files and any(value not in (None, ()) for value in given.values()):
        raise CutlineError("options_without_file")
    if given["save_settings"]:
        _run(files, "en", given)
    launch(_sources(files, given) if files else None, host, port, open_browser=not no_browser)


@cutline.command()
@click.argument("files", type=PATH, nargs=-1, required=True)
@shared_options
@language_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def evaluate(files: tuple[Path, ...], lang: Language, as_json: bool, **given: Any) -> None:
    """Print every metric of FILES: one file, or one for each model."""
    _print(_run(files, lang, given)[0], Translator(lang), as_json)


@cutline.command()
@click.argument("files", type=PATH, nargs=-1, required=True)
@shared_options
@language_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--strict", is_flag=True, help="Fail also when a requirement is unproven.")
@click.option("--summary", type=PATH, metavar="FILE", help="Write the verdicts as Markdown, for a pull request.")
def check(
    files: tuple[Path, ...], lang: Language, as_json: bool, strict: bool, summary: Path | None, **given: Any
) -> None:
    """Judge FILES by each --require. The exit status is 1 if one fails."""
    if summary:
        _require_not_input(
            summary, [*files, given["truth_file"], given["settings"], given["save_settings"], given["cost_matrix"]]
        )
    results, _ = _run(files, lang, given)
    if not results.requirements:
        raise CutlineError("nothing_required")
    if summary:
        from cutline.views.checks.requirements import requirements_markdown

        exports.write_whole(summary, requirements_markdown(results, Translator(lang)).encode())
    _print(results, Translator(lang), as_json)
    if {each.verdict for each in results.requirements} & {"fail", "unproven" if strict else "fail"}:
        click.get_current_context().exit(FAILED)


def _print(results: Evaluation, t: Translator, as_json: bool) -> None:
    with progress("computing", t):
        if as_json:
            text = exports.json_text(document(results, t))
        else:
            from cutline.outputs.terminal import evaluation_text

            text = evaluation_text(results, t)
    click.echo(text, nl=False)


@cutline.command()
@click.argument("files", type=PATH, nargs=-1, required=True)
@click.option("-o", "--output", type=PATH, required=True, metavar="FILE", help="The HTML file to write.")
@shared_options
@language_option
@click.option("--title", default="", help="The report's title.")
@click.option("--notes", default="", help="The author's notes, shown under the title.")
@click.option("--include-rows", is_flag=True, help="Add the worst mistakes, with their other columns.")
def report(
    files: tuple[Path, ...], output: Path, lang: Language, title: str, notes: str, include_rows: bool, **given: Any
) -> None:
    """Write a review of FILES as one HTML file."""
    from cutline.api.review import Review

    _require_not_input(
        output, [*files, given["truth_file"], given["settings"], given["save_settings"], given["cost_matrix"]]
    )
    is_given = click.get_current_context().get_parameter_source("lang") != click.core.ParameterSource.DEFAULT
    own = {"title": title, "notes": notes, "include_rows": include_rows, "language": lang if is_given else None}
    review = Review(*_run(files, lang, given | {name: each for name, each in own.items() if each}, True))
    with progress("writing", Translator(lang)):
        review.save_report(output)
    click.echo(printable(Translator(lang)("cli.wrote", file=str(output))))


@cutline.command()
@click.option("-o", "--output", type=PATH, required=True, metavar="FILE", help="The HTML file to write.")
@language_option
def course(output: Path, lang: Language) -> None:
    """Write the lessons, their exercises and the glossary as one offline page."""
    from cutline.outputs.course.handout import course_html

    click.get_current_context().meta["language"] = lang
    exports.write_whole(output, course_html(lang).encode())
    click.echo(printable(Translator(lang)("cli.wrote", file=str(output))))


def _run(
    files: Sequence[Path], language: Language, given: dict[str, Any], is_for_report: bool = False
) -> tuple[Evaluation, Sources]:
    click.get_current_context().meta["language"] = language
    if save_to := given["save_settings"]:
        _require_not_input(save_to, [*files, given["truth_file"], given["cost_matrix"]])
    sources = replace(_sources(files, given), is_for_report=is_for_report)
    with progress("reading", Translator(language)):
        evaluation = sources.evaluated()
    if save_to:
        exports.write_whole(save_to, sources.settings_file(evaluation, bool(given["choose_again"])))
    return evaluation, sources


def _sources(files: Sequence[Path], given: dict[str, Any]) -> Sources:
    own = ("save_settings", "choose_again", "threshold_for", "name", "truth_file", "settings")
    options = {name: value for name, value in given.items() if name not in own}
    options["thresholds"] = dict(each.rpartition("=")[::2] for each in given["threshold_for"]) or None
    options["names"] = dict(each.partition("=")[::2] for each in given["name"]) or None
    return Sources.of(files, given["truth_file"], given["settings"], options)


def _require_not_input(output: Path, others: Sequence[Path | str | None]) -> None:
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
