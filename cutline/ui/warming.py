"""Work that the first pages need, done while the browser is still loading Streamlit. It only fills caches."""

from cutline.text import Translator
from cutline.ui.controls.bar import bar
from cutline.ui.controls.explorer import explorer
from cutline.ui.session.samples import sample, sample_for
from cutline.ui.session.workspace import Workspace
from cutline.views.rules.decide import decide_view
from cutline.views.rules.formula import rule_view
from cutline.web.markup import render_blocks


def warm_up() -> None:
    """Explore and then Decide on the first sample, whose results all visitors share."""
    dataset = sample(sample_for("binary"))
    workspace = Workspace("nobody", dataset, dataset.options)
    t = Translator("en").under(workspace.settings)
    render_blocks(bar("explore", workspace, t), t)
    explorer(workspace, t)

    decide_view(workspace.recommendation, t, [])
    workspace.evaluation.contest(workspace.binary, workspace.comparison.results)
    rule_view(workspace.recommendation, t)
