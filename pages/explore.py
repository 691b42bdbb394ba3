"""Drag the threshold and the costs, and watch the matrix and the curves follow."""

from cutline.ui import state
from cutline.ui.live_explorer import explorer
from cutline.ui.panels import show
from cutline.views.blocks import Paragraph
from cutline.views.cells import notices

t, workspace = state.translator(), state.workspace()

result = workspace.question
read = [each for each in result.rows.data.notes if each.is_warning or each.code == "confidence_score"]
# What depends on a slider goes below, so that nothing moves under a held one.
below = [each for each in result.measured.notes if each.code in ("constraints_unmet", "reweighted")]
notes = [each for each in (*read, *result.measured.notes) if each not in below]
remarks = t.sentences(*(each.text(t) for each in notes if not each.is_warning))
show([*notices([each for each in notes if each.is_warning], t), *[Paragraph(remarks, "info")] * bool(remarks)], "notes")
explorer(result)
show(notices(below, t), "notes_below")
