"""How one model ranks some rows for a yes/no truth, or for one class or label against the rest."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutline.analysis.cache import cached, cached_property
from cutline.analysis.rows.selection import Rows
from cutline.intake.predictions import Model
from cutline.intake.terms import Term
from cutline.text import Phrase
from cutline.text.numbers import NO_THRESHOLD, exact, short_threshold
from metrics_core import Interval, Sweep, Undefined, probability_losses, sweep
from metrics_core.calibration import ProbabilityLosses
from metrics_core.clusters import ClusteredRows
from metrics_core.delong import Placements
from metrics_core.inputs import Bools, Floats
from metrics_core.logistic import Line, Logistic, Scale
from metrics_core.observed_expected import observed_over_expected
from metrics_core.points import Points
from metrics_core.ranked import Scores

# Enough for a smooth drag, and few enough to redraw at every frame.
LIVE_POINTS = 1_800
CHART_POINTS = 300


@dataclass(frozen=True, eq=False)
class Ranking:
    """Its scores and thresholds are negated where low scores mean positive, unless they are "in the file's units"."""

    rows: Rows
    model: Model
    class_index: int | None
    """Of the class or label; None when the truth is binary."""

    @staticmethod
    def of(rows: Rows, model: Model, class_index: int | None) -> "Ranking":
        """Kept with the rows, so that they are sorted once."""
        return _ranking(rows, model, class_index)

    def on(self, rows: Rows) -> "Ranking":
        return Ranking.of(rows, self.model, self.class_index)

    @property
    def name(self) -> str:
        """The key of its threshold in the settings."""
        if self.class_index is None:
            return self.model.name
        return self.positive if len(self.rows.data.models) == 1 else f"{self.model.name}: {self.positive}"

    @property
    def source(self) -> Phrase:
        """What `values` are in the file, in words."""
        return self.model.source(self.class_index or 0).words

    @property
    def term(self) -> Term:
        """The same as a formula."""
        return self.model.source(self.class_index or 0).term

    @property
    def source_columns(self) -> tuple[str, ...]:
        """That of its truth, and those that `values` come from."""
        truths = self.rows.data.roles.truth
        truth = truths[0] if len(truths) == 1 else truths[self.class_index or 0]
        return truth, *self.term.columns

    @property
    def positive(self) -> str:
        return self.rows.data.classes[self.class_index or 0]

    @property
    def negative(self) -> str | None:
        """None when the negatives are "everything else"."""
        classes = self.rows.data.classes
        return classes[1] if self.class_index is None and len(classes) > 1 else None

    @property
    def truth(self) -> Bools:
        return self._for_this_class(self.rows.data.truth)

    @property
    def values(self) -> Floats | Bools:
        """Scores, or decisions when the model gives nothing else."""
        return self._for_this_class(np.asarray(self.model.score if self.has_scores else self.model.predicted))

    def _for_this_class(self, values: np.ndarray) -> np.ndarray:
        if self.class_index is None:
            return self.rows.take(values)
        if values.ndim == 2:
            return self.rows.take(values[:, self.class_index])
        return np.asarray(self.rows.take(values) == self.class_index)

    @property
    def has_scores(self) -> bool:
        return self.model.score is not None

    @property
    def has_probabilities(self) -> bool:
        return self.has_scores and self.curve.are_probabilities and self.model.sign > 0 and not self.model.plain

    @property
    def score_range(self) -> list[float]:
        """In the file's units."""
        return sorted(map(self.in_file_units, self.curve.score_range))

    @property
    def has_both_classes(self) -> bool:
        return self.curve.missing_class is None

    @cached_property
    def curve(self) -> Sweep:
        return self._sorted()

    @cached()
    def _sorted(self) -> Sweep:
        """Behind the cache's lock, so that two page runs do not both sort."""
        if self.rows.rest_of:
            whole, part = self.rows.rest_of
            return self.on(whole).curve.without(self.on(part).curve)
        curve = sweep(self.truth, self.values, self.rows.weight)
        return replace(curve, counted=True) if self.rows.is_sampled else curve

    @cached_property
    def chart_points(self) -> Points:
        return self.curve.points(CHART_POINTS)

    @property
    def clustered(self) -> ClusteredRows | None:
        """None for independent rows."""
        clusters = self.rows.clusters
        if clusters is None:
            return None
        count = self.rows.cluster_count
        return ClusteredRows(self.truth, np.asarray(self.values, float), self.rows.weight, clusters, count)

    @cached()
    def cluster_cells(self, threshold: float) -> Floats | None:
        """Each cluster's tp, fp, fn and tn."""
        clustered = self.clustered
        return clustered.cells(threshold) if clustered else None

    def placements(self) -> Placements:
        scores = np.asarray(self.values, float)
        placements = Placements.of(self.curve, self.truth, scores, self.rows.weight, self.rows.clusters)
        return replace(placements, is_sampled=self.rows.is_sampled)

    @property
    def auc(self) -> float:
        return self.curve.auc if self.has_scores else Undefined("no_scores")

    @cached_property
    def auc_interval(self) -> Interval:
        if not self.has_scores:
            return Interval.undefined("no_scores")
        if self.rows.all_clusters is None or self.curve.untestable is not None:
            return self.curve.auc_interval
        return self.placements().auc_interval

    @cached(keep=8)
    def partial_auc(self, max_fpr: float | None) -> float:
        return Undefined("not_requested") if max_fpr is None else self.curve.partial_auc(max_fpr)

    @cached_property
    def observed(self) -> tuple[float, float]:
        """The positives and the negatives that were really seen."""
        if not self.rows.is_sampled:
            return self.curve.positives.total, self.curve.negatives.total
        positives = self.rows.observations_among(self.truth)
        return positives, len(self.rows) - positives

    @property
    def prevalence(self) -> float:
        positives = self.curve.positives.total
        return positives / (positives + self.curve.negatives.total)

    def usable(self, prevalence: float | None) -> float | None:
        """Reweighting needs rows of both classes."""
        return prevalence if self.has_both_classes else None

    @property
    def judged(self) -> "Ranking":
        """The probabilities to judge the calibration by."""
        return Ranking.of(self.rows, self.model.held_out, None) if self.model.held_out else self

    @cached_property
    def losses(self) -> ProbabilityLosses:
        return probability_losses(self.judged.curve)

    @cached_property
    def observed_over_expected(self) -> float:
        return observed_over_expected(self.judged.curve)

    @cached_property
    def logistic(self) -> Logistic:
        return Logistic.of(self.judged.curve, Scale.of(self.judged.curve, is_logit=True))

    @cached_property
    def calibration_line(self) -> Line | Undefined:
        return self.logistic.line()

    @cached()
    def fitted_line(self, scale: Scale) -> Line | Undefined:
        """The logistic regression of the truth on these scores."""
        return Logistic.of(self.curve, scale).line()

    @property
    def calibration_slope(self) -> float:
        line = self.calibration_line
        return line.slope if isinstance(line, Line) else line

    @cached_property
    def calibration_offset(self) -> float:
        """The intercept with the slope held at 1."""
        return self.logistic.offset()

    def short_thresholds(self, thresholds: Scores, others: Sequence["Ranking"] = ()) -> list[float]:
        """Each cut to as few digits as flag the same rows, here and among the `others`."""
        below = np.fmax.reduce([ranking.curve.next_score_below(thresholds) for ranking in (self, *others)])
        return list(map(short_threshold, thresholds.tolist(), below.tolist()))

    def shown_thresholds(self, thresholds: Scores, others: Sequence["Ranking"] = ()) -> list[str]:
        return [self.written(threshold) for threshold in self.short_thresholds(thresholds, others)]

    def written(self, threshold: float) -> str:
        """In the file's units, with every digit."""
        if not math.isinf(threshold):
            return exact(self.in_file_units(threshold))
        if threshold > 0 and not self._has_infinite_score:
            return NO_THRESHOLD
        return "∞" if self.in_file_units(threshold) > 0 else "-∞"

    @cached_property
    def _has_infinite_score(self) -> bool:
        """Among all rows, so that a threshold is written the same for each part of them."""
        if self.model.score is None:
            return False
        scores = self.model.score if self.class_index is None else self.model.score[:, self.class_index]
        return bool(scores.max() == math.inf)

    def in_file_units(self, threshold: float) -> float:
        """Negated where low scores are positive. It also turns a number in the file's units back."""
        return threshold if self.model.sign > 0 else 0.0 - threshold


def _rankings_in_use(rows: Rows) -> int:
    """A binary model can also be recalibrated, cross-fitted and weighed by the stakes. A label can be as predicted."""
    data = rows.data
    per_model = 5 if data.task == "binary" else 2 * len(data.classes)
    return min(per_model * len(data.models), 2_000)


@cached(keep=_rankings_in_use)
def _ranking(rows: Rows, model: Model, class_index: int | None) -> Ranking:
    return Ranking(rows, model, class_index)
