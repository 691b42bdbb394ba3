"""The rules for a yes/no truth: a threshold, a band with a review step, and a model's own decisions."""

import math
import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cutline.analysis.cache import cached
from cutline.analysis.objective import Objective
from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.choosing import Choice
from cutline.analysis.rules.formula import Formula, unused
from cutline.analysis.rules.kinds import Origin, as_words, review_name
from cutline.analysis.scores.ranking import Ranking
from cutline.intake.predictions import Model
from cutline.intake.terms import Term, case, constant
from cutline.text import Phrase, Translator
from cutline.text.numbers import NO_THRESHOLD, short_threshold
from cutline.text.spacing import HAN
from metrics_core.inputs import Bools


@dataclass(frozen=True)
class Threshold:
    """Flag the rows that score at least `value`."""

    ranking: Ranking
    """The scores that it applies to, on the choosing rows."""
    value: float
    origin: Origin = "given"
    choice: Choice | None = None
    """What the search found, if there was one."""

    @property
    def low(self) -> float | None:
        """Where review begins, if there is any."""
        return None

    @property
    def ends(self) -> list[float]:
        """From where negatives are flagged, and from where positives are caught."""
        return [self.value, self.value if self.low is None else self.low]

    @property
    def candidate_ends(self) -> list[float]:
        """The scores at which the search stopped, which the JSON reports. They flag the same rows as `ends`."""
        if self.choice is None:
            return self.ends
        return [self.choice.high, self.choice.high if self.choice.low is None else self.choice.low]

    @property
    def shown(self) -> str:
        return self.ranking.written(self.value)

    @property
    def shown_low(self) -> str:
        return "" if self.low is None else self.ranking.written(self.low)

    @property
    def objective(self) -> Objective | None:
        """What it was fitted for, if it was."""
        return self.choice.objective if self.choice else None

    @property
    def conflict(self) -> Phrase | None:
        return self.choice.conflict if self.choice else None

    @property
    def unpromised(self) -> Phrase | None:
        return self.choice.unpromised if self.choice else None

    @property
    def as_given(self) -> Self:
        """The same decisions, without the account of how they were found."""
        return replace(self, origin="given", choice=None)

    def flags(self, rows: Rows) -> Bools:
        return np.asarray(self.ranking.on(rows).values >= self.value)

    def reviews(self, rows: Rows) -> Bools:
        return np.zeros(len(rows), dtype=bool)

    @property
    def saved(self) -> dict[str, float]:
        return {self.ranking.name: self.ranking.in_file_units(self.value)}

    @property
    def words(self) -> tuple[Phrase, ...]:
        sentences = [Phrase(f"decide.{self._action}", self._values), *self._review_words]
        if self._is_chosen_to_clear_nothing:
            sentences.append(Phrase("decide.clears_nothing"))
        if self.ranking.model.raw and self.ranking.curve.at(self.ends[1]).flagged:
            raw = tuple(_number_words(shown) for shown in dict.fromkeys(self.raw_shown))
            sentences.append(Phrase("decide.raw_scale", {"thresholds": raw}))
        return tuple(sentences)

    @property
    def _action(self) -> str:
        if self.reaches(self.value) is None:
            return "flag_nothing"
        return f"flag_{self._side}"

    @property
    def _is_chosen_to_clear_nothing(self) -> bool:
        """Such a rule still names its threshold, since new rows can score beyond it."""
        point = self.ranking.curve.at(self.ends[1])
        return self.choice is not None and point.flagged == point.total

    @property
    def _side(self) -> str:
        return "from" if self.ranking.model.sign > 0 else "up_to"

    @property
    def _values(self) -> dict[str, object]:
        ranking = self.ranking
        return {"source": ranking.source, "label": ranking.positive, "threshold": self.shown, "low": self.shown_low}

    @property
    def _review_words(self) -> list[Phrase]:
        return []

    @property
    def raw_shown(self) -> list[str]:
        """The ends on the file's own scale, if the scores are recalibrated."""
        if self.ranking.model.raw is None:
            return []
        raw = Ranking.of(self.ranking.rows, self.ranking.model.raw, None)
        return [raw.written(on_other_scale(self.ranking.model, raw.model, end)) for end in self.ends]

    @property
    def formula(self) -> Formula:
        ranking = self.ranking
        term = self.term(constant(ranking.positive), constant(ranking.negative or _everything_but(ranking.positive)))
        return replace(Formula.of_decision(term, ranking.rows.data.table), probability=self._probability)

    @property
    def _probability(self) -> Formula | None:
        """None unless the scores are recalibrated."""
        model = self.ranking.model.plain or self.ranking.model
        if model.raw is None:
            return None
        name = unused("recalibrated_probability", self.ranking.rows.data.table.columns)
        return Formula.of({name: model.source(0).term}, self.ranking.rows.data.table)

    def term(self, positive: Term, negative: Term) -> Term:
        branches = [(self.reaches(self.value), positive)]
        if self.low is not None:
            branches.append((self.reaches(self.low), constant(unused("review", self.ranking.rows.data.classes))))
        return case([(condition, decision) for condition, decision in branches if condition], negative)

    def reaches(self, threshold: float) -> Term | None:
        """Whether a row's score reaches one of the ends; None if no score can."""
        ranking = self.ranking
        if ranking.model.raw:
            threshold = on_other_scale(ranking.model, ranking.model.raw, threshold)
            ranking = Ranking.of(ranking.rows, ranking.model.raw, None)
        if ranking.written(threshold) == NO_THRESHOLD:
            return None
        return ranking.term.by(">=" if ranking.model.sign > 0 else "<=", ranking.in_file_units(threshold))


