"""Notes on uneven labels where there is nothing to click, with what to type instead."""

from collections.abc import Callable

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.options import Options
from cutline.outputs.report.command import setting_options
from cutline.text import Translator
from cutline.views.blocks import Paragraph
from cutline.views.sampling import correction, needs_a_column, sampling_notes

# Takes a setting's name and a column.
Hint = Callable[[str, str], str]


def option_hint(setting: str, column: str) -> str:
    return " ".join(setting_options(Options().overridden({setting: column}).settings))


def argument_hint(setting: str, column: str) -> str:
    return f"{setting}={column!r}"


def sampling_paragraphs(evaluation: Evaluation, hint: Hint, t: Translator) -> list[Paragraph]:
    """Empty for a fair sample."""
    notices = []
    for note in sampling_notes(evaluation):
        answer = correction(note)
        advice = t("sampling.hint", option=hint(*answer)) if answer else ""
        notices.append(Paragraph(t.sentences(note.text(t), advice), "warning" if note.is_warning else "info"))
    if needs_a_column(evaluation):
        notices.append(Paragraph(t("sampling.name_column", option=hint("labelled_by", "COLUMN")), "caption"))
    return notices
