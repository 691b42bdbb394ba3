"""The folded box on the Data page: how many more labels it would take, and the rows to give them to."""

from cutline.analysis.checks.labels_needed import LabelsNeeded, half_width_of, labels_needed
from cutline.intake.read.returned import is_a_sample
from cutline.text import Translator, numbers
from cutline.text.glossary import metric_name
from cutline.text.messages import CutlineError
from cutline.ui.controls.fields import as_options
from cutline.ui.session import labelling
from cutline.ui.session.workspace import Workspace
from cutline.views.blocks import Block, Button, Details, Field, Line, Paragraph


def label_next(workspace: Workspace, t: Translator) -> list[Block]:
    """Nothing for a file that is fully labelled."""
    if not labelling.is_offered(workspace):
        return []
    try:
        blocks = _score_choice(workspace, t) if workspace.pending else _how_many(workspace, t)
        is_unanswered = any(isinstance(block, Field) and not block.value for block in blocks)
        if not is_unanswered:
            blocks += _download(workspace, t)
    except CutlineError as refusal:
        blocks = [Paragraph(refusal.text(t), "info")]
    return [Details(t("labelling.title"), blocks)]


def _score_choice(workspace: Workspace, t: Translator) -> list[Block]:
    choices = labelling.score_choices(workspace)
    if not choices:
        return []
    options = {"": t("data.choose")} | as_options(choices)
    chosen = workspace.selection(labelling.SCORE, choices, "")
    return [Field(labelling.SCORE, t("labelling.score"), chosen, "select", options, action="select")]


def _how_many(workspace: Workspace, t: Translator) -> list[Block]:
    """Left out while uneven labels are not corrected, since the interval then says nothing about all rows."""
    evaluation = workspace.evaluation
    half_width = half_width_of(evaluation.leading)
    if not half_width > 0 or labelling.is_uncorrected(workspace):
        return []
    wanted = float(workspace.selected.get(labelling.HALF_WIDTH, f"{0.7 * half_width:.1g}"))
    needed = labels_needed(evaluation.leading, wanted)
    now = t("labelling.now", metric=metric_name(needed.metric, t), half_width=numbers.amount(half_width, 2))
    field = Field(labelling.HALF_WIDTH, t("labelling.half_width"), numbers.typeable(wanted), "number", action="label")
    return [Paragraph(t.sentences(now, _answer(needed, wanted, t))), Line([field], "fields")]


def _answer(needed: LabelsNeeded, wanted: float, t: Translator) -> str:
    if needed.rows_lacking != 0:
        return t("labelling.out_of_reach", available=needed.available, narrowest=numbers.amount(needed.narrowest, 2))
    if needed.more == 0:
        return t("labelling.enough")
    return t("labelling.more", more=needed.more, wanted=numbers.typeable(wanted))


def _download(workspace: Workspace, t: Translator) -> list[Block]:
    pool, threshold = labelling.pool_and_threshold(workspace)
    if is_a_sample(pool.table):
        return [Paragraph(t("labelling.unfilled" if workspace.pending else "labelling.add_whole"), "caption")]
    rows = numbers.typeable(labelling.rows_to_pick(workspace, pool))
    fields: list[Block] = [Field(labelling.ROWS, t("labelling.rows"), rows, "number", action="label")]
    if workspace.pending:
        shown = numbers.typeable(threshold)
        fields.append(Field(labelling.THRESHOLD, t("labelling.threshold"), shown, "number", action="label"))
    how = t("labelling.by_score", column=pool.score.name) if pool.score else t("labelling.at_random")
    earlier = int(pool.is_labelled.sum())
    kept = t("labelling.kept", count=earlier, column=pool.truths[0].name) if earlier else ""
    assumed = t("labelling.assumed") if earlier and pool.score and pool.weights is None else ""
    return [
        Line(fields, "fields"),
        Line([Button(t("labelling.download"), "download", "to_label.csv")]),
        Paragraph(t.sentences(how, kept, assumed, t("labelling.then")), "caption"),
    ]
