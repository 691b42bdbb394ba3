"""The binary task, which also serves a class or a label against the rest."""

from dataclasses import dataclass, replace
from typing import Any

from cutline.analysis.binary import BinaryAssessment
from cutline.analysis.calibration import Calibration, calibration_of
from cutline.analysis.outlook import Outlook
from cutline.analysis.policy import Threshold, choose, threshold_for
from cutline.analysis.ranking import Ranking
from cutline.analysis.result import ModelResult
from cutline.analysis.rows import Rows
from cutline.analysis.segments import Segments, binary_segments
from cutline.messages import Note, note
from cutline.text import Phrase
from metrics_core.caching import cached_property


@dataclass(frozen=True, eq=False)
class BinaryResult(ModelResult[Threshold, BinaryAssessment]):
    question: int | None = None

    page = "explore"

    def choose(self, rows: Rows) -> Threshold:
        ranking = Ranking.of(rows, self.model, self.question)
        return threshold_for(ranking, self.objective, self.settings.threshold_for(ranking.name))

    def assess(self, policy: Threshold, rows: Rows) -> BinaryAssessment:
        return BinaryAssessment(policy, Ranking.of(rows, self.model, self.question), self.objective)

    @property
    def ranking(self) -> Ranking:
        return Ranking.of(self.rows, self.model, self.question)

    @cached_property
    def cheapest(self) -> BinaryAssessment | None:
        """The cheapest rule within the limits, whatever threshold is set; None if there is none."""
        if not self.ranking.has_scores:
            return None if self.measured.unmet else self.measured
        policy = choose(self.ranking, replace(self.objective, goal="cost"))
        return None if policy.conflict else self.assess(policy, self.rows)

    @cached_property
    def outlook(self) -> Outlook:
        return Outlook(self.measured, self.cheapest)

    @cached_property
    def calibration(self) -> Calibration | None:
        return calibration_of(self.measured) if self.ranking.has_probabilities else None

    @cached_property
    def segments(self) -> Segments | None:
        if not (column := self.settings.group):
            return None
        return binary_segments(column, self.measured, [self.assess(self.policy, rows) for rows in self.rows.by(column)])

    @property
    def conflicts(self) -> dict[str, tuple[float, Phrase]]:
        return {self.ranking.name: (self.policy.value, self.policy.conflict)} if self.policy.conflict else {}

    @property
    def notes(self) -> list[Note]:
        certain = self.ranking.has_probabilities and self.ranking.losses.certain_and_wrong
        return self.measured.notes + [note("certain_and_wrong", model=self.ranking.name, count=certain)] * bool(certain)

    def details(self) -> dict[str, Any]:
        origin = self.policy.origin
        return {"threshold_origin": origin, "outlook": self.outlook.details(), "calibration": self.calibration}
