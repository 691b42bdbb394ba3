"""Upload or paste predictions, or pick a sample; see how the file was understood, and change that."""

from cutline.text import Translator
from cutline.text.messages import QuestionError
from cutline.ui.controls import navigation, understanding
from cutline.ui.controls.labelling import label_next
from cutline.ui.controls.offers import notices_with_offers
from cutline.ui.controls.sources import sources
from cutline.ui.session.dataset import Pending
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit.panels import draw
from cutline.views.blocks import Block, Button, Details, Line, Paragraph, Row, Stack
from cutline.views.cells import rows_table
from cutline.views.summary import reading_sentence

PREVIEW_ROWS = 6


def data(workspace: Workspace, t: Translator) -> list[Block]:
    pending = workspace.pending
    blocks = _question(workspace, pending, t) if pending else _loaded(workspace, t)
    blocks += label_next(workspace, t)
    blocks += understanding.choices(workspace, t)
    if workspace.proposal:
        blocks += understanding.columns_table(workspace, workspace.proposal, t)
        preview = rows_table(workspace.proposal.table.frame.head(PREVIEW_ROWS), t)
        blocks.append(Details(t("data.preview"), [preview]))
    if pending is None:
        blocks += understanding.names_form(workspace, t)
    # On a phone, what became of an upload must be the first thing on the page.
    is_upload = pending is not None or not workspace.dataset.is_shared
    layout = "sidebar answer-first" if is_upload else "sidebar"
    return [Row([Stack(sources(workspace, t)), Stack(blocks)], layout)]


def _loaded(workspace: Workspace, t: Translator) -> list[Block]:
    evaluation = workspace.evaluation
    return [
        Line([Paragraph(workspace.dataset.intake.name, "lead"), navigation.link_to_results(workspace, t)], "offer"),
        Paragraph(reading_sentence(evaluation.data, t)),
        *notices_with_offers([*workspace.remarks, *evaluation.reading_notes, *evaluation.parts.notes], t),
    ]


def _question(workspace: Workspace, pending: Pending, t: Translator) -> list[Block]:
    error = pending.error
    answers: list[Block] = []
    if isinstance(error, QuestionError):
        # The ids of a truth file are picked in their own two lists.
        if not (error.option == "join_on" and pending.intake.truth):
            answers = understanding.answers(error, t)
        answers += understanding.other_answers(error, t)
    waiting = t("data.waiting", file=pending.intake.name, loaded=workspace.dataset.intake.name)
    return [
        Paragraph(error.text(t), "lead"),
        Line(answers),
        *understanding.encoding_offer(workspace, t),
        Line([Paragraph(waiting, "warning"), Button(t("data.discard"), "discard")], "offer"),
    ]


draw(data)
