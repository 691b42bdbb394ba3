"""Results period by period, and how far the scores have drifted. Rows whose truth is not known yet count for that."""

from dataclasses import dataclass

import numpy as np

from cutline.analysis.cache import cached
from cutline.analysis.checks.segments import Segments
from cutline.analysis.rows.calendar import Calendar
from cutline.analysis.rows.unlabelled import labelled_scores
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.analysis.tasks.result import AnyResult
from cutline.intake.predictions import Model
from metrics_core import Interval, Undefined, gaps, wilson
from metrics_core.inputs import Floats
from metrics_core.intervals import Estimate
from metrics_core.sampling import effective_size

DRIFT = 0.1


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


def timeline(result: AnyResult, calendar: Calendar) -> Timeline:
    periods = [_period(result, calendar, index) for index in range(len(calendar.names))]
    labelled = [rows for rows in calendar.labelled if len(rows)]
    segments = result.segments_of(result.settings.time or "", labelled) if labelled else None
    return Timeline(calendar, periods, segments)


def _period(result: AnyResult, calendar: Calendar, index: int) -> Period:
    rows = calendar.labelled[index]
    waiting = int(np.count_nonzero(calendar.waiting_periods == index))
    metrics: dict[str, float] = dict.fromkeys(result.measured.metrics, Undefined("no_truth_yet"))
    intervals: dict[str, Interval] = {}
    if len(rows):
        assessment = result.assess(result.rule, rows)
        metrics = dict(assessment.metrics)
        intervals = dict(assessment.intervals)
    if isinstance(result, BinaryResult) and (waiting or result.measured.prevalence or result.rule.low is not None):
        flagged = _really_flagged(result, calendar, index)
        metrics["flagged_share"] = flagged.value
        intervals["flagged_share"] = flagged.interval

    psi: float = Undefined("no_scores")
    drifted = False
    if result.model.gives_numbers:
        counts = _decile_counts(calendar, result.model)
        psi = gaps.stability_index(counts[0], counts[index])
        if psi > DRIFT:
            first_rows, later_rows = (_effective_rows(calendar, period, counts[period]) for period in (0, index))
            drifted = psi > gaps.stability_critical_value(first_rows, later_rows, len(counts))
    return Period(calendar.names[index], len(rows) + waiting, len(rows), psi, bool(drifted), metrics, intervals)


def _effective_rows(calendar: Calendar, index: int, counts: Floats) -> float:
    rows = calendar.labelled[index]
    if rows.is_sampled and not calendar.stand_for_waiting:
        return effective_size(np.asarray(rows.weight))
    return float(counts.sum())


def _really_flagged(result: BinaryResult, calendar: Calendar, index: int) -> Estimate:
    """The share of the period's rows that the rule flags, with or without a truth and before any review."""
    rows = calendar.labelled[index]
    is_waiting = calendar.waiting_periods == index
    weights = calendar.waiting.weights[is_waiting]
    labelled_weights = calendar.weights_beside_waiting(rows)
    flagged = float(labelled_weights[result.rule.flags(rows)].sum())
    reaches = result.rule.reaches(result.rule.value)
    if reaches is not None:
        flagged += float(weights @ np.nan_to_num(reaches.on(calendar.waiting.table)[is_waiting].astype(float)))
    cases = float(labelled_weights.sum() + weights.sum())
    are_independent = not result.parts.cluster_column and (calendar.stand_for_waiting or not rows.is_sampled)
    interval = wilson(flagged, cases) if are_independent else Interval.undefined("no_truth_yet")
    return Estimate(flagged / cases, interval)


def _models_in_use(calendar: Calendar) -> int:
    return 2 * len(calendar.labelled[0].data.models)


@cached(keep=_models_in_use)
def _decile_counts(calendar: Calendar, model: Model) -> list[Floats]:
    """Each period's scores in the first one's deciles."""
    scores = labelled_scores(model)
    waiting_scores = calendar.waiting.scores(model)
    edges = np.zeros(9)
    counts = []
    for index, rows in enumerate(calendar.labelled):
        is_waiting = (calendar.waiting_periods == index) & ~np.isnan(waiting_scores)
        in_period = np.concatenate([rows.take(scores), waiting_scores[is_waiting]])
        weights = None
        if rows.weight is not None and not calendar.stand_for_waiting:
            weights = np.concatenate([rows.weight, calendar.waiting.weights[is_waiting]])
        if index == 0 and len(in_period):
            edges = gaps.decile_edges(in_period, weights)
        counts.append(gaps.decile_counts(in_period, edges, weights))
    return counts
