"""The download buttons that several pages offer."""

from dataclasses import replace

from cutline import exports
from cutline.analysis.document import document, plain
from cutline.analysis.listing import Outcome, rows_in_cell
from cutline.options import Options
from cutline.text import Translator
from cutline.ui.store import Workspace
from cutline.ui.widgets import download


def metric_downloads(t: Translator) -> None:
    download(
        t("download.metrics_csv"), "metrics.csv", lambda own: exports.csv_bytes(exports.metrics_frame(own.evaluation))
    )
    download(t("download.metrics_json"), "metrics.json", lambda own: exports.json_text(document(own.evaluation, t)))


def threshold_downloads(t: Translator) -> None:
    def as_csv(workspace: Workspace) -> bytes:
        return exports.csv_bytes(exports.threshold_frame(workspace.question.measured))

    def as_json(workspace: Workspace) -> str:
        return exports.json_text(plain(exports.threshold_frame(workspace.question.measured).to_dict("records"), t))

    download(t("download.thresholds_csv"), "thresholds.csv", as_csv)
    download(t("download.thresholds_json"), "thresholds.json", as_json)


def settings_download(t: Translator) -> None:
    def saved(workspace: Workspace) -> str:
        data = workspace.dataset.rows.data
        reading = replace(workspace.dataset.intake.reading, join_on=data.table.join_on)
        return Options(reading, data.roles, workspace.settings, workspace.screen).to_json()

    download(t("download.settings"), "cutline-settings.json", saved)


def cell_download(cell: Outcome, t: Translator) -> None:
    def rows(workspace: Workspace) -> bytes:
        found = rows_in_cell(workspace.question.ranking, workspace.question.policy.value, cell)
        return exports.csv_bytes(found.reset_index(names=t("column.row"), allow_duplicates=True))

    download(t("download.rows"), f"rows-{cell}.csv", rows)
