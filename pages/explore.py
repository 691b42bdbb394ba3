"""Drag the threshold and the costs, and watch the matrix and the curves follow."""

from cutline.outputs.explorer.payload import explorer_payload
from cutline.text import Translator
from cutline.ui.controls.offers import amount_offer, notices_with_offers
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit.panels import draw, panel, show
from cutline.views.blocks import Block, Paragraph
from cutline.views.rules.decide import on_new_data

# What depends on a slider goes below, so that nothing moves under a held one.
BELOW = ("constraints_unmet", "reweighted", "over_capacity", "after_review")
IN_THE_BAR = ("youden_threshold",)


def explore(workspace: Workspace, t: Translator) -> list[Block]:
    version, result = workspace.version, workspace.binary
    read = [each for each in workspace.evaluation.general_notes if each.is_warning or each.code == "confidence_score"]
    notes = [*read, *(each for each in result.measured.notes if each.code not in BELOW + IN_THE_BAR)]
    remarks = t.sentences(*(each.text(t) for each in notes if not each.is_warning))
    above = notices_with_offers([each for each in notes if each.is_warning], t)
    show([*above, *[Paragraph(remarks, "info")] * bool(remarks)], "notes", version)
    identity = f"{workspace.id}/{workspace.dataset.identity}/{result.ranking.name}"
    panel("explorer/explorer", explorer_payload(result, t, identity=identity, version=version), "explorer")
    below = [each for each in result.measured.notes if each.code in BELOW]
    return [
        *on_new_data(result, t),
        *notices_with_offers(below + [each for each in result.rule_notes if each.is_warning], t),
        *amount_offer(workspace, t),
    ]


draw(explore)
