"""Upload or paste predictions, or pick a sample; see how the file was understood, and change that."""

from cutline.analysis.evaluation import TASKS
from cutline.text import Translator
from cutline.text.messages import QuestionError
from cutline.ui.controls import navigation, understanding
from cutline.ui.controls.bar import recent_links
from cutline.ui.controls.offers import notices_with_offers
from cutline.ui.session.samples import SAMPLES
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit.panels import draw
from cutline.views.blocks import Block, Button, Details, Field, Heading, Line, Paragraph, Row, Stack, Upload
from cutline.views.cells import rows_table
from cutline.views.summary import reading_sentence

PREVIEW_ROWS = 6
MOST_ANSWERS = 12


def data(workspace: Workspace, t: Translator) -> list[Block]:
    blocks = [*_verdict(workspace, t), *understanding.choices(workspace, t)]
    if proposal := (workspace.pending or workspace.dataset).proposal:
        preview = rows_table(proposal.table.frame.head(PREVIEW_ROWS), t)
        blocks += [*understanding.columns_table(workspace, proposal, t), Details(t("data.preview"), [preview])]
    blocks += [] if workspace.pending else understanding.names_form(workspace, t)
    # On a phone, what became of an upload must be the first thing on the page.
    is_own = workspace.pending or not workspace.dataset.is_shared
    return [Row([Stack(_sources(workspace, t)), Stack(blocks)], "sidebar answer-first" if is_own else "sidebar")]


def _verdict(workspace: Workspace, t: Translator) -> list[Block]:
    if (pending := workspace.pending) is None:
        evaluation = workspace.evaluation
        return [
            Line([Paragraph(workspace.dataset.intake.name, "lead"), navigation.link_to_results(workspace, t)], "offer"),
            Paragraph(reading_sentence(evaluation.data, t)),
            *notices_with_offers([*workspace.remarks, *evaluation.data.notes, *evaluation.parts.notes], t),
        ]
    error, answers = pending.error, list[Block]()
    if isinstance(error, QuestionError) and not (error.option == "join_on" and pending.intake.truth):
        answers = _answers(error, t)
    waiting = t("data.waiting", file=pending.intake.name, loaded=workspace.dataset.intake.name)
    return [
        Paragraph(error.text(t), "lead"),
        Line(answers),
        Line([Paragraph(waiting, "warning"), Button(t("data.discard"), "discard")], "offer"),
    ]


def _answers(question: QuestionError, t: Translator) -> list[Block]:
    words = {"decimal": understanding.decimal_marks(t), "task": {str(each): t(f"task.{each}") for each in TASKS}}
    options = {each: words.get(question.option, {}).get(each, each) for each in question.candidates}
    if len(options) <= MOST_ANSWERS:
        return [Button(text, "option", question.option, each) for each, text in options.items()]
    options = {"": t("data.choose"), **options}
    return [Field(question.option, t("data.your_answer"), "", "select", options, action="option")]


def _sources(workspace: Workspace, t: Translator) -> list[Block]:
    truth, pending = workspace.intake.truth, workspace.pending
    paste: list[Block] = [
        Field("pasted", t("data.paste_label"), "", "long", action=""),
        Button(t("data.paste_button"), "paste", t("data.pasted_name"), takes="pasted"),
    ]
    joined = [Line([Paragraph(truth.name), Button(t("data.remove_truth"), "remove_truth")], "offer")] if truth else []
    wants_truth = bool(truth or (pending and pending.error.code in ("no_truth", "which_truth_if_any")))
    recent = recent_links(workspace, t, "data")
    return [
        Upload("predictions", t("data.upload"), t("data.formats"), is_multiple=True),
        Details(t("data.paste"), paste),
        Details(
            t("data.truth_file"),
            [*joined, Upload("truth", t("data.truth_upload"), t("data.truth_file_label"))],
            wants_truth,
        ),
        Details(
            t("data.settings_file"), [Upload("settings", t("data.settings_upload"), t("data.settings_file_label"))]
        ),
        Stack([Paragraph(t("data.settings_loaded"), "info")] * bool(workspace.waiting_options)),
        Stack([Heading(t("data.recent")), *recent] if recent else []),
        Heading(t("data.samples")),
        *(
            Button(
                t(f"sample.{name}"),
                "sample",
                name,
                t.language,
                tip=t(f"sample.{name}_about"),
                then=navigation.address(TASKS[task].page, None),
            )
            for name, (task, _) in SAMPLES.items()
        ),
    ]


draw(data)
