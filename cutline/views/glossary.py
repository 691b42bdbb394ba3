"""The glossary, and the short definitions at the end of a report."""

from collections.abc import Iterable

from cutline.text import LANGUAGES, Translator
from cutline.text.glossary import GROUPS, METRICS, metric_name
from cutline.views.blocks import Block, Cell, Heading, Paragraph, Table


def glossary_view(search: str, t: Translator) -> list[Block]:
    [other] = [Translator(each) for each in LANGUAGES if each != t.language]
    header = [t(f"glossary.{key}") for key in ("name", "meaning", "range", "helps", "misleads")]
    blocks: list[Block] = []
    for group, metrics in GROUPS.items():
        rows: list[list[Cell | str]] = [
            [
                Cell(metric_name(key, t), metric_name(key, other), strong=True),
                Cell(t(f"metric.{key}.meaning"), metric.formulas),
                Cell(metric.range, t(f"direction.{metric.direction}")),
                t(f"metric.{key}.helps"),
                t(f"metric.{key}.misleads"),
            ]
            for key, metric in metrics.items()
            if search.strip().casefold()
            in " ".join(
                [key, *(each(f"metric.{key}.{part}") for each in (t, other) for part in ("name", "meaning"))]
            ).casefold()
        ]
        if rows:
            blocks += [Heading(t(f"glossary.group_{group}")), Table(header, rows, range(5))]
    return (
        [*blocks, Paragraph(t("glossary.notation"), "caption")]
        if blocks
        else [Paragraph(t("glossary.no_match"), "info")]
    )


def definitions(keys: Iterable[str], t: Translator) -> list[Block]:
    rows = [[metric_name(key, t), t(f"metric.{key}.meaning"), METRICS[key].formulas] for key in dict.fromkeys(keys)]
    header = [t("column.metric"), t("glossary.meaning"), t("glossary.formula")]
    return [Table(header, rows, range(3)), Paragraph(t("glossary.notation"), "caption")]
