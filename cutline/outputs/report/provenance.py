"""Where a report's numbers came from, and what it holds of the user's data."""

from importlib.metadata import version

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.options import ReportOptions
from cutline.outputs.report.command import command, setting_options
from cutline.text import Translator
from cutline.views.blocks import Block, Paragraph, Table
from cutline.views.cells import notices
from cutline.views.summary import reading_facts


def provenance(evaluation: Evaluation, options: ReportOptions, t: Translator) -> list[Block]:
    is_from_file = bool(evaluation.data.table.sources[0].sha256)
    return [
        Table([t("report.item"), t("report.value")], _facts(evaluation, t), (0, 1)),
        *notices([note for note in evaluation.notes if not note.is_warning], t),
        Paragraph(contents(evaluation, options.include_rows, t)),
        Paragraph(t("report.command" if is_from_file else "report.command_for_frame")),
        Paragraph(command(evaluation, options, t), "code"),
    ]


def _facts(evaluation: Evaluation, t: Translator) -> list[tuple[str, str]]:
    table = evaluation.data.table
    sources = list(table.sources)
    if table.truth_source:
        sources.append(table.truth_source)
    facts = []
    for source in sources:
        facts.append((t("report.file"), source.name))
        if source.sha256:
            facts.append(("SHA-256", source.sha256))
    facts += reading_facts(evaluation.data, t)
    options = setting_options(evaluation.settings)
    facts.append((t("report.settings"), " ".join(options) if options else t("report.default_settings")))
    facts.append((t("report.version"), f"Cutline {version('cutline')}"))
    return facts


def contents(evaluation: Evaluation, include_rows: bool, t: Translator) -> str:
    """What the file holds of the user's data."""
    has_rows = include_rows and (evaluation.baseline is not None or not evaluation.task.has_classes)
    return t.sentences(t(f"contents.{evaluation.data.task}"), t("contents.rows" if has_rows else "contents.no_rows"))
