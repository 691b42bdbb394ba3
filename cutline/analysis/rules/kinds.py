"""What every kind of rule can do, and the names under which rules are saved among the thresholds."""

from typing import Literal, Protocol

from cutline.analysis.rules.formula import Formula
from cutline.text import Phrase
from cutline.text.numbers import NO_THRESHOLD

Origin = Literal["given", "chosen", "recommended", "default", "youden", "file", "decisions", "none"]


class Rule(Protocol):
    """A rule is a value. The number that it shows is the number that it decides by, saves and exports."""

    @property
    def origin(self) -> Origin: ...

    @property
    def words(self) -> tuple[Phrase, ...]:
        """Sentences that say what to do."""

    @property
    def formula(self) -> Formula | None:
        """The rule over the file's columns, for SQL, Python and other rows. None where a column is the decision."""

    @property
    def saved(self) -> dict[str, float]:
        """The entries of `Settings.thresholds` that give this rule again."""


def as_words(shown: str) -> str | Phrase:
    return Phrase("phrase.flagging_nothing") if shown == NO_THRESHOLD else shown


def review_name(name: str) -> str:
    return f"{name}: review"


def shift_name(name: str) -> str:
    return f"{name}: shift"


def line_names(name: str) -> tuple[str, str]:
    """Of a recalibration's intercept and slope."""
    return f"{name}: intercept", f"{name}: slope"
