"""Where a report's numbers came from, and the command that gives them again."""

import json
import re
import shlex
from dataclasses import replace
from importlib.metadata import version

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.options import ReportOptions
from cutline.analysis.settings import Settings
from cutline.intake.table import Table as DataTable
from cutline.text import Translator, numbers
from cutline.views.blocks import Block, Paragraph, Table
from cutline.views.cells import notices
from cutline.views.summary import reading_facts


def provenance(evaluation: Evaluation, options: ReportOptions, t: Translator) -> list[Block]:
    data = evaluation.data
    facts: list[tuple[str, str]] = []
    for source in filter(None, (*data.table.sources, data.table.truth_source)):
        facts += [(t("report.file"), source.name), *([("SHA-256", source.sha256)] if source.sha256 else [])]
    settings = " ".join(_setting_options(evaluation.settings)) or t("report.default_settings")
    facts += [
        *reading_facts(data, t),
        (t("report.settings"), settings),
        (t("report.version"), f"Cutline {version('cutline')}"),
    ]
    return [
        Table([t("report.item"), t("report.value")], facts, (0, 1)),
        *notices([each for each in evaluation.notes if not each.is_warning], t),
        Paragraph(contents(evaluation, options.include_rows, t)),
        Paragraph(t("report.command" if data.table.sources[0].sha256 else "report.command_for_frame")),
        Paragraph(command(evaluation, options, t), "code"),
    ]


def contents(evaluation: Evaluation, include_rows: bool, t: Translator) -> str:
    """What the file holds of the user's data."""
    has_rows = include_rows and not evaluation.task.has_classes
    return t.sentences(t(f"contents.{evaluation.data.task}"), t("contents.rows" if has_rows else "contents.no_rows"))


def command(evaluation: Evaluation, options: ReportOptions, t: Translator) -> str:
    data = evaluation.data
    roles = data.roles
    files = [_quoted(f"./{each.name}" if each.name.startswith("-") else each.name) for each in data.table.sources]
    words = ["cutline report", *files, "-o review.html", *_reading_options(data.table)]
    repeated = ("truth", "score", "predicted", "lower_is_positive")
    words += [_option(name, column) for name in repeated for column in getattr(roles, name)]
    words += [_option("name", f"{own}={shown}") for own, shown in roles.names.items()]
    named = {name: getattr(roles, name) for name in ("task", "positive", "weight", "model_column", "target")}
    # With several scores, each is recognised on its own.
    named["score_is"] = (
        roles.score_is
        if len(roles.score) == 1 or not any(each.code == "confidence_score" for each in data.notes)
        else None
    )
    words += [_option(name, value) for name, value in named.items() if value is not None]
    # The app settles for the nearest threshold, where the command would refuse to choose.
    nearest = {
        name: threshold
        for name, (threshold, _) in (evaluation.named_or_first.conflicts | evaluation.leading.conflicts).items()
    }
    words += _setting_options(replace(evaluation.settings, thresholds={**evaluation.settings.thresholds, **nearest}))
    words += [
        _option(name, value)
        for name, value in (("title", options.title), ("notes", options.notes), ("lang", t.language))
        if value
    ]
    return " ".join(words + ["--include-rows"] * options.include_rows)


def _reading_options(table: DataTable) -> list[str]:
    [source, *others] = table.sources
    is_plain = any(each.encoding != source.encoding for each in (*others, table.truth_source or source))
    options = {"sheet": source.sheet, "decimal": table.given_decimal, "encoding": None if is_plain else source.encoding}
    if table.truth_source:
        options |= {"truth_file": table.truth_source.name, "truth_sheet": table.truth_source.sheet}
    return [_option(name, value) for name, value in options.items() if value] + [
        _option("join_on", name) for name in dict.fromkeys(table.join_on)
    ]


def _setting_options(settings: Settings) -> list[str]:
    changed = {name: value for name, value in settings.changed.items() if name not in ("thresholds", "require")}
    if settings.threshold is not None:
        changed.pop("choose", None)
    if settings.cost_matrix:
        changed["cost_matrix"] = json.dumps(settings.cost_matrix, ensure_ascii=False)
    changed |= {f"cost_{cell}": getattr(settings.prices, cell) for cell in settings.cost_columns}
    words = [_option(name, value) for name, value in changed.items()]
    words += [_option("require", rule) for rule in settings.require]
    return words + [
        _option("threshold_for", f"{name}={numbers.exact(value)}") for name, value in settings.thresholds.items()
    ]


def _option(name: str, value: str | float) -> str:
    if value is True:
        return f"--{name.replace('_', '-')}"
    text = value if isinstance(value, str) else numbers.exact(float(value))
    return f"--{name.replace('_', '-')}{'=' if text.startswith('-') else ' '}{_quoted(text)}"


def _quoted(text: str) -> str:
    """Control characters are spelled out, since pasting them would steer the terminal."""
    pieces = re.split(r"([\x00-\x09\x0b-\x1f\x7f-\x9f]+)", text)
    pieces[1::2] = ["$'" + "".join(f"\\x{byte:02x}" for byte in each.encode()) + "'" for each in pieces[1::2]]
    pieces[::2] = [shlex.quote(each) for each in pieces[::2]]
    return "".join(pieces)
