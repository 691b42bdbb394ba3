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
from cutline.ui.session.workspace import Receipt, Workspace

# Samples do not count.
PER_VISITOR = 5
MOST_WORKSPACES = 5_000
SAMPLE_PREFIX = "sample"


class Store:
    def __init__(self, most_bytes: int, idle_seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self.most_bytes = most_bytes
        self.idle_seconds = idle_seconds
        self.start: Dataset | None = None
        self._clock = clock
        self._workspaces: dict[str, Workspace] = {}
        self._lock = threading.RLock()

    def recent(self, owner: str) -> list[Workspace]:
        """The owner's workspaces, the last used first."""
        return [workspace for workspace in reversed(self._oldest_first()) if workspace.owner == owner]

    def get(self, owner: str, workspace_id: str | None) -> Workspace | None:
        """The owner's workspace of this id, or without an id the one that they used last."""
        for workspace in self.recent(owner):
            if workspace_id in (None, workspace.id):
                workspace.last_used = self._clock()
                return workspace
        return None

    def open(self, owner: str, dataset: Dataset) -> Workspace:
        """A workspace on this data. A sample that the owner has open already keeps their settings."""
        workspace = next((opened for opened in self.recent(owner) if opened.dataset is dataset), None)
        if workspace is None:
            workspace = Workspace(owner, dataset, dataset.options, receipt=Receipt(notes=dataset.notes))
            if dataset.is_shared:
                # Nothing of the visitor's is lost with a sample, so its end needs no notice.
                workspace.id = SAMPLE_PREFIX + workspace.id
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
            freed = self._drop(self._to_evict_for(workspace))
        if freed:
            _return_memory()

    def _to_evict_for(self, workspace: Workspace) -> set[Workspace]:
        others = [other for other in self._oldest_first() if other is not workspace]
        samples = [other for other in others if not other.size]
        uploads = [other for other in others if other.size]
        owners_uploads = [other for other in uploads if other.owner == workspace.owner]

        allowed_uploads = PER_VISITOR - 1 if workspace.size else PER_VISITOR
        evicted = set(owners_uploads[:-allowed_uploads])
        evicted.update((samples + uploads)[: -(MOST_WORKSPACES - 1)])

        used = workspace.size + sum(other.size for other in uploads if other not in evicted)
        for other in owners_uploads + uploads:
            if used > self.most_bytes and other not in evicted:
                evicted.add(other)
                used -= other.size
        return evicted

    def expire(self) -> None:
        with self._lock:
            oldest_allowed = self._clock() - self.idle_seconds
            freed = self._drop([idle for idle in self._oldest_first() if idle.last_used < oldest_allowed])
        if freed:
            _return_memory()

    def _drop(self, workspaces: Iterable[Workspace]) -> int:
        """Remove them, and return the bytes that they held."""
        return sum(self._workspaces.pop(workspace.id).size for workspace in workspaces)

    def _oldest_first(self) -> list[Workspace]:
        with self._lock:
            return sorted(self._workspaces.values(), key=lambda workspace: workspace.last_used)


def _return_memory() -> None:
    """Results refer to the rows that keep them, and both allocators hold on to freed pages unless asked."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux":
        trim = getattr(ctypes.CDLL(None), "malloc_trim", None)  # musl has none
        if trim:
            trim(0)


def _from_environment(name: str, default: str) -> float:
    text = os.environ.get(name, default)
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise CutlineError("bad_variable", name=name, value=text, example=default)
    return value


STORE = Store(
    most_bytes=int(_from_environment("CUTLINE_STORE_MB", "8192") * MEGABYTE),
    idle_seconds=60 * _from_environment("CUTLINE_IDLE_MINUTES", "120"),
)
