"""Where a model does worse."""

from cutline.analysis.binary_result import BinaryResult
from cutline.analysis.evaluation import AnyResult
from cutline.analysis.policy import as_words
from cutline.analysis.segments import SMALL_CLASS, SMALL_SEGMENT, Segments
from cutline.analysis.settings import Settings
from cutline.figures.groups import segment_figure
from cutline.text import Translator, numbers
from cutline.text.glossary import METRICS, metric_name
from cutline.views.blocks import Block, Cell, Chart, Paragraph, Row, Table
from cutline.views.cells import label_in_use, metric_cell
from cutline.views.parts import measured_on

_MOST_NAMED = 3


def segments_view(segments: Segments, result: AnyResult, t: Translator) -> list[Block]:
    groups, charts = segments.groups, []
    names, small = [t.write(each.name) for each in groups], [each.is_small for each in groups]
    for key, whole in list(segments.whole.items())[:2]:
        estimates = [each.estimates[key] for each in groups]
        figure = segment_figure(names, estimates, small, (whole, t("chart.all_rows")), metric_name(key, t))
        charts.append(Chart(metric_name(key, t), figure, height=110 + 28 * len(groups)))
    all_clear = t("segments.all_small" if all(small) else "segments.none_weak", group=segments.column)
    method = "segments.caption_regression" if "mae" in segments.whole else "segments.caption"
    has_threshold = isinstance(result, BinaryResult) and result.ranking.has_scores
    at = t("segments.at_threshold", threshold=as_words(result.policy.shown)) if has_threshold else ""
    caption = Paragraph(t.sentences(at, t(method, rows=SMALL_SEGMENT, of_class=SMALL_CLASS)), "caption")
    lead = Paragraph(t.sentences(weaknesses(segments, t) or all_clear, measured_on(result, t)), "lead")
    return [lead, Row(charts), segment_table(segments, result.settings, t), caption]


def weaknesses(segments: Segments, t: Translator) -> str:
    """Empty if no segment is weak."""
    weak = [each for each in segments.groups if each.weak_in]
    sentences = []
    for segment in sorted(weak, key=lambda each: -len(each.weak_in))[:_MOST_NAMED]:
        key = "recall" if "recall" in segment.weak_in else segment.weak_in[0]
        write = numbers.percent if key in ("recall", "fpr") else METRICS[key].write
        values = {"value": write(segment.estimates[key].value), "whole": write(segments.whole[key])}
        sentences.append(t(f"segments.weak_{key}", group=segments.column, segment=segment.name, **values))
    more = t("segments.more_weak", count=len(weak) - _MOST_NAMED) if len(weak) > _MOST_NAMED else ""
    return t.sentences(*sentences, more)


def segment_table(segments: Segments, settings: Settings, t: Translator) -> Table:
    keys = list(segments.groups[0].estimates)
    rows: list[list[Cell | str]] = [
        [
            Cell(
                t.write(each.name),
                t("segments.small") if each.is_small else t("segments.weak") if each.weak_in else "",
                strong=bool(each.weak_in),
            ),
            numbers.count(each.size),
            *(metric_cell(key, each.estimates[key].value, t, each.estimates[key].interval) for key in keys),
        ]
        for each in segments.groups
    ]
    return Table([segments.column, t("column.rows"), *(label_in_use(key, settings, t) for key in keys)], rows)
