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

_NO_INTERVAL = Interval(math.nan, math.nan)
_MOST_METRICS = 3


def periods_view(timeline: Timeline, result: AnyResult, t: Translator) -> list[Block]:
    blocks: list[Block] = [Paragraph(t.sentences(drift(timeline, t), performance(timeline, t)), "lead")]
    waiting = sum(period.rows - period.labelled for period in timeline.periods)
    if waiting:
        key = "sampling.periods" if timeline.calendar.stand_for_waiting else "periods.waiting"
        blocks.append(Paragraph(t(key, count=waiting)))
    charts = _charts(timeline, result, t)
    blocks += [Row(charts[start : start + 2]) for start in range(0, len(charts), 2)]
    caption = Paragraph(t("periods.caption"), "caption")
    blocks.append(Details(t("periods.table"), [periods_table(timeline, result, t), caption]))
    return blocks


def _charts(timeline: Timeline, result: AnyResult, t: Translator) -> list[Chart]:
    periods = timeline.periods
    names = timeline.calendar.names
    keys = [key for key in result.key_metrics if key in result.measured.intervals and key != "precision"]
    charts = []
    for key in keys[:_MOST_METRICS]:
        if all(math.isnan(period.metrics[key]) for period in periods):
            continue
        estimates = [Estimate(period.metrics[key], period.intervals.get(key, _NO_INTERVAL)) for period in periods]
        figure = period_figure(names, estimates, metric_name(key, t))
        charts.append(Chart(metric_name(key, t), figure, height=260, name=f"periods_{key}"))
    if not math.isnan(periods[0].psi):
        estimates = [Estimate(period.psi, _NO_INTERVAL) for period in periods]
        figure = period_figure(names, estimates, "PSI", (DRIFT, t("periods.drift_line")))
        charts.append(Chart(metric_name("psi", t), figure, height=260, name="periods_psi"))
    return charts


def drift(timeline: Timeline, t: Translator) -> str:
    """Whether the scores have moved since the first period. Empty where there are no scores."""
    first = timeline.periods[0]
    latest = timeline.periods[-1]
    if first is latest:
        return t("periods.only_one", every=Phrase(f"every.{timeline.calendar.every}"))
    if math.isnan(latest.psi):
        return ""
    drifted = [period for period in timeline.periods if period.drifted]
    if drifted:
        return t("periods.drifted", first=first.name, period=drifted[-1].name, psi=numbers.amount(drifted[-1].psi, 2))
    key = "periods.steady" if latest.psi <= DRIFT else "periods.open"
    return t(key, first=first.name, period=latest.name, psi=numbers.amount(latest.psi, 2))


def performance(timeline: Timeline, t: Translator) -> str:
    """Whether the model does worse in some period. Empty with fewer than two."""
    if timeline.segments is None or len(timeline.segments.groups) < 2:
        return ""
    return verdict(timeline.segments, t)


def periods_table(timeline: Timeline, result: AnyResult, t: Translator) -> Table:
    rows: list[list[Cell | str]] = []
    for period in timeline.periods:
        labelled = t("periods.labelled", count=period.labelled) if period.labelled < period.rows else ""
        size = Cell(numbers.count(period.rows), labelled)
        metrics = [metric_cell(key, period.metrics[key], t, period.intervals.get(key)) for key in result.key_metrics]
        rows.append([period.name, size, *metrics, metric_cell("psi", period.psi, t)])
    labels = [label_in_use(key, result.settings, t) for key in (*result.key_metrics, "psi")]
    has_only_labelled_rows = result.rows.is_sampled and not timeline.calendar.stand_for_waiting
    size_heading = t("sampling.labelled_rows" if has_only_labelled_rows else "column.rows")
    return Table([t(f"every.{timeline.calendar.every}"), size_heading, *labels], rows)
