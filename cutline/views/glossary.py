"""The glossary's entries, and the short definitions at the end of a report."""

from collections.abc import Iterable
from typing import Any

from cutline.analysis.metrics import GROUPS, METRICS
from cutline.text import LANGUAGES, Translator
from cutline.text.glossary import CONCEPTS, LESSON_OF, metric_name, synonyms
from cutline.views.blocks import Block, Paragraph, Table


def glossary_entries(t: Translator) -> list[dict[str, Any]]:
    """As `web/static/course/glossary.js` shows and searches them."""
    entries = []
    for group, metrics in GROUPS.items():
        for key, metric in metrics.items():
            entry = _entry("metric", key, group, t)
            entry["metric"] = {
                "formula": metric.formulas,
                "range": metric.range,
                "direction": t(f"direction.{metric.direction}"),
                "helps": t(f"metric.{key}.helps"),
                "misleads": t(f"metric.{key}.misleads"),
            }
            entries.append(entry)
    return entries + [_entry("concept", key, "concepts", t) for key in CONCEPTS]


def _entry(section: str, key: str, group: str, t: Translator) -> dict[str, Any]:
    [other] = [Translator(language) for language in LANGUAGES if language != t.language]
    name = f"{section}.{key}.name"
    meaning = f"{section}.{key}.meaning"
    entry = {
        "group": group,
        "name": t(name),
        "other": other(name),
        "also": t("format.list_gap").join(synonyms(key, t)),
        "names": [key, t(name), other(name), *synonyms(key, t), *synonyms(key, other)],
        "meaning": t(meaning),
        "otherMeaning": other(meaning),
    }
    if key in LESSON_OF:
        entry["lesson"] = LESSON_OF[key]
    return entry


def definitions(keys: Iterable[str], t: Translator) -> list[Block]:
    rows = [[metric_name(key, t), t(f"metric.{key}.meaning"), METRICS[key].formulas] for key in dict.fromkeys(keys)]
    header = [t("column.metric"), t("glossary.meaning"), t("glossary.formula")]
    return [Table(header, rows, range(3)), Paragraph(t("glossary.notation"), "caption")]
