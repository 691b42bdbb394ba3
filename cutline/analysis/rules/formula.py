"""A rule as a formula over the file's columns, to take away and to apply to other rows."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cutline.analysis.rules.code import python
from cutline.analysis.rules.code.dialects import DATABASES, SqlDialect
from cutline.analysis.rules.code.float32 import Float32Columns, Float32Rewriter, float32_columns
from cutline.intake.table import FileColumn, Table
from cutline.intake.terms import Term
from cutline.text import Phrase, Translator

_ENGLISH = Translator("en")


@dataclass(frozen=True)
class Formula:
    """Each output is empty for a row that lacks a value which it reads, in `decide` and in the code alike.

    `decide` reads the columns by their names in the evaluated table, and the code by those in the model's own file.
    """

    outputs: dict[str, Term]
    """By the name of the column that each gives."""
    float32: Float32Columns
    file_columns: dict[str, FileColumn]
    """For each column that is read."""
    own_columns: frozenset[str]
    """The names that the model's own file can be expected to have."""
    probability: "Formula | None" = None
    """The recalibrated probability, which is given beside the decision."""

    @classmethod
    def of(cls, outputs: dict[str, Term], table: Table) -> "Formula":
        read = {name for term in outputs.values() for name in term.columns}
        file_columns = {name: table.in_file(name) for name in read}
        models = {column.model for column in file_columns.values()} - {None}
        if len(models) > 1:  # no one file has them all
            file_columns = {name: FileColumn(name) for name in read}
        in_files = map(table.in_file, table.columns)
        own_columns = frozenset(column.name for column in in_files if column.model in (None, *models))
        return cls(outputs, float32_columns(table, read), file_columns, own_columns)

    @classmethod
    def of_decision(cls, term: Term, table: Table) -> "Formula":
        return cls.of({unused("decision", table.columns): term}, table)

    @property
    def on_own_file(self) -> "Formula":
        """The same over the columns as the model's own file names them."""
        names = {name: column.name for name, column in self.file_columns.items()}
        return Formula(
            {unused(name, self.own_columns): term.with_columns(names) for name, term in self.outputs.items()},
            {names[name]: decimals for name, decimals in self.float32.items()},
            {column.name: column for column in self.file_columns.values()},
            self.own_columns,
            self.probability.on_own_file if self.probability else None,
        )

    def sql(self, dialect: SqlDialect = "portable", t: Translator = _ENGLISH) -> str:
        from cutline.analysis.rules.code import sql  # SQLGlot is slow to import, and most runs write no SQL

        outputs, remarks = self._to_write(t)
        if self.probability:
            probability, its_remarks = self.probability._to_write(t)
            outputs = probability | outputs
            remarks += its_remarks
        return sql.query(outputs, DATABASES[dialect], _comment(remarks, t))

    def python(self, t: Translator = _ENGLISH) -> str:
        lines = []
        for variable, formula in (("probability", self.probability), ("decision", self)):
            if formula:
                outputs, remarks = formula._to_write(t)
                lines.append(python.statement(variable, outputs, _comment(remarks, t)))
        return "\n".join(lines)

    def _to_write(self, t: Translator) -> tuple[dict[str, Term], list[str]]:
        """The outputs as code must compute them, and remarks on whose rows it is for and where it differs."""
        own = self.on_own_file
        rewriter = Float32Rewriter(own.float32)
        outputs = {name: rewriter.rewritten(term) for name, term in own.outputs.items()}
        # `repr` escapes a line break in a name, which would end Python's comment.
        whose_rows = [
            Phrase("sql.rows_of_model", {"column": repr(column.model_column), "model": repr(column.model)})
            for column in self.file_columns.values()
            if column.model_column
        ]
        return outputs, [t.write(remark) for remark in (*whose_rows, *rewriter.remarks)]

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for term in self.outputs.values() for name in term.columns))

    def decide(self, table: Table) -> pd.DataFrame:
        return pd.DataFrame({name: _where_complete(term, table) for name, term in self.outputs.items()})


def _comment(remarks: list[str], t: Translator) -> str:
    if not remarks:  # the JSON then needs no catalogue
        return ""
    return t.sentences(*dict.fromkeys(remarks))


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
