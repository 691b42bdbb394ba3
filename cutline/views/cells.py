"""Metrics, intervals, amounts and notes, worded the same way on every page."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from cutline.analysis.evaluation import AnyResult
from cutline.analysis.rules.kinds import as_words
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.settings import Settings
from cutline.text import Translator, numbers
from cutline.text.glossary import METRICS, metric_name, metric_tip
from cutline.text.messages import Note
from cutline.views.blocks import Cell, Paragraph, Stat, Stats, Table
from metrics_core import Interval, Undefined

_CURRENCY_SIGNS = ("$", "€", "£", "¥", "￥", "₹", "₩")
_MOST_COLUMNS = 12


def reason(value: float, t: Translator) -> str:
    return t(f"reason.{value.reason}") if isinstance(value, Undefined) else ""


def span(interval: Interval, write: Callable[[float], str], t: Translator) -> str:
    """Empty when the interval is withheld."""
    if math.isnan(interval.low):
        return ""
    low, high = write(interval.low), write(interval.high)
    if write is numbers.rate and low == high and interval.low < interval.high:
        low, high = numbers.rate(interval.low, 5), numbers.rate(interval.high, 5)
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
    return Cell(write(value), span(interval, write, t) or t("phrase.no_interval", reason=reason(interval.low, t)))


def auc_words(ranking: Ranking, t: Translator) -> str:
    """For a legend."""
    auc, limits = f"{metric_name('auc', t)} {numbers.rate(ranking.auc)}", span(ranking.auc_interval, numbers.rate, t)
    return t("format.with_range", value=auc, range=limits) if limits else auc


def metric_label(key: str, t: Translator) -> Cell:
    return Cell(metric_name(key, t), tip=metric_tip(key, t))


def label_in_use(key: str, settings: Settings, t: Translator) -> Cell:
    """A metric's label, with the unit and the prevalence that a cost is reckoned in."""
    if key != "cost_per_row":
        return metric_label(key, t)
    at = t("phrase.at_prevalence", prevalence=numbers.percent(settings.prevalence)) if settings.prevalence else ""
    return replace(metric_label(key, t), detail=t("format.list_gap").join(filter(None, (settings.unit.strip(), at))))


def metric_stats(
    keys: Iterable[str], metrics: Mapping[str, float], t: Translator, intervals: Mapping[str, Interval] | None = None
) -> Stats:
    cells = {key: metric_cell(key, metrics[key], t, (intervals or {}).get(key)) for key in keys}
    return Stats([Stat(metric_name(key, t), replace(cell, tip=metric_tip(key, t))) for key, cell in cells.items()])


def best_marked(key: str, values: Sequence[float], cells: Sequence[Cell]) -> list[Cell]:
    """Bold for the best of several models, unless they all agree."""
    merit: dict[str, Callable[[float], float]] = {
        "higher": float,
        "lower": lambda each: -each,
        "zero": lambda each: -abs(each),
    }
    judge, defined = merit.get(METRICS[key].direction), {each for each in values if not math.isnan(each)}
    if judge is None or len(defined) < 2:
        return list(cells)
    best = max(defined, key=judge)
    return [replace(cell, strong=value == best) for value, cell in zip(values, cells, strict=True)]


def money_pattern(settings: Settings) -> str:
    """Where the unit stands: before the digits for a currency sign, after them for a word."""
    unit = settings.unit.strip()
    return unit + "#" if unit in _CURRENCY_SIGNS else f"# {unit}".strip()


def money(value: float, settings: Settings) -> str:
    sign = "-" if value < 0 else ""
    return sign + money_pattern(settings).replace("#", numbers.amount(abs(value)), 1)


def price_words(cell: str, settings: Settings, t: Translator) -> str:
    factor, column = getattr(settings.prices, cell), settings.cost_columns.get(cell)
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
    return t(f"scope.{settings.period}") if settings.volume else t("scope.file", count=result.objective.volume)


def notices(notes: Iterable[Note], t: Translator) -> list[Paragraph]:
    return [Paragraph(each.text(t), "warning" if each.is_warning else "info") for each in notes]


def rows_table(rows: pd.DataFrame, t: Translator, extra: Mapping[str, Sequence[str]] | None = None) -> Table:
    """Rows of the user's file, under their row numbers."""
    extra, rows = extra or {}, rows.iloc[:, :_MOST_COLUMNS]
    columns = [[cell_text(value) for value in rows[name]] for name in rows.columns]
    body = list(zip(map(str, rows.index), *extra.values(), *columns, strict=True))
    texts = [index for index, dtype in enumerate(rows.dtypes, 1 + len(extra)) if dtype.kind not in "iuf"]
    return Table([t("column.row"), *extra, *rows.columns], body, [0, *texts])


def cell_text(value: object) -> str:
    if value is None or value is pd.NA or value != value:
        return ""
    return f"{value:.12g}".replace("inf", "∞") if isinstance(value, float) else str(value)[:200]
