"""Metrics, intervals, amounts and notes, worded the same way on every page."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from cutline.analysis.evaluation import AnyResult
from cutline.analysis.metrics import METRICS
from cutline.analysis.rules.kinds import as_words
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.settings import Settings
from cutline.intake.predictions import Model
from cutline.text import Translator, numbers
from cutline.text.glossary import metric_name
from cutline.text.messages import Note
from cutline.views.blocks import Cell, Paragraph, Stat, Stats, Table
from cutline.views.sampling import shown_count
from metrics_core import Interval, Undefined

_CURRENCY_SIGNS = ("$", "€", "£", "¥", "￥", "₹", "₩")
_MOST_COLUMNS = 12
_LONGEST_TEXT = 200
# By a metric's direction: what is largest for its best value.
_MERIT: dict[str, Callable[[float], float]] = {
    "higher": lambda value: value,
    "lower": lambda value: -value,
    "zero": lambda value: -abs(value),
}


def reason(value: float, t: Translator) -> str:
    return t(f"reason.{value.reason}") if isinstance(value, Undefined) else ""


def span(interval: Interval, write: Callable[[float], str], t: Translator) -> str:
    """Empty when the interval is withheld."""
    if math.isnan(interval.low):
        return ""
    low = write(interval.low)
    high = write(interval.high)
    if write is numbers.rate and low == high and interval.low < interval.high:
        low = numbers.rate(interval.low, 5)
        high = numbers.rate(interval.high, 5)
    return t("format.range", low=low, high=high)


def metric_cell(key: str, value: float, t: Translator, interval: Interval | None = None) -> Cell:
    """The value with its interval, or a dash with the reason."""
    write = METRICS[key].write
    if isinstance(value, Undefined):
        return Cell(numbers.DASH, reason(value, t))
    if key == "threshold" and math.isinf(value):
        return Cell(t("chart.flag_nothing"))
    if interval is None:
        return Cell(write(value))
    if math.isnan(interval.low):
        return Cell(write(value), no_interval(interval, t))
    return Cell(write(value), span(interval, write, t))


def no_interval(interval: Interval, t: Translator) -> str:
    """Why an interval is withheld."""
    return t("phrase.no_interval", reason=reason(interval.low, t))


def cell_line(cell: Cell, t: Translator) -> str:
    """A cell and its detail as one line of text."""
    return t("format.with_range", value=cell.text, range=cell.detail) if cell.detail else cell.text


def model_name(model: Model, t: Translator) -> str:
    """A recalibrated model says so, lest a verdict on it be read as one on the file's own column."""
    is_recalibrated = (model.plain or model).raw is not None
    return t("calibration.recalibrated_name", model=model.name) if is_recalibrated else model.name


def model_names(results: Iterable[AnyResult], t: Translator) -> dict[str, str]:
    """What each model is called on screen, by its name in the settings."""
    return {result.model.name: model_name(result.model, t) for result in results}


def auc_words(ranking: Ranking, t: Translator) -> str:
    """For a legend."""
    auc = f"{metric_name('auc', t)} {numbers.rate(ranking.auc)}"
    return cell_line(Cell(auc, span(ranking.auc_interval, numbers.rate, t)), t)


def metric_tip(key: str, t: Translator) -> str:
    return f"{t(f'metric.{key}.meaning')}\n{METRICS[key].formulas}"


def metric_label(key: str, t: Translator) -> Cell:
    return Cell(metric_name(key, t), tip=metric_tip(key, t))


def label_in_use(key: str, settings: Settings, t: Translator) -> Cell:
    """A metric's label, with the unit and the prevalence that a cost is reckoned in."""
    if key != "cost_per_row":
        return metric_label(key, t)
    details = []
    if settings.unit.strip():
        details.append(settings.unit.strip())
    if settings.prevalence:
        details.append(t("phrase.at_prevalence", prevalence=numbers.percent(settings.prevalence)))
    return replace(metric_label(key, t), detail=t("format.list_gap").join(details))


def metric_stats(
    keys: Iterable[str], metrics: Mapping[str, float], t: Translator, intervals: Mapping[str, Interval] | None = None
) -> Stats:
    stats = []
    for key in keys:
        cell = metric_cell(key, metrics[key], t, intervals.get(key) if intervals else None)
        stats.append(Stat(metric_name(key, t), replace(cell, tip=metric_tip(key, t))))
    return Stats(stats)


def best_marked(key: str, values: Sequence[float], cells: Sequence[Cell]) -> list[Cell]:
    """The cells, with the best of several models in bold unless they all agree."""
    merit = _MERIT.get(METRICS[key].direction)
    defined = {value for value in values if not math.isnan(value)}
    if merit is None or len(defined) < 2:
        return list(cells)
    best = max(defined, key=merit)
    return [replace(cell, strong=value == best) for value, cell in zip(values, cells, strict=True)]


def money_pattern(settings: Settings) -> str:
    """Where the unit stands: before the digits for a currency sign, after them for a word."""
    unit = settings.unit.strip()
    return unit + "#" if unit in _CURRENCY_SIGNS else f"# {unit}".strip()


def money(value: float, settings: Settings) -> str:
    sign = "-" if value < 0 else ""
    return sign + money_pattern(settings).replace("#", numbers.amount(abs(value)), 1)


def price_words(cell: str, settings: Settings, t: Translator) -> str:
    factor = getattr(settings.prices, cell)
    column = settings.cost_columns.get(cell)
    if column is None:
        return money(factor, settings)
    return t("format.quoted" if factor == 1 else "phrase.times", name=column, factor=numbers.typeable(factor))


def threshold_words(shown: str, t: Translator) -> str:
    return t.write(as_words(shown))


def cases(expected: float) -> str:
    return numbers.amount(expected, 2)


def scope(result: AnyResult, t: Translator) -> str:
    """What totals are totals over."""
    settings = result.settings
    if settings.volume:
        return t(f"scope.{settings.period}")
    return t("scope.file", count=shown_count(result.objective.volume, result.rows))


def notices(notes: Iterable[Note], t: Translator) -> list[Paragraph]:
    return [Paragraph(note.text(t), "warning" if note.is_warning else "info") for note in notes]


def rows_table(rows: pd.DataFrame, t: Translator, extra: Mapping[str, Sequence[str]] | None = None) -> Table:
    """Rows of the user's file, after their row numbers and any `extra` columns."""
    if extra is None:
        extra = {}
    shown = rows.iloc[:, :_MOST_COLUMNS]
    columns = [[cell_text(value) for value in shown[name]] for name in shown.columns]
    body = list(zip(map(str, shown.index), *extra.values(), *columns, strict=True))
    text_columns = [index for index, dtype in enumerate(shown.dtypes, 1 + len(extra)) if dtype.kind not in "iuf"]
    return Table([t("column.row"), *extra, *shown.columns], body, [0, *text_columns])


def cell_text(value: object) -> str:
    if value is None or value is pd.NA or value != value:
        return ""
    if isinstance(value, float):
        return f"{value:.12g}".replace("inf", "∞")
    return str(value)[:_LONGEST_TEXT]
