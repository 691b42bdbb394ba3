"""Class labels, matched regardless of case, outer spaces and 1 against 1.0."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cutline.intake import vocabulary

Codes = NDArray[np.int32]

_BLOCK = 65_536
_WHOLE = re.compile(r"\+?(-?)(\d+)([.,]0*)?")
_SCIENTIFIC = re.compile(r"[+-]?\d(\.\d+)?e[+-]\d\d")
_SYNONYMS = {"true": "1", "false": "0", "-0": "0"}


def label_name(text: str) -> str:
    """How a label is shown: as typed, but 1.0 as 1."""
    text = text.strip()
    number = vocabulary.fold(text).replace("−", "-")
    if _SCIENTIFIC.fullmatch(number):
        number = repr(float(number))
    whole = _WHOLE.fullmatch(number)
    return whole[1] + whole[2] if whole else text


def label_key(text: str) -> str:
    """The form in which labels are compared, or "" for a missing value."""
    key = re.sub(r"^(-?)0+(\d+)$", r"\1\2", vocabulary.fold(label_name(text)))
    return "" if key in vocabulary.MISSING else _SYNONYMS.get(key, key)


def is_whole(key: str) -> bool:
    return re.fullmatch(r"-?[0-9]{1,18}", key) is not None


def in_natural_order(keys: Iterable[str]) -> list[str]:
    """Numbers by value, then text with its digits read as numbers."""
    return sorted(keys, key=_natural_sort_key)


def _natural_sort_key(key: str) -> tuple[int, int, str]:
    if is_whole(key):
        return 0, int(key), ""
    return 1, 0, re.sub(r"\d+", lambda digits: digits[0].zfill(20), key)


def polarity(key: str) -> int:
    """Above 0 for a label that usually names the positive class, below 0 for the negative one."""
    key = re.sub(r"^\d+:", "", key)  # Weka numbers its labels
    key = _SYNONYMS.get(key, key)
    if key in vocabulary.POSITIVE:
        return 1
    if key in vocabulary.NEGATIVE:
        return -1
    return -2 if vocabulary.NEGATION.match(key) else 0


def usual_positive(keys: Sequence[str]) -> str | None:
    """Which of two labels is positive by convention: the larger number, or the word or sign that says so."""
    if len(keys) != 2:
        return None
    if all(map(is_whole, keys)):
        return max(keys, key=int)
    first, second = (vocabulary.SIGNED.fullmatch(key) for key in keys)
    if first and second and first["name"] == second["name"] and bool(first["plus"]) != bool(second["plus"]):
        return keys[0] if first["plus"] else keys[1]
    if set(keys) == {"m", "f"} or polarity(keys[0]) == polarity(keys[1]):
        return None
    return max(keys, key=polarity)


@dataclass(frozen=True, eq=False)
class Labels:
    """A column as classes."""

    codes: Codes
    """An index into `keys` for each row; -1 where the value is missing."""
    keys: tuple[str, ...]
    names: dict[str, str]
    counts: dict[str, int]

    @classmethod
    def of(cls, codes: NDArray[np.intp], spellings: Sequence[str]) -> "Labels":
        """The labels of a factorised column. The spellings of each label are merged under the commonest."""
        spelled_names = [label_name(spelling) for spelling in spellings]
        spelled_keys = [label_key(spelling) for spelling in spellings]
        # 07 is 7, unless the column holds both.
        paddings = Counter(label_key(name) for name in set(spelled_names) if name.isdigit())
        for index, name in enumerate(spelled_names):
            if name.isdigit() and paddings[spelled_keys[index]] > 1:
                spelled_keys[index] = name
        rows = _rows_by_code(codes, len(spellings))
        name_counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for key, name, count in zip(spelled_keys, spelled_names, rows.tolist(), strict=True):
            if key:
                name_counts[key][name] += count
        keys = tuple(in_natural_order(name_counts))
        names = {key: counter.most_common(1)[0][0] for key, counter in name_counts.items()}
        counts = {key: name_counts[key].total() for key in keys}
        return cls(_lookup(spelled_keys, keys)[codes], keys, names, counts)

    @property
    def are_balanced(self) -> bool:
        """Whether every label has the same number of rows."""
        return len(set(self.counts.values())) == 1

    def names_outside(self, classes: Sequence[str]) -> tuple[str, ...]:
        """The column's classes that are not among `classes`, as they are written."""
        return tuple(self.names[key] for key in self.classes(classes) if key not in classes)

    def indices_in(self, classes: Sequence[str]) -> Codes:
        """Each row's position among `classes`, or -1."""
        return _lookup(self.keys, classes)[self.codes]

    def classes(self, also_used: Collection[str] = ()) -> list[str]:
        """The labels that are classes, given those that the other side (truth or predictions) uses.

        "NA" and its kin are a class only among text classes, and a rare word among numbers is a slip.
        """
        plain = [key for key in self.keys if key not in vocabulary.MAYBE_MISSING]
        text_rows = sum(self.counts[key] for key in plain if not is_whole(key))
        if text_rows <= 0.2 * sum(self.counts[key] for key in plain):
            return [key for key in plain if is_whole(key) or key in also_used]
        signs = {"-"} if "+" in self.keys else set()
        return [key for key in self.keys if key not in vocabulary.MAYBE_MISSING or key in also_used or key in signs]


def _rows_by_code(codes: NDArray[np.intp], count: int) -> NDArray[np.intp]:
    """How often each code from 0 occurs. In blocks, since `bincount` would first widen a whole long column."""
    rows = np.zeros(count, dtype=np.intp)
    for start in range(0, len(codes), _BLOCK):
        block = codes[start : start + _BLOCK]
        rows += np.bincount(block[block >= 0], minlength=count)
    return rows


def _lookup(keys: Sequence[str], classes: Sequence[str]) -> Codes:
    """Positions of `keys` among `classes`, with a last entry of -1 for missing rows to index."""
    position = {key: index for index, key in enumerate(classes)}
    return np.array([*(position.get(key, -1) for key in keys), -1], dtype=np.int32)
