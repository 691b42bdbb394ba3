"""Spacing in Chinese, where it depends on what fills a placeholder. `web/static/shared/format.js` does the same.

One space stands between a Han character and a Latin word or a number. None stands between two Han characters, or beside
full-width punctuation.
"""

import re
from collections.abc import Iterable

HAN = "\u3400-\u9fff"
FULL_WIDTH = "，。、；：？！（）《》“”"
# Letters and digits, and the signs that a number starts or ends with.
NARROW = "0-9A-Za-zÀ-ÖØ-öø-ӿ$€£¥%+−∞²-"

_APART = re.compile(f"[{HAN}][{NARROW}]|[{NARROW}][{HAN}]")
_TOGETHER = re.compile(f"[{HAN}]{{2}}|[{FULL_WIDTH}][{HAN}{FULL_WIDTH}{NARROW}]|[{HAN}{NARROW}][{FULL_WIDTH}]")


def spaced(parts: Iterable[str]) -> str:
    """An entry's own words and its values, in turn, joined. The values are left as they are."""
    text = ""
    gap = ""
    for index, part in enumerate(parts):
        is_value = index % 2 == 1
        words = part if is_value else part.strip(" ")
        if not is_value and part.startswith(" "):
            gap = " "
        if words:
            text += _gap_between(text[-1:] + words[0], gap) + words
            gap = " " if not is_value and part.endswith(" ") else ""
    return text + gap


def _gap_between(neighbours: str, as_written: str) -> str:
    if _APART.fullmatch(neighbours):
        return " "
    return "" if _TOGETHER.fullmatch(neighbours) else as_written
