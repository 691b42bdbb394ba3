"""What a notebook holds, as one DataFrame: arrays, Series, dicts of them, and other libraries' tables."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from cutline.intake.read.tidy import distinct_names
from cutline.text.messages import CutlineError, Note, note

# The options that name a column, and so can hold its values instead.
COLUMN_OPTIONS = (
    "weight",
    "group",
    "cross",
    "time",
    "split",
    "fold",
    "cluster",
    "labelled_by",
    "sampling_weight",
    "cost_fn_column",
    "cost_fp_column",
    "cost_tp_column",
    "cost_tn_column",
)
# Set among the `attrs` of a table of counts whose amounts are no real row's.
SUMMED_AMOUNTS = "cutline_summed_amounts"


def as_frame(table: object) -> pd.DataFrame | None:
    """A mapping of columns or any library's table as a pandas DataFrame, or None if it is no table."""
    if isinstance(table, pd.DataFrame):
        return table
    if isinstance(table, Mapping):
        return Arrays().with_columns(table).frame
    if isinstance(table, np.ndarray | list | tuple | pd.Series):
        return None
    import narwhals as nw  # the command never needs it

    wrapped: Any = nw.from_native(table, pass_through=True)
    if isinstance(wrapped, nw.LazyFrame):
        wrapped = wrapped.collect()
    if not isinstance(wrapped, nw.DataFrame):
        return None
    if wrapped.implementation.is_pandas():
        return wrapped.to_pandas()
    # As floats, whole numbers with a gap among them would lose digits.
    frame: pd.DataFrame = wrapped.to_arrow().flatten().to_pandas(integer_object_nulls=True)
    return frame


def is_array(value: object) -> bool:
    return isinstance(value, list | tuple | range) or bool(getattr(value, "shape", ()))


@dataclass
class Arrays:
    """Gathers values by position. Those that have an index must agree on it."""

    columns: dict[str, "pd.Series[Any]"] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    index: "pd.Index[Any] | None" = None
    """That of the first values that had one."""
    _index_source: str = ""

    @property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.columns, copy=False)

    def with_columns(self, table: "Mapping[Any, Any] | pd.DataFrame") -> "Arrays":
        for name, values in table.items():
            self.add(str(name), values)
        return self

    def add(self, name: str, values: object, classes: Sequence[object] = ()) -> list[str]:
        """The names of the new columns: one, or one for each of the `classes` that a table of values has."""
        frame = self._aligned(name, values)
        width = frame.shape[1]
        if width == 1:
            names = [name]
        elif len(classes) == 0:
            names = [f"{name}_{heading}" for heading in frame.columns]
        elif len(classes) == width:
            names = [f"{name}_{label}" for label in classes]
        else:
            raise CutlineError("array_classes", name=name, count=width, classes=tuple(map(str, classes)))
        names = distinct_names([*self.columns, *names])[len(self.columns) :]
        for position, column_name in enumerate(names):
            self.columns[column_name] = frame.iloc[:, position]
        return names

    def _aligned(self, name: str, values: object) -> pd.DataFrame:
        """The values as a frame indexed by position, once their index and length agree with the earlier ones."""
        frame = values.to_frame() if isinstance(values, pd.Series) else as_frame(values)
        if isinstance(values, pd.Series | pd.DataFrame):
            if self.index is None:
                self.index = values.index
                self._index_source = name
            elif len(self.index) == len(values) and not self.index.equals(values.index):
                raise CutlineError("indexes_differ", name=name, other=self._index_source)
        frame = _by_position(name, values) if frame is None else frame.reset_index(drop=True)
        if self.columns:
            first_name, first_cells = next(iter(self.columns.items()))
            if len(first_cells) != len(frame):
                raise CutlineError(
                    "lengths_differ", name=name, count=len(frame), other=first_name, rows=len(first_cells)
                )
        return frame


def _by_position(name: str, values: Any) -> pd.DataFrame:
    """A list, or a dense, masked or sparse array, as a frame."""
    if isinstance(values, np.ma.MaskedArray):
        return pd.DataFrame(values)
    if "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(values):
        values = values.toarray()
    try:
        # NumPy would turn a list's None or NaN among words into a word.
        frame = pd.DataFrame(list(values) if isinstance(values, list | tuple | range) else np.asarray(values))
    except (ValueError, TypeError):
        raise CutlineError("not_an_array", name=name) from None
    if frame.empty:
        raise CutlineError("no_rows")
    return frame


def gathered(table: pd.DataFrame | None, given: Mapping[str, Any]) -> tuple[Arrays, dict[str, Any]]:
    """The table with the arrays among the options as further columns, and the options that name those."""
    arrays = Arrays()
    options = dict(given)
    if table is not None:
        arrays.with_columns(table)
    truth = options.pop("y_true", None)
    given_classes = options.pop("classes", None)
    classes = [] if given_classes is None else list(given_classes)
    if truth is not None:
        options["truth"] = arrays.add("y_true", truth, classes)

    for argument, role in (("y_score", "score"), ("y_pred", "predicted")):
        values = options.pop(argument, None)
        if values is None:
            continue
        models = values if isinstance(values, Mapping) else {argument: values}
        options[role] = []
        for model, outputs in models.items():
            model_classes = classes or _usual_classes(arrays, options, str(model), outputs)
            options[role] += arrays.add(str(model), outputs, model_classes)

    for option in COLUMN_OPTIONS:
        values = options.get(option)
        if is_array(values):
            names = arrays.add(_column_name(option, values), values)
            if len(names) != 1:
                raise CutlineError("not_an_array", name=option)
            options[option] = names[0]
    return arrays, options


def _column_name(option: str, values: object) -> str:
    """The name of a Series, or else one that follows from the option."""
    name = getattr(values, "name", None)
    if isinstance(name, str) and name:
        return name
    return "amount" if option.startswith("cost_") else option


def _usual_classes(arrays: Arrays, options: Mapping[str, Any], name: str, values: Any) -> list[object]:
    """The class of each column of `values`, in the order of scikit-learn's `predict_proba`.

    The list is empty where `values` is no matrix, or has headings that say what its columns are.
    """
    truth = options.get("truth")
    truths = [truth] if isinstance(truth, str) else list(truth or ())
    width = _matrix_width(values)
    if width < 2 or not truths or truths[0] not in arrays.columns:
        return []
    if len(truths) > 1:
        if hasattr(values, "columns"):
            return []
        return [truth_name.removeprefix("y_true_") for truth_name in truths]
    classes = list(pd.Index(arrays.columns[truths[0]].dropna().unique().tolist()).sort_values())
    positions = list(range(width))
    if set(map(str, classes)) <= set(map(str, getattr(values, "columns", ()))):
        return []
    if list(getattr(values, "columns", positions)) != positions:
        return []
    # Classes that are numbered from 0 need not all occur in the truth.
    if len(classes) < width and classes[:1] == [0] and classes[-1] < width:
        classes = positions
    arrays.notes.append(note("columns_in_order", name=name, classes=tuple(map(str, classes))))
    return classes


def _matrix_width(values: Any) -> int:
    """The number of columns, or 0 if the values do not have two dimensions."""
    if isinstance(values, list | tuple) and values:
        shape = (len(values), *np.shape(values[0]))
    else:
        shape = getattr(values, "shape", ())
    return shape[1] if len(shape) == 2 else 0
