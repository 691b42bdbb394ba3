"""Notes with the one click that answers them."""

from collections.abc import Iterable

from cutline.analysis.evaluation import AnyResult, Evaluation
from cutline.text import Translator
from cutline.text.messages import Note, distinct
from cutline.ui.controls.columns import likely_amount
from cutline.ui.session.workspace import Workspace
from cutline.views.blocks import Block, Button, Line, Paragraph
from cutline.views.cells import notices
from cutline.views.rules.advice import advice_sentence, is_followed, rule_name
from cutline.views.sampling import other_notes

# For a note's code: the action, its name and its value.
_OFFERS = {
    "limits_binding": ("set", "confidence", "95"),
    "settings_kept": ("afresh", "", ""),
}
# For a note that names a column: the action that takes this column, and its name.
_COLUMN_OFFERS = {
    "repeated_ids": ("set", "cluster"),
    "split_unclear": ("set", "split"),
    "weights_as_counts": ("option", "ignore"),
    "maybe_stacked": ("option", "model_column"),
    "auc_below_half": ("option", "lower_is_positive"),
}


def notices_with_offers(notes: Iterable[Note], t: Translator) -> list[Block]:
    """Without those about sampling, which stand above every page."""
    blocks: list[Block] = []
    for note in distinct(other_notes(notes)):
        [notice] = notices([note], t)
        button = _offer(note, t)
        blocks.append(Line([notice, button], "offer") if button else notice)
    return blocks


def _offer(note: Note, t: Translator) -> Button | None:
    if note.code in _OFFERS:
        action, name, value = _OFFERS[note.code]
        return Button(t(f"offer.{note.code}"), action, name, value)
    column = note.values.get("column")
    if note.code == "fractional_weights" and column is not None:
        return Button(t("sampling.offer_sampling_weight", column=column), "role", str(column), "sampling_weight")
    if note.code in _COLUMN_OFFERS and column is not None:
        action, name = _COLUMN_OFFERS[note.code]
        return Button(t(f"offer.{note.code}"), action, name, str(column))
    return None


def result_notices(evaluation: Evaluation, t: Translator) -> list[Block]:
    """For a task's own page. Settings that only its classes' pages use are not amiss there."""
    warnings = [note for note in evaluation.general_notes if note.is_warning]
    notes = [*warnings, *evaluation.leading.notes]
    return notices_with_offers([note for note in notes if note.code != "thresholds_unused"], t)


def threshold_offer(workspace: Workspace, t: Translator) -> list[Block]:
    """The button for Decide's rule beside the one that is still in force; or word that the advice is followed."""
    in_use = workspace.binary
    if in_use.is_advised:
        return [Paragraph(t("advice.in_force"), "caption")]
    if is_followed(in_use, workspace.recommendation):
        return []
    if workspace.recommendation.conflicts:
        reminder = t("advice.not_advice", threshold=rule_name(in_use.rule))
        return [Line([Button(t("advice.use_anyway"), "advice", in_use.ranking.name), Paragraph(reminder)])]
    label = t("advice.follow" if workspace.recommendation.is_as_predicted else "app.use_threshold")
    button = Button(label, "advice", in_use.ranking.name, primary=True)
    if in_use.is_as_predicted:
        reminder = t("decide.still_as_predicted")
    else:
        reminder = t("app.not_in_force", threshold=rule_name(in_use.rule))
    return [Line([button, Paragraph(reminder)])]


def advice_offer(result: AnyResult, t: Translator) -> list[Block]:
    """For a task's own page: its advice, with a button until it is followed. Empty where nothing can be advised."""
    if result.advice.reason in ("no_goal", "no_other"):
        return []
    conflicts = result.recommended.conflicts
    advice = Paragraph(advice_sentence(result, t), "warning" if conflicts else "info")
    if result.is_advised:
        return [Paragraph(t.sentences(advice.text, t("advice.in_force")), advice.style)]
    if is_followed(result, result.recommended):
        return [advice]
    return [Line([advice, Button(t("advice.use_anyway" if conflicts else "advice.follow"), "advice")], "offer")]


def amount_offer(workspace: Workspace, t: Translator) -> list[Block]:
    """The question whether a column that is named like an amount is the cost of a miss; empty if none is."""
    if workspace.settings.cost_columns or workspace.evaluation.task.has_classes:
        return []
    column = likely_amount(workspace)
    if column is None:
        return []
    question = Paragraph(t("offer.amounts_question", column=column), "caption")
    return [Line([question, Button(t("offer.amounts"), "set", "cost_fn_column", column)])]
