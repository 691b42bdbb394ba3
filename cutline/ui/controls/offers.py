"""Notes with the one click that answers them."""

from collections.abc import Iterable

from cutline.analysis.evaluation import Evaluation
from cutline.text import Translator
from cutline.text.messages import Note, distinct
from cutline.ui.controls.columns import likely_amount
from cutline.ui.session.workspace import Workspace
from cutline.views.blocks import Block, Button, Line, Paragraph
from cutline.views.cells import notices

# For a note's code: the action, its name, and the note's value to give it or else a fixed one.
_OFFERS = {
    "limits_binding": ("set", "confidence", "95"),
    "repeated_ids": ("set", "cluster", "column"),
    "split_unclear": ("set", "split", "column"),
    "weights_as_counts": ("option", "ignore", "column"),
    "maybe_stacked": ("option", "model_column", "column"),
    "auc_below_half": ("option", "lower_is_positive", "column"),
    "settings_kept": ("afresh", "", ""),
}


def notices_with_offers(notes: Iterable[Note], t: Translator) -> list[Block]:
    blocks: list[Block] = []
    for each in distinct(list(notes)):
        [notice] = notices([each], t)
        action, name, source = _OFFERS.get(each.code, ("", "", ""))
        value = each.values.get(source, source)
        is_offered = action and value is not None
        blocks.append(
            Line([notice, Button(t(f"offer.{each.code}"), action, name, str(value))], "offer") if is_offered else notice
        )
    return blocks


def result_notices(evaluation: Evaluation, t: Translator) -> list[Block]:
    """For a task's own page. Settings that only its classes' pages use are not amiss there."""
    notes = [*(each for each in evaluation.general_notes if each.is_warning), *evaluation.leading.notes]
    return notices_with_offers([each for each in notes if each.code != "thresholds_unused"], t)


def amount_offer(workspace: Workspace, t: Translator) -> list[Block]:
    if (
        workspace.settings.cost_columns
        or workspace.evaluation.task.has_classes
        or not (name := likely_amount(workspace))
    ):
        return []
    question = Paragraph(t("offer.amounts_question", column=name), "caption")
    return [Line([question, Button(t("offer.amounts"), "set", "cost_fn_column", name)])]
