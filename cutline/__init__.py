"""Cutline: from a file of predictions to a decision."""

from cutline.counts import ScoreCounts, count_scores
from cutline.messages import CutlineError
from cutline.review import Review, evaluate

__all__ = ["CutlineError", "Review", "ScoreCounts", "count_scores", "evaluate"]
