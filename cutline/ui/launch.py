"""Start the app from the command line."""

import socket
from dataclasses import replace

from streamlit.web import cli as streamlit_cli

from cutline.analysis.evaluation import Evaluation
from cutline.messages import CutlineError
from cutline.ui.dataset import Intake, Pending, attempt
from cutline.ui.locations import ROOT
from cutline.ui.store import STORE


def launch(start: Intake | None, host: str, port: int | None, *, open_browser: bool, goal_is_saved: bool) -> None:
    """With `start`, every visitor opens on that data instead of a sample."""
    if start is not None:
        dataset = attempt(start)
        if isinstance(dataset, Pending):
            raise dataset.error
        if dataset.refusals:
            raise dataset.refusals[0]
        if dataset.unfit:
            raise CutlineError("unknown_names", names=dataset.unfit)
        Evaluation(dataset.rows, dataset.options.settings).require_answerable()
        STORE.start = replace(dataset, is_shared=True, goal_is_saved=goal_is_saved)
    options: dict[str, object] = {"server.address": host, "server.headless": not open_browser}
    if port is not None:
        options["server.port"] = port
    if host in ("0.0.0.0", "::"):
        # Without an address to print, Streamlit would ask an outside service for this machine's.
        options["browser.serverAddress"] = socket.gethostname()
    streamlit_cli.main(["run", str(ROOT / "app.py"), *(f"--{name}={value}" for name, value in options.items())])
