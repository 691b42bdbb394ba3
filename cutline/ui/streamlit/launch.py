"""Start the app from the command line."""

import gc
import os
import pickle
import runpy
import socket
import sys
import threading
import webbrowser
from typing import TYPE_CHECKING

import streamlit as st

from cutline.text import Translator
from cutline.ui.http.server import STARTED, load_app
from cutline.ui.locations import ROOT
from cutline.ui.streamlit.config import base_path

if TYPE_CHECKING:
    from cutline.api.sources import Sources

USUAL_PORT = 8501


def launch(start: "Sources | None", host: str, port: int | None, *, open_browser: bool) -> None:
    """With `start`, every visitor opens on that data instead of a sample."""
    # Streamlit looks for garbage after every run of a page, and need not look among the modules.
    gc.freeze()
    # Serving one file takes many turns at the interpreter, and each would wait 5 ms for a page that is computing.
    sys.setswitchinterval(0.0005)
    if start is not None:
        load_app()
        from cutline.ui.session.start import start_on

        start_on(start)
    options = {
        "server.address": host,
        "server.port": port,
        "server.headless": True,
        "logger.hideWelcomeMessage": True,
        "logger.level": "warning",
    }
    threading.Thread(target=_announce, args=(_host_in_url(host), port, open_browser), daemon=True).start()
    flags = (f"--{option}={value}" for option, value in options.items() if value is not None)
    # `python -m streamlit run`, in this process, which holds the data. `App.run` would miss the bundled configuration.
    sys.argv = ["streamlit", "run", str(ROOT / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")


def _host_in_url(host: str) -> str:
    if host in ("0.0.0.0", "::"):
        return socket.gethostname()
    return f"[{host}]" if ":" in host else host


def _announce(host: str, given_port: int | None, open_browser: bool) -> None:
    """The port is known only once Streamlit has found a free one and started."""
    STARTED.wait()
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    port = st.get_option("server.port")
    url = f"{scheme}://{host}:{port}{base_path()}"
    print(url, flush=True)
    if port != USUAL_PORT and given_port is None:
        print(Translator("en")("launch.other_port", usual=str(USUAL_PORT), port=str(port)), file=sys.stderr, flush=True)
    # Without a screen, Python would start a text browser in this terminal.
    if open_browser and (sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}):
        webbrowser.open(url)


def launch_for_parent() -> None:
    """For `Review.serve`, whose process holds our standard input open for as long as it lives."""
    start, port, open_browser = pickle.load(sys.stdin.buffer)
    # On Windows, a read that waits on standard input blocks every library that looks at it while loading.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def follow_parent() -> None:
        os.read(pipe, 1)
        os._exit(0)

    threading.Thread(target=follow_parent, daemon=True).start()
    launch(start, "127.0.0.1", port, open_browser=open_browser)
