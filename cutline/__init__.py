"""Cutline: from a file of predictions to a decision."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cutline.api import evaluate
    from cutline.counts import ScoreCounts, count_scores
    from cutline.messages import CutlineError
    from cutline.review import Review

__all__ = ["CutlineError", "Review", "ScoreCounts", "count_scores", "evaluate"]
_HOMES = {"CutlineError": "messages", "Review": "review", "ScoreCounts": "counts", "count_scores": "counts"}


def __getattr__(name: str) -> object:
    """Imported on first use, so that the command is running before pandas loads."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(f"cutline.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
