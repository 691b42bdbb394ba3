"""Look up a sentence and fill it in. `{count|row|rows}` picks a form by whether the count is 1."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal, Protocol, get_args

from cutline.text.clinical import in_clinical_words
from cutline.text.numbers import count
from cutline.text.spacing import spaced

Language = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
Words = Literal["plain", "clinical"]
WORDS: tuple[Words, ...] = get_args(Words)
PLACEHOLDER = re.compile(r"\{(\w+)(?:\|([^|}]*)\|([^}]*))?\}")

_MOST_LISTED = 8


def language_for(locale: str | None) -> Language:
    return "zh" if (locale or "").lower().startswith("zh") else "en"


def printable(text: str) -> str:
    """The text with spaces for its control characters, which would steer a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


@cache
def catalogue(language: Language) -> dict[str, str]:
    """Every entry of the language, by its dotted key."""
    entries: dict[str, str] = {}
    for file in sorted((Path(__file__).parent / language).glob("*.toml")):
        entries.update(flatten(tomllib.loads(file.read_text(encoding="utf-8"))))
    return entries


@cache
def _clinical_catalogue(language: Language, rows_are_people: bool) -> dict[str, str]:
    return in_clinical_words(catalogue(language), language, rows_are_people)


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


class Wording(Protocol):
    """The settings that have a say in the words."""

    @property
    def has_costs(self) -> bool: ...

    @property
    def words(self) -> Words: ...

    @property
    def cluster(self) -> str | None: ...


@dataclass(frozen=True)
class Translator:
    language: Language
    has_costs: bool = True
    """If false, an entry with the same key under `mistakes` is preferred: it speaks of no money."""
    words: Words = "plain"
    rows_are_people: bool = True
    """False where one person has several rows, so that clinical words do not count rows as participants."""

    def for_costs(self, has_costs: bool) -> "Translator":
        return replace(self, has_costs=has_costs)

    def under(self, settings: Wording) -> "Translator":
        return Translator(self.language, settings.has_costs, settings.words, not settings.cluster)

    @property
    def _entries(self) -> dict[str, str]:
        if self.words == "clinical":
            return _clinical_catalogue(self.language, self.rows_are_people)
        return catalogue(self.language)

    def __call__(self, key: str, /, **values: object) -> str:
        """The entry, filled in. Numbers are written as counts, and a tuple as a list whose names are quoted."""

        def fill(match: re.Match[str]) -> str:
            name, singular, plural = match.groups()
            written = self.write(values[name])
            if singular is None:
                return written
            return singular if written == "1" else plural

        entries = self._entries
        template = entries[key]
        if not self.has_costs:
            template = entries.get(f"mistakes.{key}", template)
        parts = []
        end = 0
        for match in PLACEHOLDER.finditer(template):
            parts += [template[end : match.start()], fill(match)]
            end = match.end()
        parts.append(template[end:])
        return spaced(parts) if self.language == "zh" else "".join(parts)

    def section(self, prefix: str) -> dict[str, str]:
        """Unfilled entries, for JavaScript to fill."""
        entries = self._entries.items()
        return {key.removeprefix(f"{prefix}."): text for key, text in entries if key.startswith(f"{prefix}.")}

    def sentences(self, *parts: str) -> str:
        """The parts that are not empty, joined as the language joins sentences."""
        return self("format.sentence_gap").join(filter(None, parts))

    def write(self, value: object) -> str:
        """A value as it stands in a sentence."""
        if isinstance(value, Phrase):
            return self(value.key, **value.values)
        if isinstance(value, tuple):
            return self._write_list(value)
        if isinstance(value, int | float):
            return count(value)
        return str(value)

    def _write_list(self, items: tuple[object, ...]) -> str:
        """The first items, with names quoted, and how many more there are."""
        shown = [
            self.write(item) if isinstance(item, Phrase) else self("format.quoted", name=item)
            for item in items[:_MOST_LISTED]
        ]
        listed = self("format.list_gap").join(shown)
        if len(items) <= _MOST_LISTED:
            return listed
        return self("format.and_more", listed=listed, more=len(items) - _MOST_LISTED)
