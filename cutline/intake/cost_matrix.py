"""A table of what each confusion costs: true classes down, decided ones across."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from cutline.intake import limits, vocabulary
from cutline.intake.labels import label_key, label_name
from cutline.intake.numbers import DecimalMark, parse_numbers
from cutline.intake.predictions import Predictions
from cutline.intake.read import File, Reading
from cutline.text.messages import CutlineError
from metrics_core.inputs import Floats

CostMatrix = Mapping[str, Mapping[str, float]]


def read_cost_matrix(file: File) -> dict[str, dict[str, float]]:
    """The costs by true class, then by decided class. The file's first column names the true classes."""
    frame, mark = _matrix_frame(file)
    corner, *decided = (label_name(str(heading)) for heading in frame.columns)
    actual = [label_name(str(cell)) for cell in frame.iloc[:, 0]]
    corner_words = set(vocabulary.words(corner))
    if corner_words & vocabulary.PREDICTED and not corner_words & (vocabulary.TRUTH | vocabulary.LABEL):
        raise CutlineError("matrix_turned", corner=corner)
    if max(frame.shape) > limits.PRICED_CLASSES + 1:
        raise CutlineError("matrix_too_large", limit=limits.PRICED_CLASSES)
    _require_distinct(actual)
    _require_distinct(decided)
    cells = [str(cell) for cell in frame.iloc[:, 1:].to_numpy().ravel()]
    costs = parse_numbers(cells, mark or ".").values.reshape(len(actual), len(decided))
    if not np.isfinite(costs).all():
        row, column = np.argwhere(~np.isfinite(costs))[0]
        raise CutlineError("matrix_cell", actual=actual[row], predicted=decided[column])
    return {name: dict(zip(decided, row.tolist(), strict=True)) for name, row in zip(actual, costs, strict=True)}


def _matrix_frame(file: File) -> tuple[pd.DataFrame, DecimalMark | None]:
    """The matrix with the true classes as its first column, and the file's decimal mark."""
    if isinstance(file.content, pd.DataFrame):
        frame = file.content
        if len(frame) == frame.shape[1]:  # a square frame has the true classes as its index
            frame = frame.reset_index(allow_duplicates=True)
        return frame, None
    table = file.table(Reading())
    frame = table.frame
    if not table.has_header:  # classes that are numbers look like a row of data
        frame = frame.iloc[1:].set_axis(frame.iloc[0].tolist(), axis=1)
    return frame, table.decimal


def _require_distinct(names: list[str]) -> None:
    keys = [label_key(name) for name in names]
    for name, key in zip(names, keys, strict=True):
        if keys.count(key) > 1:
            raise CutlineError("matrix_repeats", name=name)


def costs_by_class(matrix: CostMatrix, data: Predictions) -> Floats:
    """The matrix in the order of the data's classes, which are matched by their names in the file or on screen."""
    if len(data.classes) > limits.PRICED_CLASSES:
        raise CutlineError("matrix_too_large", limit=limits.PRICED_CLASSES)
    names_in_file = data.file_names[len(data.models) :]

    def in_class_order(entries: Mapping[str, Any], side: str) -> list[Any]:
        by_key = {label_key(name): entry for name, entry in entries.items()}
        ordered = []
        lacking = []
        for name_in_file, name_shown in zip(names_in_file, data.classes, strict=True):
            entry = by_key.get(label_key(name_in_file), by_key.get(label_key(name_shown)))
            if entry is None:
                lacking.append(name_in_file)
            ordered.append(entry)
        if lacking:
            raise CutlineError(f"matrix_lacks_{side}", names=tuple(lacking))
        return ordered

    return np.array([in_class_order(row, "column") for row in in_class_order(matrix, "row")], dtype=float)
