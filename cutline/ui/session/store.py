"""Every visitor's workspaces, bounded by bytes and idle time. Session state would not survive a reload."""

import ctypes
import gc
import sys
import threading
import time
import zlib
from collections.abc import Callable, Iterable
from typing import Literal

import pyarrow as pa

from cutline.intake.limits import MEGABYTE
from cutline.text.messages import CutlineError
from cutline.ui.environment import IDLE_SECONDS, STORE_BYTES
from cutline.ui.session.dataset import Dataset
from cutline.ui.session.workspace import Receipt, Workspace

# Samples do not count.
PER_VISITOR = 5
MOST_WORKSPACES = 5_000
SAMPLE_PREFIX = "sample"

# Why the store does not have a workspace. Each is a key under `gone` in the catalogue.
Cause = Literal["idle", "pushed_out", "memory", "forgotten", "unknown"]


def shared_prefix(name: str) -> str:
    """How the ids of workspaces on the shared data of this name begin, so that a link finds that data again."""
    return f"{SAMPLE_PREFIX}{zlib.crc32(name.encode(errors='replace')):08x}"


class Store:
    def __init__(self, most_bytes: int, idle_seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self.most_bytes = most_bytes
        self.idle_seconds = idle_seconds
        self.start: Dataset | None = None
        self._clock = clock
        # By owner and id: a browser that was closed comes back as a new owner, with the ids that it has kept.
        self._workspaces: dict[tuple[str, str], Workspace] = {}
        self._causes: dict[tuple[str, str], Cause] = {}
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

    def peek(self, owner: str, workspace_id: str) -> Workspace | None:
        """The same, without counting as a use."""
        return self._workspaces.get((owner, workspace_id))

    def why_gone(self, owner: str, workspace_id: str) -> Cause:
        return self._causes.get((owner, workspace_id), "unknown")

    def open(self, owner: str, dataset: Dataset) -> Workspace:
        """A workspace on this data. A sample that the owner has open already keeps their settings."""
        workspace = next((opened for opened in self.recent(owner) if opened.dataset is dataset), None)
        if workspace is None:
            workspace = Workspace(owner, dataset, dataset.options, receipt=Receipt(notes=dataset.notes))
            if dataset.is_shared:
                workspace.id = shared_prefix(dataset.intake.name) + workspace.id
        self.put(workspace)
        return workspace

    def restore(self, workspace: Workspace) -> Workspace:
        """Add it, unless another tab has brought it back first and may have changed it since."""
        with self._lock:
            current = self.peek(workspace.owner, workspace.id) or workspace
            self.put(current)
        return current

    def forget(self, workspace: Workspace) -> None:
        with self._lock:
            self._drop([workspace], "forgotten")

    def require_room(self, size: int) -> None:
        if size > self.most_bytes:
            raise CutlineError("store_full", limit=self.most_bytes // MEGABYTE)

    def put(self, workspace: Workspace) -> None:
        """Add it, or take note that it has grown. The longest idle make room, the owner's own first."""
        self.require_room(workspace.size)
        with self._lock:
            workspace.last_used = self._clock()
            self._workspaces[workspace.owner, workspace.id] = workspace
            freed = self._make_room_for(workspace)
        if freed:
            _return_memory()

    def _make_room_for(self, workspace: Workspace) -> int:
        """Returns the bytes that were freed."""
        freed = 0
        for other, cause in self._to_evict_for(workspace).items():
            freed += self._drop([other], cause)
            if other.owner == workspace.owner and not other.dataset.is_shared:
                workspace.pushed_out += (other.dataset.intake.name,)
        return freed

    def _to_evict_for(self, workspace: Workspace) -> dict[Workspace, Cause]:
        others = [other for other in self._oldest_first() if other is not workspace]
        samples = [other for other in others if not other.size]
        uploads = [other for other in others if other.size]
        owners_uploads = [other for other in uploads if other.owner == workspace.owner]

        allowed_uploads = PER_VISITOR - 1 if workspace.size else PER_VISITOR
        evicted: dict[Workspace, Cause] = dict.fromkeys(owners_uploads[:-allowed_uploads], "pushed_out")
        for other in (samples + uploads)[: -(MOST_WORKSPACES - 1)]:
            evicted[other] = "memory"

        used = workspace.size + sum(other.size for other in uploads if other not in evicted)
        for other in owners_uploads + uploads:
            if used > self.most_bytes and other not in evicted:
                evicted[other] = "memory"
                used -= other.size
        return evicted

    def expire(self) -> None:
        with self._lock:
            oldest_allowed = self._clock() - self.idle_seconds
            freed = self._drop([idle for idle in self._oldest_first() if idle.last_used < oldest_allowed], "idle")
        if freed:
            _return_memory()

    def _drop(self, workspaces: Iterable[Workspace], cause: Cause) -> int:
        """Remove them, and return the bytes that they held."""
        freed = 0
        for workspace in workspaces:
            self._workspaces.pop((workspace.owner, workspace.id), None)
            self._causes[workspace.owner, workspace.id] = cause
            freed += workspace.size
        while len(self._causes) > MOST_WORKSPACES:
            del self._causes[next(iter(self._causes))]
        return freed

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


STORE = Store(STORE_BYTES, IDLE_SECONDS)
