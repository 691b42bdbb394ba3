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
        self._results: OrderedDict[Hashable, Any] = OrderedDict()
        # An interrupted page run may still be computing when the next one asks for the same result.
        self._lock = threading.RLock()

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        with self._lock:
            if key not in self._results:
                self._results[key] = compute()
            self._results.move_to_end(key)
            result: Result = self._results[key]
            while len(self._results) > self._size:
                self._results.popitem(last=False)
            return result
