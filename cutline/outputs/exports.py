"""Tables as CSV and JSON, and files written whole or not at all."""

import json
import os
import secrets
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cutline.analysis.evaluation import AnyResult, Evaluation
from cutline.analysis.scores.pricing import ledger_at
from cutline.analysis.tasks.binary.assessment import BinaryAssessment
from cutline.intake.pandas_versions import TEXT
from cutline.text.messages import CutlineError
from metrics_core.inputs import are_counts

# A spreadsheet holds about a million rows; a finer table than this tells a reader nothing more.
THRESHOLD_ROWS = 100_000
# The start of a text that a spreadsheet would run, unless it is just a signed number.
_FORMULA = r"^(?=\s*[=+\-@＝＋－＠]|[\t\r])(?!\s*[+-]?[\d.,]+([eE][+-]?\d+)?%?\s*$)"


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """With a byte-order mark, so that Excel reads UTF-8, and an apostrophe before text that it would run."""
    safe = pd.DataFrame({index: _without_formulas(frame.iloc[:, index]) for index in range(frame.shape[1])})
    header = _without_formulas(pd.Series(list(frame.columns), dtype=str)).tolist()
    return safe.to_csv(index=False, header=header, lineterminator="\r\n").encode("utf-8-sig")


def _without_formulas(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    if cells.dtype.kind in "iufbMm":
        return cells
    return cells.astype(TEXT).astype(object).str.replace(_FORMULA, "'", regex=True)


def json_text(document: Mapping[str, Any] | list[Any]) -> str:
    return json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def metrics_frame(evaluation: Evaluation) -> pd.DataFrame:
    """One row per model, with the JSON's keys as columns."""
    return pd.DataFrame([{"model": result.model.name, **result.measured.metrics} for result in evaluation.models])


def metrics_with_intervals(evaluation: Evaluation) -> pd.DataFrame:
    """The `metrics_frame`, then the ends of each other interval, named like `auc_ci_low` and `auc_ci_high`."""
    records = []
    for result in evaluation.models:
        record = {"model": result.model.name, **result.measured.metrics}
        for key, interval in result.measured.intervals.items():
            record.setdefault(f"{key}_ci_low", interval.low)
            record.setdefault(f"{key}_ci_high", interval.high)
        records.append(record)
    return pd.DataFrame(records)


def threshold_frame(result: BinaryAssessment) -> pd.DataFrame:
    """Counts are the file's own; the rest is at the deployment prevalence."""
    points = result.ranking.curve.points(THRESHOLD_ROWS)
    deployed = points.at_prevalence(result.prevalence)
    ledger = ledger_at(result.ranking, result.objective, points)
    with np.errstate(invalid="ignore"):
        f1 = 2 * deployed.tp / (deployed.positives + deployed.tp + deployed.fp)
    counts = {"tp": points.tp, "fp": points.fp, "fn": points.positives - points.tp, "tn": points.negatives - points.fp}
    if are_counts(result.rows.weight):
        counts = {cell: values.astype(np.int64) for cell, values in counts.items()}
    return pd.DataFrame(
        {
            "threshold": result.ranking.model.sign * points.thresholds + 0.0,  # adding 0 turns -0 into 0
            **counts,
            "recall": points.tpr,
            "fpr": points.fpr,
            "precision": deployed.precision,
            "f1": f1,
            "flagged_share": deployed.flagged_share,
            "cost_per_row": ledger.per_row(result.prevalence).cost(result.objective.prices),
        }
    )


def decisions_frame(result: AnyResult) -> pd.DataFrame:
    """Every row of the file, also those without a truth, with any recalibrated probability and the decision."""
    table = result.rows.data.table
    formula = result.formula
    if formula is None:
        return table.frame
    added = [part.decide(table) for part in (formula.probability, formula) if part]
    return pd.concat([table.frame, *added], axis=1)


def write_whole(path: Path, content: bytes) -> None:
    """A failure leaves an existing file untouched. A link, a pipe and a file's permissions stay what they are."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(content)
        else:
            _replace(Path(os.path.realpath(path)), content)
    except OSError as error:
        raise CutlineError("cannot_write", file=str(path), reason=error.strerror) from None


def _replace(target: Path, content: bytes) -> None:
    temporary = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with temporary.open("xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(target, temporary)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        # Windows can neither move nor remove a file while it is open.
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
