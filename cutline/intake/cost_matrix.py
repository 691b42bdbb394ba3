"""A table of what each confusion costs: true classes down, decided ones across."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from cutline.intake import limits, vocabulary
from cutline.intake.labels import label_key, label_name
from cutline.intake.numbers import parse_numbers
from cutline.intake.predictions import Predictions
from cutline.intake.read import File, Reading
from cutline.text.messages import CutlineError
from metrics_core.inputs import Floats

CostMatrix = Mapping[str, Mapping[str, float]]


def read_cost_matrix(file: File) -> dict[str, dict[str, float]]:
    """The first column names the true classes."""
    if isinstance(frame := file.content, pd.DataFrame):
        frame, mark = frame.reset_index(allow_duplicates=True) if len(frame) == frame.shape[1] else frame, None
    else:
        table = file.table(Reading())
        frame, mark = table.frame, table.decimal
        if not table.has_header:  # classes that are numbers look like a row of data
            frame = frame.iloc[1:].set_axis(frame.iloc[0].tolist(), axis=1)
    corner, *decided = (label_name(str(each)) for each in frame.columns)
    actual = [label_name(str(each)) for each in frame.iloc[:, 0]]
    if (words := set(vocabulary.words(corner))) & vocabulary.PREDICTED and not words & (
        vocabulary.TRUTH | vocabulary.LABEL
    ):
        raise CutlineError("matrix_turned", corner=corner)
    if max(frame.shape) > limits.PRICED_CLASSES + 1:
        raise CutlineError("matrix_too_large", limit=limits.PRICED_CLASSES)
    for names in (actual, decided):
        keys = [label_key(each) for each in names]
        if repeated := [name for name, key in zip(names, keys, strict=True) if keys.count(key) > 1]:
            raise CutlineError("matrix_repeats", name=repeated[0])
    cells = [str(each) for each in frame.iloc[:, 1:].to_numpy().ravel()]
    costs = parse_numbers(cells, mark or ".").values.reshape(len(actual), len(decided))
    for row, column in np.argwhere(~np.isfinite(costs)):
        raise CutlineError("matrix_cell", actual=actual[row], predicted=decided[column])
    return {name: dict(zip(decided, own.tolist(), strict=True)) for name, own in zip(actual, costs, strict=True)}


def costs_by_class(matrix: CostMatrix, data: Predictions) -> Floats:
    """In the order of the data's classes, which are matched by their names in the file or on screen."""
    if len(data.classes) > limits.PRICED_CLASSES:
        raise CutlineError("matrix_too_large", limit=limits.PRICED_CLASSES)
    names = list(zip(data.file_names[len(data.models) :], data.classes, strict=True))

    def in_order(entries: Mapping[str, Any], side: str) -> list[Any]:
        by_key = {label_key(name): each for name, each in entries.items()}
        found = [by_key.get(label_key(own), by_key.get(label_key(shown))) for own, shown in names]
        if lacking := tuple(own for (own, _), each in zip(names, found, strict=True) if each is None):
            raise CutlineError(f"matrix_lacks_{side}", names=lacking)
        return found

    return np.array([in_order(row, "column") for row in in_order(matrix, "row")], dtype=float)
