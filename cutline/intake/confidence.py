"""Tell a score for the positive class from the confidence in whichever class was predicted."""

import numpy as np

from cutline.intake import vocabulary
from cutline.intake.column import Column
from metrics_core.inputs import Bools, Floats


def as_positive_score(confidence: Floats, predicted_positive: Bools) -> Floats:
    # Rounding makes 1 - 0.93 the 0.07 that a file would hold.
    return np.where(predicted_positive, confidence, np.round(1 - confidence, 15))


def separates(scores: Floats, flagged: Bools) -> bool:
    """Whether some threshold on the scores gives exactly these decisions."""
    return bool(np.min(scores[flagged], initial=np.inf) >= np.max(scores[~flagged], initial=-np.inf))


def is_confidence(column: Column, predicted_positive: Bools, known: Bools) -> bool:
    """True when the decisions follow from the converted scores, and not from the scores as they stand."""
    if not column.is_probability or column.is_two_valued:
        return False
    rows = known & ~np.isnan(column.numbers)
    scores, flagged = column.numbers[rows], predicted_positive[rows]
    if flagged.all() or not separates(as_positive_score(scores, flagged), flagged):
        return False
    never_below_half = bool(scores.min() >= 0.5)
    if separates(scores, flagged) or separates(scores, ~flagged):
        # Both readings explain the decisions, as when only one class was predicted: the name decides.
        return never_below_half and bool(
            column.words & vocabulary.CONFIDENCE or {"prediction", "score"} <= column.words
        )
    return True


def explains_decisions(column: Column, decisions: Column) -> bool:
    """Whether a column is what two-valued decisions were made from."""
    codes = decisions.labels.codes
    known = (codes >= 0) & ~np.isnan(column.numbers)
    scores, flagged = column.numbers[known], codes[known] == 1
    if flagged.all() or not flagged.any():
        return False
    return separates(scores, flagged) or separates(scores, ~flagged) or is_confidence(column, codes == 1, known)
