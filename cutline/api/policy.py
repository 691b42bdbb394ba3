"""A chosen rule that decides new rows."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from cutline.analysis.evaluation import AnyResult
from cutline.analysis.options import parse_number
from cutline.analysis.rules.code.dialects import SqlDialect
from cutline.analysis.rules.formula import Formula
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.intake.arrays import Arrays, as_frame
from cutline.intake.labels import is_whole, label_key
from cutline.intake.predictions import Predictions
from cutline.intake.propose.class_columns import distributions, named_classes
from cutline.intake.read.tidy import numbered, tidy
from cutline.intake.table import Table
from cutline.intake.vocabulary import fold
from cutline.text.messages import CutlineError


@dataclass(frozen=True, eq=False)
class Policy:
    model: str
    threshold: float | None
    """None unless the truth is binary, and NaN if nothing is flagged."""
    review_from: float | None
    costs: dict[str, float]
    """By the names of their options. With a cost column, the factor on it."""
    _formula: Formula = field(repr=False)
    _inputs: list[str] = field(repr=False)
    """The columns that the model's scores came in, one for each class."""
    _labels: dict[str, object] = field(repr=False)
    """The classes as the truth's own numbers or booleans."""
    _sql_dialect: SqlDialect = field(repr=False)

    @classmethod
    def of(cls, result: AnyResult) -> "Policy":
        formula = result.formula
        if formula is None:
            raise CutlineError("no_rule", model=result.model.name)
        threshold = None
        review_from = None
        if isinstance(result, BinaryResult) and result.ranking.has_scores:
            threshold = parse_number(result.rule.shown)
            if result.rule.low is not None:
                review_from = parse_number(result.rule.shown_low)
        costs = {}
        for name in sorted(result.usable(result.settings)):
            cost = getattr(result.settings, name)
            if name.startswith("cost_") and isinstance(cost, float):
                costs[name] = cost
        data = result.rows.data
        inputs = _with_other_classes(formula.columns, data)
        dialect = result.settings.sql_dialect
        return cls(result.model.name, threshold, review_from, costs, formula, inputs, _own_labels(data), dialect)

    @property
    def sql(self) -> str:
        return self._formula.sql(self._sql_dialect)

    @property
    def python(self) -> str:
        return self._formula.python()

    def decide(self, rows: Any) -> "pd.Series[Any] | pd.DataFrame":
        """The decision for each row, and with multilabel data for each label. A row without a score gets none.

        `rows` is a table with the columns that the rule reads, or scores as `y_score` had them.
        """
        decided = self._apply(self._formula, rows)
        if not self._labels:
            return decided.squeeze(axis=1)  # type: ignore[return-value]
        return decided.iloc[:, 0].map(lambda name: self._labels.get(name, name))

    def probabilities(self, rows: Any) -> "pd.Series[float]":
        """The recalibrated probability for each of the `rows`, which are as for `decide`."""
        if self._formula.probability is None:
            raise CutlineError("not_recalibrated_yet", model=self.model)
        return self._apply(self._formula.probability, rows).iloc[:, 0]

    def _apply(self, formula: Formula, rows: Any) -> pd.DataFrame:
        arrays = Arrays()
        given = as_frame(rows)
        if given is None:
            added = arrays.add("rows", rows)
            frame = arrays.frame.set_axis(self._columns_for(formula, len(added)), axis=1)
        else:
            frame = arrays.with_columns(given).frame
        table = tidy(numbered(frame), has_stray_rows=False)
        if given is not None and not _has_evaluated_names(table, formula):
            formula = formula.on_own_file
        decided = formula.decide(table).reindex(range(1, len(frame) + 1))
        decided.index = frame.index if arrays.index is None else arrays.index
        return decided

    def _columns_for(self, formula: Formula, count: int) -> list[str]:
        """The names for this many unnamed columns of scores."""
        read = formula.columns
        if not read:
            return [str(index) for index in range(count)]
        if len(self._inputs) == count and set(read) <= set(self._inputs):
            return self._inputs
        if len(read) == count:
            return read
        raise CutlineError("rule_needs_columns", columns=tuple(read))


def _has_evaluated_names(table: Table, formula: Formula) -> bool:
    """Whether the table names its columns as the downloaded decisions do, and not as the model's own file."""
    if not all(map(table.has, formula.columns)):
        return False
    own_names = set(map(fold, formula.own_columns))
    could_be_own_file = all(fold(name) in own_names for name in formula.columns)
    return not (could_be_own_file and all(map(table.has, formula.on_own_file.columns)))


def _with_other_classes(read: list[str], data: Predictions) -> list[str]:
    """The score columns of the model that these belong to, in the order in which they came."""
    scores = [data.table.columns[name] for name in data.score_columns]
    class_sets = distributions(scores)
    truth = data.table.column(data.roles.truth[0])
    if truth.is_discrete:
        class_sets += [group.columns for group in named_classes(scores, truth.labels.keys)]
    other_models = set(data.file_names[: len(data.models)]) - set(read)
    own = set(read)
    for columns in class_sets:
        names = {column.name for column in columns}
        if names >= set(read) and names.isdisjoint(other_models):
            own = names
    return [column.name for column in scores if column.name in own]


def _own_labels(data: Predictions) -> dict[str, object]:
    """Each class as the truth's own number or boolean; empty if the truth is text."""
    truth = data.table.column(data.roles.truth[0])
    if not (truth.is_typed_number and truth.is_discrete and len(data.roles.truth) == 1):
        return {}
    first_rows = pd.Series(truth.labels.codes).drop_duplicates()
    labels = {}
    for position, code in zip(first_rows.index, first_rows, strict=True):
        if code >= 0:
            labels[truth.labels.names[truth.labels.keys[code]]] = truth.cells.iloc[position]
    kind = truth.cells.dtype.kind
    for name in data.file_names[len(data.models) :]:
        key = label_key(name)
        if name in labels or not is_whole(key):
            continue
        # A class that no row of the truth has.
        if kind == "b" and key in ("0", "1"):
            labels[name] = key == "1"
        else:
            labels[name] = float(key) if kind == "f" else int(key)
    return {name: labels[name] for name in data.classes if name in labels}
