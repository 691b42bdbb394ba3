"""A formula as a line of Python, which needs no import. `row` maps the columns' names to their values."""

import math
from collections.abc import Mapping

from cutline.intake.terms import Among, Arithmetic, Call, Case, Comparison, Constant, Extreme, Number, Rounded, Term

# What `str` gives for an empty cell, for None, for NaN and for the missing value of pandas.
_NO_NUMBER = ["", "None", "nan", "NaN", "<NA>"]


def statement(variable: str, outputs: Mapping[str, Term], remark: str) -> str:
    """It sets the variable, to a dict if there are several outputs."""
    if len(outputs) == 1:
        [term] = outputs.values()
        value = _decision(term)
    else:
        value = "{" + ", ".join(f"{name!r}: {_decision(term)}" for name, term in outputs.items()) + "}"
    return f"{variable} = {value}  # {remark}" if remark else f"{variable} = {value}"


def _decision(term: Term) -> str:
    """None for a row that lacks a value which the term reads."""
    numbers = []
    gaps = []
    for name, reader in term.readers.items():
        if isinstance(reader, Among) and reader.kind != "number":
            cell = _cell(name)
            gaps.append(f"{cell} is None or str({cell}).strip().lower() in {list(reader.blanks)}")
        else:
            numbers.append(_cell(name))
    if len(numbers) == 1:
        gaps.append(f"str({numbers[0]}) in {_NO_NUMBER}")
    elif numbers:
        gaps.append(f"any(str(value) in {_NO_NUMBER} for value in [{', '.join(numbers)}])")
    if not gaps:
        return _written(term)
    return f"None if {' or '.join(gaps)} else {_written(term)}"


def _written(term: Term) -> str:
    match term:
        case Constant(value):
            return _literal(value)
        case Number():
            return _number(term)
        case Among():
            return _among(term)
        case Arithmetic(symbol, operands):
            return f" {symbol} ".join(map(_operand, operands))
        case Comparison(symbol, left, right):
            return f"{_compared(left)} {symbol} {_compared(right)}"
        case Call(function, arguments):
            return f"{function}({', '.join(map(_written, arguments))})"
        case Rounded(inner, digits):
            return f"round({_operand(inner)} * 1e{digits}, 0) / 1e{digits}"
        case Case(branches, otherwise):
            choices = "".join(f"{_operand(then)} if {_written(when)} else " for when, then in branches)
            return choices + _written(otherwise)
        case Extreme(names, terms, is_largest):
            pairs = ", ".join(f"({name!r}, {_written(part)})" for name, part in zip(names, terms, strict=True))
            return f"{'max' if is_largest else 'min'}([{pairs}], key=lambda pair: pair[1])[0]"
    raise TypeError(term)


def _operand(term: Term) -> str:
    return _written(term) if isinstance(term, Constant | Number | Call) else f"({_written(term)})"


def _compared(term: Term) -> str:
    if isinstance(term, Number) and term.reading == "stored":
        return _cell(term.name)
    return _operand(term)


def _cell(name: str) -> str:
    return f"row[{name!r}]"


def _number(term: Number) -> str:
    cell = _cell(term.name)
    return f"float(str({cell}))" if term.reading == "printed" else f"float({cell})"


def _among(term: Among) -> str:
    cell = _cell(term.name)
    subjects = {"number": f"float({cell})", "boolean": f"str({cell}).strip().lower()", "text": f"str({cell})"}
    return f"{subjects[term.kind]} in [{', '.join(map(_literal, term.cells))}]"


def _literal(value: float | str) -> str:
    if isinstance(value, float) and math.isinf(value):
        return f"float('{value}')"
    return repr(value)
