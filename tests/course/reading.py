"""Reads the course as a student does: its numbers, and the arithmetic between them."""

import math
import re
from functools import cache
from itertools import pairwise

import pytest

_IN_PYTHON = [
    (r"(?<=\d),(?=\d{3})", ""),
    (r"#\{(.*)\}", r"len([\1])"),
    (r"⌈ln (\S+) / ln (\S+)⌉", r"ceil(log(\1) / log(\2))"),
    (r"\|([^|]+)\|", r"abs(\1)"),
    *zip("×−½²√", ("*", "-", "0.5", "**2", "sqrt"), strict=True),
    (r"\^", "**"),
]


@cache
def value_of(step):
    """None for a step in symbols."""
    text = step.lstrip("=≈ ").removesuffix("%")
    if re.search(r"[^\W\d²½]|[—…]|^\([^()]*,[^()]*\)$", text.replace("ln ", "")):
        return None
    for pattern, replacement in _IN_PYTHON:
        text = re.sub(pattern, replacement, text)
    try:
        return eval(text, vars(math).copy())
    except ZeroDivisionError:
        return None


def check_arithmetic(steps):
    """Returns how many of its signs stand between numbers."""
    pairs = [(value_of(a), value_of(b), b[0]) for a, b in pairwise(steps)]
    numeric = [each for each in pairs if None not in each[:2]]
    for before, after, sign in numeric:
        assert math.isclose(before, after, abs_tol=1e-9 if sign == "=" else 6e-4, rel_tol=(sign != "=") * 1e-3), steps
    return len(numeric)


def numbers_in(text):
    """A percentage as a share."""
    found = re.findall(r"(?<![\w.])(-?\d[\d,]*(?:\.\d+)?(?:e-\d+)?)(%?)", text)
    return [float(number.replace(",", "")) / (100 if percent else 1) for number, percent in found]


def shown(expected):
    """As three decimals give it, or three digits from 1 up."""
    if isinstance(expected, list):
        return [shown(each) for each in expected]
    return expected and pytest.approx(expected, abs=5.1e-4, rel=5e-3 * (abs(expected) > 1))
