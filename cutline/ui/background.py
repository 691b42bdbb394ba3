"""Work that the server does later, on a thread of its own."""

import threading
from collections.abc import Callable

_TIMERS: list[threading.Timer] = []


def run_later(seconds: float, work: Callable[[], None]) -> None:
    timer = threading.Timer(seconds, work)
    timer.daemon = False  # Arrow aborts the process if the interpreter ends under it
    _TIMERS.append(timer)
    timer.start()


def finish() -> None:
    """Drop the work that has not begun, and wait for the rest."""
    while _TIMERS:
        timer = _TIMERS.pop()
        timer.cancel()
        timer.join()
