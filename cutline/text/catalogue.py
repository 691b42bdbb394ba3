"""Look up a sentence and fill it in. `{count|row|rows}` picks a form by whether the count is 1."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

from cutline.text.numbers import count

Language = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
PLACEHOLDER = re.compile(r"\{(\w+)(?:\|([^|}]*)\|([^}]*))?\}")

_MOST_LISTED = 8


def language_for(locale: str | None) -> Language:
    return "zh" if (locale or "").lower().startswith("zh") else "en"


def printable(text: str) -> str:
    """Control characters in a user's names would steer a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


@cache
def catalogue(language: Language) -> dict[str, str]:
    files = sorted((Path(__file__).parent / language).glob("*.toml"))
    return dict(entry for file in files for entry in flatten(tomllib.loads(file.read_text(encoding="utf-8"))))


def flatten(tables: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested TOML tables as dotted keys."""
    for key, value in tables.items():
        if isinstance(value, dict):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


@dataclass(frozen=True)
class Phrase:
    """A catalogue entry that stands inside another."""

    key: str
    values: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Translator:
    language: Language
    has_costs: bool = True
    """Without them, an entry gives way to its twin under `mistakes`, which speaks of no money."""

    def for_costs(self, has_costs: bool) -> "Translator":
        return Translator(self.language, has_costs)

    def __call__(self, key: str, /, **values: object) -> str:
        """Numbers are written as counts, and a tuple as a list whose names are quoted."""

        def fill(match: re.Match[str]) -> str:
            name, one, other = match.groups()
            written = self.write(values[name])
            return written if one is None else one if written == "1" else other

        entries = catalogue(self.language)
        return PLACEHOLDER.sub(fill, entries[key] if self.has_costs else entries.get(f"mistakes.{key}", entries[key]))

    def section(self, prefix: str) -> dict[str, str]:
        """Unfilled entries, for JavaScript to fill."""
        entries = catalogue(self.language).items()
        return {key.removeprefix(f"{prefix}."): text for key, text in entries if key.startswith(f"{prefix}.")}

    def sentences(self, *parts: str) -> str:
        return self("format.sentence_gap").join(filter(None, parts))

    def write(self, value: object) -> str:
        if isinstance(value, Phrase):
            return self(value.key, **value.values)
        if isinstance(value, tuple):
            shown = [
                self.write(each) if isinstance(each, Phrase) else self("format.quoted", name=each)
                for each in value[:_MOST_LISTED]
            ]
            listed = self("format.list_gap").join(shown)
            return (
                listed
                if len(value) <= _MOST_LISTED
                else self("format.and_more", listed=listed, more=len(value) - _MOST_LISTED)
            )
        return count(value) if isinstance(value, int | float) else str(value)