@dataclass(frozen=True, kw_only=True)
class Band(Threshold):
    """The rows from `review_from` to below `value` go to a person, who decides them rightly."""

    review_from: float

    @property
    def low(self) -> float:
        return self.review_from

    @property
    def low_name(self) -> str:
        return review_name(self.ranking.name)

    def reviews(self, rows: Rows) -> Bools:
        return np.asarray(self.ranking.on(rows).values >= self.review_from) & ~self.flags(rows)

    @property
    def saved(self) -> dict[str, float]:
        return self.saved_at(*map(self.ranking.in_file_units, self.ends))

    def saved_at(self, high: float, low: float) -> dict[str, float]:
        """What would be saved for other ends, in the file's units."""
        return {self.ranking.name: high, self.low_name: low}

    @property
    def _review_words(self) -> list[Phrase]:
        if self.review_from >= self.value or self.reaches(self.review_from) is None:
            which = "none"
        else:
            which = self._side
        return [Phrase(f"band.review_{which}", self._values)]


@dataclass(frozen=True)
class AsPredicted(Threshold):
    """Follow the model's own decisions. Its `ranking` has them as 1 and 0, in place of any scores."""

    value: float = 1.0
    origin: Origin = "decisions"

    @property
    def saved(self) -> dict[str, float]:
        return {}

    @property
    def _action(self) -> str:
        return "follow_decisions"

    def reaches(self, threshold: float) -> Term:
        return self.ranking.term


def _number_words(shown: str) -> Phrase:
    """In a list, a number is not quoted as a name would be."""
    return Phrase("phrase.number", {"number": as_words(shown)})


@cached(keep=8)
def on_other_scale(model: Model, other: Model, threshold: float) -> float:
    """The roundest threshold on `other` that flags the same rows. Both must rank the rows alike."""
    is_flagged = np.asarray(model.score) >= threshold
    scores = np.asarray(other.score)
    if not is_flagged.any():
        return math.nan if scores.max() == math.inf else math.inf
    lowest_flagged = float(scores.min(where=is_flagged, initial=np.inf))
    highest_cleared = float(scores.max(where=~is_flagged, initial=-np.inf))
    return short_threshold(lowest_flagged, highest_cleared, fewest_digits=1)


def _everything_but(label: str) -> str:
    """In the label's own language, never the reader's: a rule must write the same values wherever it is taken from."""
    t = Translator("zh" if re.search(f"[{HAN}]", label) else "en")
    return t("rule.everything_but", label=label)
