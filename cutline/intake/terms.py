"""A formula over a file's columns, which can be written as SQL and as Python, and computed on a table."""

import ast
import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.intake.table import Table

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": np.divide,
    ">": operator.gt,
    "<": operator.lt,
    ">=": operator.ge,
    "<=": operator.le,
}


@dataclass(frozen=True, eq=False)
class Term:
    sql: str
    python: str
    """An expression in `row`, a mapping from column names to values."""
    compute: Callable[[Table], Any]
    is_compound: bool = False

    @property
    def columns(self) -> list[str]:
        """The names that it reads."""
        reads = (each.slice for each in ast.walk(ast.parse(self.python)) if isinstance(each, ast.Subscript))
        names = (each.value for each in reads if isinstance(each, ast.Constant))
        return list(dict.fromkeys(name for name in names if isinstance(name, str)))

    def on(self, table: Table) -> np.ndarray:
        """A value for each row."""
        with np.errstate(all="ignore"):
            return np.broadcast_to(self.compute(table), len(table.frame))

    @property
    def enclosed(self) -> "Term":
        return Term(f"({self.sql})", f"({self.python})", self.compute) if self.is_compound else self

    def by(self, symbol: str, other: "Term | float") -> "Term":
        left, right = self.enclosed, (other if isinstance(other, Term) else constant(other)).enclosed
        return Term(
            f"{left.sql} {symbol} {right.sql}",
            f"{left.python} {symbol} {right.python}",
            lambda table: _OPERATORS[symbol](left.compute(table), right.compute(table)),
            is_compound=True,
        )


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def column(name: str) -> Term:
    return Term(identifier(name), f"row[{name!r}]", lambda table: table.column(name).numbers)


def constant(value: float | str) -> Term:
    if isinstance(value, str):
        return Term("'" + value.replace("'", "''") + "'", repr(value), lambda _: np.array(value, dtype=object))
    if math.isinf(value):
        return Term("-" * (value < 0) + "9e999", "-" * (value < 0) + "9e999", lambda _: value, value < 0)
    written = repr(value if isinstance(value, int) else float(value))
    # Without an exponent, a database takes this for a decimal, and rounds a long one twice.
    sql = f"{written}e0" if len(written) > 12 and "e" not in written and "." in written else written
    return Term(sql.upper() if isinstance(value, bool) else sql, written, lambda _: value, value < 0)


def is_among(name: str, cells: Sequence[float | str]) -> Term:
    """NaN where the cell is empty."""
    if not cells:
        return Term("1 = 0", "False", lambda _: 0.0, is_compound=True)
    own, listed = column(name), [constant(each) for each in cells]
    return Term(
        f"{own.sql} IN ({', '.join(each.sql for each in listed)})",
        f"{own.python} in [{', '.join(each.python for each in listed)}]",
        lambda table: np.where(table.column(name).is_missing(), np.nan, table.column(name).cells.isin(cells)),
        is_compound=True,
    )


def case(branches: Sequence[tuple[Term, Term]], otherwise: Term) -> Term:
    """The value of the first branch whose condition holds."""
    if not branches:
        return otherwise
    sql = "".join(f"WHEN {when.sql} THEN {then.sql} " for when, then in branches)
    python = "".join(f"{then.enclosed.python} if {when.python} else " for when, then in branches)

    def compute(table: Table) -> Any:
        conditions, choices = [when.on(table) == 1 for when, _ in branches], [then.on(table) for _, then in branches]
        return np.select(conditions, choices, otherwise.on(table))

    return Term(f"CASE {sql}ELSE {otherwise.sql} END", python + otherwise.python, compute, is_compound=True)


def rounded(term: Term, digits: int) -> Term:
    return Term(
        f"ROUND({term.sql}, {digits})",
        f"round({term.python}, {digits})",
        lambda table: np.round(term.compute(table), digits),
    )


def power(base: Term, exponent: Term) -> Term:
    return Term(
        f"POWER({base.sql}, {exponent.sql})",
        f"pow({base.python}, {exponent.python})",
        lambda table: np.power(base.compute(table), exponent.compute(table)),
    )


def total(terms: Sequence[Term]) -> Term:
    """Added from the left."""
    if len(terms) < 2:
        return terms[0] if terms else constant(0.0)
    return Term(
        " + ".join(each.sql for each in terms),
        " + ".join(each.python for each in terms),
        lambda table: sum(each.compute(table) for each in terms),
        is_compound=True,
    )


def extreme(terms: dict[str, Term], is_largest: bool) -> Term:
    """The name of the largest or the least term; the first among equals."""
    names = {name: constant(name) for name in terms}
    sql = f"{'GREATEST' if is_largest else 'LEAST'}({', '.join(each.sql for each in terms.values())})"
    whens = " ".join(f"WHEN {each.sql} THEN {names[name].sql}" for name, each in terms.items())
    pairs = ", ".join(f"({names[name].python}, {each.python})" for name, each in terms.items())

    def compute(table: Table) -> Any:
        values = np.stack([each.on(table) for each in terms.values()])
        return np.array(list(terms), dtype=object)[values.argmax(axis=0) if is_largest else values.argmin(axis=0)]

    python = f"{'max' if is_largest else 'min'}([{pairs}], key=lambda pair: pair[1])[0]"
    return Term(f"CASE {sql} {whens} END", python, compute)
