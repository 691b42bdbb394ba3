"""A formula over a file's columns, as a tree that can be computed on a table. `analysis/rules/code/` writes it out."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from cutline.intake import vocabulary
from cutline.intake.column import Column
from cutline.intake.pandas_versions import TEXT
from cutline.intake.table import Table
from metrics_core.inputs import Bools

_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": np.divide,
}
_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    ">": operator.gt,
    "<": operator.lt,
    ">=": operator.ge,
    "<=": operator.le,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {"abs": np.abs, "pow": np.power}
# A boolean is a word in one place and a number in another.
_BOOLEAN_SPELLINGS = {"true": ("true", "1", "1.0"), "false": ("false", "0", "0.0")}
_BLANKS = tuple(sorted(vocabulary.MISSING | vocabulary.MAYBE_MISSING))


class Term(ABC):
    @abstractmethod
    def compute(self, table: Table) -> Any:
        """A value for each row, or one for all."""

    @property
    def parts(self) -> Sequence["Term"]:
        return ()

    def with_parts(self, parts: Sequence["Term"]) -> "Term":
        """The same term over other `parts`."""
        return self

    @property
    def readers(self) -> dict[str, "Number | Among"]:
        """A term that reads each column, by the column's name."""
        return {name: reader for part in self.parts for name, reader in part.readers.items()}

    @property
    def columns(self) -> list[str]:
        """The names of the columns that it reads."""
        return list(self.readers)

    def with_columns(self, names: Mapping[str, str]) -> "Term":
        """The same term, reading for each of its columns the one that `names` gives."""
        if isinstance(self, Number | Among):
            return replace(self, name=names[self.name])
        return self.with_parts([part.with_columns(names) for part in self.parts])

    def on(self, table: Table) -> np.ndarray:
        """A value for each row."""
        with np.errstate(all="ignore"):
            return np.broadcast_to(self.compute(table), len(table.frame))

    def by(self, symbol: str, other: "Term | float") -> "Term":
        """The term `self symbol other`, for an arithmetic operator or a comparison."""
        if not isinstance(other, Term):
            other = constant(other)
        if symbol in _COMPARISONS:
            return Comparison(symbol, self, other)
        if isinstance(self, Constant) and isinstance(other, Constant):
            # A database would work this out in decimals, and get another last digit.
            return constant(_ARITHMETIC[symbol](self.value, other.value))
        return Arithmetic(symbol, (self, other))


@dataclass(frozen=True)
class Constant(Term):
    value: float | str

    def compute(self, table: Table) -> Any:
        return np.array(self.value, dtype=object) if isinstance(self.value, str) else self.value


@dataclass(frozen=True)
class Number(Term):
    """A column's number."""

    name: str
    reading: Literal["stored", "widened", "printed"] = "stored"
    """How written code takes a float32: as it comes, as the equal double, or as the decimal that it prints as."""

    @property
    def readers(self) -> dict[str, "Number | Among"]:
        return {self.name: self}

    def compute(self, table: Table) -> Any:
        return table.column(self.name).numbers


@dataclass(frozen=True)
class Among(Term):
    """Whether a column holds one of `cells`. It computes to NaN where the column is empty."""

    name: str
    kind: Literal["number", "boolean", "text"]
    cells: tuple[float | str, ...]
    """For booleans, every way to write them, in lower case."""
    blanks: tuple[str, ...] = ()
    """Unless the cells are numbers, the words for "no value", in lower case."""

    @property
    def readers(self) -> dict[str, "Number | Among"]:
        return {self.name: self}

    def compute(self, table: Table) -> Any:
        source = table.column(self.name)
        if self.kind == "number":
            return np.where(np.isnan(source.numbers), np.nan, np.isin(source.numbers, self.cells))
        text = source.cells.astype(TEXT)
        folded = text.str.strip().str.lower()
        is_there = (folded if self.kind == "boolean" else text).isin(self.cells)
        return np.where(folded.isna() | folded.isin(self.blanks), np.nan, is_there)


@dataclass(frozen=True)
class Arithmetic(Term):
    """The operands, combined from the left."""

    symbol: str
    operands: tuple[Term, ...]

    @property
    def parts(self) -> Sequence[Term]:
        return self.operands

    def with_parts(self, parts: Sequence[Term]) -> Term:
        return Arithmetic(self.symbol, tuple(parts))

    def compute(self, table: Table) -> Any:
        result = self.operands[0].compute(table)
        for operand in self.operands[1:]:
            result = _ARITHMETIC[self.symbol](result, operand.compute(table))
        return result


