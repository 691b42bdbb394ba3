"""The download buttons that several pages offer."""

from dataclasses import replace

import pandas as pd

from cutline import exports
from cutline.analysis.binary import BinaryResult, binary_result
from cutline.analysis.evaluation import Evaluation, evaluate
from cutline.analysis.rows import Outcome, rows_in_cell
from cutline.recipe import Recipe
from cutline.text import Translator
from cutline.ui.store import Workspace
from cutline.ui.widgets import download


def evaluation_of(workspace: Workspace) -> Evaluation:
    return evaluate(workspace.dataset.study, workspace.settings)


def metric_downloads(t: Translator) -> None:
    download(
        t("download.metrics_csv"),
        "metrics.csv",
        lambda own: exports.csv_bytes(exports.metrics_frame(evaluation_of(own))),
    )
    download(t("download.metrics_json"), "metrics.json", lambda own: exports.json_text(evaluation_of(own).to_dict(t)))


def threshold_downloads(t: Translator) -> None:
    def table(workspace: Workspace) -> pd.DataFrame:
        return exports.threshold_frame(_result(workspace))

    download(t("download.thresholds_csv"), "thresholds.csv", lambda own: exports.csv_bytes(table(own)))
    download(
        t("download.thresholds_json"), "thresholds.json", lambda own: exports.json_text(table(own).to_dict("records"))
    )


def settings_download(t: Translator) -> None:
    def recipe(workspace: Workspace) -> str:
        data = workspace.dataset.study.predictions
        reading = replace(workspace.dataset.intake.reading, join_on=data.table.join_on)
        return Recipe(reading, data.roles, workspace.settings).to_json()

    download(t("download.settings"), "cutline-settings.json", recipe)


def cell_download(cell: Outcome, t: Translator) -> None:
    def rows(workspace: Workspace) -> bytes:
        found = rows_in_cell(workspace.dataset.study.predictions, _result(workspace), cell)
        return exports.csv_bytes(found.reset_index(names=t("column.row"), allow_duplicates=True))

    download(t("download.rows"), f"rows-{cell}.csv", rows)


def _result(workspace: Workspace) -> BinaryResult:
    return binary_result(workspace.dataset.study.problem(workspace.settings), workspace.settings)
