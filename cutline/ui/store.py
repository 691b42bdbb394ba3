"""Every visitor's data and settings, bounded by bytes and idle time. Session state would not survive a reload."""

import ctypes
import gc
import os
import secrets
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import pyarrow as pa

from cutline.analysis.binary_result import BinaryResult
from cutline.analysis.comparison import Comparison
from cutline.analysis.evaluation import Evaluation
from cutline.analysis.settings import Settings
from cutline.intake.limits import MEGABYTE
from cutline.messages import CutlineError
from cutline.options import Options, Screen
from cutline.report.provenance import ReportOptions
from cutline.ui.dataset import Dataset, Pending

# Enough for a few tabs with different files.
PER_VISITOR = 3
MOST_WORKSPACES = 5_000


@dataclass(eq=False)
class Workspace:
    owner: str
    dataset: Dataset
    settings: Settings
    screen: Screen = field(default_factory=Screen)
    pending: Pending | None = None
    waiting_options: Options | None = None
    """The last settings file, for the next upload."""
    report: ReportOptions = field(default_factory=ReportOptions)
    id: str = field(default_factory=lambda: secrets.token_urlsafe(9))
    last_used: float = 0.0

    @property
    def evaluation(self) -> Evaluation:
        return Evaluation(self.dataset.rows, self.settings)

    @property
    def question(self) -> BinaryResult:
        return self.evaluation.question(self.screen.focus)[0]

    @property
    def comparison(self) -> Comparison:
        return self.evaluation.question(self.screen.focus)[1]

    @property
    def recommendation(self) -> BinaryResult:
        """The best threshold by the goal, whatever threshold is set now."""
        return replace(self.question, settings=self.settings.choosing(self.settings.choose or self.screen.goal))

    @property
    def size(self) -> int:
        return self.dataset.size + (self.pending.intake.size if self.pending else 0)


class Store:
    def __init__(self, most_bytes: int, idle_seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self.most_bytes, self.idle_seconds = most_bytes, idle_seconds
        self.start: tuple[Dataset, Settings] | None = None
        self._clock = clock
        self._workspaces: dict[str, Workspace] = {}
        self._lock = threading.RLock()

    def get(self, owner: str, workspace_id: str | None) -> Workspace | None:
        """The owner's workspace of this id, or without an id the one that they used last."""
        with self._lock:
            own = [each for each in self._by_age() if each.owner == owner and workspace_id in (None, each.id)]
            if own:
                own[-1].last_used = self._clock()
            return own[-1] if own else None

    def require_room(self, size: int) -> None:
        if size > self.most_bytes:
            raise CutlineError("store_full", limit=self.most_bytes // MEGABYTE)

    def put(self, workspace: Workspace) -> None:
        """Add it, or take note that it has grown. The longest idle make room, the owner's own first."""
        self.require_room(workspace.size)
        with self._lock:
            workspace.last_used = self._clock()
            self._workspaces[workspace.id] = workspace
            others = [each for each in self._by_age() if each is not workspace]
            own = [each for each in others if each.owner == workspace.owner]
            for each in (
                *own[: max(len(own) + 1 - PER_VISITOR, 0)],
                *others[: max(len(others) + 1 - MOST_WORKSPACES, 0)],
            ):
                self._workspaces.pop(each.id, None)
            excess = sum(each.size for each in self._workspaces.values()) - self.most_bytes
            for each in (*own, *others):
                if excess > 0 and each.size and each.id in self._workspaces:
                    excess -= self._workspaces.pop(each.id).size

    def expire(self) -> None:
        with self._lock:
            idle = [key for key, each in self._workspaces.items() if self._clock() - each.last_used > self.idle_seconds]
            freed = sum(self._workspaces.pop(key).size for key in idle)
        if freed:
            _return_memory()

    def _by_age(self) -> list[Workspace]:
        return sorted(self._workspaces.values(), key=lambda each: each.last_used)


def _return_memory() -> None:
    """Both allocators keep freed pages for themselves unless asked."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


STORE = Store(
    most_bytes=int(float(os.environ.get("CUTLINE_STORE_MB", "8192")) * MEGABYTE),
    idle_seconds=60 * float(os.environ.get("CUTLINE_IDLE_MINUTES", "120")),
)
