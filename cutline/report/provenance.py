"""Where a report's numbers came from, and the command that gives them again."""

import shlex
from dataclasses import dataclass, replace
from importlib.metadata import version

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.settings import Settings
from cutline.intake.table import Table as DataTable
from cutline.text import Translator, numbers
from cutline.views.blocks import Block, Paragraph, Table
from cutline.views.cells import notices
from cutline.views.summary import reading_facts


@dataclass(frozen=True)
class ReportOptions:
    title: str = ""
    notes: str = ""
    include_rows: bool = False


def provenance(evaluation: Evaluation, options: ReportOptions, t: Translator) -> list[Block]:
    data = evaluation.data
    facts: list[tuple[str, str]] = []
    for source in filter(None, (data.table.source, data.table.truth_source)):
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
        Paragraph(t("report.command" if data.table.source.sha256 else "report.command_for_frame")),
        Paragraph(command(evaluation, options, t), "code"),
    ]


def contents(evaluation: Evaluation, include_rows: bool, t: Translator) -> str:
    """What the file holds of the user's data."""
    has_rows = include_rows and not evaluation.task.has_classes
    return t.sentences(t(f"contents.{evaluation.data.task}"), t("contents.rows" if has_rows else "contents.no_rows"))


def command(evaluation: Evaluation, options: ReportOptions, t: Translator) -> str:
    data = evaluation.data
    roles = data.roles
    words = ["cutline report", shlex.quote(data.table.source.name), "-o review.html", *_reading_options(data.table)]
    words += [_option(name, column) for name in ("truth", "score", "predicted") for column in getattr(roles, name)]
    named = {"task": roles.task, "positive": roles.positive, "weight": roles.weight}
    # With several scores, each is recognised on its own.
    named["score_is"] = (
        roles.score_is
        if len(roles.score) == 1 or not any(each.code == "confidence_score" for each in data.notes)
        else None
    )
    words += [_option(name, value) for name, value in named.items() if value is not None]
    # The app settles for the nearest threshold, where the command would refuse to choose.
    nearest = {name: threshold for name, (threshold, _) in evaluation.in_focus.conflicts.items()}
    words += _setting_options(replace(evaluation.settings, thresholds={**evaluation.settings.thresholds, **nearest}))
    words += [
        _option(name, value)
        for name, value in (("title", options.title), ("notes", options.notes), ("lang", t.language))
        if value
    ]
    return " ".join(words + ["--include-rows"] * options.include_rows)


def _reading_options(table: DataTable) -> list[str]:
    options = {"sheet": table.source.sheet, "decimal": table.source.decimal}
    if table.truth_source:
        options |= {"truth_file": table.truth_source.name, "truth_sheet": table.truth_source.sheet}
    return [_option(name, value) for name, value in options.items() if value] + [
        _option("join_on", name) for name in dict.fromkeys(table.join_on)
    ]


def _setting_options(settings: Settings) -> list[str]:
    changed = {name: value for name, value in settings.changed.items() if name != "thresholds"}
    if settings.threshold is not None:
        changed.pop("choose", None)
    words = [_option(name, value) for name, value in changed.items()]
    return words + [
        _option("threshold_for", f"{name}={numbers.exact(value)}") for name, value in settings.thresholds.items()
    ]


def _option(name: str, value: str | float) -> str:
    if value is True:
        return f"--{name.replace('_', '-')}"
    text = value if isinstance(value, str) else numbers.exact(float(value))
    return f"--{name.replace('_', '-')}{'=' if text.startswith('-') else ' '}{shlex.quote(text)}"
