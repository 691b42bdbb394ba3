"""The rule for numeric predictions."""

from dataclasses import dataclass

import numpy as np

from cutline.analysis.rows.selection import Rows
from cutline.analysis.rules.formula import Formula
from cutline.analysis.rules.kinds import Origin, shift_name
from cutline.intake.predictions import Model, Predictions
from cutline.text import Phrase, numbers
from metrics_core.inputs import Floats
from metrics_core.shift import Shortfalls

_FEWEST_DIGITS = 4
# Rounding may add this share to the least cost.
_ROUNDING_LOSS = 1e-4


@dataclass(frozen=True)
class Shift:
    """Add `value` to every prediction. It is None while errors have no costs."""

    data: Predictions
    model: Model
    value: float | None = None
    origin: Origin = "none"
    best: float | None = None
    """The exact best shift of the choosing rows, which `value` is rounded from."""

    @classmethod
    def chosen(cls, data: Predictions, model: Model, shortfalls: Shortfalls, over: float, under: float) -> "Shift":
        """The cheapest shift, with as many digits as matter to its cost."""
        best = shortfalls.best_shift(over, under)
        roundings = [float(f"{best:.{digits}g}") for digits in range(_FEWEST_DIGITS, 18)]
        costs = shortfalls.cost(roundings, over, under)
        is_as_cheap = costs <= costs[-1] * (1 + _ROUNDING_LOSS)
        return cls(data, model, roundings[int(is_as_cheap.argmax())], "chosen", best)

    @property
    def candidate(self) -> float | None:
        """The number that the JSON reports, and measures."""
        return self.value if self.best is None else self.best

    @property
    def is_fitted(self) -> bool:
        return self.origin in ("chosen", "recommended")

    def decide(self, rows: Rows) -> Floats:
        return np.asarray(rows.take(self.model.predicted) + (self.value or 0.0))

    @property
    def words(self) -> tuple[Phrase, ...]:
        if not self.value:
            return (Phrase("shift.none"),)
        key = "shift.add" if self.value > 0 else "shift.subtract"
        return (Phrase(key, {"shift": numbers.exact(abs(self.value))}),)

    @property
    def saved(self) -> dict[str, float]:
        return {} if self.value is None else {shift_name(self.model.name): self.value}

    @property
    def formula(self) -> Formula | None:
        if self.value is None:
            return None
        return Formula.of_decision(self.model.source(0).term.by("+", self.value), self.data.table)
