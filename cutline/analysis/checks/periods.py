"""Results period by period, and how far the scores have drifted. Rows whose truth is not known yet count for that."""

from dataclasses import dataclass, replace

import numpy as np

from cutline.analysis.cache import cached, cached_property
from cutline.analysis.checks.trends import History
from cutline.analysis.rows.calendar import Calendar
from cutline.analysis.rows.unlabelled import labelled_scores
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.analysis.tasks.result import AnyResult
from cutline.intake.predictions import Model
from metrics_core import Interval, Undefined, wilson
from metrics_core.drift import Histogram, decile_edges, differ_beyond_chance, stability_index
from metrics_core.inputs import Floats
from metrics_core.intervals import Estimate

DRIFT = 0.1


@dataclass(frozen=True)
class Period:
    name: str
    rows: int
    labelled: int
    choosing_rows: int
    """Those of a part that is set aside to choose the rule."""
    psi: float
    drifted: bool
    """Whether the index is large, and more than chance gives."""
    metrics: dict[str, float]
    intervals: dict[str, Interval]


@dataclass(frozen=True)
class TrainingGap:
    """A metric that is clearly better on training rows which are older than the periods."""

    metric: str
    part: str
    on_training_rows: float
    on_measured_rows: float


@dataclass(frozen=True, eq=False)
class Timeline:
    result: AnyResult
    calendar: Calendar

    @cached_property
    def history(self) -> History:
        result = self.result
        periods = enumerate(self.calendar.labelled)
        assessments = {index: result.assess(result.rule, rows) for index, rows in periods if len(rows)}
        return History(result, self.calendar, assessments)

    @cached_property
    def periods(self) -> list[Period]:
        """In time order, with at least the task's key metrics."""
        return [self._period(index) for index in range(len(self.calendar.names))]

    @cached_property
    def periods_in_full(self) -> list[Period]:
        """With every metric. A binary model's others take several times as long, and no page shows them."""
        periods = list(self.periods)
        for index, assessment in self.history.assessments.items():
            periods[index] = replace(periods[index], metrics=assessment.metrics | periods[index].metrics)
        return periods

    @property
    def has_got_worse(self) -> bool:
        """Whether a metric has, by enough to matter, along the periods or in one of them."""
        falls = [trend for trend in self.history.trends if trend.verdict == "worse" and trend.matters]
        return bool(falls or self.history.weak_periods)

    @cached_property
    def training_gap(self) -> TrainingGap | None:
        """A fall between the training rows and the first period, which no period can show."""
        result = self.result
        if not self.calendar.follows_training or result.rows.is_training:
            return None
        for track in self.history.tracks:
            key = track.metric
            best_measured = result.measured.intervals[key].scaled(track.sign).high
            for side, rows in zip(result.sides, result.parts.sides, strict=True):
                if rows.is_training and side.intervals[key].scaled(track.sign).low > best_measured:
                    return TrainingGap(key, str(rows.name), side.metrics[key], result.measured.metrics[key])
        return None

    def _period(self, index: int) -> Period:
        result = self.result
        calendar = self.calendar
        labelled = len(calendar.labelled[index])
        waiting = len(calendar.waiting_positions[index])
        metrics: dict[str, float]
        intervals: dict[str, Interval] = {}
        if labelled:
            assessment = self.history.assessments[index]
            intervals = dict(assessment.intervals)
            if isinstance(result, BinaryResult):
                metrics = assessment.decision_metrics | {"auc": assessment.ranking.auc}
            else:
                metrics = assessment.metrics
        else:
            metrics = dict.fromkeys(result.measured.metrics, Undefined("no_truth_yet"))
        if isinstance(result, BinaryResult):
            is_adjusted = calendar.stand_for_waiting or result.measured.prevalence or result.rule.low is not None
            if waiting or is_adjusted:
                flagged = self._really_flagged(index)
                metrics["flagged_share"] = flagged.value
                intervals["flagged_share"] = flagged.interval

        psi: float = Undefined("no_scores")
        drifted = False
        if result.model.gives_numbers:
            histograms = _histograms(calendar, result.model)
            psi = stability_index(histograms[0].counts, histograms[index].counts)
            drifted = psi > DRIFT and differ_beyond_chance(histograms[0], histograms[index], len(histograms))
        choosing = calendar.choosing_rows[index]
        return Period(calendar.names[index], labelled + waiting, labelled, choosing, psi, drifted, metrics, intervals)

    def _really_flagged(self, index: int) -> Estimate:
        """The share of the period's rows that the rule flags, with or without a truth and before any review."""
        calendar = self.calendar
        of_labelled = self.result.rule.flags(calendar.labelled[index])
        weights = calendar.weights(index)
        flagged = float(weights @ np.concatenate([of_labelled, self._waiting_flags[calendar.waiting_positions[index]]]))
        cases = float(weights.sum())
        are_independent = not (calendar.parts.cluster_column or calendar.is_sampled)
        interval = wilson(flagged, cases) if are_independent else Interval.undefined("no_truth_yet")
        return Estimate(flagged / cases, interval)

    @cached_property
    def _waiting_flags(self) -> Floats:
        """1 for each waiting row that a binary rule flags, and 0 for the others."""
        waiting = self.calendar.waiting
        rule = self.result.rule
        reaches = rule.reaches(rule.value)
        if reaches is None or not len(waiting):
            return np.zeros(len(waiting))
        return np.asarray(np.nan_to_num(reaches.on(waiting.table).astype(float)))


def _models_in_use(calendar: Calendar) -> int:
    return 2 * len(calendar.rows.data.models)


@cached(keep=_models_in_use)
def _histograms(calendar: Calendar, model: Model) -> list[Histogram]:
    """Each period's scores in the first one's deciles."""
    scores = labelled_scores(model)
    waiting_scores = calendar.waiting.scores(model)
    is_weighted = calendar.is_sampled or calendar.rows.data.weight is not None
    edges = np.zeros(0)
    histograms = []
    for index, rows in enumerate(calendar.labelled):
        in_period = np.concatenate([rows.take(scores), waiting_scores[calendar.waiting_positions[index]]])
        is_known = ~np.isnan(in_period)
        weights = calendar.weights(index)[is_known] if is_weighted else None
        clusters = calendar.clusters[index]
        if clusters is not None:
            clusters = clusters[is_known]
        if index == 0 and is_known.any():
            edges = decile_edges(in_period[is_known], weights)
        histograms.append(Histogram.of(in_period[is_known], edges, weights, clusters, calendar.is_sampled))
    return histograms
