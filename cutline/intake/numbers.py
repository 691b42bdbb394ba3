"""Numbers as people write them: decimal commas, grouped digits, percentages, currencies and units."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.inputs import Bools, Floats

DecimalMark = Literal[".", ","]

_RESPELLINGS = (
    (r"[−–]", "-"),
    (r"^[*']|[$€£¥]\s*|\s*[$€£¥]|^\+", ""),  # Weka stars the largest probability
    (r"^\[\s*([^,\s]+)\s*\]$", r"\1"),  # an array of one
    (r"^\((.*)\)$|^(.*\d)-$", r"-\1\2"),  # an accountant's negative: (5) or 5-
    # Twice, because neighbouring groups of digits overlap as matches.
    (r"(\d)[ '](\d{3})", r"\1\2"),
    (r"(\d)[ '](\d{3})", r"\1\2"),
    (r"∞|infinity", "inf"),
    (r"\s*%$", "e-2"),  # an exponent, because dividing by 100 would round
)
_PLAIN = r"^-?[\d.,]+(e-?\d+)?$"
_NUMBER = r"^-?(([1-9]\d{{0,2}}({group}\d{{3}})+|\d+)({mark}\d*)?|{mark}\d+)(e[+-]?\d+)?$|^-?inf$"
_WITH_POINT = _NUMBER.format(group=",", mark=r"\.")
_WITH_COMMA = _NUMBER.format(group=r"\.", mark=",")


@dataclass(frozen=True, eq=False)
class Parsed:
    values: Floats
    """NaN where the text is not a number."""
    mark: DecimalMark | None
    """The decimal mark, if the text itself shows it."""
    ambiguous: str | None
    """A value such as 1,234 or 1.234 that nothing settles."""


def parse_numbers(texts: "Sequence[str] | pd.Index[str]", mark: DecimalMark | None = None) -> Parsed:
    """One column's numbers. `mark` settles values that can be read both ways, unless the column shows its mark.

    >>> parse_numbers(["7%", "1.234,5", "2.500", "oops"]).values.tolist()
    [0.07, 1234.5, 2500.0, nan]
    """
    text = pa.chunked_array([pa.array(texts, pa.large_string())]).combine_chunks()
    # Most cells are plain, and respelling is slow.
    is_unusual = pa.array(~_matches(text, _PLAIN))
    text = pc.replace_with_mask(text, is_unusual, _respelled(text.filter(is_unusual)))
    text = _without_shared_unit(text)

    fits_point = _matches(text, _WITH_POINT)
    fits_comma = _matches(text, _WITH_COMMA)
    shown_mark = _shown_mark(fits_point, fits_comma)
    if shown_mark is not None:
        mark = shown_mark
    ambiguous = None
    if mark is None:
        is_ambiguous = fits_point & fits_comma & _matches(text, "[,.]")
        if is_ambiguous.any():
            ambiguous = texts[int(is_ambiguous.argmax())]

    uses_comma = fits_comma if mark == "," else fits_comma & ~fits_point
    read_with_comma = pc.replace_substring(pc.replace_substring(text, ".", ""), ",", ".")
    read_with_point = pc.replace_substring(text, ",", "")
    plain = pc.if_else(uses_comma, read_with_comma, read_with_point)
    values = pc.if_else(fits_point | fits_comma, plain, None).cast(pa.float64()).to_numpy(zero_copy_only=False)
    return Parsed(values, shown_mark, ambiguous)


def _shown_mark(fits_point: Bools, fits_comma: Bools) -> DecimalMark | None:
    """The decimal mark that some value needs, or None if none does or the values disagree."""
    needs_point = (fits_point & ~fits_comma).any()
    needs_comma = (fits_comma & ~fits_point).any()
    if needs_point == needs_comma:
        return None
    return "." if needs_point else ","


def _respelled(text: pa.Array) -> pa.Array:
    text = pc.utf8_lower(pc.utf8_trim_whitespace(pc.utf8_normalize(text, "NFKC")))
    for pattern, replacement in _RESPELLINGS:
        text = pc.replace_substring_regex(text, pattern, replacement)
    return text


def _without_shared_unit(text: pa.Array) -> pa.Array:
    """Drop a unit such as "kg" if every number has the same one."""
    if _matches(text[:100], r"^\d*[.,]?\d+$").any():
        return text
    has_digits = _matches(text, r"\d")
    units = pc.unique(pc.replace_substring_regex(text.filter(pa.array(has_digits)), r"^-?[\d.,]+\s*", "")).to_pylist()
    if len(units) == 1 and units[0].replace("/", "").replace("°", "").isalpha() and has_digits.sum() > 1:
        return pc.replace_substring_regex(text, r"(\d)\s*\D+$", r"\1")
    return text


def _matches(text: pa.Array, pattern: str) -> Bools:
    return np.asarray(pc.match_substring_regex(text, pattern).to_numpy(zero_copy_only=False), dtype=bool)


def as_printed(values: "pd.Series[float]") -> Floats:
    """float32 values as the decimals that they print as, so that 0.7 stays 0.7."""
    printed = pa.array(values.to_numpy(np.float32, na_value=np.nan)).cast(pa.large_string())
    return np.asarray(printed.cast(pa.float64()).to_numpy(zero_copy_only=False))
