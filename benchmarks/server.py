"""A Cutline server on loopback."""

import os
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

from benchmarks.measure import CUTLINE, require

HOST = "127.0.0.1"
WAIT_SECONDS = 120


def serving(port: int, *arguments: object, **environment: str) -> AbstractContextManager[tuple[str, int]]:
    """Cutline's URL and process id."""
    return running((CUTLINE, "serve", *arguments, "--port", port, "--no-browser"), port, **environment)


@contextmanager
def running(command: Sequence[object], port: int, **environment: str) -> Iterator[tuple[str, int]]:
    """The URL and process id of a server, once it listens on this port."""
    _require_free(port)
    words = [str(word) for word in command]
    with subprocess.Popen(words, env=os.environ | environment, stdout=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + WAIT_SECONDS
            while not _is_listening(port):
                require(server.poll() is None and time.monotonic() < deadline, "the server did not start")
                time.sleep(0.01)
            yield f"http://{HOST}:{port}", server.pid
        finally:
            server.kill()


def _require_free(port: int) -> None:
    """Raises OSError rather than measure somebody else's server."""
    socket.create_server((HOST, port)).close()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
