"""Cutline: from a file of predictions to a decision."""

from cutline.messages import CutlineError
from cutline.review import Review, evaluate

__all__ = ["CutlineError", "Review", "evaluate"]
