"""Cutline: from a file of predictions to a decision."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cutline.api.counts import ScoreCounts, count_scores
    from cutline.api.evaluate import evaluate
    from cutline.api.labelling import sample_to_label
    from cutline.api.review import Review
    from cutline.text.messages import CutlineError

__all__ = ["CutlineError", "Review", "ScoreCounts", "count_scores", "evaluate", "sample_to_label"]
_HOMES = {
    "CutlineError": "cutline.text.messages",
    "Review": "cutline.api.review",
    "ScoreCounts": "cutline.api.counts",
    "count_scores": "cutline.api.counts",
    "evaluate": "cutline.api.evaluate",
    "sample_to_label": "cutline.api.labelling",
}


def __getattr__(name: str) -> object:
    """Imported on first use, so that the command is running before pandas loads."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
