"""The files that a visitor can take away, each made when it is asked for."""

from collections.abc import Callable
from dataclasses import replace

from cutline.outputs import exports
from cutline.outputs.document import document, plain
from cutline.outputs.report.document import report_html
from cutline.text import Translator
from cutline.ui.controls.listings import LISTINGS
from cutline.ui.session.workspace import Workspace


def _report(workspace: Workspace, t: Translator) -> str:
    options = workspace.options.report
    return report_html(workspace.evaluation, options, Translator(options.language or t.language))


def _settings(workspace: Workspace, _t: Translator) -> str:
    data, options = workspace.dataset.rows.data, workspace.options
    is_choosing = workspace.selected.get("saving") == "again"
    settings = workspace.settings if is_choosing else workspace.evaluation.keeping_thresholds()
    reading = replace(options.reading, join_on=data.table.join_on)
    return replace(options, reading=reading, roles=data.roles, settings=settings).to_json()


_FILES: dict[str, Callable[[Workspace, Translator], bytes | str]] = {
    "review.html": _report,
    "cutline-settings.json": _settings,
    "metrics.csv": lambda own, _: exports.csv_bytes(exports.metrics_frame(own.evaluation)),
    "metrics.json": lambda own, t: exports.json_text(document(own.evaluation, t)),
    "thresholds.csv": lambda own, _: exports.csv_bytes(exports.threshold_frame(own.binary.measured)),
    "thresholds.json": lambda own, t: exports.json_text(
        plain(exports.threshold_frame(own.binary.measured).to_dict("records"), t)
    ),
    "decisions.csv": lambda own, _: exports.csv_bytes(exports.decisions_frame(own.evaluation.leading)),
    "recommended-decisions.csv": lambda own, _: exports.csv_bytes(exports.decisions_frame(own.recommendation)),
}
DOWNLOADS = _FILES.keys() | LISTINGS.keys()


def download(name: str, workspace: Workspace, t: Translator) -> tuple[str, bytes | str]:
    """The file's name and its content."""
    if name in _FILES:
        return name, _FILES[name](workspace, t)
    found = LISTINGS[name](workspace, t)
    return found.file_name, exports.csv_bytes(
        found.rows(None).reset_index(names=t("column.row"), allow_duplicates=True)
    )
