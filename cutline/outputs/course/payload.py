"""The words and the look that the course and the glossary are sent, in the app and in the file."""

from typing import Any

from cutline.text import Translator
from cutline.text.catalogue import catalogue
from cutline.views.figures.theme import ACCENT, MUTED, OUTCOME_COLORS, SECOND, axis, live_figure
from cutline.views.glossary import glossary_entries

_SECTIONS = ("course.", "lesson.", "exercise.", "glossary.", "axis.", "chart.", "cost.", "page.")
_ENTRIES = ("app.language_name", "app.pages", "app.search", "column.metric", "format.sentence_gap")


def course_payload(t: Translator) -> dict[str, Any]:
    return {
        "words": _words(t),
        "colors": {"accent": ACCENT, "second": SECOND, "muted": MUTED, **OUTCOME_COLORS},
        "backdrop": live_figure([], axis(""), axis("")),
    }


def glossary_payload(t: Translator) -> dict[str, Any]:
    return {"words": _words(t), "entries": glossary_entries(t)}


def _words(t: Translator) -> dict[str, str]:
    return {key: text for key, text in catalogue(t.language).items() if _is_used(key)}


def _is_used(key: str) -> bool:
    is_metric_name = key.startswith("metric.") and key.endswith(".name")
    return is_metric_name or key.startswith(_SECTIONS) or key in _ENTRIES
