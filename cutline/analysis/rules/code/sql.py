"""A formula as a query, which SQLGlot writes. Importing this module imports SQLGlot."""

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

from sqlglot import Dialect, ErrorLevel, exp

from cutline.analysis.rules.code.dialects import Database
from cutline.intake.terms import Among, Arithmetic, Call, Case, Comparison, Constant, Extreme, Number, Rounded, Term

_TABLE = "predictions"
# Every column is qualified, because SQLite and MariaDB can take a bare "name" for a string.
_ALIAS = "p"
_OPERATORS: dict[str, type[exp.Binary]] = {
    "+": exp.Add,
    "-": exp.Sub,
    "*": exp.Mul,
    ">": exp.GT,
    "<": exp.LT,
    ">=": exp.GTE,
    "<=": exp.LTE,
}
# Comparing every pair of classes reads the columns this often at most. Beyond that the query needs GREATEST.
_MOST_PAIRED_READS = 2_000
_MOST_ARGUMENTS = 100  # SQLite allows 127

Node = exp.Expr


def query(outputs: Mapping[str, Term], database: Database, remark: str) -> str:
    """It adds a column for each output to the rows of the table `predictions`."""
    writer = _Writer(database, Dialect.get_or_raise(database.writer))
    columns = [exp.Alias(this=writer.decision(term), alias=_name(name)) for name, term in outputs.items()]
    if remark:
        # A name in the remark must not end the comment, and early versions of SQLGlot 30 let it.
        columns[-1].add_comments([remark.replace("*/", "* /").replace("/*", "/ *")])
    select = exp.Select(expressions=[exp.Star(), *columns]).from_(exp.table_(_TABLE, alias=_ALIAS), copy=False)
    return writer.dialect.generate(select, copy=False, unsupported_level=ErrorLevel.RAISE)


