"""A chosen rule that decides new rows."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from cutline.analysis.evaluation import AnyResult
from cutline.analysis.options import parse_number
from cutline.analysis.rules.formula import Formula
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.intake.arrays import Arrays, as_frame
from cutline.intake.read.tidy import numbered, tidy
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
    _siblings: list[str] = field(repr=False)
    """The columns that the model's scores came in."""
    _labels: dict[str, object] = field(repr=False)
    """The classes as the truth's own numbers or booleans."""

    @classmethod
    def of(cls, result: AnyResult) -> "Policy":
        if (formula := result.formula) is None:
            raise CutlineError("no_rule", model=result.model.name)
        data, settings = result.rows.data, result.settings
        ends: list[float | None] = [None, None]
        if isinstance(result, BinaryResult) and result.ranking.has_scores:
            ends = [parse_number(each) if each else None for each in (result.rule.shown, result.rule.shown_low)]
        names = sorted(each for each in result.usable(settings) if each.startswith("cost_"))
        costs = {name: cost for name in names if isinstance(cost := getattr(settings, name), float)}
        truth, labels = data.table.column(data.roles.truth[0]), {}
        if truth.is_typed_number and truth.is_discrete and len(data.roles.truth) == 1:
            cells = {truth.labels.names[truth.labels.keys[code]]: at for code, at in _first_rows(truth.labels.codes)}
            labels = {name: truth.cells.iloc[cells[name]] for name in data.classes if name in cells}
        return cls(result.model.name, ends[0], ends[1], costs, formula, list(data.roles.score), labels)

    @property
    def sql(self) -> str:
        return self._formula.sql

    @property
    def python(self) -> str:
        return self._formula.python

    def decide(self, rows: Any) -> "pd.Series[Any] | pd.DataFrame":
        """The decision for each row, and with multilabel data for each label. A row without a score gets none.

        `rows` is a table with the columns that the rule reads, or scores as `y_score` had them.
        """
        arrays, table = Arrays(), as_frame(rows)
        if table is None:
            own = arrays.add("rows", rows)
            frame = arrays.frame.set_axis(self._columns_for(len(own)), axis=1)
        else:
            frame = arrays.with_columns(table).frame
        decided = self._formula.decide(tidy(numbered(frame), has_stray_rows=False)).reindex(range(1, len(frame) + 1))
        decided.index = frame.index if arrays.index is None else arrays.index
        if not self._labels:
            return decided.squeeze(axis=1)  # type: ignore[return-value]
        return decided.iloc[:, 0].map(lambda each: self._labels.get(each, each))

    def _columns_for(self, count: int) -> list[str]:
        read = self._formula.columns
        stem = read[0].rpartition("_")[0] + "_" if read else ""
        # The scores of one class came beside those of the others.
        alike = [each for each in self._siblings if each.startswith(stem)]
        for names in (alike, read) if count > 1 else (read,):
            if len(names) == count and {*read} <= {*names}:
                return names
        if not read:
            return [str(each) for each in range(count)]
        raise CutlineError("rule_needs_columns", columns=tuple(read))


def _first_rows(codes: Any) -> list[tuple[int, int]]:
    first = pd.Series(codes).drop_duplicates()
    return [(code, at) for at, code in zip(first.index, first, strict=True) if code >= 0]
