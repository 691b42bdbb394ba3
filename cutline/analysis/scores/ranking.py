"""How one model ranks some rows on one yes/no question: a binary truth, or a class or label against the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from cutline.analysis.memo import Memo
from cutline.analysis.rows.selection import Rows
from cutline.intake.predictions import Model
from cutline.text import Phrase
from cutline.text.numbers import NO_THRESHOLD, exact, short_threshold
from metrics_core import Interval, Sweep, Undefined, probability_losses, sweep
from metrics_core.caching import cached_property
from metrics_core.calibration import ProbabilityLosses
from metrics_core.clusters import ClusteredRows
from metrics_core.delong import Placements
from metrics_core.inputs import Bools, Floats
from metrics_core.logistic import Line, Logistic, Scale
from metrics_core.points import Points
from metrics_core.ranked import Scores

# Enough for a smooth drag, and few enough to redraw at every frame.
LIVE_POINTS = 1_800
CHART_POINTS = 300


@dataclass(frozen=True, eq=False)
class Ranking:
    rows: Rows
    model: Model
    class_index: int | None
    """The index of the class or label; None when the truth is binary."""
    memo: Memo = field(default_factory=lambda: Memo(64))
    kept: Memo = field(default_factory=lambda: Memo(8))
    """For what is as large as the rows, and must outlast any number of changed settings."""

    @classmethod
    def of(cls, rows: Rows, model: Model, class_index: int | None) -> "Ranking":
        """Kept with the rows, so that they are sorted once."""
        variants = rows.rankings.get((model.name, class_index), partial(Memo, 3))
        return variants.get(model.variant, lambda: cls(rows, model, class_index))

    @property
    def name(self) -> str:
        """The key of its threshold in the settings."""
        if self.class_index is None:
            return self.model.name
        return self.positive if len(self.rows.data.models) == 1 else f"{self.model.name}: {self.positive}"

    @property
    def source(self) -> Phrase:
        """What `values` are in the file."""
        return self.model.source(self.class_index or 0).words

    @property
    def source_columns(self) -> tuple[str, ...]:
        """Those of its truth, and those that `values` come from."""
        truths, index = self.rows.data.roles.truth, self.class_index or 0
        return truths[min(index, len(truths) - 1)], *self.model.source(index).term.columns

    @property
    def positive(self) -> str:
        return self.rows.data.classes[self.class_index or 0]

    @property
    def negative(self) -> str | None:
        """None when the negatives are "everything else"."""
        return next(iter(self.rows.data.classes[1:]), None) if self.class_index is None else None

    @property
    def truth(self) -> Bools:
        return self._own(self.rows.data.truth)

    @property
    def values(self) -> Floats | Bools:
        """Scores, or decisions when the model gives nothing else."""
        return self._own(np.asarray(self.model.score if self.has_scores else self.model.predicted))

    def _own(self, values: np.ndarray) -> np.ndarray:
        if self.class_index is None:
            return self.rows.take(values)
        return (
            self.rows.take(values[:, self.class_index])
            if values.ndim == 2
            else self.rows.take(values) == self.class_index
        )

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
        if self.rows.rest_of:
            whole, part = (self.on(each).curve for each in self.rows.rest_of)
            return whole.without(part)
        return self.memo.get("curve", lambda: sweep(self.truth, self.values, self.rows.weight))

    def on(self, rows: Rows) -> "Ranking":
        return Ranking.of(rows, self.model, self.class_index)

    @property
    def clustered(self) -> ClusteredRows | None:
        """None for independent rows."""
        rows, clusters = self.rows, self.rows.clusters
        if clusters is None:
            return None
        count = 1 + int(np.max(np.asarray(rows.all_clusters)))
        return ClusteredRows(self.truth, np.asarray(self.values, float), rows.weight, clusters, count)

    def cluster_cells(self, threshold: float) -> Floats | None:
        """Each cluster's tp, fp, fn and tn. The last are kept."""
        last = self.memo.get("cluster_cells", partial(Memo, 1))
        return last.get(threshold, lambda: rows.cells(threshold) if (rows := self.clustered) else None)

    def placements(self) -> Placements:
        return Placements.of(
            self.curve, self.truth, np.asarray(self.values, float), self.rows.weight, self.rows.clusters
        )

    @property
    def auc_interval(self) -> Interval:
        if not self.has_scores:
            return Interval.undefined("no_scores")
        if self.rows.all_clusters is None or self.curve.untestable is not None:
            return self.curve.auc_interval
        return self.memo.get("auc_interval", lambda: self.placements().auc_interval)

    @property
    def prevalence(self) -> float:
        return self.curve.positives.total / (self.curve.positives.total + self.curve.negatives.total)

    def usable(self, prevalence: float | None) -> float | None:
        """Reweighting needs rows of both classes."""
        return prevalence if self.has_both_classes else None

    @property
    def auc(self) -> float:
        return self.curve.auc if self.has_scores else Undefined("no_scores")

    @property
    def judged(self) -> "Ranking":
        """The probabilities to judge the calibration by."""
        return Ranking.of(self.rows, self.model.held_out, None) if self.model.held_out else self

    @cached_property
    def losses(self) -> ProbabilityLosses:
        return probability_losses(self.judged.curve)

    @cached_property
    def logistic(self) -> Logistic:
        return Logistic.of(self.judged.curve, Scale.of(self.judged.curve, is_logit=True))

    @cached_property
    def calibration_line(self) -> tuple[Line | Undefined, float]:
        """The line, and the offset with its slope held at 1."""
        return self.logistic.line(), self.logistic.offset()

    @cached_property
    def chart_points(self) -> Points:
        return self.curve.points(CHART_POINTS)

    def metrics(self, max_fpr: float | None) -> dict[str, float]:
        """What does not depend on the threshold."""
        curve = self.curve
        part: float = Undefined("not_requested")
        if max_fpr is not None:
            part = self.memo.get(("partial_auc", max_fpr), lambda: curve.partial_auc(max_fpr))
        interval = {"auc_ci_low": self.auc_interval.low, "auc_ci_high": self.auc_interval.high}
        areas = ("average_precision", "break_even", "rank_loss", "rank_loss_all_pairs", "cost_curve_area", "ks", "gini")
        metrics = {"auc": curve.auc, **interval, "partial_auc": part, **{key: getattr(curve, key) for key in areas}}
        return metrics if self.has_scores else dict.fromkeys(metrics, Undefined("no_scores"))

    def shown_thresholds(self, thresholds: Scores, others: Sequence["Ranking"] = ()) -> list[str]:
        """Each with enough digits that typing it back flags the same rows, here and among the `others`."""
        below = np.fmax.reduce([each.curve.next_score_below(thresholds) for each in (self, *others)])
        pairs = zip(thresholds.tolist(), below.tolist(), strict=True)
        return [self.written_between(*pair) for pair in pairs]

    def written_between(self, threshold: float, next_score_below: float) -> str:
        return self.written(short_threshold(threshold, next_score_below))

    def written(self, threshold: float) -> str:
        """In the file's units, with every digit."""
        if np.isinf(threshold) and self.curve.at(threshold).flagged:
            return "∞" if self.in_file_units(threshold) > 0 else "-∞"
        return NO_THRESHOLD if np.isinf(threshold) else exact(self.in_file_units(threshold))

    def in_file_units(self, threshold: float) -> float:
        """There and back: where low scores are positive, everything but the file's own units is negated."""
        return threshold if self.model.sign > 0 else 0.0 - threshold
