"""Rules as plain data."""

from dataclasses import dataclass
from typing import Literal

from cutline.analysis.objective import Objective
from cutline.text import Phrase
from cutline.text.numbers import NO_THRESHOLD

Origin = Literal["given", "chosen", "default", "youden", "decisions"]


@dataclass(frozen=True)
class Threshold:
    """Flag the rows that score at least `value`."""

    value: float
    shown: str
    """In the file's units, with enough digits that typing it back flags the same rows."""
    origin: Origin
    objective: Objective | None = None
    """What it was fitted for, if it was. Promises stand here as plain limits that are as strict."""
    conflict: Phrase | None = None
    """Set when the limits cannot hold together; `value` is then the nearest to meeting them."""
    unpromised: Phrase | None = None
    """Set when the limits cannot be promised; `value` then merely meets them on the choosing rows."""
    tied: str = ""
    """Another threshold that is just as good on the choosing rows."""
    low: float | None = None
    """With a review step, the rows from here to below `value` go to a person."""
    shown_low: str = ""

    @property
    def ends(self) -> list[float]:
        """From where negatives are flagged, and from where positives are caught."""
        return [self.value, self.value if self.low is None else self.low]


@dataclass(frozen=True)
class ClassRule:
    """Take the class of the least expected cost, or else the model's own."""

    by_cost: bool = False


@dataclass(frozen=True)
class Shift:
    """Add `value` to every prediction. None while errors have no costs."""

    value: float | None = None
    is_fitted: bool = False


def as_words(shown: str) -> str | Phrase:
    return Phrase("phrase.flagging_nothing") if shown == NO_THRESHOLD else shown


def review_name(name: str) -> str:
    """The key of a band's low end among the thresholds."""
    return f"{name}: review"


def shift_name(name: str) -> str:
    return f"{name}: shift"
