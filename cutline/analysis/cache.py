"""The one way to keep a result: with the object that it came from, under all of its other arguments.

A result is freed with its owner and never shared between visitors. No key is written by hand, so none can leave out
something that the answer depends on. A cached function must therefore read nothing but its arguments.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar, cast

from metrics_core.caching import cached_property

__all__ = ["cached", "cached_property"]

Function = TypeVar("Function", bound=Callable[..., Any])

_MISSING = object()


@dataclass
class _Entry:
    lock: threading.Lock = field(default_factory=threading.Lock)
    result: Any = _MISSING


class _RecentResults:
    def __init__(self) -> None:
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._lock = threading.Lock()

    def entry(self, arguments: Hashable, keep: int) -> _Entry:
        with self._lock:
            entry = self._entries.setdefault(arguments, _Entry())
            self._entries.move_to_end(arguments)
            while len(self._entries) > keep:
                self._entries.popitem(last=False)
            return entry


def cached(keep: int | Callable[[Any], int] = 1) -> Callable[[Function], Function]:
    """Keep the last `keep` results of a function or method on its first argument. The others must be hashable.

    `keep` can be a function of that owner, where the data decides how many results are in use at once.
    """

    def decorate(function: Function) -> Function:
        slot = f"cache of {function.__module__}.{function.__qualname__}"

        @wraps(function)
        def lookup(owner: object, *arguments: Hashable, **named: Hashable) -> Any:
            results = vars(owner).get(slot) or vars(owner).setdefault(slot, _RecentResults())
            size = keep(owner) if callable(keep) else keep
            entry = results.entry((arguments, tuple(named.items())), size)
            # An interrupted page run may still be computing when the next one asks for the same result.
            with entry.lock:
                if entry.result is _MISSING:
                    entry.result = function(owner, *arguments, **named)
                return entry.result

        return cast(Function, lookup)

    return decorate
