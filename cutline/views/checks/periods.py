"""Whether the results still hold, period by period."""

import math

from cutline.analysis.checks.periods import DRIFT, Timeline
from cutline.analysis.checks.trends import Trend, WeakPeriod
from cutline.analysis.evaluation import AnyResult
from cutline.analysis.metrics import METRICS
from cutline.analysis.rows.unlabelled import unlabelled_rows
from cutline.text import Phrase, Translator, numbers
from cutline.text.glossary import metric_name
from cutline.views.blocks import Block, Cell, Chart, Details, Paragraph, Row, Table, paragraphs
from cutline.views.cells import label_in_use, metric_cell
from cutline.views.figures.groups import period_figure
from metrics_core import Interval
from metrics_core.intervals import Estimate

_NO_INTERVAL = Interval(math.nan, math.nan)
_MOST_METRICS = 3
_MOST_NAMED = 4


def periods_view(timeline: Timeline, result: AnyResult, t: Translator) -> list[Block]:
    blocks: list[Block] = [
        Paragraph(_verdict(timeline, t), "lead"),
        *paragraphs(_further_findings(timeline, t)),
        *paragraphs(coverage(timeline, t), "caption"),
    ]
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


def headline(timeline: Timeline, t: Translator) -> str:
    """Better, worse or cannot tell; then any weak periods; then the scores."""
    return t.sentences(_verdict(timeline, t), _further_findings(timeline, t))


def _verdict(timeline: Timeline, t: Translator) -> str:
    if len(timeline.periods) == 1:
        return t("periods.only_one", every=Phrase(f"every.{timeline.calendar.every}"))
    return t.sentences(*_trends(timeline, t))


def _further_findings(timeline: Timeline, t: Translator) -> str:
    return t.sentences(_weak_periods(timeline, t), _training_gap(timeline, t), _drift(timeline, t))


def _trends(timeline: Timeline, t: Translator) -> list[str]:
    """The verdict with its metric, and any metric that clearly moves the other way."""
    history = timeline.history
    leading = history.leading
    if leading is None:
        return [t("periods.too_little_truth")]
    if leading.verdict == "unproven":
        if math.isnan(leading.p_value):
            return [t("periods.unproven")]
        return [t("periods.unproven"), t("periods.no_trend", trend=_trend_words(leading, t))]
    size = "" if leading.matters else "slightly_"
    sentences = [t(f"periods.{size}{leading.verdict}", trend=_trend_words(leading, t))]
    for trend in history.trends:
        if trend.matters and trend.verdict != leading.verdict:
            sentences.append(t(f"periods.but_{trend.verdict}", trend=_trend_words(trend, t)))
    return sentences


def _figure(metric: str, value: float) -> str:
    return METRICS[metric].write(value) if metric in ("auc", "mae") else numbers.percent(value)


def _subject(metric: str) -> Phrase:
    return Phrase(f"periods.of_{metric.removeprefix('subset_')}")


def _trend_words(trend: Trend, t: Translator) -> str:
    return t(
        "periods.trend",
        metric=_subject(trend.metric),
        start=_figure(trend.metric, trend.start),
        end=_figure(trend.metric, trend.end),
        first=trend.first,
        last=trend.last,
    )


def _weak_periods(timeline: Timeline, t: Translator) -> str:
    """The periods in time order, or the latest few of them, with the figures of the last."""
    weak = timeline.history.weak_periods
    if not weak:
        return ""
    latest = _weak_period(weak[-1], timeline, t)
    if len(weak) == 1:
        return latest
    names = tuple(Phrase("phrase.number", {"number": timeline.calendar.names[period.index]}) for period in weak)
    key = "periods.weak" if len(weak) <= _MOST_NAMED else "periods.weak_many"
    return t.sentences(t(key, count=len(weak), periods=names[-_MOST_NAMED:]), latest)


