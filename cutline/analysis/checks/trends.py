"""Whether the model gets better or worse from period to period, and in which periods it does worse than in the rest."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from cutline.analysis.cache import cached, cached_property
from cutline.analysis.checks.segments import SMALL_CLASS, SMALL_SEGMENT, rare_error_gap, standard_error
from cutline.analysis.metrics import METRICS
from cutline.analysis.rows.calendar import Calendar
from cutline.analysis.rows.selection import Rows
from cutline.analysis.tasks.binary.assessment import BinaryAssessment
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.analysis.tasks.binary.segments import AUC_GAP, MISS_GAP
from cutline.analysis.tasks.regression.segments import ERROR_GROWTH
from cutline.analysis.tasks.result import AnyResult
from metrics_core import Interval
from metrics_core.clusters import totals
from metrics_core.gaps import RISK, Share, could_be_poor, judge_mean, judge_rate
from metrics_core.inputs import Bools, Floats, Ints
from metrics_core.sampling import heavy_weight
from metrics_core.trend import Series, trend_line

Direction = Literal["better", "worse", "unproven"]


@dataclass(frozen=True)
class Trend:
    """A straight line through one metric's periods."""

    metric: str
    verdict: Direction
    matters: bool
    """Whether the change is proven, and at least half of a gap that matters between groups."""
    first: str
    last: str
    start: float
    end: float
    change: float
    interval: Interval
    p_value: float


@dataclass(frozen=True)
class WeakPeriod:
    index: int
    metric: str
    value: float
    of_the_rest: float


@dataclass(frozen=True, eq=False)
class Track:
    """One metric, row by row."""

    metric: str
    samples: list[Series]

    @property
    def sign(self) -> int:
        """1 where more is better, and otherwise -1."""
        return 1 if METRICS[self.metric].direction == "higher" else -1

    def gap_that_matters(self, level: float) -> float:
        """As between groups, for a metric that is about at this level."""
        if self.metric == "auc":
            return AUC_GAP
        if self.metric == "recall":
            return MISS_GAP
        if self.metric == "mae":
            return ERROR_GROWTH * level
        return rare_error_gap(1 - level if self.sign > 0 else level)


