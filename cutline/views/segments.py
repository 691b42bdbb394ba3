"""Where a model does worse."""

from collections.abc import Mapping, Sequence

from cutline.analysis.evaluation import segment_name
from cutline.analysis.segments import SMALL_CLASS, SMALL_SEGMENT, Segment
from cutline.analysis.settings import Settings
from cutline.figures.groups import segment_figure
from cutline.text import Translator, numbers
from cutline.text.glossary import METRICS, metric_name
from cutline.views.blocks import Block, Cell, Chart, Paragraph, Row, Table
from cutline.views.cells import label_in_use, metric_cell

_MOST_NAMED = 3


def segments_view(
    segments: Sequence[Segment], whole: Mapping[str, float], settings: Settings, t: Translator
) -> list[Block]:
    """`whole` has the charted estimates over all rows."""
    group = settings.group or ""
    names, small = [segment_name(each, t) for each in segments], [each.is_small for each in segments]
    charts = [
        Chart(
            metric_name(key, t),
            segment_figure(
                names, [each.estimates[key] for each in segments], small, whole[key], metric_name(key, t), t
            ),
            height=110 + 28 * len(segments),
        )
        for key in (("mae", "mbe") if "mae" in whole else ("recall", "fpr"))
    ]
    lead = weaknesses(segments, whole, group, t) or t(
        "segments.all_small" if all(small) else "segments.none_weak", group=group
    )
    caption = t(
        "segments.caption_regression" if "mae" in whole else "segments.caption",
        rows=SMALL_SEGMENT,
        of_class=SMALL_CLASS,
    )
    return [Paragraph(lead, "lead"), Row(charts), segment_table(segments, settings, t), Paragraph(caption, "caption")]


def weaknesses(segments: Sequence[Segment], whole: Mapping[str, float], group: str, t: Translator) -> str:
    """Empty if no segment is weak."""
    weak = [each for each in segments if each.weak_in]
    sentences = []
    for segment in sorted(weak, key=lambda each: -len(each.weak_in))[:_MOST_NAMED]:
        key = "recall" if "recall" in segment.weak_in else segment.weak_in[0]
        write = numbers.percent if key in ("recall", "fpr") else METRICS[key].write
        values = {"value": write(segment.estimates[key].value), "whole": write(whole[key])}
        sentences.append(t(f"segments.weak_{key}", group=group, segment=segment_name(segment, t), **values))
    more = t("segments.more_weak", count=len(weak) - _MOST_NAMED) if len(weak) > _MOST_NAMED else ""
    return t.sentences(*sentences, more)


def segment_table(segments: Sequence[Segment], settings: Settings, t: Translator) -> Table:
    keys = list(segments[0].estimates)
    rows: list[list[Cell | str]] = [
        [
            Cell(
                segment_name(each, t),
                t("segments.small") if each.is_small else t("segments.weak") if each.weak_in else "",
                strong=bool(each.weak_in),
            ),
            numbers.count(each.size),
            *(metric_cell(key, each.estimates[key].value, t, each.estimates[key].interval) for key in keys),
        ]
        for each in segments
    ]
    return Table([settings.group or "", t("column.rows"), *(label_in_use(key, settings, t) for key in keys)], rows)
