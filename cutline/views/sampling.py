"""What every medium says of unevenly labelled rows, and counts that are estimated from them."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.rows.selection import Rows
from cutline.text import Translator, numbers
from cutline.text.messages import Note
from cutline.views.blocks import Paragraph
from metrics_core.inputs import Floats

# The figures describe the labelled rows alone.
UNCORRECTED = ("uneven_labels", "recall_unknown")
# For a note that names a column: the setting which corrects by it.
CORRECTED_BY = {"uneven_labels": "labelled_by", "sampling_weight_unused": "sampling_weight"}
_ASSUMPTIONS = ("labelled_by", "sampling_weight")


def is_about_sampling(note: Note) -> bool:
    """Such a note bears on every figure, so it stands before them all and not among the other notes."""
    return note.code in (*UNCORRECTED, *CORRECTED_BY, *_ASSUMPTIONS)


def sampling_notes(evaluation: Evaluation) -> list[Note]:
    """The warnings, or else what the correction assumes. Empty for a fair sample."""
    return [note for note in evaluation.parts.notes if is_about_sampling(note)]


def other_notes(notes: Iterable[Note]) -> list[Note]:
    return [note for note in notes if not is_about_sampling(note)]


def assumption(evaluation: Evaluation, t: Translator) -> str:
    """What the correction assumes, and what the labels are worth. Empty without one."""
    return t.sentences(*(note.text(t) for note in evaluation.parts.notes if note.code in _ASSUMPTIONS))


def correction(note: Note) -> tuple[str, str] | None:
    """The setting and the column that answer a warning, if any do."""
    column = note.values.get("column")
    if note.code not in CORRECTED_BY or column is None:
        return None
    return CORRECTED_BY[note.code], str(column)


def needs_a_column(evaluation: Evaluation) -> bool:
    """Whether the labels are uneven, and only the user can say by what to correct them."""
    notes = sampling_notes(evaluation)
    is_unanswered = [note.code for note in notes] == ["uneven_labels"] and correction(notes[0]) is None
    return is_unanswered and not evaluation.data.roles.weight


def shown_count(count: float, rows: Rows) -> float:
    """A count among these rows. An estimated one is rounded, since its decimals would only feign precision."""
    return float(round(count)) if rows.is_sampled else count


def shown_counts(counts: ArrayLike, rows: Rows) -> Floats:
    """The parts of a whole. Estimated ones are rounded so that they sum to the rounded whole."""
    parts = np.asarray(counts, dtype=float)
    if not rows.is_sampled or not parts.any():
        return parts
    whole = round(float(parts.sum()))
    return np.reshape(numbers.apportioned(parts.ravel().tolist(), whole), parts.shape).astype(float)


def labelled_only(rows: Rows, t: Translator) -> list[Paragraph]:
    """The caption of a list of single rows. Empty for a fair sample."""
    return [Paragraph(t("sampling.labelled_only"), "caption")] if rows.is_sampled else []


def rows_heading(rows: Rows, t: Translator) -> str:
    """For a column of `shown_counts`."""
    return t("sampling.estimated_rows" if rows.is_sampled else "column.rows")