@dataclass(frozen=True)
class _Writer:
    database: Database
    dialect: Dialect

    def decision(self, term: Term) -> Node:
        """NULL for a row that lacks a value which the term reads."""
        checks = [check for reader in term.readers.values() for check in self._has_value(reader)]
        if not checks:
            return self.written(term)
        return _case([(_all(checks), self.written(term))])

    def _has_value(self, reader: Number | Among) -> list[Node]:
        name = reader.name
        if isinstance(reader, Among) and reader.kind != "number":
            return [exp.Not(this=self._text_in(self._folded(name), reader.blanks))]
        checks: list[Node] = []
        if self.database.has_loose_types:  # true of a number and of its text, but not of '' or 'NA'
            checks.append(exp.EQ(this=_column(name), expression=self._double(_column(name))))
        if self.database.nan_test == "text":
            checks.append(exp.NEQ(this=self._double(_column(name)), expression=exp.Literal.string("NaN")))
        if checks:
            return checks
        checks.append(_is_not_null(_column(name)))
        if self.database.nan_test == "function":
            checks.append(exp.Not(this=exp.IsNan(this=self._double(_column(name)))))
        return checks

    def written(self, term: Term) -> Node:
        match term:
            case Constant(value):
                return self._literal(value)
            case Number():
                return self._number(term)
            case Among():
                return self._among(term)
            case Arithmetic(symbol, operands):
                return reduce(lambda left, right: self._operation(symbol, left, right), map(self._operand, operands))
            case Comparison():
                return self._comparison(term)
            case Call("abs", (argument,)):
                return exp.Abs(this=self.written(argument))
            case Call("pow", (base, exponent)):
                return exp.Pow(this=self.written(base), expression=self.written(exponent))
            case Rounded(inner, digits):  # PostgreSQL rounds a double to whole numbers only
                scaled = self._operation("*", self._operand(inner), _number(f"1e{digits}"))
                return self._operation("/", exp.Round(this=scaled), _number(f"1e{digits}"))
            case Case(branches, otherwise):
                written = [(self.written(when), self.written(then)) for when, then in branches]
                return _case(written, self.written(otherwise))
            case Extreme():
                return self._extreme(term)
        raise TypeError(term)

    def _operation(self, symbol: str, left: Node, right: Node) -> Node:
        if symbol == "/":  # the database's own division, since one side is always a double
            dialect = self.dialect
            return exp.Div(this=left, expression=right, typed=dialect.TYPED_DIVISION, safe=dialect.SAFE_DIVISION)
        return _OPERATORS[symbol](this=left, expression=right)

    def _operand(self, term: Term) -> Node:
        node = self.written(term)
        return exp.Paren(this=node) if isinstance(term, Arithmetic | Rounded) or isinstance(node, exp.Neg) else node

    def _number(self, term: Number) -> Node:
        if term.reading == "printed" and self.database.prints_float32:
            return self._double(self._as_text(term.name))
        return self._double(_column(term.name))

    def _compared(self, term: Term) -> Node:
        """A column keeps its own type, so that DuckDB compares a float32 with the float32 of the number."""
        if not (isinstance(term, Number) and term.reading == "stored"):
            return self.written(term)
        if self.database.has_loose_types:  # adding 0 makes a number of SQLite's text
            return self._operation("+", _column(term.name), _number("0"))
        return _column(term.name)

    def _comparison(self, term: Comparison) -> Node:
        left = self._compared(term.left)
        match term.symbol, term.right:  # few databases can write infinity
            case (">=", Constant(value)) if value == math.inf:
                return self._operation(">", left, self._literal(sys.float_info.max))
            case ("<=", Constant(value)) if value == -math.inf:
                return self._operation("<", left, self._literal(-sys.float_info.max))
            case (">=" | "<=", Constant(float(value))) if math.isinf(value):
                return _is_not_null(exp.Paren(this=left))
        return self._operation(term.symbol, left, self._compared(term.right))

    def _among(self, term: Among) -> Node:
        if term.kind == "boolean":
            return self._text_in(self._folded(term.name), term.cells)
        if term.kind == "text":
            return self._text_in(self._as_text(term.name), term.cells)
        return exp.In(this=self._double(_column(term.name)), expressions=[self._literal(cell) for cell in term.cells])

    def _double(self, node: Node) -> Node:
        if self.database.writer == "postgres":  # shorter than DOUBLE PRECISION, and known to DuckDB and SQLite too
            return exp.Cast(this=node, to=exp.DataType(this=exp.DataType.Type.USERDEFINED, kind="FLOAT8"))
        return _cast(node, "double")

    def _as_text(self, name: str) -> Node:
        if self.database.has_national_text:
            return exp.Cast(this=_column(name), to=exp.DataType.build("NVARCHAR(MAX)", dialect=self.dialect))
        return _cast(_column(name), "text")

    def _folded(self, name: str) -> Node:
        return exp.Lower(this=exp.Trim(this=self._as_text(name)))

    def _text_in(self, text: Node, choices: Iterable[float | str]) -> Node:
        if self.database.has_loose_collation:
            text = _cast(text, "binary")
        return exp.In(this=text, expressions=[self._literal(choice) for choice in choices])

    def _extreme(self, term: Extreme) -> Node:
        reads = (len(term.terms) - 1) * sum(len(part.columns) for part in term.terms)
        if not self.database.has_greatest and reads <= _MOST_PAIRED_READS:
            return self._by_pairs(term)
        branches = [
            (self.written(part), self._literal(name)) for name, part in zip(term.names, term.terms, strict=True)
        ]
        best = self._best([self.written(part) for part in term.terms], term.is_largest)
        return _case(branches, subject=best)

    def _by_pairs(self, term: Extreme) -> Node:
        """The first that no later one beats."""
        symbol = ">=" if term.is_largest else "<="
        branches = []
        for position, part in enumerate(term.terms[:-1]):
            wins = [self.written(part.by(symbol, later)) for later in term.terms[position + 1 :]]
            branches.append((_all(wins), self._literal(term.names[position])))
        last = self._literal(term.names[-1])
        return _case(branches, last) if branches else last

    def _best(self, values: Sequence[Node], is_largest: bool) -> Node:
        if len(values) == 1:
            return values[0]
        if len(values) > _MOST_ARGUMENTS:
            half = len(values) // 2
            values = [self._best(values[:half], is_largest), self._best(values[half:], is_largest)]
        function = exp.Greatest if is_largest else exp.Least
        # No value is NULL here, so ask for whichever way with NULL SQLGlot writes as the plain function.
        ignores_nulls = self.database.writer == "duckdb"
        return function(this=values[0], expressions=list(values[1:]), ignore_nulls=ignores_nulls)

    def _literal(self, value: float | str) -> Node:
        if isinstance(value, str):
            if self.database.has_national_text and not value.isascii():
                return exp.National(this=value)
            return exp.Literal.string(value)
        digits = repr(abs(value))
        if len(digits) > 12 and "e" not in digits:
            # Without an exponent, a database takes this for a decimal, and rounds a long one twice.
            digits += "e0"
        return exp.Neg(this=_number(digits)) if value < 0 else _number(digits)


def _name(name: str) -> exp.Identifier:
    return exp.Identifier(this=name, quoted=True)


def _column(name: str) -> Node:
    return exp.Column(this=_name(name), table=exp.to_identifier(_ALIAS))


def _number(digits: str) -> Node:
    return exp.Literal(this=digits, is_string=False)


def _cast(node: Node, kind: str) -> Node:
    return exp.Cast(this=node, to=exp.DataType(this=exp.DataType.Type[kind.upper()]))


def _is_not_null(node: Node) -> Node:
    return exp.Not(this=exp.Is(this=node, expression=exp.Null()))


def _all(conditions: Sequence[Node]) -> Node:
    return reduce(lambda left, right: exp.And(this=left, expression=right), conditions)


def _case(branches: Iterable[tuple[Node, Node]], otherwise: Node | None = None, subject: Node | None = None) -> Node:
    return exp.Case(this=subject, ifs=[exp.If(this=when, true=then) for when, then in branches], default=otherwise)