def _weak_period(period: WeakPeriod, timeline: Timeline, t: Translator) -> str:
    return t(
        "periods.weak_figures",
        period=timeline.calendar.names[period.index],
        metric=_subject(period.metric),
        value=_figure(period.metric, period.value),
        rest=_figure(period.metric, period.of_the_rest),
    )


def _training_gap(timeline: Timeline, t: Translator) -> str:
    gap = timeline.training_gap
    if gap is None:
        return ""
    return t(
        "periods.training_gap",
        metric=_subject(gap.metric),
        part=gap.part,
        before=_figure(gap.metric, gap.on_training_rows),
        measured=timeline.result.rows.name,
        after=_figure(gap.metric, gap.on_measured_rows),
    )


def worry(timeline: Timeline, t: Translator) -> str:
    """One line for whoever signs. Empty unless something has got worse by enough to matter."""
    history = timeline.history
    for trend in history.trends:
        if trend.verdict == "worse" and trend.matters:
            return t("periods.worry", trend=_trend_words(trend, t))
    return _weak_period(history.weak_periods[-1], timeline, t) if history.weak_periods else ""


def coverage(timeline: Timeline, t: Translator) -> str:
    """Which rows the periods hold. Empty where they hold all."""
    calendar = timeline.calendar
    parts = calendar.parts
    sentences = []
    if not calendar.is_of_measured_rows:
        has_training = any(side.is_training for side in parts.sides)
        sentences.append(t("periods.covers_untrained" if has_training else "periods.covers_all"))
    elif parts.split_column:
        sentences.append(t("periods.covers_measured", part=parts.measured.name))
    choosing = [period.name for period in timeline.periods if period.choosing_rows]
    if choosing:
        key = "periods.choosing_in" if len(choosing) == 1 else "periods.choosing_between"
        sentences.append(t(key, part=parts.choosing.name, first=choosing[0], last=choosing[-1]))
    unlabelled = len(unlabelled_rows(calendar.rows.data))
    if calendar.is_sampled and unlabelled:
        sentences.append(t("periods.stood_for", count=unlabelled))
    return t.sentences(*sentences)


def _drift(timeline: Timeline, t: Translator) -> str:
    """Whether the scores have moved since the first period. Empty without scores or a second period."""
    first = timeline.periods[0]
    latest = timeline.periods[-1]
    if first is latest or math.isnan(latest.psi):
        return ""
    drifted = [period for period in timeline.periods if period.drifted]
    if drifted:
        return t("periods.drifted", first=first.name, period=drifted[-1].name, psi=numbers.amount(drifted[-1].psi, 2))
    key = "periods.steady"
    if latest.psi > DRIFT:
        key = "periods.open_clusters" if timeline.calendar.parts.cluster_column else "periods.open"
    return t(key, first=first.name, period=latest.name, psi=numbers.amount(latest.psi, 2))


def periods_table(timeline: Timeline, result: AnyResult, t: Translator) -> Table:
    rows: list[list[Cell | str]] = []
    for period in timeline.periods:
        labelled = t("periods.labelled", count=period.labelled) if period.labelled < period.rows else ""
        size = Cell(numbers.count(period.rows), labelled)
        metrics = [metric_cell(key, period.metrics[key], t, period.intervals.get(key)) for key in result.key_metrics]
        choosing = t("periods.choosing", count=period.choosing_rows, part=result.parts.choosing.name)
        name = Cell(period.name, choosing if period.choosing_rows else "")
        rows.append([name, size, *metrics, metric_cell("psi", period.psi, t)])
    labels = [label_in_use(key, result.settings, t) for key in (*result.key_metrics, "psi")]
    has_only_labelled_rows = result.rows.is_sampled and not timeline.calendar.stand_for_waiting
    size_heading = t("sampling.labelled_rows" if has_only_labelled_rows else "column.rows")
    return Table([t(f"every.{timeline.calendar.every}"), size_heading, *labels], rows)
