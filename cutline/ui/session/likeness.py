"""Whether a rule that was set on one data set means the same on another."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from cutline.intake.kinds import ScoreMeaning, Task
from cutline.intake.predictions import Model, Predictions

# Each is a key under `dropped` in the catalogue.
Difference = Literal["task", "truth", "positive", "models", "direction", "scale"]

_ROWS_FOR_MEDIAN = 10_000


@dataclass(frozen=True)
class Scale:
    """Where one model's output lies."""

    sign: int
    lowest: float
    median: float
    highest: float

    @classmethod
    def of(cls, model: Model) -> "Scale":
        output = np.asarray(model.predicted if model.score is None else model.score)
        step = max(len(output) // _ROWS_FOR_MEDIAN, 1)
        spread = np.sort(output[::step], axis=None)
        return cls(model.sign, float(output.min()), float(spread[len(spread) // 2]), float(output.max()))

    @property
    def is_unit_interval(self) -> bool:
        ends = (self.sign * self.lowest, self.sign * self.highest)
        return all(0 <= end <= 1 for end in ends)

    def is_like(self, other: "Scale") -> bool:
        """Both lie between 0 and 1; or neither does, and each one's median lies within the other's range."""
        if self.is_unit_interval or other.is_unit_interval:
            return self.is_unit_interval and other.is_unit_interval
        return self.lowest <= other.median <= self.highest and other.lowest <= self.median <= other.highest


@dataclass(frozen=True)
class Outline:
    """What a rule relies on in a data set. It holds none of the rows, so it keeps none alive."""

    task: Task
    truth: tuple[str, ...]
    positive: str | None
    score_is: ScoreMeaning | None
    scales: dict[str, Scale]
    """By the model's name in the file."""

    @classmethod
    def of(cls, data: Predictions) -> "Outline":
        scales = {name: Scale.of(model) for name, model in zip(data.file_names, data.models, strict=False)}
        return cls(data.task, data.roles.truth, data.roles.positive, data.roles.score_is, scales)

    def question_difference(self, other: "Outline") -> Difference | None:
        """How the other data asks another question, to which no cost or limit applies; None if it asks the same."""
        if self.task != other.task:
            return "task"
        if self.positive != other.positive:
            return "positive"
        if self.truth != other.truth:
            return "truth"
        return None

    def output_difference(self, other: "Outline") -> Difference | None:
        """Why a threshold or shift would mean something else on the other's predictions; None if it would not."""
        pairs = [(scale, other.scales[name]) for name, scale in self.scales.items() if name in other.scales]
        if not pairs:
            return "models"
        if any(before.sign != after.sign for before, after in pairs):
            return "direction"
        is_confidence_in_one = (self.score_is == "confidence") != (other.score_is == "confidence")
        if is_confidence_in_one or not all(before.is_like(after) for before, after in pairs):
            return "scale"
        return None
