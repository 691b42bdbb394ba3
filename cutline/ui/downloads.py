"""The files that a visitor can take away, each made when it is asked for."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from cutline import exports
from cutline.analysis.document import document, plain
from cutline.analysis.listing import OUTCOMES, Outcome, rows_in_cell
from cutline.report.document import report_html
from cutline.text import Translator
from cutline.ui.workspace import Workspace


def _report(workspace: Workspace, t: Translator) -> str:
    options = workspace.options.report
    return report_html(workspace.evaluation, options, Translator(options.language or t.language))


def _settings(workspace: Workspace, _t: Translator) -> str:
    data, options = workspace.dataset.rows.data, workspace.options
    is_choosing = workspace.selected.get("saving") == "again"
    settings = workspace.settings if is_choosing else workspace.evaluation.keeping_thresholds()
    reading = replace(options.reading, join_on=data.table.join_on)
    return replace(options, reading=reading, roles=data.roles, settings=settings).to_json()


def _rows(cell: Outcome, workspace: Workspace, t: Translator) -> bytes:
    found = rows_in_cell(workspace.question.ranking, workspace.question.policy.value, cell)
    return exports.csv_bytes(found.reset_index(names=t("column.row"), allow_duplicates=True))


DOWNLOADS: dict[str, Callable[[Workspace, Translator], bytes | str]] = {
    "review.html": _report,
    "cutline-settings.json": _settings,
    "metrics.csv": lambda own, _: exports.csv_bytes(exports.metrics_frame(own.evaluation)),
    "metrics.json": lambda own, t: exports.json_text(document(own.evaluation, t)),
    "thresholds.csv": lambda own, _: exports.csv_bytes(exports.threshold_frame(own.question.measured)),
    "thresholds.json": lambda own, t: exports.json_text(
        plain(exports.threshold_frame(own.question.measured).to_dict("records"), t)
    ),
    **{f"rows-{cell}.csv": partial(_rows, cell) for cell in OUTCOMES},
}
