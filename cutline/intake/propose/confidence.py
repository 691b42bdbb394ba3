"""Tell a score for the positive class from the confidence in whichever class was predicted."""

import numpy as np

from cutline.intake import vocabulary
from cutline.intake.column import Column
from metrics_core.inputs import Bools, Floats


def separates(scores: Floats, flagged: Bools) -> bool:
    """Whether some threshold on the scores gives exactly these decisions."""
    return bool(np.min(scores[flagged], initial=np.inf) >= np.max(scores[~flagged], initial=-np.inf))


def explains_decisions(column: Column, decisions: Column) -> bool:
    """Whether a column is what two-valued decisions were made from."""
    scores, flagged = _scores_and_flags(column, decisions)
    return separates(scores, flagged) or separates(scores, ~flagged) or is_confidence_in(column, decisions)


def is_confidence_in(column: Column, decisions: Column) -> bool:
    """True when the decisions follow from the converted scores, and not from the scores as they stand."""
    if not (column.is_score_like and decisions.is_two_valued):
        return False
    scores, flagged = _scores_and_flags(column, decisions)
    if not len(scores) or not separates(np.where(flagged, scores, 1 - scores), flagged):
        return False
    if separates(scores, flagged) or separates(scores, ~flagged):
        # Both readings explain the decisions, as when only one class was predicted: the name decides.
        is_named = bool(column.words & vocabulary.CONFIDENCE) or {"prediction", "score"} <= column.words
        return is_named and bool(scores.min() >= 0.5)
    return True


def _scores_and_flags(column: Column, decisions: Column) -> tuple[Floats, Bools]:
    """The rows that have both: their scores, and whether each was decided as the second class."""
    codes = decisions.labels.indices_in(decisions.labels.classes())
    known = (codes >= 0) & ~np.isnan(column.numbers)
    return column.numbers[known], codes[known] == 1
