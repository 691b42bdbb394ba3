"""The commands that read files and print or write. Each imports what only it needs."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from cutline.analysis.evaluation import Evaluation
from cutline.api.sources import Sources
from cutline.cli.exit_status import FAILED
from cutline.cli.options import PATH, language_option, reading_options, shared_options
from cutline.cli.progress import progress
from cutline.outputs import exports
from cutline.outputs.document import document
from cutline.text import Language, Translator, numbers, printable
from cutline.text.messages import CutlineError

# Options that the Python call does not have, or has in another form.
_COMMAND_LINE_ONLY = ("save_settings", "choose_again", "threshold_for", "choose_for", "name", "truth_file", "settings")


@click.command()
@click.argument("files", type=PATH, nargs=-1, required=True)
@shared_options
@language_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def evaluate(files: tuple[Path, ...], lang: Language, as_json: bool, **given: Any) -> None:
    """Print every metric of FILES: one file, or one for each model."""
    with ThreadPoolExecutor(1) as pool:
        if as_json:  # it holds the rule's SQL, and reading a large file leaves time to import SQLGlot
            pool.submit(import_module, "cutline.analysis.rules.code.sql")
        results, _ = evaluated(files, lang, given)
    _print(results, Translator(lang), as_json)


@click.command()
@click.argument("files", type=PATH, nargs=-1, required=True)
@shared_options
@language_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--strict", is_flag=True, help="Fail also when a requirement is unproven.")
@click.option("--summary", type=PATH, metavar="FILE", help="Write the verdicts as Markdown, for a pull request.")
@click.option("--include-rows", is_flag=True, help="Add the worst newly broken rows to the summary, with their text.")
def check(
    files: tuple[Path, ...],
    lang: Language,
    as_json: bool,
    strict: bool,
    summary: Path | None,
    include_rows: bool,
    **given: Any,
) -> None:
    """Judge FILES by each --require. The exit status is 1 if one fails."""
    if summary:
        _require_not_input(summary, _other_paths(files, given))
    results, _ = evaluated(files, lang, given)
    if not results.requirements:
        raise CutlineError("nothing_required")
    if include_rows and not (summary and results.baseline):
        raise CutlineError("rows_without_summary")
    if summary:
        from cutline.outputs.pull_request import summary_markdown

        exports.write_whole(summary, summary_markdown(results, Translator(lang), include_rows).encode())
    _print(results, Translator(lang), as_json)
    if strict and results.settings.confidence:
        from cutline.views.checks.requirements import promises_not_passed

        for sentence in promises_not_passed(results, Translator(lang)):
            click.echo(printable(sentence), err=True)
    failing_verdicts = ("fail", "unproven") if strict else ("fail",)
    if any(requirement.verdict in failing_verdicts for requirement in results.requirements):
        click.get_current_context().exit(FAILED)


def _print(results: Evaluation, t: Translator, as_json: bool) -> None:
    t = t.under(results.settings).for_costs(True)
    with progress("computing", t):
        if as_json:
            text = exports.json_text(document(results, t))
        else:
            from cutline.outputs.terminal import evaluation_text

            text = evaluation_text(results, t)
    click.echo(text, nl=False)


@click.command()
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

    _require_not_input(output, _other_paths(files, given))
    # An option that was left out must not override the settings file.
    report_options = {"title": title, "notes": notes, "include_rows": include_rows}
    given |= {name: value for name, value in report_options.items() if value}
    if click.get_current_context().get_parameter_source("lang") != click.core.ParameterSource.DEFAULT:
        given["language"] = lang
    results, sources = evaluated(files, lang, given, is_for_report=True)
    review = Review(results, sources)
    with progress("writing", Translator(lang)):
        review.save_report(output)
    click.echo(printable(Translator(lang)("cli.wrote", file=str(output))))


@click.command()
@click.argument("files", type=PATH, nargs=-1, required=True)
@click.option("--rows", type=int, required=True, help="How many new rows to pick.")
@click.option("-o", "--output", type=PATH, required=True, metavar="FILE", help="The CSV file to write.")
@click.option("--threshold", type=float, default=0.5, show_default=True, help="Rows are flagged from this score up.")
@click.option("--seed", type=click.IntRange(0), default=0, help="The same seed picks the same rows.")
@click.option("--score", metavar="COLUMN", help="The score to pick by (guessed if left out).")
@click.option("--lower-is-positive", metavar="COLUMN", help="A score whose small values mean positive.")
@click.option("--truth", metavar="COLUMN", help="The labels so far (guessed if left out).")
@click.option("--sampling-weight", metavar="COLUMN", help="Their weights, if the column has another name.")
@reading_options
@language_option
def sample(
    files: tuple[Path, ...], rows: int, output: Path, threshold: float, seed: int, lang: Language, **given: Any
) -> None:
    """Pick the rows of a file whose labels would teach most. For another round, add the last one, filled in."""
    from cutline.api.labelling import checked_threshold, read_pool

    click.get_current_context().meta["language"] = lang
    t = Translator(lang)
    truth_file = given.pop("truth_file")
    _require_not_input(output, [*files, truth_file])
    with progress("reading", t):
        pool = read_pool(replace(Sources.of(files, truth_file, None, given), language=lang))
    picked = pool.picked(rows, checked_threshold(threshold), seed)
    exports.write_whole(output, exports.csv_bytes(picked))
    assert pool.score is not None
    share = numbers.percent(float((pool.scores >= pool.sign * threshold).mean()))
    basis = {"column": pool.score.name, "threshold": numbers.typeable(threshold), "share": share}
    wrote = t("labelling.wrote", rows=rows, file=str(output), **basis)
    earlier = len(picked) - rows
    kept = t("labelling.kept", count=earlier, column=pool.truths[0].name) if earlier else ""
    assumed = t("labelling.assumed") if earlier and pool.weights is None else ""
    click.echo(printable(t.sentences(wrote, kept, assumed, t("labelling.then_evaluate"))))


@click.command()
@click.option("-o", "--output", type=PATH, required=True, metavar="FILE", help="The HTML file to write.")
@language_option
def course(output: Path, lang: Language) -> None:
    """Write the lessons, their exercises and the glossary as one offline page."""
    from cutline.outputs.course.handout import course_html

    click.get_current_context().meta["language"] = lang
    exports.write_whole(output, course_html(lang).encode())
    click.echo(printable(Translator(lang)("cli.wrote", file=str(output))))


def evaluated(
    files: Sequence[Path], language: Language, given: dict[str, Any], is_for_report: bool = False
) -> tuple[Evaluation, Sources]:
    click.get_current_context().meta["language"] = language
    save_to = given["save_settings"]
    if save_to:
        _require_not_input(save_to, [*files, given["truth_file"], given["baseline"], given["cost_matrix"]])
    sources = replace(sources_of(files, given), is_for_report=is_for_report, language=language)
    with progress("reading", Translator(language)):
        evaluation = sources.evaluated()
    if save_to:
        exports.write_whole(save_to, sources.settings_file(evaluation, bool(given["choose_again"])))
    return evaluation, sources


def sources_of(files: Sequence[Path], given: dict[str, Any]) -> Sources:
    options = {name: value for name, value in given.items() if name not in _COMMAND_LINE_ONLY}
    options["thresholds"] = _by_name(given["threshold_for"], str.rpartition)
    options["goals"] = _by_name(given.get("choose_for", ()), str.rpartition)
    options["names"] = _by_name(given["name"], str.partition)
    return Sources.of(files, given["truth_file"], given["settings"], options)


def _by_name(pairs: Sequence[str], split: Callable[[str, str], tuple[str, str, str]]) -> dict[str, str] | None:
    """A repeated NAME=VALUE option as a mapping, or None if it was not given. `split` says which "=" divides them."""
    values = {}
    for pair in pairs:
        name, _, value = split(pair, "=")
        values[name] = value
    return values or None


def _other_paths(files: Sequence[Path], given: dict[str, Any]) -> list[Path | str | None]:
    """Every path that the command reads or saves settings to."""
    return [*files, *(given[name] for name in ("truth_file", "baseline", "settings", "save_settings", "cost_matrix"))]


def _require_not_input(output: Path, others: Sequence[Path | str | None]) -> None:
    for other in filter(None, others):
        parts = Path(other).rglob("*.parquet") if os.path.isdir(other) else ()  # noqa: PTH112  (any text may be a name)
        if any(_is_same_file(output, path) for path in (other, *parts)):
            raise CutlineError("output_is_input", file=str(output))


def _is_same_file(path: Path, other: Path | str) -> bool:
    if os.path.realpath(path) == os.path.realpath(other):
        return True
    with suppress(OSError):  # either may not exist yet
        return path.samefile(other)
    return False
