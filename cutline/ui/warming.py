"""Work on a sample that the server does before it is asked to. It only fills caches, which all visitors share."""

from functools import partial

from cutline.analysis.cache import cached
from cutline.text import Translator
from cutline.ui.background import run_later
from cutline.ui.controls.bar import bar
from cutline.ui.controls.explorer import explorer
from cutline.ui.session.dataset import Dataset
from cutline.ui.session.samples import sample, sample_for
from cutline.ui.session.store import STORE
from cutline.ui.session.workspace import Workspace
from cutline.views.checks.smooth_calibration import smooth_calibration_view
from cutline.views.rules.decide import decide_view
from cutline.views.rules.formula import rule_view
from cutline.web.markup import render_blocks

_ENGLISH = Translator("en")
# The browser needs the processor for about this long to draw the explorer.
_DRAWING_SECONDS = 0.8


def prepare_explore() -> None:
    """The page that a newcomer sees first, unless the server was started on other data."""
    if STORE.start is not None:
        return
    dataset = sample(sample_for("binary"))
    workspace = Workspace("nobody", dataset, dataset.options)
    render_blocks(bar("explore", workspace, _ENGLISH), _ENGLISH)
    explorer(workspace, _ENGLISH)


@cached()
def prepare_next_pages_soon(dataset: Dataset) -> None:
    """Call it when a binary sample's explorer has been sent. Only the first call counts."""
    run_later(_DRAWING_SECONDS, partial(prepare_next_pages, dataset))


def prepare_next_pages(dataset: Dataset) -> None:
    """The slow parts of Decide and Calibration, under the sample's own settings."""
    workspace = Workspace("nobody", dataset, dataset.options)
    workspace.evaluation.contest(workspace.binary, workspace.comparison.results)
    decide_view(workspace.recommendation, _ENGLISH, [])
    rule_view(workspace.recommendation, _ENGLISH)
    if workspace.binary.calibration:
        smooth_calibration_view(workspace.binary, workspace.evaluation, _ENGLISH)
