"""One yes/no question put to one model: a binary model, or a class or label against the rest."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cutline.analysis.memo import Memo
from cutline.text import Phrase
from cutline.text.numbers import short_threshold
from metrics_core import Sweep, probability_losses, sweep
from metrics_core.calibration import ProbabilityLosses
from metrics_core.inputs import Bools, Floats
from metrics_core.multilabel import Bits, right_decisions
from metrics_core.points import Points
from metrics_core.ranked import Scores

# Enough for a smooth drag, and few enough to redraw at every frame.
LIVE_POINTS = 1_800
CHART_POINTS = 300


@dataclass(frozen=True, eq=False)
class Problem:
    name: str
    """The key of its threshold in the settings."""
    model: str
    source: Phrase
    """What `values` are in the file."""
    positive: str
    negative: str | None
    """None when the negatives are "everything else"."""
    truth: Bools
    values: Floats | Bools
    """Scores, or decisions when the model gives nothing else."""
    weight: Floats | None
    memo: Memo = field(default_factory=lambda: Memo(64))
    _last_right: Memo = field(default_factory=lambda: Memo(1))

    @property
    def has_scores(self) -> bool:
        return self.values.dtype != np.bool_

    @property
    def has_probabilities(self) -> bool:
        return self.has_scores and self.curve.are_probabilities

    @cached_property
    def curve(self) -> Sweep:
        return sweep(self.truth, self.values, self.weight)

    @property
    def cases(self) -> float:
        return self.curve.positives.total + self.curve.negatives.total

    @cached_property
    def losses(self) -> ProbabilityLosses:
        return probability_losses(self.curve)

    @cached_property
    def chart_points(self) -> Points:
        return self.curve.points(CHART_POINTS)

    def right_at(self, threshold: float) -> Bits:
        """Kept, so that moving one label's threshold does not read the other labels' rows."""
        return self._last_right.get(threshold, lambda: right_decisions(self.truth, np.asarray(self.values), threshold))

    def shown_thresholds(self, thresholds: Scores) -> list[str]:
        """Each with enough digits that typing it back flags the same rows."""
        below = self.curve.next_score_below(thresholds)
        return [short_threshold(*pair) for pair in zip(thresholds.tolist(), below.tolist(), strict=True)]