@dataclass(frozen=True)
class Comparison(Term):
    symbol: str
    left: Term
    right: Term

    @property
    def parts(self) -> Sequence[Term]:
        return self.left, self.right

    def with_parts(self, parts: Sequence[Term]) -> Term:
        return Comparison(self.symbol, *parts)

    def compute(self, table: Table) -> Any:
        return _COMPARISONS[self.symbol](self.left.compute(table), self.right.compute(table))


@dataclass(frozen=True)
class Call(Term):
    function: Literal["abs", "pow"]
    arguments: tuple[Term, ...]

    @property
    def parts(self) -> Sequence[Term]:
        return self.arguments

    def with_parts(self, parts: Sequence[Term]) -> Term:
        return Call(self.function, tuple(parts))

    def compute(self, table: Table) -> Any:
        return _FUNCTIONS[self.function](*(argument.compute(table) for argument in self.arguments))


@dataclass(frozen=True)
class Rounded(Term):
    """As NumPy rounds: scaled by a power of ten, to a whole number, and scaled back."""

    term: Term
    digits: int

    @property
    def parts(self) -> Sequence[Term]:
        return (self.term,)

    def with_parts(self, parts: Sequence[Term]) -> Term:
        return Rounded(parts[0], self.digits)

    def compute(self, table: Table) -> Any:
        return np.round(self.term.compute(table), self.digits)


@dataclass(frozen=True)
class Case(Term):
    """The value of the first branch whose condition holds."""

    branches: tuple[tuple[Term, Term], ...]
    otherwise: Term

    @property
    def parts(self) -> Sequence[Term]:
        return [*(term for branch in self.branches for term in branch), self.otherwise]

    def with_parts(self, parts: Sequence[Term]) -> Term:
        return Case(tuple(zip(parts[:-1:2], parts[1::2], strict=True)), parts[-1])

    def compute(self, table: Table) -> Any:
        conditions = [when.on(table) == 1 for when, _ in self.branches]
        choices = [then.on(table) for _, then in self.branches]
        return np.select(conditions, choices, self.otherwise.on(table))


@dataclass(frozen=True)
class Extreme(Term):
    """The name of the largest or the least term; the first among equals."""

    names: tuple[str, ...]
    terms: tuple[Term, ...]
    is_largest: bool

    @property
    def parts(self) -> Sequence[Term]:
        return self.terms

    def with_parts(self, parts: Sequence[Term]) -> Term:
        return Extreme(self.names, tuple(parts), self.is_largest)

    def compute(self, table: Table) -> Any:
        values = np.stack([term.on(table) for term in self.terms])
        positions = values.argmax(axis=0) if self.is_largest else values.argmin(axis=0)
        return np.array(self.names, dtype=object)[positions]


def column(name: str) -> Term:
    return Number(name)


def constant(value: float | str) -> Term:
    """With Python's own type, since NumPy's scalars write themselves otherwise."""
    return Constant(value.item() if isinstance(value, np.generic) else value)


def is_among(source: Column, chosen: Bools) -> Term:
    """Whether a row's cell is one of those in the `chosen` rows."""
    if not chosen.any():
        return constant(1).by("<", 0)
    distinct = replace(source, cells=source.cells.drop_duplicates())
    is_chosen = distinct.cells.isin(source.cells[chosen].unique()).to_numpy()
    used = {str(cell).strip().lower() for cell in distinct.cells}
    cells = [str(cell) for cell in distinct.cells[is_chosen]]
    if used <= _BOOLEAN_SPELLINGS.keys():
        return Among(source.name, "boolean", _BOOLEAN_SPELLINGS[cells[0].strip().lower()], _BLANKS)
    if not np.isnan(distinct.numbers).any():
        return Among(source.name, "number", tuple(np.unique(distinct.numbers[is_chosen]).tolist()))
    # A word such as "none" is a class where the model predicts it.
    return Among(source.name, "text", tuple(cells), tuple(word for word in _BLANKS if word not in used))


def case(branches: Sequence[tuple[Term, Term]], otherwise: Term) -> Term:
    return Case(tuple(branches), otherwise) if branches else otherwise


def rounded(term: Term, digits: int) -> Term:
    return Rounded(term, digits)


def power(base: Term, exponent: Term) -> Term:
    return Call("pow", (base, exponent))


def absolute(term: Term) -> Term:
    return Call("abs", (term,))


def total(terms: Sequence[Term]) -> Term:
    """The sum of the terms, added from the left."""
    if not terms:
        return constant(0.0)
    if len(terms) == 1:
        return terms[0]
    return Arithmetic("+", tuple(terms))


def extreme(terms: dict[str, Term], is_largest: bool) -> Term:
    return Extreme(tuple(terms), tuple(terms.values()), is_largest)
