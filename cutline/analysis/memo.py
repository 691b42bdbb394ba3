"""Results kept with the data that they came from, so that they are freed with it and never shared."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Result = TypeVar("Result")


class Memo:
    """Keeps the `size` results that were used last."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._slots: OrderedDict[Hashable, tuple[threading.Lock, list[Any]]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        with self._lock:
            lock, found = self._slots.setdefault(key, (threading.Lock(), []))
            self._slots.move_to_end(key)
            if len(self._slots) > self._size:
                self._slots.popitem(last=False)
        # An interrupted page run may still be computing when the next one asks for the same result.
        with lock:
            if not found:
                found.append(compute())
            result: Result = found[0]
            return result
