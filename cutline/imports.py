"""Imports that can wait. Most of a start is spent on pandas and on our own modules."""

import gc
import sys
import threading
from importlib import import_module
from types import ModuleType

# Two threads that import pandas at once can each find it half made.
_IMPORTING = threading.Lock()


def load(name: str) -> ModuleType:
    """Import a module, or wait for the thread that is doing so."""
    with _IMPORTING:
        if name not in sys.modules:
            # Modules live until the end, so searching them for garbage, now or later, only takes time.
            gc.disable()
            try:
                import_module(name)
            finally:
                gc.freeze()
                gc.enable()
        return sys.modules[name]
