"""The files that a visitor can take away, each made when it is asked for."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from cutline.outputs import exports
from cutline.outputs.document import document, plain
from cutline.outputs.report.document import report_html
from cutline.text import Translator
from cutline.ui.controls.listings import LISTINGS
from cutline.ui.session import labelling
from cutline.ui.session.workspace import Workspace


def _report(workspace: Workspace, t: Translator) -> str:
    options = workspace.options.report
    return report_html(workspace.evaluation, options, Translator(options.language or t.language))


def _settings(workspace: Workspace, _t: Translator) -> str:
    """With the roles and the ids that were guessed, so that the next file is read in the same way."""
    options = workspace.dataset.with_guesses(workspace.options)
    return replace(options, settings=workspace.settings_to_save).to_json()


def _metrics_csv(workspace: Workspace, _t: Translator) -> bytes:
    return exports.csv_bytes(exports.metrics_with_intervals(workspace.evaluation))


def _metrics_json(workspace: Workspace, t: Translator) -> str:
    return exports.json_text(document(workspace.evaluation, t))


def _threshold_table(workspace: Workspace) -> pd.DataFrame:
    """Of the scores, also where a predicted column decides and the rule in use knows none."""
    result = workspace.binary
    if result.is_as_predicted:
        result = result.at_its_best
    return exports.threshold_frame(result.measured)


def _thresholds_csv(workspace: Workspace, _t: Translator) -> bytes:
    return exports.csv_bytes(_threshold_table(workspace))


def _thresholds_json(workspace: Workspace, t: Translator) -> str:
    return exports.json_text(plain(_threshold_table(workspace).to_dict("records"), t))


def _decisions(workspace: Workspace, _t: Translator) -> bytes:
    return exports.csv_bytes(exports.decisions_frame(workspace.evaluation.leading))


def _decisions_in_use(workspace: Workspace, _t: Translator) -> bytes:
    """By the rule in the bar, which with several classes is that of one against the rest."""
    return exports.csv_bytes(exports.decisions_frame(workspace.binary))


def _recommended_decisions(workspace: Workspace, _t: Translator) -> bytes:
    return exports.csv_bytes(exports.decisions_frame(workspace.recommendation))


def _to_label(workspace: Workspace, _t: Translator) -> bytes:
    return exports.csv_bytes(labelling.to_label(workspace))


_FILES: dict[str, Callable[[Workspace, Translator], bytes | str]] = {
    "review.html": _report,
    "cutline-settings.json": _settings,
    "metrics.csv": _metrics_csv,
    "metrics.json": _metrics_json,
    "thresholds.csv": _thresholds_csv,
    "thresholds.json": _thresholds_json,
    "to_label.csv": _to_label,
    "decisions.csv": _decisions,
    "decisions-in-use.csv": _decisions_in_use,
    "recommended-decisions.csv": _recommended_decisions,
}
DOWNLOADS = _FILES.keys() | LISTINGS.keys()


def download(name: str, workspace: Workspace, t: Translator) -> tuple[str, bytes | str]:
    """The file's name and its content."""
    if name in _FILES:
        return name, _FILES[name](workspace, t)
    listing = LISTINGS[name](workspace, t)
    rows = listing.rows(None).reset_index(names=t("column.row"), allow_duplicates=True)
    return listing.file_name, exports.csv_bytes(rows)