@dataclass(frozen=True, eq=False)
class History:
    """A rule's results in each period that has a truth."""

    result: AnyResult
    calendar: Calendar
    assessments: dict[int, Any]
    """The task's own, by the period's index."""

    @cached_property
    def tracks(self) -> list[Track]:
        """The main metric first. Scores that all move change a threshold's two rates and not the AUC."""
        if not self.assessments:
            return []
        result = self.result
        periods = self.assessments.items()
        if isinstance(result, BinaryResult):
            return _binary_tracks(self.assessments)
        if result.is_classification:
            pieces = [_series(index, period.rows, period.right) for index, period in periods]
        else:
            pieces = [_series(index, period.rows, np.abs(period.errors)) for index, period in periods]
        return [Track(result.key_metrics[0], [_joined(pieces)])]

    @cached_property
    def trends(self) -> list[Trend]:
        """Of the tracks that two periods have, with Bonferroni's correction for their number."""
        trends = [self._trend(track) for track in self.tracks]
        return [trend for trend in trends if trend is not None]

    def _trend(self, track: Track) -> Trend | None:
        rows = self.calendar.rows
        line = trend_line(track.samples, rows.is_sampled)
        if line is None:
            return None
        change = line.end - line.start
        interval = line.interval
        p_value = line.p_value
        if not rows.are_counted:
            interval = Interval.undefined("fractional_weights")
            p_value = interval.low
        verdict: Direction = "unproven"
        if p_value < RISK / len(self.tracks):
            verdict = "better" if track.sign * change > 0 else "worse"
        start, end = np.clip([line.start, line.end], *METRICS[track.metric].bounds).tolist()
        matters = verdict != "unproven" and abs(change) >= track.gap_that_matters(start) / 2
        names = self.calendar.names
        return Trend(
            track.metric, verdict, matters, names[line.first], names[line.last], start, end, change, interval, p_value
        )

    @property
    def leading(self) -> Trend | None:
        """The trend that gives the verdict: the main metric's if it is proven, else a fall, else a rise.

        A change that matters comes before one that does not.
        """
        if not self.trends:
            return None
        main = self.trends[0]

        def rank(trend: Trend) -> tuple[bool, bool, bool, bool]:
            is_main = trend is main and trend.metric == self.result.key_metrics[0]
            return trend.matters, trend.verdict != "unproven", is_main, trend.verdict == "worse"

        return max(self.trends, key=rank)

    @property
    def verdict(self) -> Direction:
        return self.leading.verdict if self.leading else "unproven"

    @cached_property
    def weak_periods(self) -> list[WeakPeriod]:
        """In time order, each with the first metric in which it does worse than the rest, as a segment would.

        The early periods of a metric that has since got better are no cause for worry, and are left out.
        """
        if not self.calendar.rows.are_counted:
            return []
        improved = {trend.metric for trend in self.trends if trend.verdict == "better"}
        middle = float(np.median(list(self.assessments))) if self.assessments else 0.0
        weak: dict[int, WeakPeriod] = {}
        for track in self.tracks:
            for period in self._weak_in(track):
                if track.metric not in improved or period.index > middle:
                    weak.setdefault(period.index, period)
        return [weak[index] for index in sorted(weak)]

    def _weak_in(self, track: Track) -> list[WeakPeriod]:
        series = track.samples[0]
        sums, cases = series.totals(len(self.calendar.names))
        known = np.flatnonzero(cases).tolist()
        if len(known) < 2:
            return []
        tests = len(self.tracks) * len(known)
        starts = np.searchsorted(series.periods, np.arange(len(cases) + 1))
        weak = []
        for index in known:
            other_cases = float(cases.sum() - cases[index])
            value = float(sums[index] / cases[index])
            of_the_rest = min(float(sums.sum() - sums[index]) / other_cases, METRICS[track.metric].bounds[1])
            tolerance = track.gap_that_matters(of_the_rest)
            gap = track.sign * (of_the_rest - value)
            if not could_be_poor(gap, tolerance):
                continue
            if track.metric in ("auc", "mae"):
                verdict = judge_mean(gap, self._error_of_gap(track.metric, index, cases), tolerance, tests)
            else:
                # The other periods are taken to have the design effect of all, so that they are not read again.
                other_rows = self._overall_error_rate(track).rows * other_cases / float(cases.sum())
                rest = Share(1 - of_the_rest if track.sign > 0 else of_the_rest, other_rows)
                rate = self._error_rate(track, slice(starts[index], starts[index + 1]))
                verdict = judge_rate(rate, rest, tolerance, tests)
            if verdict == "poor":
                weak.append(WeakPeriod(index, track.metric, value, of_the_rest))
        return weak

    @cached()
    def _overall_error_rate(self, track: Track) -> Share:
        return self._error_rate(track, slice(None))

    def _error_rate(self, track: Track, among: slice) -> Share:
        series = track.samples[0]
        weights = series.weights[among]
        errors = weights * (1 - series.values[among] if track.sign > 0 else series.values[among])
        if series.clusters is None:
            return Share.of(errors, weights, is_clustered=False)
        clusters = np.unique(series.clusters[among], return_inverse=True)[1]
        heavy = heavy_weight(weights) if self.calendar.rows.is_sampled else 0.0
        return Share.of(totals(clusters, errors), totals(clusters, weights), is_clustered=True, heavy_weight=heavy)

    def _error_of_gap(self, metric: str, index: int, cases: Floats) -> float:
        """The standard error of a period's gap to the rest. NaN if its rows are too few for a normal interval."""
        period = self.assessments[index]
        has_enough = (
            min(period.ranking.observed) >= SMALL_SEGMENT
            if metric == "auc"
            else period.rows.observations >= SMALL_CLASS
        )
        if not has_enough:
            return math.nan
        shares = cases / (cases.sum() - cases[index])
        shares[index] = 0
        errors = self._standard_errors
        return math.hypot(errors[index], float(np.linalg.norm(shares * np.nan_to_num(errors))))

    @cached_property
    def _standard_errors(self) -> Floats:
        """Of the main metric in each period."""
        errors = np.full(len(self.calendar.names), math.nan)
        for index, period in self.assessments.items():
            errors[index] = standard_error(period.intervals[self.result.key_metrics[0]])
        return errors


def _binary_tracks(periods: dict[int, BinaryAssessment]) -> list[Track]:
    caught = []
    false_alarms = []
    of_positives = []
    of_negatives = []
    for index, period in periods.items():
        ranking = period.ranking
        truth = ranking.truth
        flagged = period.flagged
        caught.append(_series(index, period.rows, flagged[truth], truth))
        false_alarms.append(_series(index, period.rows, flagged[~truth], ~truth))
        if ranking.has_scores and ranking.has_both_classes:
            placements = ranking.placements()
            of_positives.append(_series(index, period.rows, placements.of_positives, truth))
            of_negatives.append(_series(index, period.rows, placements.of_negatives, ~truth))
    rates = [Track("recall", [_joined(caught)]), Track("fpr", [_joined(false_alarms)])]
    if not of_positives:
        return rates
    return [Track("auc", [_joined(of_positives), _joined(of_negatives)]), *rates]


def _series(index: int, rows: Rows, values: Floats | Bools, among: Bools | slice = slice(None)) -> Series:
    """One period's values, which are those of the rows `among`."""
    weights = rows.weight
    clusters: Ints | None = None
    if rows.all_clusters is not None:
        clusters = rows.take(rows.all_clusters)[among]
    return Series(
        np.full(len(values), index),
        np.asarray(values, dtype=float),
        np.ones(len(values)) if weights is None else weights[among],
        clusters,
    )


def _joined(pieces: Sequence[Series]) -> Series:
    clusters = [piece.clusters for piece in pieces if piece.clusters is not None]
    return Series(
        np.concatenate([piece.periods for piece in pieces]),
        np.concatenate([piece.values for piece in pieces]),
        np.concatenate([piece.weights for piece in pieces]),
        np.concatenate(clusters) if clusters else None,
    )
