"""Stray classes that are another class written differently, such as "billing." beside "billing"."""

import difflib
import re
from collections import Counter
from collections.abc import Sequence

from cutline.intake.column import Column
from cutline.text import Phrase
from cutline.text.messages import Note, note

_LEAST_LIKENESS = 0.9
_MOST_STRAYS = 50


def twin_notes(truth: Column, decisions: Sequence[Column], classes: Sequence[str]) -> list[Note]:
    """A warning that names each stray class with its commoner twin, or none."""
    rows: Counter[str] = Counter()
    names: dict[str, str] = {}
    for column in (*decisions, truth):
        rows.update(column.labels.counts)
        names |= column.labels.names
    commonest_first = sorted((key for key in classes if rows[key]), key=lambda key: -rows[key])
    predicted = {key for column in decisions for key in column.labels.keys}
    on_both_sides = predicted.intersection(truth.labels.keys)
    twins = _misspelt(commonest_first, on_both_sides, rows) | _mispunctuated(commonest_first)
    if not twins:
        return []
    pairs = tuple(Phrase("phrase.twin", {"stray": names[stray], "twin": names[twin]}) for stray, twin in twins.items())
    return [note("twin_classes", pairs=pairs)]


def _mispunctuated(commonest_first: Sequence[str]) -> dict[str, str]:
    """The commonest class with the same letters, for each that has one."""
    first_with_letters: dict[str, str] = {}
    twins = {}
    for key in commonest_first:
        letters = _without_punctuation(key)
        twin = first_with_letters.setdefault(letters, key)
        if letters and twin != key:
            twins[key] = twin
    return twins


def _without_punctuation(key: str) -> str:
    """Signs that tell classes apart stay: those of "A-", "C++" and "1.1"."""
    return re.sub(r"(?<=[^\W\d])[ _-]+(?=[^\W\d])", "", key.strip(" .,;:!?'\"`*()[]。、“”‘’"))


def _misspelt(classes: Sequence[str], on_both_sides: set[str], rows: Counter[str]) -> dict[str, str]:
    """For each rare class that one side lacks, a class of both sides that is spelt almost the same."""
    strays = [key for key in classes if key not in on_both_sides]
    twins = {}
    for stray in strays[-_MOST_STRAYS:]:
        common = [key for key in sorted(on_both_sides) if rows[key] > 4 * rows[stray]]
        for twin in difflib.get_close_matches(stray, common, n=1, cutoff=_LEAST_LIKENESS):
            if _numbering(stray) == _numbering(twin):
                twins[stray] = twin
    return twins


def _numbering(key: str) -> list[str]:
    """The digits, numerals and single letters that tell "hepatitis b" from "hepatitis c"."""
    return re.findall(r"\d+|\b(?:[ivx]+|\w)\b", key)
