"""`cached_property` without Python 3.11's lock, which all instances share: one slow object would hold up the rest."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

__all__ = ["cached_property"]

if TYPE_CHECKING:
    from functools import cached_property
else:

    class cached_property:
        def __init__(self, compute: Callable[[Any], Any]) -> None:
            self.compute = compute
            self.__doc__ = compute.__doc__

        def __get__(self, instance: Any, _owner: type | None = None) -> Any:
            if instance is None:
                return self
            return vars(instance).setdefault(self.compute.__name__, self.compute(instance))
