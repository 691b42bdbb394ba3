"""Start the app from the command line."""

import socket

from streamlit.web import cli as streamlit_cli

from cutline.analysis.evaluation import Evaluation
from cutline.options import Options
from cutline.ui.dataset import Dataset, Intake, Upload
from cutline.ui.locations import ROOT
from cutline.ui.store import STORE


def launch(start: tuple[Evaluation, Options] | None, host: str, port: int | None, *, open_browser: bool) -> None:
    """With `start`, every visitor opens on that data instead of a sample."""
    if start is not None:
        evaluation, given = start
        table = evaluation.data.table
        intake = Intake(Upload(table.source.name, table), reading=given.reading, roles=given.roles)
        STORE.start = Dataset(intake, evaluation.rows, is_shared=True), given.settings
    options: dict[str, object] = {"server.address": host, "server.headless": not open_browser}
    if port is not None:
        options["server.port"] = port
    if host in ("0.0.0.0", "::"):
        # Without an address to print, Streamlit would ask an outside service for this machine's.
        options["browser.serverAddress"] = socket.gethostname()
    streamlit_cli.main(["run", str(ROOT / "app.py"), *(f"--{name}={value}" for name, value in options.items())])
