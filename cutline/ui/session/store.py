"""Every visitor's workspaces, bounded by bytes and idle time. Session state would not survive a reload."""

import ctypes
import gc
import math
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable

import pyarrow as pa

from cutline.intake.limits import MEGABYTE
from cutline.text.messages import CutlineError
from cutline.ui.session.dataset import Dataset
from cutline.ui.session.workspace import Workspace

# Samples do not count.
PER_VISITOR = 5
MOST_WORKSPACES = 5_000
SAMPLE_PREFIX = "sample"


class Store:
    def __init__(self, most_bytes: int, idle_seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self.most_bytes, self.idle_seconds = most_bytes, idle_seconds
        self.start: Dataset | None = None
        self._clock = clock
        self._workspaces: dict[str, Workspace] = {}
        self._lock = threading.RLock()

    def recent(self, owner: str) -> list[Workspace]:
        """The last used first."""
        return [each for each in reversed(self._by_age()) if each.owner == owner]

    def get(self, owner: str, workspace_id: str | None) -> Workspace | None:
        """The owner's workspace of this id, or without an id the one that they used last."""
        found = next((each for each in self.recent(owner) if workspace_id in (None, each.id)), None)
        if found:
            found.last_used = self._clock()
        return found

    def open(self, owner: str, dataset: Dataset) -> Workspace:
        """A sample that the owner has open already keeps their settings."""
        workspace = next((each for each in self.recent(owner) if each.dataset is dataset), None)
        if workspace is None:
            workspace = Workspace(owner, dataset, dataset.options, goal_is_saved=dataset.goal_is_saved)
            # Nothing of the visitor's is lost with a sample, so its end needs no notice.
            workspace.id = SAMPLE_PREFIX * dataset.is_shared + workspace.id
        self.put(workspace)
        return workspace

    def require_room(self, size: int) -> None:
        if size > self.most_bytes:
            raise CutlineError("store_full", limit=self.most_bytes // MEGABYTE)

    def put(self, workspace: Workspace) -> None:
        """Add it, or take note that it has grown. The longest idle make room, the owner's own first."""
        self.require_room(workspace.size)
        with self._lock:
            workspace.last_used = self._clock()
            self._workspaces[workspace.id] = workspace
            freed = self._drop(self._in_the_way_of(workspace))
        if freed:
            _return_memory()

    def _in_the_way_of(self, workspace: Workspace) -> set[Workspace]:
        others = sorted((each for each in self._by_age() if each is not workspace), key=lambda each: each.size > 0)
        own = [each for each in others if each.owner == workspace.owner and each.size]
        doomed = {*own[: max(len(own) + bool(workspace.size) - PER_VISITOR, 0)], *others[: 1 - MOST_WORKSPACES]}
        excess = workspace.size + sum(each.size for each in others if each not in doomed) - self.most_bytes
        for each in (*own, *others):
            if excess > 0 and each.size and each not in doomed:
                doomed.add(each)
                excess -= each.size
        return doomed

    def expire(self) -> None:
        with self._lock:
            freed = self._drop([each for each in self._by_age() if self._clock() - each.last_used > self.idle_seconds])
        if freed:
            _return_memory()

    def _drop(self, workspaces: Iterable[Workspace]) -> int:
        return sum(self._workspaces.pop(each.id).size for each in workspaces)

    def _by_age(self) -> list[Workspace]:
        with self._lock:
            return sorted(self._workspaces.values(), key=lambda each: each.last_used)


def _return_memory() -> None:
    """Results refer to the rows that keep them, and both allocators hold on to freed pages unless asked."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _from_environment(name: str, default: str) -> float:
    text = os.environ.get(name, default)
    try:
        if 0 < (value := float(text)) < math.inf:
            return value
    except ValueError:
        pass
    raise CutlineError("bad_variable", name=name, value=text, example=default)


STORE = Store(
    most_bytes=int(_from_environment("CUTLINE_STORE_MB", "8192") * MEGABYTE),
    idle_seconds=60 * _from_environment("CUTLINE_IDLE_MINUTES", "120"),
)
