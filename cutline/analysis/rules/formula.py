"""A rule as a formula over the file's columns, to take away and to apply to other rows."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cutline.intake.table import Table
from cutline.intake.terms import Term, identifier


@dataclass(frozen=True, eq=False)
class Formula:
    outputs: dict[str, Term]
    """By the name of the column that each gives."""
    probability: "Formula | None" = None
    """The recalibrated probability, which is given beside the decision."""

    @classmethod
    def of_decision(cls, term: Term, table: Table) -> "Formula":
        return cls({unused("decision", table.columns): term})

    @property
    def sql(self) -> str:
        outputs = self.probability.outputs | self.outputs if self.probability else self.outputs
        columns = ", ".join(f"{term.sql} AS {identifier(name)}" for name, term in outputs.items())
        return f"SELECT *, {columns} FROM predictions"

    @property
    def python(self) -> str:
        if len(self.outputs) == 1:
            [term] = self.outputs.values()
            if self.probability:
                [probability] = self.probability.outputs.values()
                return f"probability = {probability.python}\ndecision = {term.python}"
            return f"decision = {term.python}"
        entries = ", ".join(f"{name!r}: {term.python}" for name, term in self.outputs.items())
        return f"decision = {{{entries}}}"

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for term in self.outputs.values() for name in term.columns))

    def decide(self, table: Table) -> pd.DataFrame:
        """A row that lacks a value which the rule reads gets no decision."""
        is_complete = np.ones(len(table.frame), dtype=bool)
        for column in map(table.column, self.columns):
            is_complete &= ~np.isnan(column.numbers) if column.is_numeric else ~column.is_missing()
        decided = pd.DataFrame({name: term.on(table) for name, term in self.outputs.items()}, index=table.frame.index)
        if is_complete.all():
            return decided
        return decided.where(pd.Series(is_complete, decided.index), axis=0)


def unused(name: str, taken: Collection[str]) -> str:
    """The name, with as many underscores as set it apart from those taken."""
    folded = {other.casefold() for other in taken}
    while name.casefold() in folded:
        name += "_"
    return name
