"""Where a model does worse, and how far the groups lie apart."""

import math

from cutline.analysis.checks.segments import Segment, Segments
from cutline.analysis.evaluation import AnyResult
from cutline.analysis.rules.kinds import as_words
from cutline.analysis.settings import Settings
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text import Translator, numbers
from cutline.text.glossary import METRICS, metric_name
from cutline.views.blocks import Block, Cell, Chart, Details, Paragraph, Row, Table
from cutline.views.cells import label_in_use, metric_cell, metric_stats
from cutline.views.figures.groups import segment_figure
from cutline.views.parts import measured_on

_MOST_NAMED = 3
_MOST_SHOWN = 30


def segments_view(segments: Segments, result: AnyResult, t: Translator) -> list[Block]:
    groups, charts = shown_groups(segments), []
    names, small = [t.write(each.name) for each in groups], [each.is_small for each in groups]
    for key, whole in list(segments.whole.items())[:2]:
        estimates = [each.estimates[key] for each in groups]
        figure = segment_figure(names, estimates, small, (whole, t("chart.all_rows")), metric_name(key, t))
        charts.append(Chart(metric_name(key, t), figure, height=110 + 28 * len(groups), name=f"segments_{key}"))
    has_threshold = isinstance(result, BinaryResult) and result.ranking.has_scores
    caption = t.sentences(
        t("segments.at_threshold", threshold=as_words(result.rule.shown)) if has_threshold else "",
        t("segments.worst_shown", shown=len(groups), count=len(segments.groups)) * (len(groups) < len(segments.groups)),
        t("segments.caption"),
        t(f"segments.matters_{_kind(segments)}"),
    )
    lead = Paragraph(t.sentences(verdict(segments, t), measured_on(result, t)), "lead")
    table = segment_table(segments, result.settings, t)
    return [lead, Row(charts), table, Paragraph(caption, "caption"), *_gaps(segments, t)]


def _kind(segments: Segments) -> str:
    return {"recall": "decisions", "mae": "errors"}.get(next(iter(segments.whole)), "classes")


def shown_groups(segments: Segments) -> list[Segment]:
    return segments.groups if len(segments.groups) <= _MOST_SHOWN else segments.worst_first[:_MOST_SHOWN]


def verdict(segments: Segments, t: Translator) -> str:
    """It names the worst group, whatever it says of it."""
    [worst, *_] = ranked = segments.worst_first
    if segments.verdict == "poor":
        weak = [each for each in ranked if each.weak_in]
        more = t("segments.more_weak", count=len(weak) - _MOST_NAMED) if len(weak) > _MOST_NAMED else ""
        return t.sentences(*(_figures(each, segments, "weak", t) for each in weak[:_MOST_NAMED]), more)
    is_known = not math.isnan(worst.findings[worst.worst].severity)
    lead = t(f"segments.{segments.verdict}", group=segments.column)
    return t.sentences(lead, _figures(worst, segments, "worst", t) if is_known else "")


def _figures(segment: Segment, segments: Segments, how: str, t: Translator) -> str:
    key = segment.worst
    write = METRICS[key].write if key in ("auc", "mae") else numbers.percent
    values = {"value": write(segment.estimates[key].value), "whole": write(segments.whole[key])}
    figures = t(f"segments.figures_{key.removeprefix('subset_')}", **values)
    return t(f"segments.{how}_group", group=segments.column, segment=segment.name, figures=figures)


def segment_table(segments: Segments, settings: Settings, t: Translator) -> Table:
    keys = list(segments.groups[0].estimates)

    def standing(group: Segment) -> str:
        own = group.findings[group.worst].verdict
        return "" if own == "good" else t("segments.weak" if own == "poor" else "segments.open")

    rows: list[list[Cell | str]] = [
        [
            Cell(t.write(each.name), standing(each), strong=bool(each.weak_in)),
            numbers.count(each.size),
            *(metric_cell(key, each.estimates[key].value, t, each.estimates[key].interval) for key in keys),
        ]
        for each in shown_groups(segments)
    ]
    return Table([segments.column, t("column.rows"), *(label_in_use(key, settings, t) for key in keys)], rows)


def _gaps(segments: Segments, t: Translator) -> list[Block]:
    if not segments.gaps or len(segments.groups) < 2:
        return []
    values, intervals = (
        {key: getattr(each, part) for key, each in segments.gaps.items()} for part in ("value", "interval")
    )
    return [
        Details(
            t("segments.gaps"),
            [metric_stats(values, values, t, intervals), Paragraph(t("segments.gaps_caption"), "caption")],
        )
    ]
