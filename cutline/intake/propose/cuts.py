"""Decisions that are a score cut at some threshold."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cutline.intake import vocabulary
from cutline.intake.column import OUTPUTS, Column
from cutline.intake.fit import is_same_information
from cutline.text.numbers import short_threshold
from metrics_core.inputs import Floats

# Probabilities are cut here while nothing else is said.
USUAL_THRESHOLD = 0.5
# A column without a telling name counts only if fewer than one in this many of its orderings would be a cut.
_LEAST_ORDERINGS = 10_000


@dataclass(frozen=True)
class Cut:
    """The scores on either side of the line between two decisions."""

    high_label: str
    """The decision for the high scores."""
    highest_cleared: float
    lowest_flagged: float
    is_usual: bool
    """Whether the scores are probabilities, and the usual threshold is the line."""

    @property
    def is_exact(self) -> bool:
        """False where rounding has left rows of one score on both sides."""
        return self.highest_cleared < self.lowest_flagged

    @property
    def threshold(self) -> float:
        """The roundest number that gives the decisions."""
        if not self.is_exact:
            return self.lowest_flagged
        if self.highest_cleared < 0 <= self.lowest_flagged:
            return 0.0
        return short_threshold(self.lowest_flagged, self.highest_cleared, fewest_digits=1)


def cut_of(scores: Floats, decisions: Column) -> Cut | None:
    """None unless both decisions occur, and no row of the one scores above a row of the other."""
    labels = decisions.labels.classes()
    if len(labels) != 2:
        return None
    codes = np.where(np.isnan(scores), -1, decisions.labels.indices_in(labels))
    sides = {label: scores[codes == index] for index, label in enumerate(labels)}
    if not all(map(len, sides.values())):
        return None
    for low_label, high_label in (labels, labels[::-1]):
        cleared = sides[low_label]
        flagged = sides[high_label]
        below = float(cleared.max())
        above = float(flagged.min())
        if below <= above and cleared.min() < flagged.max():
            is_at_usual = below < USUAL_THRESHOLD <= above or below == above == USUAL_THRESHOLD
            return Cut(high_label, below, above, bool(is_at_usual and cleared.min() >= 0 and flagged.max() <= 1))
    return None


def unusual_cuts(scores: Sequence[Column], columns: Sequence[Column], truth: Column) -> list[Column]:
    """The columns, whatever their names, that are one of the scores cut elsewhere than at the usual threshold."""
    numeric = [score for score in scores if score.is_numeric]
    cuts = []
    for column in columns:
        if column.named == "truth" or not column.sample.is_two_valued or not _is_beyond_chance(column):
            continue
        is_cut = any(_is_unusual_cut(score, column) for score in numeric)
        if is_cut and (column.named in OUTPUTS or not is_same_information(column, truth)):
            cuts.append(column)
    return cuts


def only_describes(cut: Column, scores: Sequence[Column]) -> bool:
    """Whether a cut is no decision: `top_decile` or `split` by its name, or `elderly` beside a raw `age`."""
    if cut.named == "predicted":
        return False
    if cut.words & (vocabulary.QUANTILE | vocabulary.SPLIT | vocabulary.FOLD):
        return True
    has_model_output = any(score.named in OUTPUTS or score.is_probability for score in scores)
    return cut.named == "unknown" and not has_model_output


def _is_unusual_cut(score: Column, decisions: Column) -> bool:
    sample = decisions.sample
    if len(sample.labels.classes()) == 2 and cut_of(score.sample.numbers, sample) is None:
        return False  # spares a pass over all rows for each yes/no feature
    cut = cut_of(score.numbers, decisions)
    return cut is not None and not cut.is_usual


def _is_beyond_chance(column: Column) -> bool:
    if not column.is_two_valued:
        return False
    counts = [column.labels.counts[key] for key in column.labels.classes()]
    log_orderings = math.lgamma(sum(counts) + 1) - sum(math.lgamma(count + 1) for count in counts)
    return column.named in OUTPUTS or log_orderings > math.log(_LEAST_ORDERINGS)
