"""The words of clinical research, as a few changes to the plain catalogue."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path

# The course teaches the plain terms, and the glossary gives both.
_UNCHANGED = ("lesson", "exercise", "concept", "synonyms", "glossary", "sample", "words")
# These speak of the file, or of the controls, where a row is a row.
_ABOUT_THE_FILE = (
    *("error", "note", "app", "bar", "data", "form", "why", "role", "cli", "download", "contents", "unfit"),
    *("labelling", "explorer", "keeping", "column.row", "rule.", "sql."),
)


def in_clinical_words(entries: Mapping[str, str], language: str, rows_are_people: bool) -> dict[str, str]:
    overlay = tomllib.loads((Path(__file__).parent / f"{language}.toml").read_text(encoding="utf-8"))
    terms = _with_capitals(overlay["terms"])
    with_people = terms | _with_capitals(overlay["people"]) if rows_are_people else terms
    changed = {}
    for key, template in entries.items():
        if key.startswith(_UNCHANGED):
            changed[key] = template
        elif key.startswith(_ABOUT_THE_FILE):
            changed[key] = _replaced(template, terms)
        else:
            changed[key] = _replaced(template, with_people)
    return changed | dict[str, str](overlay["entries"])


def _with_capitals(terms: Mapping[str, str]) -> dict[str, str]:
    """Each term also as it begins a sentence."""
    capitalised = {old[0].upper() + old[1:]: new[0].upper() + new[1:] for old, new in terms.items()}
    return capitalised | dict(terms)


def _replaced(template: str, terms: Mapping[str, str]) -> str:
    """Whole words only, and never the name of a placeholder or of an option."""
    present = sorted((term for term in terms if term in template), key=len, reverse=True)
    if not present:
        return template
    pattern = "|".join(map(_as_whole_word, present))
    return re.sub(pattern, lambda match: terms[match[0]], template)


def _as_whole_word(term: str) -> str:
    before = r"(?<![A-Za-z_{-])" if term[0].isascii() and term[0].isalpha() else ""
    after = r"(?![A-Za-z_])" if term[-1].isascii() and term[-1].isalpha() else ""
    return before + re.escape(term) + after
