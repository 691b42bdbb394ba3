"""Whether the results still hold, period by period."""

import math

from cutline.analysis.checks.periods import DRIFT, Timeline
from cutline.analysis.evaluation import AnyResult
from cutline.text import Phrase, Translator, numbers
from cutline.text.glossary import metric_name
from cutline.views.blocks import Block, Cell, Chart, Details, Paragraph, Row, Table
from cutline.views.cells import label_in_use, metric_cell
from cutline.views.checks.segments import verdict
from cutline.views.figures.groups import period_figure
from metrics_core import Interval
from metrics_core.intervals import Estimate

_NONE = Interval(math.nan, math.nan)


def periods_view(timeline: Timeline, result: AnyResult, t: Translator) -> list[Block]:
    periods, names, charts = timeline.periods, timeline.calendar.names, []
    for key in [key for key in result.key_metrics if key in result.measured.intervals and key != "precision"][:3]:
        if any(not math.isnan(each.metrics[key]) for each in periods):
            estimates = [Estimate(each.metrics[key], each.intervals.get(key, _NONE)) for each in periods]
            charts.append(
                Chart(
                    metric_name(key, t),
                    period_figure(names, estimates, metric_name(key, t)),
                    height=260,
                    name=f"periods_{key}",
                )
            )
    if not math.isnan(periods[0].psi):
        figure = period_figure(
            names, [Estimate(each.psi, _NONE) for each in periods], "PSI", (DRIFT, t("periods.drift_line"))
        )
        charts.append(Chart(metric_name("psi", t), figure, height=260, name="periods_psi"))
    table = Details(
        t("periods.table"), [periods_table(timeline, result, t), Paragraph(t("periods.caption"), "caption")]
    )
    lead = Paragraph(t.sentences(drift(timeline, t), performance(timeline, t)), "lead")
    waiting = sum(each.rows - each.labelled for each in periods)
    rows = [Row(charts[at : at + 2]) for at in range(0, len(charts), 2)]
    return [lead, *[Paragraph(t("periods.waiting", count=waiting))] * bool(waiting), *rows, table]


def drift(timeline: Timeline, t: Translator) -> str:
    first, latest = timeline.periods[0], timeline.periods[-1]
    if first is latest:
        return t("periods.only_one", every=Phrase(f"every.{timeline.calendar.every}"))
    if math.isnan(latest.psi):
        return ""
    drifted = [each for each in timeline.periods if each.drifted]
    shown = drifted[-1] if drifted else latest
    key = "drifted" if drifted else "steady" if latest.psi <= DRIFT else "open"
    return t(f"periods.{key}", first=first.name, period=shown.name, psi=numbers.amount(shown.psi, 2))


def performance(timeline: Timeline, t: Translator) -> str:
    return verdict(timeline.segments, t) if timeline.segments and len(timeline.segments.groups) > 1 else ""


def periods_table(timeline: Timeline, result: AnyResult, t: Translator) -> Table:
    rows: list[list[Cell | str]] = [
        [
            each.name,
            Cell(numbers.count(each.rows), t("periods.labelled", count=each.labelled) * (each.labelled < each.rows)),
            *(metric_cell(key, each.metrics[key], t, each.intervals.get(key)) for key in result.key_metrics),
            metric_cell("psi", each.psi, t),
        ]
        for each in timeline.periods
    ]
    header = (label_in_use(key, result.settings, t) for key in (*result.key_metrics, "psi"))
    return Table([t(f"every.{timeline.calendar.every}"), t("column.rows"), *header], rows)
