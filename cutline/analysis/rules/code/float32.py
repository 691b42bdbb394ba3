"""A formula for float32 columns, so that written code decides as Cutline does.

Cutline takes a float32 for the decimal that it prints as, 0.41. A database takes it for 0.4099999964, which is below a
threshold of 0.41.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from cutline.intake import terms
from cutline.intake.column import Column
from cutline.intake.table import Table
from cutline.intake.terms import Arithmetic, Case, Comparison, Constant, Extreme, Number, Rounded, Term
from cutline.text import Phrase, numbers

# Any decimal of six digits survives in a float32, within this share of itself.
_SAFE_DIGITS = 6
_PRECISION = 6e-8
_MIRRORED = {">=": "<=", "<=": ">="}

Float32Columns = Mapping[str, int | None]
"""By name, the number of decimals that a column's values are rounded to, if they are."""


def float32_columns(table: Table, names: Iterable[str]) -> Float32Columns:
    return {name: _decimals(table.column(name)) for name in names if _is_float32(table.column(name))}


def _is_float32(column: Column) -> bool:
    return bool(column.cells.dtype.kind == "f" and getattr(column.cells.dtype, "itemsize", 8) < 8)


def _decimals(column: Column) -> int | None:
    """The most decimals that a float32 keeps at this column's size, if its values have no more."""
    values = column.sample.numbers[np.isfinite(column.sample.numbers)]
    whole_digits = math.ceil(math.log10(np.abs(values).max(initial=1)))
    decimals = max(_SAFE_DIGITS - whole_digits, 0)
    return decimals if np.array_equal(values.round(decimals), values) else None


def lowest_cut(threshold: float) -> float:
    """A number that the float32s which print as at least `threshold` reach, and no others, be they widened or printed.

    >>> lowest_cut(0.41), lowest_cut(0.5)
    (0.40999999, 0.5)
    """
    with np.errstate(over="ignore"):
        first = np.float32(threshold)
        if float(str(first)) < threshold:
            first = np.nextafter(first, np.float32(np.inf))
        before = np.nextafter(first, np.float32(-np.inf))
    reached = min(float(first), float(str(first)))
    missed = max(float(before), float(str(before)))
    return threshold if missed < threshold <= reached else numbers.short_threshold(reached, missed)


@dataclass
class Float32Rewriter:
    """Rewrites terms, and keeps what there is to say about that."""

    columns: Float32Columns
    moved: dict[float, float] = field(default_factory=dict)
    """The number that stands for each threshold that had to move."""
    has_arithmetic: bool = False

    @property
    def remarks(self) -> list[Phrase]:
        remarks = [
            Phrase("sql.moved", {"written": repr(written), "threshold": repr(threshold)})
            for threshold, written in self.moved.items()
        ]
        if self.has_arithmetic:
            remarks.append(Phrase("sql.float32_arithmetic"))
        return remarks

    def rewritten(self, term: Term) -> Term:
        if self.columns.keys().isdisjoint(term.columns):
            return term
        match term:
            case Number(name):
                return self._as_printed(name)
            case Comparison(">=" | "<=" as symbol, left, Constant(float() | int() as threshold)):
                return self._compared(left, symbol, threshold)
            case Extreme() if all(isinstance(part, Number) and part.name in self.columns for part in term.parts):
                return term  # printed or not, they are in the same order
        return term.with_parts([self.rewritten(part) for part in term.parts])

    def _compared(self, term: Term, symbol: str, threshold: float) -> Term:
        """Where the comparison comes down to one of a column with a number, moving that number makes it exact."""
        match term:
            case Number(name) if name in self.columns and math.isfinite(threshold):
                written = lowest_cut(threshold) if symbol == ">=" else 0.0 - lowest_cut(-threshold)
                if written != threshold:
                    self.moved[threshold] = written
                return Number(name, "widened").by(symbol, written)
            case Rounded(Arithmetic("-", (Constant(float(whole)), Number() as part)), digits):
                return self._compared(part, _MIRRORED[symbol], round(whole - threshold, digits))
            case Case(((condition, first),), second):
                # Conditions are not values in every database, so each side gives 1 or 0.
                one = terms.constant(1)
                zero = terms.constant(0)
                sides = [terms.case([(self._compared(side, symbol, threshold), one)], zero) for side in (first, second)]
                return terms.case([(self.rewritten(condition), sides[0])], sides[1]).by(">", 0)
            case Number():
                return term.by(symbol, threshold)
        return self.rewritten(term).by(symbol, threshold)

    def _as_printed(self, name: str) -> Term:
        """A short decimal is found again by rounding, in any database. A long one needs a database that prints it."""
        self.has_arithmetic = True
        decimals = self.columns[name]
        printed = Number(name, "printed")
        if decimals is None:
            return printed
        widened = Number(name, "widened")
        short = terms.rounded(widened, decimals)
        is_short = terms.absolute(short.by("-", widened)).by("<=", terms.absolute(widened).by("*", _PRECISION))
        return terms.case([(is_short, short)], printed)
