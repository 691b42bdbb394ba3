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
    *("weight", "group", "cross", "time", "split", "fold", "cluster"),
    *(f"cost_{cell}_column" for cell in ("fn", "fp", "tp", "tn")),
)
# Set among the `attrs` of a table of counts whose amounts are no real row's.
SUMMED_AMOUNTS = "cutline_summed_amounts"


def as_frame(table: object) -> pd.DataFrame | None:
    """None if it is no table."""
    if isinstance(table, pd.DataFrame):
        return table
    if isinstance(table, Mapping):
        return Arrays().with_columns(table).frame
    if isinstance(table, np.ndarray | list | tuple | pd.Series):
        return None
    import narwhals as nw  # the command never needs it

    found: Any = nw.from_native(table, pass_through=True)
    found = found.collect() if isinstance(found, nw.LazyFrame) else found
    if not isinstance(found, nw.DataFrame):
        return None
    if found.implementation.is_pandas():
        return found.to_pandas()
    # As floats, whole numbers with a gap among them would lose digits.
    frame: pd.DataFrame = found.to_arrow().flatten().to_pandas(integer_object_nulls=True)
    return frame


def is_array(value: object) -> bool:
    return isinstance(value, list | tuple | range) or bool(getattr(value, "shape", ()))


@dataclass
class Arrays:
    """Gathers values by position. Those that have an index must agree on it."""

    columns: dict[str, "pd.Series[Any]"] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    _index: "tuple[str, pd.Index[Any]] | None" = None

    @property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.columns, copy=False)

    @property
    def index(self) -> "pd.Index[Any] | None":
        return self._index and self._index[1]

    def with_columns(self, table: "Mapping[Any, Any] | pd.DataFrame") -> "Arrays":
        for name, values in table.items():
            self.add(str(name), values)
        return self

    def add(self, name: str, values: object, classes: Sequence[object] = ()) -> list[str]:
        """The names of the new columns: one, or one for each of the `classes` that a table of values has."""
        own = self._aligned(name, values)
        if own.shape[1] == 1:
            names = [name]
        elif len(classes) in (0, own.shape[1]):
            names = [f"{name}_{each}" for each in classes or own.columns]
        else:
            raise CutlineError("array_classes", name=name, count=own.shape[1], classes=tuple(map(str, classes)))
        names = distinct_names([*self.columns, *names])[len(self.columns) :]
        self.columns |= {each: own.iloc[:, at] for at, each in enumerate(names)}
        return names

    def _aligned(self, name: str, values: object) -> pd.DataFrame:
        own = values.to_frame() if isinstance(values, pd.Series) else as_frame(values)
        if isinstance(values, pd.Series | pd.DataFrame):
            self._index = first, index = self._index or (name, values.index)
            if len(index) == len(values) and not index.equals(values.index):
                raise CutlineError("indexes_differ", name=name, other=first)
        own = _by_position(name, values) if own is None else own.reset_index(drop=True)
        for other, cells in list(self.columns.items())[:1]:
            if len(cells) != len(own):
                raise CutlineError("lengths_differ", name=name, count=len(own), other=other, rows=len(cells))
        return own


def _by_position(name: str, values: Any) -> pd.DataFrame:
    if isinstance(values, np.ma.MaskedArray):
        return pd.DataFrame(values)
    if "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(values):
        values = values.toarray()
    try:
        # NumPy would turn a list's None or NaN among words into a word.
        own = pd.DataFrame(list(values) if isinstance(values, list | tuple | range) else np.asarray(values))
    except (ValueError, TypeError):
        raise CutlineError("not_an_array", name=name) from None
    if own.empty:
        raise CutlineError("no_rows")
    return own


def gathered(table: pd.DataFrame | None, given: Mapping[str, Any]) -> tuple[Arrays, dict[str, Any]]:
    """The table with the arrays among the options as further columns, and the options that name those."""
    arrays, options = Arrays(), dict(given)
    if table is not None:
        arrays.with_columns(table)
    truth, classes = options.pop("y_true", None), options.pop("classes", None)
    classes = [] if classes is None else list(classes)
    if truth is not None:
        options["truth"] = arrays.add("y_true", truth, classes)
    for argument, role in (("y_score", "score"), ("y_pred", "predicted")):
        if (values := options.pop(argument, None)) is not None:
            models = values if isinstance(values, Mapping) else {argument: values}
            options[role] = [
                column
                for name, own in models.items()
                for column in arrays.add(str(name), own, classes or _usual_classes(arrays, options, str(name), own))
            ]
    for name in COLUMN_OPTIONS:
        if is_array(values := options.get(name)):
            own = getattr(values, "name", None)
            [options[name], *others] = arrays.add(own if isinstance(own, str) and own else _plain_name(name), values)
            if others:
                raise CutlineError("not_an_array", name=name)
    return arrays, options


def _plain_name(option: str) -> str:
    return "amount" if option.startswith("cost_") else option


def _usual_classes(arrays: Arrays, options: Mapping[str, Any], name: str, values: Any) -> list[object]:
    """As scikit-learn orders the columns of `predict_proba`. A table's own headings come first."""
    truth = options.get("truth")
    truths = [truth] if isinstance(truth, str) else list(truth or ())
    is_list = isinstance(values, list | tuple)
    shape = (0, *np.shape(values[0])) if is_list and values else getattr(values, "shape", ())
    if len(shape) != 2 or shape[1] < 2 or not truths or truths[0] not in arrays.columns:
        return []
    if len(truths) > 1:
        return [] if hasattr(values, "columns") else [each.removeprefix("y_true_") for each in truths]
    known = list(pd.Index(arrays.columns[truths[0]].dropna().unique().tolist()).sort_values())
    if {str(each) for each in known} <= {str(each) for each in getattr(values, "columns", ())}:
        return []
    if list(getattr(values, "columns", range(shape[1]))) != list(range(shape[1])):
        return []
    classes = list(range(shape[1])) if len(known) < shape[1] and known[:1] == [0] and known[-1] < shape[1] else known
    arrays.notes.append(note("columns_in_order", name=name, classes=tuple(map(str, classes))))
    return classes
