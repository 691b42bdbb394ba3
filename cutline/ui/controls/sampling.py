"""Uneven labels on every page: the warning with its correction, the way back, and the two settings."""

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.rows.unlabelled import unlabelled_rows
from cutline.analysis.rows.weights import is_named_like_sampling_weight
from cutline.text import Translator
from cutline.ui.controls.columns import spare_columns
from cutline.ui.controls.fields import as_options
from cutline.ui.session.workspace import Workspace
from cutline.views.blocks import Block, Button, Field, Line, Paragraph
from cutline.views.sampling import assumption, correction, needs_a_column, sampling_notes


def sampling_notices(evaluation: Evaluation, t: Translator) -> list[Block]:
    """Empty for a fair sample."""
    sampling = evaluation.parts.sampling
    if sampling:
        undo = Button(t("sampling.undo"), "set", "labelled_by" if sampling.labelled_by else "sampling_weight", "")
        return [Line([Paragraph(assumption(evaluation, t), "info"), undo], "offer")]
    blocks: list[Block] = []
    for note in sampling_notes(evaluation):
        warning = Paragraph(note.text(t), "warning")
        answer = correction(note)
        if answer is None:
            blocks.append(warning)
        else:
            setting, column = answer
            button = Button(t(f"sampling.offer_{setting}", column=column), "set", setting, column, primary=True)
            blocks.append(Line([warning, button], "offer"))
    if needs_a_column(evaluation):
        blocks.append(Paragraph(t("sampling.pick_column", menu=t("column.rows")), "caption"))
    return blocks


def sampling_fields(workspace: Workspace, t: Translator) -> list[Block]:
    """A list for each of the two settings, where the data gives it a meaning."""
    data = workspace.evaluation.data
    if data.roles.weight:
        return []
    sampling = workspace.evaluation.parts.sampling
    labelled_by = sampling.labelled_by if sampling else None
    weight_column = sampling.weight_column if sampling else None
    spare = spare_columns(workspace)
    has_unlabelled_rows = len(unlabelled_rows(data)) > 0

    def field(name: str, chosen: str | None, columns: list[str]) -> Field:
        options = {"": t(f"sampling.no_{name}")} | as_options([*columns, chosen] if chosen else columns)
        return Field(name, t(f"role.{name}"), chosen or "", "select", options, tip=t(f"sampling.{name}_tip"))

    fields: list[Block] = []
    if has_unlabelled_rows or labelled_by:
        outputs = [name for name in data.table.columns if name in data.outputs]
        columns = [*outputs, *(column.name for column in spare)]
        fields.append(field("labelled_by", labelled_by, columns))
    if has_unlabelled_rows or weight_column or any(map(is_named_like_sampling_weight, spare)):
        numeric = [column.name for column in spare if column.sample.is_numeric]
        if numeric or weight_column:
            fields.append(field("sampling_weight", weight_column, numeric))
    return fields
