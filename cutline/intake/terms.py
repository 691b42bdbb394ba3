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
        """The names of the columns that it reads."""
        subscripts = (node.slice for node in ast.walk(ast.parse(self.python)) if isinstance(node, ast.Subscript))
        names = (node.value for node in subscripts if isinstance(node, ast.Constant))
        return list(dict.fromkeys(name for name in names if isinstance(name, str)))

    def on(self, table: Table) -> np.ndarray:
        """A value for each row."""
        with np.errstate(all="ignore"):
            return np.broadcast_to(self.compute(table), len(table.frame))

    @property
    def enclosed(self) -> "Term":
        """The term in parentheses, if it needs them inside another."""
        return Term(f"({self.sql})", f"({self.python})", self.compute) if self.is_compound else self

    def by(self, symbol: str, other: "Term | float") -> "Term":
        """The term `self symbol other`, for an arithmetic operator or a comparison."""
        if not isinstance(other, Term):
            other = constant(other)
        left = self.enclosed
        right = other.enclosed
        return Term(
            f"{left.sql} {symbol} {right.sql}",
            f"{left.python} {symbol} {right.python}",
            lambda table: _OPERATORS[symbol](left.compute(table), right.compute(table)),
            is_compound=True,
        )


def identifier(name: str) -> str:
    """A column's name, quoted for SQL."""
    return '"' + name.replace('"', '""') + '"'


def column(name: str) -> Term:
    return Term(identifier(name), f"row[{name!r}]", lambda table: table.column(name).numbers)


def constant(value: float | str) -> Term:
    if isinstance(value, str):
        return Term("'" + value.replace("'", "''") + "'", repr(value), lambda _: np.array(value, dtype=object))
    if math.isinf(value):
        infinity = "-9e999" if value < 0 else "9e999"
        return Term(infinity, infinity, lambda _: value, is_compound=value < 0)
    written = repr(value if isinstance(value, int) else float(value))
    if isinstance(value, bool):
        sql = written.upper()
    elif len(written) > 12 and "e" not in written and "." in written:
        # Without an exponent, a database takes this for a decimal, and rounds a long one twice.
        sql = f"{written}e0"
    else:
        sql = written
    return Term(sql, written, lambda _: value, is_compound=value < 0)


def is_among(name: str, cells: Sequence[float | str]) -> Term:
    """Whether the column holds one of `cells`. It computes to NaN where the column is empty."""
    if not cells:
        return Term("1 = 0", "False", lambda _: 0.0, is_compound=True)
    subject = column(name)
    choices = [constant(cell) for cell in cells]
    return Term(
        f"{subject.sql} IN ({', '.join(choice.sql for choice in choices)})",
        f"{subject.python} in [{', '.join(choice.python for choice in choices)}]",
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
        conditions = [when.on(table) == 1 for when, _ in branches]
        choices = [then.on(table) for _, then in branches]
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
    """The sum of the terms, added from the left."""
    if not terms:
        return constant(0.0)
    if len(terms) == 1:
        return terms[0]
    return Term(
        " + ".join(term.sql for term in terms),
        " + ".join(term.python for term in terms),
        lambda table: sum(term.compute(table) for term in terms),
        is_compound=True,
    )


def extreme(terms: dict[str, Term], is_largest: bool) -> Term:
    """The name of the largest or the least term; the first among equals."""
    sql_function = "GREATEST" if is_largest else "LEAST"
    arguments = ", ".join(term.sql for term in terms.values())
    whens = " ".join(f"WHEN {term.sql} THEN {constant(name).sql}" for name, term in terms.items())
    sql = f"CASE {sql_function}({arguments}) {whens} END"

    python_function = "max" if is_largest else "min"
    pairs = ", ".join(f"({constant(name).python}, {term.python})" for name, term in terms.items())
    python = f"{python_function}([{pairs}], key=lambda pair: pair[1])[0]"

    def compute(table: Table) -> Any:
        values = np.stack([term.on(table) for term in terms.values()])
        positions = values.argmax(axis=0) if is_largest else values.argmin(axis=0)
        return np.array(list(terms), dtype=object)[positions]

    return Term(sql, python, compute)
