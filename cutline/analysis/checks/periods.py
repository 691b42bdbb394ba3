"""Results period by period, and how far the scores have drifted. Rows whose truth is not known yet count for that."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from cutline.analysis.checks.segments import Segments
from cutline.analysis.rows.parts import Parts
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.formula import flags
from cutline.analysis.settings import Settings
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.analysis.tasks.result import ModelResult
from cutline.intake import dates, limits
from cutline.intake.labels import label_key
from cutline.intake.predictions import Model
from cutline.intake.table import Table
from cutline.text.messages import CutlineError
from metrics_core import Interval, Undefined, gaps, wilson
from metrics_core.inputs import Floats, Ints

DRIFT = 0.1


@dataclass(frozen=True, eq=False)
class Calendar:
    every: dates.Every
    names: list[str]
    labelled: list[Rows]
    waiting: Table
    """The rows that have predictions but no truth."""
    waiting_periods: Ints
    waiting_weights: Floats
    undated: int


@dataclass(frozen=True)
class Period:
    name: str
    rows: int
    labelled: int
    psi: float
    drifted: bool
    """Whether the index is large, and more than chance gives."""
    metrics: dict[str, float]
    intervals: dict[str, Interval]


@dataclass(frozen=True)
class Timeline:
    calendar: Calendar
    periods: list[Period]
    segments: Segments | None
    """The periods that have a truth, judged as groups."""


def calendar_of(parts: Parts, settings: Settings) -> Calendar | None:
    if not (name := settings.time):
        return None
    return parts.measured.kept.get(
        ("calendar", name, settings.every, settings.date_order), lambda: _calendar(parts, name, settings)
    )


def _calendar(parts: Parts, name: str, settings: Settings) -> Calendar:
    rows, (waiting, weights) = parts.measured, _waiting(parts)
    column = rows.data.table.column(name)
    later = waiting.frame[column.name] if column.name in waiting.frame else column.cells[:0]
    # Read together, so that a late date settles day against month for the early ones.
    days = dates.days_of(
        replace(column, cells=pd.concat([column.cells, later])) if len(later) else column, settings.date_order
    )
    days = np.concatenate([rows.take(rows.data.used(days[: len(column.cells)])), days[len(column.cells) :]])
    every = settings.every or dates.usual_length(days)
    names, codes = dates.periods_of(days, every)
    if not names or len(names) > limits.PERIODS:
        raise CutlineError(
            "too_many_periods" if names else "empty_column", column=name, count=len(names), limit=limits.PERIODS
        )
    late = codes[len(rows) :] if len(later) else np.full(len(waiting.frame), -1)
    return Calendar(every, names, rows.split(names, codes[: len(rows)]), waiting, late, weights, int((codes < 0).sum()))


def _waiting(parts: Parts) -> tuple[Table, Floats]:
    data, table = parts.measured.data, parts.measured.data.table
    is_left_out = np.full(len(table.frame), data.positions is not None)
    is_left_out[slice(0) if data.positions is None else data.positions] = False
    frame = table.frame[is_left_out]
    if table.unmatched is not None and len(table.unmatched) and data.outputs <= set(table.unmatched.columns):
        frame = pd.concat([frame, table.unmatched])
    waiting = Table(frame, decimal=table.decimal)
    weights = waiting.column(data.roles.weight).numbers if data.roles.weight else np.ones(len(frame))
    keep = weights > 0
    for name in data.outputs & waiting.columns.keys():
        keep &= ~waiting.columns[name].is_missing()
    for model in filter(_gives_numbers, data.models):
        keep &= ~np.isnan(_waiting_scores(model, waiting))
    if parts.split_column:
        others = {label_key(str(each.name)) for each in parts.sides if each is not parts.measured}
        keep &= ~frame[parts.split_column].map(lambda each: label_key(str(each)) in others).to_numpy(bool)
    return Table(frame[keep], decimal=table.decimal), weights[keep]


def timeline(result: ModelResult[Any, Any], calendar: Calendar) -> Timeline:
    key = "deciles", result.model.key, result.settings.time, calendar.every, result.settings.date_order
    counts = result.rows.memo.get(key, lambda: _decile_counts(result, calendar))
    labelled = [each for each in calendar.labelled if len(each)]
    periods = [_period(result, calendar, index, counts) for index in range(len(calendar.names))]
    return Timeline(calendar, periods, result.segments_of(result.settings.time or "", labelled) if labelled else None)


def _period(result: ModelResult[Any, Any], calendar: Calendar, index: int, counts: list[Floats]) -> Period:
    rows, is_waiting = calendar.labelled[index], calendar.waiting_periods == index
    own = result.assess(result.rule, rows) if len(rows) else None
    metrics = dict(own.metrics) if own else dict.fromkeys(result.measured.metrics, Undefined("no_truth_yet"))
    intervals, weights = dict(own.intervals) if own else {}, calendar.waiting_weights[is_waiting]
    if isinstance(result, BinaryResult) and (
        is_waiting.any() or result.measured.prevalence or result.rule.low is not None
    ):
        # What was really flagged in the period, with or without a truth.
        term = flags(result.ranking, result.rule.value, result.rule.shown)
        flagged = float(weights @ np.nan_to_num(1.0 * term.on(calendar.waiting)[is_waiting])) if term else 0.0
        flagged, cases = flagged + (own.ends[0].flagged if own else 0), rows.cases + float(weights.sum())
        metrics["flagged_share"] = flagged / cases
        intervals["flagged_share"] = (
            wilson(flagged, cases) if rows.all_clusters is None else Interval.undefined("no_truth_yet")
        )
    psi = gaps.stability_index(counts[0], counts[index]) if counts else Undefined("no_scores")
    drifted = psi > DRIFT and psi > gaps.stability_by_chance(counts[0].sum(), counts[index].sum(), len(counts))
    return Period(calendar.names[index], len(rows) + len(weights), len(rows), psi, bool(drifted), metrics, intervals)


def _decile_counts(result: ModelResult[Any, Any], calendar: Calendar) -> list[Floats]:
    """Each period's scores in the first one's deciles; empty if the model gives only classes."""
    if not _gives_numbers(model := result.model):
        return []
    own = np.asarray(model.predicted) if model.score is None else model.sign * model.score
    own = own if own.ndim == 1 else own.max(axis=1)
    waiting, counts = _waiting_scores(model, calendar.waiting), list[Floats]()
    for index, rows in enumerate(calendar.labelled):
        late = (calendar.waiting_periods == index) & ~np.isnan(waiting)
        scores = np.concatenate([rows.take(own), waiting[late]])
        weights = None if rows.weight is None else np.concatenate([rows.weight, calendar.waiting_weights[late]])
        if not index:
            edges = gaps.decile_edges(scores, weights) if len(scores) else np.zeros(9)
        counts.append(gaps.decile_counts(scores, edges, weights))
    return counts


def _gives_numbers(model: Model) -> bool:
    return model.score is not None or (model.predicted is not None and model.predicted.dtype.kind == "f")


def _waiting_scores(model: Model, waiting: Table) -> Floats:
    """In the file's units. With several classes or labels, a row's largest."""
    return np.max([each.term.on(waiting) for each in model.sources], axis=0) if len(waiting.frame) else np.zeros(0)
