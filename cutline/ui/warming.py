"""Work on a sample that the server does while the browser is busy. It only fills caches, which all visitors share."""

import threading

from cutline.analysis.cache import cached
from cutline.text import Translator
from cutline.ui.controls.bar import bar
from cutline.ui.controls.explorer import explorer
from cutline.ui.session.dataset import Dataset
from cutline.ui.session.samples import sample, sample_for
from cutline.ui.session.workspace import Workspace
from cutline.views.rules.decide import decide_view
from cutline.views.rules.formula import rule_view
from cutline.web.markup import render_blocks

_ENGLISH = Translator("en")


def prepare_explore() -> threading.Thread:
    """Starts on the page that a newcomer sees first."""
    # Neither thread is a daemon, since Arrow aborts the process if the interpreter ends under it.
    thread = threading.Thread(target=_explore, daemon=False)
    thread.start()
    return thread


@cached()
def prepare_decide(dataset: Dataset) -> threading.Thread:
    """Starts on the advice for a sample under its own settings, once."""
    thread = threading.Thread(target=_decide, args=(dataset,), daemon=False)
    thread.start()
    return thread


def _explore() -> None:
    dataset = sample(sample_for("binary"))
    workspace = Workspace("nobody", dataset, dataset.options)
    render_blocks(bar("explore", workspace, _ENGLISH), _ENGLISH)
    explorer(workspace, _ENGLISH)


def _decide(dataset: Dataset) -> None:
    workspace = Workspace("nobody", dataset, dataset.options)
    workspace.evaluation.contest(workspace.binary, workspace.comparison.results)
    decide_view(workspace.recommendation, _ENGLISH, [])
    rule_view(workspace.recommendation, _ENGLISH)
