"""The explorer, with the notes above and below it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.outputs.explorer.payload import explorer_payload
from cutline.text import Translator
from cutline.ui.controls.offers import amount_offer, notices_with_offers
from cutline.ui.session.workspace import Workspace
from cutline.views.blocks import Block, Button, Line, Paragraph
from cutline.views.rules.decide import on_new_data

# What depends on a slider goes below, so that nothing moves under a held one.
_BELOW = ("constraints_unmet", "reweighted", "over_capacity", "after_review")
_IN_THE_BAR = ("youden_threshold",)


@dataclass(frozen=True)
class Explorer:
    above: list[Block]
    payload: dict[str, Any]
    below: Callable[[], list[Block]]
    """These may need resampling, so they are worked out once the rest is on screen."""


def explorer(workspace: Workspace, t: Translator) -> Explorer:
    version = workspace.version
    result = workspace.binary
    if result.is_as_predicted:
        result = result.as_decisions
    above = [*_about_the_rule(workspace, t), *_notes_above(workspace, result, t)]
    identity = f"{workspace.id}/{workspace.dataset.identity}/{result.ranking.name}"
    payload = explorer_payload(result, t, identity=identity, version=version)
    return Explorer(above, payload, partial(_notes_below, workspace, result, t))


def _about_the_rule(workspace: Workspace, t: Translator) -> list[Block]:
    ranking = workspace.binary.ranking
    if not ranking.has_scores:
        return []
    if workspace.binary.is_as_predicted:
        button = Button(t("explore.try_threshold"), "goal", ranking.name, "given")
        return [Line([Paragraph(t("explore.as_predicted", name=ranking.positive), "info"), button], "offer")]
    if workspace.evaluation.data.task == "multiclass":
        return [Paragraph(t("explore.what_if", name=ranking.positive), "caption")]
    return []


def _notes_above(workspace: Workspace, result: BinaryResult, t: Translator) -> list[Block]:
    general = workspace.evaluation.general_notes
    notes = [note for note in general if note.is_warning or note.code == "confidence_score"]
    notes += [note for note in result.measured.notes if note.code not in _BELOW + _IN_THE_BAR]
    if workspace.binary.ranking.has_scores:  # even if the explorer is given none
        notes = [note for note in notes if note.code != "decisions_only"]
    prominent = [note for note in notes if note.is_warning or note.code == "fractional_weights"]
    blocks = notices_with_offers(prominent, t)
    remarks = t.sentences(*(note.text(t) for note in notes if note not in prominent))
    if remarks:
        blocks.append(Paragraph(remarks, "info"))
    return blocks


def _notes_below(workspace: Workspace, result: BinaryResult, t: Translator) -> list[Block]:
    notes = [note for note in result.measured.notes if note.code in _BELOW]
    notes += [note for note in result.rule_notes if note.is_warning]
    return [*on_new_data(result, t), *notices_with_offers(notes, t), *amount_offer(workspace, t)]
