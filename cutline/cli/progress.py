"""A line on the terminal that says what a long command is doing."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from cutline.text import Translator

_PATIENCE_SECONDS = 1.0
_CLEAR = "\r\x1b[K"


@contextmanager
def progress(stage: str, t: Translator) -> Iterator[None]:
    """Nothing is shown for quick work, or in a pipe, and the line is gone afterwards."""
    done = threading.Event()
    start = time.monotonic()

    def show() -> None:
        line = ""
        while sys.stderr.isatty() and not done.wait(_PATIENCE_SECONDS):
            line = t("cli.progress", stage=t(f"cli.{stage}"), seconds=round(time.monotonic() - start))
            print(_CLEAR + line, end="", file=sys.stderr, flush=True)
        if line:
            print(_CLEAR, end="", file=sys.stderr, flush=True)

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
