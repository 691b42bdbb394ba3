"""Where a model does worse, and how far the groups lie apart."""

import math

from cutline.analysis.checks.segments import SEGMENT_CALIBRATION, Segment, Segments
from cutline.analysis.evaluation import AnyResult
from cutline.analysis.metrics import METRICS
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text import Translator, numbers
from cutline.text.glossary import metric_name
from cutline.views.blocks import Block, Cell, Chart, Details, Paragraph, Row, Table
from cutline.views.cells import label_in_use, metric_cell, metric_label, metric_stats, threshold_words
from cutline.views.checks.parts import measured_on
from cutline.views.figures.groups import segment_figure
from cutline.views.sampling import rows_heading, shown_counts

_MOST_SHOWN = 30


def segments_view(segments: Segments, result: AnyResult, t: Translator) -> list[Block]:
    return [
        Paragraph(t.sentences(verdict(segments, t), measured_on(result, t)), "lead"),
        Row(_charts(segments, t)),
        segment_table(segments, result, t),
        Paragraph(_caption(segments, result, t), "caption"),
        *_gaps(segments, t),
        *_calibration(segments, t),
    ]


def _charts(segments: Segments, t: Translator) -> list[Chart]:
    groups = shown_groups(segments)
    names = [t.write(group.name) for group in groups]
    is_small = [group.is_small for group in groups]
    charts = []
    for key, overall in list(segments.whole.items())[:2]:
        estimates = [group.estimates[key] for group in groups]
        figure = segment_figure(names, estimates, is_small, (overall, t("chart.all_rows")), metric_name(key, t))
        charts.append(Chart(metric_name(key, t), figure, height=110 + 28 * len(groups), name=f"segments_{key}"))
    return charts


def _caption(segments: Segments, result: AnyResult, t: Translator) -> str:
    sentences = []
    if isinstance(result, BinaryResult) and not result.is_as_predicted:
        sentences.append(t("segments.at_threshold", threshold=threshold_words(result.rule.shown, t)))
    if len(segments.groups) > _MOST_SHOWN:
        sentences.append(t("segments.worst_shown", shown=_MOST_SHOWN, count=len(segments.groups)))
    first_metric = next(iter(segments.whole))
    kind = {"recall": "decisions", "mae": "errors"}.get(first_metric, "classes")
    return t.sentences(*sentences, t("segments.caption"), t(f"segments.matters_{kind}"))


def shown_groups(segments: Segments) -> list[Segment]:
    return segments.groups if len(segments.groups) <= _MOST_SHOWN else segments.worst_first[:_MOST_SHOWN]


def verdict(segments: Segments, t: Translator) -> str:
    """Whether some group does worse. It names only the one that matters most."""
    if segments.verdict == "poor":
        worst, *others = [group for group in segments.worst_first if group.weak_in]
        sentence = _group_sentence("segments.weak_group", worst, segments, t)
        if not others:
            return sentence
        # Groups that trade misses for false alarms are each weak in something, but cannot all do worse.
        is_every_group = len(others) + 1 == len(segments.groups)
        return t.sentences(
            sentence, t("segments.others_differ" if is_every_group else "segments.more_weak", count=len(others))
        )
    if segments.failure:
        return t(f"segments.{segments.failure}", group=segments.column)

    sentences = [t(f"segments.{segments.verdict}", group=segments.column)]
    worst = segments.worst_first[0]
    if not math.isnan(worst.findings[worst.worst].severity):
        sentences.append(_group_sentence("segments.worst_group", worst, segments, t))
    return t.sentences(*sentences)


def _group_sentence(key: str, segment: Segment, segments: Segments, t: Translator) -> str:
    """The group's worst metric against that of all rows."""
    metric = segment.worst
    write = METRICS[metric].write if metric in ("auc", "mae") else numbers.percent
    figures = t(
        f"segments.figures_{metric.removeprefix('subset_')}",
        value=write(segment.estimates[metric].value),
        whole=write(segments.whole[metric]),
    )
    return t(key, group=segments.column, segment=segment.name, figures=figures)


def segment_table(segments: Segments, result: AnyResult, t: Translator) -> Table:
    keys = [key for key in segments.groups[0].estimates if key not in SEGMENT_CALIBRATION]
    sizes = shown_counts([group.size for group in segments.groups], result.rows)
    size_of = dict(zip(map(id, segments.groups), sizes.tolist(), strict=True))
    rows: list[list[Cell | str]] = []
    for group in shown_groups(segments):
        name = Cell(t.write(group.name), _standing(group, t), strong=bool(group.weak_in))
        metrics = [metric_cell(key, group.estimates[key].value, t, group.estimates[key].interval) for key in keys]
        rows.append([name, numbers.count(size_of[id(group)]), *metrics])
    labels = [label_in_use(key, result.settings, t) for key in keys]
    return Table([segments.column, rows_heading(result.rows, t), *labels], rows)


def _standing(group: Segment, t: Translator) -> str:
    worst_verdict = group.findings[group.worst].verdict
    if worst_verdict == "good":
        return ""
    if worst_verdict == "unproven":
        return t("segments.open")
    return t(f"segments.weak_{group.worst}") if group.worst in ("recall", "fpr", "auc") else t("segments.weak")


def _gaps(segments: Segments, t: Translator) -> list[Block]:
    if not segments.gaps or len(segments.groups) < 2:
        return []
    values = {key: gap.value for key, gap in segments.gaps.items()}
    intervals = {key: gap.interval for key, gap in segments.gaps.items()}
    stats = metric_stats(segments.gaps, values, t, intervals)
    return [Details(t("segments.gaps"), [stats, Paragraph(t("segments.gaps_caption"), "caption")])]


def _calibration(segments: Segments, t: Translator) -> list[Block]:
    """Each group's O/E and slope, folded away."""
    keys = [key for key in SEGMENT_CALIBRATION if key in segments.groups[0].estimates]
    if not keys:
        return []
    rows: list[list[Cell | str]] = []
    for group in shown_groups(segments):
        cells = [metric_cell(key, group.estimates[key].value, t, group.estimates[key].interval) for key in keys]
        rows.append([t.write(group.name), *cells])
    table = Table([segments.column, *(metric_label(key, t) for key in keys)], rows)
    return [Details(t("smooth.by_segment"), [table, Paragraph(t("smooth.by_segment_caption"), "caption")])]
