"""What Cutline has to say about data: a code and its values, worded later in the reader's language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cutline.text import Translator

# Notes that cast doubt on the numbers; the others only say how the file was read.
_WARNINGS = frozenset(
    {
        "auc_below_half",
        "chosen_again",
        "chosen_on_one_class",
        "chosen_on_training_rows",
        "clusters_shared",
        "constraints_unmet",
        "few_clusters",
        "limits_binding",
        "limits_contradicted",
        "limits_unconfirmed",
        "limits_unproven",
        "measured_on_training_rows",
        "repeated_ids",
        "split_unclear",
        "threshold_blurred",
        "threshold_fits_rows",
        "thresholds_in_file",
        "weights_as_counts",
        "duplicate_ids",
        "hard_labels",
        "labels_partly_differ",
        "labels_unused",
        "looks_like_confidence",
        "one_class",
        "order_assumed",
        "over_capacity",
        "setting_set_aside",
        "maybe_stacked",
        "maybe_targets",
        "unlabelled_marker",
        "constant_scores",
        "perfect",
        "rows_left_out",
        "scores_unmatched",
        "stray_text",
        "twin_classes",
        "unmatched_ids",
        "weight_unused",
    }
)


@dataclass(frozen=True)
class Note:
    code: str
    values: Mapping[str, object] = field(default_factory=dict)
    is_urgent: bool = False
    """Makes a warning of a note that usually is none."""

    @property
    def is_warning(self) -> bool:
        return self.is_urgent or self.code in _WARNINGS

    def text(self, t: Translator) -> str:
        return t(f"note.{self.code}", **self.values)


def note(code: str, **values: object) -> Note:
    return Note(code, values)


def distinct(notes: Sequence[Note]) -> list[Note]:
    return list({repr(remark): remark for remark in notes}.values())


class CutlineError(ValueError):
    """Input that Cutline refuses. `code` names the cause, and `str()` words it in English."""

    remarks: tuple[Note, ...] = ()
    """What may lie behind it, such as a guessed encoding."""

    def __init__(self, code: str, **values: object) -> None:
        self.code, self.values = code, values
        super().__init__(self.text(Translator("en")))

    def text(self, t: Translator) -> str:
        return t(f"error.{self.code}", **self.values)


class QuestionError(CutlineError):
    """More than one reading is plausible, and `option` settles it."""

    def __init__(self, code: str, option: str, candidates: Sequence[str], **values: object) -> None:
        self.option, self.candidates = option, tuple(candidates)
        super().__init__(code, candidates=self.candidates, **values)
