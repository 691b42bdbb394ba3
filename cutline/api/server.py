"""The app on a review's data, in a process of its own, since Streamlit needs a main thread."""

import atexit
import pickle
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field

from cutline.api.sources import Sources
from cutline.text.messages import CutlineError

_START = "from cutline.ui.streamlit.launch import launch_for_parent; launch_for_parent()"


def _is_interactive() -> bool:
    """Python's own prompt and IPython both set `sys.ps1`, but marimo does not."""
    marimo = sys.modules.get("marimo")
    return hasattr(sys, "ps1") or (marimo is not None and marimo.running_in_notebook())


@dataclass(frozen=True)
class Server:
    url: str
    _process: "subprocess.Popen[bytes]" = field(repr=False)

    @classmethod
    def start(cls, sources: Sources, port: int | None, open_browser: bool, wait: bool | None) -> "Server":
        """The data goes through a pipe, and never to disk. The app ends with this process."""
        process = subprocess.Popen([sys.executable, "-c", _START], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin is not None
        assert process.stdout is not None
        pickle.dump((sources, port, open_browser), process.stdin)
        process.stdin.flush()
        server = cls(process.stdout.readline().decode().strip(), process)
        atexit.register(server.stop)
        if not server.url.startswith("http"):
            server.stop()
            raise CutlineError("cannot_serve")
        if wait is None:
            wait = not _is_interactive()
        if wait:
            print(server.url, flush=True)
            with suppress(KeyboardInterrupt):
                process.wait()
            server.stop()
        return server

    def stop(self) -> None:
        atexit.unregister(self.stop)
        with self._process:
            self._process.kill()
