"""A rule as a formula over the file's columns, to take away and to apply to other rows."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cutline.analysis.rules.code import python
from cutline.analysis.rules.code.dialects import DATABASES, SqlDialect
from cutline.analysis.rules.code.float32 import Float32Columns, Float32Rewriter, float32_columns
from cutline.intake.table import Table
from cutline.intake.terms import Term
from cutline.text import Translator

_ENGLISH = Translator("en")


@dataclass(frozen=True)
class Formula:
    """Each output is empty for a row that lacks a value which it reads, in `decide` and in the code alike."""

    outputs: dict[str, Term]
    """By the name of the column that each gives."""
    float32: Float32Columns
    probability: "Formula | None" = None
    """The recalibrated probability, which is given beside the decision."""

    @classmethod
    def of(cls, outputs: dict[str, Term], table: Table) -> "Formula":
        read = {name for term in outputs.values() for name in term.columns}
        return cls(outputs, float32_columns(table, read))

    @classmethod
    def of_decision(cls, term: Term, table: Table) -> "Formula":
        return cls.of({unused("decision", table.columns): term}, table)

    def sql(self, dialect: SqlDialect = "portable", t: Translator = _ENGLISH) -> str:
        from cutline.analysis.rules.code import sql  # SQLGlot is slow to import, and most runs write no SQL

        outputs, remark = self._to_write(t)
        if self.probability:
            probability, its_remark = self.probability._to_write(t)
            outputs = probability | outputs
            remark = t.sentences(*dict.fromkeys([remark, its_remark]))
        return sql.query(outputs, DATABASES[dialect], remark)

    def python(self, t: Translator = _ENGLISH) -> str:
        line = python.statement("decision", *self._to_write(t))
        if self.probability:
            return python.statement("probability", *self.probability._to_write(t)) + "\n" + line
        return line

    def _to_write(self, t: Translator) -> tuple[dict[str, Term], str]:
        """The outputs as code must compute them, and the comment that says where that differs from the rule."""
        rewriter = Float32Rewriter(self.float32)
        outputs = {name: rewriter.rewritten(term) for name, term in self.outputs.items()}
        if not rewriter.remarks:  # the JSON then needs no catalogue
            return outputs, ""
        return outputs, t.sentences(*map(t.write, rewriter.remarks))

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for term in self.outputs.values() for name in term.columns))

    def decide(self, table: Table) -> pd.DataFrame:
        return pd.DataFrame({name: _where_complete(term, table) for name, term in self.outputs.items()})


def _where_complete(term: Term, table: Table) -> pd.Series:
    is_complete = np.ones(len(table.frame), dtype=bool)
    for reader in term.readers.values():
        is_complete &= ~np.isnan(reader.on(table))
    return pd.Series(term.on(table), table.frame.index, copy=True).where(is_complete)


def unused(name: str, taken: Collection[str]) -> str:
    """The name, with as many underscores as set it apart from those taken."""
    folded = {other.casefold() for other in taken}
    while name.casefold() in folded:
        name += "_"
    return name
