"""Run one file's pages without a browser, and print their times as JSON. `pages` starts this once per file."""

import itertools
import json
import logging
import statistics
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import FrameType
from typing import Any
from unittest import mock

from streamlit.testing.v1 import AppTest

from benchmarks.data import CLASSES
from benchmarks.measure import require, timed
from cutline.analysis.settings import Settings
from cutline.intake.kinds import Task
from cutline.intake.read import File
from cutline.ui.locations import ROOT
from cutline.ui.session.dataset import Dataset, Intake, attempt
from cutline.ui.session.store import STORE
from cutline.ui.streamlit import panels

# The setting that is committed on each page, if it has one.
_STEPS: dict[Task, dict[str, tuple[str, ...]]] = {
    "binary": {
        "data": (),
        "explore": ("threshold", "cost_fn", "prevalence"),
        "decide": ("cost_fn", "min_recall"),
        "compare": ("cost_fn", "max_fpr"),
        "calibration": (),
        "segments": ("threshold",),
        "report": (),
    },
    "multiclass": {"multiclass": ("beta",)},
    "multilabel": {"multilabel": ("thresholds",)},
    "regression": {"regression": (), "segments": ()},
}
_RUNS = 9
_SORTS = ("sort", "argsort", "partition", "argpartition")


def _measure(path: Path) -> dict[str, Any]:
    load_seconds, dataset = timed(lambda: attempt(Intake((File.at(path),))), 1)
    assert isinstance(dataset, Dataset)
    steps = _STEPS[dataset.rows.data.task]
    start = Settings(group="region" if "segments" in steps else None)
    workspace = STORE.open("benchmark", dataset)
    # No value comes twice, so that no result is simply remembered.
    values = (0.9 + step / 1000 for step in itertools.count())

    def commit(page: AppTest, setting: str) -> None:
        value = next(values)
        # The multilabel page sets one label's threshold at a time.
        change: dict[str, Any] = {setting: {CLASSES[0]: value} if setting == "thresholds" else value}
        workspace.settings = replace(start, **change)
        _run(page)

    first = {"load": load_seconds}
    again = {}
    for name, settings in steps.items():
        page = AppTest.from_file(ROOT / "pages" / f"{name}.py", default_timeout=600)
        page.session_state["owner"] = workspace.owner
        workspace.settings = start
        first[name], _ = timed(partial(_run, page), 1)
        actions = {name: partial(_run, page)}
        for setting in settings:
            actions[f"{name}: {setting}"] = partial(commit, page, setting)
        for label, action in actions.items():
            action()  # the first costs have every model sorted, to find the cheapest
            again[label] = (timed(action, _RUNS)[0], _longest_sort(action))
            if name == "decide" and label != name:
                again[f"{label}, the rule alone"] = (statistics.median(map(_first_panel, [action] * _RUNS)), 0)
    return {"first": first, "again": again}


def _run(page: AppTest) -> None:
    page.run()
    require(not page.exception, f"the page did not show its results: {[*page.exception]}")


def _first_panel(action: Callable[[], None]) -> float:
    """The seconds until the page sends something to draw."""
    sent: list[float] = []
    start = time.perf_counter()
    with mock.patch.object(panels, "_COMPONENT", side_effect=lambda **_: sent.append(time.perf_counter())):
        action()
    return sent[0] - start


def _longest_sort(action: Callable[[], None]) -> int:
    """The size of the largest array that NumPy sorts or partitions. Each page run has a new thread to watch."""
    sizes = [0]

    def watch(_frame: FrameType, event: str, called: Any) -> None:
        if event == "c_call" and called.__name__ in _SORTS:
            sizes.append(getattr(called.__self__, "size", 0))

    threading.setprofile(watch)
    action()
    threading.setprofile(None)
    return max(sizes)


if __name__ == "__main__":
    logging.disable(logging.WARNING)  # Streamlit warns that there is no server
    print(json.dumps(_measure(Path(sys.argv[1]))))
